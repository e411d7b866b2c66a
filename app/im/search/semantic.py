"""Search by meaning: embeds what the indexer has passed, and ranks the newest candidates."""

import asyncio

from app.clock import now_ms
from app.ids import derived_id
from app.im.messages.drafts import body_digest
from app.im.messages.history import load_ranges
from app.im.search.backlog import Backlog
from app.im.search.finding import Finder
from app.im.search.model import Model
from app.im.search.vectors import Vectors
from app.im.store import Store
from app.storage import AsyncQuerier, rows
from app.wire.search import SearchPage

MAX_CANDIDATES = 5_000
RUN_MESSAGES = 16
"""Embedded at once. A search waits for the model at most that long."""
QUEUE_PAGE = 20
LEASE_MS = 60_000
POLL_SECONDS = 1.0
RELOAD_SECONDS = 60.0


class Semantic:
    def __init__(self, store: Store, model_name: str) -> None:
        self._q = store.q
        self._model = Model(model_name)
        self._vectors = Vectors(store.q, derived_id("mdl", model_name), in_tidb=store.db.is_tidb)
        self._after_scope_id = ""

    async def queue(self, q: AsyncQuerier, backlogs: list[Backlog]) -> None:
        runs = []
        for backlog in backlogs:
            end = backlog.end
            runs += [
                (end.scope_id, after, min(after + RUN_MESSAGES, end.seq), end.pos)
                for after in range(backlog.start.seq, end.seq, RUN_MESSAGES)
            ]
            runs += [(end.scope_id, seq - 1, seq, end.pos) for seq in backlog.revised]
        await q.embedding_queue_add(runs)

    async def step(self) -> None:
        """Scopes take turns, so that one with a long history holds up no other."""
        if not await self._model.load():
            await asyncio.sleep(RELOAD_SECONDS)
            return
        runs = await self._q.embedding_queue_list(
            after_scope_id=self._after_scope_id, limit=QUEUE_PAGE
        )
        self._after_scope_id = runs[-1].scope_id if len(runs) == QUEUE_PAGE else ""
        if not any([await self._embed(run) for run in runs]):
            await asyncio.sleep(POLL_SECONDS)

    async def _embed(self, run: rows.EmbeddingRun) -> bool:
        q, scope_id, after, through = self._q, run.scope_id, run.after_seq, run.through_seq
        if run.lease_ends_at > now_ms() or not await q.embedding_queue_lease(
            ends_at=now_ms() + LEASE_MS,
            scope_id=scope_id,
            after_seq=after,
            through_seq=through,
            pos=run.pos,
            seen=run.lease_ends_at,
        ):
            return False
        saved: dict[int, str | None] = {}
        # Read again after saving: another server may have saved a later edit just before.
        while changed := [
            message
            for message in await load_ranges(q, [(scope_id, after, through)])
            if saved.get(message.seq, "") != message.body
        ]:
            if live := [message for message in changed if message.body is not None]:
                await self._vectors.save(
                    live, await self._model.embed([m.body or "" for m in live])
                )
            await self._vectors.delete(scope_id, [m.seq for m in changed if m.body is None])
            saved |= {message.seq: message.body for message in changed}
        await q.embedding_queue_delete(
            scope_id=scope_id, after_seq=after, through_seq=through, pos=run.pos
        )
        return True

    async def find(self, finder: Finder) -> SearchPage:
        walk = await finder.walk(())
        top = walk.rest
        [target] = await self._model.embed([finder.query.q], are_queries=True)
        candidates = [(place.scope_id, place.seq) for place in await walk.take(MAX_CANDIDATES)]
        start = finder.position.skip
        end = start + finder.query.limit
        ranked = await self._vectors.nearest(target, candidates, end + 1)
        digests = {(near.scope_id, near.seq): near.body_digest for near in ranked[start:end]}
        messages = [
            message
            for message in await finder.load(list(digests))
            if body_digest(message.body or "") == digests[message.scope_id, message.seq]
        ]
        # Later pages leave out what has been sent since, so that the ranks stand still.
        below = min(top, finder.position.below) if top and len(ranked) > end else None
        return await finder.page(messages, below, end)
