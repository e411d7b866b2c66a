from collections.abc import Awaitable, Callable, Collection
from typing import TYPE_CHECKING

from agentteam.backfills import Backfill
from agentteam.errors import BadRequest
from agentteam.im import authz
from agentteam.im.commit.store import Store
from agentteam.search.embedding_off import EmbeddingOff
from agentteam.search.indexer import Indexer
from agentteam.search.request import SearchRequest, find_text
from agentteam.search.scrubber import Scrubber
from agentteam.settings import Settings
from agentteam.wire.search import SearchPage, SearchQuery

if TYPE_CHECKING:
    from agentteam.search.semantic import Semantic

SKETCHES_SINCE = 14


class Search:
    """Answers queries, and owns the background jobs that index, scrub and embed."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self.indexer = Indexer(store)
        self.scrubber = Scrubber(store)
        self.indexer.listeners.append(self.scrubber)
        self._semantic: Semantic | None = None
        if settings.embedding_model:
            from agentteam.search import semantic  # needs the optional extra

            self._semantic = semantic.Semantic(store, settings)
        self.indexer.listeners.append(self._semantic.embedder if self._semantic else EmbeddingOff())

    def backfills(self) -> list[Backfill]:
        if self._semantic is None:
            return []
        embedder = self._semantic.embedder
        return [Backfill(embedder.backfill_name, SKETCHES_SINCE, embedder.backfill)]

    def background_steps(self) -> list[Callable[[], Awaitable[None]]]:
        embedding = [self._semantic.step] if self._semantic else []
        return [self.indexer.step, self.scrubber.step, *embedding]

    async def sweep(self) -> None:
        """Scrub whatever has been edited or deleted so far, without the usual delay."""
        await self.indexer.index_edits()
        await self.scrubber.sweep()

    async def scrub_now(self, scope_ids: Collection[str]) -> bool:
        """A bounded step of that, for some scopes. Returns whether it has done all."""
        scopes = await self._store.scopes.read(self._store.q, scope_ids)
        return await self.indexer.catch_up(scopes) and await self.scrubber.catch_up(scopes)

    async def find(self, member: authz.Member, query: SearchQuery) -> SearchPage:
        request = await SearchRequest.open(self._store, member, query)
        if query.mode == "text":
            return await find_text(request)
        if self._semantic is None:
            raise BadRequest(
                "semantic search is off on this server: its operator must install "
                "the `semantic` extra and set AGENTTEAM_EMBEDDING_MODEL",
                "semantic_search_off",
            )
        return await self._semantic.find(request)
