import re
import socket

import psutil
import pytest

from agentteam import __version__
from testkit import client
from testkit.databases import run_sql
from testkit.proxy import Proxy
from testkit.server import ServerProcess
from testkit.waiting import eventually
from tests.startup.private import create_user, has_exited, knows


@pytest.fixture
def silent_port():
    """A loopback port that is ours, so that nothing else can answer on it."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


def test_version(agentteam):
    assert agentteam("--version").stdout == f"agentteam {__version__}\n"


def test_a_bad_setting_is_one_line(refusal):
    assert "AGENTTEAM_RATE_LIMITS: must be on or off" in refusal("serve", rate_limits="maybe")


def test_a_bad_database_url_is_one_line_without_its_password(refusal):
    line = refusal("serve", "--port=0", database_url="postgres://me:hunter2@127.0.0.1/chat")
    assert "AGENTTEAM_DATABASE_URL" in line
    assert "hunter2" not in line


def test_an_unreachable_database_is_one_line_without_its_password(refusal, silent_port):
    url = f"mysql://me:hunter2@127.0.0.1:{silent_port}/chat"
    line = refusal("serve", "--port=0", database_url=url)
    assert f"127.0.0.1:{silent_port}" in line
    assert "hunter2" not in line


def test_a_database_lost_at_any_stage_of_the_start_is_no_crash(agentteam, database_url, tmp_path):
    assert agentteam("migrate", database_url=database_url).returncode == 0
    stages = ["schema_history", "FROM users", "INTO server_secrets", "INTO servers"]
    for number, stage in enumerate(stages):
        with Proxy(database_url) as proxy, proxy.hold(stage) as hold:
            server = ServerProcess(tmp_path / str(number), proxy.url)
            server.launch()
            try:
                hold.wait()
                proxy.call(proxy.stop())
                eventually(lambda server=server: not server.running)
            finally:
                status = server.stop()
        assert status > 0
        assert "Traceback" not in server.log_text()
        assert re.search(
            r"(agentteam|cannot start): (the database|cannot connect)", server.log_text()
        )


def test_a_port_in_use_is_refused_before_any_database_is_made(refusal, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in refusal("serve", "--port", taken.getsockname()[1])
    assert not (tmp_path / "data" / "mysql").exists()


def test_a_data_folder_that_is_a_file(refusal, tmp_path):
    (tmp_path / "data").touch()
    assert "AGENTTEAM_DATA_DIR" in refusal("serve", "--port=0")


def test_an_emptied_token_file_never_becomes_an_empty_token(refusal, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "admin-token").write_text("\n")
    assert "no usable token" in refusal("serve", "--port=0")


def test_workers_need_a_bus(refusal):
    assert "AGENTTEAM_BUS_URL" in refusal("serve", "--workers=2")


def test_a_schema_from_the_future_is_refused(agentteam, refusal, database_url):
    assert agentteam("migrate", database_url=database_url).stdout.startswith("Migrated")
    run_sql(database_url, "UPDATE schema_migrations SET version = version + 9000")
    assert "upgrade the server" in refusal("serve", "--port=0", database_url=database_url)


def test_answers_do_not_name_the_web_server(server):
    assert "server" not in client.request("GET", f"{server.url}/healthz").headers


def test_workers_share_a_port_and_end_with_their_supervisor(start_server, silent_port):
    # The bus carries only hints, so a server works while it is down.
    server = start_server(workers=2, bus_url=f"nats://127.0.0.1:{silent_port}", admin_token=None)
    supervisor = psutil.Process(server.pid)

    def workers():
        return [
            child
            for child in supervisor.children()
            if any(found.laddr.port == server.port for found in child.net_connections("tcp"))
        ]

    eventually(lambda: len(workers()) == 2, seconds=90)
    assert knows(server, create_user(server))
    orphans = workers()
    supervisor.kill()
    eventually(lambda: all(map(has_exited, orphans)), seconds=90)
