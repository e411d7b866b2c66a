"""Adding to the index of a channel or DM, within a transaction."""

from collections import defaultdict
from collections.abc import Collection

from agentteam.limits.pacing import Pacer
from agentteam.search import packing
from agentteam.search.loading import read_blocks
from agentteam.search.packing import BLOCK_DOCS, BLOCK_TERM_BYTES, SHELF_BLOCKS, Doc, HomeRanges
from agentteam.storage import AsyncQuerier, LockBusy, rows


def home_of(scope: rows.Scope) -> str:
    return scope.parent_scope_id or scope.id


class HomeIndex:
    """The locked head and open block of one home, and what `save_homes` will write for it."""

    def __init__(self, head: rows.SearchHead, open_docs: list[Doc]) -> None:
        self.id = head.home_id
        self.block = head.open_block
        self.ranges = packing.decode_ranges(head.spans)
        self.open_docs = open_docs
        self._open_bytes = sum([len(doc.terms) + len(doc.prefix_keys) for doc in open_docs])
        self.stored = {self.block: len(open_docs)}
        """How many docs a block had when it was read."""
        self.full_blocks: dict[int, list[Doc]] = {}
        self.shelved: dict[tuple[int, int], bytes] = defaultdict(bytes)

    async def add_all(self, docs: list[Doc], pacer: Pacer) -> None:
        for doc in docs:
            if self._fill(doc):
                await packing.import_numpy()
                self._shelve()
                await pacer.yield_if_due()

    def add(self, doc: Doc) -> None:
        if self._fill(doc):
            self._shelve()

    def _fill(self, doc: Doc) -> bool:
        """Returns whether the open block is now full."""
        self.open_docs.append(doc)
        self._open_bytes += len(doc.terms) + len(doc.prefix_keys)
        return len(self.open_docs) >= BLOCK_DOCS or self._open_bytes >= BLOCK_TERM_BYTES

    def start_shelf(self) -> int:
        """Whatever is added from now on is on the returned shelf or a later one."""
        if self.open_docs:
            self._shelve()
        shelf = -(-self.block // SHELF_BLOCKS)
        self.block = shelf * SHELF_BLOCKS
        return shelf

    def forget_before(self, shelf: int) -> None:
        self.ranges.shelves = {n: span for n, span in self.ranges.shelves.items() if n >= shelf}

    def _shelve(self) -> None:
        shelf, docs = self.block // SHELF_BLOCKS, self.open_docs
        entries = packing.shelf_entries(self.block, docs)
        for part, entry in enumerate(entries):
            self.shelved[shelf, part] += entry
        times = packing.time_range_of(docs) + self.ranges.shelves.get(shelf, ())
        self.ranges.shelves[shelf] = min(times), max(times)
        self.full_blocks[self.block] = docs
        # Skipping numbers keeps a shelf's rows far below the database's limits on rows and packets.
        self.block += 1 + max(map(len, entries)) // packing.ENTRY_BYTES
        self.open_docs, self._open_bytes = [], 0


async def lock_homes(q: AsyncQuerier, home_ids: Collection[str]) -> dict[str, HomeIndex]:
    """Raises `LockBusy` if another server holds, or has just started, one of these indexes."""
    heads = await q.search_head_lock(home_ids=home_ids)
    open_docs = {
        home_id: packing.decode_docs(docs)
        async for home_id, _, docs in read_blocks(q, [(h.home_id, h.open_block) for h in heads])
    }
    missing = sorted(set(home_ids) - {head.home_id for head in heads})
    empty = packing.encode(HomeRanges(version=packing.VERSION))
    new = [rows.SearchHead(home_id, 0, empty) for home_id in missing]
    if await q.search_head_insert(new) < len(new):
        raise LockBusy
    heads += new
    return {head.home_id: HomeIndex(head, open_docs.get(head.home_id, [])) for head in heads}


async def save_homes(q: AsyncQuerier, homes: Collection[HomeIndex]) -> None:
    whole, additions = [], []
    for home in homes:
        blocks = home.full_blocks | ({home.block: home.open_docs} if home.open_docs else {})
        for n, docs in blocks.items():
            if (stored := home.stored.get(n, 0)) < packing.APPEND_FROM_DOCS:
                whole.append(rows.SearchBlock(home.id, n, packing.encode(docs)))
            else:
                additions.append(
                    rows.SearchBlock(home.id, n, packing.encode_addition(docs, stored))
                )
        home.ranges.open_block = packing.time_range_of(home.open_docs) if home.open_docs else None
    await q.search_block_save(whole)
    await q.search_block_append(additions)
    await q.search_shelf_append(
        [
            rows.SearchShelf(home.id, *key, entries)
            for home in homes
            for key, entries in home.shelved.items()
        ]
    )
    await q.search_head_save(
        [rows.SearchHead(home.id, home.block, packing.encode(home.ranges)) for home in homes]
    )
