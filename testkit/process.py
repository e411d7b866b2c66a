"""The one launcher: a child process that listens on a loopback port."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from testkit.ports import LOOPBACK, free_port

START_TIMEOUT = 120
STOP_TIMEOUT = 60

Command = Sequence[str | Path]


class Process:
    """Runs in the folder of its log, and in a process group of its own, which signals go to.

    It keeps its port and appends to its log over any number of starts. It is ready once it answers
    `probe` with bytes that begin with `greeting`; by default, once it accepts a connection.
    """

    probe = greeting = b""

    def __init__(self, log: Path, port: int | None = None) -> None:
        self.log, self.port = log, port or free_port()
        self.command: Command = ()
        self.env = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        self._user: str | None = None
        self._child: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int:
        assert self._child is not None, "it was never started"
        return self._child.pid

    @property
    def running(self) -> bool:
        return self._child is not None and self._child.poll() is None

    def log_text(self) -> str:
        return self.log.read_text(errors="replace")

    def run(
        self, command: Command, env: Mapping[str, str] | None = None, user: str | None = None
    ) -> Self:
        """Start a program that has no subclass here."""
        self.command, self._user = command, user
        self.env |= env or {}
        return self.start()

    def launch(self) -> None:
        """Start without waiting for it to be ready."""
        assert not self.running, "it is already running"
        self.log.parent.mkdir(parents=True, exist_ok=True)
        with self.log.open("ab") as log:
            self._child = subprocess.Popen(
                self.command,
                cwd=self.log.parent,
                env=self.env,
                user=self._user,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def is_ready(self) -> bool:
        with (
            suppress(OSError),
            socket.create_connection((LOOPBACK, self.port), timeout=2) as connection,
            connection.makefile("rb") as answer,
        ):
            connection.sendall(self.probe)
            return answer.read(len(self.greeting)) == self.greeting
        return False

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_TIMEOUT
        while not self.is_ready():
            if not self.running or time.monotonic() > deadline:
                raise RuntimeError(
                    f"{self.log.stem} did not start ({self.stop()}):\n{self.log_text()}"
                )
            time.sleep(0.05)

    def start(self) -> Self:
        self.launch()
        try:
            self.wait_until_ready()
        except BaseException:  # Ctrl-C does not reach its group.
            self.stop()
            raise
        return self

    def _signal(self, number: int) -> None:
        if self.running:
            with suppress(ProcessLookupError):
                os.killpg(self.pid, number)

    def freeze(self) -> None:
        """Keep its connections open and answer nothing, until `thaw`."""
        self._signal(signal.SIGSTOP)

    def thaw(self) -> None:
        self._signal(signal.SIGCONT)

    def stop(self, stop_signal: int = signal.SIGTERM) -> int | None:
        """Return the exit status, or None if it was never started."""
        if self._child is None:
            return None
        self._signal(stop_signal)
        self.thaw()
        try:
            return self._child.wait(STOP_TIMEOUT)
        except subprocess.TimeoutExpired:
            self.kill()
            raise RuntimeError(f"{self.log.stem} did not stop:\n{self.log_text()}") from None

    def kill(self) -> None:
        self.stop(signal.SIGKILL)

    def restart(self) -> Self:
        self.stop()
        return self.start()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *exception: object) -> None:
        self.stop()


def unwind_on_termination() -> None:
    """For a command: take `kill` and a closed terminal as Ctrl-C, so that it ends its children."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is signal.SIG_DFL:  # not under nohup
            signal.signal(number, lambda *_: signal.raise_signal(signal.SIGINT))
