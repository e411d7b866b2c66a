from fastapi import APIRouter

from agentteam.api.routing import AnyMember, MsgspecRoute, W
from agentteam.search.service import Search
from agentteam.wire.search import SearchPage, SearchQuery

router = APIRouter(route_class=MsgspecRoute, tags=["Search"])


@router.get(W + "/search")
async def search(index: Search, member: AnyMember, query: SearchQuery) -> SearchPage:
    """Find messages that the caller may see.

    Text results come newest first, semantic ones nearest first, and hybrid ones best first by
    words and meaning together. Follow `nextCursor` with the same query until it is null: a short
    page does not mean the end.
    """
    return await index.find(member, query)


@router.get(W + "/agent-runtime/search")
async def agent_search(index: Search, member: AnyMember, query: SearchQuery) -> SearchPage:
    """Find messages, as an agent.

    The same search, behind the daemon's version gate.
    """
    return await index.find(member, query)
