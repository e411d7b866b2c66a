"""Removes what is left of deleted and replaced text: digests, embeddings and hashes of words.

A short secret could be guessed from any of them. Scrubbing anything twice does no harm.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from agentteam.batching import chunks
from agentteam.im.commit.store import Store
from agentteam.im.messages.history import MessageKey
from agentteam.im.messages.posting import body_digest
from agentteam.limits.pacing import Pacer
from agentteam.search import packing
from agentteam.search.backlog import read_states
from agentteam.search.homes import home_of
from agentteam.search.loading import (
    read_blocks,
    read_heads,
    read_messages,
    read_parts,
    read_shelves,
)
from agentteam.search.packing import PARTS, SHELF_BLOCKS, Doc, TimeRange
from agentteam.search.sketch_store import drop_stale_sketches
from agentteam.search.text import split_terms
from agentteam.storage import AsyncQuerier, Transaction, rows

SHELVES_AT_ONCE = 4
APPEND_BYTES = 200_000
"""A longer row of a shelf is written in pieces, to fit a small packet."""

Revised = Mapping[MessageKey, rows.MessageState]


async def scrub(
    store: Store, scope: rows.Scope, entries: Sequence[rows.ScopeActivityEvent], first_shelf: int
) -> int | None:
    """Scrub the messages that some entries of a scope's log have changed, on a few shelves.
    Returns the shelf to go on from, if there are more.
    """
    q, home_id = store.q, home_of(scope)
    changes = [entry for entry in entries if entry.kind == "message"]
    states = await read_states(q, changes)
    revised = {
        key: states[key]
        for entry in changes
        if (key := (scope.id, entry.message_seq)) in states
        and _calls_for_scrubbing(entry, states[key])
    }
    if not revised:
        return None
    if not first_shelf:
        deleted = [state.seq for state in revised.values() if state.is_deleted]
        if deleted:
            await store.db.transact(partial(_clear_digests, scope.id, deleted), idempotent=True)
        await _drop_embeddings(store, list(revised))
        await drop_stale_sketches(store, home_id, scope.id, [seq for _, seq in revised])
    times = sorted(state.created_at for state in revised.values())
    shelves: set[int] = set()
    async for _, open_block, packed in read_heads(q, [home_id]):
        ranges = packing.decode_ranges(packed)
        shelves = {n for n, period in ranges.shelves.items() if _covers(period, times)}
        if _covers(ranges.open_block, times):
            shelves.add(open_block // SHELF_BLOCKS)
    rest = sorted(shelf for shelf in shelves if shelf >= first_shelf)
    for shelf in rest[:SHELVES_AT_ONCE]:
        await store.db.transact(
            partial(_scrub_shelf, home_id, shelf, revised, times), idempotent=True
        )
    return rest[SHELVES_AT_ONCE] if len(rest) > SHELVES_AT_ONCE else None


def _calls_for_scrubbing(entry: rows.ScopeActivityEvent, state: rows.MessageState) -> bool:
    """A message that was deleted after this edit waits for the delete's own entry."""
    is_edit = state.edited_at is not None and entry.created_at <= state.edited_at
    return (not is_edit or entry.revision == state.revision) if state.is_deleted else is_edit


def _covers(period: TimeRange | None, times: list[int]) -> bool:
    if period is None:
        return False
    at = bisect_left(times, period[0])
    return at < len(times) and times[at] <= period[1]


async def _clear_digests(scope_id: str, seqs: list[int], q: Transaction) -> None:
    """A reply under a deleted message can write its digest back, but is then logged as a change."""
    await q.later.search_message_clear_digests(scope_id=scope_id, seqs=seqs)


async def _drop_embeddings(store: Store, keys: list[MessageKey]) -> None:
    """Whether or not semantic search is on, and in both tables after a move to TiDB."""
    q = store.q
    tables = [(q.embedding_list_digests, q.embedding_delete_stale)]
    if store.db.is_tidb:
        tables.append((q.vector_list_digests, q.vector_delete_stale))
    for read, delete in tables:
        # Read before the bodies, so that the embedding of a still newer edit is not taken as stale.
        digests = {(row.scope_id, row.seq): row.body_digest for row in await read(places=keys)}
        async for messages in read_messages(q, list(digests)):
            stale = [
                (m.scope_id, m.seq, digests[m.scope_id, m.seq])
                for m in messages
                if m.body is None or body_digest(m.body) != digests[m.scope_id, m.seq]
            ]
            for some in chunks(stale):
                await delete(embeddings=some)


