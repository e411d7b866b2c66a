"""A member's conversation list."""

from typing import NamedTuple

import msgspec
from msgspec import UNSET

from agentteam.errors import NotFound
from agentteam.ids import scope_id_of
from agentteam.im import authz, views
from agentteam.im.authz.scope_access import ScopeAccess
from agentteam.im.commit.conversation_order import MAX_SORT_KEY, SECTION_SIZE, sort_key
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.store import Store, mutate
from agentteam.im.events.compaction import reindex_scopes
from agentteam.im.events.streams import Streams
from agentteam.im.messages.history import load_newest
from agentteam.im.paging import position_after
from agentteam.storage import AsyncQuerier
from agentteam.wire import models
from agentteam.wire.requests import ChangeConversation, ConversationsQuery
from agentteam.wire.responses import ANSWER_BYTES, ConversationPage

SCAN_PAGES = 4
"""How many pages of the index one request reads while a filter leaves its page short."""
MAX_CLEANUP_PAGE = 500
CONVERSATION_BYTES = 300
"""The JSON of a conversation without its last message."""


class Listing(NamedTuple):
    accesses: list[ScopeAccess]
    """In the order of the index."""
    sort_keys: dict[str, int]
    next_cursor: str | None


class Page(NamedTuple):
    scopes: list[models.Scope]
    conversations: list[models.Conversation]
    messages: dict[str, list[models.Message]]
    next_cursor: str | None


async def read_index(
    store: Store,
    member_id: str,
    limit: int,
    *,
    before: tuple[int, str] = (MAX_SORT_KEY, ""),
    lowest: int = 0,
    kind: str = "all",
) -> Listing:
    """The conversations with sort keys from `lowest` up to `before`, highest first.

    Any number of threads can be lost with their parent. Their entries are deleted as they are
    met, so each is read once, and they do not count towards what one request may read.
    """
    listed: list[ScopeAccess] = []
    sort_keys: dict[str, int] = {}
    size, may_read, has_more = limit, SCAN_PAGES * limit, True
    while has_more and len(listed) < limit and may_read > 0:
        found = await store.q.conversation_list_before(
            member_id=member_id, before_key=before[0], before_scope_id=before[1], limit=size + 1
        )
        entries = [entry for entry in found if entry.sort_key >= lowest]
        has_more, entries = len(entries) > size, entries[:size]
        accesses = await store.accesses_of(member_id, [entry.scope_id for entry in entries])
        for entry in entries:
            if (access := accesses.get(entry.scope_id)) is None:
                raise NotFound("workspace")  # Only its erasure deletes a scope's row.
            if access.active and len(listed) == limit:
                has_more = True
                break
            before = (entry.sort_key, entry.scope_id)
            may_read -= access.active
            if access.active and kind in ("all", access.scope.type):
                listed.append(access)
                sort_keys[entry.scope_id] = entry.sort_key
        if lost := [scope_id for scope_id, s in accesses.items() if not s.active]:
            await reindex_scopes(store, member_id, lost)
        size = min(2 * size, MAX_CLEANUP_PAGE) if lost else limit
    return Listing(listed, sort_keys, _cursor(*before) if has_more else None)


def _cursor(key: int, scope_id: str) -> str:
    return f"{key}.{scope_id}"


def _present_order(access: ScopeAccess) -> tuple[int, str]:
    assert access.membership is not None
    return sort_key(access.scope, access.membership), access.scope.id


async def load_page(
    q: AsyncQuerier,
    listing: Listing,
    message_count: int = 0,
    budget: int = ANSWER_BYTES,
    *,
    is_person: bool,
) -> Page:
    """As many of the conversations as fit the budget, each with its newest messages."""
    accesses, cursor = listing.accesses, listing.next_cursor
    scopes = {access.scope.id: views.scope_view(access, is_person=is_person) for access in accesses}
    budget -= len(msgspec.json.encode(scopes)) + CONVERSATION_BYTES * len(scopes)
    newest = await load_newest(q, [s.scope for s in accesses], message_count, budget)
    if len(newest) < len(accesses):
        accesses = accesses[: len(newest)]
        cursor = _cursor(listing.sort_keys[accesses[-1].scope.id], accesses[-1].scope.id)
    page = Page([], [], {}, cursor)
    for access in sorted(accesses, key=_present_order, reverse=True):
        messages = [views.message_view(message) for message in newest[access.scope.id]]
        page.scopes.append(scopes[access.scope.id])
        page.conversations.append(
            views.conversation_view(access, messages[-1] if messages else None)
        )
        page.messages[access.scope.id] = messages if message_count else []
    return page


async def _describe(store: Store, access: ScopeAccess) -> models.Conversation:
    page = await load_page(store.q, Listing([access], {}, None), is_person=False)  # No scope shows.
    return page.conversations[0]


async def list_conversations(
    store: Store, streams: Streams, member: authz.Member, query: ConversationsQuery
) -> ConversationPage:
    before = (SECTION_SIZE if query.archived else MAX_SORT_KEY, "")
    lowest = 0 if query.archived else SECTION_SIZE
    if query.cursor:
        before = min(before, position_after(query.cursor, "scp"))
    with streams.hold(member) as stream:
        # Only for the first page: an entry that moved up while the client paged would be missed.
        if not query.cursor:
            await streams.bring_up_to_date(stream)
        listing = await read_index(
            store, member.id, query.limit, before=before, lowest=lowest, kind=query.kind
        )
        accesses = await streams.extender.ensure_opened(stream, listing.accesses)
    page = await load_page(
        store.q, listing._replace(accesses=accesses), is_person=authz.is_person(member)
    )
    return ConversationPage(page.conversations, page.scopes, page.next_cursor)


def _require_listed(access: ScopeAccess | None) -> ScopeAccess:
    if access is None or not access.active:
        raise NotFound("conversation")
    return access


async def read_conversation(
    store: Store, member: authz.Member, conversation_id: str
) -> models.Conversation:
    scope_id = scope_id_of(conversation_id)
    access = _require_listed((await store.accesses_of(member.id, [scope_id])).get(scope_id))
    return await _describe(store, access)


async def change_conversation(
    store: Store, member: authz.Member, conversation_id: str, request: ChangeConversation
) -> models.Conversation:
    """Locks the membership. Only the member gets `conversation.upserted`."""
    key = (member.id, scope_id_of(conversation_id))

    async def change(mutation: Mutation) -> ScopeAccess:
        access = _require_listed((await mutation.lock_memberships([key])).get(key))
        membership = access.membership
        assert membership is not None
        pinned = membership.pinned if request.pinned is UNSET else request.pinned
        archived = membership.archived if request.archived is UNSET else request.archived
        if (pinned, archived) != (membership.pinned, membership.archived):
            membership.pinned, membership.archived = pinned, archived
            mutation.save_membership(access, "list")
        return access

    return await _describe(store, await mutate(store, change))
