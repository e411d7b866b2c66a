"""The part of a message that shows why it was found, and the ranges in it that matched."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, islice
from urllib.parse import unquote

import regex

from agentteam.search.content import texts_of
from agentteam.search.folding import EMOJI, LONG_TEXT, PATH, fold_each, unescape_links
from agentteam.search.matching import Clause, Phrase, line_of
from agentteam.search.text import MEMBER_ID, WORD
from agentteam.storage import rows
from agentteam.wire.search import Excerpt, TextRange

LENGTH = 240
LEAD = 60
"""Characters before the first match."""
SLACK = 20
"""How far an end moves to fall between words."""
MAX_HITS = 300
"""Of one phrase in one text."""
MAX_STARTS = 20

# What folds by itself as it does among its neighbours: a character as its reader sees it.
_CHARACTER = (
    rf"{EMOJI}|.[\p{{M}}\p{{Default_Ignorable_Code_Point}}\p{{hst=V}}\p{{hst=T}}\uff9e\uff9f]*+"
)
_ESCAPED = regex.compile(r"%[c-fC-F]\p{AHex}(?:%[89abAB]\p{AHex})*+|%\p{AHex}{2}")
_characters = regex.compile(_CHARACTER, regex.DOTALL).findall
_UNCUT = regex.compile(rf"<@{MEMBER_ID}>|\X")

Hit = tuple[int, int, int]
"""Where it starts and ends, and which clause it is of."""


def _typed_places(text: str) -> list[int]:
    """Where each character of `unescape_links(text)` begins in the text, and where that ends."""
    places: list[int] = []
    done = 0
    for path in PATH.finditer(text):
        for escaped in _ESCAPED.finditer(text, *path.span()) if "%" in path[0] else ():
            start = escaped.start()
            places += range(done, start)
            places += range(start, start + 3 * len(unquote(escaped[0])), 3)  # Several if not UTF-8.
            done = escaped.end()
    return [*places, *range(done, len(text) + 1)]


class _Folded:
    """A text's words, and the way back from a place among them to a place in the text."""

    def __init__(self, text: str) -> None:
        self._origins: Sequence[int] = range(len(text) + 1)
        self._places: Sequence[int] = self._origins
        folded = text.lower() if text.isascii() and "%" not in text else self._align(text)
        words = list(WORD.finditer(folded, endpos=LONG_TEXT))
        self.words = [word[0] for word in words]
        self.line = line_of(self.words)
        self._starts = [word.start() for word in words]
        self._line_starts = list(accumulate([len(word) + 1 for word in self.words], initial=1))

    def _align(self, text: str) -> str:
        characters = _characters(unescape_links(text))
        folded = fold_each(characters)
        self._origins = list(accumulate(map(len, characters), initial=0))
        if "%" in text:
            self._origins = list(map(_typed_places(text).__getitem__, self._origins))
        self._places = list(accumulate(map(len, folded), initial=0))
        return "".join(folded)

    def _character_at(self, in_line: int) -> int:
        word = bisect_right(self._line_starts, in_line) - 1
        place = self._starts[word] + in_line - self._line_starts[word]
        return bisect_right(self._places, place) - 1

    def find(self, phrase: Phrase) -> list[tuple[int, int]]:
        origins, at = self._origins, self._character_at
        spans = islice(phrase.spans(self.line), MAX_HITS)
        return [(origins[at(start)], origins[at(end - 1) + 1]) for start, end in spans]


def _hits(text: str, clauses: Sequence[Clause]) -> list[Hit]:
    folded, hits = _Folded(text), set()
    for n, clause in enumerate(clauses):
        named = clause.member_ids.intersection(folded.words) if clause.member_ids else ()
        for phrase in (*clause.phrases, *map(Phrase, named)):
            for start, end in folded.find(phrase):
                is_mention = text.endswith("<@", 0, start) and text.startswith(">", end)
                hits.add((start - 2, end + 1, n) if is_mention else (start, end, n))
    return sorted(hits)


def _best_hit(hits: list[Hit]) -> tuple[int, Hit]:
    """The first one that the most clauses follow closely, and their number."""

    def clauses_from(hit: Hit) -> int:
        near = hits[bisect_left(hits, hit) : bisect_left(hits, (hit[0] + LENGTH - LEAD - SLACK,))]
        return len({clause for _, _, clause in near})

    firsts = {hit[2]: hit for hit in reversed(hits)}
    best = max(sorted({*hits[:MAX_STARTS], *firsts.values()}), key=clauses_from, default=(0, 0, 0))
    return clauses_from(best), best


def _cut_near(text: str, at: int) -> int:
    """At or a little before `at`: between words if it can, and never within an emoji or a
    mention."""
    if not 0 < at < len(text):
        return max(0, min(at, len(text)))
    space = max(text.rfind(gap, max(0, at - SLACK), at + 1) for gap in " \n")
    if space >= 0:
        return space
    pieces = _UNCUT.finditer(text, max(0, at - LEAD), at + LEAD)
    return max(piece.start() for piece in pieces if piece.start() <= at)


def _excerpt(text: str, hits: list[Hit], first: Hit) -> Excerpt:
    start = _cut_near(text, min(first[0] - LEAD, len(text) - LENGTH))
    end = len(text) if len(text) - start <= LENGTH + SLACK else _cut_near(text, start + LENGTH)
    before, after = "…" if start else "", "…" if end < len(text) else ""
    shift = len(before) - start
    ranges: list[TextRange] = []
    for low, high, _ in hits:
        low, high = max(low, start) + shift, min(high, end) + shift  # noqa: PLW2901
        if low >= high:
            continue
        if ranges and low <= ranges[-1].end:
            ranges[-1] = TextRange(ranges[-1].start, max(high, ranges[-1].end))
        else:
            ranges.append(TextRange(low, high))
    return Excerpt(before + text[start:end] + after, ranges)


def excerpt_of(message: rows.ScopeMessage, clauses: Sequence[Clause]) -> Excerpt:
    """From the body, or from a file's name if more of the query is there."""
    choices = []
    for text in [text for text in texts_of(message) if text.strip()] or [""]:
        hits = _hits(text, clauses) if clauses else []
        choices.append((*_best_hit(hits), text, hits))
    _, first, text, hits = max(choices, key=lambda choice: choice[0])
    return _excerpt(text, hits, first)
