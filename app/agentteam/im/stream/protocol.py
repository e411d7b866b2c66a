"""The rules of one event socket. No I/O happens here: `Connection` does it, and asks `Session`.

A socket has a position in its member's stream: the last event that it has taken for sending. After
`hello` it is *replaying*: it reads the pages after its position from the database. At the head of
the stream it becomes *live*, and waits for the sequencer to push. In either state events are taken
only if they come right after the position, so a push and a page can race and still never repeat
or skip one. A gap, a full queue or a `resume` just sends the socket back to replaying. If the
stream cannot go on from the position, `snapshot.required` closes it.
"""

import re
from typing import Literal, NamedTuple

import msgspec

from agentteam.im.stream.close_codes import CloseCode
from agentteam.wire import frames
from agentteam.wire.frames import Ack, ErrorFrame, Resume, SnapshotReason, SnapshotRequired

State = Literal["connecting", "replaying", "live", "closed"]
Input = Literal[
    "hello", "page", "caught_up", "push", "fell_behind", "ack", "resume", "snapshot", "close"
]

# For each input, the states that allow it and where it leads. Anything else is a bug, and raises.
# A closed socket's tasks take a moment to stop, so it takes any input, to no effect on its state.
TRANSITIONS: dict[Input, dict[State, State]] = {
    "hello": {"connecting": "replaying"},
    "page": {"replaying": "replaying"},
    "caught_up": {"replaying": "live"},
    "push": {"replaying": "replaying", "live": "live"},
    "fell_behind": {"connecting": "connecting", "replaying": "replaying", "live": "replaying"},
    "ack": {"replaying": "replaying", "live": "live"},
    "resume": {"replaying": "replaying", "live": "replaying"},
    "snapshot": {"connecting": "closed", "replaying": "closed", "live": "closed"},
    "close": {"connecting": "closed", "replaying": "closed", "live": "closed"},
}

READING_FRAMES = (Ack, Resume, frames.Pong, frames.Subscribe, frames.Unsubscribe)
"""All that a read-only token may send."""
MAX_SENT_IDS = 1_000
PING_SECONDS = 45.0
SILENCE_SECONDS = 120.0
STALL_SECONDS = 10.0

_decode = msgspec.json.Decoder(frames.ClientFrame).decode
_CURSOR = re.compile(r"evtcur_([0-9a-f]{20})_([0-9]{1,16})_([0-9a-f]{1,16})")


class IllegalTransition(Exception):
    pass


class LookUpId(NamedTuple):
    """The ack names an event whose id is not in memory: read it, then call `Session.ack`."""

    ack: Ack


class Start(NamedTuple):
    event_seq: int
    nonce: int | None
    """What the stream must hold there. None if the position is the server's own."""


class Session:
    def __init__(
        self, client_id: str, generation: str, now: float, is_read_only: bool = False
    ) -> None:
        self.client_id, self.generation = client_id, generation
        self.is_read_only = is_read_only
        self.state: State = "connecting"
        self.position = self._pushes_after = -1
        self.acked = self.fence = self.highest_sent = self.moves = 0
        self.blocked_since: float | None = None
        self.looked_up_ids: dict[int, str | None] = {}
        # The ids of the unacked events up to `_sent_through`; None for a skipped number.
        self._sent_ids: list[str | None] = []
        self._sent_through = 0
        self._heard_at = self._pinged_at = now

    def on(self, happened: Input) -> None:
        try:
            self.state = TRANSITIONS[happened][self.state]
        except KeyError:
            if self.state != "closed":
                raise IllegalTransition(f"{happened} while {self.state}") from None

    def snapshot_required(self, reason: SnapshotReason) -> SnapshotRequired:
        self.on("snapshot")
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

    def move_to(self, cause: Literal["hello", "resume"], event_seq: int, head: int = 0) -> None:
        """The events up to `head` must come in pages. A push of them may have been rendered before
        the client asked, and show what has since been edited, deleted or closed to it."""
        self.on(cause)
        self._pushes_after = head
        self.position, self._sent_ids = event_seq, []
        self.moves += 1
        self.note_sent(event_seq, [])

    def take(self, source: Literal["push", "page"], first: int, last: int) -> bool:
        """Whether these events are the next to send. A gap before them is left to replay."""
        is_fresh = source == "page" or first > self._pushes_after
        if first == self.position + 1 and is_fresh and self.state != "closed":
            self.on(source)
            self.position = last
            return True
        if last > self.position:
            self.on("fell_behind")
        return False

    def note_sent(self, last: int, event_ids: list[str | None]) -> None:
        self._sent_through = last
        self._sent_ids += event_ids
        if last > self.highest_sent:
            self.highest_sent = last
        if len(self._sent_ids) > MAX_SENT_IDS:
            del self._sent_ids[:-MAX_SENT_IDS]

    def receive(
        self, text: str | None, now: float
    ) -> frames.ClientFrame | LookUpId | ErrorFrame | SnapshotRequired:
        """The frame to act on, or the one to answer with. `text` is None for a binary frame."""
        self._heard_at = now
        if text is None:
            return ErrorFrame("bad_frame", "frames are JSON text, not binary")
        try:
            frame: frames.ClientFrame = _decode(text)
        except (msgspec.DecodeError, RecursionError) as error:
            cause = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
            return ErrorFrame("bad_frame", cause[:300])
        if self.is_read_only and not isinstance(frame, READING_FRAMES):
            return ErrorFrame("read_only_token", "this token is read-only")
        if not isinstance(frame, Ack | Resume):
            return frame
        if frame.client_id not in (None, self.client_id):
            return ErrorFrame("client_mismatch", "`clientId` is not this connection's")
        if frame.cursor_generation not in (None, self.generation):
            return self.snapshot_required("cursor_invalid")
        if isinstance(frame, Resume):
            return Resume(max(frame.after_event_seq, self.fence))
        return self.ack(frame)

    def ack(self, frame: Ack) -> Ack | LookUpId | ErrorFrame:
        """An accepted ack keeps its id only if that was checked: a skipped number has none."""
        self.on("ack")
        seq, event_id = frame.acked_event_seq, frame.acked_event_id
        if seq < self.acked:
            return ErrorFrame("ack_regressed", f"this client has already acked {self.acked}")
        if seq > self.highest_sent:
            return ErrorFrame("ack_ahead", f"nothing after {self.highest_sent} has been sent")
        index = len(self._sent_ids) - 1 - (self._sent_through - seq)
        if event_id is not None:
            if 0 <= index < len(self._sent_ids):
                event_id = self._sent_ids[index]
            elif seq in self.looked_up_ids:
                event_id = self.looked_up_ids[seq]
            else:
                return LookUpId(frame)
            if event_id not in (None, frame.acked_event_id):
                return ErrorFrame("ack_mismatch", f"the `eventId` of event {seq} is {event_id}")
        del self._sent_ids[: max(0, index)]
        self.acked = seq
        return Ack(seq, acked_event_id=event_id)

    def overdue(self, now: float) -> CloseCode | None:
        if self.blocked_since is not None and now - self.blocked_since > STALL_SECONDS:
            return CloseCode.TOO_SLOW
        return CloseCode.SILENT if now - self._heard_at > SILENCE_SECONDS else None

    def take_ping(self, now: float) -> bool:
        is_due = now - self._pinged_at >= PING_SECONDS
        if is_due:
            self._pinged_at = now
        return is_due
