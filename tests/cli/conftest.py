import json

import pytest
from typer.testing import CliRunner

from agentteam.cli import cli


@pytest.fixture
def run(server, tmp_path):
    """Runs a command in this process, on a computer that holds the operator's token in a file."""
    (tmp_path / "admin-token").write_text(server.admin_token + "\n")

    def invoke(*words, stdin=None, **variables):
        given = {"url": server.url, "data_dir": str(tmp_path), **variables}
        env = dict.fromkeys(["AGENTTEAM_ADMIN_TOKEN", "AGENTTEAM_TOKEN", "AGENTTEAM_WORKSPACE"])
        env |= {f"AGENTTEAM_{name.upper()}": value for name, value in given.items()}
        result = CliRunner().invoke(cli, words, stdin, env, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        if "--json" in words:
            return [json.loads(line) for line in result.stdout.splitlines()]
        return result.stdout

    return invoke
