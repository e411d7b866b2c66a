"""Editing and deleting messages."""

from agentteam.errors import Conflict
from agentteam.im import authz
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.store import Store, mutate
from agentteam.im.messages.history import find_message
from agentteam.im.messages.newest_undeleted import LongWalk, add_shortcuts, repair_newest_undeleted
from agentteam.im.messages.pending import body_digest, mentions
from agentteam.im.messages.reactions import clear_reactions
from agentteam.im.scopes.roster import change_roster
from agentteam.storage import rows


async def edit_message(
    store: Store, member: authz.Member, scope_id: str, message_id: str, body: str
) -> rows.ScopeMessage:
    """Locks the scope, after a thread's parent. Its members get `message.updated`. In a thread,
    those newly mentioned start to follow it."""

    async def edit(mutation: Mutation) -> rows.ScopeMessage:
        access = await mutation.lock_visible(member, scope_id)
        message = await find_message(mutation.q, scope_id, message_id)
        authz.require_may_edit(member, access, message)
        if message.body is None:
            raise Conflict("the message is deleted", "message_deleted")
        if message.body == body:
            return message
        if access.parent and (named := mentions(body) - mentions(message.body)):
            await change_roster(mutation, access.scope, member.id, add=named)
        _replace_body(message, body)
        message.edited_at = mutation.now
        await mutation.revise_message(message, member.id)
        return message

    return await mutate(store, edit)


async def delete_message(
    store: Store, member: authz.Member, scope_id: str, message_id: str
) -> rows.ScopeMessage:
    """Locks as an edit does. The scope's members get `message.deleted`, and for a reply the
    parent's get the root again, with its new count."""

    async def delete(mutation: Mutation) -> rows.ScopeMessage:
        access = await mutation.lock_visible(member, scope_id)
        scope = access.scope
        message = await find_message(mutation.q, scope_id, message_id)
        authz.require_may_delete(member, access, message)
        if message.body is None:
            return message
        await repair_newest_undeleted(mutation.q, scope, message)
        _replace_body(message, None)
        await clear_reactions(mutation, message)
        await mutation.revise_message(message, member.id)
        if scope.parent_scope_id and scope.parent_message_id:
            root = await find_message(mutation.q, scope.parent_scope_id, scope.parent_message_id)
            root.reply_count -= 1
            await mutation.revise_message(root, member.id)
        return message

    while True:
        try:
            return await mutate(store, delete)
        except LongWalk as long:
            await add_shortcuts(store.q, long.walk)


def _replace_body(message: rows.ScopeMessage, body: str | None) -> None:
    message.first_body_digest = message.first_body_digest or body_digest(message.body or "")
    message.body = body
