"""Reading messages, as many as fit in the bytes of one answer."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from operator import attrgetter

import msgspec

from agentteam.batching import chunks, fetch_chunked
from agentteam.errors import NotFound
from agentteam.im import authz
from agentteam.im.commit.store import Store
from agentteam.im.commit.summaries import with_summaries
from agentteam.im.floors import blank, is_stand_in, last_seq_of, read_floors, stand_in
from agentteam.im.messages.drafts import Drafts, load_drafts, with_text_so_far
from agentteam.im.views import message_view
from agentteam.storage import AsyncQuerier, DatabaseUnavailable, rows
from agentteam.wire.requests import HistoryQuery
from agentteam.wire.responses import ANSWER_BYTES, MessagePage

SeqRange = tuple[str, int, int]
"""A scope id, and the numbers after one through another."""
MessageKey = tuple[str, int]
"""A scope id and a `seq`."""
Messages = Mapping[MessageKey, rows.ScopeMessage]

MESSAGE_BYTES = 400
"""A message's JSON, apart from what its author and those who react to it choose."""
LONGEST_STORED_BYTES = 200_000
# The database reads a body to learn its length, so it is asked about few rows at a time.
ROWS_PER_READ = 256
ROWS_PER_SIZING = 32
SHORT_ROWS_PER_READ = 1_500
"""The default snapshot takes one statement."""

_encode = msgspec.json.Encoder().encode


def total_size(messages: Collection[rows.ScopeMessage]) -> int:
    """About the bytes of their JSON. Escapes can make a body six times its stored size."""
    chosen = [(m.body, m.client_message_id, m.reactions, m.extras) for m in messages]
    return MESSAGE_BYTES * len(messages) + len(_encode(chosen))


def encoded_size(message: rows.ScopeMessage) -> int:
    return total_size((message,))


async def load_prefix(
    q: AsyncQuerier,
    keys: Sequence[MessageKey],
    budget: int = ANSWER_BYTES,
    *,
    extra: int = 0,
    known: Messages | None = None,
    at_least: int = 1,
) -> list[rows.ScopeMessage]:
    """The message of each key, in that order, for as long as their JSON fits the budget. The
    first always does. About twice the budget is loaded at most, in one statement if all are short.

    Every key must name a message that was stored, and one given twice counts twice. One whose row
    has been purged gets a stand-in; the caller checks the floor for those that are still there.
    `extra` bytes are counted for what the caller wraps around each. `known` ones are not read.
    """
    found: dict[MessageKey, rows.ScopeMessage | None] = dict(known or {})
    to_read = chunks([key for key in dict.fromkeys(keys) if key not in found], ROWS_PER_READ)

    async def load_next_chunk() -> None:
        chunk = next(to_read, [])
        found.update(dict.fromkeys(chunk))
        found.update(await _load_within(q, chunk, budget) if chunk else {})

    await load_next_chunk()
    loaded = [message for key in keys if (message := found.get(key))]
    if len(loaded) == len(keys) and total_size(loaded) + extra * len(loaded) <= budget:
        return loaded
    loaded = []
    for key in keys:
        if key not in found:
            await load_next_chunk()
        if (message := found[key]) is None:
            break
        budget -= encoded_size(message) + extra
        if budget < 0 and len(loaded) >= at_least:
            break
        loaded.append(message)
    return loaded


