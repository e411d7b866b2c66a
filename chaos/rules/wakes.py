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
    firm: set[str] = set()
    """The ids that a failover cannot have lost."""
    causes: dict[str, tuple[str, str]] = {}
    for wake in facts.all(Wake):
        cause = (wake.agent, wake.key)
        ids[cause].add(wake.delivery_id)
        # Even after a failover: the agent would take the new question for one that it has answered.
        if causes.setdefault(wake.delivery_id, cause) != cause:
            facts.breaks("wakes", f"its id was that of {causes[wake.delivery_id]}: {wake}")
        if not facts.is_doubtful(wake.asked_at, wake.at):
            firm.add(wake.delivery_id)
            if cause not in due and not facts.may_be_purged(wake.key):
                facts.breaks("wakes", f"nothing called for {wake}")
    for agent, key in due:
        facts.verdict.checked["wakes"] += 1
        # What a failover lost may have been asked again, and answered each time.
        counted = ids[agent, key] & firm or ids[agent, key]
        answers = [one for one in counted if one in facts.kept]
        if not answers or (len(counted & firm) > 1 and not facts.may_be_purged(key)):
            delivered = f"came as {sorted(ids[agent, key])}"
            facts.breaks("wakes", f"{key} for {agent} {delivered}, and has the answers {answers}")
