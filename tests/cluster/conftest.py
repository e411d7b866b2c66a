from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from testkit.databases import throwaway_database
from testkit.nats import NatsServer
from testkit.server import ServerProcess


@pytest.fixture(scope="session")
def start_pair(database_server_url, tmp_path_factory):
    """Starts two servers at the same moment on one empty database."""
    with ExitStack() as cleanup:

        def start(**settings):
            url = cleanup.enter_context(throwaway_database(database_server_url))
            pair = [ServerProcess(tmp_path_factory.mktemp("server"), url, **settings) for _ in "ab"]
            for server in pair:
                cleanup.callback(server.stop)
                server.launch()
            for server in pair:
                server.wait_until_ready()
            return SimpleNamespace(a=pair[0], b=pair[1], database_url=url)

        yield start


@pytest.fixture(scope="session")
def with_bus(start_pair, tmp_path_factory):
    # A small payload limit, so that ordinary changes have to be split.
    with NatsServer(tmp_path_factory.mktemp("nats"), "max_payload: 2048") as bus:
        pair = start_pair(bus_url=bus.url)
        pair.bus = bus
        yield pair


@pytest.fixture(scope="session")
def without_bus(start_pair):
    return start_pair()
