"""Reading messages."""

from collections.abc import Iterable, Mapping, Sequence

import msgspec

from app.batching import chunks, fetch_chunked
from app.errors import NotFound
from app.im import authz
from app.im.events.scope_log import merged
from app.im.store import Store
from app.im.views import message_view
from app.storage import AsyncQuerier, DatabaseUnavailable, rows
from app.wire import models
from app.wire.answers import MessagePage
from app.wire.requests import HistoryQuery

SeqRange = tuple[str, int, int]
"""A scope id, and the messages after one `seq` through another."""
MessageKey = tuple[str, int]
"""A scope id and a `seq`."""
Messages = Mapping[MessageKey, rows.ScopeMessage]

ANSWER_BYTES = 2_000_000
"""What one answer may hold, as JSON."""
MESSAGE_BYTES = 400
"""A message's JSON, apart from what its author and those who react to it choose."""
LONGEST_STORED_BYTES = 200_000
# The database reads a body to learn its length, so it is asked about few rows at a time.
ROWS_PER_WAVE = 256
ROWS_PER_SIZING = 64

_encode = msgspec.json.Encoder().encode


def encoded_size(message: rows.ScopeMessage) -> int:
    """At least the bytes of its JSON. Escapes can make a body six times its stored size."""
    chosen = (message.body, message.client_message_id, message.reactions)
    return MESSAGE_BYTES + len(_encode(chosen))


async def load_prefix(
    q: AsyncQuerier,
    keys: Sequence[MessageKey],
    budget: int = ANSWER_BYTES,
    *,
    extra: int = 0,
    known: Messages | None = None,
) -> list[rows.ScopeMessage]:
    """The message of each key, in that order, for as long as their JSON fits the budget. The
    first always does. About twice the budget is loaded at most, in one statement if all are short.

    Every key must name a stored message, and one given twice counts twice. `extra` bytes are
    counted for what the caller wraps around each. `known` messages are not read again.
    """
    loaded: list[rows.ScopeMessage] = []
    found = dict(known or {})
    for wave in chunks(keys, ROWS_PER_WAVE):
        if unknown := [key for key in dict.fromkeys(wave) if key not in found]:
            found |= await _load_about(q, unknown, budget)
        for key in wave:
            if (message := found.get(key)) is None:
                return loaded
            budget -= encoded_size(message) + extra
            if budget < 0 and loaded:
                return loaded
            loaded.append(message)
    return loaded


async def _load_about(q: AsyncQuerier, keys: list[MessageKey], budget: int) -> Messages:
    """The short messages, the first long one, and the next ones whose stored bytes fit."""
    found = await load_short(q, _ranges(keys), budget // len(keys))
    long = [key for key in keys if key not in found]
    if len(long) > 1 and len(long) * LONGEST_STORED_BYTES > budget:
        long = await _first_that_fit(q, long, budget)
    # Whole rows, so that a body and its revision agree even after an edit meanwhile.
    found |= {(m.scope_id, m.seq): m for m in await load_ranges(q, _ranges(long))}
    if any(key not in found for key in long):
        raise DatabaseUnavailable("the database lacks a message that it has confirmed")
    return found


async def _first_that_fit(q: AsyncQuerier, keys: list[MessageKey], budget: int) -> list[MessageKey]:
    fitting: list[MessageKey] = []
    for chunk in chunks(keys, ROWS_PER_SIZING):
        found = await q.message_list_sizes_in_ranges(ranges=_ranges(chunk))
        sizes = {(row.scope_id, row.seq): row.size for row in found}
        for key in chunk:
            budget -= sizes.get(key, 0)
            if budget < 0 and fitting:
                return fitting
            fitting.append(key)
    return fitting


def _ranges(keys: Iterable[MessageKey]) -> list[SeqRange]:
    return merged([(scope_id, seq - 1, seq) for scope_id, seq in keys])


async def load_short(
    q: AsyncQuerier, ranges: Iterable[SeqRange], longest: int
) -> dict[MessageKey, rows.ScopeMessage]:
    """Those messages that are stored in at most `longest` bytes."""
    found = await fetch_chunked(
        lambda chunk: q.message_list_short_in_ranges(ranges=chunk, longest=longest), ranges
    )
    return {(message.scope_id, message.seq): message for message in found}


async def load_ranges(q: AsyncQuerier, ranges: Iterable[SeqRange]) -> list[rows.ScopeMessage]:
    """In order of `seq` within each scope, whatever their size: for a few rows only."""
    wanted = [span for span in ranges if span[1] < span[2]]
    found = await fetch_chunked(lambda chunk: q.message_list_in_ranges(ranges=chunk), wanted)
    found.sort(key=lambda message: message.seq)
    return found


async def load_newest(
    q: AsyncQuerier, scopes: Iterable[rows.Scope], count: int
) -> dict[str, list[models.Message]]:
    tails = {scope.id: scope.latest_seq for scope in scopes}
    newest: dict[str, list[models.Message]] = {scope_id: [] for scope_id in tails}
    ranges = [(scope_id, max(0, tail - count), tail) for scope_id, tail in tails.items()]
    for message in await load_ranges(q, ranges):
        newest[message.scope_id].append(message_view(message))
    return newest


async def find_message(q: AsyncQuerier, scope_id: str, message_id: str) -> rows.ScopeMessage:
    found = await q.message_list_by_ids(keys=[(scope_id, message_id)])
    if not found:
        raise NotFound("message")
    return found[0]


async def page_of(
    q: AsyncQuerier, scope_id: str, tail: int, query: HistoryQuery, budget: int = ANSWER_BYTES
) -> MessagePage:
    """`tail` was read before access was checked, so nothing sent after a removal can show."""
    if query.after_seq is not None:
        seqs = range(query.after_seq + 1, tail + 1)
    else:
        seqs = range(tail if query.before_seq is None else min(tail, query.before_seq - 1), 0, -1)
    found = await load_prefix(q, [(scope_id, seq) for seq in seqs[: query.limit]], budget)
    return MessagePage([message_view(m) for m in found[:: seqs.step]], len(found) < len(seqs))


async def read_history(
    store: Store, member: authz.Member, scope_id: str, query: HistoryQuery
) -> MessagePage:
    scope = (await store.visible(member, scope_id)).scope
    return await page_of(store.q, scope_id, scope.latest_seq, query)


async def read_message(
    store: Store, member: authz.Member, scope_id: str, message_id: str
) -> rows.ScopeMessage:
    await store.visible(member, scope_id)
    return await find_message(store.q, scope_id, message_id)
