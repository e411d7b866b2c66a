"""The one proxy: a bad network to put in front of a database, a server or NATS."""

import asyncio
import ssl
import threading
from collections.abc import AsyncIterator, Coroutine, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Literal, Self, TypeVar
from urllib.parse import urlsplit

from agentteam.storage import DatabaseAddress
from testkit.ports import LOOPBACK, free_port
from testkit.waiting import WAIT_SECONDS

T = TypeVar("T")
Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]
Pieces = AsyncIterator[bytes]

Outcome = Literal["pass", "drop", "lose_reply", "hang", "deliver_late"]
"""What becomes of a request that was caught:

pass          it goes on as usual
drop          the connection is cut in its place
lose_reply    it goes on, and the connection is cut in place of the answer
hang          it goes on, and the connection falls silent
deliver_late  the client is cut off first, and the request arrives while the client recovers
"""
LATE_SECONDS = 0.2


@dataclass(eq=False)
class _Connection:
    last_request: bytes = b""
    outcome: Outcome = "pass"


class Trap:
    """Catches the next requests that contain all the markers, and holds them until `release`.

    With `after`, only on a connection that has since carried a request with all of those.
    """

    def __init__(self, markers: Sequence[bytes], after: Sequence[bytes], times: int) -> None:
        self._markers, self._after, self._times = markers, after, times
        self._armed_on: set[_Connection] = set()
        # These futures can be set and awaited from any thread.
        self._reached: Future[None] = Future()
        self._outcome: Future[Outcome] = Future()

    @property
    def is_spent(self) -> bool:
        return not self._times

    def catches(self, connection: _Connection, request: bytes) -> bool:
        if self.is_spent:
            return False
        if self._after and connection not in self._armed_on:
            if not all(marker in request for marker in self._after):
                return False
            self._armed_on.add(connection)
        if not all(marker in request for marker in self._markers):
            return False
        self._times -= 1
        if not self._reached.done():
            self._reached.set_result(None)
        return True

    def wait(self) -> None:
        """Block until it has caught one."""
        if not wait([self._reached], WAIT_SECONDS).done:
            raise AssertionError(f"no request held {self._markers}")

    async def reached(self) -> None:
        await _result_of(self._reached)

    def release(self, outcome: Outcome = "pass") -> None:
        if not self._outcome.done():
            self._outcome.set_result(outcome)

    async def outcome(self) -> Outcome:
        return await _result_of(self._outcome)


async def _result_of(future: Future[T]) -> T:
    # Shielded, or a waiter that is cancelled would cancel it for all.
    return future.result() if future.done() else await asyncio.shield(asyncio.wrap_future(future))


