from agentteam.api.operations import Operations, W
from agentteam.im import authz, conversations, read_state
from agentteam.services import Services
from agentteam.wire.models import Conversation
from agentteam.wire.requests import ChangeConversation, ConversationsQuery, MarkRead
from agentteam.wire.responses import ConversationPage, Done, ReadStates

operations = Operations("Conversations")
CONVERSATION = W + "/conversations/{conversationId}"


@operations.add("GET", W + "/conversations")
async def list_conversations(
    im: Services, member: authz.Member, query: ConversationsQuery
) -> ConversationPage:
    """List the caller's conversations: pinned first, then the most recent."""
    return await conversations.list_conversations(im.store, im.streams, member, query)


@operations.add("GET", CONVERSATION)
async def get_conversation(
    im: Services, member: authz.Member, conversation_id: str
) -> Conversation:
    """One conversation."""
    return await conversations.read_conversation(im.store, member, conversation_id)


@operations.add("PATCH", CONVERSATION)
async def change_conversation(
    im: Services, member: authz.Member, conversation_id: str, body: ChangeConversation
) -> Conversation:
    """Pin or archive a conversation, for the caller alone."""
    return await conversations.change_conversation(im.store, member, conversation_id, body)


@operations.add("POST", W + "/read", is_bulk=True)
async def mark_read(im: Services, member: authz.Member, body: MarkRead) -> ReadStates:
    """Mark scopes read.

    A position never moves back or past the tail. No `activitySeq` means its tail.
    """
    return await read_state.mark_read(im.store, member, body.targets)


@operations.add("POST", W + "/read-all", is_bulk=True)
async def mark_all_read(im: Services, member: authz.Member) -> Done:
    """Mark every joined scope read."""
    await read_state.mark_all_read(im.store, member)
    return Done()
