"""Long work in memory gives way to the other tasks."""

import asyncio
from time import monotonic

SLICE_SECONDS = 0.02


class Pacer:
    def __init__(self) -> None:
        self._due = monotonic() + SLICE_SECONDS

    async def yield_if_due(self) -> None:
        if monotonic() > self._due:
            await asyncio.sleep(0)
            self._due = monotonic() + SLICE_SECONDS
