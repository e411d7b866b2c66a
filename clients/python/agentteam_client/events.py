"""What the loops yield. Each type of event is a class, for `match` and `isinstance`."""

from typing import Any, get_args

from agentteam_client.models import (
    Conversation,
    Message,
    Model,
    ReactionCount,
    ReadState,
    Role,
    Scope,
    ScopeType,
)
from agentteam_client.transport import convert


class MessagePayload(Model):
    message: Message


class ReactionPayload(Model):
    message_id: str
    scope_id: str
    seq: int
    author_member_id: str
    member_id: str
    reaction: str
    added: bool
    activity_seq: int
    reactions: list[ReactionCount]
    reaction_revision: int


class ScopePayload(Model):
    scope: Scope
    read_state: ReadState


class RemovalPayload(Model):
    scope_id: str
    revision: int


class ConversationPayload(Model):
    conversation: Conversation


class ReadPayload(Model):
    scope_id: str
    member_id: str
    read_seq: int
    read_state: ReadState | None = None
    has_unread: bool | None = None


class MembershipPayload(Model):
    member_id: str
    viewer_role: Role
    revision: int


class PresencePayload(Model):
    presence_key: str
    scope_id: str
    member_id: str
    state: str
    """`typing`, `active` or `away`."""
    revision: int
    ttl_ms: int


class Event(Model, tag_field="type", kw_only=True):
    kind: str = "event"
    event_id: str
    workspace_id: str
    scope_id: str | None
    conversation_id: str | None
    entity_seq: int
    event_seq: int | None = None
    """None for presence, which is not part of the stream."""
    cursor: str | None = None


class MessageCreated(Event, tag="message.created"):
    payload: MessagePayload


class MessageUpdated(Event, tag="message.updated"):
    payload: MessagePayload


class MessageDeleted(Event, tag="message.deleted"):
    payload: MessagePayload


class ReactionChanged(Event, tag="reaction.changed"):
    payload: ReactionPayload


class ScopeUpserted(Event, tag="scope.upserted"):
    payload: ScopePayload


class ScopeRemoved(Event, tag="scope.removed"):
    payload: RemovalPayload


class ConversationUpserted(Event, tag="conversation.upserted"):
    payload: ConversationPayload


class ReadStateChanged(Event, tag="read_state.changed"):
    payload: ReadPayload


class MembershipChanged(Event, tag="membership.changed"):
    payload: MembershipPayload


class PresenceChanged(Event, tag="presence.changed"):
    payload: PresencePayload


KnownEvent = (
    MessageCreated
    | MessageUpdated
    | MessageDeleted
    | ReactionChanged
    | ScopeUpserted
    | ScopeRemoved
    | ConversationUpserted
    | ReadStateChanged
    | MembershipChanged
    | PresenceChanged
)
_CLASSES: dict[str, type[Event]] = {
    kind.__struct_config__.tag: kind for kind in get_args(KnownEvent)
}


def parse_event(frame: dict[str, Any]) -> Event | None:
    """None for a type that only a newer server knows."""
    kind = _CLASSES.get(frame["type"])
    return convert(frame, kind) if kind else None


class Connected(Model):
    """The socket is open. What was missed follows, then what is new."""

    viewer_role: Role | None = None
    """On the event stream: the member's role now."""
    machine_id: str | None = None
    """On a daemon's socket."""


class Disconnected(Model):
    """The socket is lost or could not be opened. The loop tries again by itself."""

    cause: str


class SyncedScope(Model):
    """What changed in one scope, within one page of cursor sync."""

    scope_id: str
    messages: list[Message]
    activities: list[Event]
    next_seq: int
    has_more: bool
    removed: bool
    viewer_role: Role | None = None
    """The member's role when the page was read."""


class Delivery(Model):
    """A message that wakes one of a machine's agents."""

    delivery_id: str
    agent_member_id: str
    scope_id: str
    seq: int
    message: Message
    reason: str
    """`dm`, `mention` or `auto-wake`."""
    scope_type: ScopeType
    parent_scope_id: str | None
    parent_message_id: str | None
