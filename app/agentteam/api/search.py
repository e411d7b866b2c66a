from agentteam.api.operations import Operations, W
from agentteam.im import authz
from agentteam.services import Services
from agentteam.wire.search import SearchPage, SearchQuery

operations = Operations("Search")


@operations.add("GET", W + "/search")
async def search(im: Services, member: authz.Member, query: SearchQuery) -> SearchPage:
    """Find messages that the caller may see.

    Text results come newest first, and semantic ones nearest first. Follow `nextCursor` with the
    same query until it is null: a short page does not mean the end.
    """
    return await im.search.find(member, query)


@operations.add("GET", W + "/agent-runtime/search")
async def agent_search(im: Services, member: authz.Member, query: SearchQuery) -> SearchPage:
    """Find messages, as an agent.

    The same search, behind the daemon's version gate.
    """
    return await im.search.find(member, query)
