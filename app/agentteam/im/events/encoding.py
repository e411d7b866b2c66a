"""Events as JSON, encoded once however many receive them."""

from collections.abc import Iterable, Sequence

import msgspec
from msgspec import Struct

from agentteam.ids import conversation_id_of
from agentteam.wire.frames import EventBody, EventType, Payload

_encode = msgspec.json.Encoder().encode


class Event(Struct, gc=False):
    body: EventBody
    text: str
    """The body's JSON without its braces, to be set among a frame's own fields."""
    size: int
    """The bytes of that JSON."""


def make_event(
    kind: EventType,
    workspace_id: str,
    scope_id: str | None,
    name: str,
    entity_seq: int,
    payload: Payload,
) -> Event:
    """`name` tells this change from every other in the scope."""
    event_id = f"evt_{(scope_id or workspace_id)[4:]}_{name}"
    conversation_id = conversation_id_of(scope_id) if scope_id else None
    body = EventBody(event_id, kind, workspace_id, scope_id, conversation_id, entity_seq, payload)
    encoded = _encode(body)
    return Event(body, encoded[1:-1].decode(), len(encoded))


def unnumbered_frame(event: Event) -> str:
    return f'{{"kind":"event",{event.text}}}'


def size_of_events(events: Iterable[Event | None]) -> int:
    return sum([event.size for event in events if event is not None])


class EventBatch(Struct, gc=False):
    """Consecutive events of one stream row. None stands for a skipped number."""

    first: int
    nonce: int
    events: list[Event | None]
    size: int

    @property
    def last(self) -> int:
        return self.first + len(self.events) - 1


def event_ids(batches: Iterable[EventBatch]) -> list[str | None]:
    return [None if e is None else e.body.event_id for batch in batches for e in batch.events]


def split_batches(
    batches: list[EventBatch], budget: int
) -> tuple[list[EventBatch], list[EventBatch]]:
    """The first events that fit the budget, or the first alone, and the rest."""
    for index, batch in enumerate(batches):
        if batch.size <= budget:
            budget -= batch.size
            continue
        size = 0
        for at, event in enumerate(batch.events):
            if event is not None and size + event.size > budget and (index or at):
                head = EventBatch(batch.first, batch.nonce, batch.events[:at], size)
                rest = EventBatch(head.last + 1, batch.nonce, batch.events[at:], batch.size - size)
                return batches[:index] + ([head] if at else []), [rest, *batches[index + 1 :]]
            size += event.size if event is not None else 0
        budget -= size
    return batches, []


def stream_cursor(generation: str, event_seq: int, nonce: int) -> str:
    return f"evtcur_{generation[4:]}_{event_seq}_{nonce:x}"


def single_frames(batches: Sequence[EventBatch], generation: str) -> list[str]:
    return [
        f'{{"kind":"event","eventSeq":{seq},{event.text},'
        f'"cursor":"{stream_cursor(generation, seq, batch.nonce)}"}}'
        for batch in batches
        for seq, event in enumerate(batch.events, batch.first)
        if event is not None
    ]


def packed_frames(batches: Sequence[EventBatch], generation: str) -> list[str]:
    events = []
    for batch in batches:
        for seq, event in enumerate(batch.events, batch.first):
            if event is not None:
                events.append(f'{{"kind":"event","eventSeq":{seq},{event.text}}}')
    if not events:
        return []
    cursor = stream_cursor(generation, seq, batch.nonce)
    return [f'{{"kind":"events","events":[{",".join(events)}],"cursor":"{cursor}"}}']
