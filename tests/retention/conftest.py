"""A server of its own, since tests age its rows. It sweeps only when a test says so."""

import pytest

from testkit.databases import throwaway_database
from testkit.server import ServerProcess
from tests.support.tables import WITHOUT_INDEXER
from tests.support.team import Team

RETENTION_SECONDS, CLIENT_IDLE_SECONDS = 3_600, 7_200


@pytest.fixture(scope="package")
def swept_server(database_server_url, tmp_path_factory):
    settings = {
        "command": WITHOUT_INDEXER,
        "marker_quiet_seconds": 0,
        "stream_retention_seconds": RETENTION_SECONDS,
        "client_idle_seconds": CLIENT_IDLE_SECONDS,
        "sweep_seconds": 3_600,
    }
    with (
        throwaway_database(database_server_url) as url,
        ServerProcess(tmp_path_factory.mktemp("swept"), url, **settings) as process,
    ):
        yield process


@pytest.fixture
def team(swept_server):
    return Team(swept_server)
