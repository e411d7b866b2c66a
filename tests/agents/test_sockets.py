"""How many daemon sockets a process holds, and for how long."""

from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from websockets.exceptions import InvalidStatus

from agentteam.agents.service import MAX_MACHINE_SOCKETS
from testkit.waiting import eventually
from tests.agents.kit import Machine
from tests.support.team import Team

TCP_TABLE = Path("/proc/net/tcp")
KEEPALIVE_TIMER = "02:"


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


@pytest.mark.skipif(not TCP_TABLE.exists(), reason="needs Linux's table of TCP sockets")
def test_the_kernel_watches_an_idle_daemon(machine):
    with machine.daemon() as daemon:
        ends = [daemon.socket.remote_address, daemon.socket.local_address]
        ports = [f"{port:04X}" for _, port in ends]

        def timer():
            table = [line.split() for line in TCP_TABLE.read_text().splitlines()]
            return next(row[5] for row in table if [row[1][-4:], row[2][-4:]] == ports)

        eventually(lambda: timer().startswith(KEEPALIVE_TIMER))
