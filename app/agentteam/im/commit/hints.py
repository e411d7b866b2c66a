"""In-memory notifications of commits. Losing a hint costs time, never an event."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from msgspec import field

from agentteam.cluster.messages import Message, PlainHint
from agentteam.storage import rows


class ScopeChanged(Message):
    """What one commit did to one scope."""

    scope: rows.Scope
    memberships: list[rows.Membership] = field(default_factory=list)
    """The rows that were written."""
    marked: list[str] = field(default_factory=list)
    """Members who were given a dirty marker."""
    messages: list[rows.ScopeMessage] = field(default_factory=list)
    """New messages."""
    activities: list[rows.ScopeActivityEvent] = field(default_factory=list)
    revised: list[rows.ScopeMessage] = field(default_factory=list)
    """Messages that an edit, a delete, a reaction or a reply changed, as they now are."""
    new_mentions: list[rows.MessageMention] = field(default_factory=list)
    """Those that count for the first time: by a send, an edit or the end of a streamed message."""
    mention_marks: list[rows.MentionMarkSaveParams] = field(default_factory=list)

    @property
    def topic(self) -> str:
        return self.scope.workspace_id

    @property
    def moves_roster(self) -> bool:
        """Whether this very commit moved `roster_pos`. A read mark only passes on a scope's row."""
        return any(activity.pos == self.scope.roster_pos for activity in self.activities)


AnyHint = ScopeChanged | PlainHint
H = TypeVar("H", bound=AnyHint)


class Hints:
    def __init__(self) -> None:
        self._listeners: dict[type, list[Callable[[Any], object]]] = defaultdict(list)
        self.forwarders: list[Callable[[Sequence[AnyHint]], None]] = []
        """Called with what this process publishes, to pass it on to other processes."""

    def listen(self, kind: type[H], listener: Callable[[H], object]) -> None:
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
