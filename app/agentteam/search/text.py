"""From text to words and terms, the same way for messages and for queries.

A word is a run of letters and digits. In scripts that are written without spaces, and among
emoji, any part of a run can be found. A term is four bytes: the hash of a word, or of one or two
neighbouring characters of such a run.
"""

import re
import struct
import unicodedata
from collections.abc import Collection
from functools import partial
from itertools import chain
from operator import add
from zlib import crc32

import regex

from agentteam.errors import BadRequest
from agentteam.limits.pacing import Pacer

Term = bytes
ANY_TERM = b""
MAX_QUERY_TERMS = 16
"""Looked up in the index. The rest of a query is only compared with the proposed bodies."""
LONG_TEXT = 100_000
"""Only characters that decompose into several make a message longer than this."""

_UNSPACED = (
    r"[[[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}\p{Bopomofo}\p{Thai}\p{Lao}\p{Khmer}"
    r"\p{Myanmar}\p{Tibetan}]&&[\p{L}\p{M}\p{N}]]\p{So}\p{Emoji_Modifier}]"
)
_WORD = regex.compile(rf"{_UNSPACED}+|[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]+", regex.V1)
_is_unspaced = regex.compile(_UNSPACED, regex.V1).match
# Marks that people leave out when they type: accents, Hebrew and Arabic vowels, and what is
# invisible. Those of other scripts spell different words.
_OPTIONAL = regex.compile(
    r"[\u0300-\u036f\u0640[[\u0591-\u06ed]&&\p{Mn}][\p{Default_Ignorable_Code_Point}--\u200b]]+",
    regex.V1,
)
# Signs that Unicode spells with letters, which must not join the word beside them.
_SPELLED_SIGN = regex.compile("[™℠№℡]")
# Letters that Unicode does not take apart.
_PLAIN = {"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe"}
_UNDIVIDED = regex.compile(f"[{''.join(_PLAIN)}]")
_ASCII_WORDS = bytes(c if bytes([c]).isalnum() else 32 for c in range(256)).lower()
_CLAUSE = regex.compile(r'["“”„＂]([^"“”„＂]*)["“”„＂]?|([^\s"“”„＂]+)')
# Combining marks, and the five other characters that decompose into nothing else.
_MANY_MARKS = regex.compile(r"[\P{ccc=0}\u0f73\u0f75\u0f81\uff9e\uff9f]{32,}")
_MANY_CLASSES = re.compile(rb"[^\0]{32,}")

_decompose = partial(unicodedata.normalize, "NFKD")


def _order_marks(run: regex.Match[str]) -> str:
    """As `normalize` would, whose insertion sort takes seconds over a long run."""
    marks = list("".join(map(_decompose, run[0])))
    # `regex` may know newer marks than `unicodedata`, to which those are letters.
    for found in _MANY_CLASSES.finditer(bytes(map(unicodedata.combining, marks))):
        part = slice(*found.span())
        marks[part] = sorted(marks[part], key=unicodedata.combining)
    return "".join(marks)


def _fold(decomposed: str) -> str:
    folded = _OPTIONAL.sub("", decomposed.casefold())
    folded = _UNDIVIDED.sub(lambda letter: _PLAIN[letter[0]], folded)
    # Dropping the optional marks can have joined short runs into a long one.
    return unicodedata.normalize("NFC", _MANY_MARKS.sub(_order_marks, folded))


def words_of(text: str) -> list[str]:
    """Without regard to case, accents or character width."""
    text = _decompose(_MANY_MARKS.sub(_order_marks, _SPELLED_SIGN.sub(r" \g<0> ", text)))
    if len(text) <= LONG_TEXT:
        return _WORD.findall(_fold(text))
    # U+FDFA alone is four words. Such text repeats itself, so each piece is folded only once.
    pieces = text.split(" ")
    distinct = list(set(pieces))
    folded = _fold(" ".join(distinct)).split(" ")
    words = dict(zip(distinct, map(_WORD.findall, folded), strict=True))
    return list(chain.from_iterable(map(words.__getitem__, pieces)))


def _pack(pieces: Collection[bytes]) -> bytes:
    return struct.pack(f">{len(pieces)}I", *map(crc32, pieces))


def split_terms(packed: bytes) -> set[int]:
    return set(struct.unpack(f">{len(packed) // 4}I", packed))


def join_terms(terms: Collection[int]) -> bytes:
    return struct.pack(f">{len(terms)}I", *terms)


def term_of(piece: str) -> Term:
    return _pack([piece.encode()])


def terms_of(body: str, *labels: str) -> bytes:
    """A message's terms, end to end. Labels are ids, which no word can be mistaken for."""
    if body.isascii():  # the same terms, several times sooner
        return _pack([*body.encode().translate(_ASCII_WORDS).split(), *map(str.encode, labels)])
    pieces = set(labels)
    for word in set(words_of(body)):
        if _is_unspaced(word):
            pieces.update(word, map(add, word, word[1:]))
        else:
            pieces.add(word)
    return _pack(list(map(str.encode, pieces)))


class Pattern:
    """A query: words and quoted phrases, all of which must occur."""

    def __init__(self, query: str) -> None:
        clauses = [words_of(quoted or bare) for quoted, bare in _CLAUSE.findall(query)]
        clauses = [words for words in clauses if words]
        if not clauses:
            raise BadRequest("`q` has no letter, digit or emoji to search for")
        self._needles = [
            ("" if _is_unspaced(words[0]) else " ")
            + " ".join(words)
            + ("" if _is_unspaced(words[-1]) else " ")
            for words in clauses
        ]
        pieces: set[str] = set()
        for word in (word for words in clauses for word in words):
            is_run = len(word) > 1 and _is_unspaced(word)
            pieces.update(map(add, word, word[1:]) if is_run else [word])
        longest = sorted(pieces, key=lambda p: (-len(p.encode()), p))[:MAX_QUERY_TERMS]
        self.terms = list(map(term_of, longest))
        """Those of the longest words first, as they tend to be the rarest."""

    async def matches(self, body: str, pacer: Pacer) -> bool:
        text = f" {' '.join(words_of(body))} "
        for needle in self._needles:
            await pacer.yield_if_due()
            if needle not in text:
                return False
        return True
