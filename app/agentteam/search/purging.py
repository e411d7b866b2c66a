"""Removes purged messages from the text index and the semantic one.

The indexer and the embedder read the floors under the same locks as are taken here, so neither can
put a purged message back.
"""

from functools import partial

from agentteam.im.commit.store import Store
from agentteam.im.floors import read_floors
from agentteam.im.purging.purger import Batches
from agentteam.limits.pacing import Pacer
from agentteam.search import packing
from agentteam.search.homes import home_of, lock_homes
from agentteam.search.loading import read_blocks, read_shelves
from agentteam.search.packing import SHELF_BLOCKS, Doc
from agentteam.search.scrubbing import replace_entries
from agentteam.search.sketch_store import CHANGES_AT_ONCE, LockedSketches
from agentteam.storage import Transaction, rows

EMBEDDINGS_AT_ONCE = 200


async def purge_embeddings(store: Store, scope: rows.Scope) -> Batches:
    """Whether or not semantic search is on, and in both tables after a move to TiDB."""

    async def delete_page(q: Transaction) -> bool:
        index = await LockedSketches.lock(q, home_of(scope), scope.id)
        scope_id, through = scope.id, scope.floor_seq
        seqs = await q.purge_list_sketches(
            scope_id=scope_id, through=through, limit=CHANGES_AT_ONCE
        )
        if seqs:
            await index.write(dict.fromkeys(seqs))
        deleted = [
            await delete(scope_id=scope_id, through=through, limit=EMBEDDINGS_AT_ONCE)
            for delete in (q.purge_embeddings, *([q.purge_vectors] if store.db.is_tidb else []))
        ]
        return len(seqs) == CHANGES_AT_ONCE or EMBEDDINGS_AT_ONCE in deleted

    while await store.db.transact(delete_page, idempotent=True):
        yield


async def purge_index(store: Store, home: rows.Scope, before: int) -> Batches:
    """A shelf at a time. Its period then starts at its oldest doc, so the next purge passes it."""
    shelf: int | None = 0
    while shelf is not None:
        purge = partial(_purge_next_shelf, home.id, before, shelf)
        if (shelf := await store.db.transact(purge, idempotent=True)) is not None:
            yield


async def _purge_next_shelf(home_id: str, before: int, first: int, q: Transaction) -> int | None:
    """Returns the shelf to go on from, if there are more."""
    home = (await lock_homes(q, [home_id]))[home_id]
    ranges, open_shelf = home.ranges, home.block // SHELF_BLOCKS
    due = {shelf for shelf, (oldest, _) in ranges.shelves.items() if oldest < before}
    if ranges.open_block and ranges.open_block[0] < before:
        due.add(open_shelf)
    if not (rest := sorted(shelf for shelf in due if shelf >= first)):
        return None
    shelf = rest[0]
    periods: dict[int, packing.TimeRange] = {}
    async for [(_, _, entries)] in read_shelves(q, [(home_id, shelf)], part=0):
        periods |= packing.periods_of(entries)
    wanted = [(home_id, block) for block, (oldest, _) in periods.items() if oldest < before]
    blocks = {n: packing.decode_docs(docs) async for _, n, docs in read_blocks(q, wanted)}
    if shelf == open_shelf:
        blocks[home.block] = home.open_docs
    changed = await _without_purged(q, home_id, blocks)
    await _save_blocks(q, home_id, shelf, changed, home.block)
    if (docs := changed.pop(home.block, None)) is not None:
        ranges.open_block = packing.time_range_of(docs) if docs else None
    times = [at for block, period in periods.items() if block not in changed for at in period]
    times += [doc.created_at for docs in changed.values() for doc in docs]
    if times:
        ranges.shelves[shelf] = min(times), max(times)
    else:
        ranges.shelves.pop(shelf, None)
    await q.later.search_head_save([rows.SearchHead(home_id, home.block, packing.encode(ranges))])
    return rest[1] if rest[1:] else None


async def _without_purged(
    q: Transaction, home_id: str, blocks: dict[int, list[Doc]]
) -> dict[int, list[Doc]]:
    """The blocks that lose a doc, with those that they keep."""
    scope_ids = {doc.thread_id or home_id for docs in blocks.values() for doc in docs}
    floors = await read_floors(q, scope_ids)
    kept = {
        block: [doc for doc in docs if doc.seq > floors[doc.thread_id or home_id].seq]
        for block, docs in blocks.items()
    }
    return {block: docs for block, docs in kept.items() if len(docs) < len(blocks[block])}


async def _save_blocks(
    q: Transaction, home_id: str, shelf: int, blocks: dict[int, list[Doc]], open_block: int
) -> None:
    await packing.import_numpy()
    pacer, entries = Pacer(in_background=True), {}
    for block, docs in sorted(blocks.items()):
        await pacer.yield_if_due()
        if docs:
            await q.later.search_block_save(
                [rows.SearchBlock(home_id, block, packing.encode(docs))]
            )
        if block != open_block:
            entries[block] = packing.shelf_entries(block, docs) if docs else [b""] * packing.PARTS
    emptied = [block for block, docs in blocks.items() if not docs]
    await q.later.purge_search_blocks(home_id=home_id, blocks=emptied)
    if entries:
        await replace_entries(q, home_id, shelf, entries)
