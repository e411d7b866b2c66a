"""HTTP with the retries that a good client makes.

It speaks HTTP itself because a general client costs more CPU a request than the server does.
"""

import asyncio
import random
from collections.abc import Sequence
from time import monotonic
from typing import Any, NamedTuple

import msgspec

from chaos.history import Recorder, Retry, Surprise
from chaos.processes import LOOPBACK, RunFailed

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
        self._idle: dict[int, list[tuple[asyncio.StreamReader, asyncio.StreamWriter]]] = {
            port: [] for port in ports
        }

    async def pause(self, failures: int, retry_after: float = 0) -> None:
        longest = min(LONGEST_PAUSE_SECONDS, FIRST_PAUSE_SECONDS * 2 ** min(failures, 10))
        await asyncio.sleep(retry_after + self.rng.uniform(0, max(longest, retry_after)))

    async def request(self, token: str, method: str, path: str, body: object = None) -> Answer:
        content = b"" if body is None else msgspec.json.encode(body)
        head = (
            f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(content)}\r\n\r\n"
        )
        failures = 0
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                while True:
                    asked_at = monotonic()
                    status, retry_after, answer = await self._exchange(head.encode() + content)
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

    async def _exchange(self, request: bytes) -> tuple[int, float, bytes]:
        port = self.rng.choice(self.ports)
        idle, writer = self._idle[port], None
        while idle and (idle[-1][0].at_eof() or idle[-1][1].is_closing()):
            idle.pop()[1].close()
        try:
            reader, writer = idle.pop() if idle else await asyncio.open_connection(LOOPBACK, port)
            writer.write(request)
            status_line, *lines = (await reader.readuntil(b"\r\n\r\n")).lower().splitlines()
            headers = dict(line.split(b":", 1) for line in lines if line)
            content = await reader.readexactly(int(headers[b"content-length"]))
            idle.append((reader, writer))
            writer = None
            return int(status_line.split()[1]), float(headers.get(b"retry-after", 0)), content
        except (OSError, EOFError):
            return 0, 0, b""
        finally:
            if writer is not None:
                writer.close()

    def close(self) -> None:
        for idle in self._idle.values():
            while idle:
                idle.pop()[1].close()
