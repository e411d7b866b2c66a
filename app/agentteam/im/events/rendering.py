"""Turning stream rows into events. Payloads come from the facts as they are now, and access is
checked last, so nothing shows that a member has lost or that an author has taken back."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from agentteam.batching import chunks
from agentteam.clock import moment
from agentteam.im import authz, views
from agentteam.im.authz.scope_access import Key, ScopeAccess
from agentteam.im.commit.conversation_order import sort_at
from agentteam.im.commit.store import Store
from agentteam.im.events.encoding import Event, EventBatch, make_event, size_of_events
from agentteam.im.events.log_events import Entry, LogEvents
from agentteam.im.events.member_stream import MemberStream
from agentteam.im.events.recent_rows import RecentRows
from agentteam.im.events.segments import (
    Closed,
    ListingChanged,
    Personal,
    ReadChanged,
    RoleSegment,
    Segment,
    Span,
    StreamRow,
    size_of,
)
from agentteam.im.floors import is_stand_in, last_seq_of
from agentteam.im.messages.history import MessageKey, load_prefix
from agentteam.limits.pacing import Pacer
from agentteam.storage import rows
from agentteam.wire import frames, models
from agentteam.wire.responses import ANSWER_BYTES

Work = Sequence[tuple[MemberStream, StreamRow]]


async def render(
    store: Store, work: Work, recent: RecentRows | None = None, budget: int = ANSWER_BYTES
) -> list[EventBatch]:
    """One batch for each row. The events that all share may take about `budget` bytes, and so may
    those made for one receiver. Past that, batches end early; the first has an event or more."""
    log = LogEvents(budget)
    spans = {segment: None for _, row in work for segment in row.segments if type(segment) is Span}
    await log.load(store, spans, recent)
    scope_ids = {span.scope_id for span in spans}
    # A thread's hint says nothing of its parent's roster.
    parent_ids = {s.parent_scope_id or "" for s in _cached_scopes(store, scope_ids).values()} - {""}
    if parent_ids:
        scope_ids |= (await store.scopes.read(store.q, parent_ids)).keys()
    while True:
        scopes = _cached_scopes(store, scope_ids)
        batches, unchecked = _assemble(work, log, scopes)
        if not unchecked:
            return batches
        personal = _PersonalEvents(log, budget)
        await personal.load(store, [entry[:2] for entry in unchecked], recent)
        # A removal during those reads would hide some of a scope's events and not the later ones.
        scope_ids = {
            key
            for key, scope in _cached_scopes(store, scopes).items()
            if scope.roster_pos == scopes[key].roster_pos
        }
        if len(scope_ids) == len(scopes):
            break
    pacer = Pacer()
    for stream, segment, batch, at in unchecked:
        if at >= len(batch.events):
            continue
        found = personal.events(stream, segment)
        if len(found) == size_of(segment):
            batch.events[at : at + len(found)] = found
            batch.size += size_of_events(found)
        else:
            batch.events[at:] = found
            batch.size = size_of_events(batch.events)
        await pacer.yield_if_due()
    return batches


def _cached_scopes(store: Store, scope_ids: Iterable[str]) -> dict[str, rows.Scope]:
    return {key: scope for key in scope_ids if (scope := store.scopes.peek(key))}


def _assemble(
    work: Work, log: LogEvents, scopes: dict[str, rows.Scope]
) -> tuple[list[EventBatch], list[tuple[MemberStream, Segment, EventBatch, int]]]:
    """Fill in the spans to which access is known from the cache, and list the other segments."""
    # Frontiers share few spans, so what depends on the span alone is worked out once.
    shared = {
        span: (
            events,
            scope,
            scopes.get(scope.parent_scope_id or ""),
            span.after_pos,
            size_of_events(events),
            len(events) < size_of(span),
        )
        for span, events in log.plain.items()
        if (scope := scopes.get(span.scope_id))
    }

    batches, unchecked = [], []
    for stream, row in work:
        events: list[Event | None] = []
        batches.append(batch := EventBatch(row.first, row.nonce, events, 0))
        for segment in row.segments:
            if type(segment) is Span and (known := shared.get(segment)):
                shared_events, scope, parent, after_pos, size, ends_early = known
                frontier = stream.frontiers.get(segment.scope_id)
                if (
                    frontier
                    and frontier.has_cached_access(scope, parent)
                    and frontier.epoch <= after_pos
                ):
                    events += shared_events
                    batch.size += size
                    if ends_early:
                        break
                    continue
            unchecked.append((stream, segment, batch, len(events)))
            events += [None] * size_of(segment)
    return batches, unchecked


class _PersonalEvents:
    """Events for which the receiver's own membership must be read."""

    def __init__(self, log: LogEvents, budget: int) -> None:
        self._log, self._budget = log, budget
        self._accesses: dict[Key, ScopeAccess] = {}
        self._peers: dict[Key, rows.Membership] = {}
        self._newest: dict[MessageKey, models.Message | None] = {}
        self._members: dict[str, rows.WorkspaceMember] = {}

    async def load(
        self, store: Store, segments: list[tuple[MemberStream, Segment]], recent: RecentRows | None
    ) -> None:
        keys, listed, with_read_state, known = set(), [], set(), {}
        changed_roles: dict[str, list[str]] = defaultdict(list)
        for stream, segment in segments:
            if isinstance(segment, RoleSegment):
                changed_roles[stream.workspace_id].append(stream.member_id)
            elif not isinstance(segment, Closed):
                key = (stream.member_id, segment.scope_id)
                if access := recent and _recent_access(recent, stream, segment):
                    known[key] = access
                else:
                    keys.add(key)
                if isinstance(segment, ListingChanged):
                    listed.append(key)
                elif not isinstance(segment, Span) or segment in self._log.personal:
                    with_read_state.add(key)
        found = known | await store.accesses(keys)
        active = self._accesses = {key: s for key, s in found.items() if s.active}
        # A membership is read after its scope, so the cached roster may be from before its end.
        await store.scopes.read(store.q, {scope_id for _, scope_id in found.keys() - active.keys()})
        self._peers = await views.load_peers(
            store.q, [active[key] for key in with_read_state & active.keys()]
        )
        lasts = [last for key in listed if key in active and (last := _last_key(active[key]))]
        for message in await load_prefix(store.q, list(dict.fromkeys(lasts)), self._budget):
            view = None if is_stand_in(message) else views.message_view(message)
            self._newest[message.scope_id, message.seq] = view
        for workspace_id, member_ids in changed_roles.items():
            for ids in chunks(member_ids):
                for member in await store.q.member_list(ids=ids, workspace_id=workspace_id):
                    self._members[member.id] = member

    def events(self, stream: MemberStream, segment: Segment) -> Sequence[Event | None]:
        """One for each that the segment numbers, or fewer once the budget is spent."""
        if isinstance(segment, RoleSegment):
            member = self._members.get(stream.member_id)
            return [_role_event(member, segment) if member else None]
        if isinstance(segment, Closed):
            return [_removal_event(stream, segment) if segment.announced_revision else None]
        access = self._accesses.get((stream.member_id, segment.scope_id))
        if access is None or (
            not authz.may_receive(access, segment.after_pos)
            if isinstance(segment, Span)
            else segment.epoch != access.epoch
        ):
            return [None] * size_of(segment)
        if isinstance(segment, Span) and segment in self._log.plain:
            return self._log.plain[segment]
        if self._budget <= 0:
            return []
        if isinstance(segment, Span):
            return [self._of_entry(stream, access, e) for e in self._log.personal[segment]]
        last = _last_key(access) if isinstance(segment, ListingChanged) else None
        return (
            []
            if last and last not in self._newest
            else [self._of_membership(stream, access, segment)]
        )

    def _event(
        self, kind: frames.EventType, scope: rows.Scope, name: str, seq: int, data: frames.Payload
    ) -> Event:
        event = make_event(kind, scope.workspace_id, scope.id, name, seq, data)
        self._budget -= event.size
        return event

    def _of_entry(self, stream: MemberStream, access: ScopeAccess, entry: Entry) -> Event | None:
        if not isinstance(entry, rows.ScopeActivityEvent):
            return entry
        scope, name = access.scope, str(entry.pos)
        if entry.kind == "scope":
            return (
                self._scope_event(stream, access, name)
                if entry.revision == scope.revision
                else None
            )
        if entry.actor_member_id == stream.member_id:
            return None  # The reader's own devices hear it with the whole read state.
        payload = frames.ReadPayload(scope.id, entry.actor_member_id, entry.message_seq)
        return self._event("read_state.changed", scope, name, entry.message_seq, payload)

    def _of_membership(self, stream: MemberStream, access: ScopeAccess, segment: Personal) -> Event:
        scope = access.scope
        name = f"{segment.__struct_config__.tag}{segment.epoch}.{segment.revision}"
        if isinstance(segment, ListingChanged):
            view = views.conversation_view(access, self._newest.get((scope.id, last_seq_of(scope))))
            listing = frames.ConversationPayload(view)
            return self._event("conversation.upserted", scope, name, view.revision, listing)
        if isinstance(segment, ReadChanged):
            state = views.read_state_view(access, self._peers)
            seq = state.last_read_seq
            read = frames.ReadPayload(scope.id, state.member_id, seq, state)
            read.has_unread = access.is_unread(is_person=stream.is_person)
            read.has_mention = access.has_mention(is_person=stream.is_person)
            return self._event("read_state.changed", scope, name, seq, read)
        return self._scope_event(stream, access, name)

    def _scope_event(self, stream: MemberStream, access: ScopeAccess, name: str) -> Event:
        view = views.scope_view(access, is_person=stream.is_person)
        payload = frames.ScopePayload(view, views.read_state_view(access, self._peers))
        if access.membership and access.scope.floor_seq and not last_seq_of(access.scope):
            payload.sort_at = moment(sort_at(access.scope, access.membership))
        return self._event("scope.upserted", access.scope, name, view.revision, payload)


def _recent_access(
    recent: RecentRows, stream: MemberStream, segment: Span | Personal
) -> ScopeAccess | None:
    """Another server may have written the segment, from a later row than the one that is here."""
    if isinstance(segment, Span) or not (
        access := recent.access(stream.frontier(segment.scope_id))
    ):
        return None
    return access if access.membership and access.membership.revision >= segment.revision else None


def _last_key(access: ScopeAccess) -> MessageKey | None:
    scope = access.scope
    return (scope.id, scope.latest_seq) if last_seq_of(scope) else None


def _removal_event(stream: MemberStream, segment: Closed) -> Event:
    payload = frames.RemovalPayload(segment.scope_id, segment.announced_revision)
    place = (stream.workspace_id, segment.scope_id, f"close{segment.epoch}")
    return make_event("scope.removed", *place, payload.revision, payload)


def _role_event(member: rows.WorkspaceMember, segment: RoleSegment) -> Event:
    payload = frames.MembershipPayload(member.id, member.role, member.revision)
    place = (member.workspace_id, None, f"role{segment.revision}")
    return make_event("membership.changed", *place, segment.revision, payload)
