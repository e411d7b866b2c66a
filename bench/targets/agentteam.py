"""Our server, through its public routes and stream."""

import asyncio
import json
import re
import secrets
import struct
import time
from collections.abc import Mapping, Sequence
from typing import Any, cast

import msgspec

from bench.databases import mysql_or_tidb
from bench.delay import start_delay
from bench.httpclient import HttpClient
from bench.target import OnMessage, Options
from testkit.ports import LOOPBACK
from testkit.process import Process
from testkit.server import ServerProcess

ACK_SECONDS = 1.0
_POSITION = re.compile(rb'"eventSeq": ?(\d+)|"eventId": ?"([^"]+)"')
_TEXT, _PING, _PONG = 0x1, 0x9, 0xA


class _Snapshot(msgspec.Struct):
    messages: msgspec.Raw


class _Stream(asyncio.Protocol):
    """A WebSocket client that hands on payloads unparsed and acks once a second."""

    transport: asyncio.Transport

    def __init__(self, client_id: str, on_message: OnMessage) -> None:
        self.hello = asyncio.get_running_loop().create_future()
        self._client_id, self._on_message = client_id, on_message
        self._buffer, self._upgraded, self._unacked = b"", False, b""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        if not self.hello.done():
            self.hello.set_exception(ConnectionError(f"no hello: {self._buffer[:200]!r}"))

    def data_received(self, data: bytes) -> None:
        buffer, at = self._buffer + data, 0
        if not self._upgraded:
            self._buffer = buffer
            if not buffer.startswith(b"HTTP/1.1 101") or b"\r\n\r\n" not in buffer:
                return
            at, self._upgraded = buffer.index(b"\r\n\r\n") + 4, True
        while len(buffer) - at >= 2:
            size, start = buffer[at + 1], at + 2
            if size >= 126:
                start += 2 if size == 126 else 8
                size = int.from_bytes(buffer[at + 2 : start])
            if len(buffer) < start + size:
                break
            self._frame(buffer[at] & 0xF, buffer[start : start + size])
            at = start + size
        self._buffer = buffer[at:]

    def _frame(self, opcode: int, payload: bytes) -> None:
        if opcode == _PING:
            self._write(_PONG, payload)
        elif not self.hello.done():
            self.hello.set_result(None)
        elif b'"eventSeq"' in payload:
            if not self._unacked:
                asyncio.get_running_loop().call_later(ACK_SECONDS, self._ack)
            self._unacked = payload
            self._on_message(payload)
        elif b'"ping"' in payload:
            self._write(_TEXT, b'{"kind":"pong"}')

    def _ack(self) -> None:
        found, self._unacked = _POSITION.findall(self._unacked), b""
        ack = {
            "kind": "ack",
            "clientId": self._client_id,
            "ackedEventSeq": next(int(seq) for seq, _ in reversed(found) if seq),
            "ackedEventId": next(name.decode() for _, name in reversed(found) if name),
        }
        self._write(_TEXT, json.dumps(ack).encode())

    def _write(self, opcode: int, payload: bytes) -> None:
        if not self.transport.is_closing():
            short = len(payload) < 126
            size = bytes([0x80 | len(payload)]) if short else struct.pack("!BH", 0xFE, len(payload))
            self.transport.write(bytes([0x80 | opcode]) + size + bytes(4) + payload)


class AgentTeam:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._database = mysql_or_tidb(options)
        self._server = ServerProcess(options.workdir, None)
        self._delay = Process(options.workdir / "delay.log")
        self._http = HttpClient(self._server.port)
        self._batch = str(options.batch).lower()
        self._tokens: dict[str, str] = {}
        self._streams: dict[str, _Stream] = {}
        self._owner = self._base = ""

    def install(self) -> None:
        """`make setup` in the project has done it."""

    async def start(self) -> None:
        self._database.start()
        port = self._database.server.port
        if delay_ms := self._options.database_delay_ms:
            port = start_delay(self._delay, port, delay_ms)
        self._server.configure(database_url=self._database.url(port))
        self._server.start()
        self._owner = (await self._post("/api/v1/users", self._server.admin_token, name="owner"))[
            "token"
        ]
        workspace = await self._post("/api/v1/workspaces", self._owner, name="bench")
        self._base = f"/api/v1/workspaces/{workspace['workspaceId']}"

    async def stop(self) -> None:
        for stream in self._streams.values():
            stream.transport.abort()
        self._http.close()
        self._server.kill()
        self._delay.kill()
        self._database.stop()

    def pids(self) -> Mapping[str, int]:
        return {"server": self._server.pid, "database": self._database.server.pid}

    async def _post(self, path: str, token: str, **body: object) -> Any:
        return json.loads(await self._http.request("POST", path, token, json.dumps(body).encode()))

    async def create_users(self, n: int) -> Sequence[str]:
        members = []
        for _ in range(n):
            user = await self._post(
                "/api/v1/users", self._server.admin_token, name=secrets.token_hex(6)
            )
            member = await self._post(f"{self._base}/members", self._owner, userId=user["userId"])
            self._tokens[member["memberId"]] = user["token"]
            members.append(member["memberId"])
        return members

    async def create_room(self, members: Sequence[str]) -> str:
        room = {"type": "channel", "name": secrets.token_hex(6), "memberIds": list(members[1:])}
        scope = await self._post(f"{self._base}/scopes", self._tokens[members[0]], **room)
        return str(scope["scopeId"])

    async def connect(self, user: str, on_message: OnMessage) -> None:
        token, client_id = self._tokens[user], f"bench-{user}"
        path = f"{self._base}/snapshot?clientId={client_id}"
        cursor = json.loads(await self._http.request("GET", path, token))["streamCursor"]
        transport, stream = await asyncio.get_running_loop().create_connection(
            lambda: _Stream(client_id, on_message), LOOPBACK, self._server.port
        )
        if earlier := self._streams.get(user):
            earlier.transport.close()
        self._streams[user] = stream
        query = f"clientId={client_id}&cursor={cursor}&batch={self._batch}"
        transport.write(
            f"GET {self._base}/events/stream?{query} HTTP/1.1\r\n"
            f"Host: {LOOPBACK}:{self._server.port}\r\nAuthorization: Bearer {token}\r\n"
            "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
        )
        await asyncio.wait_for(stream.hello, 30)

    async def send(self, user: str, room: str, text: str) -> None:
        body = f'{{"body":"{text}","clientMessageId":"{secrets.token_hex(8)}"}}'.encode()
        path = f"{self._base}/scopes/{room}/messages"
        await self._http.request("POST", path, self._tokens[user], body)

    async def seconds_to_catch_up(self) -> float:
        """Until search has indexed every message. Conversation lists catch up as they are read."""
        began = time.monotonic()
        while self._database.sql(
            "SELECT 1 FROM search_queue q JOIN scopes s ON s.id = q.scope_id "
            "WHERE q.seq < s.latest_seq LIMIT 1"
        ):
            await asyncio.sleep(0.05)
        return time.monotonic() - began

    def open_sockets(self) -> int:
        return sum(not stream.transport.is_closing() for stream in self._streams.values())

    async def first_paint(self, user: str, rooms: int, messages: int) -> bytes:
        query = f"clientId={secrets.token_hex(6)}&limitScopes={rooms}&limitMessages={messages}"
        path = f"{self._base}/snapshot?{query}"
        reply = await self._http.request("GET", path, self._tokens[user])
        return bytes(msgspec.json.decode(reply, type=_Snapshot).messages)
