"""Once the index has caught up, a search finds exactly the messages that have the word.
`sightings` checks the results of the searches before that."""

from collections import Counter

from chaos.history import StoredMatches
from chaos.rules.facts import Facts


def check(facts: Facts) -> None:
    for matches in facts.all(StoredMatches):
        facts.verdict.checked["search results"] += len(matches.keys)
        wanted = Counter(
            key
            for key, kept in facts.kept.items()
            if (write := facts.write_of(key, kept.message.text)) and write.has_word
        )
        found = Counter(matches.keys)
        for key in wanted - found:
            facts.breaks("search", f"{facts.kept[key].message} is not found")
        for key in found - wanted:
            facts.breaks("search", f"{key} is found twice, or without the word")
