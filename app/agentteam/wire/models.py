"""The objects that answers and events carry."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

Role = Literal["owner", "admin", "member", "guest"]
TokenKind = Literal["api", "session", "borrowed"]
ScopeType = Literal["channel", "dm", "thread"]
Visibility = Literal["private", "public"]
Notification = Literal["active", "quiet", "mute", "auto-wake", "no-wake"]
MessageState = Literal["complete", "streaming", "stopped", "failed"]
AgentStatus = Literal["offline", "online", "working"]

WorkspaceId = Annotated[str, Meta(max_length=64, examples=["wsp_6b1f0c52d7a94e38b2c5"])]
UserId = Annotated[str, Meta(max_length=64, examples=["usr_c40e7a19f35b82d6e1a7"])]
MemberId = Annotated[str, Meta(max_length=64, examples=["mem_9d27b4e0a1c65f83d4b9"])]
ScopeId = Annotated[str, Meta(max_length=64, examples=["scp_3e8a5d71c09f4b26a7e0"])]
ConversationId = Annotated[str, Meta(max_length=64, examples=["cnv_3e8a5d71c09f4b26a7e0"])]
MessageId = Annotated[str, Meta(max_length=64, examples=["msg_f1c6083b9ae2574d0c3a"])]
FileId = Annotated[str, Meta(max_length=64, examples=["fil_7a40d9c2e61b85f3a0d4"])]
PictureId = Annotated[str, Meta(description="New with each picture, so a cache can go by it.")]


class Model(Struct, rename="camel", gc=False):
    pass


class ReactionCount(Model):
    reaction: Annotated[str, Meta(examples=["👍🏽"])]
    count: int


class ThreadBadge(Model):
    scope_id: ScopeId
    reply_count: int
    last_reply_at: datetime


class Action(Model):
    action_id: Annotated[str, Meta(min_length=1, max_length=64, examples=["approve"])]
    label: Annotated[str, Meta(min_length=1, max_length=100, examples=["Approve"])]


class Decision(Model):
    action_id: str
    member_id: MemberId
    decided_at: datetime


class ImageSize(Model):
    width: int
    height: int


class File(Model):
    file_id: FileId
    name: Annotated[str, Meta(examples=["plan.pdf"])]
    size: Annotated[int, Meta(description="In bytes.")]
    content_type: Annotated[
        str,
        Meta(description="Without `image`, only the uploader's word.", examples=["text/plain"]),
    ]
    image: Annotated[
        ImageSize | None, Meta(description="Set if it is safe to show. It then has a thumbnail.")
    ] = None


class Message(Model):
    """`reactionRevision` covers the reactions, and `revision` all else, but for the text that is
    appended while `state` is `streaming`."""

    message_id: MessageId
    scope_id: ScopeId
    seq: int
    revision: int
    author_member_id: MemberId
    body: Annotated[str | None, Meta(description="Null once deleted.", examples=["Shipped."])]
    created_at: datetime
    edited_at: datetime | None
    deleted: bool
    client_message_id: str | None
    reactions: list[ReactionCount]
    reaction_revision: int
    thread: ThreadBadge | None
    state: MessageState = "complete"
    mentions: Annotated[
        list[str] | UnsetType,
        Meta(description="The members whom it tells, and `channel`. Absent if there are none."),
    ] = UNSET
    actions: list[Action] | UnsetType = UNSET
    actor_ids: Annotated[
        list[MemberId] | UnsetType,
        Meta(description="Who may choose an action. Absent: any person who may write here."),
    ] = UNSET
    decision: Decision | UnsetType = UNSET
    files: tuple[File, ...] = ()


class Scope(Model):
    """A channel, DM or thread as the caller sees it. The tails, `hasUnread` and `hasMention`
    change without `revision`."""

    scope_id: ScopeId
    workspace_id: WorkspaceId
    conversation_id: ConversationId
    type: ScopeType
    name: Annotated[str | None, Meta(examples=["releases"])]
    topic: str | None
    visibility: Visibility
    archived: bool
    created_by: MemberId
    created_at: datetime
    member_count: int
    member_ids: Annotated[list[MemberId] | None, Meta(description="A DM's people.")]
    parent_scope_id: ScopeId | None
    parent_message_id: MessageId | None
    joined: bool
    notification: Notification
    effective_from_seq: Annotated[
        int | None, Meta(description="The first message that streams to the caller.")
    ]
    revision: int
    last_seq: int
    last_activity_seq: int
    has_unread: bool
    has_mention: bool = False
    floor_seq: Annotated[
        int, Meta(description="Messages through this `seq` are purged: drop any copies.")
    ] = 0


class Conversation(Model):
    """A joined scope's entry in the caller's list. Its last message is the newest one since the
    caller joined, deleted or not."""

    conversation_id: ConversationId
    scope_id: ScopeId
    kind: ScopeType
    pinned: bool
    archived: bool
    revision: int
    sort_at: datetime
    last_message_id: MessageId | None
    last_message_seq: int | None
    last_message: Message | None


class ReadState(Model):
    scope_id: ScopeId
    member_id: MemberId
    last_read_seq: int
    last_read_activity_seq: int
    revision: int
    peers: Annotated[dict[str, int], Meta(description="In a DM, how far each other one has read.")]


class Workspace(Model):
    workspace_id: WorkspaceId
    name: Annotated[str, Meta(examples=["Acme"])]
    member_id: MemberId
    role: Role
    has_unread: Annotated[bool | None, Meta(description="Null with `includeUnread=false`.")]


class Member(Model):
    member_id: MemberId
    user_id: UserId | None
    kind: Literal["human", "agent", "service"]
    name: Annotated[str, Meta(examples=["Release bot"])]
    role: Role
    removed: bool
    status: Annotated[
        AgentStatus | UnsetType,
        Meta(description="Of an agent, where members are read. `working`: it has a delivery."),
    ] = UNSET
    title: Annotated[str | None, Meta(examples=["Support, Lisbon"])] = None
    picture_id: PictureId | None = None
    deactivated: Annotated[bool, Meta(description="Still a member, but cannot sign in.")] = False
    created_by: Annotated[
        MemberId | None, Meta(description="Who added an agent or a service account.")
    ] = None
