import os
import subprocess
from pathlib import Path

from tests.support.node import needs_node

SDK = Path(__file__).parents[2] / "clients" / "typescript"


@needs_node
def test_cursor_sync_stopping_and_refusals_in_node(team, alice):
    settings = {
        "AGENTTEAM_URL": alice.server.url,
        "AGENTTEAM_TOKEN": alice.token,
        "AGENTTEAM_WORKSPACE": alice.workspace_id,
        "SCOPE": alice.channel(),
        "MEMBER": alice.id,
        "OWNER_TOKEN": team.owner.token,
    }
    result = subprocess.run(
        ["node", SDK / "test" / "calls.mjs"],
        env=os.environ | settings,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert result.returncode == 0, result.stderr
