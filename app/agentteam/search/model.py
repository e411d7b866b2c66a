"""The embedding model, wherever it runs: in this process, or behind an endpoint."""

from typing import Protocol

import numpy as np
import structlog
from numpy.typing import ArrayLike

from agentteam.errors import Unavailable
from agentteam.search.vectors import Vector
from agentteam.settings import Settings

MAX_CHARACTERS = 4_000
"""More than a small model reads; the rest would only be taken apart and dropped."""

log = structlog.get_logger()


class Encoder(Protocol):
    async def open(self) -> None: ...

    async def encode(self, texts: list[str], *, are_queries: bool) -> ArrayLike:
        """One row for each text."""


class Model:
    def __init__(self, settings: Settings) -> None:
        assert settings.embedding_model is not None
        self._name = settings.embedding_model
        self._encoder: Encoder
        if settings.embedding_url:
            from agentteam.search.model_endpoint import Endpoint

            self._encoder = Endpoint(self._name, settings.embedding_url, settings.embedding_api_key)
        else:
            from agentteam.search.model_local import LocalModel

            self._encoder = LocalModel(self._name, settings.embedding_onnx_file)
        self._dimension = 0
        self._excuse = "the embedding model is still loading; try again"

    async def load(self) -> None:
        """If this fails, `embed` says so."""
        if not self._dimension:
            try:
                await self._encoder.open()
                self._dimension = (await self._encode(["hello"], are_queries=False)).shape[1]
            except Exception as error:
                log.error("embedding_model_failed", model=self._name, cause=str(error))
                self._excuse = (
                    "the model in AGENTTEAM_EMBEDDING_MODEL could not be loaded; "
                    "the server's log has the cause"
                )

    async def embed(self, texts: list[str], *, are_queries: bool = False) -> list[Vector]:
        if not self._dimension:
            raise Unavailable(self._excuse, "model_unavailable")
        try:
            return list(await self._encode(texts, are_queries=are_queries)) if texts else []
        except Exception as error:
            log.warning("embedding_failed", model=self._name, cause=str(error))
            raise Unavailable(
                "the embedding model failed; the server's log has the cause", "model_unavailable"
            ) from None

    async def _encode(self, texts: list[str], *, are_queries: bool) -> Vector:
        starts = [text.strip()[:MAX_CHARACTERS] for text in texts]
        found = np.array(await self._encoder.encode(starts, are_queries=are_queries), np.float32)
        if found.shape != (len(texts), self._dimension or found.shape[-1]):
            raise ValueError(f"{len(texts)} texts gave embeddings of the shape {found.shape}")
        lengths = np.linalg.norm(found, axis=1, keepdims=True)
        if not (np.isfinite(lengths).all() and lengths.all()):
            raise ValueError("an embedding is zero or not finite")
        return np.asarray(found / lengths, np.float32)
