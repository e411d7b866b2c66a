"""Runs each migration on seeded rows with the server's own runner, stopped at each statement."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast
from unittest.mock import patch

import pymysql
from sqlglot import exp

from agentteam.storage import DatabaseAddress, DatabaseError, migrations
from agentteam.storage.schema_files import Migration, read_migrations
from guardrails import tables
from guardrails.live.filler import Row, edge_rows, fill
from guardrails.live.rows import insert
from guardrails.live.world import BASE
from guardrails.parsing import parse_definition, split_script
from guardrails.project import Project
from guardrails.rules import Finding
from guardrails.static.migrations_steps import Script, Step, script_of
from guardrails.tables import Table
from testkit.databases import runs_tidb, throwaway_database

ROWS = 50
"""Under each prefix of each key. A statement that changes half as many knows no bound."""

Contents = dict[str, list[Row]]


class _Interrupted(Exception):
    pass


def check(project: Project, server_url: str) -> Iterator[Finding]:
    is_tidb = runs_tidb(server_url)
    with (
        throwaway_database(server_url) as url,
        closing(DatabaseAddress.parse(url).connect()) as connection,
        TemporaryDirectory() as folder,
    ):
        Path(folder, "tidb").mkdir()
        for migration in read_migrations(project.root / "schema").values():
            if migration.tidb_only and not is_tidb:
                continue
            Path(folder, migration.file).write_text(migration.script, "utf-8")
            trial = _Trial(connection, script_of(migration, "schema"))
            is_applied = trial.run(
                lambda: migrations.migrate(DatabaseAddress.parse(url), Path(folder))
            )
            yield from trial.findings.values()
            if not is_applied:
                return


class _Watched:
    """The runner's connection. `after` is told of a statement once the runner has gone on."""

    def __init__(self, connection: pymysql.Connection, after: Callable[[int, int], None]) -> None:
        self._connection, self._after = connection, after
        self._begun = self._changed_rows = 0
        self._is_retry = False

    def query(self, sql: str) -> None:
        if any(split_script(sql)) and not self._is_retry:
            self.settle()
            self._begun, self._changed_rows = self._begun + 1, 0
        self._is_retry = False
        try:
            self._changed_rows += self._connection.query(sql)
        except pymysql.MySQLError as error:
            self._is_retry = error.args[0] == migrations.SCHEMA_CHANGED
            raise

    def settle(self) -> None:
        if self._begun:
            self._after(self._begun, self._changed_rows)


