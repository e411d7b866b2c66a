"""Purges a channel or DM, with its threads, of everything from before some time.

A purge raises floors, and then deletes the rows under them, oldest first and a page at a time. It
keeps no position: what is left to do is what is still there. So it may be stopped anywhere, and two
servers may run it at once. A row of `scope_purges` says that one is unfinished.
"""

import asyncio
import math
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import aclosing
from functools import partial
from time import monotonic
from typing import TypeVar

from agentteam.backfills import Backfill, is_finished
from agentteam.clock import now_ms
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.store import Store, mutate
from agentteam.im.purging import clearing
from agentteam.im.purging.cutoffs import floors_before
from agentteam.im.purging.raising import RaiseFloor, end_thread
from agentteam.storage import rows
from agentteam.wire.requests import MAX_SEQ

EVERYTHING = MAX_SEQ
"""A time after every message's."""
MIGRATION = 19
THREADS_AT_ONCE = 16
"""Until their roots are deleted, a purge that starts again looks at each of them again."""

T = TypeVar("T")
Batches = AsyncIterator[None]
"""Work that yields after each bounded batch. A purge may stop there and start again from the top,
so a batch that has deleted nothing should not yield."""


async def _nothing_to_fill(_: str) -> None:
    return None


OLDER_SERVERS_GONE = Backfill("floors", MIGRATION, _nothing_to_fill)
"""Until it has finished, a server that would fail on a missing message may be running."""


class Purger:
    def __init__(self, store: Store) -> None:
        self.scope_hooks: list[Callable[[rows.Scope], Batches]] = []
        """Delete what other parts keep for the messages under a scope's floor."""
        self.home_hooks: list[Callable[[rows.Scope, int], Batches]] = []
        """The same for a channel or DM with its threads, given the time, after the messages."""
        self._store, self._q = store, store.q

    async def may_purge(self) -> bool:
        return await is_finished(self._q, OLDER_SERVERS_GONE.name)

    async def exclude_older_servers(self) -> None:
        """From here on, a server that knows no floors refuses to start."""
        await self._q.migration_require(version=MIGRATION, name="floors", applied_at=now_ms())

    async def purge(
        self, home_id: str, before: int = EVERYTHING, seconds: float = math.inf
    ) -> bool:
        """Works for half of the time. Returns whether it has finished: it stops after `seconds`,
        and does nothing while an older server runs."""
        if not await self.may_purge():
            return False
        ends_at = (began := monotonic()) + seconds
        async with aclosing(self._batches(home_id, before)) as batches:
            async for _ in batches:
                if (now := monotonic()) > ends_at:
                    return False
                await asyncio.sleep(now - began)
                began = monotonic()
        return True

    async def _batches(self, home_id: str, before: int) -> AsyncGenerator[None, None]:
        q, transact = self._q, partial(self._store.db.transact, idempotent=True)
        is_fresh = await transact(lambda q: q.purge_start(scope_id=home_id, before_at=before)) == 1
        await self._raise(await self._read([home_id]), before)
        for home in await self._read([home_id]):
            async for _ in self._clear(home, partial(self._purge_threads, before, is_fresh)):
                yield
            for hook in self.home_hooks if home.floor_seq else ():
                async for _ in hook(home, before):
                    yield
        await q.purge_finish(scope_id=home_id, before_at=before)

    async def _read(self, scope_ids: list[str]) -> list[rows.Scope]:
        return list((await self._store.scopes.read(self._q, scope_ids)).values())

    async def _raise(self, scopes: list[rows.Scope], before: int) -> set[str]:
        """Returns the scopes that had something to lose."""
        if floors := await floors_before(self._q, scopes, before):
            await self.exclude_older_servers()
            await self._store.committer.commit_all(RaiseFloor(*each) for each in floors.items())
        return set(floors)

    async def _clear(
        self, scope: rows.Scope, purge_threads: Callable[[list[str]], Batches] | None = None
    ) -> Batches:
        """A thread has no older message than its root, so those under the floor name every thread
        that has something to lose."""
        q, after = self._q, 0
        for clear in (clearing.clear_mentions, clearing.clear_reactions) if scope.floor_seq else ():
            while await self._mutate(scope, partial(clear, scope)):
                yield
        while (page := await clearing.read_page(q, scope.id, after, scope.floor_seq)).messages:
            roots = sorted(page.thread_ids)[:THREADS_AT_ONCE]
            through = roots[-1] if len(roots) == THREADS_AT_ONCE else page.messages[-1].seq
            if purge_threads and roots:
                async for _ in purge_threads([page.thread_ids[seq] for seq in roots]):
                    yield
            if await self._mutate(scope, partial(clearing.clear_messages, scope, after, through)):
                yield
            after = through
        while await self._store.db.transact(
            partial(clearing.clear_activities, scope), idempotent=True
        ):
            yield
        for hook in self.scope_hooks if scope.floor_seq else ():
            async for _ in hook(scope):
                yield

    async def _purge_threads(self, before: int, is_fresh: bool, thread_ids: list[str]) -> Batches:
        """After an interruption, a thread whose floor stays may still have rows under it."""
        # An erasure deletes those that it has ended, many at a time.
        threads = [thread for thread in await self._read(thread_ids) if not thread.erased_pos]
        raised = await self._raise(threads, before)
        for thread in await self._read([thread.id for thread in threads]):
            is_empty = thread.floor_seq == thread.latest_seq
            if is_empty:
                end = partial(end_thread, thread.parent_scope_id or "", thread.id)
                while await self._mutate(thread, end):
                    yield
            if is_empty or thread.id in raised or not is_fresh:
                for current in await self._read([thread.id]):
                    async for _ in self._clear(current):
                        yield

    async def _mutate(self, scope: rows.Scope, action: Callable[[Mutation], Awaitable[T]]) -> T:
        return await mutate(self._store, action, scope.parent_scope_id or scope.id)
