"""One asynchronous connection: runs statements, reports them, and translates their errors."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from itertools import pairwise
from time import monotonic

import pymysql

from agentteam.storage.address import CONNECT_SECONDS, DatabaseAddress
from agentteam.storage.driver import Driver
from agentteam.storage.error_codes import PACKET_TOO_LARGE, translate
from agentteam.storage.errors import (
    Conflict,
    DatabaseError,
    DatabaseUnavailable,
    WriteTooLarge,
    cannot_connect,
)
from agentteam.storage.packets import PACKET_BYTES, Statement
from agentteam_sql.async_querier import AsyncQuerier
from agentteam_sql.runtime import Query, Result

Observer = Callable[[Query, str, float], None]

log = logging.getLogger(__name__)


class Connection:
    """Sends one packet of statements at a time. After an error it is either ready for the next
    packet or `closed`. Its errors name the failed statement, and never hold the driver's text."""

    def __init__(self, address: DatabaseAddress) -> None:
        self._address = address
        self._driver = Driver(address)
        self._observers: list[Observer] = []
        self.opened_at = monotonic()
        self.busy_since: float | None = None
        self.max_allowed_packet = PACKET_BYTES
        self.closed = False

    async def open(self, observers: list[Observer]) -> None:
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                await self._driver.ping(reconnect=True)  # Logs in.
                q = AsyncQuerier(self)
                await q.session_configure()
                self.max_allowed_packet = await q.session_packet_limit() or PACKET_BYTES
        except BaseException as error:
            self.close()
            if isinstance(error, Exception):  # Whatever answered on that port may not be MySQL.
                raise cannot_connect(self._address, error) from None
            raise
        self._observers = observers

    @property
    def is_usable(self) -> bool:
        return not self.closed and self._driver.is_open

    def close(self) -> None:
        """The server rolls back whatever was open."""
        self.closed = True
        self._driver.abort()
        if self.busy_since is None:  # Otherwise `run_together` is reading, and will close it.
            self._driver.close()

    async def run(self, query: Query, sql: str, /) -> Result:
        return (await self.run_together([(query, sql)]))[0]

    async def run_together(self, statements: Sequence[Statement]) -> list[Result]:
        """One round trip. The server stops at the first error."""
        if self.busy_since is not None:
            raise RuntimeError("a transaction runs one statement at a time")
        packet = ";".join([sql for _, sql in statements]).encode()
        if len(packet) + 1 >= self.max_allowed_packet:  # A command's code comes first.
            raise WriteTooLarge(
                f"a statement of {len(packet)} bytes is over the database's max_allowed_packet",
                query=statements[-1][0].name,
            )
        self.busy_since = started = monotonic()
        answered_at: list[float] = []
        try:
            results = await self._driver.send(packet, answered_at)
            if len(answered_at) != len(statements):
                raise RuntimeError("a query must be exactly one statement")
            return results
        except (pymysql.MySQLError, OSError, EOFError) as error:
            failed, _ = statements[min(len(answered_at), len(statements) - 1)]
            failure: DatabaseError = translate(error, failed.name)
            is_broken = isinstance(failure, DatabaseUnavailable) and not isinstance(
                failure, Conflict
            )
            if is_broken or failure.code == PACKET_TOO_LARGE:
                self.closed = True
        except BaseException:
            self.closed = True  # Half a reply may be on the wire.
            raise
        finally:
            self.busy_since = None
            if self.closed:
                self.close()
            if self._observers:
                self._report(statements, [started, *answered_at, monotonic()])
        raise failure  # Outside the handler, so the driver's error is not chained to it.

    def _report(self, statements: Sequence[Statement], moments: list[float]) -> None:
        """Each statement is timed from the reply before its own. Skipped ones are left out."""
        for (query, sql), (began, ended) in zip(statements, pairwise(moments), strict=False):
            for observer in self._observers:
                try:
                    observer(query, sql, ended - began)
                except Exception:  # A broken metric must not make a stored write look failed.
                    log.exception("a statement observer failed")
