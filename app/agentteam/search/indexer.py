"""Keeps the index up with the scope logs, a second or two behind them.

Its whole state is `search_queue`, which moves in the same transaction as the index. So any
number of servers may run it, and any may be killed. Its memory only says where to look.
"""

import asyncio
import math
from collections.abc import AsyncIterator, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby
from operator import attrgetter
from time import monotonic
from typing import NamedTuple, Protocol

import structlog

from agentteam.batching import keyset_pages
from agentteam.clock import now_ms
from agentteam.im.commit.hints import ScopeChanged
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.store import Store, mutate
from agentteam.im.floors import read_floors
from agentteam.limits.pacing import Pacer
from agentteam.search.backlog import Backlog, is_caught_up, read_backlogs
from agentteam.search.homes import home_of, lock_homes, save_homes
from agentteam.search.message_cache import MessageCache
from agentteam.search.scheduling import QueueScanner, RoundRobin
from agentteam.storage import (
    AsyncQuerier,
    DatabaseError,
    DatabaseUnavailable,
    LockBusy,
    OutcomeUnknown,
    rows,
)

ROUND_SECONDS = 1.0
BUSY_ROUND_SECONDS = 2.0
BUSY_MESSAGES = 1_000
"""With this many waiting, a round is put off: each rewrites the same few rows of every scope."""
YIELD_SECONDS = 0.1
"""A pause for another server that holds the same rows."""
QUIET_MS = 10_000
ROUND_SCOPES = 200
ROUND_MESSAGES = 20_000
TRANSACTION_DOCS = 700
"""A larger transaction would delay the sends that share its log flush."""
TRANSACTION_SCOPES = 100
"""Each rewrites its open block, of up to 32 kB."""

log = structlog.get_logger()


class IndexListener(Protocol):
    """A later stage, such as scrubbing, that queues its own work for what has been indexed."""

    async def queue(self, q: AsyncQuerier, backlogs: list[Backlog]) -> None:
        """Runs in the transaction that indexes them."""

    def on_committed(self, backlogs: list[Backlog]) -> None: ...


class _Round(NamedTuple):
    reached: dict[str, rows.SearchProgress]
    failures: dict[str, DatabaseError]
    """Both by scope id."""


async def queue_changed_scopes(mutation: Mutation) -> None:
    """A scope that is not queued is wholly indexed, so its backlog starts with this change."""
    starts = []
    for change in mutation.changes.values():
        scope = change.scope
        if not scope.search_queued and (
            change.messages or any(entry.kind == "message" for entry in change.activities)
        ):
            scope.search_queued = True
            seq = scope.latest_seq - len(change.messages)
            activity_seq = scope.latest_activity_seq - len(change.activities)
            pos = seq + activity_seq
            starts.append(rows.SearchProgress(home_of(scope), scope.id, seq, pos, activity_seq))
    if starts:
        await mutation.q.later.search_queue_add(sorted(starts))


def _key(row: rows.SearchProgress) -> tuple[str, str]:
    return row.home_id, row.scope_id


def _in_parts(backlogs: list[Backlog]) -> Iterator[list[Backlog]]:
    start = docs = 0
    for end, backlog in enumerate(backlogs, 1):
        docs += len(backlog.docs)
        if docs >= TRANSACTION_DOCS or end in (start + TRANSACTION_SCOPES, len(backlogs)):
            yield backlogs[start:end]
            start, docs = end, 0


