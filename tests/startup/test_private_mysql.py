"""`agentteam serve` with no settings. A first start is slow, so each test tells a whole story."""

import json
import signal
import socket
import stat
import subprocess

import pytest

from agentteam.errors import CommandError
from agentteam.local_mysql import Mysqld, install_mysql, private_mysql
from testkit.databases import run_sql
from testkit.waiting import eventually
from tests.startup.private import create_user, end_mysqld, find_mysqld, knows

pytestmark = pytest.mark.private_mysql


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_first_start_is_private_and_ctrl_c_keeps_the_data(private_server, agentteam, refusal):
    server, data_dir = private_server.start(), private_server.data_dir
    mysqld = find_mysqld(data_dir)
    assert {found.family for found in mysqld.net_connections("all")} == {socket.AF_UNIX}
    assert (data_dir / "mysql" / "mysql.sock").is_socket()
    assert mode(data_dir) == mode(data_dir / "mysql") == 0o700
    assert mode(data_dir / "admin-token") == 0o600
    with private_mysql(data_dir) as url:
        assert run_sql(url, "SELECT @@innodb_flush_log_at_trx_commit, @@log_bin") == [(1, 0)]

    welcome = server.log_text()
    assert server.url in welcome
    printed_curl = welcome[welcome.index("curl ") :].split("\n\n")[0]
    token = json.loads(subprocess.check_output(["sh", "-c", printed_curl]))["token"]

    assert "another server is using" in refusal("serve", "--port=0", data_dir=data_dir)
    assert agentteam("migrate", data_dir=data_dir).stdout == "The schema is up to date.\n"
    assert find_mysqld(data_dir) == mysqld

    operator_token = server.admin_token
    assert server.stop(signal.SIGINT) == 0
    assert find_mysqld(data_dir) is None
    assert "Shutdown complete" in (data_dir / "mysql" / "mysqld.log").read_text()

    server.start()
    assert knows(server, token)
    assert server.admin_token == operator_token
    assert server.stop(signal.SIGTERM) == 0
    assert find_mysqld(data_dir) is None
    assert operator_token not in server.log_text()
    assert "Traceback" not in server.log_text()


@pytest.mark.kills_database
def test_nothing_is_lost_to_kill_9_at_any_stage(private_server):
    server, data_dir = private_server, private_server.data_dir

    # Both, while the data is being created.
    server.launch()
    eventually((data_dir / "mysql" / "data.new" / "ibdata1").exists, seconds=90)
    server.kill()
    end_mysqld(data_dir)
    tokens = [create_user(server.start())]

    # The server alone: the next one adopts the orphan.
    orphan = find_mysqld(data_dir)
    server.kill()
    tokens.append(create_user(server.start()))
    assert find_mysqld(data_dir) == orphan

    # mysqld alone: the running server brings it back.
    end_mysqld(data_dir)
    eventually(lambda: find_mysqld(data_dir) and server.is_ready(), seconds=90)
    tokens.append(create_user(server))

    # Both, and another process has since been given mysqld's id.
    server.kill()
    end_mysqld(data_dir)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        for name in ("running.lock", "mysql.sock.lock", "data/mysqld.pid"):
            (data_dir / "mysql" / name).write_text(f"{bystander.pid}\n")
        server.start()
        assert [knows(server, token) for token in tokens] == [True] * 3

        # An adopted mysqld stops with its new server, here as its terminal closes.
        server.kill()
        server.start()
        assert server.stop(signal.SIGHUP) == 0
        assert find_mysqld(data_dir) is None
        assert bystander.poll() is None


def test_migrate_runs_mysql_for_the_duration(agentteam, tmp_path):
    result = agentteam("migrate")
    assert result.stdout.startswith("Migrated the schema"), result.stderr
    assert (tmp_path / "data" / "mysql" / "data" / "agentteam").is_dir()
    assert find_mysqld(tmp_path / "data") is None


def test_a_mysqld_that_fails_is_quoted(tmp_path):
    (tmp_path / "setup.sql").touch()
    options = ["--innodb-buffer-pool-size=lots"]
    mysqld = Mysqld(install_mysql(), tmp_path / "mysql", tmp_path / "setup.sql", options)
    with pytest.raises(CommandError, match=r"'lots'.*mysqld\.log"):
        mysqld.start()
    assert not (tmp_path / "mysql" / "data").exists()