async def _scrub_shelf(
    home_id: str, shelf: int, revised: Revised, times: list[int], q: Transaction
) -> None:
    """Bodies are read under the head's lock, so none is older than what the index holds."""
    if not (heads := await q.search_head_lock(home_ids=[home_id])):  # It has been erased.
        return
    [head] = heads
    ranges, pacer = packing.decode_ranges(head.spans), Pacer(in_background=True)
    periods: dict[int, TimeRange | None] = {}
    async for [(_, _, entries)] in read_shelves(q, [(home_id, shelf)], part=0):
        periods |= packing.periods_of(entries)
    if head.open_block // SHELF_BLOCKS == shelf:
        periods[head.open_block] = ranges.open_block
    wanted = [(home_id, block) for block, period in periods.items() if _covers(period, times)]
    blocks = {n: packing.decode_docs(docs) async for _, n, docs in read_blocks(q, wanted)}
    changed = await _remove_terms(q, home_id, blocks, revised, pacer)
    await packing.import_numpy()
    entries_by_block: dict[int, list[bytes]] = {}
    for block in changed - {head.open_block}:
        docs = blocks[block]
        await pacer.yield_if_due()
        entries_by_block[block] = packing.shelf_entries(block, docs) if docs else [b""] * PARTS
    for block in sorted(changed):
        packed = packing.encode(blocks[block])
        await q.later.search_block_save([rows.SearchBlock(home_id, block, packed)])
    if entries_by_block:
        await replace_entries(q, home_id, shelf, entries_by_block)
    if head.open_block in changed and not blocks[head.open_block]:
        emptied = packing.encode(replace(ranges, open_block=None))
        await q.search_head_save([rows.SearchHead(home_id, head.open_block, emptied)])


async def _remove_terms(
    q: AsyncQuerier, home_id: str, blocks: dict[int, list[Doc]], revised: Revised, pacer: Pacer
) -> set[int]:
    """Drops deleted messages, and of edited ones the terms that they no longer have. Returns the
    blocks that have changed.
    """
    changed: set[int] = set()
    edited: dict[MessageKey, list[tuple[int, Doc]]] = {}
    for block, docs in blocks.items():
        kept = []
        for doc in docs:
            state = revised.get(key := (doc.thread_id or home_id, doc.seq))
            if state and state.is_deleted:
                changed.add(block)
                continue
            kept.append(doc)
            if state:
                edited.setdefault(key, []).append((block, doc))
        blocks[block] = kept
    async for messages in read_messages(q, list(edited)):
        for message in messages:
            await pacer.yield_if_due()
            cut = packing.cut_message(message)
            [present] = packing.docs_of({message.scope_id: home_id}, [message], [cut])
            terms, keys = split_terms(present.terms), split_terms(present.prefix_keys)
            for block, doc in edited[message.scope_id, message.seq]:
                await pacer.yield_if_due()
                had_terms, had_keys = split_terms(doc.terms), split_terms(doc.prefix_keys)
                if not (had_terms <= terms and had_keys <= keys):
                    doc.terms = b"".join(had_terms & terms)
                    doc.prefix_keys = b"".join(had_keys & keys)
                    changed.add(block)
    return changed


async def replace_entries(
    q: Transaction, home_id: str, shelf: int, entries_by_block: Mapping[int, list[bytes]]
) -> None:
    stored = {part: entries async for _, part, entries in read_parts(q, home_id, shelf)}
    await q.later.search_shelf_delete(home_id=home_id, shelf=shelf, parts=list(stored))
    for part, before in stored.items():
        by_block = packing.split_entries(before)
        by_block.update({block: new[part] for block, new in entries_by_block.items()})
        entries = b"".join(by_block.values())
        for at in range(0, len(entries), APPEND_BYTES):
            piece = entries[at : at + APPEND_BYTES]
            await q.later.search_shelf_append([rows.SearchShelf(home_id, shelf, part, piece)])
