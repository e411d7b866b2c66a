"""Search as the rest of the server sees it."""

from collections.abc import Awaitable, Callable

from app.errors import BadRequest
from app.im import authz
from app.im.search.finding import Finder, find_text
from app.im.search.indexer import Indexer
from app.im.store import Store
from app.settings import Settings
from app.wire.search import SearchPage, SearchQuery


class Search:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self.indexer = Indexer(store)

    def background_steps(self) -> list[Callable[[], Awaitable[None]]]:
        return [self.indexer.step]

    async def find(self, member: authz.Member, query: SearchQuery) -> SearchPage:
        finder = Finder(self._store, member, query)
        if query.mode == "text":
            return await find_text(finder)
        raise BadRequest(
            "semantic search is off: set AGENTTEAM_EMBEDDING_MODEL", "semantic_search_off"
        )
