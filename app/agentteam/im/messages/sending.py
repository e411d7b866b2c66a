"""Sending a message or a reply."""

from msgspec.structs import replace

from agentteam.ids import derived_id, new_id, thread_id_of
from agentteam.im import authz
from agentteam.im.commit.store import Store
from agentteam.im.extras import Extras
from agentteam.im.messages.dms import HaveLeft
from agentteam.im.messages.drafts import with_text_so_far
from agentteam.im.messages.posting import Post, SendResult
from agentteam.im.scopes.manage import add_to_dm
from agentteam.wire.requests import SendMessage


async def send(
    store: Store,
    author: authz.Member,
    scope_id: str,
    request: SendMessage,
    root_id: str | None = None,
) -> SendResult:
    """With `root_id`, a reply to that message of the scope."""
    key, target_id = request.client_message_id, scope_id
    if root_id:
        target_id = thread_id_of(scope_id, root_id)
    message_id = new_id("msg") if key is None else derived_id("msg", target_id, author.id, key)
    post = Post(scope_id, author, message_id, request.body, key, root_id, None, request.file_ids)
    if request.streaming or request.actions:
        post.extras = _extras(request)
    return await commit_post(store, post)


async def commit_post(store: Store, post: Post) -> SendResult:
    """In a DM, it first brings back those who have left."""
    while True:
        try:
            sent = await store.commit(post)
            if sent.message.extras and not sent.is_new:
                [sent.message] = await with_text_so_far(store.q, [replace(sent.message)])
            return sent
        except HaveLeft as left:
            await add_to_dm(store, post.author, left.scope_id, left.member_ids)


def _extras(request: SendMessage) -> Extras:
    return Extras(
        state="streaming" if request.streaming else "complete",
        actions=request.actions,
        actor_ids=tuple(sorted(set(request.actor_ids or ()))),
    )
