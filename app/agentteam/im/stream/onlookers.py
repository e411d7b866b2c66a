"""Live changes for sockets that subscribe to a scope which they may read but have not joined.

Such a scope is not in the member's stream, so its events have no `eventSeq` and are not replayed.
Each subscription has a position in the scope's log instead. It begins with `scope.upserted`, and
from there skips nothing: a lost hint or a slow socket only makes it late. Access is checked after
the log is read, and its loss is told with `scope.removed`.
"""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Iterable

from msgspec import Struct
from msgspec.structs import replace

from agentteam.batching import chunks
from agentteam.cluster.messages import HintsLost, RoleChanged, TextAppended, TopicsLost
from agentteam.im import authz, views
from agentteam.im.authz.scope_access import ScopeAccess
from agentteam.im.commit.hints import ScopeChanged
from agentteam.im.commit.store import Store
from agentteam.im.events.deltas import Deltas
from agentteam.im.events.encoding import Event, make_event, unnumbered_frame
from agentteam.im.events.log_events import LogEvents
from agentteam.im.events.scope_log import narrow
from agentteam.im.events.segments import Span, size_of
from agentteam.im.stream.connection import MAX_PIECE_BYTES, Connection
from agentteam.limits.pacing import Pacer
from agentteam.storage import rows
from agentteam.wire import frames, models
from agentteam.wire.responses import ANSWER_BYTES

GATHER_SECONDS = 0.05
SCOPES_AT_A_TIME = 64
ENTRIES_AT_A_TIME = 100

Tails = tuple[int, int]


class _Subscription(Struct, eq=False):
    connection: Connection
    member: authz.Member
    access: ScopeAccess
    position: Tails | None = None
    """How far it has been sent the log. None while the scope is in the stream, or out of sight."""
    shown_revision: int | None = None


def _tails(scope: rows.Scope) -> Tails:
    return scope.latest_seq, scope.latest_activity_seq


