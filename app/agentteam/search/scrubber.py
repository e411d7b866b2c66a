"""Scrubs old text half a minute after an edit or a delete, and what older servers have left.

The indexer queues each change as it indexes it, so nothing indexed later can hold the old text.
"""

import asyncio
import math
from collections.abc import AsyncIterator, Mapping
from functools import partial
from time import monotonic
from typing import NamedTuple

import structlog

from agentteam.batching import keyset_pages
from agentteam.clock import now_ms
from agentteam.im.commit.store import Store
from agentteam.search.backlog import Backlog
from agentteam.search.scheduling import QueueScanner, RoundRobin
from agentteam.search.scrubbing import scrub
from agentteam.storage import AsyncQuerier, DatabaseError, Transaction, rows

DELAY_MS = 30_000
"""Until then, a retried send of a deleted message is still compared with its first body."""
REVISIT_SECONDS = 10.0
"""A scope with many edits is scrubbed in batches this far apart."""
POLL_SECONDS = 1.0
PAGE = 500
"""Entries of a log, or rows of the queue."""
BACKFILL_SCOPES = 100
BACKFILL_SECONDS = 1.0

log = structlog.get_logger()


class Progress(NamedTuple):
    """How far a scope's activity is scrubbed."""

    after_seq: int
    page_end: int = 0
    shelf: int = 0
    """If not 0, the entries through `page_end` are done on the shelves before this one."""


