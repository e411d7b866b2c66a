"""Notices a database that has fallen silent, so that requests are refused and not left hanging.

One that refuses connections needs no watching: its requests fail at once anyway. The heartbeat is
a write, so it also shows a database that answers only reads, at no cost to whoever asks.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from agentteam.storage import DatabaseError, Query, WritesRefused
from agentteam.storage.pool import Limits

TICK_SECONDS = 0.5
SILENT_TICKS = 8
"""Ticks rather than seconds, so that a stall of this process is not blamed on the database."""


class DatabaseWatch:
    def __init__(self) -> None:
        self.is_silent = False
        """A heartbeat has gone unanswered for some seconds, and so has everything else."""
        self._is_expecting = False
        self._ticks = 0
        self._has_failed = False
        self._unstored_ticks = 0
        """How long the heartbeat has been under way or failing."""

    @property
    def heartbeat_fails(self) -> bool:
        return self._unstored_ticks >= SILENT_TICKS

    def observe(self, _query: Query, _sql: str, seconds: float) -> None:
        if self._ticks and seconds < Limits.statement_seconds:  # A longer one was given up on.
            self._ticks, self.is_silent = 0, False

    @contextmanager
    def expecting_an_answer(self) -> Iterator[None]:
        self._is_expecting = True
        try:
            yield
        except DatabaseError as error:
            self._has_failed = True
            if isinstance(error, WritesRefused):  # Any other failure may be one lost connection.
                self._unstored_ticks = SILENT_TICKS
            raise
        else:
            self._has_failed, self._unstored_ticks = False, 0
        finally:
            self._is_expecting = False

    async def step(self) -> None:
        await asyncio.sleep(TICK_SECONDS)
        if self._is_expecting or self._has_failed:
            self._unstored_ticks += 1
        if self._is_expecting:
            self._ticks += 1
            self.is_silent = self._ticks >= SILENT_TICKS