class Onlookers:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._subscriptions: dict[str, dict[Connection, _Subscription]] = {}
        """By scope. Members' are here too, since they may leave and go on looking."""
        self._looking: dict[str, set[_Subscription]] = {}
        self._threads: dict[str, set[str]] = {}
        """Those with subscriptions, by parent."""
        self._due: dict[str, None] = {}
        self._deltas = Deltas(store.scopes)
        self._work = asyncio.Event()
        store.hints.listen(ScopeChanged, self._on_scope_changed)
        store.hints.listen(TextAppended, self._on_text_appended)
        store.hints.listen(RoleChanged, lambda _: self._wake(self._subscriptions))
        store.hints.listen(HintsLost, lambda _: self._wake(self._subscriptions))
        store.hints.listen(TopicsLost, lambda _: self._wake(self._subscriptions))

    def subscribe(self, connection: Connection, member: authz.Member, access: ScopeAccess) -> None:
        scope = access.scope
        same = self._subscriptions.setdefault(scope.id, {})
        if connection in same:
            return
        same[connection] = subscription = _Subscription(connection, member, access)
        if scope.parent_scope_id:
            self._threads.setdefault(scope.parent_scope_id, set()).add(scope.id)
        if not access.joined:
            self._move(subscription, _tails(scope))
        if not access.joined or self._is_stale(access):
            self._wake([scope.id])

    def unsubscribe(self, connection: Connection, scope_id: str) -> None:
        same = self._subscriptions.get(scope_id, {})
        if (subscription := same.pop(connection, None)) is None:
            return
        self._move(subscription, None)
        if not same:
            del self._subscriptions[scope_id]
            if parent_id := subscription.access.scope.parent_scope_id:
                self._threads[parent_id].remove(scope_id)
                if not self._threads[parent_id]:
                    del self._threads[parent_id]

    def _move(self, subscription: _Subscription, position: Tails | None) -> None:
        scope_id, subscription.position = subscription.access.scope.id, position
        looking = self._looking.setdefault(scope_id, set())
        if position is None:
            subscription.shown_revision = None
            looking.discard(subscription)
        else:
            looking.add(subscription)
        if not looking:
            del self._looking[scope_id]

    def _wake(self, scope_ids: Iterable[str]) -> None:
        self._due |= dict.fromkeys(scope_ids)
        if self._due:
            self._work.set()

    def _on_scope_changed(self, hint: ScopeChanged) -> None:
        scope_id = hint.scope.id
        if scope_id in self._looking and (hint.messages or hint.activities):
            self._deltas.drop_ended(hint)
            self._wake([scope_id])
        if hint.activities and any(activity.kind == "scope" for activity in hint.activities):
            self._wake(self._subscriptions.keys() & {scope_id, *self._threads.get(scope_id, ())})

    def _on_text_appended(self, hint: TextAppended) -> None:
        if hint.scope_id in self._looking:
            self._deltas.add(hint)
            self._wake([hint.scope_id])

    async def step(self) -> None:
        await self._work.wait()
        self._work.clear()
        self._deltas.begin_round()
        due, self._due = self._due, {}
        try:
            for scope_ids in chunks(due, SCOPES_AT_A_TIME):
                await self._serve(scope_ids)
        except Exception:
            self._wake(due)
            raise
        await self._offer_deltas()
        await asyncio.sleep(GATHER_SECONDS)

    async def _serve(self, scope_ids: list[str]) -> None:
        spans, log = await self._read_logs(scope_ids)
        subscriptions = [s for key in scope_ids for s in self._subscriptions.get(key, {}).values()]
        await self._check_access(subscriptions)
        pacer, texts = Pacer(), _Texts()
        cuts: dict[_Subscription, tuple[Span, int]] = {}
        # Nothing is awaited between a subscription's check for staleness and its frames.
        for subscription in subscriptions:
            connection, scope_id = subscription.connection, subscription.access.scope.id
            if self._subscriptions.get(scope_id, {}).get(connection) is not subscription:
                continue
            if self._is_stale(subscription.access) or not connection.takes_notices:
                self._wake([scope_id])
            elif self._announce(subscription) and (span := spans.get(subscription)):
                events = _first_events(subscription.access, span, log)
                connection.notify(*[texts.of(event, connection) for event in events if event])
                cuts[subscription] = span, len(events)
            await pacer.yield_if_due()
        await self._advance(cuts)
        for subscription in subscriptions:
            scope = self._store.scopes.peek(subscription.access.scope.id)
            if subscription.position and (scope is None or subscription.position != _tails(scope)):
                self._wake([subscription.access.scope.id])

    async def _read_logs(self, scope_ids: list[str]) -> tuple[dict[_Subscription, Span], LogEvents]:
        pages: dict[Span, Span] = {}
        spans: dict[_Subscription, Span] = {}
        for scope_id in scope_ids:
            scope = self._store.scopes.peek(scope_id)
            for subscription in list(self._looking.get(scope_id, ())):
                if scope and subscription.position and subscription.connection.takes_notices:
                    span = Span(scope_id, *_tails(scope), *subscription.position)
                    if size_of(span) > 0:
                        if span not in pages:
                            pages[span] = await narrow(self._store.q, span, 0, ENTRIES_AT_A_TIME)
                        spans[subscription] = pages[span]
        log = LogEvents(ANSWER_BYTES)
        await log.load(self._store, dict.fromkeys(pages.values()), None)
        return spans, log

    async def _check_access(self, subscriptions: Collection[_Subscription]) -> None:
        """Memberships are read again only if the scope or its parent has a new revision."""
        store = self._store
        scopes = [s.access.scope for s in subscriptions]
        parent_ids = {scope.parent_scope_id for scope in scopes if scope.parent_scope_id}
        await store.scopes.read(store.q, {scope.id for scope in scopes} | parent_ids)
        stale = {
            s: (s.member.id, s.access.scope.id) for s in subscriptions if self._is_stale(s.access)
        }
        accesses = await store.accesses(set(stale.values()))
        by_role: dict[str, list[_Subscription]] = defaultdict(list)
        for subscription in subscriptions:
            if subscription in stale:
                subscription.access = accesses.get(stale[subscription], subscription.access)
            if not (subscription.access.parent or subscription.access).joined:
                by_role[subscription.member.workspace_id].append(subscription)
        for workspace_id, same in by_role.items():
            for some in chunks(same):
                ids = {subscription.member.id for subscription in some}
                found = await store.q.member_list(ids=ids, workspace_id=workspace_id)
                members = {member.id: member for member in found}
                for subscription in some:
                    member = subscription.member
                    subscription.member = members.get(member.id) or replace(member, state="removed")

    def _is_stale(self, access: ScopeAccess) -> bool:
        scope = self._store.scopes.peek(access.scope.id)
        if scope is None or scope.revision != access.scope.revision:
            return True
        return access.parent is not None and self._is_stale(access.parent)

    def _announce(self, subscription: _Subscription) -> bool:
        """Tells of a start, an end or a change to the scope. Returns whether events may follow."""
        access, position = subscription.access, subscription.position
        if not _may_look(subscription):
            if position is not None:
                subscription.connection.notify(unnumbered_frame(_removal_event(access)))
                self._move(subscription, None)
            return False
        if access.joined:  # The stream takes over from the join.
            if position is not None and (sum(position) >= access.epoch or not access.active):
                self._move(subscription, None)
            return subscription.position is not None
        if subscription.shown_revision != access.revision:
            subscription.connection.notify(unnumbered_frame(_scope_event(subscription)))
            subscription.shown_revision = access.revision
        if position is None:
            self._move(subscription, _tails(access.scope))
        return position is not None

    async def _advance(self, cuts: dict[_Subscription, tuple[Span, int]]) -> None:
        ends: dict[tuple[Span, int], Span] = {}
        for subscription, cut in cuts.items():
            if cut not in ends:
                ends[cut] = await narrow(self._store.q, cut[0], 0, cut[1])
            if subscription.position is not None:
                subscription.position = ends[cut].seq, ends[cut].activity_seq

    async def _offer_deltas(self) -> None:
        pacer = Pacer()
        for scope, _, deltas in self._deltas.take():
            for subscription in list(self._looking.get(scope.id, ())):
                is_current = subscription.shown_revision and not self._is_stale(subscription.access)
                if is_current and _may_look(subscription) and not subscription.access.joined:
                    subscription.connection.offer(deltas)
            await pacer.yield_if_due()


