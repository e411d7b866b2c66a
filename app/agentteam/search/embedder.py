"""Embeds, in the background, what the indexer has passed and whatever else lacks an embedding."""

import asyncio
from contextlib import suppress

from agentteam.batching import keyset_pages
from agentteam.clock import now_ms
from agentteam.errors import Unavailable
from agentteam.ids import derived_id
from agentteam.im.commit.store import Store
from agentteam.im.floors import read_floors
from agentteam.im.messages.posting import body_digest
from agentteam.limits.pacing import Pacer
from agentteam.search.backlog import Backlog
from agentteam.search.homes import home_of
from agentteam.search.loading import read_messages
from agentteam.search.model import Model
from agentteam.search.scheduling import QueueScanner, RoundRobin
from agentteam.search.sketch_store import LockedSketches, Sketch
from agentteam.search.sketches import SAMPLES, Sketcher
from agentteam.search.vectors import Vector, Vectors
from agentteam.storage import AsyncQuerier, Transaction, rows

RUN_MESSAGES = 64
"""Embedded and saved together."""
TURN_RUNS = 2
SCAN_PAGE = 200
BACKFILL_RUNS = 1_000
LEASE_MS = 60_000
POLL_SECONDS = 1.0
LONGEST_PAUSE_SECONDS = 60.0
SAME_MODEL = 0.9
"""The cosine of two embeddings of one text, of which one may be by a quantized copy."""


class _AllPurged(Exception):
    """Rolls back the head that the lock may have made, which an erasure has just deleted."""


def backfill_name(model_name: str, is_tidb: bool) -> str:
    """Each model has its own, and so has each engine, whose table starts empty after a move."""
    return derived_id("embed", model_name, "tidb" if is_tidb else "mysql")


def _runs(home_id: str, scope_id: str, seqs: range, pos: int) -> list[rows.EmbeddingQueueAddParams]:
    return [
        rows.EmbeddingQueueAddParams(
            scope_id, after, min(after + RUN_MESSAGES, seqs.stop), pos, home_id
        )
        for after in seqs[::RUN_MESSAGES]
    ]


def _text(message: rows.ScopeMessage) -> str:
    return (message.body or "").strip()


