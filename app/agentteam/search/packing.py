"""What the binary columns of the index hold."""

import struct
from collections.abc import Iterator

import msgspec

from agentteam.search.text import Term, join_terms, split_terms, terms_of
from agentteam.storage import rows

BLOCK_DOCS = 64
BLOCK_TERM_BYTES = 32_000
"""Long messages fill a block sooner."""
SHELF_BLOCKS = 32
ENTRY_BYTES = 4_000
"""A block that adds more to some part of its shelf takes the room of several blocks."""
PARTS = 16
_PART_SHIFT = 28  # a term's first four bits choose its part

TimeRange = tuple[int, int]
"""The times of the oldest and the newest of some messages."""


class Doc(msgspec.Struct, array_like=True, gc=False):
    """One version of a message."""

    thread_id: str
    """Empty for a message of the home itself."""
    seq: int
    created_at: int
    terms: bytes


class HomeRanges(msgspec.Struct, array_like=True):
    """The `spans` column of a head."""

    open_block: TimeRange | None = None
    shelves: dict[int, TimeRange] = {}


encode = msgspec.msgpack.Encoder().encode
decode_docs = msgspec.msgpack.Decoder(list[Doc]).decode
decode_ranges = msgspec.msgpack.Decoder(HomeRanges).decode
_ENTRY = struct.Struct(">IqqI")  # a block, its period, and the length of the terms that follow


def doc_of(home_id: str, message: rows.ScopeMessage) -> Doc:
    """The author and the thread are terms too, so filtering by them is as quick as by a word."""
    thread = () if message.scope_id == home_id else (message.scope_id,)
    terms = terms_of(message.body or "", message.author_member_id, *thread)
    return Doc("".join(thread), message.seq, message.created_at, terms)


def time_range_of(docs: list[Doc]) -> TimeRange:
    times = [doc.created_at for doc in docs]
    return min(times), max(times)


def part_of(term: Term) -> int:
    return int.from_bytes(term) >> _PART_SHIFT


def shelf_entries(block: int, docs: list[Doc]) -> Iterator[bytes]:
    """What a full block adds to each part of its shelf."""
    parts: list[list[int]] = [[] for _ in range(PARTS)]
    for term in split_terms(b"".join([doc.terms for doc in docs])):
        parts[term >> _PART_SHIFT].append(term)
    period = time_range_of(docs)
    for terms in parts:
        yield _ENTRY.pack(block, *period, 4 * len(terms)) + join_terms(terms)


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


def blocks_with(term: Term, entries: bytes) -> dict[int, TimeRange]:
    """The blocks that hold a term, by one part of a shelf."""
    return {
        block: period
        for block, period, start, end in _entries_in(entries)
        if entries.find(term, start, end) >= 0
    }
