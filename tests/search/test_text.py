"""Folding and terms: whatever a query matches, the index must propose."""

import asyncio
import string
import sys
import time
import unicodedata
from itertools import chain, pairwise
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from agentteam.limits import pacing
from agentteam.limits.pacing import Pacer
from agentteam.search import folding, matching, packing, text
from agentteam.search.excerpts import excerpt_of
from agentteam.search.matching import Clause, Phrase, Probe, lookups_of
from agentteam.search.shelf_matches import ShelfMatches
from agentteam.search.text import prefix_key_of, split_terms, term_of, words_of
from tests.search.searching import terms_of

quick = settings(max_examples=150, deadline=None, derandomize=True, database=None)
TYPED = [*"aAcé İß-_1+#/ 北京大学ガー회의กีनीکي۱👍🏽\n，ﬁ㈱", "ｶﾞ", "e\u0301", "1️⃣", "🇺🇸"]
TYPED += ["👩\u200d💻", "/%C3%A9", "/x%20", f"<@mem_{'a' * 20}>"]
STRAY = st.sampled_from("\ufe0f\u0301\u200d") | st.characters(codec="utf-8")
MIXED = st.lists(st.sampled_from(TYPED) | STRAY).map("".join)
# Marks of many classes, what decomposes into marks, and what folding drops from between them.
MARKS = "\u0f71\u0f72\u0f73\u0f74\u0f81\u0e38\u0e48\u094d\u093c\u3099\uff9e\u0301\u0345\u0653"
MARKS += "\U0001e08f\u034f\u200d\ufdfa"


def message_of(body):
    return SimpleNamespace(body=body, extras=None)


def matches(phrase, body):
    return asyncio.run(matching.matches(message_of(body), [Clause([phrase])], [], Pacer()))


@quick
@given(st.text(string.printable + "\x01\x1c\x7f") | st.text("ac1+#/%20 "))
def test_the_quick_way_for_ascii_gives_the_same_terms(body):
    with patch.object(text, "_is_plain", lambda _: False):
        expected = list(map(split_terms, terms_of(body)))
    assert list(map(split_terms, terms_of(body))) == expected


@quick
@given(st.lists(MIXED))
def test_texts_are_hashed_together_as_they_are_alone(bodies):
    together = text.hash_texts(list(map(text.cut_up, bodies)))
    assert list(zip(*together, strict=True)) == list(map(terms_of, bodies))


@quick
@given(MIXED, MIXED, MIXED, st.booleans())
def test_a_part_matches_and_the_index_proposes_what_matches(before, part, after, is_prefix):
    assume(words_of(part))
    phrase, spaced = Phrase(part, is_prefix=is_prefix), f"{before} {part} {after}"
    assert matches(phrase, spaced)
    lookups = lookups_of([Clause([phrase])])
    for body in filter(lambda body: matches(phrase, body), (spaced, before + part + after, before)):
        stored = terms_of(body)
        for lookup in chain(*lookups):
            assert any(probe.term in stored[probe.is_key] for probe in lookup)


@quick
@given(st.text("abcя1é", min_size=1, max_size=9), st.text("abcя1", max_size=4))
def test_a_words_key_begins_with_that_of_its_prefix(prefix, rest):
    [folded] = words_of(prefix)
    key = prefix_key_of(folded)
    assert terms_of(prefix + rest)[1].startswith(key) and bool(key) == (len(prefix) >= 3)


@quick
@given(st.lists(st.sampled_from(TYPED), max_size=30).map("".join), st.integers(0, 40), st.data())
def test_a_range_holds_the_word_that_was_asked_for(body, repeats, data):
    assume(words_of(body))
    word = data.draw(st.sampled_from(words_of(body)))
    assume(words_of(word) == [word])
    body = "zzz, zzzz " * repeats + body + " zzz" * repeats
    excerpt = excerpt_of(message_of(body), [Clause([Phrase(word)])])
    assert excerpt.ranges and excerpt.text.strip("…") in body and len(excerpt.text) <= 262
    first = excerpt.ranges[0]
    assert word in " ".join(words_of("/" + excerpt.text[first.start : first.end]))
    assert all(a.end < b.start for a, b in pairwise(excerpt.ranges))


@quick
@given(st.lists(MIXED | st.text(MARKS, min_size=30, max_size=90)).map("".join))
def test_the_ways_around_slow_text_give_the_same_words(body):
    with patch.object(folding, "_order_marks", lambda run: run[0]):
        expected = words_of(body)
    assert words_of(body) == expected
    with patch.object(text, "LONG_TEXT", 0), patch.multiple(folding, LONG_TEXT=0, SHORT_TEXT=0):
        assert words_of(body) == expected


def test_every_character_that_decomposes_into_marks_counts_as_one():
    for character in map(chr, range(sys.maxunicode + 1)):
        if unicodedata.combining(unicodedata.normalize("NFKD", character)[0]):
            assert folding._MANY_MARKS.fullmatch(character * 32), ascii(character)


