"""The transaction in which every change to a scope or a membership is made."""

from collections.abc import Awaitable, Callable, Collection, Iterable
from typing import Literal, TypeVar

from msgspec.structs import replace

from agentteam.batching import chunks
from agentteam.clock import now_ms
from agentteam.im import authz
from agentteam.im.authz.scope_access import Key, ScopeAccess, pos_of
from agentteam.im.commit.access_loader import load_accesses
from agentteam.im.commit.conversation_order import reindex
from agentteam.im.commit.hints import AnyHint, ScopeChanged
from agentteam.im.commit.lock_queue import LockQueue
from agentteam.im.commit.rewinds import RewindWatch
from agentteam.im.commit.scope_cache import ScopeCache
from agentteam.storage import AsyncQuerier, Transaction, rows

T = TypeVar("T")
WriteHook = Callable[["Mutation"], Awaitable[None]]
ActivityKind = Literal["message", "reacted", "unreacted", "scope", "read"]
Aspect = Literal["read", "list", "settings"]


def member_state(scope: rows.Scope) -> Literal["joined", "following"]:
    return "following" if scope.type == "thread" else "joined"


class Mutation:
    """One transaction's changes. An action locks rows and edits copies of them; `flush` writes the
    rows with their log entries and markers, so a change is never stored without its event.

    Lock in this order: a thread's parent, the scope, a channel's name, memberships."""

    def __init__(
        self,
        q: Transaction,
        scopes: ScopeCache,
        lock_queue: LockQueue,
        rewinds: RewindWatch,
        *,
        has_turn: bool,
    ) -> None:
        self.q = q
        self.now = now_ms()
        self.locked: dict[str, rows.Scope] = {}
        """Copies of the locked rows, to be changed in place."""
        self.changes: dict[str, ScopeChanged] = {}
        self.hints: list[AnyHint] = []
        """Published after the commit, with the changes."""
        self._scopes, self._lock_queue, self._rewinds = scopes, lock_queue, rewinds
        self._has_turn = has_turn
        self._changed_rows: set[str] = set()
        self._changed_details: set[str] = set()
        self._memberships: dict[Key, rows.Membership] = {}
        self._markers: dict[Key, int] = {}
        self._reordered: dict[Key, ScopeAccess] = {}
        self._locked_accesses: dict[Key, ScopeAccess] = {}

    async def lock(self, scope_ids: Collection[str]) -> None:
        """Wait for one scope. Several are taken at once or not at all (`LockBusy`)."""
        await self._load_locked(await self._lock_rows(self.q, scope_ids))

    async def lock_and_read(
        self, scope_ids: Collection[str], read: Callable[[], Awaitable[T]]
    ) -> T:
        """As `lock`, and in the same round trip a read that sees what the locks protect."""
        versions, found = await self.q.together(lambda q: self._lock_rows(q, scope_ids), read)
        await self._load_locked(versions)
        return found

    async def _lock_rows(
        self, q: AsyncQuerier, scope_ids: Collection[str]
    ) -> list[rows.ScopeVersion]:
        if len(scope_ids) != 1:
            return await q.scope_lock_many(ids=scope_ids)
        [scope_id] = scope_ids
        with self._lock_queue.waiting_for(scope_id, has_turn=self._has_turn):
            return await q.scope_lock(id=scope_id)

    async def _load_locked(self, versions: list[rows.ScopeVersion]) -> None:
        self._rewinds.require_not_behind(versions)
        for scope in (await self._scopes.at_versions(self.q, versions)).values():
            self.locked[scope.id] = replace(scope)
        self.now = now_ms()

    async def lock_visible(self, member: authz.Member, scope_id: str) -> ScopeAccess:
        """Lock a scope that the member can see, and return their access under the lock."""
        cache = self._scopes
        scope = cache.peek(scope_id) or (await cache.read(self.q, [scope_id])).get(scope_id)
        if scope is not None and scope.workspace_id == member.workspace_id:
            if scope.parent_scope_id:
                await self.lock([scope.parent_scope_id])
            await self.lock([scope_id])
        key = (member.id, scope_id)
        return authz.require_visible(member, (await self.accesses([key])).get(key))

    async def accesses(self, keys: Collection[Key]) -> dict[Key, ScopeAccess]:
        """Access in locked scopes, to be read and not changed."""
        return await load_accesses(self.q, self._scopes, keys, self.locked)

    async def lock_memberships(self, keys: Collection[Key]) -> dict[Key, ScopeAccess]:
        """Lock memberships, so that they may be changed. An unlocked scope is only read."""
        if wanted := sorted(set(keys) - self._locked_accesses.keys()):
            for chunk in chunks(wanted):
                await self.q.membership_lock(pairs=chunk)
            unlocked = {scope_id for _, scope_id in wanted} - self.locked.keys()
            scopes = await self._scopes.read(self.q, unlocked) | self.locked
            self._locked_accesses |= await load_accesses(self.q, self._scopes, wanted, scopes)
        return {key: self._locked_accesses[key] for key in keys if key in self._locked_accesses}

    async def lock_membership(self, member_id: str, scope_id: str) -> ScopeAccess:
        return (await self.lock_memberships([(member_id, scope_id)]))[member_id, scope_id]

    def mark_changed(self, scope: rows.Scope) -> ScopeChanged:
        """Note that a locked scope's row has changed."""
        self._changed_rows.add(scope.id)
        return self._change(scope)

    def append_message(
        self,
        scope: rows.Scope,
        message_id: str,
        author_id: str,
        body: str,
        client_message_id: str | None,
    ) -> rows.ScopeMessage:
        if scope.live_author_id != author_id:
            scope.live_other_seq, scope.live_author_id = scope.live_seq, author_id
        prior_seq = scope.live_seq
        scope.live_seq = scope.latest_seq = scope.latest_seq + 1
        scope.latest_message_at = max(self.now, scope.latest_message_at)
        # fmt: off
        message = rows.ScopeMessage(
            scope.id, scope.latest_seq, message_id, scope.workspace_id, author_id,
            client_message_id, body, scope.latest_message_at, prior_seq, scope.live_other_seq,
            revision=1, edited_at=None, first_body_digest=None, reactions=None,
            reaction_revision=0, reply_count=0, last_reply_at=None,
        )
        # fmt: on
        self.mark_changed(scope).messages.append(message)
        return message

    def append_activity(
        self,
        scope: rows.Scope,
        kind: ActivityKind,
        actor_id: str,
        *,
        message_seq: int = 0,
        revision: int = 0,
        reaction: str | None = None,
    ) -> rows.ScopeActivityEvent:
        scope.latest_activity_seq += 1
        activity = rows.ScopeActivityEvent(
            scope_id=scope.id,
            pos=pos_of(scope),
            seq=scope.latest_activity_seq,
            kind=kind,
            actor_member_id=actor_id,
            message_seq=message_seq,
            revision=revision,
            reaction=reaction,
            created_at=self.now,
        )
        change = self.mark_changed(scope)
        change.activities.append(activity)
        change.has_activity = True
        return activity

    def revise_scope(self, scope: rows.Scope, actor_id: str, *, access_changed: bool) -> None:
        """Log a change of metadata or members."""
        scope.revision += 1
        activity = self.append_activity(scope, "scope", actor_id, revision=scope.revision)
        if access_changed:
            scope.roster_pos = activity.pos
        self._changed_details.add(scope.id)

    async def revise_message(self, message: rows.ScopeMessage, actor_id: str) -> None:
        """Save a changed message of a locked scope, and log that it changed."""
        message.revision += 1
        await self.q.later.message_save(message)
        scope = self.locked[message.scope_id]
        self.append_activity(
            scope, "message", actor_id, message_seq=message.seq, revision=message.revision
        )

    def save_membership(self, access: ScopeAccess, *announced: Aspect) -> None:
        """Save a locked membership. Its member gets an event for each announced aspect."""
        membership = access.membership
        assert membership is not None
        key = (membership.member_id, membership.scope_id)
        change = self._change(access.scope)
        if key not in self._memberships:
            self._memberships[key] = membership
            membership.revision += 1
            change.memberships.append(membership)
        if announced:
            self._markers[key] = membership.revision
        if "read" in announced:
            membership.read_revision = membership.revision
        if "settings" in announced:
            membership.settings_revision = membership.revision
        if "list" in announced:
            membership.list_revision = membership.revision
            self._reordered[key] = access

    def _change(self, scope: rows.Scope) -> ScopeChanged:
        change = self.changes.get(scope.id)
        if change is None:
            change = self.changes[scope.id] = ScopeChanged(scope)
        return change

    async def flush(self, hooks: Iterable[WriteHook]) -> None:
        q, changes = self.q.later, self.changes.values()
        await q.message_insert([m for change in changes for m in change.messages])
        await q.activity_insert([a for change in changes for a in change.activities])
        await q.membership_save([m for _, m in sorted(self._memberships.items())])
        await self._restore_markers(
            c.scope for c in changes if not c.scope.markers_armed and (c.messages or c.activities)
        )
        markers = sorted(self._markers.items())
        await q.marker_save([rows.MemberScopeSyncDirty(*key, rev) for key, rev in markers])
        for member_id, scope_id in self._markers:
            self.changes[scope_id].marked.append(member_id)
        await reindex(q, self._reordered)
        for hook in hooks:
            await hook(self)
        await self._save_scopes()

    async def _restore_markers(self, quiet: Iterable[rows.Scope]) -> None:
        """Give every member a marker again, in scopes where the sweeper has deleted some."""
        for scopes in chunks(quiet):
            roster = await self.q.membership_list_rosters(
                scopes=[(scope.id, member_state(scope)) for scope in scopes],
                limit=sum(scope.member_count for scope in scopes),
            )
            for place in roster:
                self._markers.setdefault((place.member_id, place.scope_id), 0)
            for scope in scopes:
                scope.markers_armed = True

    async def _save_scopes(self) -> None:
        scopes = [self.locked[scope_id] for scope_id in sorted(self._changed_rows)]
        for scope in scopes:
            scope.version += 1
        await self.q.later.scope_save_tails(scopes)
        for scope_id in self._changed_details:
            await self.q.later.scope_save_details(self.locked[scope_id])
