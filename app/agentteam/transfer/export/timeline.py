"""Puts a channel's messages and all their replies in order of time, on disk.

Slack files a reply under its own day, which may be years after its root's, and tells messages
apart by their times alone.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from pathlib import Path

from cachetools import LRUCache

from agentteam.clock import DAY_MS, moment
from agentteam.transfer.errors import TransferError


# allow: inline-sql: it is for a scratch file of SQLite's, not for the database
class Timeline:
    """Its times are in microseconds."""

    def __init__(self, scratch: sqlite3.Connection) -> None:
        self._run = scratch.execute
        self._run("PRAGMA journal_mode = OFF")
        self._run("PRAGMA synchronous = OFF")
        self._run("CREATE TABLE messages (time INTEGER PRIMARY KEY, json BLOB)")
        # Without it, many threads of one millisecond would each step over all the others.
        self._next_free: LRUCache[int, int] = LRUCache(10_000)

    def claim(self, at_ms: int, after: int) -> int:
        """A time of its own for a message, later than `after` and as near to `at_ms` as can be."""
        time = max(at_ms * 1000, after + 1)
        while not self._run("INSERT OR IGNORE INTO messages (time) VALUES (?)", (time,)).rowcount:
            crowded = time // 1000
            self._next_free[crowded] = time = max(time, self._next_free.get(crowded, 0)) + 1
        return time

    def put(self, time: int, json: bytes) -> None:
        self._run("UPDATE messages SET json = ? WHERE time = ?", (json, time))

    def drain(self) -> Iterator[tuple[str, Iterator[bytes]]]:
        """Each day in UTC, such as `2024-01-31`, with its messages."""
        found = self._run("SELECT time, json FROM messages WHERE json IS NOT NULL ORDER BY time")
        for day, messages in groupby(found, lambda row: row[0] // 1000 // DAY_MS):
            yield moment(day * DAY_MS).date().isoformat(), (json for _, json in messages)
        self._run("DELETE FROM messages")
        self._next_free.clear()


@contextmanager
def open_timeline(folder: Path) -> Iterator[Timeline]:
    path = folder / "timeline.scratch"
    path.touch(mode=0o600)
    try:
        with closing(sqlite3.connect(path)) as scratch:
            yield Timeline(scratch)
    except sqlite3.OperationalError as error:
        raise TransferError(f"cannot write in {folder.parent}: {error}") from None
    path.unlink()
