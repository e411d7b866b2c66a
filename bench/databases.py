"""Throwaway databases on loopback. MySQL and PostgreSQL flush their log at every commit."""

import asyncio
import os
import shutil
import signal
from pathlib import Path

import pymysql
from pymysql.constants import CLIENT

from agentteam.local_mysql import install_mysql
from bench.host import LOOPBACK, Daemon, output
from bench.target import Options


class MySQL:
    """Has a database `bench`, open to the user `bench` with the password `bench`."""

    def __init__(self, workdir: Path) -> None:
        self._dir = workdir
        self.daemon = Daemon(workdir / "mysql.log")

    def url(self, port: int | None = None) -> str:
        return f"mysql://bench:bench@{LOOPBACK}:{port or self.daemon.port}/bench"

    async def start(self) -> None:
        await self._launch()
        self.sql(
            "CREATE DATABASE bench;"
            "CREATE USER bench IDENTIFIED WITH mysql_native_password BY 'bench';"
            "GRANT ALL ON bench.* TO bench;",
            database="mysql",
        )

    async def _launch(self) -> None:
        base = [str(install_mysql()), "--no-defaults", f"--datadir={self._dir}/mysql"]
        base += ["--user=root"] if os.geteuid() == 0 else []
        output([*base, "--initialize-insecure"])
        await self.daemon.start(
            [
                *base,
                f"--bind-address={LOOPBACK}",
                f"--port={self.daemon.port}",
                f"--socket={self._dir}/mysql.sock",
                "--mysqlx=OFF",
                "--skip-log-bin",
                "--innodb-flush-log-at-trx-commit=1",
                "--innodb-buffer-pool-size=1G",
                "--mysql-native-password=ON",
            ]
        )

    def sql(self, script: str, database: str = "bench") -> bool:
        """Returns whether the first statement found or changed any row."""
        connection = pymysql.connect(
            host=LOOPBACK,
            port=self.daemon.port,
            user="root",
            database=database,
            autocommit=True,
            client_flag=CLIENT.MULTI_STATEMENTS,
            ssl_disabled=True,
        )
        with connection, connection.cursor() as cursor:
            found = cursor.execute(script)
            while cursor.nextset():
                pass
        return found > 0


class TiDB(MySQL):
    """The same on one tidb-server and its built-in store, which does not flush."""

    def __init__(self, workdir: Path, program: Path) -> None:
        super().__init__(workdir)
        self._tidb = program.absolute()

    async def _launch(self) -> None:
        settings = {
            "host": LOOPBACK,
            "advertise-address": LOOPBACK,
            "P": self.daemon.port,
            "socket": self._dir / "mysql.sock",
            "store": "unistore",
            "path": self._dir / "tidb",
            "temp-dir": self._dir / "tidb-temp",
            "report-status": "false",
            "L": "warn",
        }
        flags = [f"--{name}={value}" for name, value in settings.items()]
        await self.daemon.start([self._tidb, *flags])


def mysql_or_tidb(options: Options) -> MySQL:
    return TiDB(options.workdir, options.tidb) if options.tidb else MySQL(options.workdir)


class PostgreSQL:
    """Has a database `postgres`, open to the user `bench` without a password."""

    def __init__(self, workdir: Path) -> None:
        self._dir = workdir
        self.daemon = Daemon(workdir / "postgres.log", signal.SIGQUIT)

    def _program(self, name: str) -> Path:
        if found := shutil.which("initdb"):
            return Path(found).resolve().with_name(name)
        if shutil.which("pg_config"):
            return Path(output(["pg_config", "--bindir"]), name)
        raise SystemExit("PostgreSQL not found: put initdb or pg_config on PATH")

    async def start(self) -> None:
        data = self._dir / "postgres"
        data.mkdir()
        user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL won't run as root
        if user:
            self._dir.chmod(0o711)
            shutil.chown(data, user)
        flags = ["-Ubench", "--auth=trust", "--encoding=UTF8", "--locale=C"]
        output([self._program("initdb"), *flags, data], cwd=data, user=user)
        settings = {
            "listen_addresses": LOOPBACK,
            "port": self.daemon.port,
            "unix_socket_directories": "",
            "fsync": "on",
            "synchronous_commit": "on",
            "shared_buffers": "1GB",
            "work_mem": "16MB",
            "random_page_cost": 1.1,
            "jit": "off",
            "autovacuum_naptime": "5s",  # so that new tables soon have planner statistics
        }
        flags = [f"--{name}={value}" for name, value in settings.items()]
        await self.daemon.start([self._program("postgres"), "-D", data, *flags], user=user)
        address = ["-h", LOOPBACK, "-p", str(self.daemon.port), "-Ubench", "-dpostgres"]
        for _ in range(50):  # the port opens a moment before logins are accepted
            try:
                output([self._program("pg_isready"), *address])
                return
            except RuntimeError:
                await asyncio.sleep(0.1)
        raise RuntimeError("PostgreSQL did not become ready")

    def sql(self, script: str) -> str:
        address = ["-h", LOOPBACK, "-p", str(self.daemon.port), "-Ubench", "-dpostgres"]
        return output([self._program("psql"), "-XAt", *address], stdin=script)
