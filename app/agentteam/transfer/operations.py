"""Backup, restore, a new history and the move. Each refuses before it changes anything."""

import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from agentteam.storage import DatabaseAddress, DatabaseError, migrate
from agentteam.storage.migrations import connect_creating, require_known
from agentteam.storage.schema_files import TIDB_VERSIONS_FROM
from agentteam.storage.whole_database import UNFINISHED_MARK, WholeDatabase
from agentteam.transfer import backup_file
from agentteam.transfer.errors import TransferError
from agentteam.transfer.tools import dumping, loading

OUR_TABLES = {"schema_migrations", "server_secrets", "scope_messages"}
# The connections of a server that has just stopped take a moment to be noticed as closed.
DISCONNECT_SECONDS = 3.0


def back_up(address: DatabaseAddress, path: Path) -> None:
    if path.exists():
        raise backup_file.name_taken(path)
    with _opened_with_our_data(address) as database:
        migrations = database.q.migration_list_required()
    header = backup_file.Header(datetime.now(UTC).replace(microsecond=0), migrations)
    with backup_file.writing(path, header) as file, dumping(address) as sql:
        shutil.copyfileobj(sql, file)


def restore(address: DatabaseAddress, path: Path, *, replace: bool) -> datetime:
    """Returns when the backup was made."""
    with backup_file.reading(path) as (header, longest, file):
        advice = "add --replace to erase it and restore over it"
        if_not_empty = None if replace else advice
        with _load_into(address, header.migrations, if_not_empty, longest) as is_tidb:
            with loading(address, is_tidb=is_tidb) as sql:
                shutil.copyfileobj(file, sql)
            with _opened(address) as database:
                database.start_new_history()
    return header.made_at


def start_new_history(address: DatabaseAddress) -> None:
    with _opened_with_our_data(address) as database:
        _require_unused(database, address)
        database.start_new_history()


def move(source: DatabaseAddress, target: DatabaseAddress) -> dict[str, int]:
    """Copy every table and compare it. Returns their row counts. The source is only read."""
    with _opened_with_our_data(source) as database:
        _require_unused(database, source)
        migrations = database.q.migration_list_required()
    with _load_into(target, migrations, "name a new or empty database") as is_tidb:
        with dumping(source) as dumped, loading(target, is_tidb=is_tidb) as sql:
            shutil.copyfileobj(dumped, sql)
        return compare(source, target)


def compare(source: DatabaseAddress, target: DatabaseAddress) -> dict[str, int]:
    """Read both afresh, so that a write to the source since the dump is noticed too."""
    counts = {}
    with _opened(source) as original, _opened(target) as copy:
        for table in original.tables():
            arrived, expected = copy.digest(table), original.digest(table)
            if arrived != expected:
                raise TransferError(
                    f"the copy of {table} differs ({arrived.rows:,} rows; the source has "
                    f"{expected.rows:,}); stop whatever writes to either database and run it again"
                )
            counts[table] = arrived.rows
    return counts


@contextmanager
def _opened(address: DatabaseAddress) -> Iterator[WholeDatabase]:
    if not address.database:
        raise TransferError(f"the database URL names no database: try {address}agentteam")
    with closing(address.connect()) as connection:
        yield WholeDatabase(connection)


@contextmanager
def _opened_with_our_data(address: DatabaseAddress) -> Iterator[WholeDatabase]:
    with _opened(address) as database:
        tables = set(database.tables())
        if UNFINISHED_MARK in tables:
            raise TransferError(f"a restore or move into {address} has not finished")
        if not tables >= OUR_TABLES:
            raise TransferError(f"{address} holds no AgentTeam IM data")
        yield database


def _require_unused(database: WholeDatabase, address: DatabaseAddress) -> None:
    deadline = time.monotonic() + DISCONNECT_SECONDS
    while others := database.count_other_connections():
        if time.monotonic() > deadline:
            raise TransferError(
                f"{address} is in use (other connections: {others}); stop every server first"
            )
        time.sleep(0.1)


@contextmanager
def _load_into(
    address: DatabaseAddress, migrations: list[int], if_not_empty: str | None, longest: int = 0
) -> Iterator[bool]:
    """Empty a database for a load, and migrate it afterwards. Yields whether it is TiDB.

    With `if_not_empty` as the advice, a database that has tables is refused. What an unfinished
    load left behind is always erased. `longest` is the size of the longest statement, if known.
    """
    require_known(migrations)
    with closing(connect_creating(address)) as connection:
        database = WholeDatabase(connection)
        if not database.is_tidb and max(migrations, default=0) >= TIDB_VERSIONS_FROM:
            raise TransferError(f"the data has tables that only TiDB can hold; {address} is MySQL")
        database.require_packet_limit()
        database.require_packet_limit(longest, "the backup's largest row")
        if not database.q.migration_lock(seconds=1):
            raise TransferError(f"another restore, move or migration is at work on {address}")
        tables = set(database.tables())
        if tables and UNFINISHED_MARK not in tables:
            if not tables >= OUR_TABLES:
                raise TransferError(
                    f"{address} is not empty, and its tables are not AgentTeam IM's; "
                    "name a new or empty database"
                )
            if if_not_empty:
                raise TransferError(f"{address} is not empty; {if_not_empty}")
        _require_unused(database, address)
        database.begin_load()
        try:
            yield database.is_tidb
        except (TransferError, DatabaseError) as error:
            raise TransferError(
                f"{error}. No server will start on {address} until this command has succeeded"
            ) from None
        with _opened(address) as loaded:  # A long load may outlast an idle connection.
            loaded.finish_load()
    migrate(address)
