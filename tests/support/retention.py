"""Retention on a server whose days pass when a test says so."""

import sys
from datetime import datetime

from agentteam.clock import DAY_MS, now_ms
from tests.support.tables import sweep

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


def time_of(message):
    return round(datetime.fromisoformat(message["createdAt"]).timestamp() * 1000)


def moment():
    """Later than everything that has been done, and no later than anything that follows."""
    mark = now_ms() + 1
    while now_ms() < mark:
        pass
    return mark


def make_old(server, before, days=DAYS):
    """What was done before that time is now older than so many days."""
    draft = server.data_dir / "calendar.new"
    draft.write_text(str(before + days * DAY_MS))
    draft.replace(server.data_dir / "calendar")


def purge(admin, before, scope_id=None):
    """Turns retention on for one sweep."""
    path = f"/scopes/{scope_id}/retention" if scope_id else "/retention"
    make_old(admin.server, before)
    admin.patch(path, days=DAYS)
    sweep(admin.server)
    admin.patch(path, days=None)
