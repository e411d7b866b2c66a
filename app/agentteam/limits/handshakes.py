"""Sockets open a few at a time, in the order of their arrival.

Opening one takes about ten statements in a row. If thousands began at once, as after a restart,
each statement would queue behind all the others: most would time out half done, and starve sends.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from agentteam.errors import Unavailable

WAIT_SECONDS = 8.0
"""Client libraries give a handshake about ten."""


class HandshakeQueue:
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
