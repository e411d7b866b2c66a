"""How many daemon sockets a process holds."""

from contextlib import ExitStack, suppress

import pytest
from websockets.exceptions import InvalidStatus

from agentteam.agents.service import MAX_MACHINE_SOCKETS
from testkit.waiting import eventually
from tests.agents.kit import Machine
from tests.support.team import Team


def opens(machine):
    with suppress(InvalidStatus), machine.daemon():
        return True
    return False


def test_daemon_sockets_are_capped_for_the_machine_and_the_process(start_server):
    owner = Team(start_server(max_sockets=MAX_MACHINE_SOCKETS + 1)).owner
    greedy, other = Machine(owner, "greedy"), Machine(owner, "other")
    with ExitStack() as held:
        for _ in range(MAX_MACHINE_SOCKETS):
            held.enter_context(greedy.socket())
        with pytest.raises(InvalidStatus, match="429"):
            greedy.socket()
        held.enter_context(other.daemon())
        for connect in (other.socket, owner.device):
            with pytest.raises(InvalidStatus, match="503"):
                connect()
    eventually(lambda: opens(greedy))
