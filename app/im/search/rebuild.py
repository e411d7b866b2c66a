"""Indexes every message again, while servers go on searching.

The new index is written behind the old one, which is dropped only at the end. A rebuild that is
interrupted leaves some messages indexed twice, which no result shows.
"""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from app.batching import chunks
from app.im.scopes.mutation import Mutation, mutate
from app.im.search.homes import home_of, lock_homes, save_homes
from app.im.search.indexer import Indexer
from app.im.search.packing import SHELF_BLOCKS
from app.im.standing import pos_of
from app.im.store import Store
from app.storage import AsyncQuerier, rows

LIST_PAGE = 1_000
SCOPES_AT_ONCE = 50
DELETE_PAGE = 500
YIELD_SECONDS = 0.1

Report = Callable[[int, int], None]
"""Told how many messages are done, of how many."""


async def rebuild(store: Store, indexer: Indexer, report: Report) -> int:
    """Returns the number of messages."""
    first_shelves: dict[str, int] = {}
    homes = {scope.parent_scope_id or scope.id for scope in await _scopes_with_messages(store)}
    for home_ids in chunks(sorted(homes), SCOPES_AT_ONCE):
        first_shelves |= await store.db.transact(partial(_start_shelves, home_ids), idempotent=True)
    # Listed again: a thread that is newer than this list is on the new shelves already.
    scopes = await _scopes_with_messages(store)
    total, done = sum(scope.latest_seq for scope in scopes), 0
    report(done, total)
    for some in chunks(scopes, SCOPES_AT_ONCE):
        await mutate(store, partial(_queue_from_start, [scope.id for scope in some]))
        done += sum(scope.latest_seq for scope in some)
        left = -1
        while behind := await _behind(store, some):
            before, left = left, sum(count for _, count in behind)
            report(done - left, total)
            if left == before:  # A server holds these rows.
                await asyncio.sleep(YIELD_SECONDS)
            await indexer.index([row for row, _ in behind])
    for part in chunks(first_shelves.items(), SCOPES_AT_ONCE):
        await _drop_before(store, {home_id: shelf for home_id, shelf in part if shelf})
    report(total, total)
    return total


async def _scopes_with_messages(store: Store) -> list[rows.SearchScopeListRow]:
    scopes: list[rows.SearchScopeListRow] = []
    after = ""
    while page := await store.q.search_scope_list(after_id=after, limit=LIST_PAGE):
        scopes += [scope for scope in page if scope.latest_seq]
        after = page[-1].id
    return scopes


async def _start_shelves(home_ids: list[str], q: AsyncQuerier) -> dict[str, int]:
    homes = await lock_homes(q, home_ids)
    first_shelves = {home.id: home.start_shelf() for home in homes.values()}
    await save_homes(q, homes.values())
    return first_shelves


async def _queue_from_start(scope_ids: list[str], mutation: Mutation) -> None:
    await mutation.lock(scope_ids)
    scopes = mutation.locked.values()
    await mutation.q.search_queue_add(
        sorted((home_of(s), s.id, 0, pos_of(s), s.latest_activity_seq) for s in scopes)
    )
    for scope in scopes:
        scope.search_queued = True
        mutation.rewrite(scope)


async def _behind(
    store: Store, scopes: Sequence[rows.SearchScopeListRow]
) -> list[tuple[rows.SearchProgress, int]]:
    """Those that are not yet indexed as far as they went when listed, and by how many messages."""
    tails = {scope.id: scope.latest_seq for scope in scopes}
    queued = await store.q.search_queue_get(
        places=[(scope.parent_scope_id or scope.id, scope.id) for scope in scopes]
    )
    return [(row, tails[row.scope_id] - row.seq) for row in queued if row.seq < tails[row.scope_id]]


async def _drop_before(store: Store, first_shelves: dict[str, int]) -> None:
    async def forget(q: AsyncQuerier) -> None:
        homes = await lock_homes(q, first_shelves)
        for home in homes.values():
            home.forget_before(first_shelves[home.id])
        await save_homes(q, homes.values())

    await store.db.transact(forget, idempotent=True)
    for home_id, shelf in first_shelves.items():
        for delete in (
            partial(store.q.search_shelf_delete_before, shelf=shelf),
            partial(store.q.search_block_delete_before, block=shelf * SHELF_BLOCKS),
        ):
            while await delete(home_id=home_id, limit=DELETE_PAGE) == DELETE_PAGE:
                pass