class Embedder:
    def __init__(self, store: Store, model: Model, model_name: str) -> None:
        self._store, self._q, self._model = store, store.q, model
        self._model_id = derived_id("mdl", model_name)
        self.vectors = Vectors(store.q, self._model_id, in_tidb=store.db.is_tidb)
        self.sketcher: Sketcher | None = None
        self.backfill_name = backfill_name(model_name, store.db.is_tidb)
        self._waiting: RoundRobin[int] = RoundRobin()
        """For each scope, the `after_seq` from which its runs are queued."""
        self._scanner = QueueScanner(store, self._scan)
        self._pause = POLL_SECONDS

    async def queue(self, q: AsyncQuerier, backlogs: list[Backlog]) -> None:
        runs = []
        for backlog in backlogs:
            end = backlog.end
            edits = [range(seq - 1, seq) for seq in backlog.revised]
            for seqs in (range(max(backlog.start.seq, backlog.floor_seq), end.seq), *edits):
                runs += _runs(end.home_id, end.scope_id, seqs, end.pos)
        await q.embedding_queue_add(runs)

    def on_committed(self, backlogs: list[Backlog]) -> None:
        for backlog in backlogs:
            first = min([backlog.start.seq, *(seq - 1 for seq in backlog.revised)])
            self._wait(backlog.workspace_id, backlog.start.scope_id, first)

    async def backfill(self, resume_at: str) -> str | None:
        """Queues a batch of all the messages that there are."""
        first_id, _, done = resume_at.partition(" ")
        scopes = await self._q.scrub_scope_list(first_id=first_id, limit=SCAN_PAGE + 1)
        rest = f"{scopes.pop().id} 0" if len(scopes) > SCAN_PAGE else None
        runs: list[rows.EmbeddingQueueAddParams] = []
        for scope in scopes:
            after = max(scope.floor_seq, int(done) if scope.id == first_id else 0)
            through = min(scope.latest_seq, after + (BACKFILL_RUNS - len(runs)) * RUN_MESSAGES)
            runs += _runs(home_of(scope), scope.id, range(after, through), 0)
            if through < scope.latest_seq:
                rest = f"{scope.id} {through}"
                break
        await self._store.db.transact(lambda q: q.embedding_queue_add(runs), idempotent=True)
        workspace_ids = {scope.id: scope.workspace_id for scope in scopes}
        for run in runs:
            self._wait(workspace_ids[run.scope_id], run.scope_id, run.after_seq)
        return rest

    def _wait(self, workspace_id: str, scope_id: str, first: int) -> None:
        earlier = self._waiting.get(workspace_id, scope_id, first)
        self._waiting.add(workspace_id, scope_id, min(first, earlier))

    async def _scan(self) -> None:
        async def page_after(last: rows.EmbeddingRun | None) -> list[rows.EmbeddingRun]:
            after = last.scope_id if last else ""
            return await self._q.embedding_queue_list(skip_scope_id=after, limit=SCAN_PAGE)

        async for runs in keyset_pages(page_after, SCAN_PAGE):
            scopes = await self._store.scopes.read(self._q, {run.scope_id for run in runs})
            for run in runs:
                if (scope := scopes.get(run.scope_id)) and self._scanner.is_mine(scope):
                    self._wait(scope.workspace_id, run.scope_id, run.after_seq)

    async def load(self) -> Sketcher:
        """Raises `Unavailable` if the model cannot be used."""
        if self.sketcher is None:
            await self._model.load()
            self.sketcher = Sketcher(self._model_id, await self._model.embed(list(SAMPLES)))
        return self.sketcher

    async def step(self) -> None:
        try:
            await self.load()
            await self._scanner.scan_if_due()
            await (self._take_turn() if self._waiting else asyncio.sleep(POLL_SECONDS))
        except Unavailable:  # The model has logged why.
            await asyncio.sleep(self._pause)
            self._pause = min(2 * self._pause, LONGEST_PAUSE_SECONDS)
        else:
            self._pause = POLL_SECONDS

    async def _take_turn(self) -> None:
        workspace_id, scope_id, first = self._waiting.pop()
        try:
            runs = await self._q.embedding_queue_list_in_scope(
                scope_id=scope_id, first=first, limit=TURN_RUNS
            )
            has_worked = any([await self._embed(run) for run in runs])
        except Exception:
            self._wait(workspace_id, scope_id, first)
            raise
        # A run that is leased is left until a scan finds it: its server may have died, or its
        # model may have refused it.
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
        if not (scope := (await self._store.scopes.read(q, [scope_id])).get(scope_id)):
            return False  # Its workspace has been erased.
        keys = [(scope_id, seq) for seq in range(after + 1, through + 1)]
        saved: set[tuple[int, str | None]] = set()
        # Read again after saving: another server may have saved a later edit just before.
        while True:
            messages = [message async for some in read_messages(q, keys) for message in some]
            if not (changed := [m for m in messages if (m.seq, m.body) not in saved]):
                break
            await self._save(scope, changed)
            saved = {(message.seq, message.body) for message in messages}
        await q.embedding_queue_delete(
            scope_id=scope_id, after_seq=after, through_seq=through, pos=run.pos
        )
        return True

    async def _reusable(self, messages: list[rows.ScopeMessage]) -> dict[int, Vector]:
        """Stored embeddings count only if one of them comes out the same again: a folder or an
        endpoint may have another model under the same name by now."""
        stored = await self.vectors.current(messages)
        tried = next((message for message in messages if message.seq in stored), None)
        if tried is None:
            return {}
        [again] = await self._model.embed([_text(tried)])
        stored = {seq: vector for seq, vector in stored.items() if vector.shape == again.shape}
        return stored if tried.seq in stored and again @ stored[tried.seq] >= SAME_MODEL else {}

    async def _save(self, scope: rows.Scope, messages: list[rows.ScopeMessage]) -> None:
        """A message that has no text, or is deleted, loses its embedding and its sketch."""
        sketcher, pacer = await self.load(), Pacer(in_background=True)
        with_text = list(filter(_text, messages))
        vectors = await self._reusable(with_text)
        rest = [message for message in with_text if message.seq not in vectors]
        embedded = list(zip(rest, await self._model.embed(list(map(_text, rest))), strict=True))
        vectors |= {message.seq: vector for message, vector in embedded}
        sketches: dict[int, Sketch | None] = {message.seq: None for message in messages}
        for message in with_text:
            await pacer.yield_if_due()
            packed = sketcher.sketch(message, vectors[message.seq])
            sketches[message.seq] = Sketch(body_digest(message.body or ""), packed)

        async def write(q: Transaction) -> None:
            index = await LockedSketches.lock(q, home_of(scope), scope.id)
            # Read under the head's lock, which a purge takes after it has raised the floor.
            floor = (await read_floors(q, [scope.id]))[scope.id].seq
            if floor >= max(sketches):
                raise _AllPurged
            await index.write({n: s for n, s in sketches.items() if n > floor}, sketcher.space)
            await self.vectors.save(q, [each for each in embedded if each[0].seq > floor])
            await self.vectors.delete(q, scope.id, sorted(sketches.keys() - vectors.keys()))
            await q.embedding_backfill_forget(kept_id=self.backfill_name)

        with suppress(_AllPurged):
            await self._store.db.transact(write, idempotent=True)
