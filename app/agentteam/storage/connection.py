"""One asynchronous connection: runs statements, reports them, and translates their errors."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from itertools import pairwise
from time import monotonic

import aiomysql
import pymysql

from agentteam.storage.address import CONNECT_SECONDS, DatabaseAddress
from agentteam.storage.driver import Driver
from agentteam.storage.error_codes import PACKET_TOO_LARGE, translate
from agentteam.storage.errors import (
    Conflict,
    DatabaseError,
    DatabaseUnavailable,
    Disconnected,
    WriteTooLarge,
    cannot_connect,
)
from agentteam.storage.packets import PACKET_BYTES, Statement
from agentteam_sql.async_querier import AsyncQuerier
from agentteam_sql.runtime import Query, Result

Observer = Callable[[Query, str, float], None]

PING_AFTER_SECONDS = 0.1
"""A commit sent on a connection that the server has closed would have an unknown outcome, so a
connection that has been idle for this long is pinged before a write."""

log = logging.getLogger(__name__)


class Connection:
    """Sends one packet of statements at a time. After an error it is either ready for the next
    packet or `closed`. Its errors name the failed statement, and never hold the driver's text."""

    def __init__(self, address: DatabaseAddress) -> None:
        self._address = address
        self._driver = Driver(address)
        self._cursor = aiomysql.Cursor(self._driver)
        self._observers: list[Observer] = []
        self._deadline: asyncio.Timeout | None = None
        self.opened_at = self._answered_at = monotonic()
        self.busy_since: float | None = None
        self.max_allowed_packet = PACKET_BYTES
        self.closed = False
        self.was_dropped = False
        """The server or the network ended it."""

    async def open(self, observers: list[Observer]) -> None:
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                await self._driver.ping(reconnect=True)
                q = AsyncQuerier(self)
                await q.session_configure()
                self.max_allowed_packet = await q.session_packet_limit() or PACKET_BYTES
        except BaseException as error:
            self.close()
            if isinstance(error, Exception):  # Whatever answered on that port may not be MySQL.
                raise cannot_connect(self._address, error) from None
            raise
        self._observers = observers

    def close(self) -> None:
        """The server rolls back whatever was open. A running statement fails as disconnected."""
        if self._deadline is None:
            self._driver.close()
        elif not self.closed:
            self._deadline.reschedule(0)  # `run_together` wakes, and closes the driver.
        self.closed = True

    async def run(self, query: Query, sql: str, /) -> Result:
        return (await self.run_together([(query, sql)]))[0]

    async def run_together(self, statements: Sequence[Statement]) -> list[Result]:
        """One round trip. The server stops at the first error."""
        if self.busy_since is not None:
            raise RuntimeError("a transaction runs one statement at a time")
        packet = ";".join([sql for _, sql in statements])
        size = len(packet.encode())
        if size + 1 >= self.max_allowed_packet:  # A command's code comes first.
            raise WriteTooLarge(
                f"a statement of {size} bytes is over the database's max_allowed_packet",
                query=statements[-1][0].name,
            )
        self.busy_since = started = monotonic()
        must_ping = statements[-1][0].writes and started - self._answered_at > PING_AFTER_SECONDS
        results: list[Result] = []
        moments = [started]
        try:
            async with asyncio.timeout(None) as self._deadline:
                if must_ping:
                    await self._driver.ping(reconnect=False)
                    must_ping = False
                await self._send(packet, results, moments)
        # uvloop raises RuntimeError at a write to a socket that was reset.
        except (pymysql.MySQLError, OSError, RuntimeError) as error:
            failed, _ = statements[min(len(results), len(statements) - 1)]
            failure: DatabaseError = translate(error, failed.name)
            broken = isinstance(failure, DatabaseUnavailable) and not isinstance(failure, Conflict)
            self.was_dropped = isinstance(failure, Disconnected) and not self.closed
            self.closed |= must_ping or broken or failure.code == PACKET_TOO_LARGE
            if must_ping:  # The packet was never sent.
                failure = Conflict(failure.summary, code=failure.code, query=failed.name)
        except BaseException:
            self.closed = True  # Half a reply may be on the wire.
            raise
        else:
            if len(results) != len(statements):
                self.closed = True
                raise RuntimeError("a query must be exactly one statement")
            self._answered_at = moments[-1]
            return results
        finally:
            self.busy_since = self._deadline = None
            if self.closed:
                self.close()
            if self._observers:
                self._report(statements, [*moments, monotonic()])
        raise failure  # Outside the handler, so the driver's error is not chained to it.

    async def _send(self, packet: str, results: list[Result], moments: list[float]) -> None:
        """Appends each reply and its time, so that after an error they tell which one failed."""
        cursor = self._cursor
        await cursor.execute(packet)
        while True:
            results.append((await cursor.fetchall() if cursor.description else (), cursor.rowcount))
            moments.append(monotonic())
            if not await cursor.nextset():
                return

    def _report(self, statements: Sequence[Statement], moments: list[float]) -> None:
        """Each statement is timed from the reply before its own. Skipped ones are left out."""
        for (query, sql), (began, ended) in zip(statements, pairwise(moments), strict=False):
            for observer in self._observers:
                try:
                    observer(query, sql, ended - began)
                except Exception:  # A broken metric must not make a stored write look failed.
                    log.exception("a statement observer failed")
