"""Scans the indexes of many homes at once, from the newest message to the oldest.

Shelves and blocks wait in one heap, by the time of their newest message. A hit is handed out once
nothing unread could be newer, so a common word reads little, and a rare one reads only shelves.
"""

import asyncio
import heapq
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from agentteam.batching import chunks, fetch_chunked
from agentteam.im.commit.store import Store
from agentteam.limits.pacing import Pacer
from agentteam.search import packing
from agentteam.search.backlog import read_backlogs
from agentteam.search.loading import Blob, Numbered, read_blocks, read_head_pages, read_shelves
from agentteam.search.matching import Lookup, Lookups, Probe
from agentteam.search.packing import Doc, TimeRange
from agentteam.search.text import ANY_TERM

KEYS_PER_STATEMENT = 1_000
MAX_BACKLOG_SCOPES = 200
MAX_BACKLOG_MESSAGES = 1_000
MAX_INDEX_ROWS = 4_000
"""Shelves and blocks that one request tests, beyond two for each home."""
MAX_BLOCKS = 1_500
"""Blocks that one request unpacks."""
MAX_INDEX_BYTES = 64_000_000
MAX_TAKEN = 1_000
"""The most messages that one scan hands out."""
SHELF_LOOKUPS = 4
FIRST_BATCH = 128
MATCHING_BLOCK_WEIGHT = 8
ANYTHING = (Probe(ANY_TERM),)


class SortKey(NamedTuple):
    """Results are sorted by this, descending."""

    created_at: int
    scope_id: str = ""
    seq: int = 0


@dataclass(frozen=True)
class ScanFilter:
    home_ids: Sequence[str]
    lookups: Lookups
    since: int
    below: SortKey


class _Kind(IntEnum):
    SHELF = 0
    OPEN_BLOCK = 1
    MATCHING_BLOCK = 2


def _holding(docs: list[Doc], probe: Probe) -> list[Doc]:
    term = probe.term
    if probe.is_key:
        return [doc for doc in docs if doc.prefix_keys.find(term) >= 0]
    return [doc for doc in docs if doc.terms.find(term) >= 0]


