"""Compaction: saving the frontiers that stream rows add up to, and re-sorting conversations."""

from collections.abc import Collection

from agentteam.im.commit.access_loader import load_accesses
from agentteam.im.commit.conversation_order import reindex
from agentteam.im.commit.store import Store
from agentteam.im.events.member_stream import MemberStream
from agentteam.storage import AsyncQuerier, rows


async def compact(store: Store, streams: list[MemberStream]) -> None:
    # Taken in one step, since the streams go on growing while the transaction runs.
    heads = {
        s.member_id: rows.HeadSaveParams(s.member_id, s.head, s.nonce, s.member_revision)
        for s in streams
    }
    positions = [
        rows.ImStreamPosition(
            s.member_id, f.scope_id, f.epoch, f.is_open, f.seq, f.activity_seq, f.revision, s.head
        )
        for s in streams
        for f in s.frontiers.values()
        if f.changed_at > s.compacted
    ]

    async def save(q: AsyncQuerier) -> None:
        behind = {
            stored.member_id
            for stored in await q.head_lock(member_ids=heads)
            if stored.folded_event_seq < heads[stored.member_id].folded_event_seq
        }
        moved = sorted(position for position in positions if position.member_id in behind)
        await q.position_save(moved)
        await q.head_save([heads[member_id] for member_id in sorted(behind)])
        keys = [(position.member_id, position.scope_id) for position in moved]
        await reindex(q, await load_accesses(q, store.scopes, keys))

    await store.db.transact(save, idempotent=True)
    for stream in streams:
        stream.compacted = max(stream.compacted, heads[stream.member_id].folded_event_seq)
        stream.uncompacted_rows = 0


async def reindex_scopes(store: Store, member_id: str, scope_ids: Collection[str]) -> None:
    """Correct list entries that no stream row will: threads lost with their parent."""

    async def save(q: AsyncQuerier) -> None:
        await q.head_lock(member_ids=[member_id])
        keys = [(member_id, scope_id) for scope_id in scope_ids]
        await reindex(q, await load_accesses(q, store.scopes, keys))

    await store.db.transact(save, idempotent=True)
