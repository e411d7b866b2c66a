"""Read positions, and what they make unread."""

from collections import defaultdict

from chaos.history import DELETED, Mark, StoredDots, StoredReactors, StoredReading
from chaos.rules.facts import Facts, may_have_happened


def check(facts: Facts) -> None:
    marks: dict[tuple[str, str], list[Mark]] = defaultdict(list)
    for mark in filter(may_have_happened, facts.all(Mark)):
        marks[mark.member, mark.scope].append(mark)
        if facts.is_firm(mark) and mark.read_seq < mark.seq and mark.key not in facts.shaky:
            facts.breaks("read_state", f"it did not get there: {mark}")
    has_read_all = {dots.member for dots in facts.all(StoredDots) if dots.has_read_all}
    reacted_to = {
        (kept.message.author, kept.scope.scope)
        for stored in facts.all(StoredReactors)
        if stored.reactors and (kept := facts.kept.get(stored.key))
    }
    unread = set()
    for reading in facts.all(StoredReading):
        facts.verdict.checked["read positions"] += 1
        place = (reading.member, reading.scope)
        if reading.member in has_read_all:
            if reading.has_unread:
                facts.breaks("read_state", f"everything was marked read: {reading}")
        else:
            _check_position(facts, reading, marks[place])
        _check_flag(facts, reading, has_reactions=place in reacted_to)
        if reading.has_unread:
            unread.add(reading.member)
    for dots in facts.all(StoredDots):
        if set(dots.dots) != {dots.member in unread}:
            facts.breaks("read_state", f"a red dot does not follow from the scopes: {dots}")


def _check_position(facts: Facts, reading: StoredReading, marks: list[Mark]) -> None:
    stored = facts.scopes.get(reading.scope)
    joined_at = stored.members.get(reading.member, 1) - 1 if stored else 0
    lowest = max([joined_at, *(mark.read_seq for mark in marks if facts.is_firm(mark))])
    highest = max([joined_at, *(mark.seq for mark in marks)])
    if not lowest <= reading.read_seq <= highest:
        facts.breaks("read_state", f"{reading} should be from {lowest} to {highest}")


def _check_flag(facts: Facts, reading: StoredReading, *, has_reactions: bool) -> None:
    if (stored := facts.scopes.get(reading.scope)) is None:
        facts.breaks("read_state", f"there is no such scope: {reading}")
        return
    later = stored.messages[max(0, reading.read_seq - stored.floor) :]
    must = reading.has_mention or any(
        m.author != reading.member and m.text != DELETED for m in later
    )
    if reading.has_unread != must and (must or not has_reactions):
        facts.breaks("read_state", f"hasUnread should be {must}: {reading}")
