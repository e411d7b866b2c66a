"""Statements on a database as a whole, for migrations, backup, restore and the move.

They name whichever tables are there, so sqlc cannot check them. No server runs them while serving.
"""

import hashlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import pymysql
from pymysql.cursors import SSCursor

from agentteam.storage.blocking import BlockingExecutor
from agentteam.storage.error_codes import translate
from agentteam.storage.errors import DatabaseError
from agentteam.storage.packets import PACKET_BYTES
from agentteam_sql.querier import Querier
from agentteam_sql.runtime import identifier

UNFINISHED_MARK = "agentteam_unfinished_load"
"""A table that exists from the start of a load until its success. No server starts beside it."""


class TableDigest(NamedTuple):
    rows: int
    checksum: int
    """A sum over the rows, so the order in which an engine returns them does not matter."""


# allow: inline-sql: sqlc cannot check statements on whichever tables exist
class WholeDatabase:
    def __init__(self, connection: pymysql.Connection) -> None:
        self._connection = connection
        self.q = Querier(BlockingExecutor(connection))
        self.is_tidb = "TiDB" in (self.q.session_server_version() or "")

    def _rows(self, purpose: str, sql: str, *values: object) -> Iterator[tuple[Any, ...]]:
        try:
            with self._connection.cursor(SSCursor) as cursor:
                cursor.execute(sql, values or None)
                yield from cursor
        except pymysql.MySQLError as error:
            raise translate(error, purpose) from None

    def _run(self, purpose: str, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self._rows(purpose, sql, *values)]

    def tables(self) -> list[str]:
        return sorted(self._run("listing the tables", "SHOW TABLES"))

    def columns(self) -> set[tuple[str, str]]:
        """Each as its table's name and its own."""
        sql = (
            "SELECT table_name, column_name FROM information_schema.columns "
            "WHERE table_schema = DATABASE()"
        )
        return set(self._rows("listing the columns", sql))

    def require_packet_limit(
        self, size: int = PACKET_BYTES, purpose: str = "the longest message and its search terms"
    ) -> None:
        if (limit := self.q.session_packet_limit() or 0) < size:
            raise DatabaseError(
                f"the database's max_allowed_packet is {limit} bytes, too small for {purpose}: "
                f"raise it to at least {size + -size % 1024}"  # Both engines round it down.
            )

    def count_other_connections(self) -> int:
        """Those of other accounts are seen only with the PROCESS privilege."""
        sql = (
            "SELECT COUNT(*) FROM information_schema.processlist "
            "WHERE db = DATABASE() AND id <> CONNECTION_ID()"
        )
        return int(self._run("listing the connections", sql)[0])

    def digest(self, table: str) -> TableDigest:
        count = checksum = 0
        for row in self._rows(f"reading {table}", f"SELECT * FROM {identifier(table)}"):
            count += 1
            checksum += int.from_bytes(hashlib.blake2b(ascii(row).encode()).digest())
        return TableDigest(count, checksum)

    def begin_load(self) -> None:
        """Create the UNFINISHED_MARK table, and drop every other."""
        mark = f"CREATE TABLE IF NOT EXISTS {UNFINISHED_MARK} (id INT PRIMARY KEY)"
        self._run("creating a table", mark)
        for table in self.tables():
            if table != UNFINISHED_MARK:
                self._run(f"dropping {table}", f"DROP TABLE {identifier(table)}")

    def finish_load(self) -> None:
        self._run("dropping a table", f"DROP TABLE {UNFINISHED_MARK}")

    def start_new_history(self) -> None:
        """Every cursor generation derives from this secret."""
        self.q.secret_replace(name="history")
