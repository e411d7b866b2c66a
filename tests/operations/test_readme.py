"""Each reader's path from the README, run as it is written there."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from agentteam.cli.options import DEFAULT_URL
from testkit.process import Process
from testkit.server import ServerProcess, environment
from testkit.waiting import eventually
from tests.support.team import Person, call

ROOT = Path(__file__).parents[2]
README = (ROOT / "README.md").read_text()
PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def script_under(heading, replacements=()):
    section = README.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    script = "".join(re.findall(r"```sh\n(.*?)```", section, re.DOTALL))
    assert script
    for written, here in dict(replacements).items():
        assert written in script
        script = script.replace(written, str(here))
    return script


def in_bash(process, script, **settings):
    process.command = ["bash", "-euo", "pipefail", "-c", script]
    process.env = environment(**settings) | {"PATH": PATH, "NO_PROXY": "*", "no_proxy": "*"}
    return process


@pytest.mark.skipif(shutil.which("curl") is None, reason="curl is not installed")
def test_a_client_and_an_agent(server, tmp_path):
    (tmp_path / "admin-token").write_text(server.admin_token)
    here = {
        "source .venv/bin/activate": "",
        DEFAULT_URL: server.url,
        "~/.local/share/agentteam": ".",
        "python -c '\n": "echo $AGENTTEAM_TOKEN $S >made.new; mv made.new made; python -c '\n",
    }
    script = script_under("Write a client or an agent", here)
    shell = in_bash(Process(tmp_path / "log"), script, url=server.url)
    shell.launch()
    try:
        eventually(lambda: (tmp_path / "made").exists() or not shell.running)
        assert shell.running, shell.log_text()
        token, path = (tmp_path / "made").read_text().split()
        _, _, workspace_id, _, general = path.split("/")
        me = Person(server, token, None, workspace_id)
        [ada] = [member for member in me.get("/members")["members"] if member["kind"] == "agent"]
        question = me.send(general, f"<@{ada['memberId']}> hi")["body"]
        eventually(lambda: len(me.history(general)) == 3)
        assert [m["body"] for m in me.history(general)] == ["hello", question, "You said: @Ada hi"]
    finally:
        shell.stop()


def test_reviewing_the_sql():
    script = script_under("Review the SQL", {"make": "make --old-file=setup BIN=$0"})
    command = ["bash", "-c", script, Path(sys.executable).parent]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def test_operating(database_url, tmp_path):
    server = ServerProcess(tmp_path, None)
    here = {
        "mysql://user:password@host:4000/chat": shlex.quote(database_url),
        "agentteam serve --port 8000": f"exec agentteam serve --port {server.port}",
    }
    with in_bash(server, script_under("Operate it", here), data_dir=tmp_path / "data"):
        assert call(server, None, "GET", "/healthz").status_code == 200
    assert (tmp_path / "chat.sql.gz").stat().st_size > 1_000
