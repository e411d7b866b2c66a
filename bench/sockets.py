"""Minimal WebSocket clients for our server, which leave the CPU to what is being measured."""

import asyncio
import json
import re
import struct
from typing import Self, cast

from bench.httpclient import HttpClient
from bench.target import OnMessage
from testkit.ports import LOOPBACK

SUBPROTOCOLS = "agentteam.v2, agentteam.v1"
ACK_SECONDS = 1.0
_POSITION = re.compile(rb'"eventSeq": ?(\d+)|"eventId": ?"([^"]+)"')
_TEXT, _PING, _PONG = 0x1, 0x9, 0xA


class Socket(asyncio.Protocol):
    """Hands on the payloads that follow the server's greeting, unparsed."""

    transport: asyncio.Transport

    def __init__(self, on_message: OnMessage, first_frame: object = None) -> None:
        self._greeted = asyncio.get_running_loop().create_future()
        self._on_message, self._first_frame = on_message, first_frame
        self._buffer, self._upgraded = b"", False

    async def open(self, port: int, path: str, token: str, subprotocol: str = SUBPROTOCOLS) -> Self:
        await asyncio.get_running_loop().create_connection(lambda: self, LOOPBACK, port)
        self.transport.write(
            f"GET {path} HTTP/1.1\r\nHost: {LOOPBACK}:{port}\r\nAuthorization: Bearer {token}\r\n"
            "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Protocol: {subprotocol}\r\n"
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
        )
        await asyncio.wait_for(self._greeted, 30)
        return self

    def send(self, frame: object) -> None:
        self._write(_TEXT, json.dumps(frame).encode())

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        if not self._greeted.done():
            self._greeted.set_exception(ConnectionError(f"no greeting: {self._buffer[:200]!r}"))

    def data_received(self, data: bytes) -> None:
        buffer, at = self._buffer + data, 0
        if not self._upgraded:
            self._buffer = buffer
            if not buffer.startswith(b"HTTP/1.1 101") or b"\r\n\r\n" not in buffer:
                return
            at, self._upgraded = buffer.index(b"\r\n\r\n") + 4, True
            if self._first_frame:
                self.send(self._first_frame)
        while len(buffer) - at >= 2:
            size, start = buffer[at + 1], at + 2
            if size >= 126:
                start += 2 if size == 126 else 8
                size = int.from_bytes(buffer[at + 2 : start])
            if len(buffer) < start + size:
                break
            opcode, payload = buffer[at] & 0xF, buffer[start : start + size]
            if opcode == _PING:
                self._write(_PONG, payload)
            elif not self._greeted.done():
                self._greeted.set_result(None)
            elif opcode == _TEXT:
                self._text_received(payload)
            at = start + size
        self._buffer = buffer[at:]

    def _text_received(self, payload: bytes) -> None:
        self._on_message(payload)

    def _write(self, opcode: int, payload: bytes) -> None:
        if not self.transport.is_closing():
            short = len(payload) < 126
            size = bytes([0x80 | len(payload)]) if short else struct.pack("!BH", 0xFE, len(payload))
            self.transport.write(bytes([0x80 | opcode]) + size + bytes(4) + payload)


class EventStream(Socket):
    """Hands on only events and deltas, and acks once a second."""

    _unacked = b""

    def _text_received(self, payload: bytes) -> None:
        if b'"eventSeq"' in payload:
            if not self._unacked:
                asyncio.get_running_loop().call_later(ACK_SECONDS, self._ack)
            self._unacked = payload
            self._on_message(payload)
        elif payload.startswith(b'{"kind":"delta"'):
            self._on_message(payload)
        elif b'"ping"' in payload:
            self.send({"kind": "pong"})

    def _ack(self) -> None:
        found, self._unacked = _POSITION.findall(self._unacked), b""
        event_seq = next(int(seq) for seq, _ in reversed(found) if seq)
        event_id = next(name.decode() for _, name in reversed(found) if name)
        self.send({"kind": "ack", "ackedEventSeq": event_seq, "ackedEventId": event_id})


async def open_events(
    http: HttpClient, workspace_path: str, token: str, on_message: OnMessage, query: str
) -> EventStream:
    """Starts from a new snapshot."""
    snapshot = await http.request("GET", f"{workspace_path}/snapshot?clientId=bench", token)
    cursor = json.loads(snapshot)["streamCursor"]
    path = f"{workspace_path}/events/stream?clientId=bench&cursor={cursor}&{query}"
    return await EventStream(on_message).open(http.port, path, token)
