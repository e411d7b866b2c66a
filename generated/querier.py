# Generated from sql/ and queries/ by `make generate`. Do not edit.
# ruff: noqa: A001, A002, E501, RUF002, RUF100
"""Blocking accessors, one for each query."""

from generated import catalog as _catalog
from generated.runtime import Executor
from generated.runtime import identifier as _identifier
from generated.runtime import text as _text

_NULL = "NULL"


class Querier:
    __slots__ = ("_run",)

    def __init__(self, executor: Executor) -> None:
        self._run = executor.run

    def migration_create_database(self, *, database: str) -> None:
        """Create the database that the URL names, on a first start."""
        self._run(
            _catalog.MIGRATION_CREATE_DATABASE,
            f"CREATE DATABASE IF NOT EXISTS {_identifier(database)} CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_bin",
        )

    def migration_lock(self, *, seconds: int) -> bool | None:
        """Wait for this database's migration lock; true once held. Lock names are server-wide
        and at most 64 characters long, hence the hash. The lock ends with the connection.
        """
        _found, _ = self._run(
            _catalog.MIGRATION_LOCK,
            f"SELECT GET_LOCK(LEFT(SHA2(CONCAT('agentteam.migrate.', DATABASE()), 256), 60), {seconds:d}) AS held",
        )
        if not _found:
            return None
        _r = _found[0]
        _value: bool = bool(_r[0])
        return _value

    def migration_list_versions(self) -> list[int]:
        """The migrations applied so far."""
        _found, _ = self._run(
            _catalog.MIGRATION_LIST_VERSIONS,
            "SELECT version FROM schema_migrations ORDER BY version LIMIT 1000",
        )
        return [_r[0] for _r in _found]

    def migration_record(self, *, version: int, name: str, applied_at: int) -> None:
        """Note that every statement of a migration has run."""
        self._run(
            _catalog.MIGRATION_RECORD,
            f"INSERT INTO schema_migrations (version, name, applied_at) VALUES ({version:d}, {_text(name)}, {applied_at:d}) ON DUPLICATE KEY UPDATE name = VALUES(name)",
        )

    def session_configure(self) -> None:
        """Make every connection behave alike, whatever the server's defaults. String literals
        are written for this character set and this sql_mode (backslash escapes on).
        """
        self._run(
            _catalog.SESSION_CONFIGURE,
            "SET NAMES utf8mb4 COLLATE utf8mb4_0900_bin, SESSION sql_mode = 'STRICT_ALL_TABLES,ONLY_FULL_GROUP_BY,ERROR_FOR_DIVISION_BY_ZERO,NO_ENGINE_SUBSTITUTION', SESSION transaction_isolation = 'READ-COMMITTED', SESSION innodb_lock_wait_timeout = 3, SESSION autocommit = 1",
        )

    def session_server_version(self) -> str | None:
        """The server's version, which contains 'TiDB' on TiDB."""
        _found, _ = self._run(_catalog.SESSION_SERVER_VERSION, "SELECT VERSION() AS version")
        if not _found:
            return None
        _r = _found[0]
        _value: str = _r[0]
        return _value

    def transaction_begin(self) -> None:
        """Start a transaction. READ COMMITTED needs TiDB's pessimistic mode; MySQL skips the
        comment.
        """
        self._run(_catalog.TRANSACTION_BEGIN, "BEGIN /*T! PESSIMISTIC */")

    def transaction_commit(self) -> None:
        """Make the transaction's changes permanent."""
        self._run(_catalog.TRANSACTION_COMMIT, "COMMIT")

    def transaction_rollback(self) -> None:
        """Undo the transaction and release its locks."""
        self._run(_catalog.TRANSACTION_ROLLBACK, "ROLLBACK")
