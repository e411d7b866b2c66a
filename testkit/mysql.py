"""A MySQL of one's own, run by the product's launcher but on a loopback port."""

import os
import secrets
import shutil
import signal
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from agentteam.local_mysql import Mysqld, install_mysql
from testkit.databases import run_sql
from testkit.ports import LOOPBACK, free_port

QUICK_DDL = (
    "--innodb-flush-log-at-trx-commit=0",
    "--innodb-doublewrite=OFF",
    "--innodb-file-per-table=OFF",
    "--innodb-flush-method=nosync",
    "--innodb-stats-persistent=OFF",
    "--innodb-buffer-pool-size=512M",
    "--max-connections=2000",
    # These only take CPU from the other tests.
    "--performance-schema=OFF",
    "--innodb-log-writer-threads=OFF",
    "--innodb-sync-spin-loops=0",
)


class MysqlServer:
    """`url` logs in as root, with a random password. It flushes at every commit unless the options
    say otherwise, and may be killed and started again."""

    def __init__(self, folder: Path, *options: str) -> None:
        self.port, password = free_port(), secrets.token_hex(16)
        self.url = f"mysql://root:{password}@{LOOPBACK}:{self.port}/"
        self._folder, setup = folder, folder / "setup.sql"
        address = (f"--bind-address={LOOPBACK}", f"--port={self.port}")
        self._mysqld = Mysqld(install_mysql(), folder, setup, (*address, *options))
        setup.write_text(f"ALTER USER root@localhost IDENTIFIED BY '{password}';\n")

    @property
    def pid(self) -> int:
        return int((self._folder / "data" / "mysqld.pid").read_text())

    def start(self) -> None:
        self._mysqld.start()

    def kill(self) -> None:
        self._mysqld.send_signal(signal.SIGKILL)
        self._mysqld.stop()

    def copy_data(self) -> None:
        """Freeze it and copy its files, as a disk snapshot would. The copy has every commit that
        anyone saw before this call."""
        run_sql(self.url, "FLUSH ENGINE LOGS")
        os.kill(pid := self.pid, signal.SIGSTOP)
        try:
            os.waitpid(pid, os.WUNTRACED)
            shutil.copytree(self._folder / "data", self._folder / "copy")
        finally:
            os.kill(pid, signal.SIGCONT)

    def go_back_to_copy(self) -> None:
        """While it is not running."""
        shutil.rmtree(self._folder / "data")
        (self._folder / "copy").rename(self._folder / "data")

    def discard(self) -> None:
        self.kill()
        shutil.rmtree(self._folder)


@contextmanager
def temporary_mysql(*more_options: str) -> Iterator[str]:
    """Yield the URL of one that is quick and not durable, and remove it afterwards."""
    with tempfile.TemporaryDirectory(prefix="agentteam-tests-") as folder:
        mysql = MysqlServer(Path(folder, "mysql"), *QUICK_DDL, *more_options)
        try:
            mysql.start()
            yield mysql.url
        finally:
            mysql.kill()
