import random

import pytest

from agentteam.agents.chains import MAX_AGENT_WAKES, QUIET_MS, chain_of, count_wake
from agentteam.storage import rows
from tests.agents.kit import texts


def converse(daemon, agents, answer, marker):
    """Answer every delivery until none is left. Returns how many there were."""
    total = 0
    while deliveries := daemon.before(marker()):
        for delivery in deliveries:
            answer(agents[delivery["agentMemberId"]], delivery)
        total += len(deliveries)
        assert total < 100, "the loop does not end"
    return total


@pytest.mark.parametrize("where", ["one scope", "threads", "new scopes"])
def test_a_loop_ends_and_a_person_starts_it_again(alice, machine, where):
    ping, pong, idle = machine.agent("ping"), machine.agent("pong"), machine.agent("idle")
    room, aside = alice.channel(ping, pong), alice.dm(idle)

    def answer(agent, delivery):
        body = f"<@{ping.id}> <@{pong.id}>"
        if where == "threads":
            agent.reply(agent.send(room, "root"), body)
        else:
            agent.send(room if where == "one scope" else agent.channel(ping, pong), body)

    with machine.daemon() as daemon:
        for _ in range(2 if where == "one scope" else 1):
            alice.send(room, f"<@{ping.id}>")
            agents = {ping.id: ping, pong.id: pong}
            # The marker goes to the same machine, so it comes after whatever was queued before.
            total = converse(daemon, agents, answer, lambda: alice.send(aside, "marker"))
            assert total == 1 + 2 * MAX_AGENT_WAKES


def test_an_agent_that_nobody_answers_may_hand_out_any_number_of_tasks(alice, machine):
    lead, worker = machine.agent("lead"), machine.agent("worker")
    dm, tasks = lead.dm(worker), [f"task {n}" for n in range(MAX_AGENT_WAKES + 5)]
    for task in tasks:
        lead.send(dm, task)
    with machine.daemon() as daemon:
        assert texts(daemon.before(lead.send(dm, "last"))) == tasks


@pytest.mark.parametrize("seed", range(50))
def test_any_web_of_agents_falls_silent(seed):
    rng, now = random.Random(seed), 10 * QUIET_MS
    agents = [rows.MachineAgent("machine", str(n), 0, 0, 0) for n in range(rng.randint(2, 8))]
    pending, wakes = [(agents[0], None, now)], 0
    while pending:
        agent, chain, sent_at = pending.pop(rng.randrange(len(pending)))
        now += rng.randint(0, 600_000)
        if not count_wake(agent, chain, sent_at):
            continue
        if chain is not None:
            agent.agent_woke_at = now
        wakes += 1
        assert wakes <= 1 + len(agents) * MAX_AGENT_WAKES
        others = [other for other in agents if other is not agent]
        targets = rng.sample(others, rng.randint(1, len(others)))
        pending += [(target, chain_of(agent, now), now) for target in targets]
    assert wakes > MAX_AGENT_WAKES
