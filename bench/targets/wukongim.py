"""WuKongIM 2 as one node on its embedded store: group channels, its binary protocol over TCP.

It sends no copy to the connection that a message came from, so the confirmation stands in for the
sender's copy.
"""

import asyncio
import contextlib
import itertools
import json
import secrets
import struct
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import cast

from bench.httpclient import HttpClient
from bench.target import OnMessage, Options
from testkit.ports import LOOPBACK, free_port
from testkit.process import Process

ACK_SECONDS = 1.0
GROUP, VERSION, SUCCESS = 2, 5, 1
_CONNECT, _CONNACK, _SEND, _SENDACK, _RECV, _RECVACK = range(1, 7)
_ID_AT = 44  # of the message id in a RECV, given names of 7 and client numbers of 16 characters


def _config(work: Path, port: int, api_port: int) -> dict[str, object]:
    """Loopback listeners, and no IP discovery, demo, manager, webhook, plugin or log shipping."""
    node = f"{LOOPBACK}:{free_port()}"
    return {
        "mode": "release",
        "rootDir": str(work / "wukongim"),
        "addr": f"tcp://{LOOPBACK}:{port}",
        "wsAddr": f"ws://{LOOPBACK}:{free_port()}",
        "httpAddr": f"{LOOPBACK}:{api_port}",
        "cluster": {"addr": f"tcp://{node}", "serverAddr": node},
        "external": {"ip": LOOPBACK, "autoGetExternalIP": False},
        "demo": {"on": False},
        "manager": {"on": False},
        "plugin": {"socketPath": str(work / "plugin.sock")},
        "db": {"shardNum": 1},  # one log, so that all rooms share each fsync
        "logger": {"level": 3},  # warnings
        "tokenAuthOn": True,
        "disableEncryption": True,  # the other targets have no TLS
        "connIdleTime": "1h",
    }


def _string(text: str) -> bytes:
    return len(text).to_bytes(2) + text.encode()


def _packet(kind: int, body: bytes) -> bytes:
    size = len(body)  # below 16,384
    return bytes([kind << 4, *([size] if size < 128 else [size & 127 | 128, size >> 7])]) + body


class _Client(asyncio.Protocol):
    """Hands on packets unparsed. The server wants each one acked; that is done once a second."""

    transport: asyncio.Transport

    def __init__(self, on_message: OnMessage) -> None:
        self.on_message = on_message
        self._buffer, self._numbers = b"", itertools.count(1)
        self._replies: dict[int, asyncio.Future[None]] = {}  # 0 is the login
        self._unacked: list[bytes] = []

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        for future in self._replies.values():
            if not future.done():
                future.set_exception(ConnectionError("closed before the reply"))

    def data_received(self, data: bytes) -> None:
        buffer, at, unacked = self._buffer + data, 0, self._unacked
        before = len(unacked)
        while len(buffer) - at >= 3:
            kind, size, start = buffer[at] >> 4, buffer[at + 1], at + 2
            if size >= 128:
                size, start = size & 127 | buffer[start] << 7, start + 1
            if len(buffer) < start + size:
                break
            if kind == _RECV:
                unacked.append(buffer[start + _ID_AT : start + _ID_AT + 12])
            elif kind == _SENDACK:
                self._settle(int.from_bytes(buffer[start + 8 : start + 12]), buffer[start + 16])
            elif kind == _CONNACK:
                self._settle(0, buffer[start + 8 + (buffer[at] & 1)])
            at = start + size
        self._buffer = buffer[at:]
        if len(unacked) > before:
            if not before:
                asyncio.get_running_loop().call_later(ACK_SECONDS, self._ack)
            self.on_message(buffer[:at])

    def _ack(self) -> None:
        if not self.transport.is_closing():
            head = bytes([_RECVACK << 4, 12])
            self.transport.write(head + head.join(self._unacked))
        self._unacked.clear()

    def _settle(self, number: int, reason: int) -> None:
        if (future := self._replies.pop(number)).done():
            return
        if reason == SUCCESS:
            future.set_result(None)
        else:
            future.set_exception(RuntimeError(f"refused with reason {reason}"))

    def _ask(self, number: int, kind: int, body: bytes) -> asyncio.Future[None]:
        future = self._replies[number] = asyncio.get_running_loop().create_future()
        self.transport.write(_packet(kind, body))
        return future

    def log_in(self, user: str, token: str) -> asyncio.Future[None]:
        names = _string(secrets.token_hex(4)) + _string(user) + _string(token)
        return self._ask(0, _CONNECT, bytes([VERSION, 0]) + names + bytes(8) + _string(""))

    def send(self, room: str, text: str) -> asyncio.Future[None]:
        number = next(self._numbers)
        head = struct.pack("!BI", 0, number) + _string(secrets.token_hex(8)) + _string(room)
        return self._ask(number, _SEND, head + struct.pack("!BIH", GROUP, 0, 0) + text.encode())


class WuKongIM:
    def __init__(self, options: Options) -> None:
        self._work, self._token = options.workdir, secrets.token_hex(16)
        self._server, self._api_port = Process(options.workdir / "wukongim.log"), free_port()
        self._http = HttpClient(self._api_port)
        assert options.wukongim is not None
        self._program = options.wukongim
        self._numbers = itertools.count()
        self._clients: dict[str, _Client] = {}
        self._transports: list[asyncio.Transport] = []

    def install(self) -> None:
        """The program is given by its path."""

    async def start(self) -> None:
        config = self._work / "wk.json"
        config.write_text(json.dumps(_config(self._work, self._server.port, self._api_port)))
        command = [str(self._program), f"--config={config}"]
        self._server.run(command, {"HOME": str(self._work), "GOGC": "400"})
        async with asyncio.timeout(60):
            while True:
                with contextlib.suppress(OSError, RuntimeError):
                    await self._http.request("GET", "/health")
                    await self._post("/user/token", uid="ready", token=self._token)
                    return
                await asyncio.sleep(0.2)

    async def stop(self) -> None:
        for transport in self._transports:
            transport.abort()
        self._http.close()
        self._server.kill()

    def pids(self) -> Mapping[str, int]:
        return {"server": self._server.pid}

    async def _post(self, path: str, **body: object) -> None:
        await self._http.request("POST", path, body=json.dumps(body).encode())

    async def create_users(self, n: int) -> Sequence[str]:
        users = [f"u{next(self._numbers):06}" for _ in range(n)]
        for user in users:
            await self._post("/user/token", uid=user, token=self._token)
        return users

    async def create_room(self, members: Sequence[str]) -> str:
        room = f"r{next(self._numbers):06}"
        await self._post("/channel", channel_id=room, channel_type=GROUP, subscribers=members)
        return room

    async def _open(self, user: str, on_message: OnMessage) -> _Client:
        _, client = await asyncio.get_running_loop().create_connection(
            lambda: _Client(on_message), LOOPBACK, self._server.port
        )
        self._transports.append(client.transport)
        await asyncio.sleep(0.02)  # a login that overtakes the server's accept handler is lost
        await asyncio.wait_for(client.log_in(user, self._token), 30)
        return client

    async def connect(self, user: str, on_message: OnMessage) -> None:
        self._clients[user] = await self._open(user, on_message)

    async def send(self, user: str, room: str, text: str) -> None:
        """The SENDACK follows the synced write."""
        await self._clients[user].send(room, text)
        self._clients[user].on_message(text.encode())
