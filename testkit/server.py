"""The real `agentteam serve`, as a child process."""

import os
import secrets
import sys
from pathlib import Path

from testkit.client import raw_head
from testkit.ports import LOOPBACK
from testkit.process import Command, Process

AGENTTEAM = (sys.executable, "-m", "agentteam")


def _variables(**settings: object) -> dict[str, str]:
    return {f"AGENTTEAM_{k.upper()}": str(v) for k, v in settings.items() if v is not None}


def environment(**settings: object) -> dict[str, str]:
    """This process's environment with only the given settings; `None` leaves one unset."""
    inherited = {k: v for k, v in os.environ.items() if not k.upper().startswith("AGENTTEAM_")}
    return inherited | _variables(**settings)


class ServerProcess(Process):
    """Keyword settings become variables: `bus_url=...` sets `AGENTTEAM_BUS_URL`.

    Rate limits are off and the operator token is random unless the settings say otherwise.
    With `database_url=None` the server runs its private MySQL.
    """

    probe, greeting = raw_head("GET", "/readyz"), b"HTTP/1.1 200"

    def __init__(
        self,
        folder: Path,
        database_url: str | None,
        *,
        workers: int = 1,
        command: Command = AGENTTEAM,
        port: int | None = None,
        **settings: object,
    ) -> None:
        super().__init__(folder / "server.log", port)
        self.folder, self.database_url = folder, database_url
        self.url, self.ws_url = f"http://{LOOPBACK}:{self.port}", f"ws://{LOOPBACK}:{self.port}"
        self._workers = workers
        self.install(command)
        defaults = {
            "database_url": database_url,
            "data_dir": folder / "data",
            "admin_token": secrets.token_urlsafe(24),
            "rate_limits": "off",
        }
        self.env = environment(**defaults | settings)
        self.data_dir = Path(self.env["AGENTTEAM_DATA_DIR"])

    @property
    def admin_token(self) -> str:
        given = self.env.get("AGENTTEAM_ADMIN_TOKEN")
        return given or (self.data_dir / "admin-token").read_text().strip()

    def install(self, command: Command) -> None:
        """Another version, for its next start."""
        self.command = [*command, "serve", f"--port={self.port}", f"--workers={self._workers}"]

    def configure(self, **settings: object) -> None:
        """For its next start."""
        self.env |= _variables(**settings)
