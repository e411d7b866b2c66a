"""The embedding model. It loads and runs on one thread of its own, never on the event loop."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import structlog

from agentteam.errors import Unavailable
from agentteam.search.vectors import Vector

MAX_CHARACTERS = 4_000
"""More than a small model reads; the rest would only be taken apart and dropped."""

log = structlog.get_logger()


class Model:
    def __init__(self, name: str) -> None:
        self._name = name
        self._thread = ThreadPoolExecutor(1, "embedding")
        self._loaded: Any = None
        self._excuse = "the embedding model is still loading; try again"

    async def load(self) -> bool:
        """Returns whether it is ready."""
        if self._loaded is None:
            try:
                self._loaded = await asyncio.wrap_future(self._thread.submit(self._load))
            except Exception as error:
                log.error("embedding_model_failed", model=self._name, cause=str(error))
                self._excuse = (
                    "the model in AGENTTEAM_EMBEDDING_MODEL could not be loaded; "
                    "the server's log has the cause"
                )
        return self._loaded is not None

    def _load(self) -> Any:
        from sentence_transformers import SentenceTransformer  # takes seconds

        return SentenceTransformer(self._name)

    async def embed(self, texts: list[str], *, are_queries: bool = False) -> list[Vector]:
        if self._loaded is None:
            raise Unavailable(self._excuse, "model_unavailable")
        work = self._thread.submit(
            self._loaded.encode_query if are_queries else self._loaded.encode_document,
            [text[:MAX_CHARACTERS] for text in texts],
            normalize_embeddings=True,
            show_progress_bar=False,
        )
        return list(await asyncio.wrap_future(work))
