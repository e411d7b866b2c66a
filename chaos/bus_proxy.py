"""The proxy that the servers reach NATS through."""

import asyncio
import random

from testkit.proxy import Pieces, Proxy, pieces_of


class BusProxy(Proxy):
    """Drops whole publications and leaves the connection sound, so that no client can tell."""

    def __init__(self, url: str, rng: random.Random) -> None:
        super().__init__(url)
        self.share_to_drop, self._rng = 0.0, rng
        self.dropped = asyncio.Event()

    def read(
        self, client: asyncio.StreamReader, server: asyncio.StreamReader
    ) -> tuple[Pieces, Pieces]:
        return self._commands_kept(client), pieces_of(server)

    async def _commands_kept(self, client: asyncio.StreamReader) -> Pieces:
        while True:
            command = await client.readuntil(b"\r\n")
            if command.startswith((b"PUB ", b"HPUB ")):
                command += await client.readexactly(int(command.split()[-1]) + 2)
                if self._rng.random() < self.share_to_drop:
                    self.dropped.set()
                    continue
            yield command
