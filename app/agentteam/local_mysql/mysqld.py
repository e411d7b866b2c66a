"""One mysqld and the folder that holds all it writes."""

import contextlib
import fcntl
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from agentteam.errors import CommandError
from agentteam.local_mysql.locks import held, is_held

START_TIMEOUT = 600.0  # crash recovery of a large database takes minutes
STOP_TIMEOUT = 60.0
POLL_INTERVAL = 0.05
MAX_SOCKET_PATH = 103  # bytes; macOS allows 103 and Linux 107
SOCKET_NAME = "mysql.sock"


class Mysqld:
    """Starts, finds and stops the mysqld of `folder`, whichever process launched it.

    mysqld inherits a lock on `running.lock`, so the lock is held exactly as long as it lives,
    and a process id left over from a crash is never mistaken for it.
    """

    def __init__(self, program: Path, folder: Path, setup: Path, options: Sequence[str]) -> None:
        """`setup` is a file of statements, run once when the data is first created."""
        self._program = program
        self._folder = folder
        self._setup = setup
        self._options = options
        self._running_lock = folder / "running.lock"
        self._log = folder / "mysqld.log"
        self._child: subprocess.Popen[bytes] | None = None
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.chmod(0o700)

    def is_running(self) -> bool:
        if self._child is not None:
            self._child.poll()  # leaves no zombie
        return is_held(self._running_lock, by_writer=True)

    def start(self) -> None:
        """Return once mysqld answers, launching it unless it already runs."""
        if self._wait_until_it_answers():
            return
        if not (self._folder / "data").exists():
            self._create_data()
        # mysqld refuses to start if the process id in this file has since been reused.
        (self._folder / f"{SOCKET_NAME}.lock").unlink(missing_ok=True)
        self._launch("--datadir=./data", f"--socket=../{SOCKET_NAME}")
        if not self._wait_until_it_answers():
            raise self._failure("did not start")

    def stop(self) -> None:
        """Shut down cleanly; what is committed also survives the fallback, SIGKILL."""
        for stop_signal in (signal.SIGTERM, signal.SIGKILL):
            self.send_signal(stop_signal)
            deadline = time.monotonic() + STOP_TIMEOUT
            while time.monotonic() < deadline:
                if not self.is_running():
                    return
                time.sleep(POLL_INTERVAL)
        raise self._failure("did not stop")

    def send_signal(self, number: signal.Signals) -> None:
        while self.is_running():
            if pid := self._running_lock.read_text():
                with contextlib.suppress(ProcessLookupError):
                    os.kill(int(pid), number)
                return
            time.sleep(POLL_INTERVAL)  # launched this instant

    @contextlib.contextmanager
    def socket_path(self) -> Iterator[Path]:
        """A path to the socket that is short enough to connect to."""
        direct = self._folder / SOCKET_NAME
        if len(os.fsencode(direct)) <= MAX_SOCKET_PATH:
            yield direct
            return
        # Not $TMPDIR, which may be just as long.
        with tempfile.TemporaryDirectory(prefix="agentteam-", dir="/tmp") as shortcut:
            link = Path(shortcut, SOCKET_NAME)
            link.symlink_to(direct)
            descriptor = os.open(shortcut, os.O_RDONLY)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX)  # systemd spares locked folders in /tmp
                yield link
            finally:
                os.close(descriptor)

    def _create_data(self) -> None:
        # Built aside and renamed, so that an interrupted first start leaves no half-made data.
        staging = self._folder / "data.new"
        shutil.rmtree(staging, ignore_errors=True)
        child = self._launch(
            f"--datadir=./{staging.name}", "--initialize-insecure", f"--init-file={self._setup}"
        )
        try:
            status = child.wait()
        finally:
            child.kill()
        if status != 0:
            raise self._failure("could not create its data")
        staging.rename(self._folder / "data")

    def _launch(self, *arguments: str) -> subprocess.Popen[bytes]:
        # Paths are relative because mysqld limits the length of some and splits others at ":".
        command = [
            str(self._program),
            "--no-defaults",
            *(["--user=root"] if os.geteuid() == 0 else []),
            "--pid-file=mysqld.pid",
            "--mysqlx=OFF",
            "--skip-log-bin",
            "--character-set-server=utf8mb4",  # this build defaults to utf8mb3
            "--collation-server=utf8mb4_0900_ai_ci",
            "--secure-file-priv=NULL",
            *arguments,
            *self._options,
        ]
        if self._log.exists():
            self._log.replace(self._folder / "mysqld.previous.log")
        with held(self._running_lock) as lock, self._log.open("wb") as log:
            os.ftruncate(lock, 0)
            # The child records its own id, so it can be found even if we are killed right here.
            self._child = subprocess.Popen(
                ["/bin/sh", "-c", 'echo $$ >> running.lock && exec "$@"', "sh", *command],
                cwd=self._folder,
                env={"PATH": os.defpath},  # no MYSQL_* surprises, and none of our secrets
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[lock],
                start_new_session=True,  # Ctrl-C must stop the server before its database
            )
        return self._child

    def _wait_until_it_answers(self) -> bool:
        """False if mysqld is not running, or exits first."""
        deadline = time.monotonic() + START_TIMEOUT
        with self.socket_path() as path:
            while self.is_running():
                if _greets(path):
                    return True
                if time.monotonic() > deadline:
                    raise self._failure(f"gave no answer in {START_TIMEOUT:.0f} seconds")
                time.sleep(POLL_INTERVAL)
        return False

    def _failure(self, what: str) -> CommandError:
        lines = self._log.read_text(errors="replace").splitlines()
        errors = [line.rpartition("] ")[2] for line in lines if "[ERROR]" in line]
        cause = next(iter(errors or lines[-1:]), "it logged nothing")
        return CommandError(f"the private MySQL {what}: {cause} (see {self._log})")


def _greets(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        probe.settimeout(1)
        try:
            probe.connect(str(path))
            return bool(probe.recv(1))
        except OSError:
            return False
