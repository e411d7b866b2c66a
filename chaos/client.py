"""HTTP with the retries that a good client makes."""

import asyncio
import random
from collections.abc import Sequence
from time import monotonic
from typing import Any, NamedTuple

import msgspec

from chaos.errors import RunFailed
from chaos.history import Recorder, Retry, Surprise
from testkit.client import RawClient

PATIENCE_SECONDS = 180
RETRYABLE = (429, 503)
FIRST_PAUSE_SECONDS = 0.1
LONGEST_PAUSE_SECONDS = 2.0


class Answer(NamedTuple):
    status: int
    content: bytes
    retried: bool
    asked_at: float
    """When the attempt that was answered began."""

    def json(self) -> Any:
        return msgspec.json.decode(self.content)


class Client:
    """Each attempt goes to any of the servers."""

    def __init__(self, ports: Sequence[int], history: Recorder, rng: random.Random) -> None:
        self.ports, self.history, self.rng = ports, history, rng
        self._servers = [RawClient(port) for port in ports]

    async def pause(self, failures: int, retry_after: float = 0) -> None:
        longest = min(LONGEST_PAUSE_SECONDS, FIRST_PAUSE_SECONDS * 2 ** min(failures, 10))
        await asyncio.sleep(retry_after + self.rng.uniform(0, max(longest, retry_after)))

    async def request(self, token: str, method: str, path: str, body: object = None) -> Answer:
        content = b"" if body is None else msgspec.json.encode(body)
        failures = 0
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                while True:
                    asked_at = monotonic()
                    status, retry_after, answer = await self._attempt(method, path, token, content)
                    if 0 < status < 500 and status not in RETRYABLE:
                        return Answer(status, answer, failures > 0, asked_at)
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

    async def _attempt(
        self, method: str, path: str, token: str, content: bytes
    ) -> tuple[int, float, bytes]:
        """The status (0 if there was no answer), `Retry-After` and the content."""
        try:
            reply = await self.rng.choice(self._servers).request(method, path, token, content)
        except (OSError, EOFError):
            return 0, 0, b""
        return reply.status, float(reply.headers.get(b"retry-after", 0)), reply.content

    def close(self) -> None:
        for server in self._servers:
            server.close()
