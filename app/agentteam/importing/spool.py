"""Converted messages wait in a temporary file, and only a few numbers for each in memory.

That lets a conversation's records come in any order: a reply before its root, an edit in a later
day's file, a day twice.
"""

import os
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from agentteam.importing.entries import Entry
from agentteam.importing.report import Counts

TS, ROOT_TS, OFFSET, SIZE, PARTS, WEIGHT, CREATED_AT, IS_MESSAGE = range(8)
COLUMNS = 8
BYTES_PER_WEIGHT = 1_000
UPLOAD_WEIGHT = 50

Table = NDArray[np.int64]
_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(Entry).decode


@dataclass(slots=True)
class History:
    """One conversation's entries, in the order of writing. A place is an offset, a size and a
    weight, which is about the number of rows that the entry becomes."""

    top: Table
    """The places of those that are no replies."""
    replies: Table
    """The places of replies, thread after thread."""
    threads: Table
    """For each: its root's index in `top`, its first in `replies` and the one after its last,
    how many messages it has, and the time of the last."""
    participants: set[str]
    """Those who wrote or reacted."""
    authors: set[str]
    first_at: int


def _are_versions(one: Entry, other: Entry) -> bool:
    """Two records with one `ts` are two messages only if nothing suggests otherwise."""
    if one.kind != "message" or other.kind != "message":
        return True
    is_revised = one.edited_at != other.edited_at or not (one.parts and other.parts)
    is_same = [part.body for part in one.parts] == [part.body for part in other.parts]
    return one.author_id == other.author_id and (is_same or is_revised)


def _merged(kept: Entry, other: Entry) -> Entry:
    """The text of the last edit. An event need not repeat a message's files and reactions."""
    root_ts = other.root_ts if kept.root_ts == kept.ts else kept.root_ts
    if "deletion" in (kept.kind, other.kind):
        return replace(kept, kind="deletion", root_ts=root_ts, parts=[], reactions={}, notes={})
    if (other.edited_at or 0) > (kept.edited_at or 0):
        if kept.parts and other.parts and not other.parts[-1].uploads:
            other.parts[-1].uploads = kept.parts[-1].uploads
        kept = replace(kept, parts=other.parts, edited_at=other.edited_at, notes=other.notes)
    reactions = (kept.reactions or other.reactions) if kept.parts else {}
    return replace(kept, root_ts=root_ts, reactions=reactions)


