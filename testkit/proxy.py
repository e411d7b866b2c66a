"""A loopback TCP proxy for putting a bad network between a client and the test database."""

import asyncio
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from agentteam.storage import DatabaseAddress


@dataclass
class Fault:
    marker: bytes
    deliver: bool
    hang: bool
    times: int


class Proxy:
    """`async with Proxy(database_url) as proxy`, then connect to `proxy.url`.

    It runs on the test's event loop, so blocking clients belong in a thread or another process.
    It cannot look inside TLS.
    """

    def __init__(self, database_url):
        self._database_url = database_url
        self.target = DatabaseAddress.parse(database_url)
        self.port = 0
        self.connections = 0
        self.faulted = asyncio.Event()
        self._faults = []
        self._relays = set()

    @property
    def url(self):
        parts = urlsplit(self._database_url)
        login = parts.netloc.rpartition("@")[0]
        return f"mysql://{login}@127.0.0.1:{self.port}{parts.path}"

    def lose_request(self, marker, *, times=1):
        """Disconnect in place of passing on the next statement that contains `marker`."""
        self._faults.append(Fault(marker, deliver=False, hang=False, times=times))

    def lose_reply(self, marker, *, times=1, hang=False):
        """Let the statement run, then disconnect (or fall silent) in place of answering."""
        self._faults.append(Fault(marker, deliver=True, hang=hang, times=times))

    async def start(self):
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", self.port)
        self.port = self._server.sockets[0].getsockname()[1]

    async def cut(self):
        """Drop every open connection."""
        for relay in self._relays:
            relay.cancel()
        await asyncio.gather(*self._relays, return_exceptions=True)

    async def stop(self):
        """Drop every connection and refuse new ones, until `start`."""
        self._server.close()
        await self.cut()

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.stop()

    async def open_upstream(self):
        if self.target.unix_socket:
            return await asyncio.open_unix_connection(self.target.unix_socket)
        return await asyncio.open_connection(self.target.host, self.target.port)

    async def greet(self, client, server):
        """Override to take part in the login. Both are (reader, writer) pairs."""

    def _accept(self, reader, writer):
        self.connections += 1
        relay = asyncio.create_task(self._relay((reader, writer)))
        self._relays.add(relay)
        relay.add_done_callback(self._relays.discard)
        relay.add_done_callback(lambda _: writer.close())

    async def _relay(self, client):
        server = await self.open_upstream()
        struck = []
        pumps = []
        try:
            with suppress(OSError, EOFError):
                await self.greet(client, server)
                pumps.append(asyncio.create_task(self._requests(client[0], server[1], struck)))
                pumps.append(asyncio.create_task(self._replies(server[0], client[1], struck)))
                await asyncio.wait(pumps, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for pump in pumps:
                pump.cancel()
            server[1].close()

    async def _requests(self, reader, writer, struck):
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                if fault := next((f for f in self._faults if f.times and f.marker in data), None):
                    fault.times -= 1
                    if not fault.deliver:
                        self.faulted.set()
                        return
                    struck.append(fault)
                writer.write(data)

    async def _replies(self, reader, writer, struck):
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                if not struck:
                    writer.write(data)
                    continue
                self.faulted.set()
                if not struck[0].hang:
                    return


@contextmanager
def on_a_thread(proxy):
    """Runs a proxy on a thread of its own, for tests that block."""
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    asyncio.run_coroutine_threadsafe(proxy.start(), loop).result()
    try:
        yield proxy
    finally:
        asyncio.run_coroutine_threadsafe(proxy.stop(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
