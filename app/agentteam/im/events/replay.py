"""Reading a member's stream from a position in the past."""

from agentteam.errors import CursorExpired
from agentteam.im.commit.store import Store
from agentteam.im.events.encoding import EventBatch, split_batches
from agentteam.im.events.member_stream import MemberStream
from agentteam.im.events.rendering import render
from agentteam.im.events.scope_log import narrow
from agentteam.im.events.segments import Segment, Span, StreamRow, size_of
from agentteam.storage import AsyncQuerier


async def nonce_at(q: AsyncQuerier, stream: MemberStream, event_seq: int) -> int | None:
    """The nonce that a cursor at this event must carry; None if the stream has no such place."""
    if event_seq >= stream.head:
        return stream.nonce if event_seq == stream.head else None
    if event_seq == stream.floor:
        return stream.floor_nonce
    row = await q.stream_get_row_at(member_id=stream.member_id, event_seq=event_seq)
    return row.nonce if row else None


async def read_events(
    store: Store, stream: MemberStream, after: int, limit: int, budget: int
) -> tuple[list[StreamRow], list[EventBatch]]:
    """The next events that fit `budget` bytes, or the next alone, and the rows that they fill."""
    found = await read_rows(store.q, stream, after, limit)
    rendered = await render(store, [(stream, row) for row in found], budget=budget)
    batches = []
    for row, batch in zip(found, rendered, strict=True):
        batches += [batch] if batch.events else []
        if batch.last < row.last:
            break
    batches, _ = split_batches(batches, budget)
    found = found[: len(batches)]
    if batches:
        found[-1] = await _cut(store.q, found[-1], after, batches[-1].last)
    return found, batches


async def read_rows(
    q: AsyncQuerier, stream: MemberStream, after: int, limit: int
) -> list[StreamRow]:
    """The rows of the next events, cut to fit exactly."""
    member_id, through = stream.member_id, min(stream.head, after + limit)
    if through <= after:
        return []
    stored = await q.stream_list_in_ranges(ranges=[(member_id, after, through)])
    stored.sort(key=lambda row: row.first_event_seq)
    if not stored or stored[0].first_event_seq != after + 1:
        # Looked for after the rest: rows are swept oldest first, so if it is here, all were.
        opening = await q.stream_get_row_at(member_id=member_id, event_seq=after + 1)
        if opening is None:
            raise CursorExpired("the events after this cursor are no longer kept")
        stored.insert(0, opening)
    return [await _cut(q, StreamRow.from_stored(row), after, through) for row in stored]


async def _cut(q: AsyncQuerier, row: StreamRow, after: int, through: int) -> StreamRow:
    if after < row.first and row.last <= through:
        return row
    kept: list[Segment] = []
    end = row.first - 1
    for segment in row.segments:
        start, end = end, end + size_of(segment)
        if start < through and end > after:
            skip, take = max(0, after - start), through - max(start, after)
            kept.append(
                await narrow(q, segment, skip, take) if isinstance(segment, Span) else segment
            )
    return StreamRow(max(row.first, after + 1), min(row.last, through), row.nonce, kept)
