"""The order of a conversation list, and keeping its index in step with the memberships."""

from collections.abc import Mapping

from agentteam.batching import chunks
from agentteam.im.authz.scope_access import Key, ScopeAccess
from agentteam.storage import AsyncQuerier, rows

SECTION_SIZE = 2**50
"""Sort keys fall in three sections: archived conversations, ordinary ones, then pinned ones."""
MAX_SORT_KEY = 3 * SECTION_SIZE


def sort_at(scope: rows.Scope, membership: rows.Membership) -> int:
    has_message = scope.latest_seq >= membership.effective_from_seq
    return scope.latest_message_at if has_message else membership.joined_at


def sort_key(scope: rows.Scope, membership: rows.Membership) -> int:
    section = 0 if membership.archived else 2 if membership.pinned else 1
    return section * SECTION_SIZE + sort_at(scope, membership)


async def reindex(q: AsyncQuerier, accesses: Mapping[Key, ScopeAccess]) -> None:
    listed, unlisted = [], []
    for key, access in sorted(accesses.items()):
        if access.membership is not None and access.active:
            listed.append(rows.ImConversationIndex(*key, sort_key(access.scope, access.membership)))
        else:
            unlisted.append(key)
    await q.conversation_save(listed)
    for chunk in chunks(unlisted):
        await q.conversation_delete(keys=chunk)
