"""Who has given which reaction, and the counts."""

from collections import Counter, defaultdict

from chaos.history import DELETED, Reaction, StoredReactors
from chaos.rules.facts import Facts, by_key, may_have_happened


def check(facts: Facts) -> None:
    asked = by_key(filter(may_have_happened, facts.all(Reaction)))
    given = {stored.key: stored.reactors for stored in facts.all(StoredReactors)}
    for key, (_, message) in facts.kept.items():
        if not message.reactions and key not in asked:
            continue
        facts.verdict.checked["messages with reactions"] += 1
        reactors = given.get(key, [])
        counts = message.reactions.counts if message.reactions else {}
        if Counter(reaction for _, reaction in set(reactors)) != counts:
            facts.breaks("reactions", f"{message} does not count {reactors}")
        if message.text == DELETED:
            if reactors:
                facts.breaks("reactions", f"{message} is deleted, and has {reactors}")
            continue
        outcomes = _possible_outcomes(facts, asked.get(key, []))
        for pair in {*outcomes, *reactors}:
            if (pair in reactors) not in outcomes[pair] and not facts.may_be_purged(key):
                facts.breaks("reactions", f"{key} has {reactors}, against the last word of {pair}")


def _possible_outcomes(facts: Facts, requests: list[Reaction]) -> dict[tuple[str, str], set[bool]]:
    """An attempt that got no answer may take effect after a later request."""
    outcomes: dict[tuple[str, str], set[bool]] = defaultdict(lambda: {False})
    for request in requests:
        possible = outcomes[request.member, request.reaction]
        if facts.is_firm(request):
            possible.clear()
        possible.add(request.added)
    for request in requests:
        if request.retried:
            outcomes[request.member, request.reaction].add(request.added)
    return outcomes
