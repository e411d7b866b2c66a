"""From text to words, and from words to what the index holds.

Words end where Unicode's UAX #29 ends them, and also at the punctuation that it keeps inside one,
so that `user` finds `user_id`. In scripts that are written without spaces any part of a run can be
found. A term is four bytes: the hash of a word, or of one or two neighbouring characters of such a
run. A word also has a prefix key of four bytes, which begins alike for words that begin alike.
"""

import re
import struct
from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from itertools import accumulate, chain, pairwise
from operator import add, iadd
from zlib import crc32

import regex

from agentteam.search.folding import EMOJI, LONG_TEXT, fold, unescape_links

Term = bytes
Cut = tuple[list[bytes], list[bytes]]
"""What of a text is to be hashed into terms, and what into prefix keys."""
ANY_TERM = b""
MEMBER_ID = r"mem_[0-9a-f]{20}"
KEY_LETTERS = 6
KEY_BYTES = {3: 2, 4: 3, 5: 3, 6: 4}
"""How much of a prefix key is settled by so many letters."""

_SPACED = (
    r"[[\p{L}\p{N}]&&[\p{WB=ALetter}\p{WB=Hebrew_Letter}\p{N}]"
    r"--[\p{scx=Han}\p{Hangul}\p{Bopomofo}\p{Tibetan}]]"
)
_UNSPACED = rf"[[\p{{L}}\p{{N}}\p{{So}}]--{_SPACED}--\p{{ExtPict}}--\p{{Regional_Indicator}}]"
_LETTERS = rf"(?:[a-z0-9]++|(?![\0-\x7f])[{_SPACED}\p{{M}}]++)"
WORD = regex.compile(
    rf"(?=[^\0-\"$-),-/])(?:"
    rf"{MEMBER_ID}(?!{_SPACED})"
    rf"|[a-z](?:\+\++|\#(?![a-z#])|\+(?!{_SPACED}))"  # c++, c# and a+ are not c or a,
    rf"|(?<={_SPACED})(?:\+\++|[+#](?![#{_SPACED}]))"  # but notepad finds notepad++.
    rf"|{EMOJI}"
    rf"|{_SPACED}{_LETTERS}*+"
    rf"|{_UNSPACED}[{_UNSPACED}\p{{M}}]*+"
    r")",
    regex.V1,
)
"""In folded text."""
_starts_run = lru_cache(8_192)(regex.compile(_UNSPACED, regex.V1).match)
_is_signed = re.compile(r"(?<![a-z0-9])[a-z][+#]", re.IGNORECASE).search
_ASCII_WORDS = bytes(c if bytes([c]).isalnum() else 32 for c in range(256)).lower()


def is_unspaced(word: str) -> bool:
    return _starts_run(word[0]) is not None


def words_of(text: str, *, look_alikes: bool = True) -> list[str]:
    folded = fold(unescape_links(text), look_alikes=look_alikes)
    if len(folded) <= LONG_TEXT:
        return WORD.findall(folded)
    pieces = folded.split(" ")
    words = {piece: WORD.findall(piece) for piece in set(pieces)}
    return list(chain.from_iterable(map(words.__getitem__, pieces)))


def pieces_of(word: str) -> list[str]:
    """What to look up for a word. An id's own text is the label of what its member wrote."""
    if len(word) > 1 and is_unspaced(word):
        return list(map(add, word, word[1:]))
    return [word.removeprefix("mem_")] if word.strip("+#") else []


def _hashes(pieces: Sequence[bytes]) -> bytes:
    return struct.pack(f">{len(pieces)}I", *map(crc32, pieces))


def _prefix_keys(words: Sequence[bytes]) -> bytes:
    """Each word has one byte for a letter. In a product, no byte depends on a higher one of the
    factor. So one multiplication mixes the first letters of every word, in eight bytes each."""
    starts = struct.Struct(f"{KEY_LETTERS}s2x" * len(words)).pack(*words)
    mixed = (int.from_bytes(starts, "little") * 0x9E37).to_bytes(len(starts), "little")
    keys = bytearray(4 * len(words))
    keys[0::4], keys[1::4], keys[2::4], keys[3::4] = (mixed[at::8] for at in (1, 2, 3, 5))
    return bytes(keys)


def _low_bytes(word: str) -> bytes:
    return word.encode("utf-32-le")[: 4 * KEY_LETTERS : 4]


def split_terms(packed: bytes) -> set[bytes]:
    return set(struct.unpack("4s" * (len(packed) // 4), packed))


def term_of(piece: str) -> Term:
    return _hashes([piece.encode()])


def prefix_key_of(prefix: str) -> bytes:
    """What the keys of all words with this prefix begin with. Empty if it is too short to tell."""
    return key_of(prefix)[: KEY_BYTES.get(min(len(prefix), KEY_LETTERS), 0)]


def key_of(word: str) -> bytes:
    """A whole word's prefix key."""
    return _prefix_keys([_low_bytes(word)])


def _is_plain(text: str) -> bool:
    """Whether its words are just its runs of ASCII letters and digits."""
    return (
        text.isascii()
        and not ("_" in text and "mem_" in text.lower())
        and not ("%" in text and "/" in text)
        and not (("+" in text or "#" in text) and _is_signed(text))
    )


def cut_up(text: str) -> Cut:
    if _is_plain(text):  # the same, several times sooner
        words = text.encode().translate(_ASCII_WORDS).split()
        return words, words
    pieces: set[str] = set()
    spaced = []
    for word in set(words_of(text)):
        if is_unspaced(word):
            pieces.update(word, map(add, word, word[1:]))
        elif word.strip("+#"):
            spaced.append(word.removeprefix("mem_"))
    return list(map(str.encode, chain(pieces, spaced))), list(map(_low_bytes, spaced))


def _hash_each(
    hash_all: Callable[[list[bytes]], bytes], lists: Sequence[list[bytes]]
) -> list[bytes]:
    packed = hash_all(reduce(iadd, lists, []))
    return [packed[4 * a : 4 * b] for a, b in pairwise(accumulate(map(len, lists), initial=0))]


def hash_texts(texts: Sequence[Cut]) -> tuple[list[bytes], list[bytes]]:
    """The terms of each, and the prefix keys of each. Many at once cost half as much apiece."""
    return (
        _hash_each(_hashes, [pieces for pieces, _ in texts]),
        _hash_each(_prefix_keys, [words for _, words in texts]),
    )
