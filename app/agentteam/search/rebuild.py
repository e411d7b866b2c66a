"""Indexes every message again, while servers go on searching.

The new index is written behind the old one, which is dropped only at the end. A rebuild that is
interrupted leaves some messages indexed twice, which no result shows.
"""

from collections.abc import Callable, Sequence
from functools import partial

from agentteam.batching import chunks, keyset_pages
from agentteam.im.authz.scope_access import pos_of
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.store import Store, mutate
from agentteam.search.homes import HomeIndex, home_of, lock_homes, save_homes
from agentteam.search.indexer import Indexer
from agentteam.search.packing import SHELF_BLOCKS, VERSION
from agentteam.storage import AsyncQuerier, rows

LIST_PAGE = 1_000
SCOPES_AT_ONCE = 50
SHELVES_AT_ONCE = 4
DELETE_PAGE = 500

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
        while behind := await _behind(store, some):
            report(done - sum(count for _, count in behind), total)
            await indexer.index([row for row, _ in behind])
        await indexer.release((await store.scopes.read(store.q, [s.id for s in some])).values())
    for home_id, shelf in first_shelves.items():
        while await store.db.transact(partial(drop_oldest_before, home_id, shelf), idempotent=True):
            pass
    report(total, total)
    return total


async def _scopes_with_messages(store: Store) -> list[rows.SearchScopeListRow]:
    async def page_after(last: rows.SearchScopeListRow | None) -> list[rows.SearchScopeListRow]:
        return await store.q.search_scope_list(after_id=last.id if last else "", limit=LIST_PAGE)

    pages = keyset_pages(page_after, LIST_PAGE)
    return [scope async for page in pages for scope in page if scope.latest_seq]


def start_replacing(home: HomeIndex) -> None:
    """Marks where an outdated index ends. The mark never moves: a rebuild may be relying on it."""
    if home.ranges.version != VERSION and home.ranges.rebuilt_from is None:
        home.ranges.rebuilt_from = home.start_shelf()


async def _start_shelves(home_ids: list[str], q: AsyncQuerier) -> dict[str, int]:
    homes = await lock_homes(q, home_ids)
    for home in homes.values():
        start_replacing(home)
    first_shelves = {home.id: home.start_shelf() for home in homes.values()}
    await save_homes(q, homes.values())
    return first_shelves


async def _queue_from_start(scope_ids: list[str], mutation: Mutation) -> None:
    await mutation.lock(scope_ids)
    scopes = mutation.locked.values()
    await mutation.q.search_queue_add(
        sorted(
            rows.SearchProgress(home_of(s), s.id, 0, pos_of(s), s.latest_activity_seq)
            for s in scopes
        )
    )
    for scope in scopes:
        scope.search_queued = True
        mutation.mark_changed(scope)


async def _behind(
    store: Store, scopes: Sequence[rows.SearchScopeListRow]
) -> list[tuple[rows.SearchProgress, int]]:
    """Those that are not yet indexed as far as they went when listed, and by how many messages."""
    tails = {scope.id: scope.latest_seq for scope in scopes}
    queued = await store.q.search_queue_get(
        places=[(scope.parent_scope_id or scope.id, scope.id) for scope in scopes]
    )
    return [(row, tails[row.scope_id] - row.seq) for row in queued if row.seq < tails[row.scope_id]]


async def drop_oldest_before(home_id: str, first_kept: int, q: AsyncQuerier) -> bool:
    """Returns whether more are left. The head names a shelf for as long as it has rows, so that
    scrubbing finds them even after an interruption."""
    home = (await lock_homes(q, [home_id]))[home_id]
    end = min(first_kept, min(home.ranges.shelves, default=first_kept) + SHELVES_AT_ONCE)
    deleted = (
        await q.search_shelf_delete_before(home_id=home_id, shelf=end, limit=DELETE_PAGE),
        await q.search_block_delete_before(
            home_id=home_id, block=end * SHELF_BLOCKS, limit=DELETE_PAGE
        ),
    )
    if DELETE_PAGE in deleted:
        return True
    home.forget_before(end)
    if home.ranges.rebuilt_from is not None and home.ranges.rebuilt_from <= end:
        home.ranges.version, home.ranges.rebuilt_from = VERSION, None
    await save_homes(q, [home])
    return end < first_kept
