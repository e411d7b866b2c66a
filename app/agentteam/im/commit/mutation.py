"""The transaction in which every change to a scope or a membership is made."""

from collections.abc import Awaitable, Callable, Collection, Iterable
from typing import Any, Literal, Protocol, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from agentteam.batching import chunks
from agentteam.im.authz.scope_access import Key, ScopeAccess, pos_of
from agentteam.im.commit.access_cache import AccessCache
from agentteam.im.commit.conversation_order import reindex
from agentteam.im.commit.hints import AnyHint, ScopeChanged
from agentteam.im.commit.rewinds import RewindWatch
from agentteam.im.commit.row_set import RowSet
from agentteam.im.commit.scope_cache import ScopeCache
from agentteam.im.commit.summaries import save_summaries
from agentteam.storage import AsyncQuerier, Transaction, rows

WriteHook = Callable[["Mutation"], Awaitable[None]]
ActivityKind = Literal["message", "reacted", "unreacted", "scope", "read"]
Aspect = Literal["read", "list", "settings"]


class PendingRows(Protocol):
    """Changes to a table that `Mutation` does not know, gathered for one statement."""

    async def flush(self, q: AsyncQuerier) -> None: ...


P = TypeVar("P", bound=PendingRows)


class Wake(Struct, gc=False):
    """A message that may wake agents for more than its being in their scope."""

    message: rows.ScopeMessage
    at: int
    mentioned: Collection[str] = ()
    answered: Collection[str] = ()
    """For a reply: the authors of the root, and of the reply before it."""
    cause: Literal["edit", "action"] | None = None
    """If set, it wakes only those in `mentioned`."""


def member_state(scope: rows.Scope) -> Literal["joined", "following"]:
    return "following" if scope.type == "thread" else "joined"


class Mutation(RowSet):
    """One transaction's changes. Decisions edit the locked rows; `flush` writes them with their log
    entries and markers, so a change is never stored without its event."""

    def __init__(
        self,
        q: Transaction,
        scopes: ScopeCache,
        accesses: AccessCache,
        rewinds: RewindWatch,
        *,
        may_wait: bool,
    ) -> None:
        super().__init__(q, scopes, accesses, rewinds, may_wait=may_wait)
        self.changes: dict[str, ScopeChanged] = {}
        self.hints: list[AnyHint] = []
        """Published after the commit, with the changes."""
        self.wakes: list[Wake] = []
        self.edits = 0
        """Rises with every change."""
        self._changed_rows: set[str] = set()
        self._changed_details: set[str] = set()
        self._saved_messages: dict[tuple[str, int], rows.ScopeMessage] = {}
        self._changed_bodies: set[tuple[str, int]] = set()
        self._saved_memberships: dict[Key, rows.Membership] = {}
        self._markers: dict[Key, int] = {}
        self._reordered: dict[Key, ScopeAccess] = {}
        self._pending: dict[type, Any] = {}

    def pending(self, kind: type[P]) -> P:
        pending: P = self._pending.get(kind) or self._pending.setdefault(kind, kind())
        return pending

    def add_thread(self, thread: rows.Scope) -> None:
        """Nobody else can make it, or join it, while its parent is locked."""
        self.locked[thread.id], self._committed[thread.id] = thread, replace(thread)
        self.mark_changed(thread)
        self._changed_details.add(thread.id)

    def mark_changed(self, scope: rows.Scope, *, details: bool = False) -> ScopeChanged:
        """Note that a locked scope's row has changed: with `details`, more than its tails."""
        self._changed_rows.add(scope.id)
        if details:
            self._changed_details.add(scope.id)
        return self._change(scope)

    def append_message(
        self,
        scope: rows.Scope,
        message_id: str,
        author_id: str,
        body: str,
        client_message_id: str | None,
        extras: str | None = None,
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
            reaction_revision=0, reply_count=0, last_reply_at=None, extras=extras,
        )
        # fmt: on
        self.mark_changed(scope).messages.append(message)
        return message

    def append_deleted(
        self, scope: rows.Scope, message_id: str, author_id: str
    ) -> rows.ScopeMessage:
        """A message that was deleted before it was imported, and so is never the newest."""
        newest = scope.live_seq, scope.live_author_id, scope.live_other_seq
        message = self.append_message(scope, message_id, author_id, "", None)
        scope.live_seq, scope.live_author_id, scope.live_other_seq = newest
        message.body = None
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
        self.mark_changed(scope).activities.append(activity)
        return activity

    def revise_scope(self, scope: rows.Scope, actor_id: str, *, access_changed: bool) -> None:
        """Log a change of metadata or members."""
        scope.revision += 1
        activity = self.append_activity(scope, "scope", actor_id, revision=scope.revision)
        if access_changed:
            scope.roster_pos = activity.pos
        self._changed_details.add(scope.id)

    def save_message(self, message: rows.ScopeMessage, *, body_changed: bool = False) -> None:
        """Save a changed message of a locked scope."""
        key = (message.scope_id, message.seq)
        change = self.mark_changed(self.locked[message.scope_id])
        if key not in self._saved_messages:
            self._saved_messages[key] = message
            change.revised.append(message)
        if body_changed:
            self._changed_bodies.add(key)

    def revise_message(
        self, message: rows.ScopeMessage, actor_id: str, *, body_changed: bool = False
    ) -> rows.ScopeActivityEvent:
        """Save a changed message, and log that it changed."""
        message.revision += 1
        self.save_message(message, body_changed=body_changed)
        scope = self.locked[message.scope_id]
        return self.append_activity(
            scope, "message", actor_id, message_seq=message.seq, revision=message.revision
        )

    def save_membership(self, access: ScopeAccess, *announced: Aspect) -> None:
        """Save a locked or new membership. Its member gets an event for each announced aspect."""
        membership = access.membership
        assert membership is not None
        key = (membership.member_id, membership.scope_id)
        change = self._change(access.scope)
        if (saved := self._saved_memberships.get(key)) is not membership:
            if saved is None:
                membership.revision += 1
            else:  # Joining makes a new row, from the one that an earlier decision saved.
                change.memberships.remove(saved)
            self._memberships[key] = self._saved_memberships[key] = membership
            self._current.add(key)
            self._held.add(key)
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
        self.edits += 1
        change = self.changes.get(scope.id)
        if change is None:
            change = self.changes[scope.id] = ScopeChanged(scope)
        change.scope = scope  # It may have been locked since it was first read.
        return change

    async def flush(self, hooks: Iterable[WriteHook]) -> None:
        """Statements that may meet a lock come first, and those with text last, since the two
        never share a packet."""
        q, changes = self.q.later, self.changes.values()
        await q.membership_save([m for _, m in sorted(self._saved_memberships.items())])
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
        await q.message_insert([m for change in changes for m in change.messages])
        saved, bodies = self._saved_messages, self._changed_bodies
        await q.message_save([saved[key] for key in bodies])
        await save_summaries(self, [saved[key] for key in saved.keys() - bodies])
        await q.activity_insert([a for change in changes for a in change.activities])
        for pending in self._pending.values():
            await pending.flush(q)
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
        details = self._changed_details
        await self.q.later.scope_save_tails([scope for scope in scopes if scope.id not in details])
        await self.q.later.scope_save([scope for scope in scopes if scope.id in details])
