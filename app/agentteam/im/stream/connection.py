"""One socket: replay from its position, then live pushes, through a single writer."""

import asyncio
from collections.abc import Awaitable, Callable
from time import monotonic

import msgspec

from agentteam.errors import ApiError, CursorExpired
from agentteam.im import authz
from agentteam.im.commit.store import Store
from agentteam.im.events.checkpoints import Checkpoints
from agentteam.im.events.encoding import EventBatch, packed_frames, single_frames, split_batches
from agentteam.im.events.member_stream import MemberStream
from agentteam.im.events.replay import nonce_at, read_events
from agentteam.im.events.streams import Streams
from agentteam.im.identity import Principal
from agentteam.im.stream.close_codes import CloseCode
from agentteam.im.stream.protocol import Session
from agentteam.limits.capacity import Capacity
from agentteam.limits.unsent import Claim
from agentteam.storage import DatabaseUnavailable
from agentteam.wire import frames
from agentteam.wire.requests import StreamQuery

REPLAY_PAGE = 200
MAX_QUEUED_BYTES = 1_000_000
MAX_PIECE_BYTES = 200_000
"""Encoded for a socket at a time. A batch so stays under the 1 MiB that client libraries accept."""
SMALL_BYTES = 32_000
"""Events up to this size are written whatever the state of the budget for unsent bytes."""
MAX_QUEUED_NOTICES = 200

PresenceFrame = frames.Subscribe | frames.Unsubscribe | frames.Typing


class SocketClosed(Exception):
    def __init__(self, code: CloseCode | None, last_frame: frames.Frame | None = None) -> None:
        """No code means that the client went away."""
        self.code, self.last_frame = code, last_frame


def encode_frame(frame: frames.Frame) -> str:
    return msgspec.json.encode(frame).decode()


