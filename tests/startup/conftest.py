import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from testkit.server import AGENTTEAM, ServerProcess, environment
from tests.startup.private import end_mysqld


@pytest.fixture
def agentteam(tmp_path):
    """Runs a command to its end, with settings as keywords."""

    def run(*arguments, **settings):
        return subprocess.run(
            [*AGENTTEAM, *map(str, arguments)],
            env=environment(**{"data_dir": tmp_path / "data"} | settings),
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )

    return run


@pytest.fixture
def refusal(agentteam):
    """Runs a command that must fail with one line, and returns the line."""

    def run(*arguments, **settings):
        result = agentteam(*arguments, **settings)
        assert (result.returncode, result.stdout) == (1, ""), result.stderr
        assert len(result.stderr.splitlines()) == 1, result.stderr
        assert result.stderr.startswith("agentteam: ")
        return result.stderr

    return run


@pytest.fixture
def private_server(tmp_path):
    """A server given no database and no token, not yet started, in an awkward data folder."""
    data_dir = tmp_path / "团队 data's; 100%: é" / ("long" * 30)
    server = ServerProcess(tmp_path, None, data_dir=data_dir, admin_token=None)
    yield server
    server.stop(signal.SIGTERM)
    end_mysqld(data_dir)
    for link in Path("/tmp").glob("agentteam-*/*.sock"):  # left by killed servers
        if link.resolve().is_relative_to(data_dir.resolve()):
            shutil.rmtree(link.parent)