class Proxy:
    """Relays to the address in a URL. Clients connect to `proxy.url`.

    `async with Proxy(url)` runs it on the caller's event loop. `with Proxy(url)` runs it on a
    thread of its own, for callers that block; they pass its coroutines to `call`.
    It cannot look inside TLS, unless it is given `tls` to end it with.
    """

    def __init__(
        self,
        url: str,
        *,
        port: int | None = None,
        delay_seconds: float = 0,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        self._target, self.delay_seconds, self._tls = urlsplit(url), delay_seconds, tls
        self.port = port or free_port()
        login, at, _ = self._target.netloc.rpartition("@")
        place = f"{login}{at}{LOOPBACK}:{self.port}"
        self.url = self._target._replace(netloc=place, query="").geturl()
        self.connections = 0
        """How many it has ever accepted."""
        self.lost_replies = 0
        self.faulted = asyncio.Event()
        """Set once a request or a reply has been lost."""
        self._traps: list[Trap] = []  # Replaced and never changed, since two threads use it.
        self._relays: dict[asyncio.Task[None], _Connection] = {}

    def trap(self, marker: bytes, outcome: Outcome, *, times: int = 1) -> Trap:
        """Decide now what becomes of the next requests that contain `marker`."""
        trap = Trap([marker], (), times)
        trap.release(outcome)
        self._traps = [*(other for other in self._traps if not other.is_spent), trap]
        return trap

    def lose_request(self, marker: bytes, *, times: int = 1) -> None:
        self.trap(marker, "drop", times=times)

    def lose_reply(self, marker: bytes, *, times: int = 1, hang: bool = False) -> None:
        self.trap(marker, "hang" if hang else "lose_reply", times=times)

    @contextmanager
    def hold(self, *markers: str, after: Sequence[str] = ()) -> Iterator[Trap]:
        """Stop the next request that contains all the markers, until the block ends."""
        trap = Trap([m.encode() for m in markers], [m.encode() for m in after], times=1)
        self._traps = [*self._traps, trap]
        try:
            yield trap
        finally:
            self._traps = [other for other in self._traps if other is not trap]
            trap.release()

    def connections_whose_last_statement_has(self, *markers: str) -> int:
        requests = [connection.last_request for connection in list(self._relays.values())]
        return sum(all(marker.encode() in request for marker in markers) for request in requests)

    async def start(self) -> None:
        self._server = await asyncio.start_server(self._accept, LOOPBACK, self.port, ssl=self._tls)

    async def cut(self) -> None:
        """Drop every open connection."""
        for relay in self._relays:
            relay.cancel()
        await asyncio.gather(*self._relays, return_exceptions=True)

    async def stop(self) -> None:
        """Drop every connection and refuse new ones, until `start`."""
        self._server.close()
        await self.cut()

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.stop()

    def __enter__(self) -> Self:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.call(self.start())
        return self

    def __exit__(self, *exception: object) -> None:
        self.call(self.stop())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def call(self, coroutine: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    async def greet(self, client: Streams, server: Streams) -> None:
        """Override to take part in a handshake."""

    def read(
        self, client: asyncio.StreamReader, server: asyncio.StreamReader
    ) -> tuple[Pieces, Pieces]:
        """The requests and the replies to pass on. Override to parse and change them."""
        return pieces_of(client), pieces_of(server)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.connections += 1
        connection = _Connection()
        relay = asyncio.create_task(self._relay(connection, (reader, writer)))
        self._relays[relay] = connection
        relay.add_done_callback(self._relays.pop)
        relay.add_done_callback(lambda _: writer.close())

    async def _connect(self) -> Streams:
        if self._target.scheme != "mysql":
            return await asyncio.open_connection(self._target.hostname, self._target.port)
        address = DatabaseAddress.parse(self._target.geturl())
        if address.unix_socket:
            return await asyncio.open_unix_connection(address.unix_socket)
        return await asyncio.open_connection(address.host, address.port)

    async def _relay(self, connection: _Connection, client: Streams) -> None:
        try:
            server = await self._connect()
        except OSError:
            return
        pumps = []
        try:
            with suppress(OSError, EOFError):
                await self.greet(client, server)
                requests, replies = self.read(client[0], server[0])
                pumps = [
                    asyncio.create_task(self._pass_requests(connection, requests, server[1])),
                    asyncio.create_task(self._pass_replies(connection, replies, client[1])),
                ]
                await asyncio.wait(pumps, return_when=asyncio.FIRST_COMPLETED)
                if connection.outcome == "deliver_late":
                    client[1].close()
                    await asyncio.sleep(LATE_SECONDS)
                    server[1].write(connection.last_request)
        finally:
            for pump in pumps:
                pump.cancel()
            server[1].close()

    async def _pass_requests(
        self, connection: _Connection, requests: Pieces, server: asyncio.StreamWriter
    ) -> None:
        with suppress(OSError, EOFError):
            async for request in requests:
                if trap := next((t for t in self._traps if t.catches(connection, request)), None):
                    outcome = await trap.outcome()
                    if connection.outcome == "pass":
                        connection.outcome = outcome
                connection.last_request = request
                if connection.outcome in ("drop", "deliver_late"):
                    self.faulted.set()
                    return
                if self.delay_seconds:
                    await asyncio.sleep(self.delay_seconds)
                server.write(request)
                await server.drain()

    async def _pass_replies(
        self, connection: _Connection, replies: Pieces, client: asyncio.StreamWriter
    ) -> None:
        with suppress(OSError, EOFError):
            async for reply in replies:
                if connection.outcome == "pass":
                    client.write(reply)
                    await client.drain()
                    continue
                self.lost_replies += 1
                self.faulted.set()
                if connection.outcome != "hang":
                    return


async def pieces_of(reader: asyncio.StreamReader) -> Pieces:
    """The bytes as they arrive."""
    while piece := await reader.read(1 << 22):
        yield piece
