import os
import pty
import subprocess

import pytest

from agentteam.errors import CommandError
from testkit.server import AGENTTEAM, environment
from tests.agents.kit import Machine
from tests.erasure.user_kit import finished


def erase_at_a_terminal(person, typed):
    env = environment(url=person.server.url, admin_token=person.server.admin_token)
    keyboard, terminal = pty.openpty()
    os.write(keyboard, typed.encode() + b"\n")
    try:
        command = [*AGENTTEAM, "user", "erase", person.user_id]
        return subprocess.run(
            command,
            stdin=terminal,
            env=env,
            capture_output=True,
            text=True,
            timeout=30,
            check=False,
        )
    finally:
        os.close(keyboard)
        os.close(terminal)


def test_it_says_how_much_will_go_and_needs_the_name(run, team):
    owner = team.owner
    owner.patch(f"/api/v1/users/{owner.user_id}", name="Zoë Ng")
    owner.send(owner.channel(), "hello")
    Machine(owner, "build box")
    with pytest.raises(CommandError, match="at a terminal, or give --yes"):
        run("user", "erase", owner.user_id, stdin="Zoë Ng\n")
    refused = erase_at_a_terminal(owner, "Zoe")
    assert refused.returncode == 1
    for said in (
        'the user "Zoë Ng" for good: 1 message, 0 files, 0 reactions, 1 membership.',
        f"{owner.workspace_id} will have no owner",
        'The machine "build box"',
        "nothing was deleted: that is not the name",
    ):
        assert said in refused.stderr
    assert owner.snapshot()
    assert erase_at_a_terminal(owner, "  zoë  NG ").returncode == 0
    assert finished(team.server, owner.user_id)["counts"]["messages"] == 1


def test_it_can_wait_and_be_looked_up(run, alice):
    [done] = run("user", "erase", f" {alice.user_id} ", "--yes", "--wait", "--json")
    assert (done["state"], done["counts"]) == ("done", {"memberships": 1})
    assert done in run("erasure", "list", "--json")
    assert run("erasure", "show", alice.user_id).endswith("\tdone\t1 membership\n")
    run("erasure", "forget", alice.user_id)
    assert done not in run("erasure", "list", "--json")
