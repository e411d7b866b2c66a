# Generated from sql/ and queries/ by `make generate`. Do not edit.
"""What the accessors need at run time: query descriptions and SQL literals."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

STATEMENT_BYTES = 1 << 19

Result = tuple[Sequence[Sequence[Any]], int]
"""The rows a statement returned, and how many it affected."""


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    type: str


@dataclass(frozen=True, slots=True)
class Allowance:
    rule: str
    reason: str


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Query:
    name: str
    method: str
    file: str
    line: int
    kind: Literal["one", "many", "exec", "execrows", "batchexec"]
    sql: str
    purpose: str
    bound: str | None
    allowances: tuple[Allowance, ...]
    engine: Literal["tidb"] | None
    parameters: tuple[Parameter, ...]
    writes: bool
    has_text: bool
    """Some parameter may hold what a user typed, or something made from it."""
    may_conflict: bool
    """It may meet a lock of another transaction, and fail for that."""

    def __repr__(self) -> str:
        return f"<Query {self.name}>"


class Executor(Protocol):
    def run(self, query: Query, sql: str, /) -> Result: ...


class AsyncExecutor(Protocol):
    async def run(self, query: Query, sql: str, /) -> Result: ...


def text(value: str) -> str:
    # A doubled quote cannot end the literal under any sql_mode; `\'` could.
    return "'" + value.replace("\\", "\\\\").replace("'", "''") + "'"


def integer(value: int) -> str:
    return f"{value:d}"


def binary(value: bytes) -> str:
    return f"X'{memoryview(value).hex()}'"


def real(value: float) -> str:
    if not math.isfinite(value):
        raise ValueError("SQL has no infinity or NaN")
    return f"{value:.17e}"


def identifier(value: str) -> str:
    return "`" + value.replace("`", "``") + "`"


def texts(values: Collection[str]) -> str:
    if isinstance(values, str):  # Type checkers accept it, as a collection of letters.
        raise TypeError("expected a collection of strings, not one string")
    return ",".join(map(text, values))


def batches(tuples: list[str]) -> Iterator[str]:
    """Join the tuples of an INSERT into as few lists as fit in a statement each."""
    whole = ",".join(tuples)
    if len(whole) * 4 <= STATEMENT_BYTES:
        yield whole
        return
    start = size = 0
    for index, one in enumerate(tuples):
        length = len(one.encode()) + 1
        if size and size + length > STATEMENT_BYTES:
            yield ",".join(tuples[start:index])
            start, size = index, 0
        size += length
    yield ",".join(tuples[start:])
