from fastapi import APIRouter

from agentteam.api.responses import JsonResponse
from agentteam.api.routing import ALSO_200, AnyMember, MsgspecRoute, SendingMember, W
from agentteam.im.commit.store import Store
from agentteam.im.messages import editing, history, reactions, reactors, sending, threads
from agentteam.im.messages.posting import SendResult
from agentteam.im.views import message_view
from agentteam.wire.requests import EditMessage, HistoryQuery, React, SendMessage, clean_reaction
from agentteam.wire.responses import (
    MessageAnswer,
    MessagePage,
    Reactions,
    Reactors,
    ReceivedReactions,
    ScopeTail,
    Sent,
    ThreadPage,
)

router = APIRouter(route_class=MsgspecRoute, tags=["Messages"])
MESSAGES = W + "/scopes/{scopeId}/messages"
MESSAGE = MESSAGES + "/{messageId}"


def sent(stored: SendResult) -> JsonResponse:
    message = stored.message
    content = Sent(message_view(message), ScopeTail(message.scope_id, stored.last_seq))
    if stored.not_in_scope:
        content.not_in_scope = stored.not_in_scope
    return JsonResponse(content, 201 if stored.is_new else 200)


@router.post(MESSAGES, status_code=201, responses=ALSO_200, response_model=Sent)
async def send_message(
    store: Store, member: SendingMember, scope_id: str, body: SendMessage
) -> JsonResponse:
    """Send a message.

    A repeat of the same `clientMessageId` is a 200 with the first message as it is now, or a 409
    if the body differs from the one first sent.
    """
    return sent(await sending.send(store, member, scope_id, body))


@router.get(MESSAGES)
async def list_messages(
    store: Store, member: AnyMember, scope_id: str, query: HistoryQuery
) -> MessagePage:
    """A page of history, ascending by `seq`.

    With neither bound, the newest page. `hasMore` looks in the direction of paging.
    """
    return await history.read_history(store, member, scope_id, query)


@router.get(MESSAGE)
async def get_message(
    store: Store, member: AnyMember, scope_id: str, message_id: str
) -> MessageAnswer:
    """One message."""
    message = await history.read_message(store, member, scope_id, message_id)
    return MessageAnswer(message_view(message))


@router.patch(MESSAGE)
async def edit_message(
    store: Store, member: SendingMember, scope_id: str, message_id: str, body: EditMessage
) -> MessageAnswer:
    """Edit one's own message."""
    message = await store.commit(editing.Edit(scope_id, member, message_id, body.body))
    return MessageAnswer(message_view(message))


@router.delete(MESSAGE)
async def delete_message(
    store: Store, member: AnyMember, scope_id: str, message_id: str
) -> MessageAnswer:
    """Delete a message.

    For its author and admins. It keeps its `seq` and its thread, and loses its body and reactions.
    """
    message = await editing.delete_message(store, member, scope_id, message_id)
    return MessageAnswer(message_view(message))


@router.get(MESSAGE + "/thread")
async def get_thread(
    store: Store, member: AnyMember, scope_id: str, message_id: str, query: HistoryQuery
) -> ThreadPage:
    """A page of the replies to a message."""
    return await threads.read_thread(store, member, scope_id, message_id, query)


@router.post(MESSAGE + "/thread", status_code=201, responses=ALSO_200, response_model=Sent)
async def send_reply(
    store: Store, member: SendingMember, scope_id: str, message_id: str, body: SendMessage
) -> JsonResponse:
    """Reply to a message.

    The first reply creates the thread's scope. Repeats are handled as for a send.
    """
    return sent(await sending.send(store, member, scope_id, body, message_id))


@router.get(MESSAGE + "/reactions")
async def get_reactions(
    store: Store, member: AnyMember, scope_id: str, message_id: str
) -> Reactions:
    """A message's reactions, and which are the caller's."""
    return await reactions.read_reactions(store, member, scope_id, message_id)


@router.get(MESSAGE + "/reactors")
async def get_reactors(store: Store, member: AnyMember, scope_id: str, message_id: str) -> Reactors:
    """Who gave each reaction, for up to 200 of a message's."""
    return await reactors.read_reactors(store, member, scope_id, message_id)


@router.get(W + "/scopes/{scopeId}/received-reactions")
async def get_received_reactions(
    store: Store, member: AnyMember, scope_id: str
) -> ReceivedReactions:
    """The 20 newest reactions by others to the caller's messages."""
    return await reactors.read_received(store, member, scope_id)


@router.post(MESSAGE + "/reactions")
async def add_reaction(
    store: Store, member: SendingMember, scope_id: str, message_id: str, body: React
) -> Reactions:
    """React to a message. A repeat changes nothing."""
    return await reactions.set_reaction(store, member, scope_id, message_id, body.reaction, on=True)


@router.delete(MESSAGE + "/reactions/{reaction:path}")
async def remove_reaction(
    store: Store, member: SendingMember, scope_id: str, message_id: str, reaction: str
) -> Reactions:
    """Take a reaction back. A repeat changes nothing."""
    return await reactions.set_reaction(
        store, member, scope_id, message_id, clean_reaction(reaction), on=False
    )
