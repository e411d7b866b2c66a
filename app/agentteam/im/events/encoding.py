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


class Run(Struct, gc=False):
    """Consecutive events of one stream row. None stands for one that delivery left out."""

    first: int
    nonce: int
    events: list[Event | None]
    size: int

    @property
    def last(self) -> int:
        return self.first + len(self.events) - 1


def split_runs(runs: list[Run], budget: int) -> tuple[list[Run], list[Run]]:
    """The first events that fit the budget, or the first alone, and the rest."""
    for index, run in enumerate(runs):
        if run.size <= budget:
            budget -= run.size
            continue
        size = 0
        for at, event in enumerate(run.events):
            if event is not None and size + event.size > budget and (index or at):
                first = [Run(run.first, run.nonce, run.events[:at], size)] if at else []
                rest = Run(run.first + at, run.nonce, run.events[at:], run.size - size)
                return runs[:index] + first, [rest, *runs[index + 1 :]]
            size += event.size if event is not None else 0
        budget -= size
    return runs, []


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
    if not events:
        return []
    cursor = stream_cursor(generation, runs[-1].last, runs[-1].nonce)
    return [
        f'{{"kind":"events","events":[{{"kind":"event","eventSeq":{events}}}],"cursor":"{cursor}"}}'
    ]
