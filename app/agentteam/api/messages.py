from agentteam.api.operations import Access, Operations, W, WithStatus
from agentteam.im import authz
from agentteam.im.messages import editing, history, reactions, threads
from agentteam.im.messages.pending import SendResult
from agentteam.im.views import message_view
from agentteam.services import Services
from agentteam.wire.requests import EditMessage, HistoryQuery, React, SendMessage, clean_reaction
from agentteam.wire.responses import (
    MessageAnswer,
    MessagePage,
    Reactions,
    ScopeTail,
    Sent,
    ThreadPage,
)

operations = Operations("Messages")
MESSAGES = W + "/scopes/{scopeId}/messages"
MESSAGE = MESSAGES + "/{messageId}"


def sent(stored: SendResult) -> WithStatus:
    message = stored.message
    content = Sent(message_view(message), ScopeTail(message.scope_id, stored.last_seq))
    return WithStatus(201 if stored.is_new else 200, content)


@operations.add("POST", MESSAGES, Access.SENDER, statuses=(201, 200), answers=Sent)
async def send_message(
    im: Services, member: authz.Member, scope_id: str, body: SendMessage
) -> WithStatus:
    """Send a message.

    A repeat of the same `clientMessageId` is a 200 with the first message as it is now, or a 409
    if the body differs from the one first sent.
    """
    return sent(await im.sender.send(member, scope_id, body))


@operations.add("GET", MESSAGES)
async def list_messages(
    im: Services, member: authz.Member, scope_id: str, query: HistoryQuery
) -> MessagePage:
    """A page of history, ascending by `seq`.

    With neither bound, the newest page. `hasMore` looks in the direction of paging.
    """
    return await history.read_history(im.store, member, scope_id, query)


@operations.add("GET", MESSAGE)
async def get_message(
    im: Services, member: authz.Member, scope_id: str, message_id: str
) -> MessageAnswer:
    """One message."""
    message = await history.read_message(im.store, member, scope_id, message_id)
    return MessageAnswer(message_view(message))


@operations.add("PATCH", MESSAGE)
async def edit_message(
    im: Services, member: authz.Member, scope_id: str, message_id: str, body: EditMessage
) -> MessageAnswer:
    """Edit one's own message."""
    message = await editing.edit_message(im.store, member, scope_id, message_id, body.body)
    return MessageAnswer(message_view(message))


@operations.add("DELETE", MESSAGE)
async def delete_message(
    im: Services, member: authz.Member, scope_id: str, message_id: str
) -> MessageAnswer:
    """Delete a message.

    For its author and admins. It keeps its `seq` and its thread, and loses its body and reactions.
    """
    message = await editing.delete_message(im.store, member, scope_id, message_id)
    return MessageAnswer(message_view(message))


@operations.add("GET", MESSAGE + "/thread")
async def get_thread(
    im: Services, member: authz.Member, scope_id: str, message_id: str, query: HistoryQuery
) -> ThreadPage:
    """A page of the replies to a message."""
    return await threads.read_thread(im.store, member, scope_id, message_id, query)


@operations.add("POST", MESSAGE + "/thread", statuses=(201, 200), answers=Sent)
async def send_reply(
    im: Services, member: authz.Member, scope_id: str, message_id: str, body: SendMessage
) -> WithStatus:
    """Reply to a message.

    The first reply creates the thread's scope. Repeats are handled as for a send.
    """
    return sent(await threads.reply_to(im.store, member, scope_id, message_id, body))


@operations.add("GET", MESSAGE + "/reactions")
async def get_reactions(
    im: Services, member: authz.Member, scope_id: str, message_id: str
) -> Reactions:
    """A message's reactions, and which are the caller's."""
    return await reactions.read_reactions(im.store, member, scope_id, message_id)


@operations.add("POST", MESSAGE + "/reactions")
async def add_reaction(
    im: Services, member: authz.Member, scope_id: str, message_id: str, body: React
) -> Reactions:
    """React to a message. A repeat changes nothing."""
    return await reactions.set_reaction(
        im.store, member, scope_id, message_id, body.reaction, on=True
    )


@operations.add("DELETE", MESSAGE + "/reactions/{reaction:path}")
async def remove_reaction(
    im: Services, member: authz.Member, scope_id: str, message_id: str, reaction: str
) -> Reactions:
    """Take a reaction back. A repeat changes nothing."""
    return await reactions.set_reaction(
        im.store, member, scope_id, message_id, clean_reaction(reaction), on=False
    )
