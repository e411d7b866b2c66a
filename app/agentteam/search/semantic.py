"""Search by meaning: embeds what has been indexed, and ranks the newest candidates."""

import asyncio

from agentteam.clock import now_ms
from agentteam.ids import derived_id
from agentteam.im.commit.store import Store
from agentteam.im.messages.posting import body_digest
from agentteam.search.backlog import Backlog
from agentteam.search.index_scan import MAX_TAKEN
from agentteam.search.loading import read_messages
from agentteam.search.model import Model
from agentteam.search.request import SearchRequest
from agentteam.search.scheduling import QueueScanner, RoundRobin
from agentteam.search.vectors import Vectors
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire.search import SearchPage

RUN_MESSAGES = 16
"""Embedded at once. A search waits for the model at most that long."""
TURN_RUNS = 4
SCAN_PAGE = 200
LEASE_MS = 60_000
POLL_SECONDS = 1.0
RELOAD_SECONDS = 60.0


class Semantic:
    def __init__(self, store: Store, model_name: str) -> None:
        self._store, self._q = store, store.q
        self._model = Model(model_name)
        self._vectors = Vectors(store.q, derived_id("mdl", model_name), in_tidb=store.db.is_tidb)
        self._waiting: RoundRobin[int] = RoundRobin()
        """For each scope, the `after_seq` from which its runs are queued."""
        self._scanner = QueueScanner(store, self._scan)

    async def queue(self, q: AsyncQuerier, backlogs: list[Backlog]) -> None:
        runs = []
        for backlog in backlogs:
            end = backlog.end
            runs += [
                rows.EmbeddingQueueAddParams(
                    end.scope_id, after, min(after + RUN_MESSAGES, end.seq), end.pos
                )
                for after in range(backlog.start.seq, end.seq, RUN_MESSAGES)
            ]
            runs += [
                rows.EmbeddingQueueAddParams(end.scope_id, seq - 1, seq, end.pos)
                for seq in backlog.revised
            ]
        await q.embedding_queue_add(runs)

    def on_committed(self, backlogs: list[Backlog]) -> None:
        for backlog in backlogs:
            first = min([backlog.start.seq, *(seq - 1 for seq in backlog.revised)])
            self._wait(backlog.workspace_id, backlog.start.scope_id, first)

    def _wait(self, workspace_id: str, scope_id: str, first: int) -> None:
        earlier = self._waiting.get(workspace_id, scope_id, first)
        self._waiting.add(workspace_id, scope_id, min(first, earlier))

    async def _scan(self) -> None:
        after = ""
        while runs := await self._q.embedding_queue_list(skip_scope_id=after, limit=SCAN_PAGE):
            scopes = await self._store.scopes.read(self._q, {run.scope_id for run in runs})
            for run in runs:
                if self._scanner.is_mine(scope := scopes[run.scope_id]):
                    self._wait(scope.workspace_id, run.scope_id, run.after_seq)
            after = runs[-1].scope_id

    async def step(self) -> None:
        if not await self._model.load():
            await asyncio.sleep(RELOAD_SECONDS)
            return
        await self._scanner.scan_if_due()
        if not self._waiting:
            await asyncio.sleep(POLL_SECONDS)
            return
        workspace_id, scope_id, first = self._waiting.pop()
        try:
            runs = await self._q.embedding_queue_list_in_scope(
                scope_id=scope_id, first=first, limit=TURN_RUNS
            )
            has_worked = any([await self._embed(run) for run in runs])
        except Exception:
            self._wait(workspace_id, scope_id, first)
            raise
        # A run that another server has leased is its own. If that one dies, a scan finds the run.
        if len(runs) == TURN_RUNS and (has_worked or runs[-1].after_seq > first):
            self._wait(workspace_id, scope_id, runs[-1].after_seq)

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
        keys = [(scope_id, seq) for seq in range(after + 1, through + 1)]
        saved: dict[int, str | None] = {}
        # Read again after saving: another server may have saved a later edit just before.
        while changed := [
            message
            async for messages in read_messages(q, keys)
            for message in messages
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

    async def find(self, request: SearchRequest) -> SearchPage:
        scan = await request.start_scan(())
        top = scan.rest
        [target] = await self._model.embed([request.parsed.text], are_queries=True)
        candidates = [(hit.scope_id, hit.seq) for hit in await scan.take(MAX_TAKEN)]
        start = request.cursor.skip
        end = start + request.query.limit
        ranked = await self._vectors.nearest(target, candidates, end + 1)
        digests = {(near.scope_id, near.seq): near.body_digest for near in ranked[start:end]}
        loaded = await request.load(list(digests))
        end = start + len(loaded)
        messages = [
            message
            for message in await request.passing(loaded)
            if body_digest(message.body or "") == digests[message.scope_id, message.seq]
        ]
        # Later pages leave out what has been sent since, so that the ranks stand still.
        below = min(top, request.cursor.below) if top and len(ranked) > end else None
        return await request.page(messages, below, end)
