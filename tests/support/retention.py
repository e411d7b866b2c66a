"""Retention on a server whose days pass when a test says so."""

from datetime import datetime

from agentteam.clock import now_ms
from testkit.calendar import DAYS, make_old
from tests.support.tables import sweep


def time_of(message):
    return round(datetime.fromisoformat(message["createdAt"]).timestamp() * 1000)


def moment():
    """Later than everything that has been done, and no later than anything that follows."""
    mark = now_ms() + 1
    while now_ms() < mark:
        pass
    return mark


def purge(admin, before, scope_id=None):
    """Turns retention on for one sweep."""
    path = f"/scopes/{scope_id}/retention" if scope_id else "/retention"
    make_old(admin.server, before)
    admin.patch(path, days=DAYS)
    sweep(admin.server)
    admin.patch(path, days=None)
