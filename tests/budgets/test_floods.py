"""Input that arrives in bulk is parsed a slice at a time, and none of it is lost."""

from itertools import islice

from websockets.frames import Frame, Opcode

from testkit.client import raw_answers, raw_connection, raw_head
from tests.support.team import refusal


def test_a_long_pipeline_is_answered_in_order(alice):
    scope, count = alice.channel(), 300
    requests = b""
    for number in range(count):
        body = b'{"body": "%d%s"}' % (number, b" " * (20_000 if number % 50 == 0 else 0))
        path = f"{alice.base}/scopes/{scope}/messages"
        requests += raw_head("POST", path, alice.token, content_length=len(body)) + body
    with raw_connection(alice.server.port) as connection:
        connection.sendall(requests)
        answers = list(islice(raw_answers(connection), count))
    assert [int(answer["message"]["body"]) for _, answer in answers] == list(range(count))


def test_frames_behind_a_flood_of_tiny_ones_are_heard(alice):
    pong, nonsense = Frame(Opcode.PONG, b""), Frame(Opcode.TEXT, b"{}")
    with alice.follow() as device:
        flood = pong.serialize(mask=True) * 20_000 + nonsense.serialize(mask=True)
        device.socket.socket.sendall(flood * 3)
        assert [device.frame()["code"] for _ in range(3)] == ["bad_frame"] * 3


def test_deep_and_huge_json_is_refused(alice):
    deep = b"[" * 200_000
    for content in (deep, b'{"targets":' + deep, b'{"x":' + deep, b'{"targets":' + b"9" * 400_000):
        assert refusal(alice.request("POST", "/read", content=content)) == (400, "bad_request")
