"""The rows that one transaction has locked or read.

Writes first name the rows that they need, with the `need` methods, and `load` fetches all that were
named in one round trip. Naming is only for speed: the `async` methods fetch whatever is missing.
"""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Mapping
from functools import partial
from typing import Any, Generic, TypeVar

from msgspec.structs import replace

from agentteam.batching import MAX_KEYS, chunks
from agentteam.clock import now_ms
from agentteam.errors import NotFound
from agentteam.im import authz
from agentteam.im.authz.scope_access import Key, ScopeAccess
from agentteam.im.commit.access_cache import AccessCache
from agentteam.im.commit.access_loader import load_memberships
from agentteam.im.commit.rewinds import RewindWatch
from agentteam.im.commit.scope_cache import ScopeCache
from agentteam.mentions import NOBODY, mentions
from agentteam.storage import AsyncQuerier, LockBusy, Transaction, rows

K = TypeVar("K")
V = TypeVar("V")
Read = Callable[[AsyncQuerier], Awaitable[None]]


class Source(Generic[K, V]):
    """A kind of row that writes read by key. `read` runs one statement, after the locks."""

    def __init__(
        self,
        read: Callable[[AsyncQuerier, list[K]], Awaitable[Mapping[K, V]]],
        keys_per_statement: int = MAX_KEYS,
    ) -> None:
        self.read, self.keys_per_statement = read, keys_per_statement


class SideRowBusy(LockBusy):
    """The busy row is a membership or a thread, so the scope's other writes can go on."""


