"""Drops the deliveries of purged messages."""

from functools import partial

from agentteam.agents.outbox import Row, key_of
from agentteam.agents.waking import MAX_AGENTS_PER_SCOPE
from agentteam.batching import MAX_KEYS, keyset_pages
from agentteam.im.commit.store import Store
from agentteam.im.floors import read_floors
from agentteam.im.purging.purger import Batches
from agentteam.storage import AsyncQuerier, rows


async def _page_after(q: AsyncQuerier, machine_id: str, last: Row | None) -> list[Row]:
    _, at, scope_id, seq, member_id = key_of(last) if last else ("", 0, "", 0, "")
    return await q.outbox_list_after(
        machine_id=machine_id,
        after_at=at,
        after_scope_id=scope_id,
        after_seq=seq,
        after_member_id=member_id,
        limit=MAX_KEYS,
    )


async def purge_outbox(store: Store, home: rows.Scope, before: int) -> Batches:
    """On the machines of the scope's agents. A row of one that has left is never delivered, and
    goes when its machine connects or the outbox is swept."""
    q = store.q
    agents = await q.scope_agent_list(scope_ids=[home.id], limit=MAX_AGENTS_PER_SCOPE)
    for machine_id in sorted({agent.machine_id for agent in agents}):
        async for _ in purge_machine_outbox(q, machine_id):
            yield


async def purge_machine_outbox(q: AsyncQuerier, machine_id: str) -> Batches:
    async for page in keyset_pages(partial(_page_after, q, machine_id), MAX_KEYS):
        floors = await read_floors(q, {row.scope_id for row in page})
        if purged := [key_of(row) for row in page if row.seq <= floors[row.scope_id].seq]:
            await q.outbox_delete(keys=purged)
            yield
