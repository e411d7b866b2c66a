"""The sizes and ids of the two seeded workspaces, and a way to insert rows in bulk."""

import hashlib
from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

import pymysql
from sqlglot import exp

from agentteam.clock import DAY_MS
from agentteam.ids import ID_BYTES, derived_id
from guardrails.project import Project

QUIET_MESSAGES = 3
MODEL = "stand-in"
EMBEDDING = (0.6, 0.8)
"""Of every text: which rows are read does not depend on the model."""
LONG_AGO = 60 * DAY_MS
CAST = ("owner", "reader", "absent", "veteran", "leaver")
"""The owner and the reader are in every scope and up to date. So is the absent member, but with
a marker on each. The veteran has a long stream and many clients. The leaver is half removed."""


@dataclass(frozen=True)
class World:
    """The names of one workspace's rows. Even the base is larger than every page and budget."""

    name: str
    scale: int

    @property
    def members(self) -> int:
        return 1_000 * self.scale

    @property
    def scopes(self) -> int:
        return 300 * self.scale

    @property
    def history(self) -> int:
        return 2_048 * self.scale  # Whole shelves, so that both search indexes end alike.

    @property
    def activities(self) -> int:
        return 300 * self.scale

    @property
    def id(self) -> str:
        return derived_id("wsp", self.name)

    @property
    def hot(self) -> str:
        """Holds every member and nearly all history. It comes first in any order by key."""
        return f"scp_{self.scale:020x}"

    def quiet(self, number: int) -> str:
        return derived_id("scp", self.name, str(number))

    def member(self, who: str | int) -> str:
        if who in CAST:  # First by key, so that the sweeper's first pages meet them.
            return f"mem_{(len(CAST) - CAST.index(who)) * 256 + self.scale:020x}"
        return derived_id("mem", self.name, str(who))

    def user(self, who: str | int) -> str:
        return derived_id("usr", self.name, str(who))

    @property
    def machines(self) -> int:
        return 60 * self.scale

    def machine(self, number: int) -> str:
        """Each runs one agent. The first, by key too, has a long backlog."""
        return derived_id("mch", self.name, str(number)) if number else f"mch_{self.scale:020x}"

    def token(self, who: str | int) -> str:
        return derived_id("atk", self.name, str(who))

    def message(self, scope_id: str, seq: int) -> str:
        return derived_id("msg", scope_id, str(seq))


BASE, TENFOLD = World("base", 1), World("tenfold", 10)
WORLDS = (BASE, TENFOLD)


class Rows:
    """Rows to insert. A required column that is left out gets 0 or an empty value."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._rows: dict[tuple[str, tuple[str, ...]], list[tuple[Any, ...]]] = defaultdict(list)

    def add(self, table: str, /, **values: Any) -> None:
        self._rows[table, tuple(values)].append(tuple(values.values()))

    def sizes(self) -> Counter[str]:
        sizes: Counter[str] = Counter()
        for (table, _), rows in self._rows.items():
            sizes[table] += len(rows)
        return sizes

    def store(self, connection: pymysql.Connection, *, is_tidb: bool) -> None:
        for (name, given), rows in self._rows.items():
            table = self._project.tables[name]
            if table.tidb_only and not is_tidb:
                continue
            blanks = {
                column: 0 if definition.kind.is_type(*exp.DataType.NUMERIC_TYPES, "boolean") else ""
                for column, definition in table.columns.items()
                if column not in given
                and definition.kind
                and definition.find(exp.NotNullColumnConstraint)
                and not definition.find(exp.DefaultColumnConstraint)
            }
            columns, rest = (*given, *blanks), tuple(blanks.values())
            marks = ", ".join(["%s"] * len(columns))
            connection.cursor().executemany(
                f"INSERT INTO {name} ({', '.join(columns)}) VALUES ({marks})",
                [row + rest for row in rows],
            )


def add_token(rows: Rows, token: str, owner_id: str) -> None:
    digest = hashlib.sha256(token.encode()).digest()
    rows.add("auth_tokens", id=f"tok_{digest[:ID_BYTES].hex()}", digest=digest, owner_id=owner_id)