class Scrubber:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._due: dict[str, tuple[float, str]] = {}
        """When to visit each queued scope, and its workspace."""
        self._waiting: RoundRobin[Progress | None] = RoundRobin()
        self._scanner = QueueScanner(store, self._scan)

    async def queue(self, q: AsyncQuerier, backlogs: list[Backlog]) -> None:
        await q.scrub_queue_add(
            sorted(
                rows.ScrubRange(b.start.scope_id, b.start.activity_seq, b.end.activity_seq)
                for b in backlogs
                if b.revised
            )
        )

    def on_committed(self, backlogs: list[Backlog]) -> None:
        for backlog in backlogs:
            if backlog.revised:
                self._visit_in(REVISIT_SECONDS, backlog.workspace_id, backlog.start.scope_id)

    def _visit_in(self, seconds: float, workspace_id: str, scope_id: str) -> None:
        self._due.setdefault(scope_id, (monotonic() + seconds, workspace_id))

    async def _scan(self) -> None:
        async for _, scope in self._whole_queue():
            if self._scanner.is_mine(scope):
                self._visit_in(0, scope.workspace_id, scope.id)

    async def _whole_queue(self) -> AsyncIterator[tuple[rows.ScrubRange, rows.Scope]]:
        q = self._store.q

        async def page_after(last: rows.ScrubRange | None) -> list[rows.ScrubRange]:
            return await q.scrub_queue_list(
                after_scope_id=last.scope_id if last else "", limit=PAGE
            )

        async for queued in keyset_pages(page_after, PAGE):
            scopes = await self._store.scopes.read(q, [row.scope_id for row in queued])
            for row in queued:
                if scope := scopes.get(row.scope_id):  # Or else its workspace has been erased.
                    yield row, scope

    async def step(self) -> None:
        if not self._waiting:
            await asyncio.sleep(POLL_SECONDS)
        await self._scanner.scan_if_due()
        now = monotonic()
        for scope_id in [key for key, (at, _) in self._due.items() if at <= now]:
            _, workspace_id = self._due.pop(scope_id)
            self._waiting.add(
                workspace_id, scope_id, self._waiting.get(workspace_id, scope_id, None)
            )
        while self._waiting:
            workspace_id, scope_id, progress = self._waiting.pop()
            try:
                await self._visit(workspace_id, scope_id, progress)
            except DatabaseError as error:
                log.warning("scrubbing_failed", cause=str(error))
                self._visit_in(REVISIT_SECONDS, workspace_id, scope_id)
            if monotonic() > now + POLL_SECONDS:  # Let newly due scopes join the queue.
                break

    async def _visit(self, workspace_id: str, scope_id: str, progress: Progress | None) -> None:
        q = self._store.q
        row = await q.scrub_queue_get(scope_id=scope_id)
        if row is None:
            return
        if progress is None or progress.after_seq != row.after_seq:
            progress = Progress(row.after_seq)
        if not (scope := (await self._store.scopes.read(q, [scope_id])).get(scope_id)):
            return
        reached, wait_ms = await self._scrub_page(scope, progress, row.through_seq, DELAY_MS)
        if await self._advance(row, reached.after_seq):
            return
        if wait_ms:
            self._visit_in(max(wait_ms / 1000, REVISIT_SECONDS), workspace_id, scope_id)
        else:
            self._waiting.add(workspace_id, scope_id, reached)

    async def sweep(self) -> None:
        """Everything that is queued, however recent."""
        async for row, scope in self._whole_queue():
            await self._drain(row, scope, math.inf)

    async def catch_up(self, scopes: Mapping[str, rows.Scope]) -> bool:
        """About a second of that, for some scopes. Returns whether it has done all."""
        ends_at = monotonic() + BACKFILL_SECONDS
        for row in await self._store.q.scrub_queue_list_of_scopes(scope_ids=list(scopes)):
            if monotonic() > ends_at or not await self._drain(row, scopes[row.scope_id], ends_at):
                return False
        return True

    async def _drain(self, row: rows.ScrubRange, scope: rows.Scope, ends_at: float) -> bool:
        progress = Progress(row.after_seq)
        while progress.after_seq < row.through_seq:
            progress, _ = await self._scrub_page(scope, progress, row.through_seq, 0)
            if monotonic() > ends_at and not progress.shelf:
                break
        await self._advance(row, progress.after_seq)
        return progress.after_seq >= row.through_seq

    async def backfill(self, resume_at: str) -> str | None:
        """One batch of a pass over every scope's whole log."""
        first_id, *numbers = resume_at.split(" ")
        scopes = await self._store.q.scrub_scope_list(first_id=first_id, limit=BACKFILL_SCOPES + 1)
        ends_at = monotonic() + BACKFILL_SECONDS
        for scope in scopes[:BACKFILL_SCOPES]:
            progress = Progress(*map(int, numbers)) if scope.id == first_id else Progress(0)
            tail = scope.latest_activity_seq if scope.latest_seq else 0
            while progress.after_seq < tail:
                progress, wait_ms = await self._scrub_page(scope, progress, tail, DELAY_MS)
                if wait_ms:
                    rest = [rows.ScrubRange(scope.id, progress.after_seq, tail)]
                    await self._store.db.transact(partial(_enqueue, rest), idempotent=True)
                    self._visit_in(wait_ms / 1000, scope.workspace_id, scope.id)
                    break
                if monotonic() > ends_at:
                    return " ".join(map(str, (scope.id, *progress)))
        return f"{scopes[-1].id} 0" if len(scopes) > BACKFILL_SCOPES else None

    async def _scrub_page(
        self, scope: rows.Scope, progress: Progress, through_seq: int, delay_ms: int
    ) -> tuple[Progress, int]:
        """A bounded step. Also returns how long to wait, if the next change is too recent."""
        after = progress.after_seq
        if after < scope.floor_activity_seq:
            return Progress(min(through_seq, scope.floor_activity_seq)), 0
        end = progress.page_end if progress.shelf else min(through_seq, after + PAGE)
        entries = await self._store.q.activity_list_by_seq(
            scope_id=scope.id, after=after, through=end
        )
        entries.sort(key=lambda entry: entry.seq)
        now, wait_ms = now_ms(), 0
        for at, entry in enumerate(entries):
            # One that is dated far ahead of this server's clock is not waited for.
            if entry.kind == "message" and (age := abs(now - entry.created_at)) < delay_ms:
                entries, end, wait_ms = entries[:at], entry.seq - 1, delay_ms - age
                break
        if shelf := await scrub(self._store, scope, entries, progress.shelf):
            return Progress(after, end, shelf), 0
        return Progress(end), wait_ms

    async def _advance(self, row: rows.ScrubRange, reached: int) -> bool:
        """Returns whether the scope has left the queue."""

        async def advance(q: Transaction) -> bool:
            scope_id = row.scope_id
            await q.later.scrub_queue_advance(
                reached=reached, scope_id=scope_id, seen=row.after_seq
            )
            return bool(await q.scrub_queue_delete_if_done(scope_id=scope_id))

        if row.after_seq == reached < row.through_seq:
            return False
        return await self._store.db.transact(advance, idempotent=True)


async def _enqueue(ranges: list[rows.ScrubRange], q: Transaction) -> None:
    await q.later.scrub_queue_add(ranges)
