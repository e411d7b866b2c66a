"""Logging in to a real NATS, and checking its certificate."""

import asyncio
import json
from contextlib import asynccontextmanager
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from structlog.testing import capture_logs

from agentteam.cluster.bus import Bus
from agentteam.cluster.bus_address import BusAddress
from testkit.nats import NatsServer
from testkit.waiting import WAIT_SECONDS
from tests.support.certificates import PrivateCa, use_strict_defaults

SECRET = "hunter2/?#@:[]%41+&= é"
ENCODED, QUOTED = quote(SECRET, safe=""), json.dumps(SECRET, ensure_ascii=False)


@asynccontextmanager
async def opened(url):
    """The bus and its log, once it has connected or said why not."""
    bus = Bus(url, "subject", lambda _: None, lambda: None)
    with capture_logs() as log:
        try:
            async with asyncio.timeout(WAIT_SECONDS):
                await bus.open()
                while not (bus.is_connected or log):
                    await asyncio.sleep(0.02)
            yield bus, log
        finally:
            await bus.close()


@pytest.mark.parametrize(
    ("authorization", "login"),
    [(f'user: "a@b", password: {QUOTED}', f"a%40b:{ENCODED}"), (f"token: {QUOTED}", ENCODED)],
    ids=["password", "token"],
)
async def test_a_login_may_hold_any_character(tmp_path, caplog, authorization, login):
    with NatsServer(tmp_path, f"authorization {{ {authorization} }}") as nats:
        async with opened(nats.url.replace("//", f"//{login}@")) as (bus, _):
            assert bus.is_connected
        async with opened(nats.url.replace("//", f"//{login}x@")) as (bus, log):
            assert not bus.is_connected
    assert "Authorization" in str(log) and "hunter2" not in f"{log} {caplog.text}"


@settings(derandomize=True, database=None, deadline=None)
@given(st.text("a1/?#@:[]%", max_size=6), st.text("a1/?#@:[]%", max_size=6))
def test_a_login_is_never_taken_for_the_host(user, password):
    encoded = BusAddress.parse(f"tls://{quote(user, safe='')}:{quote(password, safe='')}@bus:1")
    assert encoded == BusAddress("tls://bus:1", user, password)
    try:
        outcome = BusAddress.parse(f"nats://{user}:{password}@bus").url
    except ValueError as error:
        outcome = str(error)
    assert outcome == "nats://bus" or "percent-encode" in outcome


@pytest.mark.parametrize("scheme", ["tls", "nats"])
async def test_a_private_ca_is_trusted_once_it_is_named(tmp_path, monkeypatch, scheme):
    use_strict_defaults(monkeypatch)
    ca = PrivateCa(tmp_path)
    config = f'tls {{ cert_file: "{ca.server_file}", key_file: "{ca.server_file}" }}'
    with NatsServer(tmp_path, config) as nats:
        url = f"{scheme}://localhost:{nats.port}"
        async with opened(url) as (_, log):
            assert "certificate verify failed" in str(log)
        monkeypatch.setenv("SSL_CERT_FILE", str(ca.file))
        async with opened(url) as (bus, log):
            assert bus.is_connected, log
