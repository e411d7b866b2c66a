from fastapi import APIRouter

from agentteam.api.messages import MESSAGE
from agentteam.api.routing import MsgspecRoute, SendingMember
from agentteam.im.commit.store import Store
from agentteam.im.messages.approvals import Choose
from agentteam.im.messages.streaming import Append, Finish, Stop
from agentteam.im.views import message_view
from agentteam.wire.answers import Appended, AppendText, ChooseAction, FinishMessage
from agentteam.wire.responses import MessageAnswer

router = APIRouter(route_class=MsgspecRoute, tags=["Streamed answers and actions"])


@router.post(MESSAGE + "/append")
async def append_text(
    store: Store, member: SendingMember, scope_id: str, message_id: str, body: AppendText
) -> Appended:
    """Add text to one's own streaming message.

    A repeat changes nothing. A gap, or other text at that place, is a 409 `offset_mismatch`. After
    the end it is a 409 `message_finished`.
    """
    append = Append(scope_id, member, message_id, body.offset, body.text)
    return Appended(await store.commit(append))


@router.post(MESSAGE + "/finish")
async def finish_message(
    store: Store, member: SendingMember, scope_id: str, message_id: str, body: FinishMessage
) -> MessageAnswer:
    """End one's own streaming message.

    A repeat changes nothing. If it has ended otherwise, that is a 409 `message_finished`; but one
    that failed by silence can still be given a whole `body`.
    """
    finish = Finish(scope_id, member, message_id, body.state, body.body)
    return MessageAnswer(message_view(await store.commit(finish)))


@router.post(MESSAGE + "/stop")
async def stop_message(
    store: Store, member: SendingMember, scope_id: str, message_id: str
) -> MessageAnswer:
    """Stop a streaming message.

    For anyone who may write there. It keeps the text so far.
    """
    return MessageAnswer(message_view(await store.commit(Stop(scope_id, member, message_id))))


@router.post(MESSAGE + "/actions")
async def choose_action(
    store: Store, member: SendingMember, scope_id: str, message_id: str, body: ChooseAction
) -> MessageAnswer:
    """Choose one of a message's actions.

    For people only. The first choice stands, and any other is a 409 `already_decided`.
    """
    choice = Choose(scope_id, member, message_id, body.action_id)
    return MessageAnswer(message_view(await store.commit(choice)))
