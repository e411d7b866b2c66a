import re
import secrets
from contextlib import ExitStack, suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from agentteam.api.parsing import MAX_REQUEST_BYTES
from agentteam.cli.web_server import MAX_FRAME_BYTES
from agentteam.im.stream.close_codes import CloseCode
from agentteam.limits import rates
from testkit import client
from testkit.client import raw_answer, raw_connection, raw_head
from testkit.waiting import WAIT_SECONDS, eventually
from tests.support.operating import metric, refused_handshake
from tests.support.team import Person, Team, refusal

ME = "/api/v1/me"


@pytest.fixture
def team(guarded):
    eventually(lambda: metric(guarded, "sockets") == 0)
    return Team(guarded)


def statuses(server, heads):
    """Send many requests down one connection."""
    found = []
    with raw_connection(server.port) as connection, connection.makefile("rb") as answers:
        for at in range(0, len(heads), 100):
            connection.sendall(b"".join(heads[at : at + 100]))
            for _ in heads[at : at + 100]:
                head = b"".join(iter(answers.readline, b"\r\n"))
                answers.read(int(re.search(rb"content-length: (\d+)", head)[1]))
                found.append(int(head.split()[1]))
                assert (found[-1] == 429) == bool(re.search(rb"retry-after: [1-9]", head))
    return found


def allowed_before_refusal(server, next_head, most):
    found = []
    while 429 not in found:
        assert len(found) < most, "nothing was refused"
        found += statuses(server, [next_head() for _ in range(100)])
    return found.index(429)


