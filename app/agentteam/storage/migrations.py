"""Applies the files of `schema/`, each once, from any number of servers.

A server may run on a database that is ahead of it, as during a rolling upgrade or after a rollback,
as long as it knows every migration that those ahead of it require.
"""

import time
from collections.abc import Callable, Collection, Mapping
from contextlib import closing
from dataclasses import replace
from importlib.resources.abc import Traversable
from typing import NamedTuple, TypeVar

import pymysql

from agentteam.storage.address import DatabaseAddress
from agentteam.storage.blocking import BlockingExecutor
from agentteam.storage.errors import (
    NO_SUCH_DATABASE,
    NO_SUCH_TABLE,
    DatabaseError,
    DatabaseUnavailable,
    SchemaDrift,
    SchemaTooNew,
    code_of,
)
from agentteam.storage.schema_files import (
    SCHEMA,
    Migration,
    read_checksums,
    read_migrations,
    shipped_migrations,
    split_statements,
)
from agentteam.storage.whole_database import UNFINISHED_MARK, WholeDatabase
from agentteam_sql import rows
from agentteam_sql.catalog import COLUMNS, TIDB_COLUMNS
from agentteam_sql.querier import Querier

T = TypeVar("T")

LOCK_WAIT_SECONDS = 600
MAX_SERVERS = 4_096
SCHEMA_CHANGED, SCHEMA_CHANGED_TRIES = 8028, 5
"""TiDB may refuse a change because another was made meanwhile, even in another database."""
HEARTBEAT_SECONDS = 3.0
"""A running server has rewritten its row by then."""

# DDL cannot roll back, so a resumed migration meets its own earlier work: the table,
# column or index exists already, or is already gone.
ALREADY_DONE = frozenset({1050, 1060, 1061, 1091})


class SchemaState(NamedTuple):
    """The migrations that a database has applied, and those that it requires servers to know."""

    required: list[int]
    history: list[rows.SchemaHistory]
    """Empty before migration 2, which makes its table."""

    @property
    def applied(self) -> set[int]:
        return {*self.required, *(row.version for row in self.history)}

    def pending(self, known: Mapping[int, Migration], *, is_tidb: bool) -> list[Migration]:
        """Raises unless applying them would let a server with these migrations run."""
        require_known(self.required, known)
        for row in self.history:
            if row.version in known and known[row.version].checksum != row.checksum:
                raise _changed(known[row.version], "was applied to this database")
        wanted = [migration for migration in known.values() if is_tidb or not migration.tidb_only]
        return [migration for migration in wanted if migration.version not in self.applied]

    def is_current(self, *, is_tidb: bool) -> bool:
        try:
            return not self.pending(shipped_migrations(), is_tidb=is_tidb)
        except (SchemaTooNew, SchemaDrift):
            return False


def require_known(required: Collection[int], known: Collection[int] | None = None) -> None:
    if unknown := set(required) - set(shipped_migrations() if known is None else known):
        raise SchemaTooNew(
            f"the database needs migration {max(unknown)}, which this version of AgentTeam IM "
            "does not know: upgrade the server"
        )


def _changed(migration: Migration, since: str) -> SchemaDrift:
    return SchemaDrift(
        f"schema/{migration.file} has changed since it {since}: "
        "put the file back, and make the change in a new migration"
    )


def migrate(address: DatabaseAddress, schema: Traversable = SCHEMA) -> list[int]:
    """Bring the database up to date, creating it if need be. Returns the versions applied."""
    known, checksums = read_migrations(schema), read_checksums(schema)
    for migration in known.values():
        if checksums.get(migration.file, migration.checksum) != migration.checksum:
            raise _changed(migration, "was added")
    with closing(connect_creating(address)) as connection:
        database = WholeDatabase(connection)
        q, is_tidb = database.q, database.is_tidb
        database.require_packet_limit()
        if UNFINISHED_MARK in database.tables():
            raise DatabaseError(
                f"a restore or move into {address} has not finished: wait for it, or run it again"
            )
        if pending := _read_state(q).pending(known, is_tidb=is_tidb):
            if not q.migration_lock(seconds=LOCK_WAIT_SECONDS):
                raise DatabaseUnavailable(
                    f"another server has been migrating {address} for {LOCK_WAIT_SECONDS} seconds"
                )
            pending = _read_state(q).pending(known, is_tidb=is_tidb)
        for migration in pending:
            _require_no_older_server(database, migration)
            _apply(connection, migration)
            _record(database, known, migration)
        if schema is SCHEMA:  # The generated queries match only the shipped schema.
            _require_columns(database)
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


def _read_state(q: Querier) -> SchemaState:
    return SchemaState(
        _rows_if_table_exists(q.migration_list_required),
        _rows_if_table_exists(q.migration_list_applied),
    )


def _rows_if_table_exists(read_table: Callable[[], list[T]]) -> list[T]:
    try:
        return read_table()
    except DatabaseError as error:
        if error.code == NO_SUCH_TABLE:
            return []
        raise


def _require_no_older_server(database: WholeDatabase, migration: Migration) -> None:
    if migration.tidb_only or ("servers", "schema_version") not in database.columns():
        return

    def older() -> dict[str, int]:
        return {
            row.id: row.beat
            for row in database.q.server_list(limit=MAX_SERVERS)
            if row.schema_version < migration.runs_beside and not row.stopped
        }

    if before := older():
        time.sleep(HEARTBEAT_SECONDS)
        if running := older().items() - before.items():
            raise DatabaseError(
                f"schema/{migration.file} cannot run beside servers older than migration "
                f"{migration.runs_beside}: stop or upgrade those first (running: {len(running)})"
            )


def _apply(connection: pymysql.Connection, migration: Migration) -> None:
    for number, statement in enumerate(split_statements(migration.script), 1):
        for tries_left in reversed(range(SCHEMA_CHANGED_TRIES)):
            try:
                connection.query(statement)
            except pymysql.MySQLError as error:
                if (code := code_of(error)) == SCHEMA_CHANGED and tries_left:
                    continue
                if code not in ALREADY_DONE:
                    message = f"statement {number} of schema/{migration.file} failed"
                    raise DatabaseError(message, code=code) from None
            break


def _record(database: WholeDatabase, known: Mapping[int, Migration], migration: Migration) -> None:
    q, now, required = database.q, time.time_ns() // 1_000_000, known[migration.runs_beside]
    q.transaction_begin()
    q.migration_require(version=required.version, name=required.name, applied_at=now)
    if "schema_history" in database.tables():
        # Those that came before the table get their checksums with the migration that made it.
        applied = [known[version] for version in {*q.migration_list_required(), migration.version}]
        q.migration_record(
            [rows.SchemaHistory(m.version, m.name, m.checksum, now) for m in applied]
        )
    q.transaction_commit()


def _require_columns(database: WholeDatabase) -> None:
    """Checksums cannot detect a table that was altered by hand."""
    tables = COLUMNS | TIDB_COLUMNS if database.is_tidb else COLUMNS
    needed = {(table, column) for table, columns in tables.items() for column in columns}
    if missing := sorted(needed - database.columns()):
        named = ", ".join(".".join(column) for column in missing[:3])
        raise SchemaDrift(
            f"the database lacks {named}{' and more' if missing[3:] else ''}, although every "
            "migration has been applied: compare it with sql/bootstrap.sql"
        )
