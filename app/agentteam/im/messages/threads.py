"""Threads: scopes that hang under a message and show a badge on it."""

from functools import partial

from agentteam.clock import moment
from agentteam.errors import BadRequest, Conflict, NotFound
from agentteam.ids import thread_id_of
from agentteam.im import authz
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.store import Store
from agentteam.im.messages.dms import require_people, send_to_dm, write_message
from agentteam.im.messages.history import find_message, page_of, read_message
from agentteam.im.messages.pending import PendingMessage, SendResult, mentions
from agentteam.im.scopes.roster import change_roster
from agentteam.storage import rows
from agentteam.wire.requests import HistoryQuery, SendMessage
from agentteam.wire.responses import ThreadPage


async def read_thread(
    store: Store, member: authz.Member, scope_id: str, message_id: str, query: HistoryQuery
) -> ThreadPage:
    root = await read_message(store, member, scope_id, message_id)
    if root.last_reply_at is None:
        return ThreadPage([], False, None, 0, None)
    thread = (await store.visible(member, thread_id_of(scope_id, message_id))).scope
    page = await page_of(store.q, thread.id, thread.latest_seq, query)
    last_reply_at = moment(root.last_reply_at)
    return ThreadPage(page.messages, page.has_more, thread.id, root.reply_count, last_reply_at)


async def reply_to(
    store: Store, author: authz.Member, scope_id: str, message_id: str, request: SendMessage
) -> SendResult:
    """Locks the parent, the thread, then new followers' memberships. Followers get
    `message.created`, and the parent's members `message.updated` for the root."""
    pending = PendingMessage(author, thread_id_of(scope_id, message_id), request)
    return await write_message(store, author, partial(_reply, pending, scope_id, message_id))


async def send_unbatched(store: Store, pending: PendingMessage) -> SendResult:
    scope = (await store.visible(pending.author, pending.scope_id)).scope
    if scope.parent_scope_id is None or scope.parent_message_id is None:
        write = partial(send_to_dm, pending)
    else:
        write = partial(_reply, pending, scope.parent_scope_id, scope.parent_message_id)
    return await write_message(store, pending.author, write)


async def _reply(
    pending: PendingMessage, scope_id: str, message_id: str, mutation: Mutation
) -> SendResult:
    author = pending.author
    parent = authz.require_writable(author, await mutation.lock_visible(author, scope_id)).scope
    if parent.type == "thread":
        raise BadRequest("a reply cannot have a thread of its own")
    root = await find_message(mutation.q, scope_id, message_id)
    followers = {author.id, *mentions(pending.body)}
    if root.last_reply_at is None:
        if root.body is None:
            raise Conflict("the message is deleted", "message_deleted")
        await _add_thread(mutation, pending, root)
        followers |= mentions(root.body)
    await mutation.lock([pending.scope_id])
    thread = mutation.locked[pending.scope_id]
    if (thread.parent_scope_id, thread.parent_message_id) != (scope_id, message_id):
        raise NotFound("thread")
    if first := await mutation.q.message_list_by_ids(keys=[(thread.id, pending.id)]):
        return pending.repeat_of(first[0], thread)
    await require_people(mutation, parent)
    followed = (await mutation.lock_membership(root.author_member_id, thread.id)).membership
    if followed is None or followed.state != "left":
        followers.add(root.author_member_id)
    await change_roster(mutation, thread, author.id, add=followers)
    stored = pending.append(mutation, thread)
    root.last_reply_at = stored.message.created_at
    root.reply_count += 1
    await mutation.revise_message(root, author.id)
    return stored


async def _add_thread(mutation: Mutation, reply: PendingMessage, root: rows.ScopeMessage) -> None:
    await mutation.q.scope_insert(
        id=reply.scope_id,
        workspace_id=root.workspace_id,
        type="thread",
        visibility="private",
        name=None,
        topic=None,
        dm_member_ids=None,
        parent_scope_id=root.scope_id,
        parent_message_id=root.id,
        created_by=reply.author.id,
        created_at=mutation.now,
    )
