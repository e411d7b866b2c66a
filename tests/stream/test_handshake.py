import json
from functools import partial

import pytest
from websockets.sync.client import connect

from testkit.waiting import WAIT_SECONDS
from tests.api.helpers import BAD_REQUEST, NOT_FOUND, handshake_refusal
from tests.support.team import Team, refusal


def dial(person, query, token=None, path=None):
    return connect(
        f"{person.server.ws_url}{path or person.base + '/events/stream'}?{query}",
        subprotocols=["agentteam.v1", f"bearer.{token or person.token}"],
        proxy=None,
        legacy=True,
    )


def test_a_browser_sends_its_token_as_a_subprotocol(bob):
    with dial(bob, f"clientId=tab&cursor={bob.snapshot()['streamCursor']}") as socket:
        assert socket.subprotocol == "agentteam.v1"
        assert bob.token not in str(socket.response.headers)
        assert json.loads(socket.recv(WAIT_SECONDS))["memberId"] == bob.id


def test_a_refused_handshake_is_an_ordinary_error(server, bob):
    for arguments, expected in [
        (("clientId=tab", "wrong"), (401, "unauthenticated")),
        (("clientId=tab", Team(server).owner.token), NOT_FOUND),
        (("clientId=tab", None, bob.base + "/events/nowhere"), NOT_FOUND),
        (("",), BAD_REQUEST),
        (("clientId=%00",), BAD_REQUEST),
        (("clientId=%FF",), BAD_REQUEST),
        (("clientId=" + "x" * 201,), BAD_REQUEST),
        (("clientId=tab&batch=perhaps",), BAD_REQUEST),
        (("clientId=tab&token=x",), (400, "unknown_parameter")),
        (("clientId=tab&since_seq=1",), (426, "upgrade_required")),
    ]:
        assert handshake_refusal(partial(dial, bob, *arguments)) == expected, arguments


def test_a_request_that_lost_its_upgrade_header_is_told_so(bob):
    answer = bob.request("GET", "/events/stream", clientId="tab")
    assert refusal(answer) == (400, "websocket_required")


def test_bad_frames_are_answered_and_the_stream_goes_on(alice, bob, room):
    with bob.follow() as device:
        for frame, code in [
            (b"binary", "bad_frame"),
            ("{", "bad_frame"),
            ('{"x":' + "[" * 60_000, "bad_frame"),
            ('{"kind":"ack","ackedEventSeq":' + "9" * 5_000 + "}", "bad_frame"),
            ('{"kind":"typing","scopeId":"\\udc00"}', "bad_frame"),
            ('{"kind":"typing","scopeId":"\\u0000"}', "not_found"),
            ('{"kind":"subscribeVisibleScope","scopeId":"💥\'\\\\"}', "not_found"),
        ]:
            device.socket.send(frame)
            assert device.frame()["code"] == code
        assert len(device.until_message(alice.send(room, "unharmed"))) == 1


@pytest.mark.parametrize(
    ("frame", "code"), [(b'"\xff\xfe"', 1007), (b" " * 65_537, 1009)], ids=["not UTF-8", "too long"]
)
def test_a_frame_that_breaks_the_websocket_rules_closes_the_socket(bob, frame, code):
    with bob.follow() as device:
        device.socket.send(frame, text=True)
        assert device.close_code() == code
    assert bob.get("")["memberId"] == bob.id
