"""Whom a message tells, each member's list of those, and `hasMention`."""

from collections import Counter, defaultdict

from chaos.history import StoredMentions, StoredReading
from chaos.rules.facts import Facts, Kept


def check(facts: Facts) -> None:
    told: dict[str, list[Kept]] = defaultdict(list)
    for key, kept in facts.kept.items():
        write = facts.write_of(key, kept.message.text)
        named = [write.mention] if write and write.mention else []
        for member in kept.extras.mentions:
            told[member].append(kept)
        if kept.extras.mentions not in ([], named):
            facts.breaks("mentions", f"the text of {kept.message} names {named}")
        elif named and not kept.extras.mentions and _must_count(facts, key, named[0]):
            facts.breaks("mentions", f"{kept.message} does not tell {named}")
    for listed in facts.all(StoredMentions):
        facts.verdict.checked["mentions"] += len(listed.keys)
        wanted = Counter(
            kept.message.key
            for kept in told[listed.member]
            if listed.member in facts.scopes[kept.scope.parent or kept.scope.scope].members
        )
        if (found := Counter(listed.keys)) != wanted:
            wrong = f"lacks {list(wanted - found)[:10]} and has {list(found - wanted)[:10]}"
            facts.breaks("mentions", f"the list of {listed.member} {wrong}")
    newest = {(member, k.scope.scope): k.message.seq for member in told for k in told[member]}
    for reading in facts.all(StoredReading):
        seq = newest.get((reading.member, reading.scope), 0)
        # Otherwise it depends on whether an edit that added the mention has been read.
        if (seq > reading.read_seq or not seq) and reading.has_mention != bool(seq):
            facts.breaks("mentions", f"the newest mention is at {seq}: {reading}")


def _must_count(facts: Facts, key: str, member: str) -> bool:
    """One that was written in vain is not added by an edit that keeps it."""
    if key in facts.shaky or facts.may_be_purged(key):  # A repeat may have stored it much later.
        return False
    writes = [facts.sends.get(key), *facts.revisions.get(key, ())]
    return all(
        facts.rosters.was_in(member, write.room, write.began, write.ended)
        for write in writes
        if write and write.mention == member
    )
