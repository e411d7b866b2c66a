"""A server of its own, whose whole database and file store the tests search."""

import pytest

from testkit.calendar import WITH_A_CALENDAR
from testkit.databases import throwaway_database
from testkit.server import ServerProcess
from tests.support.tables import wait_for_backfills
from tests.support.team import Team


@pytest.fixture(scope="package")
def purging_server(database_server_url, tmp_path_factory):
    settings = {"command": WITH_A_CALENDAR, "sweep_seconds": 3_600}
    with (
        throwaway_database(database_server_url) as url,
        ServerProcess(tmp_path_factory.mktemp("purging"), url, **settings) as process,
    ):
        wait_for_backfills(url)
        yield process
        assert "_crashed" not in process.log_text() and "purge_failed" not in process.log_text()


@pytest.fixture
def team(purging_server):
    return Team(purging_server)
