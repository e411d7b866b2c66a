"""Applies the numbered files of `schema/`, each once, from any number of servers."""

import re
import time
from collections.abc import Collection, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

import pymysql

from app.storage.address import DatabaseAddress
from app.storage.blocking import BlockingExecutor
from app.storage.errors import (
    NO_SUCH_DATABASE,
    NO_SUCH_TABLE,
    DatabaseError,
    DatabaseUnavailable,
    SchemaTooNew,
    code_of,
)
from app.storage.whole_database import UNFINISHED_MARK, WholeDatabase
from generated.querier import Querier

SCHEMA = files("app.storage") / "schema"
TIDB_VERSIONS_FROM = 10_000
LOCK_WAIT_SECONDS = 600

# DDL cannot roll back, so a resumed migration meets its own earlier work: the table,
# column or index exists already, or is already gone.
_ALREADY_DONE = frozenset({1050, 1060, 1061, 1091})
_PIECE = re.compile(
    r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|`[^`]*`|/\*.*?\*/"""
    r"|(?P<comment>(?:--(?=\s|$)|#)[^\n]*)|\w+|.",
    re.DOTALL,
)


@dataclass(frozen=True)
class Migration:
    version: int
    name: str
    script: str

    @property
    def tidb_only(self) -> bool:
        return self.version >= TIDB_VERSIONS_FROM


def split_statements(script: str) -> Iterator[str]:
    statement = ""
    for piece in _PIECE.finditer(script + "\n;"):
        if piece[0] == ";":
            if statement.strip():
                yield statement.strip()
            statement = ""
        elif not piece["comment"]:
            statement += piece[0]


def read_migrations(schema: Traversable) -> list[Migration]:
    found: dict[int, Migration] = {}
    for folder, prefix, first in ((schema, "", 0), (schema / "tidb", "tidb/", TIDB_VERSIONS_FROM)):
        if prefix and not folder.is_dir():
            continue
        for file in folder.iterdir():
            if not file.name.endswith(".sql"):
                continue
            match = re.fullmatch(r"(\d{4})_\w+\.sql", file.name)
            if not match or (version := first + int(match[1])) in found:
                raise ValueError(
                    f"schema/{prefix}{file.name} needs a name NNNN_words.sql of its own"
                )
            name = prefix + file.name.removesuffix(".sql")
            found[version] = Migration(version, name, file.read_text("utf-8"))
    return [found[version] for version in sorted(found)]


@cache
def _shipped_migrations() -> list[Migration]:
    return read_migrations(SCHEMA)


def _pending(known: list[Migration], applied: Collection[int], *, is_tidb: bool) -> list[Migration]:
    if unknown := set(applied) - {migration.version for migration in known}:
        raise SchemaTooNew(
            f"the database has migration {max(unknown)}, which this version of AgentTeam IM "
            "does not know: upgrade the server"
        )
    return [one for one in known if one.version not in applied and (is_tidb or not one.tidb_only)]


def require_known(applied: Collection[int]) -> None:
    _pending(_shipped_migrations(), applied, is_tidb=True)


def is_current(applied: Collection[int], *, is_tidb: bool) -> bool:
    try:
        return not _pending(_shipped_migrations(), applied, is_tidb=is_tidb)
    except SchemaTooNew:
        return False


def migrate(address: DatabaseAddress, schema: Traversable = SCHEMA) -> list[int]:
    """Bring the database up to date, creating it if need be. Returns the versions applied."""
    known = read_migrations(schema)
    with closing(connect_creating(address)) as connection:
        database = WholeDatabase(connection)
        q, is_tidb = database.q, database.is_tidb
        if UNFINISHED_MARK in database.tables():
            raise DatabaseError(
                f"a restore or move into {address} has not finished: wait for it, or run it again"
            )
        if not _pending(known, _applied(q), is_tidb=is_tidb):
            return []
        if not q.migration_lock(seconds=LOCK_WAIT_SECONDS):
            raise DatabaseUnavailable(
                f"another server has been migrating {address} for {LOCK_WAIT_SECONDS} seconds"
            )
        pending = _pending(known, _applied(q), is_tidb=is_tidb)
        for migration in pending:
            _apply(connection, migration)
            now = time.time_ns() // 1_000_000
            q.migration_record(version=migration.version, name=migration.name, applied_at=now)
        return [migration.version for migration in pending]


def connect_creating(address: DatabaseAddress) -> pymysql.Connection:
    if not address.database:
        raise DatabaseError(f"the database URL names no database: try {address}agentteam")
    try:
        return address.connect()
    except DatabaseUnavailable as error:
        if error.code != NO_SUCH_DATABASE:
            raise
    with closing(replace(address, database="").connect()) as server:
        try:
            Querier(BlockingExecutor(server)).migration_create_database(database=address.database)
        except DatabaseError as error:
            message = f"{address} does not exist, and this user could not create it"
            raise DatabaseError(message, code=error.code) from None
    return address.connect()


def _applied(q: Querier) -> list[int]:
    try:
        return q.migration_list_versions()
    except DatabaseError as error:
        if error.code == NO_SUCH_TABLE:
            return []
        raise


def _apply(connection: pymysql.Connection, migration: Migration) -> None:
    for number, statement in enumerate(split_statements(migration.script), 1):
        try:
            connection.query(statement)
        except pymysql.MySQLError as error:
            if (code := code_of(error)) not in _ALREADY_DONE:
                message = f"statement {number} of schema/{migration.name}.sql failed"
                raise DatabaseError(message, code=code) from None
