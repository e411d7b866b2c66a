"""`hasUnread` from memory: hints keep the facts current for members who asked lately."""

import asyncio
from weakref import WeakSet, WeakValueDictionary

from cachetools import LRUCache
from msgspec.structs import replace

from agentteam.cluster.messages import HintsLost, TopicsLost
from agentteam.im import authz
from agentteam.im.authz.scope_access import ScopeAccess
from agentteam.im.commit.access_loader import load_memberships
from agentteam.im.commit.hints import ScopeChanged
from agentteam.im.commit.store import Store
from agentteam.limits.pacing import Pacer
from agentteam.storage import rows

MAX_MEMBERSHIPS = 200_000
"""Over all members; the one who asked longest ago is forgotten first."""
RECOVERY_PAGE = 500
CHECKS_AT_A_TIME = 2_000
WARM_SECONDS = 900.0
"""How long a workspace's hints are followed for the sake of red dots alone."""


class _SharedScope:
    """One scope's newest row, alive while any remembered member is in it."""

    __slots__ = ("__weakref__", "found_read_by", "row")

    def __init__(self) -> None:
        self.row: rows.Scope | None = None
        self.found_read_by: WeakSet[_MemberUnread] = WeakSet()

    def update(self, row: rows.Scope) -> None:
        if self.row is None or row.version > self.row.version:
            self.row = row
            if self.found_read_by:
                for reader in self.found_read_by:
                    reader.unchecked[row.id] = None
                self.found_read_by.clear()


class _MemberUnread:
    __slots__ = (
        "__weakref__",
        "is_person",
        "marks",
        "memberships",
        "recovery",
        "scopes",
        "unchecked",
        "workspace_id",
    )

    def __init__(self, member: authz.Member) -> None:
        self.workspace_id, self.is_person = member.workspace_id, authz.is_person(member)
        self.marks: dict[str, tuple[int, int]] = {}
        """By scope: `mention_pos` and `mention_seq`. A send moves them without a new revision."""
        self.memberships: dict[str, rows.Membership] = {}
        self.scopes: dict[str, _SharedScope] = {}
        self.unchecked: dict[str, None] = {}
        """Scopes that have changed since they were last found read."""
        self.recovery: asyncio.Task[None] | None = None

    def update(self, membership: rows.Membership) -> None:
        self.update_mark(membership)
        known = self.memberships.get(membership.scope_id)
        if known is None or membership.revision > known.revision:
            self.memberships[membership.scope_id] = membership
            self.unchecked[membership.scope_id] = None
            if known and membership.notification != known.notification:
                self.unchecked = dict.fromkeys(self.memberships)  # It covers its threads too.

    def update_mark(self, row: rows.Membership | rows.MentionMarkSaveParams) -> None:
        if row.mention_pos and row.mention_pos > self.marks.get(row.scope_id, (0, 0))[0]:
            self.marks[row.scope_id] = row.mention_pos, row.mention_seq or 0
            if row.scope_id in self.memberships:
                self.unchecked[row.scope_id] = None

    def access(self, scope_id: str) -> ScopeAccess | None:
        shared = self.scopes.get(scope_id)
        if shared is None or shared.row is None:
            return None
        parent_id = shared.row.parent_scope_id
        parent = self.access(parent_id) if parent_id else None
        membership = self.memberships.get(scope_id)
        if membership and (mark := self.marks.get(scope_id)):
            membership = replace(membership, mention_pos=mark[0], mention_seq=mark[1])
        return ScopeAccess(shared.row, membership, parent)

    def has_unread(self) -> bool | None:
        """None if more scopes are unchecked than it looks at in one go."""
        for _ in range(CHECKS_AT_A_TIME):
            if not self.unchecked:
                return False
            scope_id = next(reversed(self.unchecked))
            access = self.access(scope_id)
            if access is not None and access.is_unread(is_person=self.is_person):
                return True
            self.unchecked.popitem()
            self.scopes[scope_id].found_read_by.add(self)
        return None


class UnreadRuntime:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._readers: WeakValueDictionary[str, _MemberUnread] = WeakValueDictionary()
        self._kept: LRUCache[str, _MemberUnread] = LRUCache(
            MAX_MEMBERSHIPS, getsizeof=lambda reader: min(MAX_MEMBERSHIPS, len(reader.scopes) + 10)
        )
        self._scopes: WeakValueDictionary[str, _SharedScope] = WeakValueDictionary()
        store.hints.listen(ScopeChanged, self._on_scope_changed)
        store.hints.listen(HintsLost, self._forget_all)
        store.hints.listen(TopicsLost, self._forget_workspaces)

    def is_warm(self, member_id: str) -> bool:
        return member_id in self._kept

    async def has_unread(self, member: authz.Member) -> bool:
        member_id = member.id
        self._store.placement.serve(member.workspace_id, WARM_SECONDS)
        reader = self._readers.get(member_id)
        if reader is None:
            # Listed first, so that no hint is missed while its rows are being read.
            reader = self._readers[member_id] = _MemberUnread(member)
            reader.recovery = asyncio.create_task(self._recover(member_id, reader))
        if reader.recovery is not None:
            await asyncio.shield(reader.recovery)
        if self._readers.get(member_id) is reader:
            self._kept[member_id] = reader
        pacer = Pacer()
        while (found := reader.has_unread()) is None:
            await pacer.yield_if_due()
        return found

    async def _recover(self, member_id: str, reader: _MemberUnread) -> None:
        store = self._store
        try:
            async for scope_ids in store.joined_scope_ids(member_id, RECOVERY_PAGE):
                shared = {scope_id: self._share(reader, scope_id) for scope_id in scope_ids}
                for scope in (await store.scopes.read(store.q, scope_ids)).values():
                    shared[scope.id].update(scope)
                keys = [(member_id, scope_id) for scope_id in scope_ids]
                for membership in (await load_memberships(store.q, keys)).values():
                    reader.update(membership)
        except BaseException:
            self._readers.pop(member_id, None)
            raise
        finally:
            reader.recovery = None

    def _share(self, reader: _MemberUnread, scope_id: str) -> _SharedScope:
        shared = reader.scopes[scope_id] = self._scopes.setdefault(scope_id, _SharedScope())
        return shared

    def _on_scope_changed(self, hint: ScopeChanged) -> None:
        if not self._readers:
            return
        for membership in hint.memberships:
            if reader := self._readers.get(membership.member_id):
                is_new = membership.scope_id not in reader.scopes
                self._share(reader, membership.scope_id)
                reader.update(membership)
                if is_new and membership.member_id in self._kept:
                    self._kept[membership.member_id] = reader  # Weighed again.
        for mark in hint.mention_marks:
            if reader := self._readers.get(mark.member_id):
                reader.update_mark(mark)
        if shared := self._scopes.get(hint.scope.id):
            shared.update(self._store.scopes.peek(hint.scope.id) or hint.scope)

    def _forget_all(self, _: HintsLost) -> None:
        self._readers.clear()
        self._kept.clear()

    def _forget_workspaces(self, lost: TopicsLost) -> None:
        for member_id, reader in list(self._readers.items()):
            if reader.workspace_id in lost.topics:
                del self._readers[member_id]
                self._kept.pop(member_id, None)
