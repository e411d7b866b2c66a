"""The server's JSON as records of a history. Only the fields that are recorded are decoded."""

import heapq
from collections.abc import Iterator
from math import inf

import msgspec

from chaos.history import Event, Extras, Reactions, StoredMessage, fingerprint


class _Wire(msgspec.Struct, rename="camel", gc=False):
    pass


class _Count(_Wire):
    reaction: str
    count: int


class _Badge(_Wire):
    scope_id: str
    reply_count: int


class _Decision(_Wire):
    member_id: str
    action_id: str


class _File(_Wire):
    file_id: str


def _reactions(revision: int, counts: list[_Count]) -> Reactions | None:
    return Reactions(revision, {c.reaction: c.count for c in counts}) if revision else None


class Message(_Wire):
    message_id: str
    scope_id: str
    seq: int
    revision: int
    author_member_id: str
    client_message_id: str | None
    body: str | None
    reactions: list[_Count]
    reaction_revision: int
    thread: _Badge | None
    state: str = "complete"
    mentions: list[str] | None = None
    decision: _Decision | None = None
    files: list[_File] | None = None

    def _extras(self) -> Extras | None:
        badge, decision = self.thread, self.decision
        if self.state == "complete" and not (badge or decision or self.mentions or self.files):
            return None
        return Extras(
            self.state,
            badge.scope_id if badge else "",
            badge.reply_count if badge else 0,
            self.mentions or [],
            [file.file_id for file in self.files or ()],
            (decision.member_id, decision.action_id) if decision else None,
        )

    def event(self, kind: str, event_seq: int = 0, event_id: str = "") -> Event:
        copy = (self.scope_id, self.seq, self.revision, fingerprint(self.body))
        reactions = _reactions(self.reaction_revision, self.reactions)
        return Event(kind, *copy, event_seq, event_id, self._extras(), reactions)

    def stored(self) -> StoredMessage:
        who, text = (self.client_message_id or "", self.author_member_id), fingerprint(self.body)
        reactions = _reactions(self.reaction_revision, self.reactions)
        return StoredMessage(self.seq, *who, self.revision, text, self._extras(), reactions)


class Scope(_Wire):
    scope_id: str
    parent_scope_id: str | None
    effective_from_seq: int
    last_seq: int
    has_unread: bool
    has_mention: bool = False
    floor_seq: int = 0

    def event(self) -> Event:
        place = (self.scope_id, self.effective_from_seq)
        return Event(
            "scope.upserted", *place, parent=self.parent_scope_id or "", floor=self.floor_seq
        )


class _ReadState(_Wire):
    last_read_seq: int


class _Payload(_Wire):
    message: Message | None = None
    scope: Scope | None = None
    read_state: _ReadState | None = None
    seq: int = 0
    reactions: list[_Count] = []
    reaction_revision: int = 0


class Frame(_Wire):
    kind: str
    type: str = ""
    scope_id: str | None = None
    event_seq: int = 0
    event_id: str = ""
    payload: _Payload | None = None
    events: "list[Frame] | None" = None
    cursor: str = ""
    reason: str = ""
    message_id: str = ""
    offset: int = 0
    text: str = ""

    def event(self) -> Event:
        scope_id, payload = self.scope_id or "", self.payload
        if payload is None:
            piece = (self.offset, len(self.text), fingerprint(self.text))
            return Event(self.kind, scope_id, *piece, event_id=self.message_id)
        if payload.message:
            return payload.message.event(self.type, self.event_seq, self.event_id)
        event = payload.scope.event() if payload.scope else Event(self.type, scope_id, payload.seq)
        event.event_seq, event.event_id = self.event_seq, self.event_id
        event.reactions = _reactions(payload.reaction_revision, payload.reactions)
        event.read_seq = payload.read_state.last_read_seq if payload.read_state else 0
        return event


class Snapshot(_Wire):
    stream_cursor: str
    snapshot_event_seq: int
    cursor_generation: str
    scopes: list[Scope]
    messages: dict[str, list[Message]]
    read_state: dict[str, _ReadState]
    next_cursor: str | None

    def events(self) -> Iterator[Event]:
        for scope in self.scopes:
            event = scope.event()
            event.last_seq = scope.last_seq
            event.read_seq = self.read_state[scope.scope_id].last_read_seq
            yield event
            yield from (m.event("message.shown") for m in self.messages.get(scope.scope_id, ()))


class _SyncedScope(_Wire):
    messages: list[Message]
    activities: list[Frame]

    def events(self) -> Iterator[Event]:
        """A page lists a scope's messages apart from its other events. Each goes with its stay."""
        messages = [message.event("message.created") for message in self.messages]
        others = [frame.event() for frame in self.activities]
        for at, event in enumerate(others):
            if event.type == "scope.removed":
                reopened = next((e.seq for e in others[at:] if e.type == "scope.upserted"), inf)
                yield from (message for message in messages if message.seq < reopened)
                messages = [message for message in messages if message.seq >= reopened]
            yield event
        yield from messages


class SyncPage(_Wire):
    cursor: str
    scopes: list[_SyncedScope]
    has_more: bool

    def events(self) -> Iterator[Event]:
        """Only the numbered events of different scopes have an order among each other."""
        return heapq.merge(*(s.events() for s in self.scopes), key=lambda event: event.event_seq)


class MessageAnswer(_Wire):
    message: Message


class MessagePage(_Wire):
    messages: list[Message]
    has_more: bool


class ResultPage(_Wire):
    results: list[MessageAnswer]


decode_frame = msgspec.json.Decoder(Frame).decode
decode_snapshot = msgspec.json.Decoder(Snapshot).decode
decode_sync_page = msgspec.json.Decoder(SyncPage).decode
decode_message = msgspec.json.Decoder(MessageAnswer).decode
decode_messages = msgspec.json.Decoder(MessagePage).decode
decode_results = msgspec.json.Decoder(ResultPage).decode
