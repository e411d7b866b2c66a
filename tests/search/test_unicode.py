"""Against Unicode's own test files, as Debian's package unicode-data installs them."""

import os
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

import pytest
import regex

from agentteam.search.excerpts import excerpt_of
from agentteam.search.matching import Clause, Phrase
from agentteam.search.syntax import items_of
from agentteam.search.text import is_unspaced, words_of

FOLDER = Path(os.environ.get("AGENTTEAM_TEST_UNICODE_DATA", "/usr/share/unicode"))
TONE_OR_STYLE = regex.compile(r"[\p{Emoji_Modifier}\ufe0f]")


def cases(name):
    if not (FOLDER / name).exists():
        pytest.skip("needs Debian's unicode-data, or its files in AGENTTEAM_TEST_UNICODE_DATA")
    lines = [line.partition("#")[0].strip() for line in (FOLDER / name).read_text().splitlines()]
    assert len(lines) > 1_000
    return list(filter(None, lines))


def text_of(numbers):
    return "".join(chr(int(number, 16)) for number in numbers.split() if number != "×")


def test_words_end_where_unicodes_do_and_otherwise_only_at_punctuation():
    for case in cases("auxiliary/WordBreakTest.txt"):
        segments = list(map(text_of, case.split("÷")))
        apart = [word for segment in segments for word in words_of(segment)]
        assert words_of("".join(segments)) == apart, case
        for segment in segments:
            if regex.fullmatch(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\p{Cf}]*", segment):
                assert len(words_of(segment)) == 1, case


def test_every_emoji_is_one_word_whatever_stands_beside_it():
    spellings = defaultdict(set)
    for case in cases("emoji/emoji-test.txt"):
        emoji = text_of(case.partition(";")[0])
        words = words_of(emoji)
        plain = TONE_OR_STYLE.sub("", emoji)
        assert words[0] == (plain or emoji) and not is_unspaced(words[0]), case
        among_words = words_of(f"a1{emoji}Backup北{emoji}京")
        assert among_words == [
            "a1",
            *words,
            "backup",
            "北",
            *words,
            "京",
        ]
        assert not plain or words_of(emoji * 2) == words * 2, case
        [item] = items_of(emoji)
        assert item.is_bare and not item.is_prefix and not item.has_misplaced_star, case
        spellings[tuple(words)].add(emoji.replace("\ufe0f", ""))
        found = excerpt_of(
            SimpleNamespace(body=f"a{emoji}b", extras=None), [Clause([Phrase(emoji)])]
        )
        assert [(span.start, span.end) for span in found.ranges] == [(1, 1 + len(emoji))], case
    assert all(len(same) == 1 for same in spellings.values())
