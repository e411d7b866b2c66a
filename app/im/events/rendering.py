"""Turning stream rows into events. Payloads come from the facts as they are now, and access is
checked last, so nothing shows that a member has lost or that an author has taken back."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from app.batching import fetch_chunked
from app.im import views
from app.im.events.encoding import Event, Run, make_event
from app.im.events.log_events import Entry, Fresh, LogEvents
from app.im.events.member_stream import MemberStream
from app.im.events.segments import (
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
from app.im.messages.history import load_newest
from app.im.standing import Key, Standing
from app.im.store import Store
from app.storage import rows
from app.wire import frames, models

Work = Sequence[tuple[MemberStream, StreamRow]]


async def render(store: Store, work: Work, fresh: Fresh | None = None) -> list[Run]:
    """One run for each row."""
    log = LogEvents()
    spans = {segment for _, row in work for segment in row.segments if type(segment) is Span}
    await log.load(store.q, spans, fresh or {})
    scope_ids = {span.scope_id for span in spans}
    if log.did_read:
        await store.scopes.read(store.q, scope_ids)
    while True:
        rosters = _rosters(store, scope_ids)
        runs, doubtful = _assemble(work, log, rosters)
        if not doubtful:
            return runs
        personal = _PersonalEvents(log)
        await personal.load(store, [(stream, segment) for stream, segment, _, _ in doubtful])
        # A removal during those reads would hide some of a scope's events and not the later ones.
        scope_ids = {
            key
            for key, scope in _rosters(store, rosters).items()
            if scope.roster_pos == rosters[key].roster_pos
        }
        if len(scope_ids) == len(rosters):
            break
    for stream, segment, events, at in doubtful:
        found = personal.events(stream, segment)
        events[at : at + len(found)] = found
    return runs


def _rosters(store: Store, scope_ids: Iterable[str]) -> dict[str, rows.Scope]:
    return {key: scope for key in scope_ids if (scope := store.scopes.peek(key))}


def _assemble(
    work: Work, log: LogEvents, rosters: dict[str, rows.Scope]
) -> tuple[list[Run], list[tuple[MemberStream, Segment, list[Event | None], int]]]:
    """Fill in the spans that an unchanged roster vouches for, and list the other segments."""
    # Frontiers share few spans, so what depends on the span alone is worked out once.
    shared = {
        span: (events, scope, span.after_pos)
        for span, events in log.plain.items()
        if (scope := rosters.get(span.scope_id))
    }

    runs, doubtful = [], []
    for stream, row in work:
        events: list[Event | None] = []
        for segment in row.segments:
            if type(segment) is Span and (known := shared.get(segment)):
                frontier = stream.frontiers.get(segment.scope_id)
                if frontier and frontier.is_steady(known[1]) and frontier.epoch <= known[2]:
                    events += known[0]
                    continue
            doubtful.append((stream, segment, events, len(events)))
            events += [None] * size_of(segment)
        runs.append(Run(row.first, row.nonce, events))
    return runs, doubtful


class _PersonalEvents:
    """Events for which the receiver's own standing must be read."""

    def __init__(self, log: LogEvents) -> None:
        self._log = log
        self._standings: dict[Key, Standing] = {}
        self._peers: dict[Key, rows.Membership] = {}
        self._newest: dict[tuple[str, int], models.Message] = {}
        self._members: dict[str, rows.WorkspaceMember] = {}

    async def load(self, store: Store, segments: list[tuple[MemberStream, Segment]]) -> None:
        keys, listed, with_read_state = set(), set(), set()
        reassigned: dict[str, list[str]] = defaultdict(list)
        for stream, segment in segments:
            if isinstance(segment, RoleSegment):
                reassigned[stream.workspace_id].append(stream.member_id)
            elif not isinstance(segment, Closed):
                keys.add(key := (stream.member_id, segment.scope_id))
                if isinstance(segment, ListingChanged):
                    listed.add(key)
                elif not isinstance(segment, Span) or segment in self._log.personal:
                    with_read_state.add(key)
        found = await store.standings(keys)
        active = self._standings = {key: s for key, s in found.items() if s.active}
        # A membership is read after its scope, so the cached roster may be from before its end.
        await store.scopes.read(store.q, {scope_id for _, scope_id in found.keys() - active.keys()})
        self._peers = await views.load_peers(
            store.q, [active[key] for key in with_read_state & active.keys()]
        )
        scopes = [active[key].scope for key in listed & active.keys()]
        for messages in (await load_newest(store.q, scopes, 1)).values():
            self._newest.update({(message.scope_id, message.seq): message for message in messages})
        for workspace_id, member_ids in reassigned.items():
            await self._load_members(store, workspace_id, member_ids)

    async def _load_members(self, store: Store, workspace_id: str, member_ids: list[str]) -> None:
        found = await fetch_chunked(
            lambda ids: store.q.member_list(ids=ids, workspace_id=workspace_id), member_ids
        )
        self._members.update({member.id: member for member in found})

    def events(self, stream: MemberStream, segment: Segment) -> Sequence[Event | None]:
        if isinstance(segment, RoleSegment):
            return [_role_event(self._members[stream.member_id], segment)]
        if isinstance(segment, Closed):
            return [_removal_event(stream, segment)] if segment.announced_revision else []
        standing = self._standings.get((stream.member_id, segment.scope_id))
        if standing is None:
            return []
        if not isinstance(segment, Span):
            return [self._of_stay(standing, segment)] if segment.epoch == standing.epoch else []
        if segment.after_pos < standing.epoch:
            return []
        if segment in self._log.plain:
            return self._log.plain[segment]
        return [self._of_entry(stream, standing, entry) for entry in self._log.personal[segment]]

    def _of_entry(self, stream: MemberStream, standing: Standing, entry: Entry) -> Event | None:
        if not isinstance(entry, rows.ScopeActivityEvent):
            return entry
        scope, name = standing.scope, str(entry.pos)
        if entry.kind == "scope":
            return self._scope_event(standing, name) if entry.revision == scope.revision else None
        if entry.actor_member_id == stream.member_id:
            return None  # The reader's own devices hear it with the whole read state.
        payload = frames.ReadPayload(scope.id, entry.actor_member_id, entry.message_seq)
        place = (scope.workspace_id, scope.id, name)
        return make_event("read_state.changed", *place, entry.message_seq, payload)

    def _of_stay(self, standing: Standing, segment: Personal) -> Event:
        scope = standing.scope
        name = f"{segment.__struct_config__.tag}{segment.epoch}.{segment.revision}"
        place = (scope.workspace_id, scope.id, name)
        if isinstance(segment, ListingChanged):
            view = views.conversation_view(standing, self._newest.get((scope.id, scope.latest_seq)))
            listing = frames.ConversationPayload(view)
            return make_event("conversation.upserted", *place, view.revision, listing)
        if isinstance(segment, ReadChanged):
            state = views.read_state_view(standing, self._peers)
            seq = state.last_read_seq
            read = frames.ReadPayload(scope.id, state.member_id, seq, state, standing.has_unread)
            return make_event("read_state.changed", *place, seq, read)
        return self._scope_event(standing, name)

    def _scope_event(self, standing: Standing, name: str) -> Event:
        view = views.scope_view(standing)
        payload = frames.ScopePayload(view, views.read_state_view(standing, self._peers))
        place = (view.workspace_id, view.scope_id, name)
        return make_event("scope.upserted", *place, view.revision, payload)


def _removal_event(stream: MemberStream, segment: Closed) -> Event:
    payload = frames.RemovalPayload(segment.scope_id, segment.announced_revision)
    place = (stream.workspace_id, segment.scope_id, f"close{segment.epoch}")
    return make_event("scope.removed", *place, payload.revision, payload)


def _role_event(member: rows.WorkspaceMember, segment: RoleSegment) -> Event:
    payload = frames.MembershipPayload(member.id, member.role, member.revision)
    place = (member.workspace_id, None, f"role{segment.revision}")
    return make_event("membership.changed", *place, segment.revision, payload)
