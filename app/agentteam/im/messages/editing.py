"""Editing and deleting messages."""

from msgspec.structs import replace

from agentteam.im import authz
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.row_set import RowSet
from agentteam.im.commit.store import Store
from agentteam.im.commit.summaries import UnusedSummaries, is_long
from agentteam.im.commit.write import MESSAGE_WEIGHT, NextBatch, Write
from agentteam.im.extras import Extras, encode_extras, extras_of, is_streaming, last_edit
from agentteam.im.messages import attachments, newest_undeleted, telling
from agentteam.im.messages.drafts import DRAFTS, discard_draft
from agentteam.im.messages.posting import body_digest
from agentteam.im.messages.reactions import clear_reactions
from agentteam.im.messages.stored import (
    need_message,
    require_ended,
    require_undeleted,
    stored_message,
    stored_root,
)
from agentteam.storage import rows


class Edit(Write[rows.ScopeMessage]):
    """Locks the scope, and a thread's parent. Its members get `message.updated`. Those newly
    mentioned are told, and follow the thread that it is in or is the root of."""

    member: authz.Member
    message_id: str
    body: str

    def weight(self) -> int:
        return MESSAGE_WEIGHT + len(self.body)

    def name_rows(self, named: RowSet) -> None:
        named.need_visible(self.member, self.scope_id)
        if message := need_message(named, self.scope_id, self.message_id):
            telling.name_stored(named, message, self.body)

    async def decide(self, mutation: Mutation) -> rows.ScopeMessage:
        access = await mutation.lock_visible(self.member, self.scope_id)
        message = await stored_message(mutation, self.scope_id, self.message_id)
        authz.require_may_edit(self.member, access, message.author_member_id)
        require_undeleted(message)
        require_ended(message)
        if message.body != self.body:
            before = message.body or ""
            entry = _edit(mutation, message, self.body, self.member.id)
            await telling.tell_of_edit(mutation, message, before, entry)
        return replace(message)  # A later edit of the batch may change it again.


class Delete(Write[rows.ScopeMessage]):
    """Locks as an edit does. The scope's members get `message.deleted`, and for a reply the
    parent's get the root again, with its new count."""

    member: authz.Member
    message_id: str

    def weight(self) -> int:
        return 2 * MESSAGE_WEIGHT

    def name_rows(self, named: RowSet) -> None:
        scope = named.need_visible(self.member, self.scope_id)
        if message := need_message(named, self.scope_id, self.message_id):
            telling.name_stored(named, message, None)
        if scope is not None and scope.parent_scope_id and scope.parent_message_id:
            need_message(named, scope.parent_scope_id, scope.parent_message_id)

    async def decide(self, mutation: Mutation) -> rows.ScopeMessage:
        access = await mutation.lock_visible(self.member, self.scope_id)
        message = await stored_message(mutation, self.scope_id, self.message_id)
        authz.require_may_delete(self.member, access, message)
        if message.body is not None:
            await take_down(mutation, message, self.member.id)
        return message


async def take_down(mutation: Mutation, message: rows.ScopeMessage, actor_id: str) -> None:
    """Delete an undeleted message of a locked scope."""
    scope = mutation.locked[message.scope_id]
    is_newest = message.seq in (scope.live_seq, scope.live_other_seq)
    if (is_newest or message.reactions) and scope.id in mutation.changes:
        raise NextBatch
    await newest_undeleted.repair(mutation.q, scope, message)
    await attachments.drop_files_of(mutation, message)
    await clear_reactions(mutation, message)
    if is_streaming(message) and (draft := await mutation.get(DRAFTS, (scope.id, message.id))):
        await discard_draft(mutation, draft)
    if extras_of(message).changed_at is not None:
        message.edited_at = last_edit(message, extras_of(message))
    before, message.extras = message.body or "", None
    entry = _replace_body(mutation, message, None, actor_id)
    await telling.tell_of_edit(mutation, message, before, entry)
    if scope.parent_scope_id and scope.parent_message_id:
        root = await stored_root(mutation, scope.parent_scope_id, scope.parent_message_id)
        root.reply_count -= 1
        mutation.revise_message(root, actor_id)


async def delete_message(
    store: Store, member: authz.Member, scope_id: str, message_id: str
) -> rows.ScopeMessage:
    while True:
        try:
            return await store.commit(Delete(scope_id, member, message_id))
        except newest_undeleted.LongWalk as long:
            await newest_undeleted.add_shortcuts(store.q, long.walk)


def revise_unedited(
    mutation: Mutation,
    message: rows.ScopeMessage,
    extras: Extras,
    actor_id: str,
    body: str | None = None,
) -> rows.ScopeActivityEvent:
    """Save a new state or decision. It is logged as an edit, so that replay and search treat it as
    one, but clients do not see the message as edited."""
    edited_at = last_edit(message, extras)
    entry = _edit(mutation, message, (message.body or "") if body is None else body, actor_id)
    message.extras = encode_extras(
        replace(extras, changed_at=message.edited_at, edited_at=edited_at)
    )
    return entry


def _edit(
    mutation: Mutation, message: rows.ScopeMessage, body: str, actor_id: str
) -> rows.ScopeActivityEvent:
    # Readers tell the last edit from the scope's other entries by its time.
    entry = _replace_body(mutation, message, body, actor_id)
    message.edited_at = entry.created_at = max(mutation.now, (message.edited_at or 0) + 1)
    return entry


def _replace_body(
    mutation: Mutation, message: rows.ScopeMessage, body: str | None, actor_id: str
) -> rows.ScopeActivityEvent:
    message.first_body_digest = message.first_body_digest or body_digest(message.body or "")
    was_long, message.body = is_long(message), body
    if was_long and not is_long(message):
        mutation.pending(UnusedSummaries).places.add((message.scope_id, message.seq))
    return mutation.revise_message(message, actor_id, body_changed=True)
