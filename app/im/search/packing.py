"""What the binary columns of the index hold."""

import struct
from collections.abc import Iterator

import msgspec

from app.im.search.text import Term, terms_of
from app.storage import rows

BLOCK_DOCS = 64
BLOCK_TERM_BYTES = 32_000
"""Long messages fill a block sooner."""
SHELF_BLOCKS = 32
PARTS = 16
_PART_SHIFT = 28  # a term's first four bits choose its part

Period = tuple[int, int]
"""The times of the oldest and the newest of some messages."""


class Doc(msgspec.Struct, array_like=True, gc=False):
    """One version of a message."""

    thread_id: str
    """Empty for a message of the home itself."""
    seq: int
    created_at: int
    terms: bytes


class Spans(msgspec.Struct, array_like=True):
    open_block: Period | None = None
    shelves: dict[int, Period] = {}


encode = msgspec.msgpack.Encoder().encode
decode_docs = msgspec.msgpack.Decoder(list[Doc]).decode
decode_spans = msgspec.msgpack.Decoder(Spans).decode
_ENTRY = struct.Struct(">IqqI")  # a block, its period, and the length of the terms that follow


def docs_of(home_id: str, messages: list[rows.ScopeMessage]) -> list[Doc]:
    """The author and the thread are terms too, so filtering by them is as quick as by a word."""
    return [
        Doc("", m.seq, m.created_at, terms_of(m.body, m.author_member_id))
        if m.scope_id == home_id
        else Doc(m.scope_id, m.seq, m.created_at, terms_of(m.body, m.author_member_id, m.scope_id))
        for m in messages
        if m.body is not None
    ]


def period_of(docs: list[Doc]) -> Period:
    times = [doc.created_at for doc in docs]
    return min(times), max(times)


def part_of(term: Term) -> int:
    return int.from_bytes(term) >> _PART_SHIFT


def shelf_entries(block: int, docs: list[Doc]) -> Iterator[bytes]:
    """What a full block adds to each part of its shelf."""
    packed = b"".join([doc.terms for doc in docs])
    parts: list[list[int]] = [[] for _ in range(PARTS)]
    for term in set(struct.unpack(f">{len(packed) // 4}I", packed)):
        parts[term >> _PART_SHIFT].append(term)
    period = period_of(docs)
    for terms in parts:
        yield _ENTRY.pack(block, *period, 4 * len(terms)) + struct.pack(f">{len(terms)}I", *terms)


def blocks_with(term: Term, entries: bytes) -> dict[int, Period]:
    """The blocks that hold a term, by one part of a shelf."""
    found, end = {}, 0
    while end < len(entries):
        block, oldest, newest, length = _ENTRY.unpack_from(entries, end)
        start = end + _ENTRY.size
        end = start + length
        if entries.find(term, start, end) >= 0:
            found[block] = oldest, newest
    return found
