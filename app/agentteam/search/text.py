"""From text to words, and from words to what the index holds.

Words end where Unicode's UAX #29 ends them, and also at the punctuation that it keeps inside one,
so that `user` finds `user_id`. In scripts that are written without spaces any part of a run can be
found. A term is four bytes: the hash of a word, or of one or two neighbouring characters of such a
run. A word also has a prefix key of four bytes, which begins alike for words that begin alike.
"""

import re
import struct
from collections.abc import Sequence
from itertools import chain
from operator import add
from zlib import crc32

import regex

from agentteam.search.folding import EMOJI, LONG_TEXT, fold, unescape_links

Term = bytes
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
_run_of = regex.compile(rf"(?!{EMOJI}){_UNSPACED}", regex.V1).match
_is_signed = re.compile(r"(?<![a-z0-9])[a-z][+#]", re.IGNORECASE).search
_ASCII_WORDS = bytes(c if bytes([c]).isalnum() else 32 for c in range(256)).lower()


def is_unspaced(word: str) -> bool:
    return not word.isascii() and _run_of(word) is not None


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
    starts = int.from_bytes(struct.pack("6s2x" * len(words), *words), "little")
    keys = bytearray((starts * 0x9E37).to_bytes(8 * len(words), "little"))
    del keys[7::8], keys[6::7], keys[4::6], keys[0::5]
    return bytes(keys)


def _low_bytes(word: str) -> bytes:
    return word[:KEY_LETTERS].encode("utf-32-le")[::4]


def split_terms(packed: bytes) -> set[bytes]:
    return set(struct.unpack("4s" * (len(packed) // 4), packed))


def term_of(piece: str) -> Term:
    return _hashes([piece.encode()])


def prefix_key_of(prefix: str) -> bytes:
    """What the keys of all words with this prefix begin with. Empty if it is too short to tell."""
    letters = _low_bytes(prefix.removeprefix("mem_"))
    return _prefix_keys([letters])[: KEY_BYTES.get(len(letters), 0)]


def _is_plain(text: str) -> bool:
    return (
        text.isascii()
        and "mem_" not in text.lower()
        and not ("%" in text and "/" in text)
        and not (("+" in text or "#" in text) and _is_signed(text))
    )


def terms_of(text: str, *labels: str) -> tuple[bytes, bytes]:
    """The terms and the prefix keys, each end to end. No word can be mistaken for a label."""
    if _is_plain(text):  # the same, several times sooner
        words = text.encode().translate(_ASCII_WORDS).split()
        return _hashes([*words, *map(str.encode, labels)]), _prefix_keys(words)
    pieces, spaced = set(labels), []
    for word in set(words_of(text)):
        if is_unspaced(word):
            pieces.update(word, map(add, word, word[1:]))
        elif word.strip("+#"):
            spaced.append(word.removeprefix("mem_"))
    terms = _hashes(list(map(str.encode, chain(pieces, spaced))))
    return terms, _prefix_keys(list(map(_low_bytes, spaced)))
