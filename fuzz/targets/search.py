"""Search: what a query means, and cutting a message into words, terms and an excerpt."""

import asyncio
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from random import Random
from typing import NamedTuple

import msgspec

from agentteam.errors import BadRequest
from agentteam.search import excerpts
from agentteam.search.directory import Directory, Names
from agentteam.search.folding import LONG_TEXT
from agentteam.search.matching import MAX_LOOKUPS, Clause, Phrase, line_of, lookups_of
from agentteam.search.query import ParsedQuery, Parser
from agentteam.search.syntax import items_of
from agentteam.search.text import cut_up, hash_texts, split_terms, words_of
from agentteam.storage import rows
from agentteam.wire.search import MAX_QUERY_CHARACTERS, Excerpt, SearchQuery
from fuzz.shapes import Text, text_of
from fuzz.target import Target
from fuzz.targets.samples import ADA, ME, MEMBER, SCOPE, WORKSPACE

_runner = cache(asyncio.Runner)


class _FixedNames(Directory):
    def __init__(self) -> None:
        pass

    async def members(self) -> Names:
        return {("ada", "lovelace"): {ADA}, ("ada",): {ME}}

    async def channels(self, home_ids: Sequence[str]) -> Names:
        return {("release", "notes"): {SCOPE}}

    async def dms_with(self, home_ids: Sequence[str], member_ids: frozenset[str]) -> set[str]:
        return {SCOPE}


async def _visible_homes() -> tuple[Sequence[str], bool]:
    return [SCOPE], True


def _parse_query(data: bytes) -> ParsedQuery:
    query = SearchQuery(text_of(data), time_zone="Pacific/Kiritimati")
    parser = Parser(_FixedNames(), MEMBER, query, _visible_homes)
    return _runner().get_loop().run_until_complete(parser.parse())


def _check_query(data: bytes, parsed: ParsedQuery) -> None:
    typed = text_of(data)
    assert -(2**63) < parsed.first <= parsed.last < 2**63
    assert parsed.wanted or parsed.has_filters, "it would match every message"
    assert len(lookups_of(parsed.wanted).current) <= MAX_LOOKUPS
    kept = "".join(item.typed for item in items_of(typed))
    assert [*filter(str.isalnum, kept)] == [*filter(str.isalnum, typed)], "a letter was dropped"
    for clause in (*parsed.wanted, *parsed.unwanted):
        for phrase in clause.phrases:
            assert next(phrase.spans(line_of(phrase.words)), None), "it does not find itself"


QUERY = Target(
    _parse_query,
    _check_query,
    Text(
        [
            'release "notes of" migrat* -draft -"old one" ‘single’ 27" 中文 c++ a%20b',
            f"from:Ada Lovelace -from:me in:#release notes in:@ada @ada <@{ADA}> in:{SCOPE}",
            "after:2026-12 before:2027/01/31 -before:2020 has:file -has:links error in: main",
            "after:0001-01-01T00:00+23:59 before:9999-12-31 -after:today",
        ],
        [
            *"\"'“”«»《-−@＠*＊:：#%.+/TZW ",
            *("from:", "in:", "before:", "after:", "has:", "in: ", "me", "ada", "file", ADA),
            *("2027", "9999", "0001", "-12", "-02-30", "T24:00", "yesterday", "%ff", "%00"),
        ],
    ),
    refusals=(BadRequest,),
    usual_bytes=MAX_QUERY_CHARACTERS // 12,
)


class _Cut(NamedTuple):
    words: list[str]
    terms: bytes
    keys: bytes
    phrase: Phrase
    """Of a part of the text."""
    excerpt: Excerpt


def _message(body: str) -> rows.ScopeMessage:
    fields = dict.fromkeys(rows.ScopeMessage.__struct_fields__)
    return msgspec.structs.replace(rows.ScopeMessage(**fields), body=body, workspace_id=WORKSPACE)  # type: ignore[arg-type]


def _cut_text(data: bytes) -> _Cut:
    text, random = text_of(data), Random(data[:100])
    start = random.randint(0, len(text))
    phrase = Phrase(text[start : start + random.randint(1, 12)], is_prefix=random.random() < 0.3)
    [terms], [keys] = hash_texts([cut_up(text)])
    excerpt = excerpts.excerpt_of(_message(text), [Clause([phrase])] if phrase.words else [])
    return _Cut(words_of(text), terms, keys, phrase, excerpt)


def _check_text(data: bytes, cut: _Cut) -> None:
    text, phrase, excerpt = text_of(data), cut.phrase, cut.excerpt
    assert all(word and " " not in word for word in cut.words)
    if "%" not in text:  # An accent on an escape's digit makes it no escape.
        assert words_of(unicodedata.normalize("NFD", text)) == cut.words, (
            "accents' spelling matters"
        )
    assert len(excerpt.text) <= excerpts.LENGTH + excerpts.SLACK + 2
    assert excerpt.text.strip("…") in text
    edges = [edge for found in excerpt.ranges for edge in (found.start, found.end)]
    assert all(low < high for low, high in pairwise([-1, *edges, len(excerpt.text) + 1]))
    line = line_of(cut.words)
    if phrase.words and phrase.needle in line:
        terms, keys = split_terms(cut.terms), split_terms(cut.keys)
        # The `mem_` of an id is not indexed, so that `mem*` does not find every mention.
        is_of_id = phrase.is_prefix and phrase.words[-1] == "mem"
        for probe in () if is_of_id else phrase.probes(by_key=False) | phrase.probes(by_key=True):
            held = any(key.startswith(probe.term) for key in (keys if probe.is_key else terms))
            assert held, "the index would not propose a message that matches"
        assert excerpt.ranges or len(line) > LONG_TEXT // 2, "a match is not marked"


TEXT = Target(
    _cut_text,
    _check_text,
    Text(
        [
            f"Deploy user_id v1.2 in c++ and C#, notepad++ <@{ADA}> https://a.example/caf%C3%A9%20x",
            "Crème brûlée STRASSE ﬁn ｆｕｌｌ №5 中文搜索 ภาษาไทย 한국어 שָׁלוֹם كِتاب",
            "👍🏽 👨\u200d👩\u200d👧 🇫🇷 1\ufe0f\u20e3 ™ " + "many words " * 30,
        ],
        [
            *"+#_/%c1 \u1100\u1161\u11a8\uff9e\u0f73\u20e3ｶ™ℹ",
            "++",
            "mem_",
            ADA,
            "%C3",
            "%A9",
            "%2B",
        ],
    ),
)
