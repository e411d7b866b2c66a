"""Cuts long computations into steps, so that they never hold the event loop.

A cost is roughly a microsecond of work.
"""

import asyncio
from weakref import WeakKeyDictionary

STEP_COST = 10_000
PAUSE_SECONDS = 0.001
"""A request needs several passes of the loop, and should not meet a step in each."""

_lines: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakKeyDictionary()


def cost_of_text(body: str | None) -> int:
    """Of taking it apart into terms."""
    return 5 + (len(body) // 8 if body.isascii() else len(body)) if body else 5


class Pace:
    """Counts the work of one task."""

    def __init__(self) -> None:
        self._spent = 0

    async def before(self, cost: int) -> None:
        """Let other tasks run first, unless this much more work still makes a short step."""
        self._spent += cost
        if self._spent > STEP_COST:
            self._spent = cost
            # All long computations wait in one line, or many searches would add up to a stall.
            async with _lines.setdefault(asyncio.get_running_loop(), asyncio.Lock()):
                await asyncio.sleep(PAUSE_SECONDS)
