"""Databases and servers for the whole suite; docs/development.md describes the fixtures."""

import os
import secrets
from contextlib import ExitStack

import pytest

from testkit.databases import runs_tidb, throwaway_database
from testkit.minio import MinioServer
from testkit.mysql import temporary_mysql
from testkit.server import ServerProcess
from tests.sign_in.kit import company_site
from tests.support.team import Team
from tests.webhooks.kit import LOOPBACK_ONLY

# The suite starts Python hundreds of times, and compiling the server would triple each start.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

EXTERNAL_URL = os.environ.get("AGENTTEAM_TEST_DATABASE_URL", "").strip()
SERVER_URL = pytest.StashKey[str]()
NEEDS_OWN_DATABASE = {
    "private_mysql": "tests the private MySQL",
    "kills_database": "kills its database",
}


def shared_server_url(config):
    """The database server of this run, started on first use and shared with xdist workers."""
    if hasattr(config, "workerinput"):
        return config.workerinput["database_server_url"]
    if SERVER_URL not in config.stash:
        cleanup = ExitStack()
        config.add_cleanup(cleanup.close)
        config.stash[SERVER_URL] = EXTERNAL_URL or cleanup.enter_context(temporary_mysql())
    return config.stash[SERVER_URL]


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node):
    node.workerinput["database_server_url"] = shared_server_url(node.config)


def pytest_report_header():
    return f"database: {'AGENTTEAM_TEST_DATABASE_URL' if EXTERNAL_URL else 'a temporary MySQL'}"


def pytest_collection_modifyitems(items):
    if not EXTERNAL_URL:
        return
    for item in items:
        for marker, why in NEEDS_OWN_DATABASE.items():
            if item.get_closest_marker(marker):
                item.add_marker(pytest.mark.skip(f"{why}; AGENTTEAM_TEST_DATABASE_URL is set"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    shared = getattr(item, "funcargs", {}).get("server")
    if report.failed and isinstance(shared, ServerProcess):
        report.sections.append(("end of the shared server's log", shared.log_text()[-6000:]))
    return report


@pytest.fixture(scope="session")
def database_server_url(pytestconfig):
    """The server to pass to `throwaway_database`."""
    return shared_server_url(pytestconfig)


@pytest.fixture(scope="session")
def is_tidb(database_server_url):
    return runs_tidb(database_server_url)


@pytest.fixture
def database_url(database_server_url):
    """An empty database."""
    with throwaway_database(database_server_url) as url:
        yield url


@pytest.fixture(scope="session")
def server(database_server_url, tmp_path_factory):
    """A running server shared by many tests, each of which makes its own workspace."""
    with (
        throwaway_database(database_server_url) as url,
        ServerProcess(tmp_path_factory.mktemp("server"), url, **LOOPBACK_ONLY) as process,
    ):
        yield process


@pytest.fixture
def start_server(database_server_url, tmp_path_factory):
    """Starts servers of the test's own, each on a fresh database unless given one."""
    with ExitStack() as cleanup:

        def start(database_url=None, **settings):
            url = database_url or cleanup.enter_context(throwaway_database(database_server_url))
            process = ServerProcess(tmp_path_factory.mktemp("server"), url, **settings)
            # pytest shows this only when the test has failed.
            cleanup.callback(lambda: print(f"Log of {process.url}:\n{process.log_text()}"))
            return cleanup.enter_context(process)

        yield start


@pytest.fixture(scope="session")
def minio(tmp_path_factory):
    with MinioServer(tmp_path_factory.mktemp("minio")) as process:
        yield process


@pytest.fixture(params=["folder", "s3"])
def files_url(request, tmp_path):
    """An empty store of each kind."""
    if request.param == "folder":
        return str(tmp_path / "store")
    return request.getfixturevalue("minio").url(f"tests/{secrets.token_hex(4)}")


@pytest.fixture
def team(server):
    """A new workspace on the shared server, with only its owner."""
    return Team(server)


@pytest.fixture
def alice(team):
    return team.add("alice")


@pytest.fixture
def bob(team):
    return team.add("bob")


@pytest.fixture
def carol(team):
    return team.add("carol")


@pytest.fixture(scope="session")
def company(database_server_url, tmp_path_factory):
    """A `server` with rate limits and single sign-on, its first `owner`, and their `provider`."""
    with company_site(database_server_url, tmp_path_factory.mktemp("company")) as site:
        yield site
