"""What a server without semantic search owes to the day when it is turned on."""

from agentteam.search.backlog import Backlog
from agentteam.storage import AsyncQuerier


class EmbeddingOff:
    """Listens to the indexer. Nobody will embed what it passes, so no backfill is complete."""

    async def queue(self, q: AsyncQuerier, backlogs: list[Backlog]) -> None:
        await q.embedding_backfill_forget(kept_id="")

    def on_committed(self, backlogs: list[Backlog]) -> None:
        pass
