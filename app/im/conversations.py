"""A member's conversation list."""

import re
from typing import NamedTuple

from msgspec import UNSET

from app.errors import NotFound
from app.ids import scope_id_of
from app.im import authz, views
from app.im.conversation_order import SHELF, TOP, sort_key
from app.im.events.folding import relist
from app.im.events.streams import Streams
from app.im.messages.history import load_newest
from app.im.paging import bad_cursor
from app.im.scopes.mutation import Mutation, mutate
from app.im.standing import Standing
from app.im.store import Store
from app.wire import models
from app.wire.answers import ConversationPage
from app.wire.requests import ChangeConversation, ConversationsQuery

SCAN_PAGES = 4
"""How many pages of the index one request reads while a filter leaves its page short."""
_CURSOR = re.compile(r"([0-9]{1,16})\.(scp_[0-9a-f]{20})")


class Listing(NamedTuple):
    standings: list[Standing]
    next_cursor: str | None


async def read_index(
    store: Store,
    member_id: str,
    limit: int,
    *,
    before: tuple[int, str] = (TOP, ""),
    lowest: int = 0,
    kind: str = "all",
) -> Listing:
    """The conversations with sort keys from `lowest` up to `before`, highest first."""
    listed: list[Standing] = []
    lapsed: list[str] = []
    has_more = False
    for _ in range(SCAN_PAGES):
        found = await store.q.conversation_list_before(
            member_id=member_id, before_key=before[0], before_scope_id=before[1], limit=limit + 1
        )
        entries = [entry for entry in found if entry.sort_key >= lowest]
        standings = await store.standings_of(member_id, [e.scope_id for e in entries[:limit]])
        has_more = len(entries) > limit
        for entry in entries[:limit]:
            if len(listed) == limit:
                has_more = True
                break
            standing, before = standings[entry.scope_id], (entry.sort_key, entry.scope_id)
            if not standing.active:
                lapsed.append(entry.scope_id)
            elif kind in ("all", standing.scope.type):
                listed.append(standing)
        if not has_more or len(listed) == limit:
            break
    if lapsed:
        await relist(store, member_id, lapsed)
    listed.sort(key=_present_order, reverse=True)
    return Listing(listed, f"{before[0]}.{before[1]}" if has_more else None)


def _present_order(standing: Standing) -> tuple[int, str]:
    assert standing.membership is not None
    return sort_key(standing.scope, standing.membership), standing.scope.id


def conversation_views(
    standings: list[Standing], newest: dict[str, list[models.Message]]
) -> list[models.Conversation]:
    return [
        views.conversation_view(standing, next(reversed(newest[standing.scope.id]), None))
        for standing in standings
    ]


async def _describe(store: Store, standings: list[Standing]) -> list[models.Conversation]:
    return conversation_views(
        standings, await load_newest(store.q, [s.scope for s in standings], 1)
    )


async def list_conversations(
    store: Store, streams: Streams, member: authz.Member, query: ConversationsQuery
) -> ConversationPage:
    before, lowest = ((SHELF, ""), 0) if query.archived else ((TOP, ""), SHELF)
    if query.cursor:
        parts = _CURSOR.fullmatch(query.cursor)
        if parts is None:
            raise bad_cursor()
        before = min(before, (int(parts[1]), parts[2]))
    with streams.hold(member) as stream:
        # Only for the first page: an entry that moved up while the client paged would be missed.
        if not query.cursor:
            await streams.bring_up_to_date(stream)
        standings, cursor = await read_index(
            store, member.id, query.limit, before=before, lowest=lowest, kind=query.kind
        )
        standings = await streams.extender.vouch_for(stream, standings)
    scopes = [views.scope_view(standing) for standing in standings]
    return ConversationPage(await _describe(store, standings), scopes, cursor)


def _require_listed(standing: Standing | None) -> Standing:
    if standing is None or not standing.active:
        raise NotFound("conversation")
    return standing


async def read_conversation(
    store: Store, member: authz.Member, conversation_id: str
) -> models.Conversation:
    scope_id = scope_id_of(conversation_id)
    standing = _require_listed((await store.standings_of(member.id, [scope_id])).get(scope_id))
    return (await _describe(store, [standing]))[0]


async def change_conversation(
    store: Store, member: authz.Member, conversation_id: str, request: ChangeConversation
) -> models.Conversation:
    key = (member.id, scope_id_of(conversation_id))

    async def change(mutation: Mutation) -> Standing:
        standing = _require_listed((await mutation.own([key])).get(key))
        membership = standing.membership
        assert membership is not None
        pinned = membership.pinned if request.pinned is UNSET else request.pinned
        archived = membership.archived if request.archived is UNSET else request.archived
        if (pinned, archived) != (membership.pinned, membership.archived):
            membership.pinned, membership.archived = pinned, archived
            mutation.save_membership(standing, "list")
        return standing

    return (await _describe(store, [await mutate(store, change)]))[0]
