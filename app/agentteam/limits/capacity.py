"""How callers share a process: each runs a few costly requests at once, and queues the rest."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from time import monotonic
from weakref import WeakValueDictionary

from agentteam.errors import RateLimited, Unavailable
from agentteam.limits import rates
from agentteam.limits.unsent import UnsentBudget
from agentteam.wire.responses import ANSWER_BYTES

WAIT_SECONDS = 8.0
"""Client libraries give a request or a handshake about ten."""
MAX_QUEUE = rates.REQUESTS.burst
LARGE_FRAMES_AT_ONCE = 16
UPLOADS_PER_CALLER, UPLOADS_AT_ONCE = 16, 512


class _Permits(asyncio.Semaphore):
    waiting = 0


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
        # Weak, so that an entry lasts only while its caller has work.
        self._permits: WeakValueDictionary[str, _Permits] = WeakValueDictionary()

    @asynccontextmanager
    async def turn(self, caller: str, seconds: float | None = WAIT_SECONDS) -> AsyncIterator[None]:
        permits = self._permits.setdefault(caller, _Permits(self._per_caller))
        if permits.waiting >= MAX_QUEUE:
            raise _own_backlog()
        with ExitStack() as held:
            permits.waiting += 1
            self.waiting += 1
            needs_only_slot = False
            try:
                async with asyncio.timeout(seconds):
                    await permits.acquire()
                    held.callback(permits.release)
                    if self._unsent:
                        await self._unsent.wait_for_share(caller)
                    if self._slots:
                        needs_only_slot = True
                        self.waiting_for_slot += 1
                        await self._slots.acquire()
                        held.callback(self._slots.release)
                        if self._unsent:
                            await self._unsent.wait_for_total()
            except TimeoutError:
                if needs_only_slot:
                    raise Unavailable("the server is too busy; try again", "overloaded") from None
                raise _own_backlog() from None
            finally:
                permits.waiting -= 1
                self.waiting -= 1
                self.waiting_for_slot -= needs_only_slot
            yield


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


class HandshakeQueue:
    """Sockets open a few at a time, in order of arrival. Each takes about ten statements in a row:
    if thousands began at once, as after a restart, most would time out half done."""

    def __init__(self, at_once: int, wait_seconds: float = WAIT_SECONDS) -> None:
        self._slots, self._wait_seconds = asyncio.Semaphore(at_once), wait_seconds

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[None]:
        """Raises after a long wait, before the socket has cost the database anything."""
        try:
            async with asyncio.timeout(self._wait_seconds):
                await self._slots.acquire()
        except TimeoutError:
            raise Unavailable("too many sockets are opening; try again", "overloaded") from None
        try:
            yield
        finally:
            self._slots.release()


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
            "upload": FairQueue(UPLOADS_PER_CALLER, UPLOADS_AT_ONCE),
            # Writes share no slots: those stuck on one scope's lock would fill them.
            "bulk_write": FairQueue(per_caller, None, self.unsent),
        }
        self.writes = WriteQueue(pool_size)
        self._large_frames = asyncio.Semaphore(LARGE_FRAMES_AT_ONCE)

    async def pace_large_frame(self) -> None:
        """Lets few through in each turn of the loop, when thousands of sockets wake together."""
        async with self._large_frames:
            await asyncio.sleep(0)
