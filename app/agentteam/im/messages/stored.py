"""The stored messages that writes read."""

from agentteam.errors import Conflict, NotFound
from agentteam.im.commit.row_set import RowSet, Source
from agentteam.im.commit.summaries import BACKFILL, FINISHED, SUMMARIES, apply_summary, is_long
from agentteam.im.extras import is_streaming
from agentteam.storage import AsyncQuerier, rows

MessageId = tuple[str, str]
"""A scope id and a message id."""


async def _read(q: AsyncQuerier, keys: list[MessageId]) -> dict[MessageId, rows.ScopeMessage]:
    return {(row.scope_id, row.id): row for row in await q.message_list_by_ids(keys=keys)}


async def _probe(q: AsyncQuerier, keys: list[MessageId]) -> dict[MessageId, bool]:
    return {(row.scope_id, row.id): True for row in await q.message_list_stored(pairs=keys)}


MESSAGES = Source(_read, keys_per_statement=32)
IS_STORED = Source(_probe, keys_per_statement=256)


def need_message(named: RowSet, scope_id: str, message_id: str) -> rows.ScopeMessage | None:
    """Names a message, and returns it if it has been loaded and exists."""
    message = named.need(MESSAGES, (scope_id, message_id))
    if message is not None and is_long(message):
        named.need(FINISHED, BACKFILL)
        apply_summary(message, named.need(SUMMARIES, (scope_id, message.seq)))
    return message


async def stored_message(found: RowSet, scope_id: str, message_id: str) -> rows.ScopeMessage:
    """A message of a locked scope, which may be changed in place."""
    message = await stored_root(found, scope_id, message_id)
    if is_purged(found, scope_id, message.seq):
        raise NotFound("message")
    return message


async def unless_purged(found: RowSet, scope_id: str, message_id: str) -> rows.ScopeMessage | None:
    """For background work, which has listed the message without the lock."""
    try:
        return await stored_message(found, scope_id, message_id)
    except NotFound:
        return None


def is_purged(found: RowSet, scope_id: str, seq: int) -> bool:
    scope = found.scope(scope_id)
    return scope is None or seq <= scope.floor_seq


async def stored_root(found: RowSet, scope_id: str, message_id: str) -> rows.ScopeMessage:
    """The same, even from under the floor: a thread outlives its root's text."""
    message = await found.get(MESSAGES, (scope_id, message_id))
    if message is None:
        raise NotFound("message")
    if is_long(message):
        apply_summary(message, await found.get(SUMMARIES, (scope_id, message.seq)))
    return message


def require_undeleted(message: rows.ScopeMessage) -> None:
    if message.body is None:
        raise Conflict("the message is deleted", "message_deleted")


def require_ended(message: rows.ScopeMessage) -> None:
    if is_streaming(message):
        raise Conflict("the message is still streaming", "message_streaming")
