"""HTTP with the retries that a good client makes."""

import asyncio
import random
from collections.abc import AsyncIterator, Sequence
from time import monotonic
from typing import Any, NamedTuple
from urllib.parse import quote

import msgspec

from chaos.errors import RunFailed
from chaos.history import Recorder, Retry, Surprise
from testkit.client import RawClient

PATIENCE_SECONDS = 180
RETRYABLE = (429, 503)
FIRST_PAUSE_SECONDS = 0.1
LONGEST_PAUSE_SECONDS = 2.0
_encode = msgspec.json.Encoder().encode


class Answer(NamedTuple):
    status: int
    content: bytes
    retried: bool
    asked_at: float
    """When the attempt that was answered began."""
    port: int

    def json(self) -> Any:
        return msgspec.json.decode(self.content)

    @property
    def refusal(self) -> str:
        return "" if self.status < 300 else str(self.json()["error"]["code"])


class Client:
    """A first attempt goes to the `port` that is named, or to any; a retry goes to any."""

    def __init__(self, ports: Sequence[int], history: Recorder, rng: random.Random) -> None:
        self.ports, self.history, self.rng = ports, history, rng
        self._servers = {port: RawClient(port) for port in ports}

    async def pause(self, failures: int, retry_after: float = 0) -> None:
        longest = min(LONGEST_PAUSE_SECONDS, FIRST_PAUSE_SECONDS * 2 ** min(failures, 10))
        await asyncio.sleep(retry_after + self.rng.uniform(0, max(longest, retry_after)))

    async def request(
        self, token: str, method: str, path: str, body: object = None, port: int | None = None
    ) -> Answer:
        """A body of bytes is sent as it is."""
        content = body if isinstance(body, bytes) else b"" if body is None else _encode(body)
        failures = 0
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                while True:
                    asked_at = monotonic()
                    if failures or port is None:
                        port = self.rng.choice(self.ports)
                    status, retry_after, answer = await self._try(
                        port, method, path, token, content
                    )
                    if 0 < status < 500 and status not in RETRYABLE:
                        return Answer(status, answer, failures > 0, asked_at, port)
                    self.history.add(Retry(status, monotonic()))
                    if status and not (status in RETRYABLE and retry_after):
                        self.history.add(Surprise(f"{method} {path}: {status} {answer!r}"))
                    await self.pause(failures, retry_after)
                    failures += 1
        except TimeoutError:
            raise RunFailed(f"{method} {path} got nowhere in {PATIENCE_SECONDS} s") from None

    async def call(self, token: str, method: str, path: str, body: object = None) -> Any:
        """The JSON of a request that must succeed."""
        answer = await self.request(token, method, path, body)
        if answer.status >= 300:
            raise RunFailed(f"{method} {path}: {answer.status} {answer.content!r}")
        return answer.json()

    async def pages(self, token: str, path: str) -> AsyncIterator[Any]:
        """The path has a query already."""
        page = await self.call(token, "GET", path)
        yield page
        while cursor := page["nextCursor"]:
            yield (page := await self.call(token, "GET", f"{path}&cursor={quote(cursor)}"))

    async def _try(
        self, port: int, method: str, path: str, token: str, content: bytes
    ) -> tuple[int, float, bytes]:
        """The status (0 if there was no answer), `Retry-After` and the content."""
        try:
            reply = await self._servers[port].request(method, path, token, content)
        except (OSError, EOFError):
            return 0, 0, b""
        return reply.status, float(reply.headers.get(b"retry-after", 0)), reply.content

    def close(self) -> None:
        for server in self._servers.values():
            server.close()
