"""The frames of the event stream."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from agentteam.wire import models
from agentteam.wire.models import MemberId, Model, ScopeId
from agentteam.wire.requests import ClientId, Seq

EventType = Literal[
    "message.created",
    "message.updated",
    "message.deleted",
    "thread.updated",
    "reaction.changed",
    "scope.upserted",
    "scope.removed",
    "conversation.upserted",
    "read_state.changed",
    "membership.changed",
    "presence.changed",
]


class MessagePayload(Model):
    """`message.created`, `message.updated`, `message.deleted`: the message as it is now."""

    message: models.Message


class ThreadPayload(Model):
    """`thread.updated`: a message's badge as it is now. Its text has not changed since the last
    event that held it. Only for sockets with the subprotocol agentteam.v2."""

    message_id: models.MessageId
    scope_id: ScopeId
    seq: int
    revision: int
    thread: models.ThreadBadge


class ReactionPayload(Model):
    """`reaction.changed`: one member's change, and the counts as they are now."""

    message_id: models.MessageId
    scope_id: ScopeId
    seq: int
    author_member_id: MemberId
    member_id: MemberId
    reaction: str
    added: bool
    reactions: list[models.ReactionCount]
    reaction_revision: int
    activity_seq: Annotated[int, Meta(description="Read once `lastReadActivitySeq` reaches it.")]


class ScopePayload(Model):
    """`scope.upserted`"""

    scope: models.Scope
    read_state: models.ReadState
    sort_at: Annotated[
        datetime | UnsetType,
        Meta(description="The conversation's, once no message is left to derive it from."),
    ] = UNSET


class RemovalPayload(Model):
    """`scope.removed`: forget the scope and its threads."""

    scope_id: ScopeId
    revision: int


class ConversationPayload(Model):
    """`conversation.upserted`"""

    conversation: models.Conversation


class ReadPayload(Model):
    """`read_state.changed`. Only the reader's own devices get the fields after `readSeq`."""

    scope_id: ScopeId
    member_id: MemberId
    read_seq: int
    read_state: models.ReadState | UnsetType = UNSET
    has_unread: bool | UnsetType = UNSET
    has_mention: bool | UnsetType = UNSET


class MembershipPayload(Model):
    """`membership.changed`: the viewer's role in the workspace. It also follows a person's
    erasure: drop the names that you hold, and the messages of scopes that do not stream."""

    member_id: MemberId
    viewer_role: models.Role
    revision: int


class PresencePayload(Model):
    """`presence.changed`. The state lapses `ttlMs` after it arrives unless it is repeated."""

    presence_key: str
    scope_id: ScopeId
    member_id: MemberId
    state: Literal["typing", "active", "away"]
    revision: int
    ttl_ms: int


Payload = (
    MessagePayload
    | ThreadPayload
    | ReactionPayload
    | ScopePayload
    | RemovalPayload
    | ConversationPayload
    | ReadPayload
    | MembershipPayload
    | PresencePayload
)


class Frame(Struct, rename="camel", tag_field="kind", gc=False):
    pass


class EventBody(Model):
    """The part of an event that is the same for every receiver."""

    event_id: str
    type: EventType
    workspace_id: models.WorkspaceId
    scope_id: ScopeId | None
    conversation_id: models.ConversationId | None
    entity_seq: int
    # msgspec describes a union of structs only if they carry a tag; api/schemas.py fills it in.
    payload: Annotated[object, Meta(title="Payload")]


class EventFrame(EventBody, tag_field="kind", tag="event"):
    """A change. `presence.changed` has no `eventSeq`, nor has an event of a scope that the socket
    has subscribed to and the member has not joined. Inside a batch none has a `cursor`."""

    event_seq: int | UnsetType = UNSET
    cursor: str | UnsetType = UNSET


class EventsFrame(Frame, tag="events"):
    """With `batch=true`: several events under one cursor."""

    events: list[EventFrame]
    cursor: str


class Delta(Frame, tag="delta"):
    """Text appended to a streaming message. It is not replayed and may be lost: an `offset` past
    the code points that the client has shows a gap."""

    scope_id: ScopeId
    message_id: models.MessageId
    offset: int
    text: str


class Hello(Frame, tag="hello"):
    workspace_id: models.WorkspaceId
    member_id: MemberId
    viewer_role: models.Role
    resume_from: Annotated[int, Meta(description="Events after this one follow.")]
    cursor_generation: str


class Ping(Frame, tag="ping"):
    server_time: datetime


SnapshotReason = Literal["no_cursor", "cursor_expired", "cursor_invalid", "backlog_too_large"]


class SnapshotRequired(Frame, tag="snapshot.required"):
    """The stream cannot go on from the client's position. The socket then closes."""

    reason: SnapshotReason
    cursor_generation: str


class ErrorFrame(Frame, tag="error"):
    """A frame was refused. The socket stays open."""

    code: Annotated[str, Meta(examples=["ack_regressed", "ack_mismatch", "bad_frame"])]
    message: str


class AgentStatuses(Frame, tag="agent.status"):
    """Agents whose status has changed, by member id. It goes to sockets that subscribe to a scope,
    but not a guest's, and is not replayed."""

    statuses: dict[str, models.AgentStatus]


ServerFrame = (
    Hello | EventFrame | EventsFrame | Delta | AgentStatuses | Ping | SnapshotRequired | ErrorFrame
)


class Ack(Frame, tag="ack"):
    """Everything up to this event has been applied."""

    acked_event_seq: Seq
    client_id: ClientId | None = None
    acked_event_id: str | None = None
    cursor_generation: str | None = None


class Resume(Frame, tag="resume"):
    """Go on from after this event."""

    after_event_seq: Seq
    client_id: ClientId | None = None
    cursor_generation: str | None = None


class Subscribe(Frame, tag="subscribeVisibleScope"):
    scope_id: ScopeId
    mode: Literal["active", "prefetch"] = "active"


class Unsubscribe(Frame, tag="unsubscribeVisibleScope"):
    scope_id: ScopeId


class Typing(Frame, tag="typing"):
    scope_id: ScopeId


class Pong(Frame, tag="pong"):
    pass


ClientFrame = Ack | Resume | Subscribe | Unsubscribe | Typing | Pong