class RowSet:
    """Locked rows are copies, which decisions change in place, so each sees those before it.

    Only the first lock may wait, and only if `may_wait`. Every other is taken with NOWAIT, so no
    order of locking can deadlock."""

    def __init__(
        self,
        q: Transaction,
        scopes: ScopeCache,
        accesses: AccessCache,
        rewinds: RewindWatch,
        *,
        may_wait: bool,
    ) -> None:
        self.q = q
        self.now = now_ms()
        self.locked: dict[str, rows.Scope] = {}
        self.posting_to: set[str] = set()
        """Scopes that expect a new message, so that write hooks can name their rows too."""
        self._scope_cache, self._access_cache, self._rewinds = scopes, accesses, rewinds
        self._may_wait = may_wait
        self._committed: dict[str, rows.Scope | None] = {}
        """Each scope that was locked or read, as it was then. None if there is no such scope."""
        self._memberships: dict[Key, rows.Membership | None] = {}
        self._current: set[Key] = set()
        self._held: set[Key] = set()
        self._found: dict[Source[Any, Any], dict[Any, Any]] = defaultdict(dict)
        self._mentions: dict[str, frozenset[str]] = {}
        self._clear_named()

    def _clear_named(self) -> None:
        self._scopes_to_lock: dict[str, None] = {}
        self._scopes_to_read: set[str] = set()
        self._memberships_to_lock: set[Key] = set()
        self._memberships_to_read: set[Key] = set()
        self._keys_to_read: dict[Source[Any, Any], set[Any]] = defaultdict(set)

    def scope(self, scope_id: str) -> rows.Scope | None:
        """The best copy so far. Before it is loaded that may be old, or missing."""
        if scope_id in self._committed:
            return self.locked.get(scope_id) or self._committed[scope_id]
        return self._scope_cache.peek(scope_id)

    def mentions(self, body: str | None) -> frozenset[str]:
        """Parses each body once, however often its write names its rows."""
        if not body or "<@" not in body:
            return NOBODY
        if body not in self._mentions:
            self._mentions[body] = mentions(body)
        return self._mentions[body]

    def need_lock(self, scope_id: str) -> None:
        """Names a scope to lock, after its parent if it is a thread."""
        scope = self.scope(scope_id)
        if scope is not None and scope.parent_scope_id:
            self.need_lock(scope.parent_scope_id)
        if scope_id not in self.locked and (scope or scope_id not in self._committed):
            self._scopes_to_lock[scope_id] = None

    def need_visible(self, member: authz.Member, scope_id: str) -> rows.Scope | None:
        """Names what `lock_visible` needs. Returns the scope's best copy so far.

        It refuses another workspace's scope, whose rows would then be read without its lock."""
        scope = self.scope(scope_id)
        if scope is not None and scope.workspace_id != member.workspace_id:
            raise NotFound("scope")
        if scope_id not in self.locked or (scope and scope.parent_scope_id):
            self.need_lock(scope_id)
        self.need_access(member.id, scope_id, cached=True)
        return scope

    def need_access(self, member_id: str, scope_id: str, *, cached: bool = False) -> None:
        """Names what decides a member's access. A `cached` membership does that too, but its other
        columns may be old."""
        key, is_loaded = (member_id, scope_id), scope_id in self._committed
        scope = self._committed[scope_id] if is_loaded else self._scope_cache.peek(scope_id)
        if not is_loaded:
            self._scopes_to_read.add(scope_id)
        elif scope is None:
            return
        if scope is not None and scope.parent_scope_id:
            self.need_access(member_id, scope.parent_scope_id, cached=cached)
        if key in (self._memberships if cached else self._current):
            return
        if scope is not None and not scope.version:  # This transaction has made it.
            self._memberships.setdefault(key, None)
            return
        known = self._access_cache.of(scope) if cached and scope else {}
        if member_id not in known:
            self._memberships_to_read.add(key)
        elif is_loaded:
            self._memberships[key] = known[member_id]

    def need_membership(self, member_id: str, scope_id: str) -> None:
        """Names a membership to lock. Its scope is only read, unless that is named to lock."""
        self.need_access(member_id, scope_id)
        if (key := (member_id, scope_id)) not in self._held:
            self._memberships_to_lock.add(key)
            self._memberships_to_read.add(key)

    def need(self, source: Source[K, V], key: K) -> V | None:
        """Names a row, and returns it if it has been loaded and exists."""
        found: dict[K, V] = self._found[source]
        if key not in found:
            self._keys_to_read[source].add(key)
        return found.get(key)

    async def load(self) -> bool:
        """Fetch the rows that were named, in one round trip if the scopes' copies are current.
        False if none was missing."""
        to_lock, to_read = list(self._scopes_to_lock), self._scopes_to_read
        memberships_to_lock, memberships_to_read = (
            self._memberships_to_lock,
            self._memberships_to_read,
        )
        keys_to_read = self._keys_to_read
        if not (to_lock or to_read or memberships_to_read or keys_to_read):
            return False
        self._clear_named()
        to_read.difference_update(to_lock)
        locked: list[rows.ScopeVersion] = []
        unlocked: list[rows.ScopeVersion] = []
        held: set[Key] = set()
        memberships: dict[Key, rows.Membership] = {}

        async def wait_for_scope(scope_id: str, q: AsyncQuerier) -> None:
            locked.extend(await q.scope_lock(id=scope_id))

        async def lock_scopes(scope_ids: list[str], q: AsyncQuerier) -> None:
            locked.extend(await q.scope_lock_many(ids=scope_ids))

        async def lock_memberships(keys: list[Key], q: AsyncQuerier) -> None:
            held.update([(r.member_id, r.scope_id) for r in await q.membership_lock(pairs=keys)])

        async def read_scopes(scope_ids: list[str], q: AsyncQuerier) -> None:
            unlocked.extend(await q.scope_list_versions(ids=scope_ids))

        async def read_memberships(keys: list[Key], q: AsyncQuerier) -> None:
            memberships.update(await load_memberships(q, keys))

        waited_for = to_lock[: self._may_wait]
        self._may_wait &= not (to_lock or memberships_to_lock)
        reads: list[Read] = [partial(wait_for_scope, scope_id) for scope_id in waited_for]
        if rest := to_lock[len(waited_for) :]:
            reads.append(partial(lock_scopes, rest))
        reads += [partial(lock_memberships, keys) for keys in chunks(sorted(memberships_to_lock))]
        reads += [partial(read_scopes, scope_ids) for scope_ids in chunks(to_read)]
        reads += [partial(read_memberships, keys) for keys in chunks(memberships_to_read)]
        for source, keys in keys_to_read.items():
            reads += [
                partial(self._read, source, k) for k in chunks(keys, source.keys_per_statement)
            ]
        try:
            await self.q.together(*reads)
        except LockBusy as error:
            is_further_scope = error.query == "ScopeLockMany" and (waited_for or self.locked)
            if is_further_scope or error.query == "MembershipLock":
                raise SideRowBusy(code=error.code, query=error.query) from None
            raise
        await self._keep_scopes([*to_lock, *to_read], locked, unlocked)
        for key in memberships_to_lock - held:
            memberships.pop(key, None)  # Made since the lock found no row.
        self._keep_memberships(memberships_to_read, memberships)
        self._held |= memberships_to_lock
        self.now = now_ms()
        return True

    async def _read(self, source: Source[K, V], keys: list[K], q: AsyncQuerier) -> None:
        self._found[source].update(dict.fromkeys(keys))
        self._found[source].update(await source.read(q, keys))

    async def _keep_scopes(
        self, asked: list[str], locked: list[rows.ScopeVersion], unlocked: list[rows.ScopeVersion]
    ) -> None:
        self._rewinds.require_not_behind(locked)
        found = await self._scope_cache.at_versions(self.q, locked + unlocked)
        if relocked := {row.id for row in locked if self._committed.get(row.id)}:
            for key in [key for key in self._memberships.keys() - self._held if key[1] in relocked]:
                del self._memberships[key]  # It was read before the lock.
                self._current.discard(key)
        for scope_id in asked:
            self._committed[scope_id] = found.get(scope_id)
        for row in locked:
            self.locked[row.id] = replace(found[row.id])

    def _keep_memberships(self, asked: set[Key], found: Mapping[Key, rows.Membership]) -> None:
        self._current |= asked
        for key in asked:
            membership = self._memberships[key] = found.get(key)
            # An unlocked scope's roster may have changed since it was read.
            if key[1] in self.locked and (scope := self._committed[key[1]]) and scope.version:
                self._access_cache.remember(
                    key, scope.roster_pos, membership and replace(membership)
                )

    async def lock(self, scope_ids: Collection[str]) -> None:
        """Lock those that exist, and no thread's parent."""
        self._scopes_to_lock.update({key: None for key in scope_ids if key not in self.locked})
        await self.load()

    async def lock_one(self, scope_id: str) -> rows.Scope:
        await self.lock([scope_id])
        if scope_id not in self.locked:
            raise NotFound("scope")
        return self.locked[scope_id]

    async def lock_visible(self, member: authz.Member, scope_id: str) -> ScopeAccess:
        """Lock a scope that the member can see, and return their cached access under the lock."""
        scope, key = self.locked.get(scope_id), (member.id, scope_id)
        if scope is None or scope.parent_scope_id or key not in self._memberships:
            self.need_visible(member, scope_id)
            while await self.load():
                self.need_visible(member, scope_id)
        return authz.require_visible(member, self._access(key))

    async def accesses(
        self, keys: Collection[Key], *, cached: bool = False
    ) -> dict[Key, ScopeAccess]:
        """Access in those scopes that exist, to be read and not changed."""
        return await self._load_accesses(keys, partial(self.need_access, cached=cached))

    async def lock_memberships(self, keys: Collection[Key]) -> dict[Key, ScopeAccess]:
        """Lock memberships, so that they may be changed."""
        return await self._load_accesses(keys, self.need_membership)

    async def lock_membership(self, member_id: str, scope_id: str) -> ScopeAccess:
        return (await self.lock_memberships([(member_id, scope_id)]))[member_id, scope_id]

    async def _load_accesses(
        self, keys: Collection[Key], need: Callable[[str, str], None]
    ) -> dict[Key, ScopeAccess]:
        while True:
            for key in keys:
                need(*key)
            if not await self.load():
                return {key: access for key in keys if (access := self._access(key))}

    def _access(self, key: Key) -> ScopeAccess | None:
        scope = self.locked.get(key[1]) or self._committed[key[1]]
        if scope is None:
            return None
        parent = self._access((key[0], scope.parent_scope_id)) if scope.parent_scope_id else None
        return ScopeAccess(scope, self._memberships.get(key), parent)

    async def get(self, source: Source[K, V], key: K) -> V | None:
        found: dict[K, V] = self._found[source]
        if key not in found:
            self._keys_to_read[source].add(key)
            await self.load()
        return found[key]

    def put(self, source: Source[K, V], key: K, value: V | None) -> None:
        """Make a row that this transaction will write known to later decisions."""
        self._found[source][key] = value
