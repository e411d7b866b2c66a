"""One socket: replay from its position, then live pushes, through a single writer."""

import asyncio
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import TYPE_CHECKING

import msgspec

from app.errors import CursorExpired, Refusal
from app.im import authz
from app.im.events.encoding import Run, batch_frames, single_frames
from app.im.events.member_stream import MemberStream
from app.im.events.rendering import render
from app.im.events.replay import nonce_at, read_rows
from app.im.identity import Principal
from app.im.stream.close_codes import CloseCode
from app.im.stream.protocol import Session
from app.storage import DatabaseUnavailable
from app.wire import frames
from app.wire.requests import StreamQuery

if TYPE_CHECKING:
    from app.im.services import Services

REPLAY_PAGE = 200
MAX_QUEUED_CHARACTERS = 1_000_000
MAX_QUEUED_NOTICES = 200


class Ended(Exception):
    def __init__(self, code: CloseCode | None, last_frame: frames.Frame | None = None) -> None:
        """No code means that the client went away."""
        self.code, self.last_frame = code, last_frame


def encode_frame(frame: frames.Frame) -> str:
    return msgspec.json.encode(frame).decode()


def first_that_fit(runs: list[Run], characters: int) -> list[Run]:
    """The runs up to the event that would pass this weight, but at least one event."""
    weight = 0
    for index, run in enumerate(runs):
        for at, event in enumerate(run.events):
            weight += len(event.text) if event else 0
            if weight > characters and (index or at):
                part = [Run(run.first, run.nonce, run.events[:at])] if at else []
                return runs[:index] + part
    return runs