async def _load_within(q: AsyncQuerier, keys: list[MessageKey], budget: int) -> Messages:
    """The short messages, the first long one, and the next ones whose stored bytes fit."""
    found = _by_key(await _load_short(q, _ranges(keys), budget // len(keys)))
    long = [key for key in keys if key not in found]
    if len(long) > 1 and len(long) * LONGEST_STORED_BYTES > budget:
        long = await _first_that_fit(q, long, budget)
    if long:  # Whole rows, so that a body and its revision agree even after an edit meanwhile.
        ranges = _ranges(long)
        whole = await fetch_chunked(lambda part: q.message_list_in_ranges(ranges=part), ranges)
        by_key = _by_key(await with_summaries(q, whole))
        if missing := [key for key in long if key not in by_key]:
            by_key |= await _stand_ins(q, missing)
        found |= _by_key(await _fill_within(q, [by_key[key] for key in long], budget))
    return found


async def _stand_ins(q: AsyncQuerier, missing: list[MessageKey]) -> Messages:
    floors = await read_floors(q, {scope_id for scope_id, _ in missing})
    if any(seq > floors[scope_id].seq for scope_id, seq in missing):
        raise DatabaseUnavailable("the database lacks a message that it has confirmed")
    return {key: stand_in(*key) for key in missing}


async def _fill_within(
    q: AsyncQuerier, messages: list[rows.ScopeMessage], budget: int
) -> list[rows.ScopeMessage]:
    """A streaming message's row does not show its size. The list ends where they stop fitting."""
    drafts = await load_drafts(q, messages)
    for index, message in enumerate(messages):
        budget -= _streamed_bytes(message, drafts)
        if budget < 0 and index:
            del messages[index:]
            break
    return await with_text_so_far(q, messages, drafts)


def _streamed_bytes(message: rows.ScopeMessage, drafts: Drafts) -> int:
    """At most."""
    draft = drafts.get((message.scope_id, message.id))
    return 4 * draft.characters if draft else 0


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


def merged(ranges: Iterable[SeqRange]) -> list[SeqRange]:
    joined: list[SeqRange] = []
    for scope_id, after, through in sorted(ranges):
        if joined and joined[-1][0] == scope_id and after <= joined[-1][2]:
            joined[-1] = (scope_id, joined[-1][1], max(through, joined[-1][2]))
        elif after < through:
            joined.append((scope_id, after, through))
    return joined


def _by_key(messages: Iterable[rows.ScopeMessage]) -> dict[MessageKey, rows.ScopeMessage]:
    return {(message.scope_id, message.seq): message for message in messages}


async def _load_short(
    q: AsyncQuerier, ranges: Iterable[SeqRange], longest: int
) -> list[rows.ScopeMessage]:
    """Those messages that are stored in at most `longest` bytes."""
    short = await fetch_chunked(
        lambda chunk: q.message_list_short_in_ranges(ranges=chunk, longest=longest), ranges
    )
    if drafts := await load_drafts(q, short):
        short = [message for message in short if _streamed_bytes(message, drafts) <= longest]
    return await with_text_so_far(q, await with_summaries(q, short), drafts)


async def find_message(q: AsyncQuerier, scope_id: str, message_id: str) -> rows.ScopeMessage:
    found = await with_summaries(q, await q.message_list_by_ids(keys=[(scope_id, message_id)]))
    if not found:
        raise NotFound("message")
    return (await with_text_so_far(q, found))[0]


async def page_of(
    q: AsyncQuerier, scope: rows.Scope, query: HistoryQuery, budget: int = ANSWER_BYTES
) -> MessagePage:
    """`scope` was read before access was checked, so nothing sent after a removal can show."""
    floor, tail = scope.floor_seq, scope.latest_seq
    newest = tail if query.before_seq is None else min(tail, query.before_seq - 1)
    while True:
        if query.after_seq is not None:
            seqs = range(max(floor, query.after_seq) + 1, tail + 1)
        else:
            seqs = range(newest, floor, -1)
        found = await load_prefix(q, [(scope.id, seq) for seq in seqs[: query.limit]], budget)
        if not any(map(is_stand_in, found)):
            break
        floor = (await read_floors(q, [scope.id]))[scope.id].seq
    return MessagePage([message_view(m) for m in found[:: seqs.step]], len(found) < len(seqs))


async def read_history(
    store: Store, member: authz.Member, scope_id: str, query: HistoryQuery
) -> MessagePage:
    scope = (await store.visible(member, scope_id)).scope
    return await page_of(store.q, scope, query)


async def read_message(
    store: Store, member: authz.Member, scope_id: str, message_id: str
) -> rows.ScopeMessage:
    scope = (await store.visible(member, scope_id)).scope
    return as_shown(scope, await find_message(store.q, scope_id, message_id))


def as_shown(scope: rows.Scope, message: rows.ScopeMessage) -> rows.ScopeMessage:
    """Under the floor there are only the roots of threads, and those are deleted."""
    if message.seq > scope.floor_seq:
        return message
    if message.last_reply_at is None:
        raise NotFound("message")
    return blank(message)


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
    newest = await _load_newest(q, scopes, count, budget)
    for scope_id, run in newest.items():
        if purged := [at for at, message in enumerate(run) if is_stand_in(message)]:
            newest[scope_id] = run[purged[-1] + 1 :]
    return newest


def _newest_range(scope: rows.Scope, depth: int) -> SeqRange:
    tail = last_seq_of(scope)
    return scope.id, min(tail, max(scope.floor_seq, tail - depth)), tail


async def _load_newest(
    q: AsyncQuerier, scopes: Sequence[rows.Scope], count: int, budget: int
) -> dict[str, list[rows.ScopeMessage]]:
    depth = max(1, count)
    ranges = [_newest_range(scope, depth) for scope in scopes]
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
    return await _load_shares(q, ranges, _by_key(found), 2 if count else 1, budget)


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
    known = _by_key(found)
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
        short += await _load_short(q, chunk, longest)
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
