"""What HTTP calls return."""

from datetime import datetime
from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from agentteam.wire.frames import EventFrame
from agentteam.wire.models import (
    Conversation,
    Member,
    MemberId,
    Message,
    MessageId,
    Model,
    ReactionCount,
    ReadState,
    Role,
    Scope,
    ScopeId,
    UserId,
    Workspace,
    WorkspaceId,
)

ANSWER_BYTES = 2_000_000
"""What one answer may hold, as JSON."""

NextCursor = Annotated[
    str | None, Meta(description="Null on the last page. A page before it may be short.")
]


class ErrorDetail(Model):
    code: Annotated[str, Meta(examples=["not_found"])]
    message: Annotated[str, Meta(examples=["no such scope"])]


class ErrorAnswer(Model):
    error: ErrorDetail


class Done(Model):
    ok: bool = True


class IssuedToken(Model):
    token_id: str
    token: Annotated[str, Meta(description="Shown once: only its hash is stored.")]


class CreatedUser(IssuedToken):
    user_id: UserId


class Me(Model):
    user_id: UserId
    name: str


class WorkspacePage(Model):
    workspaces: list[Workspace]
    next_cursor: NextCursor


class MemberPage(Model):
    members: list[Member]
    next_cursor: NextCursor


class ScopePage(Model):
    scopes: list[Scope]
    next_cursor: NextCursor


class ConversationPage(Model):
    conversations: list[Conversation]
    scopes: Annotated[list[Scope], Meta(description="The scope of each conversation.")]
    next_cursor: NextCursor


class ScopeTail(Model):
    scope_id: ScopeId
    last_seq: int


class Sent(Model):
    message: Message
    scope: ScopeTail
    not_in_scope: Annotated[
        list[MemberId] | UnsetType,
        Meta(description="Those mentioned who are not told. Absent if there are none."),
    ] = UNSET


class MessageAnswer(Model):
    message: Message


class MessagePage(Model):
    messages: list[Message]
    has_more: bool


class ThreadPage(MessagePage):
    scope_id: Annotated[ScopeId | None, Meta(description="Null until the first reply.")]
    reply_count: int
    last_reply_at: datetime | None


class Mention(Model):
    message_id: MessageId
    scope_id: ScopeId
    seq: int
    message: Message
    unread: bool


class MentionPage(Model):
    results: list[Mention]
    next_cursor: NextCursor


class Reactions(Model):
    reactions: list[ReactionCount]
    reaction_revision: int
    own: Annotated[list[str], Meta(description="The caller's reactions to this message.")]


class Reactor(Model):
    member_id: str
    reaction: str


class Reactors(Model):
    reactors: Annotated[
        list[Reactor], Meta(description="In the order given. The counts show if there are more.")
    ]


class ReceivedReaction(Reactor):
    seq: Annotated[int, Meta(description="Of the caller's message.")]
    activity_seq: Annotated[int, Meta(description="Read once `lastReadActivitySeq` reaches it.")]


class ReceivedReactions(Model):
    reactions: Annotated[list[ReceivedReaction], Meta(description="Newest first.")]


class ReadStates(Model):
    read_state: dict[str, ReadState]


class Snapshot(Model):
    """The first conversations, with their scopes, newest messages and read state by scope id."""

    workspace_id: WorkspaceId
    member_id: MemberId
    viewer_role: Role
    snapshot_version: str
    stream_cursor: str
    snapshot_event_seq: int
    cursor_generation: str
    server_time: datetime
    scopes: list[Scope]
    conversations: list[Conversation]
    messages: dict[str, list[Message]]
    read_state: dict[str, ReadState]
    next_cursor: Annotated[str | None, Meta(description="Continues `GET …/conversations`.")]
    is_person: Annotated[bool, Meta(description="Whether `<@channel>` mentions the caller.")] = True


class SyncCursor(Model):
    cursor: str


class SyncedScope(Model):
    scope_id: ScopeId
    messages: list[Message]
    activities: Annotated[list[EventFrame], Meta(description="Every other event, in order.")]
    next_seq: int
    has_more: bool
    removed: bool


class SyncPage(Model):
    cursor: str
    scopes: list[SyncedScope]
    has_more: bool
    viewer_role: Role
