"""Reading stretches of scope logs, in which messages and activities are interleaved."""

from collections.abc import Iterable, Sequence

from agentteam.batching import fetch_chunked
from agentteam.im.events.segments import Span, size_of
from agentteam.im.floors import Floor, read_floors
from agentteam.im.messages.history import SeqRange, merged
from agentteam.storage import AsyncQuerier, rows


def has_activity(span: Span) -> bool:
    return span.activity_seq != span.after_activity_seq


def message_seq_of(activity: rows.ScopeActivityEvent) -> int:
    """The message that an activity's event shows, or 0 if the event depends on its receiver."""
    return 0 if activity.kind in ("scope", "read") else activity.message_seq


async def load_activities(
    q: AsyncQuerier, ranges: Iterable[SeqRange]
) -> list[rows.ScopeActivityEvent]:
    return await fetch_chunked(lambda part: q.activity_list_in_ranges(ranges=part), merged(ranges))


async def tails_after(
    q: AsyncQuerier, spans: Sequence[Span], count: int
) -> dict[str, tuple[int, int]]:
    """Where each span, of a scope of its own, stands after its first `count` entries."""
    mixed = [(s.scope_id, s.after_pos, s.after_pos + count) for s in spans if has_activity(s)]
    last = {row.scope_id: row.seq for row in sorted(await load_activities(q, mixed))}
    floors = await read_floors(q, [scope_id for scope_id, _, _ in mixed if scope_id not in last])
    tails = {}
    for span in spans:
        pos, activity_seq = span.after_pos + count, last.get(span.scope_id, span.after_activity_seq)
        if span.scope_id in floors:
            activity_seq = _activity_seq_by_floor(span, pos, floors[span.scope_id])
        tails[span.scope_id] = pos - activity_seq, activity_seq
    return tails


def _activity_seq_by_floor(span: Span, pos: int, floor: Floor) -> int:
    """For a position before which the span has no stored activity. Under the floor the order of
    its entries is lost, and any will do."""
    purged = floor.activity_seq if pos >= floor.pos else pos - min(floor.seq, span.seq)
    return max(span.after_activity_seq, purged)


async def activity_seq_at(q: AsyncQuerier, span: Span, pos: int) -> int:
    if found := await q.activity_get_seq_at(scope_id=span.scope_id, pos=pos):
        return found
    floors = await read_floors(q, [span.scope_id])
    return _activity_seq_by_floor(span, pos, floors[span.scope_id])


async def narrow(q: AsyncQuerier, span: Span, skip: int, take: int) -> Span:
    """The part of a span that follows its first `skip` entries, `take` long at most."""
    if skip:
        pos, activity_seq = span.after_pos + skip, span.after_activity_seq
        if has_activity(span):
            activity_seq = await activity_seq_at(q, span, pos)
        span = Span(span.scope_id, span.seq, span.activity_seq, pos - activity_seq, activity_seq)
    if size_of(span) > take:
        tails = (await tails_after(q, [span], take))[span.scope_id]
        span = Span(span.scope_id, *tails, span.after_seq, span.after_activity_seq)
    return span
