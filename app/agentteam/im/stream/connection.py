"""One socket: replay from its position, then live pushes, through a single writer."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import monotonic
from typing import Literal

import msgspec

from agentteam.errors import ApiError, CursorExpired
from agentteam.im import authz
from agentteam.im.commit.store import Store
from agentteam.im.events.backlog import MAX_BACKLOG, is_too_far
from agentteam.im.events.checkpoints import Checkpoints
from agentteam.im.events.encoding import (
    EventBatch,
    abridged,
    event_ids,
    packed_frames,
    single_frames,
    split_batches,
)
from agentteam.im.events.member_stream import MemberStream
from agentteam.im.events.replay import nonce_at, read_events
from agentteam.im.events.streams import Streams
from agentteam.im.identity import Principal
from agentteam.im.stream.close_codes import CloseCode
from agentteam.im.stream.protocol import LookUpId, Session
from agentteam.limits.capacity import Capacity
from agentteam.limits.unsent import Claim
from agentteam.storage import DatabaseError, DatabaseUnavailable
from agentteam.wire import frames
from agentteam.wire.requests import StreamQuery

REPLAY_PAGE = 200
MAX_QUEUED_BYTES = 1_000_000
MAX_PIECE_BYTES = 200_000
"""Encoded for a socket at a time. It keeps a frame under the 1 MiB that clients accept."""
SMALL_BYTES = 32_000
"""Events up to this size are written whatever the state of the budget for unsent bytes."""
MAX_QUEUED_NOTICES = 200

PresenceFrame = frames.Subscribe | frames.Unsubscribe | frames.Typing


class SocketClosed(Exception):
    def __init__(self, code: CloseCode | None, last_frame: frames.Frame | None = None) -> None:
        """How to close a socket. No code means that the client went away."""
        self.code, self.last_frame = code, last_frame


def encode_frame(frame: frames.Frame) -> str:
    return msgspec.json.encode(frame).decode()


class Connection:
    """One event socket: it does the reads and writes that its `Session` calls for.

    A push never waits. It goes straight into an idle socket, or else into a bounded queue for the
    one writer. The queue may be dropped at any moment, since replay reads those events again."""

    def __init__(
        self,
        store: Store,
        streams: Streams,
        checkpoints: Checkpoints,
        on_presence: Callable[["Connection", PresenceFrame], Awaitable[None]],
        principal: Principal,
        member: authz.Member,
        query: StreamQuery,
        capacity: Capacity,
        send: Callable[[str], Awaitable[None]],
        offer: Callable[[list[bytes]], int],
        drain: Callable[[], Awaitable[object]],
        *,
        takes_thread_events: bool = False,
    ) -> None:
        """`send` waits for room, and `drain` only waits. `offer` never does, and says how many
        frames it took."""
        self.principal, self.member = principal, member
        self.session = Session(
            query.client_id, streams.generation(member.id), monotonic(), principal.read_only
        )
        self.ended: asyncio.Future[SocketClosed] = asyncio.get_running_loop().create_future()
        self._store, self._streams, self._checkpoints = store, streams, checkpoints
        self._on_presence, self._query, self._send, self._offer = on_presence, query, send, offer
        self._drain, self.takes_thread_events = drain, takes_thread_events
        self._frames = packed_frames if query.batch else single_frames
        self._page_size = REPLAY_PAGE
        self._counted_through = 0
        """The backlog up to here is long, but mostly edits that collapse."""
        self._unsent: list[bytes] = []
        """Frames that an offer left over. They come before the queued batches."""
        self._batches: list[EventBatch] = []
        self._queued_bytes = self._blocked_bytes = 0
        self._capacity, self._budget = capacity, capacity.unsent
        self._claim = Claim(principal.owner_id, self._drop_queue)
        self._notices: list[bytes] = []
        self._wakeup: asyncio.Future[None] | None = None
        """Set while the writer sleeps. Writing past it then costs less than waking it."""

    def end(self, code: CloseCode | None, last_frame: frames.Frame | None = None) -> None:
        self.session.on("close")
        if not self.ended.done():
            self.ended.set_result(SocketClosed(code, last_frame))

    @property
    def takes_notices(self) -> bool:
        """Whether `notify` would now drop none of `MAX_QUEUED_NOTICES` frames."""
        return not (self._notices or self._blocked_bytes)

    def notify(self, *texts: str) -> None:
        """Send frames that are not part of the stream. Those that find no room are dropped."""
        is_idle = self._wakeup is not None and self.session.state == "live"
        encoded = [text.encode() for text in texts]
        if left := encoded[self._offer(encoded) :] if is_idle else encoded:
            self._notices += left[: MAX_QUEUED_NOTICES - len(self._notices)]
            self._wake()

    def offer(self, frames: list[bytes]) -> None:
        """Deltas are never queued: a client sees a gap by the next one's offset."""
        is_idle = self._wakeup is not None and self.session.state == "live"
        if is_idle and (sum(map(len, frames)) <= SMALL_BYTES or self._has_room()):
            self._offer(frames)

    def push(self, batch: EventBatch) -> None:
        if self._queued_bytes >= MAX_QUEUED_BYTES:
            self.fall_behind()
            return
        if not self.session.take("push", batch.first, last := batch.last):
            self._wake()
            return
        if self.takes_thread_events:
            batch = abridged(batch)
        if self._wakeup is None or (
            batch.size > SMALL_BYTES and (batch.size > MAX_PIECE_BYTES or not self._has_room())
        ):
            self._batches.append(batch)
            self._queued_bytes += batch.size
            if self._blocked_bytes:
                self._claim_or_drop_queue()
            self._wake()
            return
        texts = self._encode([batch], last)
        if (taken := self._offer(texts)) < len(texts):
            self._unsent = texts[taken:]
            self._wake()

    def fall_behind(self) -> None:
        self.session.on("fell_behind")
        self._wake()

    def _has_room(self) -> bool:
        return self._budget.has_room(self._claim.caller)

    def _claim_or_drop_queue(self) -> None:
        if not self._has_room():
            self._drop_queue()
        self._budget.resize(self._claim, self._blocked_bytes + self._queued_bytes)

    def _drop_queue(self) -> None:
        if self._batches:
            self.session.position = self._batches[0].first - 1
            self._batches, self._queued_bytes = [], 0
            self.fall_behind()

    def _wake(self) -> None:
        wakeup, self._wakeup = self._wakeup, None
        if wakeup is not None and not wakeup.done():
            wakeup.set_result(None)

    async def open(self, stream: MemberStream) -> None:
        """Find where the client starts and greet it, or raise `SocketClosed`."""
        session, member = self.session, self.member
        if after := await self._streams.scan(stream):
            self._streams.scan_later(stream, after)
        stored = await self._checkpoints.get(member.id, session.client_id, session.generation)
        checkpoint = (stored.acked_event_seq, stored.fence_event_seq) if stored else None
        start = session.start(self._query.cursor, checkpoint)
        if isinstance(start, frames.SnapshotRequired):
            raise SocketClosed(CloseCode.SNAPSHOT_REQUIRED, start)
        await self._move_to("hello", stream, *start)
        hello = frames.Hello(
            member.workspace_id, member.id, member.role, start.event_seq, session.generation
        )
        await self._send(encode_frame(hello))

    async def _move_to(
        self,
        cause: Literal["hello", "resume"],
        stream: MemberStream,
        event_seq: int,
        nonce: int | None = None,
    ) -> None:
        session = self.session
        if event_seq > stream.head:
            await self._streams.extender.refresh([stream])
        self._counted_through = 0
        error = await self._check_backlog(stream, event_seq)
        if error is None:
            stored = await nonce_at(self._store.q, stream, event_seq)
            if stored is None:  # It may be the floor of a sweep since the stream was loaded.
                await self._streams.extender.refresh([stream])
                stored = await nonce_at(self._store.q, stream, event_seq)
            if stored is None:
                error = session.snapshot_required("cursor_expired")
            elif nonce not in (None, stored):
                error = session.snapshot_required("cursor_invalid")
        if error is not None:
            raise SocketClosed(CloseCode.SNAPSHOT_REQUIRED, error)
        session.move_to(cause, event_seq, stream.head)
        self._unsent, self._batches, self._queued_bytes = [], [], 0
        self._wake()

    async def _check_backlog(
        self, stream: MemberStream, position: int
    ) -> frames.SnapshotRequired | None:
        session, head = self.session, stream.head
        if position > head:
            return session.snapshot_required("cursor_invalid")
        if head - max(position, self._counted_through) > MAX_BACKLOG:
            async with self._capacity.queues["replay"].turn(self._claim.caller, None):
                if await is_too_far(self._store.q, stream.member_id, position, head):
                    return session.snapshot_required("backlog_too_large")
            self._counted_through = head
        return None

    async def write_forever(self, stream: MemberStream) -> None:
        loop = asyncio.get_running_loop()
        try:
            while True:
                if self._notices:
                    notices, self._notices = self._notices, []
                    await self._write(notices)
                if self._unsent:
                    unsent, self._unsent = self._unsent, []
                    await self._write(unsent)
                elif self._batches:
                    await self._write_piece()
                elif self._claim.size:
                    self._budget.resize(self._claim, 0)
                elif self.session.state == "replaying":
                    await self._replay_page(stream)
                elif not self._notices:
                    self._wakeup = loop.create_future()
                    await self._wakeup
        finally:
            self._batches, self._blocked_bytes, self._wakeup = [], 0, None
            self._budget.resize(self._claim, 0)

    async def _write_piece(self) -> None:
        if self._queued_bytes > SMALL_BYTES:
            await self._capacity.pace_large_frame()
            if not self._claim.size and not self._has_room():
                self._drop_queue()
        if self._batches:
            await self._write(self._take_piece())

    def _take_piece(self) -> list[bytes]:
        piece, self._batches = split_batches(self._batches, MAX_PIECE_BYTES)
        self._queued_bytes -= sum([batch.size for batch in piece])
        return self._encode(piece, piece[-1].last)

    async def _write(self, texts: list[bytes]) -> None:
        session, moves = self.session, self.session.moves
        del texts[: self._offer(texts)]
        if not texts:
            return
        self._blocked_bytes = sum(map(len, texts))
        self._claim_or_drop_queue()
        session.blocked_since = monotonic()
        await self._drain()
        if self._blocked_bytes > SMALL_BYTES:
            session.blocked_since = None
            await self._capacity.pace_large_frame()
        for text in texts:
            if session.moves != moves:
                break
            session.blocked_since = monotonic()
            await self._send(text.decode())
        session.blocked_since, self._blocked_bytes = None, 0

    def _encode(self, batches: list[EventBatch], last: int) -> list[bytes]:
        self.session.note_sent(last, event_ids(batches))
        return self._frames(batches, self.session.generation)

    async def _read_page(self, stream: MemberStream, after: int) -> list[EventBatch]:
        size = self._page_size
        async with self._capacity.queues["replay"].turn(self._claim.caller, None):
            wanted = min(size, stream.head - after)
            _, batches = await read_events(self._store, stream, after, wanted, MAX_QUEUED_BYTES)
        # The database reads every long message that it is asked about, so ask for what will fit.
        if batches and batches[-1].last - after < wanted:
            self._page_size = batches[-1].last - after
        elif 2 * sum([batch.size for batch in batches]) <= MAX_QUEUED_BYTES:
            self._page_size = min(2 * size, REPLAY_PAGE)
        return list(map(abridged, batches)) if self.takes_thread_events else batches

    async def _replay_page(self, stream: MemberStream) -> None:
        session, position = self.session, self.session.position
        if position >= stream.head:
            session.on("caught_up")
            return
        if error := await self._check_backlog(stream, position):
            raise SocketClosed(CloseCode.SNAPSHOT_REQUIRED, error)
        try:
            batches = await self._read_page(stream, position)
        except CursorExpired:
            error = session.snapshot_required("cursor_expired")
            raise SocketClosed(CloseCode.SNAPSHOT_REQUIRED, error) from None
        if batches and not self._batches and session.take("page", position + 1, batches[-1].last):
            self._batches, self._queued_bytes = batches, sum([batch.size for batch in batches])
            self._budget.resize(self._claim, self._queued_bytes)

    async def receive(self, stream: MemberStream, text: str | None) -> None:
        session = self.session
        frame = session.receive(text, monotonic())
        if isinstance(frame, LookUpId):
            # A whole page, since a client that lags is about to ack the next events too.
            seq = frame.ack.acked_event_seq
            session.looked_up_ids = {seq: None}
            with suppress(ApiError, DatabaseError):  # An id that cannot be checked is let through.
                page = await self._read_page(stream, seq - 1)
                session.looked_up_ids.update(enumerate(event_ids(page), seq))
            frame = session.ack(frame.ack)
        if isinstance(frame, frames.Ack):
            self._checkpoints.ack(self.member.id, session.client_id, session.generation, frame)
        elif isinstance(frame, frames.Resume):
            await self._move_to("resume", stream, frame.after_event_seq)
        elif isinstance(frame, frames.SnapshotRequired):
            raise SocketClosed(CloseCode.SNAPSHOT_REQUIRED, frame)
        elif isinstance(frame, frames.ErrorFrame):
            self.notify(encode_frame(frame))
        elif isinstance(frame, PresenceFrame):
            await self._receive_presence(frame)

    async def _receive_presence(self, frame: PresenceFrame) -> None:
        try:
            await self._on_presence(self, frame)
        except ApiError as error:
            self.notify(encode_frame(frames.ErrorFrame(error.code, error.message)))
        except DatabaseUnavailable:
            answer = frames.ErrorFrame("unavailable", "the database is unavailable; try again")
            self.notify(encode_frame(answer))
