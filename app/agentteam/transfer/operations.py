"""Backup, restore, a new history and the move. Each refuses before it changes anything."""

import shutil
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from agentteam.blobs.backend import Backend
from agentteam.blobs.binding import Binding, next_binding
from agentteam.storage import DatabaseAddress, DatabaseError, migrate
from agentteam.storage.migrations import connect_creating, require_known
from agentteam.storage.schema_files import TIDB_VERSIONS_FROM
from agentteam.storage.whole_database import UNFINISHED_MARK, WholeDatabase
from agentteam.transfer import backup_file
from agentteam.transfer.errors import TransferError
from agentteam.transfer.stored_files import StoredFiles, Survey, all_files, binding_of
from agentteam.transfer.tools import dumping, loading

OUR_TABLES = {"schema_migrations", "server_secrets", "scope_messages"}
# The connections of a server that has just stopped take a moment to be noticed as closed.
DISCONNECT_SECONDS = 3.0


def back_up(address: DatabaseAddress, path: Path, store: Backend | None) -> Survey:
    """Without a `store`, only the database."""
    if path.exists():
        raise backup_file.name_taken(path)
    with _opened_with_our_data(address) as pause:
        migrations, binding = pause.q.migration_list_required(), binding_of(pause)
        if store and binding:
            StoredFiles(store, binding).require_marked(", or add --no-files")
        while store and not pause.q.file_freeing_pause(seconds=1):
            pass  # Another backup is at work.
        made_at = datetime.now(UTC).replace(microsecond=0)
        header = backup_file.Header(made_at, migrations, str(binding) if binding else None)
        with backup_file.writing(path, header) as file:
            with dumping(address) as sql:
                shutil.copyfileobj(sql, file)
            with _opened(address) as database:
                binding = binding_of(database)
            if not (store and binding):
                return Survey()
            files = StoredFiles(store, binding)
            files.require_marked(", or add --no-files")
            backup_file.write_blobs(file, files.contents())
    with _opened(address) as database:
        return files.survey(database)


def restore(
    address: DatabaseAddress, path: Path, store: Backend, *, replace: bool
) -> tuple[datetime, Survey]:
    """Returns when the backup was made. It deletes nothing from the store."""
    with backup_file.reading(path) as (header, longest, file):
        advice = "add --replace to erase it and restore over it"
        if_not_empty, if_new = None if replace else advice, None
        if binding := Binding.parse(header.file_store):
            probe = next_binding(binding)  # A store that takes no writes is found in good time.
            probe.leave_mark(store)
            probe.remove_mark(store)
            if not replace and any(StoredFiles(store, binding).entries()):
                if_new = (
                    f"{store} has files of the database that was backed up, and two databases "
                    "would delete each other's; set AGENTTEAM_FILES_URL to another place, "
                    "or add --replace if that database is no longer used"
                )
        with _load_into(address, header.migrations, if_not_empty, longest, if_new) as is_tidb:
            with loading(address, is_tidb=is_tidb) as sql:
                has_blobs = backup_file.copy_sql(file, sql)
            with _opened(address) as database:
                database.start_new_history()
                binding = binding_of(database)
                wanted = {f.id for f in all_files(database) if f.state != "deleted"}
            if binding and has_blobs:
                StoredFiles(store, binding).load(backup_file.read_blobs(file), wanted)
    with _opened(address) as database:
        return header.made_at, StoredFiles(store, binding).survey(database) if binding else Survey()


def check_files(address: DatabaseAddress, store: Backend, *, prune: bool, adopt: bool) -> Survey:
    with _opened_with_our_data(address) as database:
        if (binding := binding_of(database)) is None:
            return Survey()
        if adopt:  # With a new mark, so that a server which has the old store refuses.
            old, binding = binding, next_binding(binding)
            binding.leave_mark(store)
            if not database.q.file_store_rebind(new=str(binding), old=str(old)):
                raise TransferError("a server has just written to its store; run it again")
        files = StoredFiles(store, binding)
        files.require_marked(", or add --adopt if that store is lost")
        survey = files.survey(database)
    while prune and survey.strays:
        files.delete(survey.strays.pop())
    return survey


def move_files(address: DatabaseAddress, source: Backend, target: Backend) -> int:
    """Copy every blob and compare it. Returns their count. The source is only read."""
    with _opened_with_our_data(address) as database:
        _require_unused(database, address)
        if (binding := binding_of(database)) is None:
            return 0
    files = StoredFiles(source, binding)
    files.require_marked()
    return files.copy_to(target)


def has_files(address: DatabaseAddress) -> bool:
    with _opened(address) as database:
        return binding_of(database) is not None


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
    address: DatabaseAddress,
    migrations: list[int],
    if_not_empty: str | None,
    longest: int = 0,
    if_new: str | None = None,
) -> Iterator[bool]:
    """Empty a database for a load, and migrate it afterwards. Yields whether it is TiDB.

    With `if_not_empty` as the advice, a database that has tables is refused. What an unfinished
    load left behind is always erased. `longest` is the size of the longest statement, if known.
    `if_new` is a refusal of any load that does not repeat an unfinished one.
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
        if if_new and UNFINISHED_MARK not in tables:
            raise TransferError(if_new)
        _require_unused(database, address)
        database.begin_load()
        try:
            yield database.is_tidb
        except (TransferError, DatabaseError, OSError) as error:
            raise TransferError(
                f"{error}. No server will start on {address} until this command has succeeded"
            ) from None
        with _opened(address) as loaded:  # A long load may outlast an idle connection.
            loaded.finish_load()
    migrate(address)
