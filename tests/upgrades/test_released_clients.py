"""The last release's SDKs, against today's server."""

import os
import shutil
import subprocess
import sys

import pytest

from testkit.server import ServerProcess, environment
from tests.clients.test_reconnect import TYPESCRIPT, Follower, heard, types
from tests.startup.private import end_mysqld
from tests.support.team import Team


@pytest.mark.timeout(400)
def test_the_sdks_pass_their_own_tests(release, database_server_url, tmp_path):
    """Those tests check every answer against the old schemas. They start the server as
    `python -m app`, which here is today's."""
    (tmp_path / "app.py").write_text("from agentteam.cli import main\nmain()\n")
    modules = release.folder / "clients" / "typescript" / "node_modules"
    if not modules.exists() and (TYPESCRIPT / "node_modules").is_dir():
        modules.symlink_to(TYPESCRIPT / "node_modules")
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    env |= {
        "PYTHONPATH": f"{release.sdk}:{tmp_path}",
        "AGENTTEAM_TEST_DATABASE_URL": database_server_url,
    }
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "--quiet", "tests/clients", "tests/web/test_sdk.py"],
        cwd=release.folder,
        env=env,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout[-8000:]
    assert "skipped" not in done.stdout or not (modules.exists() and shutil.which("node"))


@pytest.mark.private_mysql
def test_a_client_resumes_on_the_data_folder_that_the_release_filled(release, tmp_path):
    def follow(person):
        env = environment(url=person.server.url, token=person.token, workspace=person.workspace_id)
        env |= {"CLIENT_ID": "laptop", "STATE_FILE": str(tmp_path / "state.json")}
        return Follower([*release.python, release.folder / "tests/clients/follower.py"], env)

    old = ServerProcess(tmp_path, None, command=release.agentteam, admin_token=None)
    new = ServerProcess(tmp_path, None, port=old.port, admin_token=None)
    try:
        with old:
            team = Team(old)
            alice, bob, operator_token = team.add(), team.add(), old.admin_token
            room = alice.channel(bob)
            with follow(bob) as follower:
                follower.until_type("connected")
                for body in ("seen", "in hand"):
                    alice.send(room, body)
                follower.until_body("in hand")
            alice.send(room, "missed")
        with new, follow(bob.on(new)) as follower:
            assert "Migrated the schema: applied 2, 3" in new.log_text()
            assert new.admin_token == operator_token
            alice.on(new).send(room, "after")
            reports = follower.until_body("after")
        assert "snapshot" not in types(reports)
        assert heard(reports) in (["missed", "after"], ["in hand", "missed", "after"])
    finally:
        end_mysqld(new.data_dir)
