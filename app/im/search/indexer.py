"""Keeps the index up with the scope logs, a second or two behind them.

Its whole state is `search_queue`, which moves in the same transaction as the index. So any
number of servers may run it, and any may be killed.
"""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from msgspec.structs import astuple

from app.clock import now_ms
from app.im.hints import HintsLost, ScopeChanged
from app.im.scopes.mutation import Mutation, mutate
from app.im.search.backlog import Backlog, Heard, is_caught_up, read_backlogs
from app.im.search.homes import home_of, lock_homes, save_homes
from app.im.standing import pos_of
from app.im.store import Store
from app.storage import AsyncQuerier, LockBusy, rows

ROUND_SECONDS = 1.0
BUSY_ROUND_SECONDS = 2.0
BUSY_MESSAGES = 1_000
"""With this many waiting, a round is put off: each rewrites the same few rows of every scope."""
IDLE_SECONDS = 30.0
"""How soon the work of a killed server is found."""
QUIET_MS = 10_000
ROUND_SCOPES = 200
ROUND_MESSAGES = 20_000
TRANSACTION_DOCS = 700
"""No further scope joins a commit of this many: it would hold up the sends that share its flush."""
MAX_HEARD_MESSAGES = 30_000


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
            starts.append((home_of(scope), scope.id, seq, seq + activity_seq, activity_seq))
    if starts:
        await mutation.q.later.search_queue_add(sorted(starts))


def _key(row: rows.SearchProgress) -> tuple[str, str]:
    return row.home_id, row.scope_id


def _in_parts(backlogs: list[Backlog]) -> Iterator[list[Backlog]]:
    start = docs = 0
    for end, backlog in enumerate(backlogs, 1):
        docs += len(backlog.docs)
        if docs >= TRANSACTION_DOCS or end == len(backlogs):
            yield backlogs[start:end]
            start, docs = end, 0


class Indexer:
    def __init__(self, store: Store) -> None:
        self.write_hooks: list[Callable[[AsyncQuerier, list[Backlog]], Awaitable[None]]] = []
        """Run in the transaction that indexes these backlogs."""
        self._store = store
        self._heard: dict[str, list[Heard]] = defaultdict(list)
        self._heard_messages = 0
        self._has_work = asyncio.Event()
        self._has_work.set()
        store.write_hooks.append(queue_changed_scopes)
        store.hints.listen(ScopeChanged, self._hear)
        store.hints.listen(HintsLost, lambda _: self._has_work.set())

    def _hear(self, hint: ScopeChanged) -> None:
        if hint.scope.search_queued:
            self._has_work.set()
            if hint.messages and self._heard_messages < MAX_HEARD_MESSAGES:
                heard, pos = self._heard[hint.scope.id], pos_of(hint.scope)
                for message in hint.messages:
                    heard.append(Heard(message, pos))
                self._heard_messages += len(hint.messages)

    async def step(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(IDLE_SECONDS):
                await self._has_work.wait()
        await asyncio.sleep(ROUND_SECONDS)
        if self._heard_messages > BUSY_MESSAGES:
            await asyncio.sleep(BUSY_ROUND_SECONDS - ROUND_SECONDS)
        self._has_work.clear()
        try:
            while await self._pass():
                pass
        except Exception:
            self._has_work.set()
            raise

    async def _pass(self) -> bool:
        """One round for each page of the queue. Returns whether to go on without a pause."""
        after, is_behind, listed = ("", ""), False, set()
        while queued := await self._store.q.search_queue_list(
            after_home_id=after[0], after_scope_id=after[1], limit=ROUND_SCOPES
        ):
            listed |= {row.scope_id for row in queued}
            is_behind |= await self.index(queued)
            if len(queued) < ROUND_SCOPES:
                break
            after = _key(queued[-1])
        for scope_id in self._heard.keys() - listed:
            del self._heard[scope_id]
        self._heard_messages = sum(map(len, self._heard.values()))
        if listed:
            self._has_work.set()
        return is_behind

    async def index(self, queued: Sequence[rows.SearchProgress]) -> bool:
        """One round for some rows of the queue. Returns whether its budget left work undone."""
        store = self._store
        scopes = await store.scopes.read(store.q, [row.scope_id for row in queued])
        backlogs = await read_backlogs(store.q, queued, scopes, ROUND_MESSAGES, self._heard)
        try:
            for part in _in_parts(backlogs):
                write = partial(self._write, backlogs=part)
                await store.db.transact(write, idempotent=True, retry_busy=False)
        except LockBusy:
            return False  # Another server is at it.
        reached = {row.scope_id: row for row in (*queued, *(b.end for b in backlogs))}
        for scope_id in reached.keys() & self._heard.keys():
            seq = reached[scope_id].seq
            self._heard[scope_id] = [h for h in self._heard[scope_id] if h.message.seq > seq]
        done = [scope for scope in scopes.values() if is_caught_up(reached[scope.id], scope)]
        # A last message that is dated ahead of this server's clock does not keep a scope queued.
        now = now_ms()
        await self._release([s for s in done if abs(now - s.latest_message_at) >= QUIET_MS])
        return len(done) < len(scopes)

    async def _write(self, q: AsyncQuerier, backlogs: list[Backlog]) -> None:
        locked = await q.search_queue_lock(places=[_key(backlog.start) for backlog in backlogs])
        current = {row.scope_id: row for row in locked}
        # A row that has moved was indexed by another server meanwhile.
        backlogs = [b for b in backlogs if current.get(b.start.scope_id) == b.start]
        homes = await lock_homes(q, {b.start.home_id for b in backlogs if b.docs})
        for backlog in backlogs:
            if backlog.docs:
                homes[backlog.start.home_id].add(backlog.docs)
        await save_homes(q, homes.values())
        await q.search_queue_save([astuple(backlog.end) for backlog in backlogs])
        for hook in self.write_hooks:
            await hook(q, backlogs)

    async def _release(self, quiet: list[rows.Scope]) -> None:
        async def release(mutation: Mutation) -> None:
            await mutation.lock([scope.id for scope in quiet])
            keys = [(home_of(scope), scope.id) for scope in quiet]
            done = [
                row
                for row in await mutation.q.search_queue_lock(places=keys)
                if is_caught_up(row, mutation.locked[row.scope_id])
            ]
            await mutation.q.search_queue_delete(keys=[_key(row) for row in done])
            for row in done:
                mutation.locked[row.scope_id].search_queued = False
                mutation.rewrite(mutation.locked[row.scope_id])

        if quiet:
            with suppress(LockBusy):  # They stay queued until a later round.
                await mutate(self._store, release, retry_busy=False)
