"""Deliveries to agents. In these runs a message wakes one by a mention or by its decision."""

from collections import defaultdict

from chaos.history import Agent, Wake
from chaos.rules.facts import Facts


def check(facts: Facts) -> None:
    agents = {agent.member for agent in facts.all(Agent)}
    due = {
        (agent, key)
        for key, kept in facts.kept.items()
        if kept.message.extras
        for agent in ([kept.message.author] if kept.extras.decision else kept.extras.mentions)
        if agent in agents
    }
    ids: dict[tuple[str, str], set[str]] = defaultdict(set)
    causes: dict[str, tuple[str, str]] = {}
    for wake in facts.all(Wake):
        cause = (wake.agent, wake.key)
        ids[cause].add(wake.delivery_id)
        # Even after a failover: the agent would take the new question for one that it has answered.
        if causes.setdefault(wake.delivery_id, cause) != cause:
            facts.breaks("wakes", f"its id was that of {causes[wake.delivery_id]}: {wake}")
        is_excused = facts.is_doubtful(wake.asked_at, wake.at) or facts.may_be_purged(wake.key)
        if cause not in due and not is_excused:
            facts.breaks("wakes", f"nothing called for {wake}")
    for agent, key in due:
        facts.verdict.checked["wakes"] += 1
        answers = [one for one in ids[agent, key] if one in facts.kept]
        if len(answers) != 1 or (len(ids[agent, key]) > 1 and key not in facts.shaky):
            delivered = f"came as {sorted(ids[agent, key])}"
            facts.breaks("wakes", f"{key} for {agent} {delivered}, and has the answers {answers}")
