"""Folding and terms: whatever a query matches, the index must propose."""

import asyncio
import string
from types import SimpleNamespace

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from app.im.search import packing
from app.im.search.backlog import CHARACTERS_AT_ONCE, in_turns
from app.im.search.text import Pattern, term_of, terms_of, words_of

quick = settings(max_examples=150, deadline=None, derandomize=True, database=None)
MIXED = st.text(
    st.sampled_from("aAé İß-_1 北京大学ガｶﾞー회의กีनी👍🏽️\n，́") | st.characters(codec="utf-8")
)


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
    assert pattern.matches(spaced)
    for body in filter(pattern.matches, (spaced, joined, before)):
        assert set(pattern.terms) <= term_set(terms_of(body))


def test_other_tasks_get_a_turn_between_long_messages():
    messages = [SimpleNamespace(body=str(n) * (CHARACTERS_AT_ONCE // 2)) for n in range(5)]

    async def take():
        seen = []
        async for part in in_turns(messages):
            seen.append(part)
            asyncio.get_running_loop().call_soon(seen.append, "turn")
        return seen[:]

    assert asyncio.run(take()) == [messages[:2], "turn", messages[2:4], "turn", messages[4:]]


def test_a_sign_does_not_join_the_word_beside_it():
    assert words_of("Acme™ №5") == ["acme", "tm", "no", "5"]
    assert Pattern("acme").matches("Try Acme™ today")


def test_marks_that_spell_another_word_are_kept():
    assert words_of("Ünï\u00adcode ＡＢＣ שָׁלוֹם İZMİR") == ["unicode", "abc", "שלום", "izmir"]
    for one, other in (("が", "か"), ("काम", "कम"), ("한", "하")):
        assert not Pattern(other).matches(one)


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
