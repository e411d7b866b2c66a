"""How callers share a process: each has a few turns at costly work, and queues for more."""

import asyncio

from agentteam.errors import RateLimited, Unavailable
from agentteam.limits import rates
from agentteam.limits.unsent import UnsentBudget
from agentteam.wire.responses import ANSWER_BYTES

WAIT_SECONDS = 8.0
MAX_QUEUE = rates.REQUESTS.burst
WRITES_EACH = 64
"""Many, since a write may wait for a scope's lock and should not hold up those to other scopes."""
LARGE_FRAMES_AT_ONCE = 16


class _Queue:
    __slots__ = ("length", "turns")

    def __init__(self, turns: int) -> None:
        self.length, self.turns = 0, asyncio.Semaphore(turns)


class Turns:
    """One kind of work. A caller waits first behind their own, so only `each` of theirs ever stand
    before someone else's: for one of the `in_all` places, and then for the database."""

    def __init__(
        self, each: int, in_all: int | None = None, unsent: UnsentBudget | None = None
    ) -> None:
        """With `unsent`, the work makes large answers, and waits until there is room for them."""
        self.waiting = self.waiting_for_place = 0
        self._each, self._unsent = each, unsent
        self._places = asyncio.Semaphore(in_all) if in_all else None
        self._queues: dict[str, _Queue] = {}

    async def enter(self, caller: str, seconds: float | None = WAIT_SECONDS) -> None:
        """Unless this raises, `leave` must follow."""
        queue = self._queues.get(caller)
        if queue is None:
            queue = self._queues[caller] = _Queue(self._each)
        elif queue.length >= self._each + MAX_QUEUE:
            raise _own_backlog()
        queue.length += 1
        deadline = None if seconds is None else asyncio.get_running_loop().time() + seconds
        has_turn = has_place = False
        self.waiting += 1
        try:
            if queue.turns.locked() or (self._unsent and not self._unsent.has_room(caller)):
                async with asyncio.timeout_at(deadline):
                    has_turn = await queue.turns.acquire()
                    if self._unsent:
                        await self._unsent.wait_for_share(caller)
            else:
                has_turn = await queue.turns.acquire()
            has_place = await self._take_place(caller, deadline)
        except TimeoutError:
            raise _own_backlog() from None
        finally:
            self.waiting -= 1
            if not has_place:
                self._leave_queue(caller, has_turn=has_turn)

    async def _take_place(self, caller: str, deadline: float | None) -> bool:
        places, unsent = self._places, self._unsent
        if places is None:
            return True
        if not places.locked() and (unsent is None or unsent.has_room(caller)):
            return await places.acquire()
        self.waiting_for_place += 1
        try:
            async with asyncio.timeout_at(deadline):
                await places.acquire()
                try:
                    if unsent:
                        await unsent.wait_for_total()
                except asyncio.CancelledError:
                    places.release()
                    raise
        except TimeoutError:
            raise Unavailable("the server is too busy; try again", "overloaded") from None
        finally:
            self.waiting_for_place -= 1
        return True

    def leave(self, caller: str) -> None:
        if self._places is not None:
            self._places.release()
        self._leave_queue(caller, has_turn=True)

    def _leave_queue(self, caller: str, *, has_turn: bool) -> None:
        queue = self._queues[caller]
        queue.length -= 1
        if not queue.length:
            del self._queues[caller]
        elif has_turn:
            queue.turns.release()


def _own_backlog() -> RateLimited:
    return RateLimited(
        "too many of your requests are waiting, or their answers unread; make fewer at once",
        retry_after=1,
    )


class Capacity:
    def __init__(self, pool_size: int, max_unsent_bytes: int) -> None:
        each = max(1, pool_size // 4)
        self.unsent = UnsentBudget(max_unsent_bytes, slack=3 * each * ANSWER_BYTES)
        self.turns = {
            "read": Turns(each, 4 * pool_size, self.unsent),
            "replay": Turns(max(1, each // 2), pool_size, self.unsent),
            # Writes share no places: those stuck on one scope's lock would fill them.
            "bulk_write": Turns(each, None, self.unsent),
            "write": Turns(WRITES_EACH),
        }
        self._large_frames = asyncio.Semaphore(LARGE_FRAMES_AT_ONCE)

    async def pace_large_frame(self) -> None:
        """Lets few through in each turn of the loop, when thousands of sockets wake together."""
        async with self._large_frames:
            await asyncio.sleep(0)
