"""The processes of a deployment, each on a loopback port and ended by its own id."""

import asyncio
import os
import secrets
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from time import monotonic

from agentteam.local_mysql import Mysqld, install_mysql
from testkit.ports import free_port

LOOPBACK = "127.0.0.1"
START_SECONDS = 180
# Debian puts it in /usr/sbin, which is not on an ordinary user's path.
NATS_SERVER = shutil.which("nats-server", path=os.environ.get("PATH", "") + ":/usr/sbin")


class RunFailed(Exception):
    """The run could not go on, whatever the checker would say."""


class Process:
    """A child that is ready once it answers `question` with something that starts with `answer`."""

    question = answer = b""

    def __init__(self, log: Path, port: int, command: Sequence[str]) -> None:
        self.log, self.port, self._command = log, port, command
        self.env = {k: v for k, v in os.environ.items() if not k.upper().startswith("AGENTTEAM_")}
        self._child: subprocess.Popen[bytes] | None = None

    @property
    def is_running(self) -> bool:
        return self._child is not None and self._child.poll() is None

    async def start(self) -> None:
        """Like a supervisor, it tries again: a server does not start while its database is away."""
        deadline = monotonic() + START_SECONDS
        while monotonic() < deadline:
            if not self.is_running:
                self._launch()
            await asyncio.sleep(0.1)
            if await self._is_ready():
                return
        raise RunFailed(f"a process did not start: see {self.log}")

    def _launch(self) -> None:
        with self.log.open("ab") as log:
            self._child = subprocess.Popen(
                self._command, env=self.env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    async def _is_ready(self) -> bool:
        try:
            async with asyncio.timeout(10):
                reader, writer = await asyncio.open_connection(LOOPBACK, self.port)
                with closing(writer):
                    writer.write(self.question)
                    return await reader.readexactly(len(self.answer)) == self.answer
        except (OSError, EOFError):
            return False

    def kill(self) -> None:
        if self._child is not None:
            self._child.kill()
            self._child.wait()


class Server(Process):
    question, answer = b"GET /readyz HTTP/1.1\r\nHost: localhost\r\n\r\n", b"HTTP/1.1 200"

    def __init__(self, folder: Path, name: str, **settings: str) -> None:
        port = free_port()
        command = [
            sys.executable,
            "-m",
            "agentteam",
            "serve",
            f"--host={LOOPBACK}",
            f"--port={port}",
        ]
        super().__init__(folder / f"{name}.log", port, command)
        self.configure(data_dir=str(folder / name), rate_limits="off", **settings)

    def configure(self, **settings: str) -> None:
        """For its next start."""
        self.env |= {f"AGENTTEAM_{name.upper()}": value for name, value in settings.items()}


class Nats(Process):
    answer = b"INFO"

    def __init__(self, folder: Path) -> None:
        if NATS_SERVER is None:
            raise RunFailed("nats-server is not installed (Debian: apt-get install nats-server)")
        port = free_port()
        command = [NATS_SERVER, "--addr", LOOPBACK, "--port", str(port)]
        super().__init__(folder / "nats.log", port, command)


class DurableMysql:
    """A MySQL of the run's own, which flushes at every commit."""

    def __init__(self, folder: Path) -> None:
        self.port, self._password = free_port(), secrets.token_hex(16)
        self._folder = folder / "mysql"
        options = (
            f"--bind-address={LOOPBACK}",
            f"--port={self.port}",
            "--innodb-flush-log-at-trx-commit=1",
            "--innodb-buffer-pool-size=512M",
            "--performance-schema=OFF",  # a quicker restart
        )
        setup = self._folder / "setup.sql"
        self._mysqld = Mysqld(install_mysql(), self._folder, setup, options)
        setup.write_text(f"ALTER USER root@localhost IDENTIFIED BY '{self._password}';\n")

    def url(self, through_port: int | None = None) -> str:
        return f"mysql://root:{self._password}@{LOOPBACK}:{through_port or self.port}/agentteam"

    async def start(self) -> None:
        starting = asyncio.ensure_future(asyncio.to_thread(self._mysqld.start))
        try:
            await asyncio.shield(starting)
        finally:
            await asyncio.wait([starting])  # Or it would launch mysqld after the clean-up.

    def kill(self) -> None:
        self._mysqld.send_signal(signal.SIGKILL)
        self._mysqld.stop()

    def discard(self) -> None:
        self.kill()
        shutil.rmtree(self._folder)
