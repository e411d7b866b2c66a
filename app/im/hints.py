"""News of commits, passed around in memory. Losing a hint costs time, never an event."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeVar

from msgspec import Struct

from app.storage import rows


class Hint(Struct, tag=True, array_like=True):
    """All but `ScopeChanged` cross the bus as they are: see `app.cluster.messages`."""


class ScopeChanged(Hint):
    scope: rows.Scope
    memberships: list[rows.Membership] = []
    """The rows that were written."""
    marked: list[str] = []
    """Members who were given a dirty marker."""
    messages: list[rows.ScopeMessage] = []
    """New messages. They spare this process a read, and are not passed to others."""
    activities: list[rows.ScopeActivityEvent] = []
    has_activity: bool = False
    """Other processes hear only this of them."""


class RoleChanged(Hint):
    member_id: str


class AccessRevoked(Hint):
    """A token was revoked or a member removed."""

    subject_id: str


class PresenceChanged(Hint):
    workspace_id: str
    scope_id: str
    member_id: str
    state: Literal["typing", "active", "away"]
    revision: int
    greeting: bool = False
    """The member has just arrived, and would like to hear who else is there."""


class DeliveriesQueued(Hint):
    """A machine's outbox has grown."""

    machine_id: str
    oldest: int = 0
    """No new row has a lower `created_at`. Zero costs a scan from the oldest key."""


class HintsLost(Hint):
    """Something may have been committed without a hint: look in the database."""


AnyHint = (
    ScopeChanged | RoleChanged | AccessRevoked | PresenceChanged | DeliveriesQueued | HintsLost
)
H = TypeVar("H", bound=Hint)


class Hints:
    def __init__(self) -> None:
        self._listeners: dict[type[Hint], list[Callable[[Any], None]]] = defaultdict(list)
        self.forwarders: list[Callable[[Sequence[AnyHint]], None]] = []
        """Called with what this process publishes, to pass it on to other processes."""

    def listen(self, kind: type[H], listener: Callable[[H], None]) -> None:
        """The listener must neither wait nor raise."""
        self._listeners[kind].append(listener)

    def publish(self, *hints: AnyHint) -> None:
        self.deliver(hints)
        for forward in self.forwarders:
            forward(hints)

    def deliver(self, hints: Sequence[AnyHint]) -> None:
        """Tell this process alone."""
        for hint in hints:
            for listener in self._listeners[type(hint)]:
                listener(hint)