class IndexScan:
    def __init__(self, store: Store, scan_filter: ScanFilter) -> None:
        self._store, self._filter = store, scan_filter
        self._outdated: set[str] = set()
        """The homes whose index awaits its rebuild."""
        self._unread: list[tuple[int, _Kind, str, int]] = []
        """A heap, so each time is negated."""
        self._hits: list[tuple[int, str, int]] = []
        """Sorted, with the newest last."""
        self._seen: set[tuple[int, str, int]] = set()
        self._batch_size = FIRST_BATCH
        self._rows_left = MAX_INDEX_ROWS + 2 * len(scan_filter.home_ids)
        self._blocks_left = MAX_BLOCKS
        self._bytes_left = MAX_INDEX_BYTES
        self._pacer = Pacer(in_background=True)

    async def start(self) -> None:
        """The queue is read before the heads, so nothing indexed meanwhile is missed."""
        q, home_ids = self._store.q, self._filter.home_ids
        queued = await fetch_chunked(
            lambda ids: q.search_queue_list_in_homes(home_ids=ids, limit=MAX_BACKLOG_SCOPES),
            home_ids,
            KEYS_PER_STATEMENT,
        )
        del queued[MAX_BACKLOG_SCOPES:]
        scopes = await self._store.scopes.read(q, [row.scope_id for row in queued])
        # Those least behind go first, so that no flood hides a quiet scope.
        queued = [row for row in queued if row.scope_id in scopes]
        queued.sort(key=lambda row: scopes[row.scope_id].latest_seq - row.seq)
        for backlog in await read_backlogs(q, queued, scopes, MAX_BACKLOG_MESSAGES, {}):
            await self._collect(backlog.start.home_id, backlog.docs, self._filter.lookups.current)
        self._sort_hits()
        async for heads in read_head_pages(q, home_ids):
            for some in chunks(heads):
                await self._pacer.yield_if_due()
                self._plan_homes(some)

    def _plan_homes(self, heads: list[Blob]) -> None:
        homes = [(home_id, n, packing.decode_ranges(packed)) for home_id, n, packed in heads]
        self._outdated.update([h for h, _, ranges in homes if ranges.version != packing.VERSION])
        shelves = [(h, n, span) for h, _, ranges in homes for n, span in ranges.shelves.items()]
        self._plan(_Kind.SHELF, shelves)
        self._plan(_Kind.OPEN_BLOCK, [(h, n, r.open_block) for h, n, r in homes if r.open_block])

    @property
    def rest(self) -> SortKey | None:
        """Everything that has not been handed out lies below this; None if nothing is left."""
        keys = [SortKey(at, scope_id, seq + 1) for at, scope_id, seq in self._hits[-1:]]
        keys += [SortKey(1 - unread[0]) for unread in self._unread[:1]]
        return max(keys, default=None)

    @property
    def may_stop(self) -> bool:
        """Whether a request that went on from `rest` would start further back than this one."""
        rest = self.rest
        return rest is None or rest < self._filter.below

    async def take(self, count: int) -> list[SortKey]:
        """The next messages that may match. Fewer only at the end, or when a budget is spent."""
        hits, unread = self._hits, self._unread
        while unread:
            floor = hits[-count][0] if len(hits) >= count else self._filter.since
            is_spent = min(self._rows_left, self._blocks_left, self._bytes_left) <= 0
            if -unread[0][0] < floor or (is_spent and self.may_stop):
                break
            await self._read_batch(floor)
        taken: list[SortKey] = []
        while hits and len(taken) < count and not (unread and -unread[0][0] >= hits[-1][0]):
            taken.append(SortKey(*hits.pop()))
        return taken

    async def _read_batch(self, floor: int) -> None:
        shelves, blocks, room, unread = [], [], self._batch_size, self._unread
        shelf, matching = _Kind.SHELF, _Kind.MATCHING_BLOCK  # An enum is slow to look into.
        while room > 0 and unread and -unread[0][0] >= floor:
            _, kind, home_id, number = heapq.heappop(unread)
            if kind is shelf:
                shelves.append((home_id, number))
            else:
                blocks.append((home_id, number))
            room -= MATCHING_BLOCK_WEIGHT if kind is matching else 1
        self._batch_size = min(4 * self._batch_size, KEYS_PER_STATEMENT)
        lookups = self._filter.lookups
        current = self._of_version(shelves, is_current=True)
        halves = chunks(current, max(FIRST_BATCH, -(-len(current) // 2)))
        # At once, so that the database reads some rows while others are looked through.
        await asyncio.gather(
            *[self._read_shelves(half, lookups.on_shelves) for half in halves],
            self._read_blocks(self._of_version(blocks, is_current=True), lookups.current),
        )
        await self._read_shelves(self._of_version(shelves, is_current=False), lookups.outdated)
        await self._read_blocks(self._of_version(blocks, is_current=False), lookups.outdated)
        self._sort_hits()

    def _of_version(self, keys: list[Numbered], *, is_current: bool) -> list[Numbered]:
        return [key for key in keys if (key[0] not in self._outdated) == is_current]

    async def _read_blocks(self, blocks: list[Numbered], lookups: Sequence[Lookup]) -> None:
        self._rows_left -= len(blocks)
        needed = [lookup[0].term for lookup in lookups if len(lookup) == 1]
        async for home_id, _, docs in read_blocks(self._store.q, blocks, needed):
            self._blocks_left -= 1
            self._bytes_left -= len(docs)
            await self._pacer.yield_if_due()
            if all(term in docs for term in needed):
                await self._collect(home_id, packing.decode_docs(docs), lookups)

    async def _read_shelves(self, shelves: list[Numbered], lookups: Sequence[Lookup]) -> None:
        """Each lookup narrows down the places, and those that pass the last name their blocks."""
        if not shelves:
            return
        await packing.import_numpy()
        from agentteam.search.shelf_matches import ShelfMatches

        matches = ShelfMatches(shelves)
        for lookup in lookups[:SHELF_LOOKUPS] or [ANYTHING]:
            for probe in lookup:
                part = packing.part_of(probe.term, is_key=probe.is_key)
                self._rows_left -= len(shelves)
                async for parts in read_shelves(self._store.q, shelves, part, probe.term):
                    self._bytes_left -= sum([len(entries) for _, _, entries in parts])
                    await self._pacer.yield_if_due()
                    matches.add(probe, parts)
            shelves = matches.narrow()
        for some in chunks(matches.blocks(), KEYS_PER_STATEMENT):
            await self._pacer.yield_if_due()
            self._plan(_Kind.MATCHING_BLOCK, some)

    def _plan(self, kind: _Kind, found: Iterable[tuple[str, int, TimeRange]]) -> None:
        since, below = self._filter.since, self._filter.below
        for home_id, number, (oldest, newest) in found:
            if newest >= since and (oldest, "", 0) < below:
                heapq.heappush(self._unread, (-newest, kind, home_id, number))

    async def _collect(self, home_id: str, docs: list[Doc], lookups: Sequence[Lookup]) -> None:
        for lookup in lookups:
            await self._pacer.yield_if_due()
            docs = [doc for probe in lookup for doc in _holding(docs, probe)]
            if len(lookup) > 1:
                docs = list({id(doc): doc for doc in docs}.values())
            if not docs:
                return
        since, below = self._filter.since, self._filter.below
        for doc in docs:
            key = (doc.created_at, doc.thread_id or home_id, doc.seq)
            if doc.created_at >= since and key < below and key not in self._seen:
                self._seen.add(key)
                self._hits.append(key)
        if len(self._hits) > 2 * MAX_TAKEN:
            self._sort_hits()

    def _sort_hits(self) -> None:
        """One more than can be taken is kept, which tells where the rest begins."""
        self._hits.sort()
        self._seen.difference_update(self._hits[: -MAX_TAKEN - 1])
        del self._hits[: -MAX_TAKEN - 1]