class Indexer:
    def __init__(self, store: Store) -> None:
        self.listeners: list[IndexListener] = []
        self._store = store
        self._cache = MessageCache()
        self._new_messages = 0
        self._changed: dict[str, tuple[str, str]] = {}
        """Queued scopes to visit after the next pause, with their workspace and home."""
        self._waiting: RoundRobin[str] = RoundRobin()
        """Those to visit at once, with their home."""
        self._scanner = QueueScanner(store, self._scan)
        store.committer.write_hooks.append(queue_changed_scopes)
        store.hints.listen(ScopeChanged, self._on_scope_changed)

    def _on_scope_changed(self, hint: ScopeChanged) -> None:
        scope = hint.scope
        if not scope.search_queued:
            return
        is_shared = scope.workspace_id in self._store.placement.elsewhere
        if is_shared and not self._scanner.is_mine(scope):
            # The server that is preferred has this hint too.
            if self._changed.pop(scope.id, None):
                self._cache.forget(scope.id, math.inf)
            return
        self._mark_changed(scope)
        self._cache.add(hint)
        self._new_messages += len(hint.messages)

    def _mark_changed(self, scope: rows.Scope) -> None:
        self._changed[scope.id] = scope.workspace_id, home_of(scope)

    async def step(self) -> None:
        if not self._waiting:
            await asyncio.sleep(ROUND_SECONDS)
            if self._new_messages > BUSY_MESSAGES:
                await asyncio.sleep(BUSY_ROUND_SECONDS - ROUND_SECONDS)
        await self._scanner.scan_if_due()
        changed, self._changed, self._new_messages = self._changed, {}, 0
        for scope_id, (workspace_id, home_id) in changed.items():
            self._waiting.add(workspace_id, scope_id, home_id)
        ends_at = monotonic() + ROUND_SECONDS
        while self._waiting:
            await self._visit_next()
            if monotonic() > ends_at:  # Let newly changed scopes join the queue.
                break

    async def _scan(self) -> None:
        async for _, scopes in self._whole_queue():
            for scope in filter(self._scanner.is_mine, scopes.values()):
                self._waiting.add(scope.workspace_id, scope.id, home_of(scope))

    async def _whole_queue(
        self,
    ) -> AsyncIterator[tuple[list[rows.SearchProgress], dict[str, rows.Scope]]]:
        async def page_after(last: rows.SearchProgress | None) -> list[rows.SearchProgress]:
            home_id, scope_id = _key(last) if last else ("", "")
            return await self._store.q.search_queue_list(
                after_home_id=home_id, after_scope_id=scope_id, limit=ROUND_SCOPES
            )

        async for queued in keyset_pages(page_after, ROUND_SCOPES):
            yield await self._with_scopes(queued)

    async def _with_scopes(
        self, queued: Sequence[rows.SearchProgress]
    ) -> tuple[list[rows.SearchProgress], dict[str, rows.Scope]]:
        """Without the rows of a workspace that has been erased since they were read."""
        scopes = await self._store.scopes.read(self._store.q, [row.scope_id for row in queued])
        return [row for row in queued if row.scope_id in scopes], scopes

    async def _visit_next(self) -> None:
        """One round. The workspace in which its budget runs out goes to the back of the queue."""
        batch = self._waiting.peek(ROUND_SCOPES)
        keys = [(home, scope_id) for homes in batch.values() for scope_id, home in homes.items()]
        found = {_key(row): row for row in await self._store.q.search_queue_get(places=keys)}
        queued, scopes = await self._with_scopes([found[key] for key in keys if key in found])
        reached, failures = await self._round(queued, scopes)
        for error in set(failures.values()):
            if not isinstance(error, LockBusy):  # That is only another server at the same work.
                log.warning("indexing_failed", cause=str(error))
        had_budget, done = True, []
        for workspace_id, homes in batch.items():
            if had_budget:
                self._waiting.end_turn(workspace_id)
            for scope_id, home_id in homes.items():
                row = reached.get(scope_id)
                self._cache.forget(scope_id, row.seq if row else math.inf)
                if row and scope_id not in failures and not is_caught_up(row, scopes[scope_id]):
                    had_budget = False
                    if row != found[home_id, scope_id]:  # It has had its turn.
                        self._waiting.requeue(workspace_id, scope_id)
                    continue
                self._waiting.remove(workspace_id, scope_id)
                if row:
                    self._mark_changed(scopes[scope_id])
                    done += [] if scope_id in failures else [scopes[scope_id]]
        await self.release(done)

    async def index(self, queued: Sequence[rows.SearchProgress]) -> None:
        """One round for some rows of the queue, out of turn."""
        _, failures = await self._round(*await self._with_scopes(queued))
        for error in failures.values():
            if not isinstance(error, LockBusy):
                raise error
        if failures:
            await asyncio.sleep(YIELD_SECONDS)

    async def index_edits(self) -> None:
        """Index every edit and delete that has been made so far."""
        async for page, scopes in self._whole_queue():
            queued = page
            while behind := [
                row for row in queued if row.activity_seq < scopes[row.scope_id].latest_activity_seq
            ]:
                await self.index(behind)
                queued = await self._store.q.search_queue_get(places=list(map(_key, behind)))

    async def catch_up(self, scopes: Mapping[str, rows.Scope]) -> bool:
        """One round, out of turn. Returns whether the index has reached these rows' tails."""

        async def behind() -> list[rows.SearchProgress]:
            places = [
                (home_of(scope), scope.id) for scope in scopes.values() if scope.search_queued
            ]
            queued = await self._store.q.search_queue_get(places=places)
            return [row for row in queued if not is_caught_up(row, scopes[row.scope_id])]

        if not (queued := await behind()):
            return True
        await self.index(queued)
        return not await behind()

    async def index_for(self, seconds: float) -> bool:
        """Index what is queued so far. False if the time runs out first."""
        ends_at = monotonic() + seconds
        async for _, scopes in self._whole_queue():
            while monotonic() < ends_at and not await self.catch_up(scopes):
                pass
            if monotonic() >= ends_at:
                return False
            await self.release(scopes.values())
        return True

    async def _round(
        self, queued: Sequence[rows.SearchProgress], scopes: Mapping[str, rows.Scope]
    ) -> _Round:
        known = self._cache.after(queued)
        backlogs = await read_backlogs(self._store.q, queued, scopes, ROUND_MESSAGES, known)
        result = _Round({row.scope_id: row for row in queued}, {})
        for part in _in_parts(backlogs):
            await self._commit(part, result)
        return result

    async def _commit(self, backlogs: list[Backlog], result: _Round) -> None:
        """A failed transaction is split by workspace, so that one cannot block the others."""
        try:
            write = partial(self._write, backlogs=backlogs)
            await self._store.db.transact(write, idempotent=True, retry_busy=False)
        except (DatabaseUnavailable, OutcomeUnknown):
            raise
        except DatabaseError as error:
            parts = [list(same) for _, same in groupby(backlogs, attrgetter("workspace_id"))]
            if len(parts) == 1:
                result.failures.update({b.start.scope_id: error for b in backlogs})
                return
            for half in (parts[: len(parts) // 2], parts[len(parts) // 2 :]):
                await self._commit([backlog for part in half for backlog in part], result)
        else:
            result.reached.update({b.start.scope_id: b.end for b in backlogs})
            for listener in self.listeners:
                listener.on_committed(backlogs)

    async def _write(self, q: AsyncQuerier, backlogs: list[Backlog]) -> None:
        locked = await q.search_queue_lock(places=[_key(backlog.start) for backlog in backlogs])
        current = {row.scope_id: row for row in locked}
        # A row that has moved was indexed by another server meanwhile.
        backlogs = [b for b in backlogs if current.get(b.start.scope_id) == b.start]
        homes = await lock_homes(q, {b.start.home_id for b in backlogs if b.docs})
        # Read under the heads' locks, which a purge takes after it has raised the floors.
        floors = await read_floors(q, [b.start.scope_id for b in backlogs if b.docs])
        pacer = Pacer(in_background=True)
        for backlog in backlogs:
            if docs := [d for d in backlog.docs if d.seq > floors[backlog.start.scope_id].seq]:
                await homes[backlog.start.home_id].add_all(docs, pacer)
        await save_homes(q, homes.values())
        await q.search_queue_save([backlog.end for backlog in backlogs])
        for listener in self.listeners:
            await listener.queue(q, backlogs)

    async def release(self, scopes: Collection[rows.Scope]) -> None:
        """Dequeue the scopes that are idle and fully indexed."""
        # A last message that is dated ahead of this server's clock does not keep a scope queued.
        now = now_ms()
        quiet = [scope for scope in scopes if abs(now - scope.latest_message_at) >= QUIET_MS]

        async def release(mutation: Mutation) -> None:
            await mutation.lock([scope.id for scope in quiet])
            keys = [(home_of(scope), scope.id) for scope in mutation.locked.values()]
            done = [
                row
                for row in await mutation.q.search_queue_lock(places=keys)
                if is_caught_up(row, mutation.locked[row.scope_id])
            ]
            for row in done:
                await mutation.q.later.search_queue_delete(
                    home_id=row.home_id, scope_id=row.scope_id
                )
                mutation.locked[row.scope_id].search_queued = False
                mutation.mark_changed(mutation.locked[row.scope_id])

        if quiet:
            with suppress(LockBusy):  # They stay queued until a later round.
                await mutate(self._store, release, retry_busy=False)
