"""How far behind a socket may start. Repeated edits of a message collapse into one event, and so
count once."""

from collections import defaultdict
from collections.abc import Iterable

from agentteam.im.events.scope_log import load_activities, narrow
from agentteam.im.events.segments import Span, StreamRow, size_of
from agentteam.storage import AsyncQuerier

MAX_BACKLOG = 10_000
MAX_BACKLOG_NUMBERS = 200_000
"""Collapsed edits are still read, so they have a limit too."""
ROWS_PER_READ = 1_000


async def is_too_far(q: AsyncQuerier, member_id: str, after: int, head: int) -> bool:
    """Whether the stream's numbers after `after` hold more than `MAX_BACKLOG` events."""
    if not MAX_BACKLOG < head - after <= MAX_BACKLOG_NUMBERS:
        return head - after > MAX_BACKLOG
    if (stretches := await _stretches_with_activity(q, member_id, after, head)) is None:
        return True
    # Any activity may yet prove to be a repeat, so the count starts without them.
    count = head - after - sum(s.activity_seq - s.after_activity_seq for s in stretches)
    changed: set[tuple[str, int]] = set()
    for span in stretches:
        for start in range(span.after_pos, span.pos, ROWS_PER_READ):
            if count + len(changed) > MAX_BACKLOG:
                return True
            page = (span.scope_id, start, min(span.pos, start + ROWS_PER_READ))
            for activity in await load_activities(q, [page]):
                if activity.kind == "message":
                    changed.add((activity.scope_id, activity.message_seq))
                else:
                    count += 1
    return count + len(changed) > MAX_BACKLOG


async def oldest_replayable(
    q: AsyncQuerier, member_id: str, positions: Iterable[int], floor: int, head: int
) -> int:
    """The lowest of the positions from which a socket could go on, or else `head`."""
    kept = sorted({position for position in positions if floor <= position < head})
    low, high = 0, len(kept)
    while low < high:
        middle = (low + high) // 2
        if await is_too_far(q, member_id, kept[middle], head):
            low = middle + 1
        else:
            high = middle
    return [*kept, head][low]


async def _stretches_with_activity(
    q: AsyncQuerier, member_id: str, after: int, head: int
) -> list[Span] | None:
    """The stream's spans, joined where they meet. None if the rest alone is too much."""
    spans: dict[str, list[Span]] = defaultdict(list)
    opening = await q.stream_get_row_at(member_id=member_id, event_seq=after + 1)
    page, end, certain = [opening] if opening else [], 0, 0
    while page:
        for row in map(StreamRow.from_stored, page):
            end = row.first - 1
            for segment in row.segments:
                start, end = end, end + size_of(segment)
                if end <= after or start >= head:
                    continue
                if not isinstance(segment, Span):
                    certain += 1
                    continue
                span = await narrow(q, segment, max(0, after - start), head - max(start, after))
                certain += span.seq - span.after_seq
                _join(spans[span.scope_id], span)
        if certain > MAX_BACKLOG:
            return None
        if end >= head:
            break
        page = await q.stream_list_after(starts=[(member_id, end)], limit=ROWS_PER_READ)
    return [s for joined in spans.values() for s in joined if s.activity_seq > s.after_activity_seq]


def _join(spans: list[Span], span: Span) -> None:
    if spans and spans[-1].pos == span.after_pos:
        last = spans.pop()
        span = Span(
            span.scope_id, span.seq, span.activity_seq, last.after_seq, last.after_activity_seq
        )
    spans.append(span)
