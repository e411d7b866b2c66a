"""The address rules. Only this test's own listeners are called; other addresses are just values."""

import socket
import threading
from ipaddress import IPv4Address, IPv6Address, ip_address

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentteam.outbound import Outbound
from agentteam.outbound.addresses import SETTING, AddressRefused, AddressRules, is_public
from tests.support.certificates import PrivateCa
from tests.webhooks.kit import Listener

NOT_PUBLIC = """
    0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 100.100.100.200 127.0.0.1 127.255.0.9 168.63.129.16
    169.254.169.254 172.16.0.1 172.31.255.255 192.0.0.192 192.0.2.1 192.168.1.1 198.18.0.1 224.0.0.1
    240.0.0.1 255.255.255.255 :: ::1 ::7f00:1 ::ffff:10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2001::1
    2001:db8::1 2002:a00:1::1 fc00::1 fd00:ec2::254 fe80::1 fec0::1 ff0e::1
"""
PUBLIC = "1.1.1.1 172.32.0.1 100.128.0.1 2606:4700::1 ::ffff:1.1.1.1 64:ff9b::101:101"


def test_which_addresses_are_public():
    assert [text for text in NOT_PUBLIC.split() if is_public(ip_address(text))] == []
    assert [text for text in PUBLIC.split() if not is_public(ip_address(text))] == []


@settings(max_examples=200, derandomize=True, database=None)
@given(st.ip_addresses(v=4))
def test_wrapping_an_address_in_ipv6_gains_nothing(address: IPv4Address):
    for wrapped in (f"::ffff:{address}", f"64:ff9b::{address}"):
        assert is_public(IPv6Address(wrapped)) == is_public(address)
    assert not is_public(IPv6Address(f"::{address}"))


def test_the_operator_allows_networks_and_plain_http_to_them_alone():
    rules = AddressRules(["10.2.0.0/16"])
    inside, outside, public = map(ip_address, ("10.2.3.4", "10.3.0.1", "1.1.1.1"))
    assert rules.choose([outside, public, inside], "https") == [public, inside]
    assert rules.choose([outside, public, inside], "http") == [inside]


def test_what_is_refused_without_a_lookup():
    rules = AddressRules([])
    urls = """
        https://127.0.0.1/ https://[::1]/ https://[::ffff:10.0.0.1]/ https://LOCALHOST./ a.example
        https://x.localhost/ http://a.example/ ftp://a.example/ file:///x https:// https://a..example/
        https://me:secret@a.example/ https://a.example:99999/ https://a.example:0/ https://[x/
    """
    for url in [*urls.split(), "", "https://a.example/\r\nX: y"]:
        with pytest.raises(AddressRefused):
            pytest.fail(f"{url} gave {rules.parse(url)}")
    assert rules.parse(" HTTPS://Bücher.example/é#x\n") == "https://xn--bcher-kva.example/%C3%A9"


async def post(url, *allowed, seconds=10):
    outbound = Outbound(allowed)
    try:
        return await outbound.post(url, {"X-Test": "1"}, b"hello", seconds)
    finally:
        await outbound.close()


async def test_loopback_is_refused_however_it_is_spelled(listener):
    for host in ("127.0.0.1", "localhost", "127.1", "2130706433", "0x7f.0.0.1"):
        outcome = await post(f"https://{host}:{listener.server_port}/")
        assert SETTING in outcome.summary and not outcome.was_sent, host
    assert listener.connections == 0
    assert (await post(listener.url + "/a?b=c", "127.0.0.1")).is_success
    request = listener.next()
    assert (request.path, request.body, request.headers["x-test"]) == ("/a?b=c", b"hello", "1")


async def test_the_socket_goes_to_the_address_that_was_checked(listener, monkeypatch):
    port, look_up, answers = listener.server_port, socket.getaddrinfo, ["127.0.0.1", "127.0.0.2"]

    def changing(host, *more, **options):
        return look_up(answers.pop(0) if host == "agent.test" else host, *more, **options)

    monkeypatch.setattr(socket, "getaddrinfo", changing)
    with Listener(host="127.0.0.2", port=port) as other:
        first, second = [await post(f"http://agent.test:{port}/", "127.0.0.1") for _ in range(2)]
    assert first.is_success and listener.next().headers["host"] == f"agent.test:{port}"
    assert SETTING in second.summary and other.connections == 0


async def test_a_redirect_meets_the_same_rules(listener):
    with Listener(host="127.0.0.2") as other:
        for target in (other.url, other.url.replace("127.0.0.2", "127.2")):
            listener.answer = lambda _, target=target: (307, {"Location": target})
            assert SETTING in (await post(listener.url, "127.0.0.1")).summary
        listener.answer = lambda _: (302, {"Location": other.url})
        assert (await post(listener.url, "127.0.0.0/8")).status == 302
        assert other.connections == 0
        listener.answer = lambda _: (308, {"Location": other.url})
        assert (await post(listener.url, "127.0.0.0/8")).is_success
        assert other.next().body == b"hello"
    listener.answer = lambda _: (307, {"Location": "/again"})
    assert (await post(listener.url, "127.0.0.1")).summary == "too many redirects"


async def test_a_certificate_is_checked_against_the_name(tmp_path, monkeypatch):
    ca = PrivateCa(tmp_path)
    with Listener(ca.server_context()) as secure:
        assert "certificate" in (await post(secure.url, "127.0.0.1")).summary
        monkeypatch.setenv("SSL_CERT_FILE", str(ca.file))
        assert (await post(secure.url, "127.0.0.1")).is_success
        by_address = await post(secure.url.replace("localhost", "127.0.0.1"), "127.0.0.1")
        assert "certificate" in by_address.summary


async def test_silence_ends(listener):
    done = threading.Event()
    listener.answer = lambda _: done.wait() and 200
    outcome = await post(listener.url, "127.0.0.1", seconds=0.2)
    done.set()
    assert outcome.status is None and "no answer" in outcome.summary
