"""The events in a stretch of a scope's log, as far as they are the same for everyone."""

from collections.abc import Collection, Iterator, Sequence

from agentteam.im.commit.store import Store
from agentteam.im.events.encoding import Event, make_event
from agentteam.im.events.recent_rows import Activities, Messages, RecentRows
from agentteam.im.events.scope_log import has_activity, load_activities, message_seq_of
from agentteam.im.events.segments import Span, size_of
from agentteam.im.floors import NO_FLOOR, WHOLE_LOG, Floor, floor_of
from agentteam.im.messages.history import MessageKey, load_prefix
from agentteam.im.views import message_view, reaction_counts, thread_badge
from agentteam.limits.pacing import Pacer
from agentteam.storage import AsyncQuerier, DatabaseUnavailable, rows
from agentteam.wire.frames import EventType, MessagePayload, ReactionPayload, ThreadPayload

Entry = Event | rows.ScopeActivityEvent | None
"""An activity is left as it is where its event depends on who receives it."""


class LogEvents:
    """Spans are filled in turn until the budget is spent, so some may end early or be empty."""

    def __init__(self, budget: int) -> None:
        self._budget = budget
        self.plain: dict[Span, list[Event | None]] = {}
        self.personal: dict[Span, list[Entry]] = {}
        self._messages: Messages = {}
        self._activities: Activities = {}
        self._entries: dict[tuple[str, int], Entry] = {}
        self._floors: dict[str, Floor] = {}

    async def load(self, store: Store, spans: Collection[Span], recent: RecentRows | None) -> None:
        """If it reads anything, it ends by reading the scopes' rows into the cache."""
        unread, pacer = [], Pacer()
        for span in spans:
            scope = store.scopes.peek(span.scope_id)
            self._floors[span.scope_id] = floor_of(scope) if scope else NO_FLOOR
            if known := recent and recent.covering(span):
                self._messages |= known[0]
                self._activities |= known[1]
            else:
                unread.append(span)
        if unread:
            await self._read_above_floors(store, unread)
        for span in spans:
            await pacer.yield_if_due()
            kept = self._above_floor(span)
            entries = self._walk(kept)
            if kept is not span:
                entries[:0] = [None] * (size_of(span) - size_of(kept))
            events = [entry for entry in entries if not isinstance(entry, rows.ScopeActivityEvent)]
            if len(events) == len(entries):
                self.plain[span] = events
            else:
                self.personal[span] = entries

    def _above_floor(self, span: Span) -> Span:
        floor = self._floors[span.scope_id]
        if floor.pos <= span.after_pos:
            return span
        tails = (span.seq, span.activity_seq)
        return Span(span.scope_id, *tails, *(floor if floor.pos < span.pos else tails))

    async def _read_above_floors(self, store: Store, spans: list[Span]) -> None:
        """A purged activity would be taken for a message. So the floors are read last, and the
        rows again if one has risen."""
        while True:
            is_whole = await self._read(store.q, [self._above_floor(span) for span in spans])
            scopes = await store.scopes.read(store.q, list(self._floors))
            floors = dict.fromkeys(self._floors, WHOLE_LOG)
            floors |= {scope.id: floor_of(scope) for scope in scopes.values()}
            if floors == self._floors:
                break
            self._floors = floors
        if not is_whole:
            raise DatabaseUnavailable("the database lacks an activity that it has confirmed")

    async def _read(self, q: AsyncQuerier, spans: list[Span]) -> bool:
        """False if an activity is missing."""
        mixed = [(span.scope_id, span.after_pos, span.pos) for span in spans if has_activity(span)]
        for activity in await load_activities(q, mixed):
            self._activities[activity.scope_id, activity.pos] = activity
        keys: dict[MessageKey, None] = {}
        pacer = Pacer()
        for span in spans:
            seqs: Sequence[int] = range(span.after_seq + 1, span.seq + 1)
            if has_activity(span):
                seqs = [seq for _, _, seq in self._positions(span) if seq]
                if max(seqs, default=0) > span.seq:
                    return False
            floor = self._floors[span.scope_id].seq
            for seq in seqs:
                if seq > floor:
                    keys[span.scope_id, seq] = None
            await pacer.yield_if_due()
        for message in await load_prefix(q, list(keys), self._budget):
            self._messages[message.scope_id, message.seq] = message
        return True

    def _positions(self, span: Span) -> Iterator[tuple[int, rows.ScopeActivityEvent | None, int]]:
        """Each position, its activity, and the `seq` of the message that its event needs, or 0."""
        seq = span.after_seq
        for pos in range(span.after_pos + 1, span.pos + 1):
            activity = self._activities.get((span.scope_id, pos))
            if activity is None:
                yield pos, None, (seq := seq + 1)
            else:
                yield pos, activity, message_seq_of(activity)

    def _walk(self, span: Span) -> list[Entry]:
        entries: list[Entry] = []
        floor = self._floors[span.scope_id].seq
        for pos, activity, seq in self._positions(span):
            key = (span.scope_id, pos)
            if 0 < seq <= floor:  # A later change to a message that has been purged.
                self._entries[key] = None
            elif seq and key not in self._entries:
                message = self._messages.get((span.scope_id, seq))
                if message is None or self._budget <= 0:
                    break
                event = self._entries[key] = (
                    _activity_event(activity, message)
                    if activity
                    else _message_event("message.created", message, pos)
                )
                self._budget -= event.size if event else 0
            entries.append(self._entries[key] if seq else activity)
        return entries


def _activity_event(activity: rows.ScopeActivityEvent, message: rows.ScopeMessage) -> Event | None:
    if activity.kind == "message":
        return _revision_event(activity, message)
    if message.body is None:
        return None
    payload = ReactionPayload(
        message_id=message.id,
        scope_id=message.scope_id,
        seq=message.seq,
        author_member_id=message.author_member_id,
        member_id=activity.actor_member_id,
        reaction=activity.reaction or "",
        added=activity.kind == "reacted",
        reactions=reaction_counts(message),
        reaction_revision=message.reaction_revision,
        activity_seq=activity.seq,
    )
    place = (message.workspace_id, message.scope_id, str(activity.pos))
    return make_event("reaction.changed", *place, activity.revision, payload)


def _revision_event(activity: rows.ScopeActivityEvent, message: rows.ScopeMessage) -> Event | None:
    """Of all a message's edits and replies, only the last of each has an event."""
    is_last = activity.revision == message.revision
    if message.body is None:
        return _message_event("message.deleted", message, activity.pos) if is_last else None
    is_last_edit = activity.created_at == message.edited_at
    if not (is_last or is_last_edit):
        return None
    event = _message_event("message.updated", message, activity.pos)
    if not is_last_edit and (badge := thread_badge(message)):
        payload = ThreadPayload(message.id, message.scope_id, message.seq, message.revision, badge)
        place = (message.workspace_id, message.scope_id, str(activity.pos))
        event.brief = make_event("thread.updated", *place, message.seq, payload)
    return event


def _message_event(kind: EventType, message: rows.ScopeMessage, pos: int) -> Event:
    payload = MessagePayload(message_view(message))
    return make_event(kind, message.workspace_id, message.scope_id, str(pos), message.seq, payload)
