"""Comparing a query's words with a message, and what to ask the index for them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from agentteam.limits.pacing import Pacer
from agentteam.mentions import mentions
from agentteam.search.content import texts_of
from agentteam.search.text import (
    Term,
    is_unspaced,
    key_of,
    pieces_of,
    prefix_key_of,
    term_of,
    words_of,
)
from agentteam.storage import rows

MAX_LOOKUPS = 16
"""The rest of a query is only compared with the proposed bodies."""
MAX_ALTERNATIVES = 8


class Probe(NamedTuple):
    term: Term
    is_key: bool = False
    """Whether it is a prefix key, or the start of one."""


Lookup = tuple[Probe, ...]
"""A message must have one of these."""


class Lookups(NamedTuple):
    """A message must pass all. The first ones are the most likely to rule it out."""

    current: Sequence[Lookup] = ()
    outdated: Sequence[Lookup] = ()
    """For an index that still awaits its rebuild."""
    on_shelves: Sequence[Lookup] = ()
    """In place of `current`. A shelf names the messages that have a key but only the blocks that
    have a term, so several words are looked up by their keys."""


def any_of(pieces: Sequence[str]) -> list[Lookup]:
    is_few = 0 < len(pieces) <= MAX_ALTERNATIVES
    return [tuple(Probe(term_of(piece)) for piece in pieces)] if is_few else []


def line_of(words: Sequence[str]) -> str:
    return f" {' '.join(words)} "


class Phrase:
    """Words in a row, of which the last may be only the start of one."""

    def __init__(self, text: str, *, is_prefix: bool = False) -> None:
        self._text = text
        self.words = words = words_of(text)
        self.is_prefix = is_prefix and bool(words) and not is_unspaced(words[-1])
        start = 1 if words and is_unspaced(words[0]) else 0
        end = -1 if words and (is_prefix or is_unspaced(words[-1])) else None
        self.needle = line_of(words)[start:end]

    def spans(self, line: str) -> Iterator[tuple[int, int]]:
        needle, at = self.needle, 0
        while (at := line.find(needle, at)) >= 0:
            start, at = at + needle.startswith(" "), at + len(needle.rstrip(" "))
            yield start, line.index(" ", at) if self.is_prefix else at

    def probes(self, *, by_key: bool) -> dict[Probe, int]:
        """Each with a length, since long words tend to be rare."""
        found = _probes(self.words[: -1 if self.is_prefix else None], by_key=by_key)
        for piece in pieces_of(self.words[-1]) if self.is_prefix else ():
            if key := prefix_key_of(piece):
                found[Probe(key, is_key=True)] = len(self.words[-1])
        return found

    def outdated_probes(self) -> list[dict[Probe, int]]:
        """By the spelling of today and that of the first index, which had no look-alikes, no
        prefix keys, no signs and no whole emoji."""
        return [
            _probes([w for w in words[: -1 if self.is_prefix else None] if _is_in_every_index(w)])
            for words in (self.words, words_of(self._text, look_alikes=False))
        ]


def _is_in_every_index(word: str) -> bool:
    return word[0].isalnum() and word[-1] not in "+#\u20e3" and word != "\u2139"


def _probes(words: Sequence[str], *, by_key: bool = False) -> dict[Probe, int]:
    found = {}
    for word in words:
        is_key = by_key and word[0].isalnum() and not is_unspaced(word)
        for piece in pieces_of(word):
            found[Probe(key_of(piece) if is_key else term_of(piece), is_key)] = len(piece.encode())
    return found


@dataclass(frozen=True)
class Clause:
    """Holds if one of the phrases occurs, or one of the members is mentioned."""

    phrases: Sequence[Phrase]
    member_ids: frozenset[str] = frozenset()

    def lookups(self, *, outdated: bool, by_key: bool) -> dict[Lookup, int]:
        if len(self.member_ids) > MAX_ALTERNATIVES:
            return {}
        ways = [_probes([member_id], by_key=by_key) for member_id in sorted(self.member_ids)]
        for phrase in self.phrases:
            ways += phrase.outdated_probes() if outdated else [phrase.probes(by_key=by_key)]
        if not all(ways):
            return {}
        shared = {(p,): length for p, length in ways[0].items() if all(p in way for way in ways)}
        longest = dict(max(way.items(), key=lambda item: item[1]) for way in ways)
        return shared | {tuple(longest): min(longest.values())}


def lookups_of(
    clauses: Sequence[Clause], labels: Sequence[Lookup] = (), new_labels: Sequence[Lookup] = ()
) -> Lookups:
    """An outdated index lacks `new_labels`."""

    def ordered(*, outdated: bool = False, by_key: bool = False) -> list[Lookup]:
        found: dict[Lookup, int] = {}
        for clause in clauses:
            found |= clause.lookups(outdated=outdated, by_key=by_key)
        words = sorted(found, key=lambda lookup: (-found[lookup], lookup))[:MAX_LOOKUPS]
        return [*words[:1], *labels, *(() if outdated else new_labels), *words[1:]]

    current, by_key = ordered(), ordered(by_key=True)
    has_several = sum(lookup[0].is_key for lookup in by_key) > 1
    return Lookups(current, ordered(outdated=True), by_key if has_several else current)


async def matches(
    message: rows.ScopeMessage, wanted: Sequence[Clause], unwanted: Sequence[Clause], pacer: Pacer
) -> bool:
    if not wanted and not unwanted:
        return True
    # Two spaces part the body from a file's name, and no phrase has two.
    line = "".join([line_of(words_of(text)) for text in texts_of(message)])
    mentioned = mentions(message.body)
    for clauses, expected in ((wanted, True), (unwanted, False)):
        for clause in clauses:
            await pacer.yield_if_due()
            holds = any(phrase.needle in line for phrase in clause.phrases)
            if (holds or not mentioned.isdisjoint(clause.member_ids)) != expected:
                return False
    return True
