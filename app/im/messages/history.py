"""Reading messages."""

from collections.abc import Iterable

from app.batching import fetch_chunked
from app.errors import NotFound
from app.im import authz
from app.im.store import Store
from app.im.views import message_view
from app.storage import AsyncQuerier, rows
from app.wire import models
from app.wire.answers import MessagePage
from app.wire.requests import HistoryQuery

SeqRange = tuple[str, int, int]
"""A scope id, and the messages after one `seq` through another."""


async def load_ranges(q: AsyncQuerier, ranges: Iterable[SeqRange]) -> list[rows.ScopeMessage]:
    """In order of `seq` within each scope."""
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


async def page_of(q: AsyncQuerier, scope_id: str, tail: int, query: HistoryQuery) -> MessagePage:
    """`tail` was read before access was checked, so nothing sent after a removal can show."""
    if query.after_seq is not None:
        after = query.after_seq
        through = min(tail, after + query.limit)
        has_more = through < tail
    else:
        through = tail if query.before_seq is None else min(tail, query.before_seq - 1)
        after = max(0, through - query.limit)
        has_more = after > 0
    found = await load_ranges(q, [(scope_id, after, through)])
    return MessagePage([message_view(message) for message in found], has_more)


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
