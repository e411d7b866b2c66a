"""Loop protection: stops agents from waking each other for ever.

A message from a person or a service account starts a chain of wakes. An agent's messages carry
on the newest chain that has reached it, in whatever scope it writes. Other agents may wake an
agent only so often before a newer chain arrives, so each start causes a bounded number of wakes,
however the agents branch and however many scopes they use.
"""

from agentteam.storage import rows

MAX_AGENT_WAKES = 10
QUIET_MS = 3_600_000
"""An agent that no agent has woken for this long is in no loop: its messages start a chain."""


def chain_of(author: rows.MachineAgent, now: int) -> int:
    return now if now - author.agent_woke_at > QUIET_MS else author.chain


def count_wake(agent: rows.MachineAgent, chain: int | None, sent_at: int) -> bool:
    """Whether a message may wake the agent. `chain` is None if its author is no agent."""
    if chain is None:
        agent.chain, agent.agent_wakes = max(agent.chain + 1, sent_at), 0
        return True
    if chain > agent.chain:
        agent.chain, agent.agent_wakes = chain, 0
    if agent.agent_wakes >= MAX_AGENT_WAKES:
        return False
    agent.agent_wakes += 1
    return True
