"""Where embeddings are kept and ranked: in a VECTOR column on TiDB, and by numpy on MySQL."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tidb_vector.utils import decode_vector, encode_vector

from agentteam.batching import chunks
from agentteam.im.messages.history import MessageKey
from agentteam.im.messages.posting import body_digest
from agentteam.storage import AsyncQuerier, rows

VECTORS_AT_ONCE = 500

Vector = NDArray[np.float32]
"""Of length 1."""


class Neighbour(NamedTuple):
    distance: float
    scope_id: str
    seq: int
    body_digest: str


class Vectors:
    def __init__(self, q: AsyncQuerier, model_id: str, *, in_tidb: bool) -> None:
        self._q, self._model_id, self._in_tidb = q, model_id, in_tidb

    async def save(
        self, q: AsyncQuerier, embedded: Sequence[tuple[rows.ScopeMessage, Vector]]
    ) -> None:
        labelled = [
            ((m.scope_id, m.seq, self._model_id, body_digest(m.body or "")), v) for m, v in embedded
        ]
        if self._in_tidb:
            await q.vector_save([rows.SearchVector(*k, encode_vector(v)) for k, v in labelled])
        else:
            await q.embedding_save(
                [rows.SearchEmbedding(*k, v.astype("<f4").tobytes()) for k, v in labelled]
            )

    async def delete(self, q: AsyncQuerier, scope_id: str, seqs: Sequence[int]) -> None:
        delete = q.vector_delete if self._in_tidb else q.embedding_delete
        await delete(scope_id=scope_id, seqs=seqs)

    async def current(self, messages: Sequence[rows.ScopeMessage]) -> dict[int, Vector]:
        """By `seq`, the stored embeddings that this model made of these messages as they are."""
        places = [(m.scope_id, m.seq) for m in messages]
        wanted = {(m.seq, self._model_id, body_digest(m.body or "")) for m in messages}
        if self._in_tidb:
            return {
                r.seq: decode_vector(r.embedding)
                for r in await self._q.vector_list(places=places)
                if (r.seq, r.model, r.body_digest) in wanted
            }
        return {
            r.seq: np.frombuffer(r.embedding, "<f4")
            for r in await self._q.embedding_list(places=places)
            if (r.seq, r.model, r.body_digest) in wanted
        }

    async def rank(self, target: Vector, candidates: Sequence[MessageKey]) -> list[Neighbour]:
        """Those that have an embedding, nearest first."""
        found: list[Neighbour] = []
        for places in chunks(candidates, VECTORS_AT_ONCE):
            if self._in_tidb:
                measured = await self._q.vector_list_distances(
                    target=encode_vector(target),
                    places=places,
                    model=self._model_id,
                    dimension=len(target),
                )
                found += [Neighbour(r.distance, r.scope_id, r.seq, r.body_digest) for r in measured]
            else:
                found += await self._measure(target, places)
        return sorted(found)

    async def _measure(self, target: Vector, places: list[MessageKey]) -> list[Neighbour]:
        stored = [
            r
            for r in await self._q.embedding_list(places=places)
            if r.model == self._model_id and len(r.embedding) == target.nbytes
        ]
        matrix = np.frombuffer(b"".join([r.embedding for r in stored]), "<f4")
        # Summed row by row, so that equal texts tie wherever they stand in the matrix.
        distances = 1 - (matrix.reshape(len(stored), len(target)) * target).sum(axis=1)
        return [
            Neighbour(distance, r.scope_id, r.seq, r.body_digest)
            for r, distance in zip(stored, distances.tolist(), strict=True)
        ]
