"""Loopback proxies that the servers reach the database and NATS through."""

import asyncio
import random
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from typing import Literal, cast

from chaos.processes import LOOPBACK
from testkit.ports import free_port

Moment = Literal["before", "during", "after"]
# What a MySQL packet holds after its four-byte header. Stream rows commit by themselves.
COMMITS = (b"\x03COMMIT", b"\x03INSERT INTO im_stream_events")


class _End(asyncio.Protocol):
    transport: asyncio.Transport

    def __init__(self, on_data: Callable[[bytes], None], on_lost: Callable[[], None]) -> None:
        self._on_data, self._on_lost = on_data, on_lost

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        self._on_data(data)

    def connection_lost(self, exc: Exception | None) -> None:
        self._on_lost()


class _Relay(_End):
    """One connection from a server, and its own connection onwards."""

    def __init__(self, port: int) -> None:
        super().__init__(self.on_request, self.close)
        self._port, self._early = port, b""
        self._onwards: asyncio.Transport | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._dialling = asyncio.create_task(self._dial())

    async def _dial(self) -> None:
        try:
            self._onwards, _ = await asyncio.get_running_loop().create_connection(
                lambda: _End(self.on_reply, self.close), LOOPBACK, self._port
            )
            self.on_request(self._early)
        except OSError:
            self.close()

    def on_request(self, data: bytes) -> None:
        if self._onwards is None:
            self._early += data
        elif not self._onwards.is_closing():
            self._onwards.write(data)

    def on_reply(self, data: bytes) -> None:
        if not self.transport.is_closing():
            self.transport.write(data)

    def close(self) -> None:
        self._dialling.cancel()
        self.transport.close()
        if self._onwards is not None:
            self._onwards.close()


class _Proxy:
    def __init__(self, target_port: int) -> None:
        self.port, self.target_port = free_port(), target_port

    def relay(self) -> _Relay:
        raise NotImplementedError

    @asynccontextmanager
    async def listening(self) -> AsyncIterator[None]:
        loop = asyncio.get_running_loop()
        with closing(await loop.create_server(self.relay, LOOPBACK, self.port)):
            yield


class DatabaseProxy(_Proxy):
    def __init__(self, target_port: int) -> None:
        super().__init__(target_port)
        self.cuts: list[tuple[bytes, Moment, asyncio.Future[None]]] = []

    def relay(self) -> _Relay:
        return _DatabaseRelay(self)

    async def cut(self, statement: bytes, moment: Moment) -> None:
        """Return once a connection has been cut at the next such statement."""
        struck: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.cuts.append((statement, moment, struck))
        await struck


class _DatabaseRelay(_Relay):
    def __init__(self, proxy: DatabaseProxy) -> None:
        super().__init__(proxy.target_port)
        self._cuts, self._loses_reply = proxy.cuts, False

    def on_request(self, data: bytes) -> None:
        cut = next((cut for cut in self._cuts if data.startswith(cut[0], 4)), None)
        if cut is None:
            super().on_request(data)
            return
        self._cuts.remove(cut)
        _, moment, struck = cut
        if not struck.done():
            struck.set_result(None)
        if moment == "before":
            self.close()
        elif moment == "after":
            self._loses_reply = True
            super().on_request(data)
        else:
            # The server hears of the cut first, and the commit lands while it is recovering.
            onwards, self._onwards = self._onwards, None
            self.close()
            assert onwards is not None
            asyncio.get_running_loop().call_later(0.2, _send_and_close, onwards, data)

    def on_reply(self, data: bytes) -> None:
        if self._loses_reply:
            self.close()
        else:
            super().on_reply(data)


def _send_and_close(transport: asyncio.Transport, data: bytes) -> None:
    if not transport.is_closing():
        transport.write(data)
        transport.close()


class BusProxy(_Proxy):
    """Drops whole publications and leaves the connection sound, so that no client can tell."""

    def __init__(self, target_port: int, rng: random.Random) -> None:
        super().__init__(target_port)
        self.share_to_drop, self.rng = 0.0, rng
        self.dropped = asyncio.Event()

    def relay(self) -> _Relay:
        return _BusRelay(self)


class _BusRelay(_Relay):
    def __init__(self, proxy: BusProxy) -> None:
        super().__init__(proxy.target_port)
        self._proxy, self._unread = proxy, b""

    def on_request(self, data: bytes) -> None:
        proxy, unread, start, kept = self._proxy, self._unread + data, 0, []
        while (line_end := unread.find(b"\r\n", start)) >= 0:
            end = line_end + 2
            is_publication = unread.startswith((b"PUB ", b"HPUB "), start)
            if is_publication:
                end += int(unread[start:line_end].split()[-1]) + 2
                if end > len(unread):
                    break
            if is_publication and proxy.rng.random() < proxy.share_to_drop:
                proxy.dropped.set()
            else:
                kept.append(unread[start:end])
            start = end
        self._unread = unread[start:]
        super().on_request(b"".join(kept))