def test_requests_are_limited_for_each_caller_and_not_with_limits_off(guarded, server, alice, bob):
    burst = rates.REQUESTS.burst
    # Refused after the door with no statement, which keeps this quick.
    head = raw_head("POST", "/api/v1/sweep", alice.token)
    allowed = allowed_before_refusal(guarded, lambda: head, 20 * burst)
    assert allowed >= burst
    assert bob.get(ME)
    eventually(lambda: alice.request("GET", ME).is_success)
    head = raw_head("POST", "/api/v1/sweep", Person.new_user(server).token)
    assert set(statuses(server, [head] * (allowed + burst // 2))) == {403}


def test_bad_tokens_are_limited_without_locking_out_the_office(guarded, alice, bob):
    def head(token, address="192.0.2.1"):
        return raw_head("GET", ME, token, X_Forwarded_For=address)

    assert statuses(guarded, [head(alice.token)]) == [200]
    stuck_client = statuses(guarded, [head("atk_revoked")] * (rates.BAD_TOKENS.burst + 100))
    assert (stuck_client[0], stuck_client.count(429) > 100) == (401, True)
    assert statuses(guarded, [head(bob.token)]) == [200]

    guesses = allowed_before_refusal(guarded, lambda: head(secrets.token_hex()), 10_000)
    assert guesses >= rates.BAD_TOKENS.burst - 1
    bob.delete("/api/v1/tokens/" + bob.post(f"/api/v1/users/{bob.user_id}/tokens")["tokenId"])
    assert statuses(guarded, [head(alice.token), head("guess", "192.0.2.2")]) == [200, 401]


def test_new_client_ids_are_limited_and_old_ones_go_on(guarded, alice):
    def head():  # Refused after the door, with nothing stored.
        query = f"advanceStreamCursor=true&clientId={secrets.token_hex(4)}"
        return raw_head("GET", f"{alice.base}/snapshot?{query}", alice.token)

    alice.sync_cursor("laptop")
    assert allowed_before_refusal(guarded, head, 1_500) >= rates.NEW_CLIENT_IDS.burst - 1
    alice.sync_cursor("laptop")
    assert alice.request("GET", "/snapshot", clientId="x" * 201).status_code == 400


def test_a_flood_of_frames_closes_that_socket_with_a_retryable_code(alice):
    with alice.follow() as flooder, alice.follow() as calm:
        with suppress(ConnectionClosed):
            for _ in range(5 * rates.FRAMES.burst):
                flooder.send("pong")
        assert flooder.close_code() == CloseCode.RATE_LIMITED
        calm.until_message(alice.send(alice.channel(), "still open"))


def test_acking_every_event_of_a_long_backlog_is_no_flood(guarded, alice):
    room, cursor = alice.channel(), alice.snapshot()["streamCursor"]
    body = b'{"body": "x"}'
    send = raw_head(
        "POST", f"{alice.base}/scopes/{room}/messages", alice.token, Content_Length=len(body)
    )
    with ExitStack() as stack:
        connections = [stack.enter_context(raw_connection(guarded.port)) for _ in range(100)]
        for _ in range(rates.FRAMES.burst * 3 // 200):
            for connection in connections:
                connection.sendall(send + body)
            assert {raw_answer(connection)[0] for connection in connections} == {201}
    last = alice.send(room, "last")
    with alice.follow(cursor) as device:
        for event in device.until_message(last):
            device.ack(event)
        device.send("nonsense")
        assert device.until(lambda frame: frame["kind"] == "error")[-1]["code"] == "bad_frame"


def test_sockets_are_capped_for_a_member_and_for_the_process(guarded, alice, bob):
    with ExitStack() as stack:
        first, *_ = [stack.enter_context(alice.follow()) for _ in range(3)]
        status, code, headers = refused_handshake(alice.device)
        assert (status, code, "Retry-After" in headers) == (429, "too_many_connections", True)
        for _ in range(2):
            stack.enter_context(bob.follow())
        status, code, headers = refused_handshake(bob.device)
        assert (status, code, "Retry-After" in headers) == (503, "overloaded", True)
        first.close()
        eventually(lambda: metric(guarded, "sockets") == 4)
        stack.enter_context(alice.follow())


def test_a_body_a_head_and_a_frame_each_have_a_size_limit(guarded, alice):
    path = f"/scopes/{alice.channel()}/messages"
    assert refusal(alice.request("POST", path, content=b" " * (MAX_REQUEST_BYTES + 1))) == (
        413,
        "too_large",
    )
    with raw_connection(guarded.port) as connection:
        connection.sendall(b"GET /healthz HTTP/1.1\r\nPadding: ")
        with suppress(ConnectionError):
            for _ in range(40):
                connection.sendall(b"x" * 16_384)
        assert connection.recv(12) == b"HTTP/1.1 431"
    with alice.follow() as device:
        device.socket.send(" " * (MAX_FRAME_BYTES + 1))
        assert device.close_code() == 1009


def test_requests_that_never_finish_are_not_held(guarded, alice):
    path = f"{alice.base}/scopes/{alice.channel()}/messages"
    head = raw_head("POST", path, alice.token, Content_Length=100)
    with ExitStack() as stack:
        silent, half_head, half_body, idle = (
            stack.enter_context(raw_connection(guarded.port)) for _ in range(4)
        )
        idle.sendall(raw_head("GET", ME, alice.token))
        assert raw_answer(idle)[0] == 200
        half_head.sendall(head[:30])
        half_body.sendall(head + b'{"body": "')
        for connection in (half_head, half_body):
            status, answer = raw_answer(connection)
            assert (status, answer["error"]["code"]) == (408, "request_timeout")
            assert connection.recv(1) == b""
        assert silent.recv(1) == b""
        idle.sendall(raw_head("GET", ME, alice.token))
        assert raw_answer(idle)[0] == 200


def test_what_is_not_http_gets_the_usual_error(guarded):
    with raw_connection(guarded.port) as connection:
        connection.sendall(b"hello?\r\n\r\n")
        status, answer = raw_answer(connection)
    assert (status, answer["error"]["code"]) == (400, "bad_request")


def test_cors_is_closed_unless_the_origin_is_configured(guarded, server):
    def permission(target, origin, method="OPTIONS"):
        headers = {
            "Origin": origin,
            "Access-Control-Request-Method": "PATCH",
            "Access-Control-Request-Headers": "authorization,content-type",
        }
        response = client.request(method, target.url + ME, headers=headers)
        assert "access-control-allow-credentials" not in response.headers
        return response.headers.get("access-control-allow-origin")

    ours = "https://app.example.test"
    for method in ("OPTIONS", "GET"):
        assert permission(guarded, ours, method) == ours
        assert permission(guarded, ours + ".evil.test", method) is None
        assert permission(server, ours, method) is None


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from([0, 0, 0, 0.125, 0.25, 3]), max_size=80), st.integers(1, 10))
def test_a_limiter_is_a_token_bucket(pauses, burst):
    limiter, tokens, now = rates.Limiter(rates.Rate(4, burst)), burst, 0.0
    for pause in pauses:
        now, tokens = now + pause, min(burst, tokens + 4 * pause)
        assert limiter.wait("key", now) == max(0, (1 - tokens) / 4)
        assert limiter.take("key", now) == (tokens >= 1)
        tokens -= tokens >= 1


def test_a_limiter_forgets_only_those_who_have_been_quiet():
    limiter = rates.Limiter(rates.Rate(1, 1))
    for key in range(5 * rates.MIN_KEYS_TO_PRUNE):
        assert limiter.take(key, key / 100)
        assert not limiter.take(max(0, key - 50), key / 100)
    assert len(limiter) <= rates.MIN_KEYS_TO_PRUNE


def test_a_daemon_that_floods_is_closed(guarded, team):
    token = team.owner.post("/machines", name="box")["token"]
    url = f"{guarded.ws_url}{team.owner.base}/daemon/stream"
    headers = {"Authorization": f"Bearer {token}"}
    with connect(url, additional_headers=headers, proxy=None, max_queue=None) as daemon:
        assert daemon.response.headers["request-id"]
        with suppress(ConnectionClosed):
            for _ in range(10 * rates.DAEMON_FRAMES.burst):
                daemon.send("")
            while True:
                daemon.recv(WAIT_SECONDS)
    assert daemon.close_code == CloseCode.RATE_LIMITED
