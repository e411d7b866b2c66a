"""Events as JSON, encoded once however many receive them."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct

from app.ids import conversation_id_of
from app.wire.frames import EventBody, EventType, Payload

_encode = msgspec.json.Encoder().encode
# At four bytes a character, a batch stays under the 1 MiB that client libraries accept.
MAX_BATCH_CHARACTERS = 200_000


class Event(Struct, gc=False):
    body: EventBody
    text: str
    """The body's JSON without its braces, to be set among a frame's own fields."""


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
    return Event(body, _encode(body)[1:-1].decode())


def unnumbered_frame(event: Event) -> str:
    return f'{{"kind":"event",{event.text}}}'


class Run(Struct, gc=False):
    """Consecutive events of one stream row. None stands for one that delivery left out."""

    first: int
    nonce: int
    events: list[Event | None]

    @property
    def last(self) -> int:
        return self.first + len(self.events) - 1

    def weight(self) -> int:
        return sum([len(event.text) for event in self.events if event is not None])


def stream_cursor(generation: str, event_seq: int, nonce: int) -> str:
    return f"evtcur_{generation[4:]}_{event_seq}_{nonce:x}"


def single_frames(runs: Sequence[Run], generation: str) -> list[str]:
    return [
        f'{{"kind":"event","eventSeq":{seq},{event.text},'
        f'"cursor":"{stream_cursor(generation, seq, run.nonce)}"}}'
        for run in runs
        for seq, event in enumerate(run.events, run.first)
        if event is not None
    ]


def batch_frames(runs: Sequence[Run], generation: str) -> list[str]:
    events = '},{"kind":"event","eventSeq":'.join(
        [
            f"{seq},{event.text}"
            for run in runs
            for seq, event in enumerate(run.events, run.first)
            if event is not None
        ]
    )
    if len(events) > MAX_BATCH_CHARACTERS and (halves := _halves(runs)):
        return [frame for half in halves for frame in batch_frames(half, generation)]
    if not events:
        return []
    cursor = stream_cursor(generation, runs[-1].last, runs[-1].nonce)
    return [
        f'{{"kind":"events","events":[{{"kind":"event","eventSeq":{events}}}],"cursor":"{cursor}"}}'
    ]


def _halves(runs: Sequence[Run]) -> list[Sequence[Run]]:
    if middle := len(runs) // 2:
        return [runs[:middle], runs[middle:]]
    run = runs[0]
    if middle := len(run.events) // 2:
        first = Run(run.first, run.nonce, run.events[:middle])
        return [[first], [Run(run.first + middle, run.nonce, run.events[middle:])]]
    return []
