"""Keeps those who wait for one scope's lock from taking every database connection."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from weakref import WeakValueDictionary

from agentteam.storage import DatabaseUnavailable

MAX_WAITING_IN_DATABASE = 2
MAX_QUEUE_SECONDS = 5.0


class LockQueueFull(Exception):
    """Enough transactions wait for this scope: give the connection back, and wait for a turn."""

    def __init__(self, scope_id: str) -> None:
        self.scope_id = scope_id


class LockQueue:
    def __init__(self) -> None:
        self._waiting: list[str] = []
        """A scope id for each connection that waits, so never longer than the pool."""
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @contextmanager
    def waiting_for(self, scope_id: str, *, has_turn: bool) -> Iterator[None]:
        if self._waiting.count(scope_id) >= MAX_WAITING_IN_DATABASE and not has_turn:
            raise LockQueueFull(scope_id)
        self._waiting.append(scope_id)
        try:
            yield
        finally:
            self._waiting.remove(scope_id)

    @asynccontextmanager
    async def turn(self, scope_id: str) -> AsyncIterator[None]:
        turn = self._turns.setdefault(scope_id, asyncio.Lock())
        try:
            async with asyncio.timeout(MAX_QUEUE_SECONDS):
                await turn.acquire()
        except TimeoutError:
            raise DatabaseUnavailable("gave up: the scope stayed locked") from None
        try:
            yield
        finally:
            turn.release()
