"""The database server that the suite runs on, and throwaway databases in it."""

import secrets
import signal
import tempfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pymysql

from agentteam.local_mysql import Mysqld, install_mysql
from agentteam.storage import DatabaseAddress
from testkit.ports import free_port

QUICK_DDL = (
    "--innodb-flush-log-at-trx-commit=0",
    "--innodb-doublewrite=OFF",
    "--innodb-file-per-table=OFF",
    "--innodb-flush-method=nosync",
    "--innodb-stats-persistent=OFF",
    "--innodb-buffer-pool-size=512M",
    "--max-connections=2000",
)


@contextmanager
def temporary_mysql(*more_options):
    """Run a MySQL on a loopback port, behind a random password, and yield its URL."""
    password, port = secrets.token_hex(16), free_port()
    with tempfile.TemporaryDirectory(prefix="agentteam-tests-") as folder:
        setup = Path(folder, "setup.sql")
        setup.write_text(f"ALTER USER root@localhost IDENTIFIED BY '{password}';\n")
        options = ("--bind-address=127.0.0.1", f"--port={port}", *QUICK_DDL, *more_options)
        mysqld = Mysqld(install_mysql(), Path(folder, "mysql"), setup, options)
        try:
            mysqld.start()
            yield f"mysql://root:{password}@127.0.0.1:{port}/"
        finally:
            mysqld.send_signal(signal.SIGKILL)  # nothing in it is worth a clean shutdown
            mysqld.stop()


def with_database(url, name):
    return urlsplit(url)._replace(path=f"/{name}").geturl()


def run_sql(url, statement, arguments=None):
    """Run and commit one statement on a connection of its own, and return its rows."""
    with closing(DatabaseAddress.parse(url).connect()) as connection, connection.cursor() as cursor:
        cursor.execute(statement, arguments)
        rows = list(cursor.fetchall())
        connection.commit()
        return rows


def runs_tidb(server_url):
    [(version,)] = run_sql(with_database(server_url, ""), "SELECT VERSION()")
    return "tidb" in version.lower()


@contextmanager
def throwaway_database(server_url):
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


def _disconnect_users(cursor, database):
    # A transaction that a failed test left open would block the drop.
    cursor.execute("SELECT id FROM information_schema.processlist WHERE db = %s", [database])
    for (connection_id,) in cursor.fetchall():
        with suppress(pymysql.OperationalError):  # it may have just left
            cursor.execute(f"KILL {connection_id}")
