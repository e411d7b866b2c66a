"""Throwaway databases on a TiDB or MySQL server, and single statements."""

import secrets
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

import pymysql
from pymysql.cursors import Cursor

from agentteam.storage import DatabaseAddress


def with_database(url: str, name: str) -> str:
    return urlsplit(url)._replace(path=f"/{name}").geturl()


def run_sql(url: str, statement: str, arguments: Any = None) -> list[tuple[Any, ...]]:
    """Run and commit one statement on a connection of its own, and return its rows."""
    with closing(DatabaseAddress.parse(url).connect()) as connection, connection.cursor() as cursor:
        cursor.execute(statement, arguments)
        rows = list(cursor.fetchall())
        connection.commit()
        return rows


def runs_tidb(server_url: str) -> bool:
    [(version,)] = run_sql(with_database(server_url, ""), "SELECT VERSION()")
    return "tidb" in version.lower()


@contextmanager
def throwaway_database(server_url: str) -> Iterator[str]:
    """Yield the URL of a new, empty database on that server, and drop it afterwards."""
    name = f"agentteam_test_{secrets.token_hex(6)}"
    admin_url = with_database(server_url, "")
    run_sql(admin_url, f"CREATE DATABASE {name} CHARACTER SET utf8mb4")
    try:
        yield with_database(server_url, name)
    finally:
        with closing(DatabaseAddress.parse(admin_url).connect()) as admin, admin.cursor() as cursor:
            _disconnect_users(cursor, name)
            cursor.execute(f"DROP DATABASE IF EXISTS {name}")


def _disconnect_users(cursor: Cursor, database: str) -> None:
    # A transaction that a failed test left open would block the drop.
    cursor.execute("SELECT id FROM information_schema.processlist WHERE db = %s", [database])
    for (connection_id,) in cursor.fetchall():
        with suppress(pymysql.OperationalError):  # it may have just left
            cursor.execute(f"KILL {connection_id}")
