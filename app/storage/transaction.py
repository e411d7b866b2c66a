"""One attempt at a transaction, in as few round trips as its body allows."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from app.storage.connection import Connection, Statement
from app.storage.errors import DatabaseError, DatabaseUnavailable
from generated.async_querier import AsyncQuerier
from generated.runtime import STATEMENT_BYTES, Query, Result

T = TypeVar("T")

MAX_HELD_CHARACTERS = STATEMENT_BYTES // 4


class Transaction(AsyncQuerier):
    __slots__ = ("later",)

    def __init__(self, attempt: "Attempt") -> None:
        super().__init__(attempt)
        self.later = AsyncQuerier(_Holder(attempt))
        """The same queries, sent in one packet with the next statement or with the commit.
        They return nothing, and an error in one ends the transaction."""


class _Holder:
    __slots__ = ("run",)

    def __init__(self, attempt: "Attempt") -> None:
        self.run = attempt.hold


class Attempt:
    """It leaves its connection either outside any transaction, or closed."""

    __slots__ = ("_held", "_held_characters", "_refusal", "committing", "connection")

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.committing = False
        self._refusal: Exception | None = None
        self._held: list[Statement] = []
        self._held_characters = 0

    async def hold(self, query: Query, sql: str, /) -> Result:
        if self._refusal is not None:
            raise self._refusal
        self._held.append((query, sql))
        self._held_characters += len(sql)
        if self._held_characters > MAX_HELD_CHARACTERS:
            await self._send(is_last_awaited=False)
        return (), 0

    async def run(self, query: Query, sql: str, /) -> Result:
        if self._refusal is not None:
            raise self._refusal
        self._held.append((query, sql))
        return await self._send(is_last_awaited=True)

    async def _send(self, *, is_last_awaited: bool) -> Result:
        statements, self._held, self._held_characters = self._held, [], 0
        connection = self.connection
        try:
            return await connection.run_together(statements)
        except DatabaseError as error:
            # The server may have rolled back, or has skipped what followed a held statement. If
            # the body swallowed this and went on, it would commit a part of its work.
            was_held = not is_last_awaited or connection.succeeded < len(statements) - 1
            if was_held or isinstance(error, DatabaseUnavailable):
                self._refusal = error
            raise

    async def perform(self, body: Callable[[Transaction], Awaitable[T]]) -> T:
        q = Transaction(self)
        try:
            await q.later.transaction_begin()
            result = await body(q)
            if self.connection.busy_since is not None:
                raise RuntimeError("the transaction's body returned with a statement running")
            self.committing = self._refusal is None and not self.connection.closed
            await q.transaction_commit()
        except Exception:
            self._end()
            await self._roll_back()
            raise
        except BaseException:
            self._end()
            self.connection.close()  # Rolls back without keeping a cancelled task waiting.
            raise
        self._end()
        return result

    def _end(self) -> None:
        self._refusal = RuntimeError("this transaction has ended")

    async def _roll_back(self) -> None:
        if self.connection.closed:
            return
        try:
            await AsyncQuerier(self.connection).transaction_rollback()
        except (DatabaseError, RuntimeError):
            self.connection.close()