class Connection:
    def __init__(
        self,
        im: "Services",
        principal: Principal,
        member: authz.Member,
        query: StreamQuery,
        send: Callable[[str], Awaitable[None]],
        offer: Callable[[list[str]], int],
    ) -> None:
        """`send` waits for room. `offer` never does, and says how many frames it took."""
        self.principal, self.member = principal, member
        self.session = Session(query.client_id, im.streams.generation(member.id), monotonic())
        self.ended: asyncio.Future[Ended] = asyncio.get_running_loop().create_future()
        self._im, self._query, self._send, self._offer = im, query, send, offer
        self._frames = batch_frames if query.batch else single_frames
        self._position = -1
        """The last event that was queued or sent."""
        self._rewinds = 0
        self._is_behind = True
        self._page_size = REPLAY_PAGE
        self._unsent: list[str] = []
        """Frames that an offer left over. They come before the runs."""
        self._runs: list[Run] = []
        self._queued_characters = 0
        self._notices: list[str] = []
        self._wakeup: asyncio.Future[None] | None = None

    def end(self, code: CloseCode | None, last_frame: frames.Frame | None = None) -> None:
        if not self.ended.done():
            self.ended.set_result(Ended(code, last_frame))

    def notify(self, text: str) -> None:
        """Queue a frame that is not part of the stream. One that finds no room is dropped."""
        if len(self._notices) < MAX_QUEUED_NOTICES:
            self._notices.append(text)
            self._wake()

    def push(self, run: Run) -> None:
        last = run.last
        if run.first != self._position + 1 or self._queued_characters >= MAX_QUEUED_CHARACTERS:
            if last > self._position:
                self.fall_behind()
            return
        self._position = last
        if self._wakeup is None or self._wakeup.done() or self.ended.done():
            self._runs.append(run)
            self._queued_characters += run.weight()
            return
        # The writer is asleep with nothing in hand, and waking it costs more than the write.
        texts = self._encode([run])
        if (taken := self._offer(texts)) < len(texts):
            self._unsent = texts[taken:]
            self._wake()

    def fall_behind(self) -> None:
        self._is_behind = True
        self._wake()

    def _wake(self) -> None:
        if self._wakeup is not None and not self._wakeup.done():
            self._wakeup.set_result(None)

    async def open(self, stream: MemberStream) -> None:
        """Find where the client starts and greet it, or raise `Ended`."""
        im, session, member = self._im, self.session, self.member
        scan = await im.streams.scan(stream)
        if scan.resume_after:
            im.streams.scan_later(stream, scan.resume_after)
        stored = await im.checkpoints.get(member.id, session.client_id, session.generation)
        checkpoint = (stored.acked_event_seq, stored.fence_event_seq) if stored else None
        start = session.start(self._query.cursor, checkpoint)
        if isinstance(start, frames.SnapshotRequired):
            raise Ended(CloseCode.SNAPSHOT_REQUIRED, start)
        await self._move_to(stream, start.event_seq, start.nonce)
        hello = frames.Hello(
            member.workspace_id, member.id, member.role, start.event_seq, session.generation
        )
        await self._send(encode_frame(hello))

    async def _move_to(self, stream: MemberStream, event_seq: int, nonce: int | None) -> None:
        session = self.session
        if event_seq > stream.head:
            await self._im.streams.extender.refresh([stream])
        refusal = session.check_backlog(event_seq, stream.head)
        if refusal is None:
            stored = await nonce_at(self._im.store.q, stream, event_seq)
            if stored is None:  # It may be the floor of a sweep since the stream was loaded.
                await self._im.streams.extender.refresh([stream])
                stored = await nonce_at(self._im.store.q, stream, event_seq)
            if stored is None:
                refusal = session.snapshot_required("cursor_expired")
            elif nonce not in (None, stored):
                refusal = session.snapshot_required("cursor_invalid")
        if refusal is not None:
            raise Ended(CloseCode.SNAPSHOT_REQUIRED, refusal)
        self._position, self._unsent, self._runs, self._queued_characters = event_seq, [], [], 0
        self._rewinds += 1
        session.highest_sent = max(session.highest_sent, event_seq)
        self.fall_behind()

    async def write_forever(self, stream: MemberStream) -> None:
        loop = asyncio.get_running_loop()
        while True:
            if self._notices:
                notices, self._notices = self._notices, []
                await self._write(notices)
            if self._unsent:
                texts, self._unsent = self._unsent, []
                await self._write(texts)
            elif self._runs:
                runs, self._runs, self._queued_characters = self._runs, [], 0
                await self._write(self._encode(runs))
            elif self._is_behind:
                await self._replay_page(stream)
            elif not self._notices:
                self._wakeup = loop.create_future()
                await self._wakeup

    async def _write(self, texts: list[str]) -> None:
        session, rewinds = self.session, self._rewinds
        for text in texts[self._offer(texts) :]:
            session.blocked_since = monotonic()
            await self._send(text)
            if self._rewinds != rewinds:
                break
        session.blocked_since = None

    def _encode(self, runs: list[Run]) -> list[str]:
        session = self.session
        session.highest_sent = max(session.highest_sent, runs[-1].last)
        return self._frames(runs, session.generation)

    async def _replay_page(self, stream: MemberStream) -> None:
        store, position, rewinds = self._im.store, self._position, self._rewinds
        if position >= stream.head:
            self._is_behind = False
            return
        if refusal := self.session.check_backlog(position, stream.head):
            raise Ended(CloseCode.SNAPSHOT_REQUIRED, refusal)
        try:
            found = await read_rows(store.q, stream, position, self._page_size)
        except CursorExpired:
            refusal = self.session.snapshot_required("cursor_expired")
            raise Ended(CloseCode.SNAPSHOT_REQUIRED, refusal) from None
        runs = await render(store, [(stream, row) for row in found])
        # Only what fits is held while the socket stalls; the rest is read again, in smaller pages.
        runs = first_that_fit(runs, MAX_QUEUED_CHARACTERS)
        if runs[-1].last < found[-1].last:
            self._page_size = runs[-1].last - position
        elif 2 * sum(run.weight() for run in runs) <= MAX_QUEUED_CHARACTERS:
            self._page_size = min(2 * self._page_size, REPLAY_PAGE)
        if (self._position, self._rewinds) == (position, rewinds):
            self._position = runs[-1].last
            await self._write(self._encode(runs))

    async def receive(self, stream: MemberStream, text: str | None) -> None:
        im, session = self._im, self.session
        decision = session.receive(text, monotonic())
        try:
            if isinstance(decision, frames.Ack):
                im.checkpoints.ack(
                    self.member.id, session.client_id, session.acked, session.generation
                )
            elif isinstance(decision, frames.Resume):
                await self._move_to(stream, decision.after_event_seq, None)
            elif isinstance(decision, frames.SnapshotRequired):
                raise Ended(CloseCode.SNAPSHOT_REQUIRED, decision)
            elif isinstance(decision, frames.ErrorFrame):
                self.notify(encode_frame(decision))
            elif decision is not None:
                await self._receive_presence(decision)
        except Refusal as refusal:
            self.notify(encode_frame(frames.ErrorFrame(refusal.code, refusal.message)))

    async def _receive_presence(
        self, frame: frames.Subscribe | frames.Unsubscribe | frames.Typing
    ) -> None:
        try:
            await self._im.presence.receive(self, frame)
        except DatabaseUnavailable:
            raise Refusal("the database is unavailable; try again", "unavailable") from None
