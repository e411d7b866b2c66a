"""The entry point for reading and changing scopes."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from functools import partial
from typing import TypeVar

from agentteam.cluster.messages import HintsLost
from agentteam.im import authz
from agentteam.im.authz.scope_access import Key, ScopeAccess
from agentteam.im.commit.access_loader import load_accesses
from agentteam.im.commit.hints import Hints, ScopeChanged
from agentteam.im.commit.lock_queue import LockQueue, LockQueueFull
from agentteam.im.commit.mutation import Mutation, WriteHook
from agentteam.im.commit.rewinds import RewindWatch
from agentteam.im.commit.scope_cache import ScopeCache
from agentteam.storage import AsyncQuerier, Database, Transaction, UnknownCommit

T = TypeVar("T")

# A commit whose answer was lost may still land some time later.
LATE_COMMIT_SECONDS = (0, 1, 4, 15)


class Store:
    """What every action needs: the database, the cache of scope rows, and the hints. The cache
    holds only committed rows, and access is always read with the scope's current version."""

    def __init__(self, db: Database) -> None:
        self.db = db
        self.q = db.q
        self.scopes = ScopeCache()
        self.lock_queue = LockQueue()
        self.hints = Hints()
        self.rewinds = RewindWatch(self.hints, self.scopes)
        db.pool.on_connect = lambda connection: self.rewinds.check(AsyncQuerier(connection))
        self.write_hooks: list[WriteHook] = []
        """Run in every mutation, after its logs are written and before its scope rows are."""
        self.hints.listen(ScopeChanged, lambda hint: self.scopes.remember(hint.scope))
        db.on_unknown_outcome = self._on_unknown_outcome

    def _on_unknown_outcome(self) -> None:
        for delay in LATE_COMMIT_SECONDS:
            asyncio.get_running_loop().call_later(delay, self.hints.publish, HintsLost())

    async def accesses(self, keys: Collection[Key]) -> dict[Key, ScopeAccess]:
        return await load_accesses(self.q, self.scopes, keys)

    async def accesses_of(
        self, member_id: str, scope_ids: Collection[str]
    ) -> dict[str, ScopeAccess]:
        found = await self.accesses([(member_id, scope_id) for scope_id in scope_ids])
        return {scope_id: access for (_, scope_id), access in found.items()}

    async def visible(self, member: authz.Member, scope_id: str) -> ScopeAccess:
        found = await self.accesses_of(member.id, [scope_id])
        return authz.require_visible(member, found.get(scope_id))

    async def joined_scope_ids(self, member_id: str, page: int) -> AsyncIterator[list[str]]:
        """Every scope and followed thread of a member, a page at a time."""
        for state in ("joined", "following"):
            found = [""]
            while True:
                found = await self.q.membership_list_scopes(
                    member_id=member_id, state=state, after_scope_id=found[-1], limit=page
                )
                if found:
                    yield found
                if len(found) < page:
                    break


async def mutate(
    store: Store,
    action: Callable[[Mutation], Awaitable[T]],
    *,
    retry_busy: bool = True,
    unknown_commit: UnknownCommit | None = None,
) -> T:
    """Commit what `action` does, then publish it.

    The action may run again, even after a commit whose answer was lost, so it must find its
    own work done and change nothing.
    """

    queued_scope_id: str | None = None

    async def body(q: Transaction) -> tuple[T, Mutation]:
        mutation = Mutation(
            q, store.scopes, store.lock_queue, store.rewinds, has_turn=queued_scope_id is not None
        )
        result = await action(mutation)
        await mutation.flush(store.write_hooks)
        return result, mutation

    with unknown_commit or UnknownCommit() as unknown_commit:
        transact = partial(
            store.db.transact, idempotent=True, retry_busy=retry_busy, unknown_commit=unknown_commit
        )
        try:
            result, mutation = await transact(body)
        except LockQueueFull as error:
            queued_scope_id = error.scope_id
            async with store.lock_queue.turn(queued_scope_id):
                result, mutation = await transact(body)
    if mutation.changes or mutation.hints:
        store.hints.publish(*mutation.changes.values(), *mutation.hints)
    return result
