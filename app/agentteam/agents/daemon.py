"""One daemon's connection: a window of deliveries out, acks in."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import monotonic

import msgspec

from agentteam.agents import outbox
from agentteam.agents.lease import Lease
from agentteam.agents.scan_start import ScanStart
from agentteam.batching import chunks
from agentteam.clock import now_ms
from agentteam.im.commit.store import Store
from agentteam.im.stream.close_codes import CloseCode
from agentteam.im.stream.connection import SocketClosed, encode_frame
from agentteam.limits.pacing import Gatherer
from agentteam.wire.agents import DEFAULT_WINDOW, DaemonClientFrame, DaemonPing, Delivery, Ready
from agentteam.wire.frames import ErrorFrame, Frame, Pong

BATCH = 100
"""The most deliveries that are prepared together."""
MAX_UNSAVED_ACKS = 1_000
POLL_SECONDS = 3.0
PERIOD_SECONDS = 0.1
"""On a busy server, wakes gather for up to this long."""
STALL_SECONDS = 60.0

_decode = msgspec.json.Decoder(DaemonClientFrame).decode


def read_frame(text: str | None) -> DaemonClientFrame | ErrorFrame:
    """`text` is None for a binary frame."""
    if text is None:
        return ErrorFrame("bad_frame", "frames are JSON text, not binary")
    try:
        frame: DaemonClientFrame = _decode(text)
    except msgspec.DecodeError as error:
        return ErrorFrame("bad_frame", str(error)[:300])
    except RecursionError:
        return ErrorFrame("bad_frame", "it is nested too deeply")
    return frame


class Daemon:
    """Delivers at least once: a row leaves the outbox only when the daemon has acked it."""

    def __init__(
        self,
        store: Store,
        lease: Lease,
        token_id: str | None,
        version: str,
        send: Callable[[str], Awaitable[None]],
        window: int = DEFAULT_WINDOW,
    ) -> None:
        self.machine_id, self.token_id, self.version = lease.machine_id, token_id, version
        self.lease, self._window = lease, window
        self.ended: asyncio.Future[SocketClosed] = asyncio.get_running_loop().create_future()
        self.scan_start = ScanStart()
        self._store, self._send = store, send
        self._unacked: set[outbox.Key] = set()
        self._unsaved_acks: set[outbox.Key] = set()
        self._wakeup = asyncio.Event()

    def end(self, code: CloseCode | None, last_frame: Frame | None = None) -> None:
        if not self.ended.done():
            self.ended.set_result(SocketClosed(code, last_frame))

    def wake(self) -> None:
        self._wakeup.set()

    async def write(self, frame: Frame) -> None:
        try:
            async with asyncio.timeout(STALL_SECONDS):
                await self._send(encode_frame(frame))
        except TimeoutError:
            raise SocketClosed(CloseCode.TOO_SLOW) from None

    async def receive(self, text: str | None) -> None:
        frame = read_frame(text)
        if isinstance(frame, ErrorFrame):
            await self.write(frame)
        elif isinstance(frame, DaemonPing):
            await self.write(Pong())
        elif isinstance(frame, Ready):
            await self.write(ErrorFrame("bad_frame", "`ready` is sent once, as the first frame"))
        elif (key := outbox.parse_delivery_id(self.machine_id, frame.delivery_id)) is None:
            await self.write(ErrorFrame("unknown_delivery", "no delivery has such a `deliveryId`"))
        elif key in self._unacked or len(self._unsaved_acks) < MAX_UNSAVED_ACKS:
            self._unsaved_acks.add(key)
            self.wake()

    async def deliver_forever(self) -> None:
        gatherer = Gatherer()
        while True:
            self._wakeup.clear()
            began = monotonic()
            # Before the read, and in the same task, so that an acked row is never read again.
            await self.save_acks()
            if not await self._deliver_some():
                await gatherer.pause(monotonic() - began, PERIOD_SECONDS)
                with suppress(TimeoutError):  # A hint may have been lost.
                    async with asyncio.timeout(POLL_SECONDS):
                        await self._wakeup.wait()

    async def save_acks(self) -> None:
        for keys in chunks(sorted(self._unsaved_acks)):
            await self._store.q.outbox_delete(keys=keys)
            self._unsaved_acks.difference_update(keys)
            self._unacked.difference_update(keys)

    async def _deliver_some(self) -> bool:
        """Returns whether more may be waiting."""
        due, has_more = await self._take_due()
        self._unacked.update(key for key, _ in due)
        working = {agent_id for *_, agent_id in self._unacked}
        # Before the deliveries, so that a connection that has been replaced is sent no more.
        if (due or self.lease.is_due(working)) and not await self.lease.renew(working):
            is_replaced = await self.lease.is_taken_over()
            raise SocketClosed(CloseCode.REPLACED if is_replaced else CloseCode.RESTARTING)
        for _, delivery in due:
            await self.write(delivery)
        return has_more

    async def _take_due(self) -> tuple[list[tuple[outbox.Key, Delivery]], bool]:
        room = min(BATCH, self._window - len(self._unacked))
        if room == 0:
            return [], False
        limit = len(self._unacked) + room
        began_ms, since = now_ms(), self.scan_start.begin(monotonic())
        oldest = await self._store.q.outbox_list_oldest(
            machine_id=self.machine_id, since=since, limit=limit
        )
        waiting = [row for row in oldest if outbox.key_of(row) not in self._unacked]
        taken, deliveries = (
            await outbox.prepare(self._store, waiting[:room]) if waiting else (0, [])
        )
        has_more = len(oldest) == limit or taken < len(waiting)
        times = [row.created_at for row in waiting[:taken]]
        self.scan_start.finish(monotonic(), began_ms, times, has_more)
        return deliveries, has_more
