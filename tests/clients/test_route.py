"""Proxies and certificates from the environment, for calls and sockets alike."""

import base64
import os
from contextlib import aclosing

import agentteam_client as sdk
import pytest

from testkit.proxy import Proxy
from tests.clients.kit import absent_server
from tests.support.certificates import PrivateCa, use_strict_defaults

LOGIN, ENCODED_LOGIN = b"me:hunter2/@", "me:hunter2%2F%40"


@pytest.fixture(autouse=True)
def _plain_environment(monkeypatch):
    use_strict_defaults(monkeypatch)
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("SSL_CERT_"):
            monkeypatch.delenv(name)


@pytest.fixture
def ca(tmp_path):
    return PrivateCa(tmp_path)


@pytest.fixture
def remote_url(server):
    """The test's own server, in a short spelling that the client does not know to be local."""
    return f"http://127.1:{server.port}"


async def greet_nobody(reader, writer):
    return b""


async def greet_as_http_proxy(reader, writer):
    head = await reader.readuntil(b"\r\n\r\n")
    assert base64.b64encode(LOGIN) in head
    if not head.startswith(b"CONNECT"):
        return head
    writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
    return b""


async def greet_as_socks_proxy(reader, writer):
    await reader.read(100)
    writer.write(b"\x05\x02")
    assert LOGIN[3:] in await reader.read(100)
    writer.write(b"\x01\x00")
    await reader.read(100)
    writer.write(b"\x05\x00\x00\x01" + bytes(6))
    return b""


async def greet_with_nonsense(reader, writer):
    await reader.read(100)
    writer.write(b"what?\r\n\r\n")
    raise ConnectionError


class Relay(Proxy):
    """Wherever a client asks to go, it leads to the server."""

    def __init__(self, server, greet, tls=None):
        super().__init__(server.url, tls=tls)
        self._greet, self.greeted = greet, 0

    async def greet(self, client, server):
        server[1].write(await self._greet(*client))
        self.greeted += 1


async def call_and_follow(url, person):
    async with sdk.Client(url, person.token, retry_seconds=0) as client:
        assert (await client.me()).user_id == person.user_id
        async with aclosing(client.workspace(person.workspace_id).events("c")) as items:
            assert [type(await anext(items)) for _ in "12"] == [sdk.Snapshot, sdk.Connected]


@pytest.mark.parametrize(
    ("variable", "scheme"),
    [
        ("http_proxy", ""),
        ("HTTP_PROXY", "http://"),
        ("HTTP_PROXY", "https://"),
        ("ALL_PROXY", "socks5h://"),
        ("all_proxy", "socks://"),
    ],
)
async def test_calls_and_sockets_take_the_proxy(
    alice, remote_url, ca, monkeypatch, variable, scheme
):
    greet = greet_as_socks_proxy if "socks" in scheme else greet_as_http_proxy
    tls = ca.server_context() if scheme == "https://" else None
    async with Relay(alice.server, greet, tls) as relay:
        monkeypatch.setenv("SSL_CERT_FILE", str(ca.file))
        monkeypatch.setenv(variable, f"{scheme}{ENCODED_LOGIN}@localhost:{relay.port}/")
        await call_and_follow(remote_url, alice)
    assert relay.greeted >= 3  # The calls, and two sockets.


@pytest.mark.parametrize(
    "proxy",
    [
        "ftp://me:hunter2@localhost",
        "socks4://localhost",
        "http://",
        "http://[::1",
        "http://localhost:port",
        "http://localhost:99999",
        "http://me:hunter2/x@localhost",
        "http://me:%ff@localhost",
        "http://local..host",
        "http://\udcff",
    ],
    ids=ascii,
)
async def test_a_bad_proxy_is_named_only_if_it_applies(alice, remote_url, monkeypatch, proxy):
    monkeypatch.setenv("HTTPS_PROXY", proxy)
    monkeypatch.setenv("SSL_CERT_FILE", "/missing")
    sdk.Client(remote_url, "token")
    monkeypatch.setenv("HTTP_PROXY", proxy)
    with pytest.raises(sdk.AgentTeamError, match="HTTP_PROXY must look like") as refused:
        sdk.Client(remote_url, "token")
    assert "hunter2" not in str(refused.value)
    sdk.Client(alice.server.url, "token")
    monkeypatch.setenv("NO_PROXY", "[::1],fd00::/8,*.local, 127.1")
    await call_and_follow(remote_url, alice)


@pytest.mark.parametrize("scheme", ["http", "https", "socks5h"])
async def test_a_proxy_that_fails_is_named(alice, remote_url, monkeypatch, scheme):
    async with Relay(alice.server, greet_with_nonsense) as relay:
        with absent_server() as absent:
            for place in (f"127.0.0.1:{relay.port}", absent.removeprefix("http://")):
                monkeypatch.setenv("ALL_PROXY", f"{scheme}://{ENCODED_LOGIN}@{place}")
                async with sdk.Client(remote_url, alice.token, retry_seconds=0) as client:
                    with pytest.raises(sdk.Unreachable, match="through ALL_PROXY") as failed:
                        await client.me()
                    async with aclosing(client.workspace("w").events()) as items:
                        cause = (await anext(items)).cause
                assert "through ALL_PROXY" in cause and "hunter2" not in f"{cause} {failed.value}"


async def test_a_private_ca_is_trusted_once_it_is_named(alice, ca, monkeypatch, tmp_path):
    async with Relay(alice.server, greet_nobody, ca.server_context()) as relay:
        with pytest.raises(sdk.Unreachable, match="certificate verify failed"):
            await call_and_follow(f"https://localhost:{relay.port}", alice)
        monkeypatch.setenv("SSL_CERT_FILE", str(ca.file))
        await call_and_follow(f"https://localhost:{relay.port}", alice)
        with pytest.raises(sdk.Unreachable, match="mismatch"):
            await call_and_follow(f"https://127.0.0.1:{relay.port}", alice)
    for file in (tmp_path / "missing", tmp_path, __file__):
        monkeypatch.setenv("SSL_CERT_FILE", str(file))
        with pytest.raises(sdk.AgentTeamError, match="SSL_CERT_FILE"):
            sdk.Client(f"https://localhost:{relay.port}", "token")
