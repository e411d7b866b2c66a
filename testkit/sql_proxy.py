"""The proxy, reading MySQL's protocol: it notes every packet and error, and makes errors."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from testkit.proxy import Pieces, Proxy

QUERY, ERROR = b"\x03", b"\xff"
FAILING = b"SELECT 1 FROM injected_error"


@dataclass
class Injection:
    statement: re.Pattern[bytes]
    error: bytes
    holding: bytes
    times: float
    after_running: bool
    hits: int = 0

    def rewrite(self, sql: bytes) -> bytes | None:
        """The packet up to the statement, then one that fails. None if the packet is not meant."""
        if self.hits < self.times and self.holding in sql and (found := self.statement.search(sql)):
            self.hits += 1
            return (sql + b";" if self.after_running else sql[: found.start(1)]) + FAILING
        return None


@dataclass
class _Exchange:
    """A connection's latest request, and the error that is to answer it."""

    request: bytes = b""
    injection: Injection | None = None


class SqlProxy(Proxy):
    """Packets must be under 16 MiB."""

    def __init__(self, database_url: str) -> None:
        super().__init__(database_url)
        self.sent: list[bytes] = []
        """All that went to the database, logins too."""
        self.errors: list[tuple[int, bytes]] = []
        """The code of each error, and the packet that caused it."""
        self._injections: list[Injection] = []

    @contextmanager
    def failing(
        self,
        start: str,
        code: int,
        text: str = "",
        *,
        holding: str = "",
        times: float = 1,
        after_running: bool = False,
    ) -> Iterator[Injection]:
        """Answer with an error in place of a statement whose beginning matches `start`.

        What precedes it in its packet runs, and what follows is skipped. With `after_running` it
        runs too, and must be the packet's last.
        """
        error = ERROR + code.to_bytes(2, "little") + b"#HY000" + text.encode()
        statement = re.compile(f"(?:^|;)({start})".encode())
        injection = Injection(statement, error, holding.encode(), times, after_running)
        self._injections = [*self._injections, injection]
        try:
            yield injection
        finally:
            self._injections = [other for other in self._injections if other is not injection]

    def read(
        self, client: asyncio.StreamReader, server: asyncio.StreamReader
    ) -> tuple[Pieces, Pieces]:
        exchange = _Exchange()
        return self._requests(client, exchange), self._replies(server, exchange)

    async def _requests(self, reader: asyncio.StreamReader, exchange: _Exchange) -> Pieces:
        while True:
            number, packet = await _read(reader)
            self.sent.append(packet)
            exchange.request, exchange.injection = packet, None
            for injection in self._injections if packet[:1] == QUERY and not number else ():
                if sql := injection.rewrite(packet[1:]):
                    exchange.injection, packet = injection, QUERY + sql
                    break
            yield _framed(number, packet)

    async def _replies(self, reader: asyncio.StreamReader, exchange: _Exchange) -> Pieces:
        held = []
        while True:
            number, packet = await _read(reader)
            injection = exchange.injection
            held.append((number, packet))
            if packet[:1] == ERROR:
                if injection and b"injected_error" in packet:
                    del held[-2 if injection.after_running else -1 :]
                    held.append((number - injection.after_running, injection.error))
                self.errors.append((int.from_bytes(held[-1][1][1:3], "little"), exchange.request))
            elif injection:
                continue
            yield b"".join(_framed(*one) for one in held)
            held.clear()


async def _read(reader: asyncio.StreamReader) -> tuple[int, bytes]:
    header = await reader.readexactly(4)
    return header[3], await reader.readexactly(int.from_bytes(header[:3], "little"))


def _framed(number: int, packet: bytes) -> bytes:
    return len(packet).to_bytes(3, "little") + bytes([number % 256]) + packet
