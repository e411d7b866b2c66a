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
KEY_PARTS = 4
"""Prefix keys have the parts after those, by their first two bits."""
PARTS = TERM_PARTS + KEY_PARTS
GROUPS = 8
"""A shelf tells the messages of a block apart by `seq` modulo this."""
_WHOLE_BLOCK = (1 << GROUPS) - 1

Places = int
"""A set of the groups on one shelf: a bit for each group of each block."""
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


def part_of(term: Term, *, is_prefix: bool = False) -> int:
    first = term[0] if term else 0
    return TERM_PARTS + (first >> 6) if is_prefix else first >> 4


def _first_place(block: int) -> int:
    return block % SHELF_BLOCKS * GROUPS


async def import_numpy() -> None:
    """Before `shelf_entries`, which would otherwise hold up the event loop to do it."""
    if "numpy" not in sys.modules:
        await asyncio.to_thread(import_module, "numpy")


def shelf_entries(block: int, docs: list[Doc]) -> list[bytes]:
    """What a full block adds to each part of its shelf. Each term is followed by one byte, the
    place of a group that holds it. So words that share a block but no message seldom cost a read.
    """
    import numpy as np  # A loop over the terms would double the cost of indexing.

    def in_parts(packed: bytes, places: "NDArray[np.int64] | None", count: int) -> list[bytes]:
        numbers = np.frombuffer(packed, ">u4").astype(np.int64) << 8
        numbers = np.sort(numbers if places is None else numbers | places)
        is_new = np.ones(len(numbers), bool)
        is_new[1:] = numbers[1:] != numbers[:-1]
        numbers = numbers[is_new]
        width = 4 if places is None else 5
        content = numbers.astype(">i8").view(np.uint8).reshape(-1, 8)[:, 3 : 3 + width].tobytes()
        cuts = numbers.searchsorted(np.arange(count + 1) * (2**40 // count)) * width
        return [content[start:end] for start, end in pairwise(cuts.tolist())]

    first = _first_place(block)
    places = np.repeat([first + d.seq % GROUPS for d in docs], [len(d.terms) // 4 for d in docs])
    parts = in_parts(b"".join([doc.terms for doc in docs]), places, TERM_PARTS)
    parts += in_parts(b"".join([doc.prefix_keys for doc in docs]), None, KEY_PARTS)
    period = time_range_of(docs)
    return [_ENTRY.pack(block, *period, len(part)) + part for part in parts]


def _entries_in(entries: bytes) -> Iterator[tuple[int, TimeRange, int, int]]:
    """Each one's block and period, and where its terms start and end."""
    end = 0
    while end < len(entries):
        block, oldest, newest, length = _ENTRY.unpack_from(entries, end)
        start = end + _ENTRY.size
        end = start + length
        yield block, (oldest, newest), start, end


def split_entries(entries: bytes) -> dict[int, bytes]:
    """One part of a shelf, by block."""
    return {n: entries[start - _ENTRY.size : end] for n, _, start, end in _entries_in(entries)}


def groups_with(term: Term, entries: bytes) -> Places:
    """By one part of a shelf of the present version."""
    places, at, last = 0, -1, len(entries) - 1
    while (at := entries.find(term, at + 1, last)) >= 0:
        places |= 1 << entries[at + 4]
    return places


def blocks_with(term: Term, entries: bytes) -> Places:
    """Whole blocks, for prefix keys and for a shelf of any version."""
    places = 0
    for block, _, start, end in _entries_in(entries):
        if entries.find(term, start, end) >= 0:
            places |= _WHOLE_BLOCK << _first_place(block)
    return places


def periods_of(entries: bytes, places: Places = -1) -> dict[int, TimeRange]:
    """Of the blocks that some places are in, by any part of their shelf."""
    return {
        block: period
        for block, period, _, _ in _entries_in(entries)
        if places >> _first_place(block) & _WHOLE_BLOCK
    }
