"""One transaction's changes to scopes: gathered in memory, saved together, then announced.

Locks are taken in this order: a thread's parent, the scope, a channel's name, memberships.
"""

from collections.abc import Awaitable, Callable, Collection, Iterable
from functools import partial
from typing import Literal, TypeVar

from msgspec.structs import astuple, replace

from app.batching import chunks
from app.clock import now_ms
from app.im import authz
from app.im.conversation_order import reindex
from app.im.hints import AnyHint, ScopeChanged
from app.im.scopes.lock_queue import Crowded
from app.im.standing import Key, Standing, load_standings, pos_of
from app.im.store import Store
from app.storage import AsyncQuerier, Doubt, Transaction, rows

T = TypeVar("T")
ActivityKind = Literal["message", "reacted", "unreacted", "scope", "read"]
Aspect = Literal["read", "list", "settings"]


def member_state(scope: rows.Scope) -> Literal["joined", "following"]:
    return "following" if scope.type == "thread" else "joined"


class Mutation:
    def __init__(self, store: Store, q: Transaction, *, has_turn: bool = False) -> None:
        self.q = q
        self.now = now_ms()
        self.locked: dict[str, rows.Scope] = {}
        """Copies of the locked rows, to be changed in place."""
        self.changes: dict[str, ScopeChanged] = {}
        self.hints: list[AnyHint] = []
        """Published after the commit, with the changes."""
        self._store, self._has_turn = store, has_turn
        self._rewritten: set[str] = set()
        self._detailed: set[str] = set()
        self._memberships: dict[Key, rows.Membership] = {}
        self._markers: dict[Key, int] = {}
        self._relisted: dict[Key, Standing] = {}
        self._own: dict[Key, Standing] = {}

    async def lock(self, scope_ids: Collection[str]) -> None:
        """Wait for one scope. Several are taken at once or not at all (`LockBusy`)."""
        await self._adopt(await self._lock_rows(self.q, scope_ids))

    async def lock_and_read(
        self, scope_ids: Collection[str], read: Callable[[], Awaitable[T]]
    ) -> T:
        """As `lock`, and in the same round trip a read that sees what the locks protect."""
        versions, found = await self.q.together(lambda q: self._lock_rows(q, scope_ids), read)
        await self._adopt(versions)
        return found

    async def _lock_rows(
        self, q: AsyncQuerier, scope_ids: Collection[str]
    ) -> list[rows.ScopeVersion]:
        if len(scope_ids) != 1:
            return await q.scope_lock_many(ids=scope_ids)
        [scope_id] = scope_ids
        with self._store.lock_queue.waiting_for(scope_id, has_turn=self._has_turn):
            return await q.scope_lock(id=scope_id)

    async def _adopt(self, versions: list[rows.ScopeVersion]) -> None:
        self._store.rewinds.require_not_behind(versions)
        for scope in (await self._store.scopes.at_versions(self.q, versions)).values():
            self.locked[scope.id] = replace(scope)
        self.now = now_ms()

    async def enter(self, member: authz.Member, scope_id: str) -> Standing:
        """Lock a scope that the member can see, and return their standing under the lock."""
        cache = self._store.scopes
        scope = cache.peek(scope_id) or (await cache.read(self.q, [scope_id])).get(scope_id)
        if scope is not None and scope.workspace_id == member.workspace_id:
            if scope.parent_scope_id:
                await self.lock([scope.parent_scope_id])
            await self.lock([scope_id])
        key = (member.id, scope_id)
        return authz.require_visible(member, (await self.standings([key])).get(key))

    async def standings(self, keys: Collection[Key]) -> dict[Key, Standing]:
        """Standings in locked scopes, to be read and not changed."""
        return await load_standings(self.q, self._store.scopes, keys, self.locked)

    async def own(self, keys: Collection[Key]) -> dict[Key, Standing]:
        """Lock memberships and return standings that may be changed.

        A scope that this transaction has not locked is only read.
        """
        if wanted := sorted(set(keys) - self._own.keys()):
            for chunk in chunks(wanted):
                await self.q.membership_lock(pairs=chunk)
            unlocked = {scope_id for _, scope_id in wanted} - self.locked.keys()
            scopes = await self._store.scopes.read(self.q, unlocked) | self.locked
            self._own |= await load_standings(self.q, self._store.scopes, wanted, scopes)
        return {key: self._own[key] for key in keys if key in self._own}

    def rewrite(self, scope: rows.Scope) -> ScopeChanged:
        """Note that a locked scope's row has changed."""
        self._rewritten.add(scope.id)
        return self._change(scope)

    def append_message(
        self, scope: rows.Scope, message_id: str, author_id: str, body: str, client_id: str | None
    ) -> rows.ScopeMessage:
        if scope.live_author_id != author_id:
            scope.live_other_seq, scope.live_author_id = scope.live_seq, author_id
        prior_seq = scope.live_seq
        scope.live_seq = scope.latest_seq = scope.latest_seq + 1
        scope.latest_message_at = max(self.now, scope.latest_message_at)
        # fmt: off
        message = rows.ScopeMessage(
            scope.id, scope.latest_seq, message_id, scope.workspace_id, author_id, client_id, body,
            scope.latest_message_at, prior_seq, scope.live_other_seq,
            revision=1, edited_at=None, first_body_digest=None, reactions=None,
            reaction_revision=0, reply_count=0, last_reply_at=None,
        )
        # fmt: on
        self.rewrite(scope).messages.append(message)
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
        change = self.rewrite(scope)
        change.activities.append(activity)
        change.has_activity = True
        return activity

    def revise_scope(self, scope: rows.Scope, actor_id: str, *, access_changed: bool) -> None:
        """Log a change of metadata or members."""
        scope.revision += 1
        activity = self.append_activity(scope, "scope", actor_id, revision=scope.revision)
        if access_changed:
            scope.roster_pos = activity.pos
        self._detailed.add(scope.id)

    def save_membership(self, standing: Standing, *announced: Aspect) -> None:
        """Save a membership from `own`, and have its member's stream tell of some aspects."""
        membership = standing.membership
        assert membership is not None
        key = (membership.member_id, membership.scope_id)
        change = self._change(standing.scope)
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
            self._relisted[key] = standing

    async def save_message(self, message: rows.ScopeMessage) -> None:
        await self.q.later.message_save(
            body=message.body,
            revision=message.revision,
            edited_at=message.edited_at,
            first_body_digest=message.first_body_digest,
            reactions=message.reactions,
            reaction_revision=message.reaction_revision,
            reply_count=message.reply_count,
            last_reply_at=message.last_reply_at,
            scope_id=message.scope_id,
            seq=message.seq,
        )

    def _change(self, scope: rows.Scope) -> ScopeChanged:
        change = self.changes.get(scope.id)
        if change is None:
            change = self.changes[scope.id] = ScopeChanged(scope)
        return change

    async def flush(self) -> None:
        q, changes = self.q.later, self.changes.values()
        # A row lists the columns of its INSERT first.
        await q.message_insert([astuple(m)[:10] for change in changes for m in change.messages])
        await q.activity_insert([astuple(a) for change in changes for a in change.activities])
        await q.membership_save([astuple(m)[:16] for _, m in sorted(self._memberships.items())])
        await self._rearm(
            c.scope for c in changes if not c.scope.markers_armed and (c.messages or c.activities)
        )
        await q.marker_save([(*key, revision) for key, revision in sorted(self._markers.items())])
        for member_id, scope_id in self._markers:
            self.changes[scope_id].marked.append(member_id)
        await reindex(q, self._relisted)
        for hook in self._store.write_hooks:
            await hook(self)
        await self._save_scopes()

    async def _rearm(self, quiet: Iterable[rows.Scope]) -> None:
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
        scopes = [self.locked[scope_id] for scope_id in sorted(self._rewritten)]
        for scope in scopes:
            scope.version += 1
        await self.q.later.scope_save_tails(
            [
                (
                    scope.id,
                    scope.version,
                    scope.latest_seq,
                    scope.latest_activity_seq,
                    scope.latest_message_at,
                    scope.live_seq,
                    scope.live_author_id,
                    scope.live_other_seq,
                    scope.markers_armed,
                    scope.search_queued,
                )
                for scope in scopes
            ]
        )
        for scope_id in self._detailed:
            scope = self.locked[scope_id]
            await self.q.later.scope_save_details(
                visibility=scope.visibility,
                name=scope.name,
                topic=scope.topic,
                archived=scope.archived,
                restored_seq=scope.restored_seq,
                restored_activity_seq=scope.restored_activity_seq,
                member_count=scope.member_count,
                is_large=scope.is_large,
                revision=scope.revision,
                roster_pos=scope.roster_pos,
                id=scope.id,
                workspace_id=scope.workspace_id,
            )


async def mutate(
    store: Store,
    action: Callable[[Mutation], Awaitable[T]],
    *,
    retry_busy: bool = True,
    doubt: Doubt | None = None,
) -> T:
    """Commit what `action` does, then publish it.

    The action may run again, even after a commit whose answer was lost, so it must find its
    own work done and change nothing.
    """

    crowded: str | None = None

    async def body(q: Transaction) -> tuple[T, Mutation]:
        mutation = Mutation(store, q, has_turn=crowded is not None)
        result = await action(mutation)
        await mutation.flush()
        return result, mutation

    with doubt or Doubt() as doubt:
        transact = partial(store.db.transact, idempotent=True, retry_busy=retry_busy, doubt=doubt)
        try:
            result, mutation = await transact(body)
        except Crowded as refusal:
            crowded = refusal.scope_id
            async with store.lock_queue.turn(crowded):
                result, mutation = await transact(body)
    if mutation.changes or mutation.hints:
        store.hints.publish(*mutation.changes.values(), *mutation.hints)
    return result