@pytest.mark.parametrize(
    "unit",
    ["\u0f73", "\u0f72\u0f71", "\u0f72\u0f71\u200d", "\u0f72\uff9e", "\u0f72\u034f\u0f71"],
    ids=ascii,
)
def test_a_long_run_of_marks_is_not_quadratic(unit):
    """Ten times the longest body took five minutes, and takes a fraction of a second."""
    body = "hello " + unit * (400_000 // len(unit))
    began = time.thread_time()
    assert words_of(body)[0] == "hello"
    assert time.thread_time() - began < 10


async def test_long_steps_of_many_tasks_run_one_at_a_time(monkeypatch):
    monkeypatch.setattr(pacing, "SLICE_SECONDS", 0)
    steps = []

    async def work():
        pacer = Pacer(in_background=True)
        for _ in range(3):
            await pacer.yield_if_due()
            steps.append("work")

    workers = asyncio.gather(*(work() for _ in range(10)))
    while not workers.done():
        steps.append("other")
        await asyncio.sleep(0)
    assert steps.count("work") == 30 and ("work", "work") not in pairwise(steps)


def test_a_prefix_that_ends_in_signs_asks_the_index_only_for_what_it_holds():
    terms, keys = terms_of("notepad+++")
    for lookup in chain(*lookups_of([Clause([Phrase("notepad+++", is_prefix=True)])])):
        assert any(probe.term in (keys if probe.is_key else terms) for probe in lookup)


@pytest.mark.parametrize(
    ("body", "phrase", "marked"),
    [
        ("/a%C31 b", "/a%C31", "a%C31"),  # Not UTF-8.
        ("/x/%E3%81%8B%E3%82%99/y", "が", "%E3%81%8B%E3%82%99"),  # As macOS spells it.
    ],
)
def test_a_match_in_an_escaped_path_is_marked(body, phrase, marked):
    [found] = excerpt_of(message_of(body), [Clause([Phrase(phrase)])]).ranges
    assert body[found.start : found.end] == marked


def test_a_sign_does_not_join_the_word_beside_it():
    assert words_of("Acme™ №5") == ["acme", "™", "no", "5"]
    assert matches(Phrase("acme"), "Try Acme™ today")


def test_marks_that_spell_another_word_are_kept():
    assert words_of("Ünï\u00adcode ＡＢＣ שָׁלוֹם İZMİR") == ["unicode", "abc", "שלום", "izmir"]
    for one, other in (("が", "か"), ("काम", "कम"), ("한", "하")):
        assert not matches(Phrase(other), one)


WORD = st.integers(0, 20).map("w{:02}".format)
BLOCK = st.lists(st.tuples(WORD, WORD), min_size=1, max_size=packing.BLOCK_DOCS)


@quick
@given(st.lists(st.lists(BLOCK, min_size=1, max_size=4), min_size=1, max_size=4))
def test_shelves_name_exactly_the_blocks_where_one_message_holds_the_words(homes):
    shelves, held = {}, {}
    for home, blocks in enumerate(homes):
        parts = [b""] * packing.PARTS
        for place, bodies in enumerate(blocks):
            block = home * packing.SHELF_BLOCKS + 2 * place
            docs = [packing.Doc("", n, block, *terms_of(" ".join(b))) for n, b in enumerate(bodies)]
            parts = [a + b for a, b in zip(parts, packing.shelf_entries(block, docs), strict=True)]
            held[str(home), block] = bodies
        shelves[str(home), home] = parts

    def passing(*lookups):
        matches = ShelfMatches(list(shelves))
        for lookup in lookups:
            for probe in lookup:
                part = packing.part_of(probe.term, is_key=probe.is_key)
                matches.add(probe, [(*key, parts[part]) for key, parts in shelves.items()])
            matches.narrow()
        assert all(list(period) == [block, block] for _, block, period in matches.blocks())
        return {(home, block) for home, block, _ in matches.blocks()}

    def where(holds):
        return {key for key, bodies in held.items() if holds(bodies)}

    assert passing([Probe(text.ANY_TERM)]) == set(held)
    for one, other in [("absent", "w00"), *next(iter(held.values()))[:3]]:
        key, other_key = (Probe(text.key_of(word), is_key=True) for word in (one, other))
        term, other_term = Probe(term_of(one)), Probe(term_of(other))
        has_one = where(lambda bodies, one=one: any(one in body for body in bodies))
        has_other = where(lambda bodies, other=other: any(other in body for body in bodies))
        together = where(lambda bodies, a=one, b=other: any({a, b} <= {*x} for x in bodies))
        assert passing([key]) == passing([term]) == has_one
        assert passing([key], [other_key]) == together
        assert passing([key], [other_term]) == passing([term], [other_key]) == has_one & has_other
        assert passing([term, other_key]) == has_one | has_other
        assert all(passing([Probe(key.term[:n], is_key=True)]) >= has_one for n in (2, 3))
