"""Editing and deleting messages."""

from app.errors import Conflict
from app.im import authz
from app.im.messages.drafts import body_digest, mentions
from app.im.messages.history import find_message, load_ranges
from app.im.messages.reactions import clear_reactions
from app.im.messages.threads import count_replies, revise_message
from app.im.scopes.mutation import Mutation, mutate
from app.im.scopes.roster import change_roster
from app.im.store import Store
from app.storage import AsyncQuerier, rows

WALK_PAGE = 50


async def edit_message(
    store: Store, member: authz.Member, scope_id: str, message_id: str, body: str
) -> rows.ScopeMessage:
    async def edit(mutation: Mutation) -> rows.ScopeMessage:
        standing = await mutation.enter(member, scope_id)
        message = await find_message(mutation.q, scope_id, message_id)
        authz.require_may_edit(member, standing, message)
        if message.body is None:
            raise Conflict("the message is deleted", "message_deleted")
        if message.body == body:
            return message
        if standing.parent and (named := mentions(body) - mentions(message.body)):
            await change_roster(mutation, standing.scope, member.id, add=named)
        _replace_body(message, body)
        message.edited_at = mutation.now
        await revise_message(mutation, message, member.id)
        return message

    return await mutate(store, edit)


async def delete_message(
    store: Store, member: authz.Member, scope_id: str, message_id: str
) -> rows.ScopeMessage:
    async def delete(mutation: Mutation) -> rows.ScopeMessage:
        standing = await mutation.enter(member, scope_id)
        scope = standing.scope
        message = await find_message(mutation.q, scope_id, message_id)
        authz.require_may_delete(member, standing, message)
        if message.body is None:
            return message
        _replace_body(message, None)
        await clear_reactions(mutation, message)
        await revise_message(mutation, message, member.id)
        if message.seq in (scope.live_seq, scope.live_other_seq):
            await _repair_live_tail(mutation.q, scope)
        if scope.parent_scope_id and scope.parent_message_id:
            root = await find_message(mutation.q, scope.parent_scope_id, scope.parent_message_id)
            await count_replies(mutation, root, member.id, -1)
        return message

    return await mutate(store, delete)


def _replace_body(message: rows.ScopeMessage, body: str | None) -> None:
    message.first_body_digest = message.first_body_digest or body_digest(message.body or "")
    message.body = body


async def _repair_live_tail(q: AsyncQuerier, scope: rows.Scope) -> None:
    """Find the newest undeleted message again, and the newest by another author."""
    seen: dict[int, rows.ScopeMessage] = {}

    async def newest_live(seq: int, not_by: str) -> rows.ScopeMessage | None:
        while seq:
            if seq not in seen:
                # The first steps nearly always end the walk; a page pays off in a deleted run.
                count = WALK_PAGE if len(seen) > 3 else 1
                page = await load_ranges(q, [(scope.id, max(0, seq - count), seq)])
                seen.update((message.seq, message) for message in page)
            message = seen[seq]
            if message.author_member_id == not_by:
                seq = message.prior_other_seq
            elif message.body is None:
                seq = message.prior_seq
            else:
                return message
        return None

    newest = await newest_live(scope.live_seq, not_by="")
    other = await newest_live(newest.seq, not_by=newest.author_member_id) if newest else None
    scope.live_seq = newest.seq if newest else 0
    scope.live_author_id = newest.author_member_id if newest else ""
    scope.live_other_seq = other.seq if other else 0
