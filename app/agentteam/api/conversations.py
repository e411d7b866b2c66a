from contextlib import nullcontext
from typing import Annotated

from fastapi import APIRouter

from agentteam.api.admission import Admission
from agentteam.api.routing import BULK, AnyMember, MsgspecRoute, SendingMember, W
from agentteam.im import conversations, read_state
from agentteam.im.commit.store import Store
from agentteam.im.events.streams import Streams
from agentteam.im.messages.mention_list import MentionList
from agentteam.wire.models import Conversation
from agentteam.wire.requests import ChangeConversation, ConversationsQuery, MarkRead, PageQuery
from agentteam.wire.responses import ConversationPage, Done, MentionPage, ReadStates

router = APIRouter(route_class=MsgspecRoute, tags=["Conversations"])
CONVERSATION = W + "/conversations/{conversationId}"


@router.get(W + "/conversations")
async def list_conversations(
    store: Store, streams: Streams, member: AnyMember, query: ConversationsQuery
) -> ConversationPage:
    """List the caller's conversations: pinned first, then the most recent."""
    return await conversations.list_conversations(store, streams, member, query)


@router.get(CONVERSATION)
async def get_conversation(store: Store, member: AnyMember, conversation_id: str) -> Conversation:
    """One conversation."""
    return await conversations.read_conversation(store, member, conversation_id)


@router.patch(CONVERSATION)
async def change_conversation(
    store: Store, member: AnyMember, conversation_id: str, body: ChangeConversation
) -> Conversation:
    """Pin or archive a conversation, for the caller alone."""
    return await conversations.change_conversation(store, member, conversation_id, body)


@router.get(W + "/mentions")
async def list_mentions(mentions: MentionList, member: AnyMember, query: PageQuery) -> MentionPage:
    """List the messages that mention the caller, newest first."""
    return await mentions.page(member, query)


@router.post(W + "/read")
async def mark_read(
    store: Store, admission: Admission, member: SendingMember, body: MarkRead
) -> ReadStates:
    """Mark scopes read.

    A position never moves back or past the tail. No `activitySeq` means its tail.
    """
    caller = member.user_id or member.id
    async with admission.turn(BULK, caller, "") if len(body.targets) > 1 else nullcontext():
        return await read_state.mark_read(store, member, body.targets)


@router.post(W + "/read-all")
async def mark_all_read(store: Store, member: Annotated[AnyMember, BULK]) -> Done:
    """Mark every joined scope read."""
    await read_state.mark_all_read(store, member)
    return Done()
