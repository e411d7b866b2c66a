"""Measures each statement as the server runs it, on the server's own connection."""

import inspect
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from itertools import count
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

from agentteam.storage import AsyncQuerier, BlockingExecutor, Query
from agentteam.storage.connection import Connection
from guardrails.live.engines import Ask, Count, Engine, Reply
from guardrails.live.simulation import database_turn
from guardrails.project import Project, Statement
from guardrails.static.queries import BOUND_FUNCTIONS

WHOLE_TABLE_WALKS = ("MarkerListAll", "HeadListAll", "OutboxGetNextMachine", "SearchScopeList")
WALK_PAGES = 3
"""A sweep or a rebuild is told that a table ends here: its later pages are more of the same."""

caller: ContextVar[str] = ContextVar("caller", default="start and stop")
"""The endpoint or background step that is running."""
step: ContextVar[str] = ContextVar("step", default="")
"""The scenario's step that is being served, as `workspace/name`."""


@dataclass(eq=False)
class Call:
    """One call of an accessor. A long batch takes several statements."""

    arguments: dict[str, Any] = field(default_factory=dict)
    row_count: int = 0
    """Returned or changed."""
    last_row: Sequence[Any] = ()
    is_counted: bool = False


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
    round_trip: int = 0
    call: Call = field(default_factory=Call)


class _Sql(str):
    """A statement's text, which may be sent long after its accessor has returned."""

    call: Call


def bound_of(statement: Statement, arguments: dict[str, Any]) -> int:
    return int(eval(statement.bound or "0", {"__builtins__": BOUND_FUNCTIONS, **arguments}))


class Recorder:
    def __init__(self, project: Project, engine: Engine) -> None:
        self.executions: list[Execution] = []
        self.request = ""
        """The step whose request is under way. Background work that it sets off is its own."""
        self._project, self._engine = project, engine
        self._numbers = count()
        self._open: dict[Connection, int] = {}
        self._pages: Counter[tuple[str, str]] = Counter()

    @contextmanager
    def listening(self) -> Iterator[None]:
        run, connect, run_blocking = Connection.run_together, Connection.open, BlockingExecutor.run

        async def measured(connection: Connection, packet: list[tuple[Query, _Sql]]) -> list[Reply]:
            """The server has filled the packet as usual. It is taken apart only to be counted."""
            round_trip, replies = next(self._numbers), []
            async with database_turn(in_transaction=connection in self._open):
                for query, sql in packet:

                    async def ask(text: str, query: Query = query) -> Reply:
                        return (await run(connection, [(query, text)]))[0]

                    replies.append(await self._run(connection, query, sql, ask, round_trip))
            return replies

        async def opened(connection: Connection, *arguments: Any) -> None:
            async with database_turn(in_transaction=False):
                with labelled("a new connection"):
                    await connect(connection, *arguments)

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
            patches.enter_context(patch.object(Connection, "open", opened))
            patches.enter_context(patch.object(BlockingExecutor, "run", noted))
            for name, method in inspect.getmembers(AsyncQuerier, inspect.iscoroutinefunction):
                patches.enter_context(patch.object(AsyncQuerier, name, _with_arguments(method)))
            yield

    async def _run(
        self, connection: Connection, query: Query, sql: _Sql, ask: Ask, round_trip: int
    ) -> Reply:
        statement, call = self._project.statements[query.name], sql.call
        if query.name == "TransactionBegin":
            self._open[connection] = next(self._numbers)
        transaction = self._open.get(connection)
        if query.name in ("TransactionCommit", "TransactionRollback"):
            self._open.pop(connection, None)
        bound = bound_of(statement, call.arguments)
        lists = [len(value) for value in call.arguments.values() if is_list(value)]
        ranges = max([1, *lists]) * len(statement.tables)
        execution = Execution(
            statement,
            caller.get(),
            self.request if caller.get().startswith("background") and self.request else step.get(),
            transaction=next(self._numbers) if transaction is None else transaction,
            count=Count(0),
            bound=bound,
            ceiling=self._engine.ceiling(bound, ranges=ranges, has_limit=statement.has_limit),
            written=0,
            round_trip=round_trip,
            call=call,
        )
        self.executions.append(execution)  # One that is refused has cost its round trip too.
        if statement.tables:
            reply, execution.count = await self._engine.measure(
                ask, sql, in_transaction=transaction is not None
            )
        else:
            reply = await ask(sql)
        found, call.row_count = reply
        call.last_row = found[-1] if found else ()
        if statement.only_inserts:  # An upsert's own count is 0, 1 or 2 for each row.
            execution.written = 0 if call.is_counted else len(call.arguments.get("rows", "1"))
            call.is_counted = True
        elif statement.writes:
            execution.written = reply[1]
        if query.name in WHOLE_TABLE_WALKS:
            self._pages[walk := (caller.get(), query.name)] += 1
            if self._pages[walk] % (WALK_PAGES + 1) == 0:
                return [], 0
        return reply


@contextmanager
def labelled(as_caller: str, as_step: str = "") -> Iterator[None]:
    caller_before, step_before = caller.set(as_caller), step.set(as_step)
    try:
        yield
    finally:
        caller.reset(caller_before)
        step.reset(step_before)


def is_list(value: object) -> bool:
    return isinstance(value, Collection) and not isinstance(value, str | bytes)


def _with_arguments(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    async def accessor(querier: AsyncQuerier, *rows: Any, **arguments: Any) -> Any:
        given = dict(arguments)
        if rows:
            given["rows" if is_list(rows[0]) else "row"] = rows[0]
        # Copied, since the caller may change a list before a deferred statement is sent.
        call = Call({name: list(v) if is_list(v) else v for name, v in given.items()})

        async def run(query: Query, text: str) -> Reply:
            sql = _Sql(text)
            sql.call = call
            return await querier._run(query, sql)

        return await method(AsyncQuerier(SimpleNamespace(run=run)), *rows, **arguments)

    return accessor
