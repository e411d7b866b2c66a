"""The newest messages of many scopes, which share one answer's bytes."""

from collections.abc import Sequence
from operator import attrgetter

from agentteam.batching import chunks
from agentteam.im.messages.history import (
    LONGEST_STORED_BYTES,
    ROWS_PER_READ,
    MessageKey,
    Messages,
    SeqRange,
    by_key,
    encoded_size,
    load_prefix,
    load_short,
    total_size,
)
from agentteam.storage import AsyncQuerier, rows

SHORT_ROWS_PER_READ = 1_500
"""The default snapshot takes one statement."""


async def load_newest(
    q: AsyncQuerier, scopes: Sequence[rows.Scope], count: int, budget: int
) -> dict[str, list[rows.ScopeMessage]]:
    """An unbroken run of up to `count` messages at the end of each scope, ascending.

    Each scope's last message comes first, and counts once more, as its conversation's. It is
    there even if `count` is 0. The scopes from the first one with no room for that are left out.
    What remains is shared evenly, and a scope that needs less leaves more for the others.
    """
    if not scopes:
        return {}
    depth = max(1, count)
    ranges = [(scope.id, max(0, scope.latest_seq - depth), scope.latest_seq) for scope in scopes]
    found = await _load_short_ones(q, ranges, depth, budget)
    if 0 < _count(ranges) - len(found) <= ROWS_PER_READ:  # A few long ones usually fit too.
        found += await load_prefix(q, _missing(ranges, found), budget)
    if len(found) == _count(ranges):
        whole: dict[str, list[rows.ScopeMessage]] = {scope.id: [] for scope in scopes}
        for message in sorted(found, key=attrgetter("seq")):
            whole[message.scope_id].append(message)
        repeated = [run[-1] for run in whole.values() if run and count]
        if total_size(found + repeated) <= budget:
            return whole
    return await _load_shares(q, ranges, by_key(found), 2 if count else 1, budget)


async def _load_shares(
    q: AsyncQuerier, ranges: list[SeqRange], known: Messages, copies: int, budget: int
) -> dict[str, list[rows.ScopeMessage]]:
    lasts = [(scope_id, tail) for scope_id, _, tail in ranges if tail]
    loaded = await load_prefix(
        q, [key for key in lasts for _ in range(copies)], budget, known=known
    )
    last_of = {message.scope_id: message for message in loaded[: len(loaded) // copies * copies]}
    newest: dict[str, list[rows.ScopeMessage]] = {}
    for scope_id, _, tail in ranges:
        if tail and scope_id not in last_of:
            break
        newest[scope_id] = [last_of[scope_id]] if tail else []
    budget -= copies * total_size(last_of.values())
    earlier = _in_fair_order(ranges[: len(newest)], known)
    for message in await load_prefix(q, earlier, budget, known=known, at_least=0):
        newest[message.scope_id].append(message)
    return {scope_id: messages[::-1] for scope_id, messages in newest.items()}


def _count(ranges: list[SeqRange]) -> int:
    return sum([through - after for _, after, through in ranges])


def _missing(ranges: list[SeqRange], found: list[rows.ScopeMessage]) -> list[MessageKey]:
    known = by_key(found)
    return [
        (scope_id, seq)
        for scope_id, after, tail in ranges
        for seq in range(tail, after, -1)
        if (scope_id, seq) not in known
    ]


async def _load_short_ones(
    q: AsyncQuerier, ranges: list[SeqRange], depth: int, budget: int
) -> list[rows.ScopeMessage]:
    """Those within an even share of the budget. It gives up once many have proved longer."""
    ranges = [span for span in ranges if span[2]]
    short: list[rows.ScopeMessage] = []
    longest, asked = budget // max(1, _count(ranges)), 0
    for chunk in chunks(ranges, SHORT_ROWS_PER_READ // depth):
        short += await load_short(q, chunk, longest)
        asked += _count(chunk)
        if asked - len(short) > ROWS_PER_READ:
            break
    return short


def _in_fair_order(ranges: list[SeqRange], known: Messages) -> list[MessageKey]:
    """The messages before each last one, by the bytes that their scope has had by then."""
    order = []
    for scope_id, after, tail in ranges:
        taken = 0
        for seq in range(tail - 1, after, -1):
            message = known.get((scope_id, seq))
            taken += encoded_size(message) if message else LONGEST_STORED_BYTES
            order.append((taken, scope_id, seq))
    return [(scope_id, seq) for _, scope_id, seq in sorted(order)]
