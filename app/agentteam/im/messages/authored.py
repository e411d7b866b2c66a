"""Finding all that a member wrote.

An index by author would cost every send a write. Instead this reads through each scope where the
member has a membership: writing needs one, in a thread too, and leaving keeps its row.
"""

from typing import NamedTuple

from agentteam.im.messages.history import MessageKey, SeqRange
from agentteam.storage import AsyncQuerier, rows

START: MessageKey = ("", 0)
SCOPES_PER_SCAN = 64
ROWS_PER_SCAN = 2_000


class Scan(NamedTuple):
    found: list[rows.AuthoredListInRangesRow]
    """By scope and `seq`, deleted ones too, but none under a floor."""
    end: MessageKey | None
    """Where the next scan starts, or None after the last."""


async def scopes_of_author(
    q: AsyncQuerier, member_id: str, after_scope_id: str, limit: int
) -> list[str]:
    return await q.authored_list_scopes(
        member_id=member_id, after_scope_id=after_scope_id, limit=limit
    )


async def scan_authored(q: AsyncQuerier, member_id: str, after: MessageKey = START) -> Scan:
    """Reads a fixed number of rows, so it may find none before the end."""
    first_id, first_seq = after
    later = await scopes_of_author(q, member_id, first_id, SCOPES_PER_SCAN)
    scopes = await q.scope_list(ids=[first_id, *later] if first_id else later)
    tails = {scope.id: scope.latest_seq for scope in scopes}
    end = (later[-1], tails.get(later[-1], 0)) if len(later) == SCOPES_PER_SCAN else None
    ranges: list[SeqRange] = []
    budget = ROWS_PER_SCAN
    for scope in sorted(scopes):
        start = max(scope.floor_seq, first_seq if scope.id == first_id else 0)
        through = min(scope.latest_seq, start + budget)
        if through > start:
            ranges.append((scope.id, start, through))
            budget -= through - start
        if through < scope.latest_seq:
            end = (scope.id, through)
            break
    found = await q.authored_list_in_ranges(ranges=ranges, author_member_id=member_id)
    return Scan(sorted(found), end)
