"""A server whose statements a test can hold, and a second one on the same database."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from testkit.databases import throwaway_database
from testkit.proxy import Proxy
from testkit.server import ServerProcess
from tests.support.tables import WITHOUT_INDEXER
from tests.support.team import Team

SETTINGS = {"command": WITHOUT_INDEXER, "marker_quiet_seconds": 0, "sweep_seconds": 3_600}


@pytest.fixture(scope="package")
def server(database_server_url, tmp_path_factory):
    """On a database of its own, which a sweep gets through quickly."""
    with (
        throwaway_database(database_server_url) as url,
        ServerProcess(tmp_path_factory.mktemp("server"), url, **SETTINGS) as process,
    ):
        yield process


@pytest.fixture(scope="package")
def gate(server):
    with Proxy(server.database_url) as running:
        yield running


@pytest.fixture(scope="package")
def gated(server, gate, tmp_path_factory):
    """No bus joins it to `server`, so each learns of the other from the database."""
    with ServerProcess(tmp_path_factory.mktemp("gated"), gate.url, **SETTINGS) as process:
        yield process


@pytest.fixture
def team(gated):
    return Team(gated)


@pytest.fixture
def background():
    """Starts a call on a thread and returns its future."""
    with ThreadPoolExecutor(40) as threads:
        yield threads.submit
