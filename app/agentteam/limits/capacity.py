"""How callers share a process: each runs a few costly requests at once, and queues the rest."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic

from agentteam.errors import RateLimited, Unavailable
from agentteam.limits import rates
from agentteam.limits.unsent import UnsentBudget
from agentteam.wire.responses import ANSWER_BYTES

WAIT_SECONDS = 8.0
MAX_QUEUE = rates.REQUESTS.burst
LARGE_FRAMES_AT_ONCE = 16


class _CallerQueue:
    __slots__ = ("length", "permits")

    def __init__(self, permits: int) -> None:
        self.length, self.permits = 0, asyncio.Semaphore(permits)


class FairQueue:
    """Limits one kind of work to `per_caller` at once for each caller, and `total` for all.

    A caller waits first behind their own work and only then for a shared slot, so a flood puts at
    most `per_caller` requests ahead of anyone else's. Too long a wait is a 429 if it was behind
    the caller's own work, and a 503 if it was for a slot.
    """

    def __init__(
        self, per_caller: int, total: int | None = None, unsent: UnsentBudget | None = None
    ) -> None:
        """With `unsent`, the work makes large responses, and waits until there is room for them."""
        self.waiting = self.waiting_for_slot = 0
        self._per_caller, self._unsent = per_caller, unsent
        self._slots = asyncio.Semaphore(total) if total else None
        self._queues: dict[str, _CallerQueue] = {}

    @asynccontextmanager
    async def turn(self, caller: str, seconds: float | None = WAIT_SECONDS) -> AsyncIterator[None]:
        queue = self._queues.get(caller)
        if queue is None:
            queue = self._queues[caller] = _CallerQueue(self._per_caller)
        elif queue.length >= self._per_caller + MAX_QUEUE:
            raise _own_backlog()
        queue.length += 1
        deadline = None if seconds is None else asyncio.get_running_loop().time() + seconds
        has_permit = has_slot = False
        self.waiting += 1
        try:
            if queue.permits.locked() or (self._unsent and not self._unsent.has_room(caller)):
                async with asyncio.timeout_at(deadline):
                    has_permit = await queue.permits.acquire()
                    if self._unsent:
                        await self._unsent.wait_for_share(caller)
            else:
                has_permit = await queue.permits.acquire()
            has_slot = await self._take_slot(caller, deadline)
        except TimeoutError:
            raise _own_backlog() from None
        finally:
            self.waiting -= 1
            if not has_slot:
                self._leave_queue(caller, has_permit=has_permit)
        try:
            yield
        finally:
            if self._slots is not None:
                self._slots.release()
            self._leave_queue(caller, has_permit=True)

    async def _take_slot(self, caller: str, deadline: float | None) -> bool:
        slots, unsent = self._slots, self._unsent
        if slots is None:
            return True
        if not slots.locked() and (unsent is None or unsent.has_room(caller)):
            return await slots.acquire()
        self.waiting_for_slot += 1
        try:
            async with asyncio.timeout_at(deadline):
                await slots.acquire()
                try:
                    if unsent:
                        await unsent.wait_for_total()
                except asyncio.CancelledError:
                    slots.release()
                    raise
        except TimeoutError:
            raise Unavailable("the server is too busy; try again", "overloaded") from None
        finally:
            self.waiting_for_slot -= 1
        return True

    def _leave_queue(self, caller: str, *, has_permit: bool) -> None:
        queue = self._queues[caller]
        queue.length -= 1
        if not queue.length:
            del self._queues[caller]
        elif has_permit:
            queue.permits.release()


class WriteQueue:
    """A write holds a connection, so each caller gets a quarter of the pool. Half of that may go to
    one scope: if its lock is stuck, the caller's other writes go on."""

    def __init__(self, pool_size: int) -> None:
        self._callers = FairQueue(max(2, pool_size // 4))
        self._scopes = FairQueue(max(1, pool_size // 8))

    @property
    def waiting(self) -> int:
        return self._callers.waiting + self._scopes.waiting

    @asynccontextmanager
    async def turn(self, caller: str, scope_id: str) -> AsyncIterator[None]:
        deadline = monotonic() + WAIT_SECONDS
        async with (
            self._scopes.turn(f"{caller} {scope_id}"),
            self._callers.turn(caller, deadline - monotonic()),
        ):
            yield


def _own_backlog() -> RateLimited:
    return RateLimited(
        "too many of your requests are waiting, or responses unread; make fewer at once",
        retry_after=1,
    )


class Capacity:
    def __init__(self, pool_size: int, max_unsent_bytes: int) -> None:
        per_caller = max(1, pool_size // 4)
        self.unsent = UnsentBudget(max_unsent_bytes, slack=3 * per_caller * ANSWER_BYTES)
        self.queues = {
            "read": FairQueue(per_caller, 4 * pool_size, self.unsent),
            "replay": FairQueue(max(1, per_caller // 2), pool_size, self.unsent),
            # Writes share no slots: those stuck on one scope's lock would fill them.
            "bulk_write": FairQueue(per_caller, None, self.unsent),
        }
        self.writes = WriteQueue(pool_size)
        self._large_frames = asyncio.Semaphore(LARGE_FRAMES_AT_ONCE)

    async def pace_large_frame(self) -> None:
        """Lets few through in each turn of the loop, when thousands of sockets wake together."""
        async with self._large_frames:
            await asyncio.sleep(0)
