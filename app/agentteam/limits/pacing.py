"""Sharing the event loop: slicing long computations, and spacing out rounds of batched work."""

import asyncio
from time import monotonic, thread_time
from weakref import WeakKeyDictionary

SLICE_SECONDS = 0.01
PAUSE_SECONDS = 0.001
"""A request needs several passes of the loop, and should not meet a slice in each."""
LOAD_SECONDS = 0.1
"""About the time over which the load is averaged."""

_background_locks: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakKeyDictionary()


class Pacer:
    """Lets other tasks run once this one has had its time slice. Background tasks also queue
    behind each other for the next slice, so that many of them do not add up to a stall."""

    def __init__(self, seconds: float | None = None, *, in_background: bool = False) -> None:
        self._seconds, self._in_background = seconds or SLICE_SECONDS, in_background
        self._due = monotonic() + self._seconds

    async def yield_if_due(self) -> None:
        if monotonic() < self._due:
            return
        if self._in_background:
            async with _background_locks.setdefault(asyncio.get_running_loop(), asyncio.Lock()):
                if monotonic() < self._due:  # Tasks that share this pacer share its pause.
                    return
                await asyncio.sleep(PAUSE_SECONDS)
        else:
            await asyncio.sleep(0)
        self._due = monotonic() + self._seconds


class Gatherer:
    """Pauses between rounds of work that costs about the same for one item as for fifty.

    A pause saves CPU and adds delay, so it follows how busy the loop was in the last ones: next to
    nothing when idle, one round's length when half busy, and nine at three quarters."""

    def __init__(self) -> None:
        self._load = 0.0

    async def pause(self, round_seconds: float, max_period: float, servers: int = 1) -> None:
        """Several `servers` pause sooner: the rounds of all fall on one database."""
        wanted = round_seconds * (servers * self._load / (1 - self._load)) ** 2
        began, cpu = monotonic(), thread_time()
        await asyncio.sleep(min(wanted, max_period - round_seconds))
        if passed := monotonic() - began:
            load = min(0.95, (thread_time() - cpu) / passed)
            self._load += (load - self._load) * min(1, (passed + round_seconds) / LOAD_SECONDS)
