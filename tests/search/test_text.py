"""Folding and terms: whatever a query matches, the index must propose."""

import asyncio
import string
import sys
import time
import unicodedata
from itertools import pairwise
from unittest.mock import patch

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from agentteam.limits import pacing
from agentteam.limits.pacing import Pacer
from agentteam.search import packing, text
from agentteam.search.text import Pattern, term_of, terms_of, words_of

quick = settings(max_examples=150, deadline=None, derandomize=True, database=None)
MIXED = st.text(
    st.sampled_from("aAé İß-_1 北京大学ガｶﾞー회의กีनी👍🏽️\n，́") | st.characters(codec="utf-8")
)
# Marks of many classes, what decomposes into marks, and what folding drops from between them.
MARKS = "\u0f71\u0f72\u0f73\u0f74\u0f81\u0e38\u0e48\u094d\u093c\u3099\uff9e\u0301\u0345\u0653"
MARKS += "\U0001e08f\u034f\u200d\ufdfa"


def matches(pattern, body):
    return asyncio.run(pattern.matches(body, Pacer()))


def term_set(packed):
    return {packed[at : at + 4] for at in range(0, len(packed), 4)}


@quick
@given(st.text(string.printable + "\x01\x1c\x7f"))
def test_the_quick_way_for_ascii_gives_the_same_terms(body):
    assert term_set(terms_of(body)) == {term_of(word) for word in words_of(body)}


@quick
@given(MIXED, MIXED, MIXED)
def test_a_quoted_part_matches_and_its_terms_are_indexed(before, part, after):
    assume(words_of(part) and not set(part) & set('"“”„＂'))
    pattern, spaced, joined = (
        Pattern(f'"{part}"'),
        f"{before} {part} {after}",
        before + part + after,
    )
    assert matches(pattern, spaced)
    for body in (spaced, joined, before):
        assert not matches(pattern, body) or set(pattern.terms) <= term_set(terms_of(body))


def plain_words_of(body):
    """What `words_of` must equal, or the index that is stored would no longer fit."""
    decomposed = unicodedata.normalize("NFKD", text._SPELLED_SIGN.sub(r" \g<0> ", body))
    folded = text._OPTIONAL.sub("", decomposed.casefold()).translate(str.maketrans(text._PLAIN))
    return text._WORD.findall(unicodedata.normalize("NFC", folded))


@quick
@given(st.lists(MIXED | st.text(MARKS, min_size=30, max_size=90)).map("".join), st.booleans())
def test_the_ways_around_slow_text_give_the_same_words(body, is_long):
    with patch.object(text, "LONG_TEXT", 0 if is_long else text.LONG_TEXT):
        assert words_of(body) == plain_words_of(body)


def test_every_character_that_decomposes_into_marks_counts_as_one():
    for character in map(chr, range(sys.maxunicode + 1)):
        if unicodedata.combining(unicodedata.normalize("NFKD", character)[0]):
            assert text._MANY_MARKS.fullmatch(character * 32), ascii(character)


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


def test_a_sign_does_not_join_the_word_beside_it():
    assert words_of("Acme™ №5") == ["acme", "tm", "no", "5"]
    assert matches(Pattern("acme"), "Try Acme™ today")


def test_marks_that_spell_another_word_are_kept():
    assert words_of("Ünï\u00adcode ＡＢＣ שָׁלוֹם İZMİR") == ["unicode", "abc", "שלום", "izmir"]
    for one, other in (("が", "か"), ("काम", "कम"), ("한", "하")):
        assert not matches(Pattern(other), one)


@quick
@given(st.lists(st.lists(st.integers(0, 500), min_size=1), min_size=1, max_size=4))
def test_a_shelf_names_exactly_the_blocks_that_hold_a_term(blocks):
    parts = [b""] * packing.PARTS
    for number, words in enumerate(blocks):
        docs = [packing.Doc("", 1, number, terms_of(f"w{word}")) for word in words]
        parts = [a + b for a, b in zip(parts, packing.shelf_entries(number, docs), strict=True)]
    for word in {501, *(word for words in blocks for word in words)}:
        term = term_of(f"w{word}")
        holding = {n: (n, n) for n, words in enumerate(blocks) if word in words}
        assert packing.blocks_with(term, parts[packing.part_of(term)]) == holding
