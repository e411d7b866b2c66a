"""Measures each statement as the server runs it, on the server's own connection."""

import inspect
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from itertools import count
from typing import Any
from unittest.mock import patch

from agentteam.storage import AsyncQuerier, BlockingExecutor, Query
from agentteam.storage.connection import Connection
from agentteam.storage.transaction import Attempt, Transaction
from guardrails.live.engines import Count, Engine, Reply
from guardrails.project import Project, Statement
from guardrails.static.queries import BOUND_FUNCTIONS

WHOLE_TABLE_WALKS = ("MarkerListAll", "HeadListAll", "OutboxGetNextMachine", "SearchScopeList")
WALK_PAGES = 3
"""A sweep or a rebuild is told that a table ends here: its later pages are more of the same."""

caller: ContextVar[str] = ContextVar("caller", default="start and stop")
"""The endpoint or background step that is running."""
step: ContextVar[str] = ContextVar("step", default="")
"""The scenario's request that is being served."""
_arguments: ContextVar[dict[str, Any]] = ContextVar("arguments")


@dataclass
class Execution:
    statement: Statement
    caller: str
    step: str
    transaction: int
    count: Count
    bound: int
    ceiling: int
    written: int


def bound_of(statement: Statement, arguments: dict[str, Any]) -> int:
    return int(eval(statement.bound or "0", {"__builtins__": BOUND_FUNCTIONS, **arguments}))


class Recorder:
    def __init__(self, project: Project, engine: Engine) -> None:
        self.executions: list[Execution] = []
        self._project, self._engine = project, engine
        self._numbers = count()
        self._open: dict[Connection, int] = {}
        self._pages = dict.fromkeys(WHOLE_TABLE_WALKS, 0)

    @contextmanager
    def listening(self) -> Iterator[None]:
        run, run_blocking = Connection.run_together, BlockingExecutor.run

        async def measured(connection: Connection, alone: list[tuple[Query, str]]) -> list[Reply]:
            [(query, sql)] = alone

            async def ask(text: str) -> Reply:
                return (await run(connection, [(query, text)]))[0]

            return [await self._run(connection, query, sql, ask)]

        async def in_turn(q: Transaction, first: Any, second: Any) -> tuple[Any, Any]:
            return await first(q), await second()

        def noted(executor: BlockingExecutor, query: Query, sql: str) -> Reply:
            reply = run_blocking(executor, query, sql)
            statement = self._project.statements[query.name]
            if statement.only_inserts or not statement.tables & self._project.tables.keys():
                number = next(self._numbers)
                self.executions.append(
                    Execution(statement, caller.get(), "", number, Count(0), 0, 0, reply[1])
                )
            return reply

        with ExitStack() as patches:
            patches.enter_context(patch.object(Connection, "run_together", measured))
            patches.enter_context(patch.object(Attempt, "defer", Attempt.run))  # One at a time.
            patches.enter_context(patch.object(Transaction, "together", in_turn))
            patches.enter_context(patch.object(BlockingExecutor, "run", noted))
            for name, method in inspect.getmembers(AsyncQuerier, inspect.iscoroutinefunction):
                patches.enter_context(patch.object(AsyncQuerier, name, _with_arguments(method)))
            yield

    async def _run(
        self, connection: Connection, query: Query, sql: str, ask: Callable[[str], Any]
    ) -> Reply:
        statement, arguments = self._project.statements[query.name], _arguments.get()
        if query.name == "TransactionBegin":
            self._open[connection] = next(self._numbers)
        transaction = self._open.get(connection)
        if query.name in ("TransactionCommit", "TransactionRollback"):
            self._open.pop(connection, None)
        reply: Reply
        if statement.tables:
            reply, rows = await self._engine.measure(
                ask, sql, in_transaction=transaction is not None
            )
        else:
            reply, rows = await ask(sql), Count(0)
        bound = bound_of(statement, arguments)
        lists = [len(value) for value in arguments.values() if _is_list(value)]
        ranges = max([1, *lists]) * len(statement.tables)
        ceiling = self._engine.ceiling(bound, ranges=ranges, has_limit=statement.has_limit)
        written = reply[1] if statement.writes else 0
        if statement.only_inserts:  # An upsert's own count is 0, 1 or 2 for each row.
            written = 0 if arguments.get("is_counted") else len(arguments.get("rows", "1"))
            arguments["is_counted"] = True  # A long batch takes several statements.
        number = next(self._numbers) if transaction is None else transaction
        self.executions.append(
            Execution(statement, caller.get(), step.get(), number, rows, bound, ceiling, written)
        )
        if query.name in self._pages:
            self._pages[query.name] += 1
            if self._pages[query.name] % (WALK_PAGES + 1) == 0:
                return [], 0
        return reply


def _is_list(value: object) -> bool:
    return isinstance(value, Collection) and not isinstance(value, str | bytes)


def _with_arguments(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    async def call(querier: AsyncQuerier, *rows: Any, **arguments: Any) -> Any:
        is_batch = rows and _is_list(rows[0])  # Otherwise it is one row's struct.
        token = _arguments.set({"rows": rows[0], **arguments} if is_batch else arguments)
        try:
            return await method(querier, *rows, **arguments)
        finally:
            _arguments.reset(token)

    return call
