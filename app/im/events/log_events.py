"""The events in a stretch of a scope's log, as far as they are the same for everyone."""

from collections.abc import Mapping

from app.im.events.encoding import Event, make_event
from app.im.events.scope_log import has_activity, load_activities, merged
from app.im.events.segments import Span
from app.im.messages.history import load_ranges
from app.im.views import message_view, reaction_counts
from app.storage import AsyncQuerier, rows
from app.wire.frames import EventType, MessagePayload, ReactionPayload

Fresh = Mapping[str, Mapping[int, rows.ScopeMessage]]
"""Messages by scope and `seq` that were just sent, and have not changed since."""
Entry = Event | rows.ScopeActivityEvent | None
"""An activity is left as it is where its event depends on who receives it."""


class LogEvents:
    def __init__(self) -> None:
        self.plain: dict[Span, list[Event | None]] = {}
        self.personal: dict[Span, list[Entry]] = {}
        self.did_read = False
        self._messages: dict[tuple[str, int], rows.ScopeMessage] = {}
        self._activities: dict[tuple[str, int], rows.ScopeActivityEvent] = {}
        self._entries: dict[tuple[str, int], Entry] = {}

    async def load(self, q: AsyncQuerier, spans: set[Span], fresh: Fresh) -> None:
        wanted, mixed = [], []
        for span in spans:
            known = fresh.get(span.scope_id, {})
            seqs = range(span.after_seq + 1, span.seq + 1)
            if has_activity(span):
                mixed.append((span.scope_id, span.after_pos, span.pos))
            elif all(seq in known for seq in seqs):
                self._messages.update({(span.scope_id, seq): known[seq] for seq in seqs})
                continue
            wanted.append((span.scope_id, span.after_seq, span.seq))
        if wanted:
            self.did_read = True
            for activity in await load_activities(q, mixed):
                self._activities[activity.scope_id, activity.pos] = activity
                if activity.kind not in ("scope", "read"):
                    seq = activity.message_seq
                    wanted.append((activity.scope_id, seq - 1, seq))
            for message in await load_ranges(q, merged(wanted)):
                self._messages[message.scope_id, message.seq] = message
        for span in spans:
            entries = self._walk(span)
            events = [entry for entry in entries if not isinstance(entry, rows.ScopeActivityEvent)]
            if len(events) == len(entries):
                self.plain[span] = events
            else:
                self.personal[span] = entries

    def _walk(self, span: Span) -> list[Entry]:
        entries, scope_id, seq = [], span.scope_id, span.after_seq
        for pos in range(span.after_pos + 1, span.pos + 1):
            key = (scope_id, pos)
            activity = self._activities.get(key)
            seq += activity is None
            if key not in self._entries:
                self._entries[key] = (
                    self._of_activity(activity)
                    if activity
                    else _message_event("message.created", self._messages[scope_id, seq], pos)
                )
            entries.append(self._entries[key])
        return entries

    def _of_activity(self, activity: rows.ScopeActivityEvent) -> Entry:
        if activity.kind in ("scope", "read"):
            return activity
        message = self._messages[activity.scope_id, activity.message_seq]
        if activity.kind == "message":
            if activity.revision != message.revision:
                return None  # The later entry carries the same text.
            kind: EventType = "message.deleted" if message.body is None else "message.updated"
            return _message_event(kind, message, activity.pos)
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


def _message_event(kind: EventType, message: rows.ScopeMessage, pos: int) -> Event:
    payload = MessagePayload(message_view(message))
    return make_event(kind, message.workspace_id, message.scope_id, str(pos), message.seq, payload)