class Spool:
    def __init__(self, file: IO[bytes], counts: Counts) -> None:
        self._file, self._counts, self._size = file, counts, 0

    def read(self, places: Table) -> list[Entry]:
        number = self._file.fileno()
        return [_decode(os.pread(number, size, offset)) for offset, size, _ in places.tolist()]

    def _count(self, entry: Entry, sign: int) -> None:
        counts = self._counts
        counts["messages" if entry.parts else "deleted"] += sign
        for part in entry.parts:
            counts["files"] += sign * len(part.uploads)
        for givers in entry.reactions.values():
            counts["reactions"] += sign * len(givers)
        for note, count in entry.notes.items():
            counts[note] += sign * count

    def _write(self, entry: Entry) -> tuple[int, ...]:
        """Returns its row."""
        self._count(entry, 1)
        offset, size = self._size, self._file.write(_encode(entry))
        self._size += size
        weight = 1 + size // BYTES_PER_WEIGHT + sum(map(len, entry.reactions.values()))
        for part in entry.parts:
            weight += UPLOAD_WEIGHT * len(part.uploads)
        parts, is_message = len(entry.parts), entry.kind != "deletion"
        return entry.ts, entry.root_ts, offset, size, parts, weight, entry.created_at, is_message

    def add(self, entries: Iterable[Entry]) -> History:
        numbers, authors, reactors = array("q"), set(), set()
        for entry in entries:
            numbers.extend(self._write(entry))
            authors.add(entry.author_id)
            for givers in entry.reactions.values():
                reactors.update(givers)
        self._file.flush()
        table = np.frombuffer(numbers, np.int64).reshape(-1, COLUMNS)
        order = self._without_versions(table)
        self._file.flush()
        top, replies, threads = self._threaded(table, order)
        first_at = int(table[:, CREATED_AT].min()) if len(table) else 0
        return History(top, replies, threads, authors | reactors, authors, first_at)

    def _without_versions(self, table: Table) -> Table:
        """The rows to keep, by time. A merged entry takes over the row of its first version."""
        order = np.argsort(table[:, TS], kind="stable")
        is_kept = np.ones(len(table), bool)
        for start, end in _runs(table[order, TS]):
            group = order[start:end]
            merged = self._merge(self.read(_places(table, group)))
            table[group[: len(merged)]] = [self._write(entry) for entry in merged]
            is_kept[group[len(merged) :]] = False
        # Of a message that a compliance export shows as deleted, only a thread's root stays.
        deleted = np.flatnonzero(is_kept & (table[:, IS_MESSAGE] == 0))
        if len(deleted):
            roots = table[is_kept & (table[:, ROOT_TS] != table[:, TS]), ROOT_TS]
            is_kept[deleted] = np.isin(table[deleted, TS], roots)
        return order[is_kept[order]]

    def _merge(self, same_time: list[Entry]) -> list[Entry]:
        """Events are about the first message. A copy is looked for by its author and text."""
        kept: list[Entry] = []
        by_text: dict[tuple[str, ...], int] = {}
        for entry in sorted(same_time, key=lambda entry: entry.kind != "message"):
            self._count(entry, -1)
            key = (entry.author_id, *[part.body for part in entry.parts])
            key += tuple(upload.name for part in entry.parts for upload in part.uploads)
            at = by_text.get(key, 0) if entry.kind == "message" else 0
            if kept and (key in by_text or _are_versions(kept[at], entry)):
                self._counts["duplicate" if key in by_text else "revision"] += 1
                kept[at] = _merged(kept[at], entry)
            else:
                by_text[key] = len(kept)
                kept.append(entry)
        return kept

    def _threaded(self, table: Table, order: Table) -> tuple[Table, Table, Table]:
        """The first reply to a root that is missing stands in for it."""
        is_reply = (table[:, ROOT_TS] != table[:, TS])[order]
        at = np.flatnonzero(is_reply)
        root_at = _find_roots(table, order, is_reply)
        is_orphan = root_at < 0
        self._counts["orphan"] += int(is_orphan.sum())
        lost_roots = table[order[at[is_orphan]], ROOT_TS]
        _, first, same = np.unique(lost_roots, return_index=True, return_inverse=True)
        root_at[is_orphan] = at[is_orphan][first][same]
        is_reply[root_at] = False
        root_at = root_at[is_reply[at]]
        by_root = np.argsort(root_at, kind="stable")
        replies = order[is_reply][by_root]
        roots = np.searchsorted(np.flatnonzero(~is_reply), root_at[by_root])
        roots, starts, lengths = np.unique(roots, return_index=True, return_counts=True)
        totals = np.add.reduceat(table[replies, PARTS], starts)
        last_at = np.maximum.reduceat(table[replies, CREATED_AT], starts)
        self._counts["threads"] += len(roots)
        threads = np.stack([roots, starts, starts + lengths, totals, last_at], axis=1)
        return _places(table, order[~is_reply]), _places(table, replies), threads


def _find_roots(table: Table, order: Table, is_reply: NDArray[np.bool]) -> Table:
    """For each reply, where in `order` the first message with its `root_ts` is, or else -1."""
    top = np.append(np.flatnonzero(~is_reply), -1)
    times = np.append(table[order[top[:-1]], TS], np.iinfo(np.int64).max)
    wanted = table[order[is_reply], ROOT_TS]
    found = np.searchsorted(times, wanted)
    return np.where(times[found] == wanted, top[found], -1)


def _places(table: Table, indexes: Table) -> Table:
    return table[indexes[:, np.newaxis], [OFFSET, SIZE, WEIGHT]]


def _runs(values: Table) -> Iterator[tuple[int, int]]:
    """Where each run of two or more equal values starts and ends."""
    repeats = np.concatenate([[False], values[1:] == values[:-1], [False]])
    for start, last in np.flatnonzero(np.diff(repeats)).reshape(-1, 2):
        yield int(start), int(last) + 1
