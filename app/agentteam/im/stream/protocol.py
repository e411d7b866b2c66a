"""The rules of one connection, without I/O: frames and the time go in, decisions come out."""

import re
from typing import NamedTuple

import msgspec

from agentteam.im.stream.close_codes import CloseCode
from agentteam.wire.frames import (
    Ack,
    ClientFrame,
    ErrorFrame,
    Pong,
    Resume,
    SnapshotReason,
    SnapshotRequired,
    Subscribe,
    Typing,
    Unsubscribe,
)

MAX_BACKLOG = 10_000
PING_SECONDS = 45.0
SILENCE_SECONDS = 120.0
STALL_SECONDS = 10.0

_decode = msgspec.json.Decoder(ClientFrame).decode
_CURSOR = re.compile(r"evtcur_([0-9a-f]{20})_([0-9]{1,16})_([0-9a-f]{1,16})")

Decision = Ack | Resume | Subscribe | Unsubscribe | Typing | ErrorFrame | SnapshotRequired | None
"""A frame that was accepted and needs work, or one to answer with."""


class Start(NamedTuple):
    event_seq: int
    nonce: int | None
    """What the stream must hold there, where the position came from the client."""


class Session:
    def __init__(self, client_id: str, generation: str, now: float) -> None:
        self.client_id, self.generation = client_id, generation
        self.acked = self.fence = self.highest_sent = 0
        self.blocked_since: float | None = None
        self._heard_at = self._pinged_at = now

    def snapshot_required(self, reason: SnapshotReason) -> SnapshotRequired:
        return SnapshotRequired(reason, self.generation)

    def start(
        self, cursor: str | None, checkpoint: tuple[int, int] | None
    ) -> Start | SnapshotRequired:
        """`checkpoint` is the client's stored ack and fence."""
        self.acked, self.fence = checkpoint or (0, 0)
        self.highest_sent = self.acked
        if not cursor:
            return Start(self.acked, None) if checkpoint else self.snapshot_required("no_cursor")
        parts = _CURSOR.fullmatch(cursor.strip())
        if parts is None or f"gen_{parts[1]}" != self.generation:
            return self.snapshot_required("cursor_invalid")
        event_seq = int(parts[2])
        if event_seq < self.fence:
            return Start(self.fence, None)
        return Start(event_seq, int(parts[3], 16))

    def check_backlog(self, position: int, head: int) -> SnapshotRequired | None:
        if position > head:
            return self.snapshot_required("cursor_invalid")
        if head - position > MAX_BACKLOG:
            return self.snapshot_required("backlog_too_large")
        return None

    def receive(self, text: str | None, now: float) -> Decision:
        """`text` is None for a binary frame."""
        self._heard_at = now
        if text is None:
            return ErrorFrame("bad_frame", "frames are JSON text, not binary")
        try:
            frame: ClientFrame = _decode(text)
        except (msgspec.DecodeError, RecursionError) as error:
            cause = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
            return ErrorFrame("bad_frame", cause[:300])
        if isinstance(frame, Pong):
            return None
        if not isinstance(frame, Ack | Resume):
            return frame
        if frame.client_id not in (None, self.client_id):
            return ErrorFrame("client_mismatch", "`clientId` is not this connection's")
        if frame.cursor_generation not in (None, self.generation):
            return self.snapshot_required("cursor_invalid")
        if isinstance(frame, Resume):
            return Resume(max(frame.after_event_seq, self.fence))
        return self._ack(frame)

    def _ack(self, frame: Ack) -> Ack | ErrorFrame:
        if frame.acked_event_seq < self.acked:
            return ErrorFrame("ack_regressed", f"this client has already acked {self.acked}")
        if frame.acked_event_seq > self.highest_sent:
            return ErrorFrame("ack_ahead", f"nothing after {self.highest_sent} has been sent")
        self.acked = frame.acked_event_seq
        return frame

    def overdue(self, now: float) -> CloseCode | None:
        if self.blocked_since is not None and now - self.blocked_since > STALL_SECONDS:
            return CloseCode.TOO_SLOW
        return CloseCode.SILENT if now - self._heard_at > SILENCE_SECONDS else None

    def take_ping(self, now: float) -> bool:
        is_due = now - self._pinged_at >= PING_SECONDS
        if is_due:
            self._pinged_at = now
        return is_due
