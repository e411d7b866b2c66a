"""What travels over the bus, apart from a scope's changes and forwarded writes.

Two versions share the bus during an upgrade. Fields are known by name: add one only with a default.
Any other change needs a new tag. A process that cannot read a message takes it for a lost hint.
"""

from typing import Literal

from msgspec import Raw, Struct

from agentteam.storage import rows
from agentteam.wire.models import AgentStatus


class Message(Struct, tag=True, omit_defaults=True):
    @property
    def topic(self) -> str:
        """It goes to the servers that serve this, or to all if this is empty."""
        return ""

    @property
    def is_counted(self) -> bool:
        """Whether its loss is a reason to look in the database."""
        return True


class RoleChanged(Message):
    member_id: str


class AccessRevoked(Message):
    """A token was revoked, a user deactivated, a member removed or a workspace erased."""

    subject_id: str


class PresenceChanged(Message):
    workspace_id: str
    scope_id: str
    member_id: str
    state: Literal["typing", "active", "away"]
    revision: int
    greeting: bool = False
    """The member has just arrived, and would like to hear who else is there."""

    @property
    def topic(self) -> str:
        return self.workspace_id

    @property
    def is_counted(self) -> bool:
        return False


class TextAppended(Message):
    workspace_id: str
    scope_id: str
    message_id: str
    offset: int
    text: str
    roster_pos: int
    parent_roster_pos: int

    @property
    def topic(self) -> str:
        return self.workspace_id

    @property
    def is_counted(self) -> bool:
        return False


class DeliveriesQueued(Message):
    """A machine's outbox has grown."""

    machine_id: str
    oldest: int = 0
    """No new row has a lower `created_at`. Zero costs a scan from the oldest key."""

    @property
    def topic(self) -> str:
        return self.machine_id


class DaemonConnected(Message):
    """Connections of the machine with a lower generation are to close."""

    machine_id: str
    generation: int

    @property
    def topic(self) -> str:
        return self.machine_id

    @property
    def is_counted(self) -> bool:
        return False


class AgentStatusChanged(Message):
    workspace_id: str
    statuses: dict[str, AgentStatus]

    @property
    def topic(self) -> str:
        return self.workspace_id

    @property
    def is_counted(self) -> bool:
        return False


class StreamExtended(Message):
    """A committed row of a stream that another server holds too."""

    row: rows.ImStreamEvent

    @property
    def topic(self) -> str:
        return self.row.member_id

    @property
    def is_counted(self) -> bool:
        return False


class FileDeleted(Message):
    """There are bytes to free."""

    workspace_id: str
    file_id: str

    @property
    def topic(self) -> str:
        return self.workspace_id

    @property
    def is_counted(self) -> bool:
        return False


class WhoIsActive(Message):
    """Asked before a push: which of these members has a scope on screen?"""

    workspace_id: str
    member_ids: list[str]

    @property
    def topic(self) -> str:
        return self.workspace_id

    @property
    def is_counted(self) -> bool:
        return False


class MembersActive(Message):
    member_ids: list[str]

    @property
    def is_counted(self) -> bool:
        return False


class HintsLost(Message):
    """Something may have been committed without a hint: look in the database."""


class TopicsLost(Message):
    """The same for some topics only. It never leaves its process."""

    topics: set[str]


PlainHint = (
    RoleChanged
    | AccessRevoked
    | PresenceChanged
    | TextAppended
    | DeliveriesQueued
    | DaemonConnected
    | AgentStatusChanged
    | StreamExtended
    | FileDeleted
    | WhoIsActive
    | MembersActive
    | HintsLost
    | TopicsLost
)


class TopicChanges(Struct, array_like=True):
    """How a server's topics changed between two versions of their list."""

    after: int
    through: int
    added: list[str]
    dropped: list[str]


class Envelope(Struct, array_like=True):
    """All that one server has for another at one moment. Add fields only at the end."""

    after: int
    through: int
    """The sender had published `after` counted hints at its last envelope to this receiver, and
    `through` at this one. Those between are here, or were not of the receiver's topics."""
    withheld_under: int | None
    """If some were left out: the oldest version of the receiver's topics that was gone by."""
    knows: int
    """The version of the receiver's topics that the sender has now."""
    topics: TopicChanges | None
    build: str
    """Servers of one build can do each other's work. Empty once the sender is stopping."""
    clock: float
    """The sender's monotonic clock."""
    messages: list[Raw]