class _Trial:
    """One migration. Each run gets one statement further than the last, and then starts again."""

    def __init__(self, connection: pymysql.Connection, script: Script) -> None:
        self.findings: dict[str, Finding] = {}
        """The first for each rule: what follows may be its consequence."""
        self._connection, self._script, self._steps = connection, script, script.steps
        self._done = self._passed = 0
        """How many statements any run has got through, and how many the present one has."""
        self._names = _words_of(self._steps)
        self._old = {name: self._table(name) for name in self._present()}
        spared = _words_of([step for step in self._steps if _trusts_the_rows(step)])
        self._seeded = {
            name: [*fill(table, {BASE: ROWS}), *edge_rows(table)]
            for name, table in self._old.items()
            if name not in spared | {"schema_migrations", "schema_history"}
        }
        for name, rows in self._seeded.items():
            self._replace_rows(name, rows)
        self._definitions, self._contents = self._state()

    def run(self, migrate: Callable[[], object]) -> bool:
        apply = migrations._apply

        def watched(connection: pymysql.Connection, migration: Migration) -> None:
            stand_in = _Watched(connection, self._after)
            apply(cast(pymysql.Connection, stand_in), migration)
            stand_in.settle()

        with patch.object(migrations, "_apply", watched):
            while True:
                self._passed = 0
                try:
                    with suppress(_Interrupted):
                        migrate()
                        break
                except DatabaseError as error:
                    if self._passed == len(self._steps):
                        raise
                    step, why = self._steps[self._passed], f"it fails with error {error.code}"
                    if self._passed < self._done:
                        self._report(
                            step, "rerun", f"after a stop at statement {self._done}, {why}"
                        )
                    else:
                        self._report(step, "failing-change", f"on seeded rows {why}")
                    return False
        for name in self._seeded.keys() & self._present():
            self._ask(f"DELETE FROM `{name}`")
        return True

    def _after(self, number: int, changed_rows: int) -> None:
        self._passed, step = number, self._steps[number - 1]
        if number == self._done and self._state() != (self._definitions, self._contents):
            self._report(step, "rerun", "running up to here again changes the tables or their rows")
        if number <= self._done:
            return
        self._done, before = number, self._contents
        self._definitions, self._contents = self._state()
        if changed_rows >= ROWS // 2:  # MySQL counts the rows of an ALTER only if it copies them.
            self._report(step, "blocking-change", f"it copied or changed {changed_rows} rows")
        for name in self._seeded:
            if lost := _lost(before.get(name, []), self._contents.get(name), self._old[name]):
                self._report(step, "data-loss", f"{lost} seeded rows of {name} changed or went")
            if self._script.has_older_servers and (code := self._older_servers_error(name)):
                self._report(step, "older-servers", f"their use of {name} fails with error {code}")
        if not any("rerun" in step.allowed for step in self._steps):
            raise _Interrupted

    def _older_servers_error(self, name: str) -> int | None:
        """Reads through each old key, and writes the old columns: all, then only the required."""
        table = self._old[name]
        needed = {
            *filter(table.is_required, table.columns),
            *(c for k in table.unique_keys for c in k),
        }
        columns = ", ".join(f"`{column}`" for column in table.columns)
        try:
            self._connection.begin()
            for key in table.indexes:
                self._ask(f"SELECT {columns} FROM `{name}` FORCE INDEX (`{key.name}`) LIMIT 1")
            self._replace_rows(name, self._seeded[name])
            self._replace_rows(
                name, [{c: v for c, v in self._seeded[name][0].items() if c in needed}]
            )
        except pymysql.MySQLError as error:
            return int(error.args[0])
        finally:
            self._connection.rollback()
        return None

    def _report(self, step: Step, rule: str, problem: str) -> None:
        if rule not in step.allowed:
            self.findings.setdefault(rule, step.place.breaks(rule, problem))

    def _ask(self, sql: str) -> list[dict[str, Any]]:
        cursor = self._connection.cursor(pymysql.cursors.DictCursor)
        cursor.execute(sql)
        return list(cursor.fetchall())

    def _replace_rows(self, name: str, rows: list[Row]) -> None:
        self._ask(f"DELETE FROM `{name}`")
        insert(self._connection, name, list(rows[0]), (tuple(row.values()) for row in rows))

    def _present(self) -> list[str]:
        found = self._ask("SHOW TABLES") if self._names else []
        return sorted(self._names & {name for row in found for name in row.values()})

    def _definition(self, name: str) -> str:
        printed = self._ask(f"SHOW CREATE TABLE `{name}`")[0]["Create Table"]
        return re.sub(r"/\*!\d+ TABLESPACE .*?\*/ | AUTO_INCREMENT=\d+", "", printed)

    def _table(self, name: str) -> Table:
        found: dict[str, Table] = {}
        tables.apply(found, parse_definition(self._definition(name)), "", [])
        return found[name]

    def _state(self) -> tuple[dict[str, list[str]], Contents]:
        names = self._present()
        return (
            {
                name: sorted(self._definition(name).replace(",\n", "\n").split("\n"))
                for name in names
            },
            {name: sorted(self._ask(f"SELECT * FROM `{name}`"), key=repr) for name in names},
        )


def _trusts_the_rows(step: Step) -> bool:
    """Its exception rests on what is true of real rows, and need not be of seeded ones."""
    narrows = "data-loss" in step.allowed and step.tree.find(exp.ModifyColumn) is not None
    return narrows or "failing-change" in step.allowed


def _words_of(steps: list[Step]) -> set[str]:
    """Holds the name of each table that they can change. A plain CREATE TABLE changes none."""
    changes = (
        s.tree
        for s in steps
        if not isinstance(s.tree, exp.Create) or s.tree.expression or s.tree.kind != "TABLE"
    )
    return {word for tree in changes for word in re.findall(r"\w+", tree.sql("mysql"))}


def _lost(before: list[Row], after: list[Row] | None, table: Table) -> int:
    """Judged by the old columns that remain: one that is gone may only have been renamed."""
    if not before or after is None:
        return 0
    kept = [name for name in table.columns if all(name in row for row in (before[0], *after[:1]))]
    old, new = (Counter(tuple(map(row.get, kept)) for row in rows) for rows in (before, after))
    return (old - new).total()
