"""Machines, agents and service accounts: their calls, and the frames of a daemon's socket."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta

from agentteam.wire.frames import ErrorFrame, EventType, Frame, Pong
from agentteam.wire.models import File, MemberId, Message, MessageId, Model, ScopeId, ScopeType
from agentteam.wire.requests import HistoryQuery, Lifetime, Named, Request, SendMessage, Seq
from agentteam.wire.responses import IssuedToken, MessagePage, NextCursor

MachineId = Annotated[str, Meta(max_length=64, examples=["mch_52c7e9a04b1d86f3c0e8"])]
DeliveryId = Annotated[str, Meta(max_length=200, description="Opaque; the same in a repeat.")]
WakeReason = Literal["dm", "mention", "auto-wake"]
DEFAULT_WINDOW = 100
WakeCause = Literal["edit", "reply", "action"]


class CreateServiceAccount(Named, kw_only=True):
    role: Literal["admin", "member", "guest"] = "member"
    read_only: Annotated[bool, Meta(description="Of its token, and of each replacement.")] = False
    expires_in_seconds: Lifetime | None = None


class CreateAgent(CreateServiceAccount, kw_only=True):
    machine_id: MachineId


class AgentSend(SendMessage, kw_only=True):
    scope_id: ScopeId


class AgentHistoryQuery(HistoryQuery, rename="camel", kw_only=True):
    scope_id: ScopeId
    after_activity_seq: Annotated[
        Seq | None, Meta(description="Also spelled `after_activity_seq`.")
    ] = None


class ReadCheckQuery(Request):
    scope_id: ScopeId
    after_seq: Annotated[Seq, Meta(description="Also spelled `after_seq`.")] = 0


class BeginAttempt(Request):
    attempt: Annotated[int, Meta(ge=1, le=1_000_000, description="The first is 1.")]
    history: Annotated[int, Meta(ge=0, le=200, description="How many earlier messages.")] = 50


class Utterance(Model):
    """A message as a model should read it."""

    message_id: MessageId
    author_member_id: MemberId
    author_name: str
    text: Annotated[str, Meta(description="The body, with `@name` for mentions, then files.")]
    created_at: datetime
    files: tuple[File, ...] = ()


class Attempt(Model):
    agent_name: str
    message: Annotated[Message, Meta(description="The delivery's, as it is now.")]
    history: Annotated[list[Utterance], Meta(description="It ends with the delivery's message.")]
    answer: Annotated[
        Message | None,
        Meta(description="The agent's message whose `clientMessageId` is the `deliveryId`."),
    ]


class CreatedMachine(IssuedToken):
    machine_id: MachineId


class CreatedAccount(IssuedToken):
    member_id: MemberId


class Machine(Model):
    machine_id: MachineId
    name: Annotated[str, Meta(examples=["build-box"])]
    daemon_version: Annotated[str | None, Meta(description="Null if none has been reported.")]
    upgrade_required: bool
    created_at: datetime


class MachinePage(Model):
    machines: list[Machine]
    next_cursor: NextCursor


class Activity(Model):
    """Something other than a new message. `message` is the one concerned, as it is now."""

    activity_seq: int
    type: EventType
    actor_member_id: MemberId
    created_at: datetime
    message: Message | None
    reaction: str | None
    added: Annotated[bool | None, Meta(description="For a reaction: given, or taken back.")]


class AgentHistory(MessagePage):
    activities: list[Activity]
    next_activity_seq: Annotated[int, Meta(description="The next call's `after_activity_seq`.")]
    has_more_activities: bool


class ReadCheck(Model):
    has_new: bool
    last_seq: int


class Ready(Frame, tag="ready"):
    """A daemon's first frame."""

    daemon_version: Annotated[str | None, Meta(examples=["agentteam/v1.4.0"])] = None
    window: Annotated[
        int, Meta(ge=1, le=1_000, description="The most deliveries to be unacked at a time.")
    ] = DEFAULT_WINDOW


class DeliveryAck(Frame, tag="ack"):
    """This one delivery has been handled. Repeating it does no harm."""

    delivery_id: DeliveryId


class DaemonPing(Frame, tag="ping"):
    """For a daemon whose WebSocket library shows no control frames. The answer is a `pong`."""


class ReadyOk(Frame, tag="ready.ok"):
    machine_id: MachineId


class Delivery(Frame, tag="delivery"):
    """A message for an agent, as it is now. Each new connection gets it again until it is acked."""

    delivery_id: DeliveryId
    agent_member_id: MemberId
    scope_id: ScopeId
    seq: int
    message: Message
    reason: WakeReason
    scope_type: ScopeType
    parent_scope_id: ScopeId | None
    parent_message_id: MessageId | None
    attempts: Annotated[int, Meta(description="How many the agent has begun.")] = 0
    cause: Annotated[
        WakeCause | None, Meta(description="Why a `mention` wakes it, unless the send mentions it.")
    ] = None


DaemonClientFrame = Ready | DeliveryAck | DaemonPing
DaemonServerFrame = ReadyOk | Delivery | Pong | ErrorFrame
