"""A proxy ends TLS in front of the database, as TiDB Cloud's gateway does."""

import asyncio
import secrets
from contextlib import closing
from dataclasses import replace

import pytest
import uvloop
from pymysql.constants import CLIENT

from agentteam.storage import (
    BlockingExecutor,
    Database,
    DatabaseAddress,
    DatabaseUnavailable,
    Querier,
)
from testkit.proxy import Proxy
from tests.support.certificates import PrivateCa, use_strict_defaults

PASSWORD_RECOGNISED = b"\x01\x03"  # the OK follows without a word from the client
SSL_BIT = CLIENT.SSL >> 8  # In the second byte of the capability flags.


async def read_packet(reader):
    header = await reader.readexactly(4)
    return bytearray(header + await reader.readexactly(int.from_bytes(header[:3], "little")))


class Gateway(Proxy):
    def __init__(self, database_url, context):
        super().__init__(database_url)
        self.context = context
        self.heard_in_clear = b""
        self.secured = 0

    async def greet(self, client, server):
        greeting = await read_packet(server[0])
        flags = greeting.index(0, 5) + 15
        greeting[flags] = greeting[flags] | SSL_BIT if self.context else greeting[flags] & ~SSL_BIT
        client[1].write(greeting)
        # Straight from the socket: a stream would also swallow the start of the handshake.
        client[1].transport.pause_reading()
        with client[1].get_extra_info("socket").dup() as raw:
            self.heard_in_clear += await asyncio.get_running_loop().sock_recv(raw, 36)
        if self.context is None:
            raise EOFError
        await client[1].start_tls(self.context)
        self.secured += 1
        # The database never saw the request for TLS, so its packet numbers are one behind.
        packet = await read_packet(client[0])
        packet[5] &= ~SSL_BIT
        while True:
            packet[3] -= 1
            server[1].write(packet)
            reply = None
            while reply is None or reply[4:] == PASSWORD_RECOGNISED:
                reply = await read_packet(server[0])
                reply[3] += 1
                client[1].write(reply)
            if reply[4] in (0x00, 0xFF):
                return
            packet = await read_packet(client[0])


@pytest.fixture
def ca(tmp_path, monkeypatch):
    use_strict_defaults(monkeypatch)
    return PrivateCa(tmp_path)


@pytest.fixture(scope="module")
def user(database_server_url):
    """No rights and no password: a password exchange would depend on who sees TLS."""
    name = f"t{secrets.token_hex(6)}"
    with closing(DatabaseAddress.parse(database_server_url).connect()) as connection:
        connection.query(f"CREATE USER {name}")
        yield name
        connection.query(f"DROP USER {name}")


@pytest.fixture
async def gateway(database_server_url, ca):
    async with Gateway(database_server_url, ca.server_context()) as gateway:
        yield gateway


def blocking_version(address):
    with closing(address.connect()) as connection:
        return Querier(BlockingExecutor(connection)).session_server_version()


async def pooled_version(address):
    db = Database(address)
    await db.open()
    try:
        return await db.q.session_server_version()
    finally:
        await db.close()


@pytest.fixture(params=["pymysql", "asyncio", "uvloop"])
def version_of(request):
    client = {
        "pymysql": blocking_version,
        "asyncio": lambda address: asyncio.run(pooled_version(address)),
        "uvloop": lambda address: uvloop.run(pooled_version(address)),
    }[request.param]
    return lambda address: asyncio.to_thread(client, address)


@pytest.fixture
def address(gateway, user, ca):
    return DatabaseAddress.parse(f"mysql://{user}@localhost:{gateway.port}/?ssl_ca={ca.file}")


async def test_a_trusted_server_is_reached_over_tls(gateway, address, version_of):
    assert await version_of(address)
    assert gateway.secured == gateway.connections > 0


@pytest.mark.parametrize("change", [{"ssl_ca": None}, {"host": "127.0.0.1"}])
async def test_an_unknown_issuer_or_another_name_is_refused(gateway, address, version_of, change):
    with pytest.raises(DatabaseUnavailable, match="certificate verify failed"):
        await version_of(replace(address, **change))
    assert gateway.secured == 0


async def test_a_server_without_tls_hears_nothing(gateway, address, version_of):
    gateway.context = None
    with pytest.raises(DatabaseUnavailable, match="SSL is required"):
        await version_of(address)
    assert gateway.heard_in_clear == b""
