"""What every action needs: the database, the scope rows remembered from it, and the hints."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from typing import TYPE_CHECKING

from app.im import authz
from app.im.hints import Hints, HintsLost, ScopeChanged
from app.im.rewinds import RewindWatch
from app.im.scopes.cache import ScopeCache
from app.im.scopes.lock_queue import LockQueue
from app.im.standing import Key, Standing, load_standings
from app.storage import AsyncQuerier, Database

if TYPE_CHECKING:
    from app.im.scopes.mutation import Mutation

# A commit whose answer was lost may still land some time later.
LATE_COMMIT_SECONDS = (0, 1, 4, 15)


class Store:
    def __init__(self, db: Database) -> None:
        self.db = db
        self.q = db.q
        self.scopes = ScopeCache()
        self.lock_queue = LockQueue()
        self.hints = Hints()
        self.rewinds = RewindWatch(self.hints, self.scopes)
        db.pool.on_connect = lambda connection: self.rewinds.check(AsyncQuerier(connection))
        self.write_hooks: list[Callable[[Mutation], Awaitable[None]]] = []
        """Run in every mutation, after its logs are written and before its scope rows are."""
        self.hints.listen(ScopeChanged, self._remember)
        db.on_unknown_outcome = self._on_unknown_outcome

    def _on_unknown_outcome(self) -> None:
        for delay in LATE_COMMIT_SECONDS:
            asyncio.get_running_loop().call_later(delay, self.hints.publish, HintsLost())

    def _remember(self, hint: ScopeChanged) -> None:
        self.scopes.remember(hint.scope)

    async def standings(self, keys: Collection[Key]) -> dict[Key, Standing]:
        return await load_standings(self.q, self.scopes, keys)

    async def standings_of(self, member_id: str, scope_ids: Collection[str]) -> dict[str, Standing]:
        found = await self.standings([(member_id, scope_id) for scope_id in scope_ids])
        return {scope_id: standing for (_, scope_id), standing in found.items()}

    async def visible(self, member: authz.Member, scope_id: str) -> Standing:
        found = await self.standings_of(member.id, [scope_id])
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
