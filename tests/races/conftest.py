"""A server whose statements a test can hold, and a second one on the same database."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.gate import running_gate
from tests.support.server import ServerProcess
from tests.support.team import Team


@pytest.fixture(scope="package")
def gate(server):
    with running_gate(server.database_url) as running:
        yield running


@pytest.fixture(scope="package")
def gated(server, gate, tmp_path_factory):
    """No bus joins it to the shared server, so each learns of the other from the database."""
    settings = {"marker_quiet_seconds": 0, "sweep_seconds": 3600}
    with ServerProcess(tmp_path_factory.mktemp("gated"), gate.url, **settings) as process:
        yield process


@pytest.fixture
def team(gated):
    return Team(gated)


@pytest.fixture
def background():
    """Starts a call on a thread and returns its future."""
    with ThreadPoolExecutor(40) as threads:
        yield threads.submit
