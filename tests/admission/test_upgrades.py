"""Offers of an upgrade: `h2c` is ignored, and a handshake has the limits of any request."""

import json
import random
import re
import socket
import time

import pytest

from agentteam.api.protocols import MAX_HEAD_BYTES
from testkit.client import raw_answer, raw_connection, raw_head

H2C = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2_Settings": "AAEAAEAAAAI"}
OFFERS = [
    H2C,
    {"Connection": "keep-alive, upgrade", "Upgrade": "TLS/1.2, h2c"},
    {"Connection": "Upgrade", "Upgrade": "websocket"},  # Only a GET is a handshake.
    {},
]
HANDSHAKE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec_WebSocket_Version": "13",
    "Sec_WebSocket_Key": "dGhlIHNhbXBsZSBub25jZQ==",
}


def send_request(person, room, text, *, chunked=False, **headers):
    """Its head and its body."""
    body = json.dumps({"body": text}).encode()
    if chunked:
        headers["Transfer_Encoding"] = "chunked"
        pieces = [body[at : at + 7] for at in range(0, len(body), 7)]
        body = b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in [*pieces, b""])
    else:
        headers["Content_Length"] = len(body)
    path = f"{person.base}/scopes/{room}/messages"
    return raw_head("POST", path, person.token, **headers), body


def next_answer(answers):
    head = b"".join(iter(answers.readline, b"\r\n"))
    body = answers.read(int(re.search(rb"content-length: (\d+)", head)[1]))
    return int(head.split()[1]), json.loads(body)


@pytest.mark.parametrize("seed", range(8))
def test_pipelined_requests_keep_their_bodies_however_they_are_split(server, alice, seed):
    chance, room = random.Random(seed), alice.channel()
    texts = [f"{number} " + "x" * chance.choice([0, 50, 30_000]) for number in range(12)]
    stream = b""
    for text in texts:
        offer, chunked = chance.choice(OFFERS), chance.random() < 0.5
        stream += b"".join(send_request(alice, room, text, chunked=chunked, **offer))
        stream += raw_head("GET", "/api/v1/me", alice.token, **H2C)
    cuts = sorted(chance.sample(range(len(stream)), seed * 4))
    with raw_connection(server.port) as connection, connection.makefile("rb") as answers:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for start, end in zip([0, *cuts], [*cuts, None], strict=True):
            connection.sendall(stream[start:end])
            time.sleep(0.002)
        for text in texts:
            status, answer = next_answer(answers)
            assert (status, answer.get("message", {}).get("body")) == (201, text), answer
            assert next_answer(answers)[1]["userId"] == alice.user_id


def test_a_body_may_wait_for_100_continue(server, alice):
    head, body = send_request(alice, alice.channel(), "late", Expect="100-continue", **H2C)
    with raw_connection(server.port) as connection:
        connection.sendall(head)
        assert connection.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        connection.sendall(body)
        assert raw_answer(connection)[1]["message"]["body"] == "late"


@pytest.mark.parametrize(("version", "options"), [("1.1", "Upgrade, close"), ("1.0", "Upgrade")])
def test_the_last_request_of_a_connection_may_offer_an_upgrade(server, alice, version, options):
    head, body = send_request(alice, alice.channel(), "bye", Connection=options, Upgrade="h2c")
    with raw_connection(server.port) as connection:
        connection.sendall(head.replace(b"HTTP/1.1", f"HTTP/{version}".encode()) + body)
        assert raw_answer(connection)[1]["message"]["body"] == "bye"
        assert connection.recv(1) == b""


def test_a_connection_that_was_refused_h2c_can_become_a_socket(server, alice):
    with raw_connection(server.port) as connection:
        connection.sendall(raw_head("GET", "/api/v1/me", alice.token, **H2C))
        assert raw_answer(connection)[0] == 200
        path = alice.base + "/events/stream?clientId=c"
        connection.sendall(raw_head("GET", path, alice.token, **HANDSHAKE))
        assert connection.recv(12) == b"HTTP/1.1 101"


def test_the_server_is_no_tunnel(server, alice):
    with raw_connection(server.port) as connection:
        connection.sendall(raw_head("CONNECT", f"127.0.0.1:{server.port}", alice.token, **H2C))
        assert raw_answer(connection)[0] == 400


@pytest.mark.parametrize(
    ("size", "statuses"), [(MAX_HEAD_BYTES - 1_000, [200, 101]), (MAX_HEAD_BYTES, [431, 431])]
)
@pytest.mark.parametrize("where", ["cookie", "subprotocol", "many lines"])
def test_a_handshake_takes_the_same_head_as_a_request(server, alice, where, size, statuses):
    padding = {
        "cookie": {"Cookie": "a=" + "b" * size},
        "subprotocol": {"Sec_WebSocket_Protocol": "agentteam.v1, " + "b" * size},
        "many lines": {f"H{number:04x}": "1234567" for number in range(size // 16)},
    }[where]
    requests = [
        raw_head("GET", "/api/v1/me", alice.token, **padding),
        raw_head(
            "GET", f"{alice.base}/events/stream?clientId=c", alice.token, **HANDSHAKE | padding
        ),
    ]
    found = []
    for request in requests:
        with raw_connection(server.port) as connection:
            connection.sendall(request)
            found.append(int(connection.recv(12)[-3:]))
    assert found == statuses


def test_a_handshake_with_a_long_url_is_judged_like_any_other(server, alice):
    path = f"{alice.base}/events/stream?clientId={'c' * 20_000}"
    with raw_connection(server.port) as connection:
        connection.sendall(raw_head("GET", path, alice.token, **HANDSHAKE))
        status, answer = raw_answer(connection)
    assert status == 400 and "clientId" in answer["error"]["message"]
