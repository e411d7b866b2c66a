"""What `agentteam diagnose` asks, and is told. It holds positions and never a message's text."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta

from agentteam.errors import BadRequest
from agentteam.wire.agents import MachineId, WakeReason
from agentteam.wire.models import MemberId, MessageId, Model, Notification, ScopeId
from agentteam.wire.requests import ClientId, Request, Seq

Verdict = Literal[
    "no_such_message",
    "member_removed",
    "not_joined",
    "scope_archived",
    "before_join",
    "upgrade_required",
    "not_requested",
    "marker_missing",
    "no_checkpoint",
    "not_acked",
    "snapshot_required",
    "skipped_by_snapshot",
    "acked",
    "unknown",
]


class DiagnosisQuery(Request):
    member_id: MemberId
    scope_id: ScopeId
    seq: Annotated[Seq | None, Meta(description="Without it or `messageId`, the newest.")] = None
    message_id: MessageId | None = None
    client_id: ClientId | None = None

    def __post_init__(self) -> None:
        if self.seq is not None and self.message_id is not None:
            raise BadRequest("give `seq` or `messageId`, not both")


class MessageFacts(Model):
    message_id: MessageId
    seq: int
    author_member_id: MemberId
    deleted: bool


class ScopeFacts(Model):
    last_seq: int
    last_activity_seq: int
    archived: bool


class MembershipFacts(Model):
    joined: bool
    first_streamed_seq: int
    last_read_seq: int
    notification: Notification


class StreamFacts(Model):
    floor: Annotated[int, Meta(description="Events up to here have been swept.")]
    head: int
    scope_seq: Annotated[int, Meta(description="How far the stream has got in this scope.")]
    event_seq: Annotated[int | None, Meta(description="The event that carries the message.")]
    event_seq_at_most: Annotated[
        int | None, Meta(description="Set when that event is older than the rows looked at.")
    ]


class ClientFacts(Model):
    client_id: str
    kind: Literal["stream", "sync"]
    position: Annotated[int | None, Meta(description="The last event that it confirmed.")]
    connected: Annotated[bool, Meta(description="To the server process that answered.")]
    verdict: Verdict | None
    event_id: Annotated[str | None, Meta(description="Of that event, if its ack gave it.")] = None


class WakeFacts(Model):
    machine_id: MachineId
    daemon_connected: bool
    reason: Annotated[WakeReason | None, Meta(description="By the agent's present settings.")]
    outbox: Literal["queued", "sent"] | None
    loop_limit_reached: bool
    explanation: str
    attempts: Annotated[int, Meta(description="Begun by the agent, while it is in the outbox.")] = 0
    set_aside: bool = False


class UnreadFacts(Model):
    runtime: bool
    runtime_was_warm: bool
    database: bool
    unread_scope_id: ScopeId | None
    agree: bool


class Diagnosis(Model):
    verdict: Verdict
    explanation: str
    checked_at: datetime
    scope: ScopeFacts
    message: MessageFacts | None
    membership: MembershipFacts | None
    has_marker: bool
    stream: StreamFacts
    clients: list[ClientFacts]
    wake: Annotated[WakeFacts | None, Meta(description="Only for an agent.")]
    unread: UnreadFacts
