"""A minimal keep-alive HTTP/1.1 client for a server on loopback."""

import asyncio
import re
from typing import cast

from testkit.ports import LOOPBACK

_LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)", re.IGNORECASE)


class Refused(RuntimeError):
    def __init__(self, request: str, status: int, reply: bytes) -> None:
        super().__init__(f"{request}: {status} {reply[:300]!r}")
        self.status = status

    def __reduce__(self) -> tuple[type[RuntimeError], tuple[str]]:
        """So that it can come back from another process."""
        return RuntimeError, (str(self),)


class _Connection(asyncio.Protocol):
    transport: asyncio.Transport

    def __init__(self) -> None:
        self.reply: asyncio.Future[tuple[int, bytes]] | None = None
        self._buffer = bytearray()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        if self.reply and not self.reply.done():
            self.reply.set_exception(ConnectionError("closed before the reply"))

    def data_received(self, data: bytes) -> None:
        self._buffer += data
        body = self._whole_body()
        if body is not None and self.reply and not self.reply.done():
            self.reply.set_result((int(self._buffer[9:12]), body))
            self._buffer.clear()

    def _whole_body(self) -> bytes | None:
        buffer = self._buffer
        at = buffer.find(b"\r\n\r\n") + 4
        if at < 4:
            return None
        if length := _LENGTH.search(buffer, 0, at):
            return bytes(buffer[at:]) if len(buffer) - at >= int(length[1]) else None
        if buffer[9:12] == b"204":
            return b""
        if not buffer.endswith(b"\r\n0\r\n\r\n"):
            return None
        chunks = []
        while size := int(buffer[at : (line_end := buffer.index(b"\r\n", at))], 16):
            chunks.append(buffer[line_end + 2 : line_end + 2 + size])
            at = line_end + size + 4
        return b"".join(chunks)


class HttpClient:
    """Opens as many connections as there are requests in flight, and reuses them."""

    def __init__(self, port: int) -> None:
        self.port = port
        self._idle: list[_Connection] = []

    async def request(self, method: str, path: str, token: str = "", body: bytes = b"") -> bytes:
        loop = asyncio.get_running_loop()
        while self._idle and self._idle[-1].transport.is_closing():
            self._idle.pop()
        if self._idle:
            connection = self._idle.pop()
        else:
            _, connection = await loop.create_connection(_Connection, LOOPBACK, self.port)
        auth = f"Authorization: Bearer {token}\r\n" if token else ""
        head = (
            f"{method} {path} HTTP/1.1\r\nHost: {LOOPBACK}:{self.port}\r\n{auth}"
            "Accept: */*\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        connection.reply = loop.create_future()
        connection.transport.write(head.encode() + body)
        try:
            status, reply = await connection.reply
        except BaseException:
            connection.transport.abort()
            raise
        self._idle.append(connection)
        if status >= 300:
            raise Refused(f"{method} {path}", status, reply)
        return reply

    def close(self) -> None:
        while self._idle:
            self._idle.pop().transport.abort()
