"""What the binary columns of the index hold."""

import asyncio
import struct
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from importlib import import_module
from itertools import pairwise
from typing import TYPE_CHECKING

import msgspec

from agentteam.search.content import features_of, texts_of
from agentteam.search.text import Cut, Term, cut_up, hash_texts, term_of
from agentteam.storage import rows

if TYPE_CHECKING:
    from numpy.typing import NDArray

VERSION = 1
"""Of what is indexed, and how. A home whose head has a lower one is rebuilt."""
BLOCK_DOCS = 64
BLOCK_TERM_BYTES = 32_000
"""Long messages fill a block sooner."""
APPEND_FROM_DOCS = 16
"""From this length a MessagePack array has a header of three bytes, so SQL can extend it."""
SHELF_BLOCKS = 32
ENTRY_BYTES = 4_000
"""A block that adds more to some part of its shelf takes the room of several blocks."""
TERM_PARTS = 16
"""A term's first four bits choose its part of a shelf."""
KEY_PARTS = 32
"""Prefix keys have the parts after those, by the two bytes that three letters settle."""
PARTS = TERM_PARTS + KEY_PARTS
TERM_BYTES, KEY_RECORD_BYTES = 4, 6

TimeRange = tuple[int, int]
"""The times of the oldest and the newest of some messages."""


class Doc(msgspec.Struct, array_like=True, gc=False):
    """One version of a message."""

    thread_id: str
    """Empty for a message of the home itself."""
    seq: int
    created_at: int
    terms: bytes
    prefix_keys: bytes = b""


class HomeRanges(msgspec.Struct, array_like=True):
    """The `spans` column of a head."""

    open_block: TimeRange | None = None
    shelves: dict[int, TimeRange] = {}
    # A server from before these fields drops them when it adds to the home, as it should.
    version: int = 0
    rebuilt_from: int | None = None
    """While it is outdated: the first shelf of the index that will replace it."""


encode = msgspec.msgpack.Encoder().encode
decode_docs = msgspec.msgpack.Decoder(list[Doc]).decode
decode_ranges = msgspec.msgpack.Decoder(HomeRanges).decode
_ENTRY = struct.Struct(">IqqI")  # a block, its period, and the length of the terms that follow


_label = lru_cache(4_096)(term_of)


def cut_message(message: rows.ScopeMessage) -> Cut:
    return cut_up(" ".join(texts_of(message)) if message.extras else message.body or "")


def docs_of(
    home_ids: Mapping[str, str], messages: Sequence[rows.ScopeMessage], cuts: Sequence[Cut]
) -> list[Doc]:
    """`home_ids` is by scope. The author, the thread and what a message has are terms too, which
    no word can be mistaken for. So filtering by them is as quick as by a word."""
    docs = []
    for message, words, keys in zip(messages, *hash_texts(cuts), strict=True):
        thread_id = "" if message.scope_id == home_ids[message.scope_id] else message.scope_id
        terms = words + _label(message.author_member_id)
        if thread_id:
            terms += _label(thread_id)
        if message.extras or "://" in (message.body or ""):
            terms += b"".join(map(_label, features_of(message)))
        docs.append(Doc(thread_id, message.seq, message.created_at, terms, keys))
    return docs


def encode_addition(docs: list[Doc], stored: int) -> bytes:
    """The header of a block of all these docs, and those after the first `stored`."""
    return struct.pack(">BH", 0xDC, len(docs)) + b"".join(map(encode, docs[stored:]))


def time_range_of(docs: list[Doc]) -> TimeRange:
    times = [doc.created_at for doc in docs]
    return min(times), max(times)


def part_of(term: Term, *, is_key: bool = False) -> int:
    if is_key:
        return TERM_PARTS + (term[0] ^ term[1]) % KEY_PARTS
    return term[0] >> 4 if term else 0


async def import_numpy() -> None:
    """Before its first use, which would otherwise hold up the event loop."""
    if "numpy" not in sys.modules:
        await asyncio.to_thread(import_module, "numpy")


def shelf_entries(block: int, docs: list[Doc]) -> list[bytes]:
    """What a full block adds to each part of its shelf. Each prefix key is followed by two bytes,
    the place of a message that has it. So words that share a block but no message cost no read.
    """
    import numpy as np  # A loop over the words would double the cost of indexing.

    def in_parts(numbers: "NDArray[np.int64]", count: int, width: int) -> list[bytes]:
        """Each number is a part, followed by `width` bytes of its content."""
        numbers.sort()
        is_new = np.ones(len(numbers), bool)
        is_new[1:] = numbers[1:] != numbers[:-1]
        numbers = numbers[is_new]
        content = numbers.astype(">i8").view(np.uint8).reshape(-1, 8)[:, -width:].tobytes()
        cuts = numbers.searchsorted(np.arange(count + 1) << 8 * width) * width
        return [content[start:end] for start, end in pairwise(cuts.tolist())]

    terms = np.frombuffer(b"".join([doc.terms for doc in docs]), ">u4").astype(np.int64)
    keys = np.frombuffer(b"".join([doc.prefix_keys for doc in docs]), ">u4").astype(np.int64)
    places = block % SHELF_BLOCKS << 8 | np.repeat(
        [doc.seq % 256 for doc in docs], [len(doc.prefix_keys) // 4 for doc in docs]
    )
    key_parts = (keys >> 24 ^ keys >> 16) % KEY_PARTS
    parts = in_parts(terms >> 28 << 32 | terms, TERM_PARTS, TERM_BYTES)
    parts += in_parts(key_parts << 48 | keys << 16 | places, KEY_PARTS, KEY_RECORD_BYTES)
    oldest, newest = time_range_of(docs)
    return [_ENTRY.pack(block, oldest, newest, len(part)) + part for part in parts]


def _entries_in(entries: bytes) -> Iterator[tuple[int, TimeRange, bytes]]:
    end = 0
    while end < len(entries):
        block, oldest, newest, length = _ENTRY.unpack_from(entries, end)
        start, end = end, end + _ENTRY.size + length
        yield block, (oldest, newest), entries[start:end]


def split_entries(entries: bytes) -> dict[int, bytes]:
    """One part of a shelf, by block."""
    return {block: entry for block, _, entry in _entries_in(entries)}


def periods_of(entries: bytes) -> dict[int, TimeRange]:
    """Of a shelf's blocks, by any of its parts."""
    return {block: period for block, period, _ in _entries_in(entries)}
