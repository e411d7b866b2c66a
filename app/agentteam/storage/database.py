"""The database as the server sees it: single statements and transactions, with their retries."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from math import inf
from time import monotonic
from typing import TypeVar

from agentteam.storage.address import DatabaseAddress
from agentteam.storage.connection import Connection, Observer
from agentteam.storage.errors import (
    NO_SUCH_TABLE,
    Conflict,
    DatabaseError,
    DatabaseUnavailable,
    Interrupted,
    LockBusy,
    OutcomeUnknown,
    ReadOnly,
    UnknownCommit,
    WritesRefused,
)
from agentteam.storage.migrations import SchemaState
from agentteam.storage.pool import Limits, Pool
from agentteam.storage.transaction import Attempt, Transaction
from agentteam_sql.async_querier import AsyncQuerier
from agentteam_sql.runtime import Query, Result

T = TypeVar("T")

FIRST_PAUSE_SECONDS = 0.002
LONGEST_PAUSE_SECONDS = 0.1
REFUSAL_SECONDS = 3.0


class Database:
    """A pool, and the rules for retrying. `q` runs single statements and `transact` several.

    Work that returns was committed. Work that raises was not, unless the error is `OutcomeUnknown`.
    """

    def __init__(
        self, address: DatabaseAddress, pool_size: int = 16, limits: Limits | None = None
    ) -> None:
        self.address = address
        self.is_tidb = False
        self.observers: list[Observer] = []
        """Called after each statement. Add to this list; do not replace it."""
        self.on_unknown_outcome: Callable[[], object] = lambda: None
        self.on_read_only: Callable[[], object] = lambda: None
        self._refused_at = -inf
        self._limits = limits or Limits()
        self.pool = Pool(address, pool_size, self._limits, self.observers)
        self.q = AsyncQuerier(self)

    async def open(self) -> None:
        self.pool.open()
        try:
            self.is_tidb = "TiDB" in (await self.q.session_server_version() or "")
        except BaseException:
            await self.pool.close()
            raise

    async def close(self) -> None:
        await self.pool.close()

    @property
    def refuses_writes(self) -> bool:
        """Whether the database has lately said that it is read-only or full."""
        return monotonic() - self._refused_at < REFUSAL_SECONDS

    async def schema_is_current(self) -> bool:
        """Whether this version can run on the schema. May raise DatabaseUnavailable."""
        try:
            state = SchemaState(
                await self.q.migration_list_required(), await self.q.migration_list_applied()
            )
        except DatabaseError as error:
            if error.code == NO_SUCH_TABLE:
                return False
            raise
        return state.is_current(is_tidb=self.is_tidb)

    async def run(self, query: Query, sql: str, /) -> Result:
        """Run one statement of `q` on a borrowed connection, committing by itself."""
        started, attempt = monotonic(), 0
        while True:
            connection = await self.pool.acquire()
            try:
                return await connection.run(query, sql)
            except (Conflict, LockBusy) as error:
                failure: DatabaseError = error
            except WritesRefused as error:
                failure = self._retry_if_failed_over(error, connection)
            except Interrupted as error:
                if query.writes:
                    raise self._unknown_outcome(error) from None
                failure = error
            except asyncio.CancelledError:
                if query.writes:
                    self.on_unknown_outcome()
                raise
            finally:
                self.pool.release(connection)
            await self._back_off(failure, started, attempt)
            attempt += 1

    async def transact(
        self,
        body: Callable[[Transaction], Awaitable[T]],
        *,
        idempotent: bool = False,
        retry_busy: bool = True,
        unknown_commit: UnknownCommit | None = None,
    ) -> T:
        """Run `body` in a transaction and return its result once committed.

        The body may run several times, so it must touch nothing but the database.
        `idempotent` promises that running it again after it committed does no harm.
        Transactions that are attempts at the same work share an `unknown_commit`.
        """
        started, attempt = monotonic(), 0
        with unknown_commit or UnknownCommit() as unknown_commit:
            while True:
                transaction = Attempt(await self.pool.acquire())
                try:
                    return await transaction.perform(body)
                except LockBusy as error:
                    if not retry_busy:
                        raise
                    failure: DatabaseError = error
                except WritesRefused as error:
                    failure = self._retry_if_failed_over(error, transaction.connection)
                except (Conflict, Interrupted) as error:
                    if transaction.committing and isinstance(error, Interrupted):
                        unknown_commit.unknown = self._unknown_outcome(error)
                        if not idempotent:
                            raise unknown_commit.unknown from None
                    failure = error
                except asyncio.CancelledError:
                    if transaction.committing:
                        self.on_unknown_outcome()
                    raise
                finally:
                    self.pool.release(transaction.connection)
                await self._back_off(failure, started, attempt)
                attempt += 1

    def _retry_if_failed_over(self, error: WritesRefused, connection: Connection) -> WritesRefused:
        """Raises, unless a new connection may do better: a failover leaves old ones read-only."""
        if isinstance(error, ReadOnly):
            self.pool.retire_all()
            self.on_read_only()
            if self.pool.is_retired(connection):
                return error
        self._refused_at = monotonic()
        raise error

    def _unknown_outcome(self, error: DatabaseError) -> OutcomeUnknown:
        self.on_unknown_outcome()
        return OutcomeUnknown(code=error.code, query=error.query)

    async def _back_off(self, failure: DatabaseError, started: float, attempt: int) -> None:
        if monotonic() - started >= self._limits.retry_seconds:
            raise DatabaseUnavailable(
                f"gave up: {failure.summary}", code=failure.code, query=failure.query
            )
        longest = min(FIRST_PAUSE_SECONDS * 2 ** min(attempt, 10), LONGEST_PAUSE_SECONDS)
        await asyncio.sleep(random.uniform(0, longest))
