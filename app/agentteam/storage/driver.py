"""aiomysql's connection, with a faster reader of replies.

The stock reader awaits twice for each row and parses each column's description every time, which
slows wide results such as a snapshot's. Types and errors still go through PyMySQL.

This is the only file that uses aiomysql's private members: `_execute_command`, `_reader` and
`_writer`. Its version is pinned, and tests/storage/test_replies.py compares the two readers.
"""

import socket
import sys
from asyncio import StreamReader
from collections.abc import Callable
from functools import lru_cache
from time import monotonic
from typing import Any

import aiomysql
import msgspec
import pymysql
from pymysql.connections import TEXT_TYPES
from pymysql.constants import CLIENT, COMMAND, CR
from pymysql.constants.SERVER_STATUS import SERVER_MORE_RESULTS_EXISTS
from pymysql.converters import decoders, through
from pymysql.err import raise_mysql_exception
from pymysql.protocol import FieldDescriptorPacket

from agentteam.storage.address import DatabaseAddress
from agentteam_sql.runtime import Result

Decoder = Callable[[bytes], Any]

_OK, _NULL, _END, _ERROR = 0x00, 0xFB, 0xFE, 0xFF
_LENGTH_BYTES = {0xFC: 2, 0xFD: 3, 0xFE: 8}
_FULL_PACKET = 0xFFFFFF
_BINARY_CHARSET = 63
_LONG_REPLY_BYTES = 32_000
_decode_integer = msgspec.json.Decoder(int).decode  # Quicker than `int`; no column is ZEROFILL.


class Driver(aiomysql.Connection):  # type: ignore[misc]
    def __init__(self, address: DatabaseAddress) -> None:
        super().__init__(
            host=address.host,
            port=address.port,
            unix_socket=address.unix_socket,
            user=address.user,
            # aiomysql encodes the password as Latin-1; servers expect UTF-8.
            password=address.password.encode().decode("latin-1"),
            db=address.database or None,
            ssl=address.tls_context,
            charset="utf8mb4",
            autocommit=None,
        )

    def write_packet(self, payload: bytes) -> None:
        """Given a server without TLS, aiomysql would go on and send the login unencrypted."""
        if self.client_flag & CLIENT.SSL and not self.server_capabilities & CLIENT.SSL:
            raise pymysql.OperationalError(
                CR.CR_SSL_CONNECTION_ERROR, "SSL is required but the server doesn't support it"
            )
        super().write_packet(payload)

    async def send(self, statements: bytes, answered_at: list[float]) -> list[Result]:
        if self._writer is None or self._writer.is_closing():  # uvloop would raise RuntimeError.
            raise pymysql.OperationalError(CR.CR_SERVER_GONE_ERROR, "the connection is closed")
        await self._execute_command(COMMAND.COM_QUERY, statements)
        return await read_replies(self._reader, answered_at, self._acknowledge)

    def _acknowledge(self) -> None:
        """The sender of a long reply may be waiting for an ACK, which Linux delays by 40 ms."""
        if sys.platform == "linux" and not (self.unix_socket or self._writer.is_closing()):
            tcp = self._writer.get_extra_info("socket")
            tcp.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)

    @property
    def is_open(self) -> bool:
        """False once the server has closed it, as aiomysql's own pool would find."""
        reader = self._reader
        return not (reader is None or reader.eof_received or reader.exception())

    def abort(self) -> None:
        """Drop the socket at once. A statement waiting on it fails as a lost connection."""
        if self._writer is not None:
            self._writer.transport.abort()


async def read_replies(
    reader: StreamReader, answered_at: list[float], acknowledge: Callable[[], None] = lambda: None
) -> list[Result]:
    """Returns the replies, and notes the time of each. Long ones are acknowledged as they come.

    A reply is OK, an error, or: column count, columns, END, rows, END.
    """
    results: list[Result] = []
    packets: list[bytes] = []
    found: list[list[Any]] = []
    columns: list[Decoder] | None = None
    data = continued = b""
    at = missing = received = 0
    while True:
        if received > _LONG_REPLY_BYTES:
            acknowledge()
        more = await reader.readexactly(missing) if missing else await reader.read(1 << 20)
        if not more:
            raise pymysql.OperationalError(CR.CR_SERVER_LOST, "the server closed the connection")
        data, at, missing = data[at:] + more, 0, 0
        size, received = len(data), received + len(more)
        while at + 4 <= size:
            length = data[at] | data[at + 1] << 8 | data[at + 2] << 16
            end = at + 4 + length
            if end > size:
                missing = end - size
                break
            packet, continued, at = continued + data[at + 4 : end], b"", end
            if length == _FULL_PACKET:
                continued = packet
            elif packet[0] == _ERROR:
                raise_mysql_exception(packet)
            elif packet[0] == _END and len(packet) < 9:
                if columns is None:
                    columns, packets = list(map(_decoder, packets[1:])), []
                    continue
                answered_at.append(monotonic())
                found += [_row(row, columns) for row in packets]
                results.append((found, len(found)))
                if not packet[3] & SERVER_MORE_RESULTS_EXISTS:
                    return results
                columns, packets, found = None, [], []
            elif columns is None and packet[0] == _OK:
                answered_at.append(monotonic())
                affected, after = _number(packet, 1)
                _, status_at = _number(packet, after)
                results.append(((), affected))
                if not packet[status_at] & SERVER_MORE_RESULTS_EXISTS:
                    return results
            else:
                packets.append(packet)
        if columns is not None:  # While the server works on the rest.
            found += [_row(row, columns) for row in packets]
            packets.clear()


def _number(packet: bytes, at: int) -> tuple[int, int]:
    """A length-encoded integer, and where it ends."""
    if packet[at] < _NULL:
        return packet[at], at + 1
    end = at + 1 + _LENGTH_BYTES[packet[at]]
    return int.from_bytes(packet[at + 1 : end], "little"), end


def _row(packet: bytes, columns: list[Decoder]) -> list[Any]:
    values: list[Any] = []
    at = 0
    for decode in columns:
        length = packet[at]
        at += 1
        if length >= _NULL:
            if length == _NULL:
                values.append(None)
                continue
            length, at = _number(packet, at - 1)
        values.append(decode(packet[at : (at := at + length)]))
    return values


@lru_cache(maxsize=4096)
def _decoder(description: bytes) -> Decoder:
    field: Any = FieldDescriptorPacket(description, "utf-8")  # Its stubs omit the attributes.
    if field.type_code in TEXT_TYPES and field.charsetnr == _BINARY_CHARSET:
        return bytes
    convert = decoders.get(field.type_code, through)
    if convert is through:
        return bytes.decode
    if convert is int:
        return _decode_integer
    return lambda value: convert(value.decode())
