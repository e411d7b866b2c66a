"""A server whose every packet, and every error that it gets, passes a proxy that reads them."""

import pytest

from testkit.databases import throwaway_database
from testkit.mysql import temporary_mysql
from testkit.server import ServerProcess
from testkit.sql_proxy import SqlProxy
from tests.support.tables import WITHOUT_INDEXER


@pytest.fixture(scope="package")
def direct_url(database_server_url):
    with throwaway_database(database_server_url) as url:
        yield url


@pytest.fixture(scope="package")
def proxy(direct_url):
    with SqlProxy(direct_url) as running:
        yield running


@pytest.fixture(scope="package")
def server(proxy, tmp_path_factory):
    """It starts no transaction by itself, which could take an error that is meant for a request."""
    folder = tmp_path_factory.mktemp("server")
    with ServerProcess(folder, proxy.url, command=WITHOUT_INDEXER, sweep_seconds=3_600) as process:
        yield process


@pytest.fixture(scope="package")
def own_mysql():
    """A MySQL whose settings a test may change, with the smallest packet limit that is allowed."""
    with temporary_mysql("--max-allowed-packet=1M") as url:
        yield url
