"""The real `agentteam serve`, as a child process on a loopback port."""

import os
import secrets
import signal
import subprocess
import sys
import time
from contextlib import suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from testkit.ports import free_port

AGENTTEAM = (sys.executable, "-m", "agentteam")
START_TIMEOUT = 120
STOP_TIMEOUT = 60


def environment(**settings):
    """This process's environment with only the given settings; `None` leaves one unset."""
    variables = {k: v for k, v in os.environ.items() if not k.upper().startswith("AGENTTEAM_")}
    for name, value in settings.items():
        if value is not None:
            variables["AGENTTEAM_" + name.upper().removeprefix("AGENTTEAM_")] = str(value)
    return variables


class ServerProcess:
    """Keyword settings become variables: `bus_url=...` sets `AGENTTEAM_BUS_URL`.

    Rate limits are off and the operator token is random unless the settings say otherwise.
    With `database_url=None` the server runs its private MySQL.
    """

    def __init__(
        self, folder, database_url, *, workers=1, command=AGENTTEAM, port=None, **settings
    ):
        self.folder = Path(folder)
        self.database_url = database_url
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.ws_url = f"ws://127.0.0.1:{self.port}"
        defaults = {
            "database_url": database_url,
            "data_dir": self.folder / "data",
            "admin_token": secrets.token_urlsafe(24),
            "rate_limits": "off",
        }
        self.env = environment(
            **defaults | {k.lower().removeprefix("agentteam_"): v for k, v in settings.items()}
        )
        self.data_dir = Path(self.env["AGENTTEAM_DATA_DIR"])
        self._command = [*command, "serve", f"--port={self.port}", f"--workers={workers}"]
        self._log = self.folder / "server.log"
        self._process = None

    @property
    def admin_token(self):
        given = self.env.get("AGENTTEAM_ADMIN_TOKEN")
        return given or (self.data_dir / "admin-token").read_text().strip()

    @property
    def pid(self):
        return self._process.pid

    @property
    def running(self):
        return self._process is not None and self._process.poll() is None

    def log_text(self):
        """Everything the server has printed, over all its starts."""
        return self._log.read_text(errors="replace")

    def launch(self):
        """Start the process without waiting for it to be ready."""
        assert not self.running, "the server is already running"
        self.folder.mkdir(parents=True, exist_ok=True)
        with self._log.open("ab") as log:
            self._process = subprocess.Popen(
                self._command,
                cwd=self.folder,
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def start(self):
        self.launch()
        deadline = time.monotonic() + START_TIMEOUT
        while not self.is_ready():
            if not self.running or time.monotonic() > deadline:
                status = self.stop()
                raise RuntimeError(f"the server did not start ({status}):\n{self.log_text()}")
            time.sleep(0.05)
        return self

    def is_ready(self):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=2)
        try:
            connection.request("GET", "/readyz")
            return connection.getresponse().status == 200
        except (OSError, HTTPException):
            return False
        finally:
            connection.close()

    def stop(self, stop_signal=signal.SIGTERM):
        """Signal the process group, as a terminal does, and return the exit status."""
        if self._process is None:
            return None
        if self.running:
            with suppress(ProcessLookupError):
                os.killpg(self.pid, stop_signal)
                os.killpg(self.pid, signal.SIGCONT)  # a test may have frozen it
        try:
            return self._process.wait(STOP_TIMEOUT)
        except subprocess.TimeoutExpired:
            self.kill()
            raise RuntimeError(f"the server did not stop:\n{self.log_text()}") from None

    def kill(self):
        self.stop(signal.SIGKILL)

    def restart(self):
        """Stop if still running, then start again on the same port."""
        self.stop()
        return self.start()

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()
