"""Sketches: 512 bits of each embedding, from which its distance to a query can be estimated.

As in RaBitQ (Gao and Long, 2024), an embedding is centred and rotated, and the sign of each
coordinate is kept, with its distance from the centre. Nothing is trained on messages, so a sketch
depends on its own message alone. The estimates only choose a shortlist, which is ranked exactly.
"""

import hashlib
import zlib
from collections.abc import AsyncIterator, Sequence

import numpy as np
from numpy.typing import NDArray

from agentteam.im.messages.history import MessageKey
from agentteam.limits.pacing import Pacer
from agentteam.search.content import HAS_FILE, HAS_LINK, features_of
from agentteam.search.query import ParsedQuery
from agentteam.search.sketch_store import SKETCH_BYTES, scope_bytes, scope_id_of
from agentteam.search.vectors import Vector
from agentteam.storage import rows

BITS = 512
QUERY_BITS = 3
"""Of the size of each of a query's coordinates."""
LAYOUT = np.dtype(
    [
        ("scope", "V10"),
        ("seq", "<i8"),
        ("created_at", "<i8"),
        ("author", "<u4"),
        ("features", "<u2"),
        ("radius", "<f4"),
        ("signs", "<u8", BITS // 64),
    ]
)
assert LAYOUT.itemsize == SKETCH_BYTES
FEATURES = {HAS_FILE: 1, HAS_LINK: 2}
SAMPLES = (
    "thanks, that works now",
    "Can anyone help me with this error?",
    "I will be late for the meeting tomorrow",
    "the build failed again after the last merge",
    "What do you want for lunch?",
    "Please review the contract before Friday.",
    "ok",
    "Our customer in Berlin asked for a refund",
    "how do I install the driver on my laptop",
    "haha, that is great news!",
    "Sales grew by 12% in the third quarter",
    "Here is the link to the new design",
    "my daughter is ill, so I am working from home",
    "No, I don't think that is a good idea.",
    "¿Alguien sabe dónde está la llave?",
    "明天下午开会",
)
"""The mean of their embeddings is the centre. Some models put all texts so close together that the
signs would be the same without one. Stored sketches depend on these."""

Sketches = NDArray[np.void]


def _passing(sketches: Sketches, query: ParsedQuery, thread_id: str | None) -> NDArray[np.bool_]:
    times, authors = sketches["created_at"], query.authors
    passing: NDArray[np.bool_] = (times >= query.first) & (times <= query.last)
    if thread_id:
        passing &= sketches["scope"] == np.void(scope_bytes(thread_id))
    if authors.only is not None:
        passing &= np.isin(sketches["author"], list(map(_hash, authors.only)))
    if authors.excluded:
        passing &= ~np.isin(sketches["author"], list(map(_hash, authors.excluded)))
    for feature, is_wanted in query.features.items():
        passing &= (sketches["features"] & FEATURES[feature] != 0) == is_wanted
    return passing


def _hash(text: str) -> int:
    return zlib.crc32(text.encode())


def _rotation(dimension: int) -> Vector:
    """Rows of a Hadamard matrix, with columns negated by a hash: the same on every machine."""
    noise = np.frombuffer(hashlib.shake_128(b"sketch").digest(dimension), np.uint8)
    odd = np.bitwise_count(np.arange(BITS)[:, None] & np.arange(dimension)) + noise
    return np.asarray(np.where(odd & 1, -(BITS**-0.5), BITS**-0.5), np.float32)


def _words(bits: NDArray[np.bool_]) -> NDArray[np.uint64]:
    return np.packbits(bits, axis=-1).view("<u8")


class Sketcher:
    def __init__(self, model_id: str, samples: Sequence[Vector]) -> None:
        """`samples` are the model's embeddings of `SAMPLES`."""
        self._centre = np.mean(samples, axis=0)
        self._rotation = _rotation(len(self._centre))
        self.space = _hash(f"{model_id} {len(self._centre)}")

    def _rotate(self, offsets: Vector) -> Vector:
        # Not `@`, for which BLAS would start threads that then spin.
        return np.asarray(np.einsum("...d,bd->...b", offsets, self._rotation))

    def sketch(self, message: rows.ScopeMessage, vector: Vector) -> bytes:
        offset = vector - self._centre
        fields = (
            scope_bytes(message.scope_id),
            message.seq,
            message.created_at,
            _hash(message.author_member_id),
            sum(FEATURES[feature] for feature in features_of(message)),
            np.linalg.norm(offset),
            _words(self._rotate(offset) > 0),
        )
        return np.array(fields, LAYOUT).tobytes()

    async def shortlist(
        self,
        target: Vector,
        pieces: AsyncIterator[bytes],
        query: ParsedQuery,
        thread_id: str | None,
        count: int,
    ) -> list[MessageKey]:
        """The messages that seem nearest, in that order."""
        estimator, pacer = (
            _Estimator(self._rotate(target - self._centre)),
            Pacer(in_background=True),
        )
        best, distances = np.empty(0, LAYOUT), np.empty(0, np.float32)
        async for piece in pieces:
            sketches = np.frombuffer(piece, LAYOUT)
            estimates, passing = estimator.distances(sketches), _passing(sketches, query, thread_id)
            if len(best) == count:
                passing &= estimates <= distances[-1]
            elif passing.sum() > count:
                passing &= estimates <= np.partition(estimates[passing], count)[count]
            best = np.concatenate([best, sketches[passing]])
            distances = np.concatenate([distances, estimates[passing]])
            # Equal texts tie, and must come in the same order on every page.
            order = np.lexsort((best["scope"], best["seq"], -best["created_at"], distances))[:count]
            best, distances = best[order], distances[order]
            await pacer.yield_if_due()
        found = zip(best["scope"].tolist(), best["seq"].tolist(), strict=True)
        return [(scope_id_of(scope), seq) for scope, seq in found]


class _Estimator:
    """A rotated query in bit planes, so that its product with a sketch is a few counts of bits."""

    def __init__(self, rotated: Vector) -> None:
        step = max(float(np.abs(rotated).max()), 1e-9) / (2**QUERY_BITS - 1)
        sizes = np.rint(np.abs(rotated) / step).astype(np.uint8)
        self._signs = _words(rotated > 0)[:, None]
        self._planes = [_words(sizes >> bit & 1 == 1)[:, None] for bit in range(QUERY_BITS)]
        self._total = np.float32(sizes.sum())
        # The signs of a unit vector, each as 1/sqrt(BITS), have about sqrt(2/pi) of it.
        self._scale = np.float32(step * (np.pi / 2 / BITS) ** 0.5)

    def distances(self, sketches: Sketches) -> Vector:
        """Squared, and less the query's own squared distance from the centre."""
        differing = np.ascontiguousarray(sketches["signs"].T) ^ self._signs
        against = np.zeros(len(sketches), np.uint16)
        for bit, plane in enumerate(self._planes):
            against += np.bitwise_count(differing & plane).sum(axis=0, dtype=np.uint16) << bit
        radii = sketches["radius"]
        return np.asarray(radii * (radii - 2 * self._scale * (self._total - 2 * against)))
