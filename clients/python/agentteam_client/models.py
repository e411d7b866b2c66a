"""What calls return. Of what a newer server adds, fields are ignored and values are kept."""

from datetime import datetime

from msgspec import Struct

Role = str
"""`owner`, `admin`, `member` or `guest`."""
ScopeType = str
"""`channel`, `dm` or `thread`."""
Visibility = str
"""`private` or `public`."""
Notification = str
"""`active`, `quiet`, `mute`, `auto-wake` or `no-wake`."""


class Model(Struct, rename="camel"):
    pass


class ReactionCount(Model):
    reaction: str
    count: int


class ThreadBadge(Model):
    scope_id: str
    reply_count: int
    last_reply_at: datetime


class Message(Model):
    message_id: str
    scope_id: str
    seq: int
    revision: int
    author_member_id: str
    body: str | None
    """None once deleted."""
    created_at: datetime
    edited_at: datetime | None
    deleted: bool
    client_message_id: str | None
    reactions: list[ReactionCount]
    reaction_revision: int
    thread: ThreadBadge | None


class Scope(Model):
    scope_id: str
    workspace_id: str
    conversation_id: str
    type: ScopeType
    name: str | None
    topic: str | None
    visibility: Visibility
    archived: bool
    created_by: str
    created_at: datetime
    member_count: int
    member_ids: list[str] | None
    """A DM's people."""
    parent_scope_id: str | None
    parent_message_id: str | None
    joined: bool
    notification: Notification
    effective_from_seq: int | None
    revision: int
    last_seq: int
    last_activity_seq: int
    has_unread: bool


class Conversation(Model):
    conversation_id: str
    scope_id: str
    kind: ScopeType
    pinned: bool
    archived: bool
    revision: int
    sort_at: datetime
    last_message_id: str | None
    last_message_seq: int | None
    last_message: Message | None


class ReadState(Model):
    scope_id: str
    member_id: str
    last_read_seq: int
    last_read_activity_seq: int
    revision: int
    peers: dict[str, int]


class WorkspaceInfo(Model):
    workspace_id: str
    name: str
    member_id: str
    role: Role
    has_unread: bool | None


class Member(Model):
    member_id: str
    user_id: str | None
    kind: str
    """`human`, `agent` or `service`."""
    name: str
    role: Role
    removed: bool


class Snapshot(Model):
    """The present state. It replaces whatever the client held before."""

    workspace_id: str
    member_id: str
    viewer_role: Role
    stream_cursor: str
    snapshot_event_seq: int
    cursor_generation: str
    server_time: datetime
    scopes: list[Scope]
    conversations: list[Conversation]
    messages: dict[str, list[Message]]
    read_state: dict[str, ReadState]
    next_cursor: str | None
    """Unless it is None there are more conversations, however few came."""
    snapshot_version: str = ""


class MessagePage(Model):
    messages: list[Message]
    has_more: bool


class ThreadPage(MessagePage):
    scope_id: str | None
    reply_count: int
    last_reply_at: datetime | None


class Activity(Model):
    activity_seq: int
    type: str
    actor_member_id: str
    created_at: datetime
    message: Message | None
    reaction: str | None
    added: bool | None


class AgentHistory(MessagePage):
    activities: list[Activity]
    next_activity_seq: int
    has_more_activities: bool


class ReadCheck(Model):
    has_new: bool
    last_seq: int


class Reactions(Model):
    reactions: list[ReactionCount]
    reaction_revision: int
    own: list[str]


class SearchResult(Model):
    message_id: str
    scope_id: str
    seq: int
    message: Message


class Me(Model):
    user_id: str
    name: str


class IssuedToken(Model):
    token_id: str
    token: str

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.token_id}>"  # The token stays out of logs.


class CreatedUser(IssuedToken):
    user_id: str


class CreatedMachine(IssuedToken):
    machine_id: str


class CreatedAccount(IssuedToken):
    member_id: str


class TokenSummary(Model):
    token_id: str
    created_at: datetime


class Machine(Model):
    machine_id: str
    name: str
    daemon_version: str | None
    upgrade_required: bool
    created_at: datetime
