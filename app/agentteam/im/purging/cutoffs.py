"""Where a time falls in scopes' logs. No index orders them by time, so it is a binary search,
made in many scopes at once."""

from collections.abc import Awaitable, Callable, Collection, Mapping
from functools import partial

from agentteam.batching import fetch_chunked
from agentteam.im.floors import Floor, floor_of
from agentteam.storage import AsyncQuerier, rows

Place = tuple[str, int]
FindKept = Callable[[list[Place]], Awaitable[set[str]]]
"""Given one entry of each of some scopes, names the scopes whose entry is to stay."""


async def _last_to_go(bounds: Mapping[str, tuple[int, int]], find_kept: FindKept) -> dict[str, int]:
    """For each scope, a number from its floor through its tail. The first step tries the entry
    above the floor, and so settles every scope that has nothing to lose."""
    lows = {key: low for key, (low, _) in bounds.items()}
    highs = {key: high for key, (_, high) in bounds.items()}
    places = [(key, low + 1) for key, low in lows.items() if low < highs[key]]
    while places:
        kept = await find_kept(places)
        for key, seq in places:
            if key in kept:
                highs[key] = seq - 1
            else:
                lows[key] = seq
        places = [(k, (lows[k] + highs[k] + 1) // 2) for k, _ in places if lows[k] < highs[k]]
    return lows


async def last_seqs_before(
    q: AsyncQuerier, scopes: Collection[rows.Scope], before: int
) -> dict[str, int]:
    """Each scope's newest message from before that time, or else its floor."""

    async def find_kept(places: list[Place]) -> set[str]:
        found = await fetch_chunked(lambda some: q.message_list_times(places=some), places)
        return {row.scope_id for row in found if row.created_at >= before}

    return await _last_to_go({s.id: (s.floor_seq, s.latest_seq) for s in scopes}, find_kept)


async def _find_kept_activities(
    q: AsyncQuerier, seqs: Mapping[str, int], before: int, places: list[Place]
) -> set[str]:
    """Whatever came before a message that goes, goes too; and nothing after one that stays."""
    found = await fetch_chunked(lambda some: q.activity_list_times(places=some), places)
    return {
        row.scope_id
        for row in found
        if (row.pos - row.seq, row.created_at) >= (seqs[row.scope_id], before)
    }


async def floors_before(
    q: AsyncQuerier, scopes: Collection[rows.Scope], before: int
) -> dict[str, Floor]:
    """The new floors of those scopes that have something from before that time."""
    seqs = await last_seqs_before(q, scopes, before)
    activity_seqs = await _last_to_go(
        {s.id: (s.floor_activity_seq, s.latest_activity_seq) for s in scopes},
        partial(_find_kept_activities, q, seqs, before),
    )
    floors = {s.id: Floor(seqs[s.id], activity_seqs[s.id]) for s in scopes}
    return {s.id: floors[s.id] for s in scopes if _is_worth_raising(s, floors[s.id])}


def _is_worth_raising(scope: rows.Scope, floor: Floor) -> bool:
    """A new floor is logged, so purging a scope's only activity would just replace it."""
    if floor.seq > scope.floor_seq:
        return True
    return floor != floor_of(scope) and scope.latest_activity_seq > scope.floor_activity_seq + 1
