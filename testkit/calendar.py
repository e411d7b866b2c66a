"""A server for whose retention the days pass when its caller says so."""

import sys

from agentteam.clock import DAY_MS
from testkit.server import ServerProcess

DAYS = 30
_START_WITH_A_CALENDAR = """
import os, pathlib
from agentteam.cli import main
from agentteam.im.purging import policies
calendar = pathlib.Path(os.environ["AGENTTEAM_DATA_DIR"]) / "calendar"
policies.now_ms = lambda: int(calendar.read_text()) if calendar.exists() else 0
main()
"""
WITH_A_CALENDAR = (sys.executable, "-c", _START_WITH_A_CALENDAR)
"""A server command. Retention alone reads its time from a file, and nothing else changes."""


def make_old(server: ServerProcess, before: int, days: int = DAYS) -> None:
    """What was done before that time is now older than so many days."""
    server.data_dir.mkdir(exist_ok=True)
    draft = server.data_dir / "calendar.new"
    draft.write_text(str(before + days * DAY_MS))
    draft.replace(server.data_dir / "calendar")