class _Texts:
    """Encodes each event once."""

    def __init__(self) -> None:
        self._texts: dict[tuple[str, str], str] = {}

    def of(self, event: Event, connection: Connection) -> str:
        if event.brief and connection.takes_thread_events:
            event = event.brief
        if (key := (event.body.event_id, event.body.type)) not in self._texts:
            self._texts[key] = unnumbered_frame(event)
        return self._texts[key]


def _may_look(subscription: _Subscription) -> bool:
    member = subscription.member
    return member.state == "active" and authz.can_see(member, subscription.access)


def _first_events(access: ScopeAccess, span: Span, log: LogEvents) -> list[Event | None]:
    """One for each entry that is sent now: a piece's bytes of them, and none from after a join."""
    entries = log.plain[span] if span in log.plain else log.personal[span]
    if access.joined:
        entries = entries[: access.epoch - span.after_pos]
    events: list[Event | None] = []
    size = 0
    for entry in entries:
        if size >= MAX_PIECE_BYTES:
            break
        events.append(event := entry if isinstance(entry, Event) else None)
        size += event.size if event else 0
    return events


def _scope_event(subscription: _Subscription) -> Event:
    access, member = subscription.access, subscription.member
    scope, view = access.scope, views.scope_view(access, is_person=authz.is_person(member))
    payload = frames.ScopePayload(view, models.ReadState(scope.id, member.id, 0, 0, 0, {}))
    name = f"seen{view.revision}"
    return make_event("scope.upserted", scope.workspace_id, scope.id, name, view.revision, payload)


def _removal_event(access: ScopeAccess) -> Event:
    scope, revision = access.scope, access.revision
    payload = frames.RemovalPayload(scope.id, revision)
    name = f"hidden{revision}"
    return make_event("scope.removed", scope.workspace_id, scope.id, name, revision, payload)
