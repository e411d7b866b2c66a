"""HTTP to a server on loopback, with no retries and no checks of the answer.

`request` is for ordinary calls. The `raw_` functions are for callers that choose the bytes and
when they are sent. `RawClient` is for load: a general client costs more CPU than the server does.
"""

import asyncio
import json
import socket
from collections.abc import Iterator
from http.client import HTTPResponse, parse_headers
from typing import Any, NamedTuple

import httpx

from testkit.ports import LOOPBACK
from testkit.waiting import WAIT_SECONDS

_pool = httpx.Client(timeout=60, trust_env=False, limits=httpx.Limits(max_connections=None))


def request(method: str, url: str, token: str | None = None, **options: Any) -> httpx.Response:
    """The options are httpx's."""
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return _pool.request(method, url, headers=headers | options.pop("headers", {}), **options)


def raw_connection(port: int, *, narrow: bool = False) -> socket.socket:
    """The kernel holds little for a `narrow` one, so what is not read stays in the server."""
    connection = socket.socket()
    if narrow:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 8192)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 1000)
    connection.settimeout(WAIT_SECONDS)
    try:
        connection.connect((LOOPBACK, port))
    except OSError:
        connection.close()
        raise
    return connection


def raw_head(method: str, path: str, token: str | None = None, **headers: object) -> bytes:
    lines = [f"{method} {path} HTTP/1.1", "Host: localhost"]
    lines += [] if token is None else [f"Authorization: Bearer {token}"]
    lines += [f"{name.replace('_', '-')}: {value}" for name, value in headers.items()]
    return "\r\n".join([*lines, "", ""]).encode()


def raw_answer(connection: socket.socket) -> tuple[int, Any]:
    """The status and JSON of the one answer that is due."""
    response = HTTPResponse(connection)
    response.begin()
    return response.status, json.loads(response.read())


def raw_answers(connection: socket.socket) -> Iterator[tuple[int, Any]]:
    """The same for each of several pipelined requests, until the connection ends."""
    with connection.makefile("rb") as file:
        while status_line := file.readline():
            length = int(parse_headers(file)["content-length"])
            yield int(status_line.split()[1]), json.loads(file.read(length))


class Reply(NamedTuple):
    status: int
    headers: dict[bytes, bytes]
    """In lower case."""
    content: bytes


class RawClient:
    """Opens as many connections as there are requests in flight, and reuses them."""

    def __init__(self, port: int) -> None:
        self._port = port
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []

    async def request(self, method: str, path: str, token: str, content: bytes = b"") -> Reply:
        """Raises `OSError` or `EOFError` if the connection is refused or lost."""
        idle = self._idle
        while idle and (idle[-1][0].at_eof() or idle[-1][1].is_closing()):
            idle.pop()[1].close()
        reader, writer = idle.pop() if idle else await asyncio.open_connection(LOOPBACK, self._port)
        try:
            about = {"Content_Type": "application/json", "Content_Length": len(content)}
            writer.write(raw_head(method, path, token, **about) + content)
            status_line, *lines = (await reader.readuntil(b"\r\n\r\n")).lower().splitlines()
            headers = dict(line.split(b": ", 1) for line in lines if line)
            answer = await reader.readexactly(int(headers[b"content-length"]))
        except BaseException:
            writer.close()
            raise
        idle.append((reader, writer))
        return Reply(int(status_line.split()[1]), headers, answer)

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[1].close()
