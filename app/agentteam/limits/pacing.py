"""Keeps long computations from blocking the event loop."""

import asyncio
from time import monotonic
from weakref import WeakKeyDictionary

SLICE_SECONDS = 0.01
PAUSE_SECONDS = 0.001
"""A request needs several passes of the loop, and should not meet a slice in each."""

_background_locks: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakKeyDictionary()


class Pacer:
    """Lets other tasks run once this one has had its time slice. Background tasks also queue
    behind each other for the next slice, so that many of them do not add up to a stall."""

    def __init__(self, *, in_background: bool = False) -> None:
        self._in_background = in_background
        self._due = monotonic() + SLICE_SECONDS

    async def yield_if_due(self) -> None:
        if monotonic() < self._due:
            return
        if self._in_background:
            async with _background_locks.setdefault(asyncio.get_running_loop(), asyncio.Lock()):
                await asyncio.sleep(PAUSE_SECONDS)
        else:
            await asyncio.sleep(0)
        self._due = monotonic() + SLICE_SECONDS