class Connection:
    """The queue holds events that sockets share, and only a piece of it is encoded at a time.
    It can be dropped at any moment: the socket then reads those events from the stream."""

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
        offer: Callable[[list[str]], int],
        drain: Callable[[], Awaitable[object]],
    ) -> None:
        """`send` waits for room, and `drain` only waits. `offer` never does, and says how many
        frames it took."""
        self.principal, self.member = principal, member
        self.session = Session(query.client_id, streams.generation(member.id), monotonic())
        self.ended: asyncio.Future[SocketClosed] = asyncio.get_running_loop().create_future()
        self._store, self._streams, self._checkpoints = store, streams, checkpoints
        self._on_presence, self._query, self._send, self._offer = on_presence, query, send, offer
        self._drain = drain
        self._frames = packed_frames if query.batch else single_frames
        self._position = -1
        """The last event that was queued or sent."""
        self._rewinds = 0
        self._is_behind = True
        self._page_size = REPLAY_PAGE
        self._unsent: list[str] = []
        """Frames that an offer left over. They come before the runs."""
        self._batches: list[EventBatch] = []
        self._queued_bytes = self._blocked_bytes = 0
        self._capacity, self._budget = capacity, capacity.unsent
        self._claim = Claim(principal.owner_id, self._drop_queue)
        self._notices: list[str] = []
        self._wakeup: asyncio.Future[None] | None = None

    def end(self, code: CloseCode | None, last_frame: frames.Frame | None = None) -> None:
        if not self.ended.done():
            self.ended.set_result(SocketClosed(code, last_frame))

    def notify(self, *texts: str) -> None:
        """Send frames that are not part of the stream. Those that find no room are dropped."""
        left = texts[self._offer(list(texts)) :] if self._is_idle() else texts
        if left:
            self._notices += left[: MAX_QUEUED_NOTICES - len(self._notices)]
            self._wake()

    def _is_idle(self) -> bool:
        """The writer is asleep with nothing in hand. Waking it costs more than a write."""
        return not (self._wakeup is None or self._wakeup.done() or self.ended.done())

    def push(self, batch: EventBatch) -> None:
        last = batch.last
        if batch.first != self._position + 1 or self._queued_bytes >= MAX_QUEUED_BYTES:
            if last > self._position:
                self.fall_behind()
            return
        self._position = last
        if not self._is_idle() or (
            batch.size > SMALL_BYTES and (batch.size > MAX_PIECE_BYTES or not self._has_room())
        ):
            self._batches.append(batch)
            self._queued_bytes += batch.size
            if self._blocked_bytes:
                self._claim_or_drop_queue()
            self._wake()
            return
        texts = self._encode([batch])
        if (taken := self._offer(texts)) < len(texts):
            self._unsent = texts[taken:]
            self._wake()

    def fall_behind(self) -> None:
        self._is_behind = True
        self._wake()

    def _has_room(self) -> bool:
        return self._budget.has_room(self._claim.caller)

    def _claim_or_drop_queue(self) -> None:
        if not self._has_room():
            self._drop_queue()
        self._budget.resize(self._claim, self._blocked_bytes + self._queued_bytes)

    def _drop_queue(self) -> None:
        if self._batches:
            self._position, self._batches, self._queued_bytes = self._batches[0].first - 1, [], 0
            self.fall_behind()

    def _wake(self) -> None:
        if self._wakeup is not None and not self._wakeup.done():
            self._wakeup.set_result(None)

    async def open(self, stream: MemberStream) -> None:
        """Find where the client starts and greet it, or raise `SocketClosed`."""
        session, member = self.session, self.member
        scan = await self._streams.scan(stream)
        if scan.resume_after:
            self._streams.scan_later(stream, scan.resume_after)
        stored = await self._checkpoints.get(member.id, session.client_id, session.generation)
        checkpoint = (stored.acked_event_seq, stored.fence_event_seq) if stored else None
        start = session.start(self._query.cursor, checkpoint)
        if isinstance(start, frames.SnapshotRequired):
            raise SocketClosed(CloseCode.SNAPSHOT_REQUIRED, start)
        await self._move_to(stream, start.event_seq, start.nonce)
        hello = frames.Hello(
            member.workspace_id, member.id, member.role, start.event_seq, session.generation
        )
        await self._send(encode_frame(hello))

    async def _move_to(self, stream: MemberStream, event_seq: int, nonce: int | None) -> None:
        session = self.session
        if event_seq > stream.head:
            await self._streams.extender.refresh([stream])
        error = session.check_backlog(event_seq, stream.head)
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
        self._position, self._unsent, self._batches, self._queued_bytes = event_seq, [], [], 0
        self._rewinds += 1
        session.highest_sent = max(session.highest_sent, event_seq)
        self.fall_behind()

    async def write_forever(self, stream: MemberStream) -> None:
        loop = asyncio.get_running_loop()
        try:
            while True:
                if self._notices:
                    notices, self._notices = self._notices, []
                    await self._write(notices)
                if self._unsent:
                    await self._write(self._take_unsent())
                elif self._batches:
                    await self._write_piece()
                elif self._claim.size:
                    self._budget.resize(self._claim, 0)
                elif self._is_behind:
                    await self._replay_page(stream)
                elif not self._notices:
                    self._wakeup = loop.create_future()
                    await self._wakeup
        finally:
            self._batches, self._blocked_bytes = [], 0
            self._budget.resize(self._claim, 0)

    def _take_unsent(self) -> list[str]:
        texts, self._unsent = self._unsent, []
        return texts

    async def _write_piece(self) -> None:
        if self._queued_bytes > SMALL_BYTES:
            await self._capacity.pace_large_frame()
            if not self._claim.size and not self._has_room():
                self._drop_queue()
        if self._batches:
            await self._write(self._take_piece())

    def _take_piece(self) -> list[str]:
        piece, self._batches = split_batches(self._batches, MAX_PIECE_BYTES)
        self._queued_bytes -= sum([batch.size for batch in piece])
        return self._encode(piece)

    async def _write(self, texts: list[str]) -> None:
        session, rewinds = self.session, self._rewinds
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
            if self._rewinds != rewinds:
                break
            session.blocked_since = monotonic()
            await self._send(text)
        session.blocked_since, self._blocked_bytes = None, 0

    def _encode(self, batches: list[EventBatch]) -> list[str]:
        session = self.session
        session.highest_sent = max(session.highest_sent, batches[-1].last)
        return self._frames(batches, session.generation)

    async def _replay_page(self, stream: MemberStream) -> None:
        if self._position >= stream.head:
            self._is_behind = False
            return
        turns = self._capacity.queues["replay"]
        await turns.enter(self._claim.caller, None)
        try:
            await self._queue_page(stream)
        finally:
            turns.leave(self._claim.caller)

    async def _queue_page(self, stream: MemberStream) -> None:
        store, position, rewinds = self._store, self._position, self._rewinds
        if error := self.session.check_backlog(position, stream.head):
            raise SocketClosed(CloseCode.SNAPSHOT_REQUIRED, error)
        wanted = min(self._page_size, stream.head - position)
        try:
            _, batches = await read_events(store, stream, position, wanted, MAX_QUEUED_BYTES)
        except CursorExpired:
            error = self.session.snapshot_required("cursor_expired")
            raise SocketClosed(CloseCode.SNAPSHOT_REQUIRED, error) from None
        if not batches or self._batches or (self._position, self._rewinds) != (position, rewinds):
            return
        self._position, self._batches = batches[-1].last, batches
        self._queued_bytes = sum([batch.size for batch in batches])
        self._budget.resize(self._claim, self._queued_bytes)
        # The database reads every long message that it is asked about, so ask for what will fit.
        if self._position - position < wanted:
            self._page_size = self._position - position
        elif 2 * self._queued_bytes <= MAX_QUEUED_BYTES:
            self._page_size = min(2 * self._page_size, REPLAY_PAGE)

    async def receive(self, stream: MemberStream, text: str | None) -> None:
        session = self.session
        decision = session.receive(text, monotonic())
        try:
            if isinstance(decision, frames.Ack):
                self._checkpoints.ack(
                    self.member.id, session.client_id, session.acked, session.generation
                )
            elif isinstance(decision, frames.Resume):
                await self._move_to(stream, decision.after_event_seq, None)
            elif isinstance(decision, frames.SnapshotRequired):
                raise SocketClosed(CloseCode.SNAPSHOT_REQUIRED, decision)
            elif isinstance(decision, frames.ErrorFrame):
                self.notify(encode_frame(decision))
            elif decision is not None:
                await self._receive_presence(decision)
        except ApiError as error:
            self.notify(encode_frame(frames.ErrorFrame(error.code, error.message)))

    async def _receive_presence(self, frame: PresenceFrame) -> None:
        try:
            await self._on_presence(self, frame)
        except DatabaseUnavailable:
            raise ApiError("the database is unavailable; try again", "unavailable") from None
