"""Embeddings from a server that speaks OpenAI's `POST /v1/embeddings`."""

import asyncio

import httpx
import msgspec

from agentteam.batching import chunks
from agentteam.tls import client_context

TEXTS_PER_REQUEST = 16
QUERY_SECONDS = 10.0
BATCH_SECONDS = 50.0
KEEP_ALIVE_SECONDS = 30.0
"""So that a search does not wait for a TLS handshake."""
SHORTEST_CUT = 100
_TOO_MUCH = (400, 413, 422)
"""How endpoints refuse too many texts, or a text that is longer than their model reads."""


class _Embedding(msgspec.Struct):
    embedding: list[float]
    index: int = 0


class _Answer(msgspec.Struct):
    data: list[_Embedding]


class Endpoint:
    def __init__(self, model: str, url: str, api_key: str | None) -> None:
        self._model, self._url = model, url
        self._headers = {"Authorization": f"Bearer {api_key}"} if api_key else {}

    async def open(self) -> None:
        self._http = httpx.AsyncClient(
            verify=await asyncio.to_thread(client_context),
            headers=self._headers,
            timeout=None,
            limits=httpx.Limits(max_connections=100, keepalive_expiry=KEEP_ALIVE_SECONDS),
        )

    async def encode(self, texts: list[str], *, are_queries: bool) -> list[list[float]]:
        seconds, found = QUERY_SECONDS if are_queries else BATCH_SECONDS, []
        for some in chunks(texts, TEXTS_PER_REQUEST):
            try:
                async with asyncio.timeout(seconds):
                    found += await self._ask(some)
            except TimeoutError:
                raise OSError(f"the endpoint did not answer in {seconds:g} seconds") from None
            except httpx.HTTPError as error:
                raise OSError(f"the endpoint could not be reached: {error!r}") from None
        return found

    async def _ask(self, texts: list[str]) -> list[list[float]]:
        response = await self._http.post(self._url, json={"model": self._model, "input": texts})
        if response.status_code in _TOO_MUCH:
            if half := len(texts) // 2:
                return await self._ask(texts[:half]) + await self._ask(texts[half:])
            if len(texts[0]) > SHORTEST_CUT:
                return await self._ask([texts[0][: len(texts[0]) // 2]])
        if not response.is_success:
            # Its body stays out of the log: it may quote a message or the key.
            raise OSError(f"the endpoint answered {response.status_code} {response.reason_phrase}")
        try:
            answer = msgspec.json.decode(response.content, type=_Answer)
        except msgspec.DecodeError as error:
            raise ValueError(
                f"the endpoint's answer is not a list of embeddings: {error}"
            ) from None
        return [item.embedding for item in sorted(answer.data, key=lambda item: item.index)]
