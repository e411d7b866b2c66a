import json

import pytest

from testkit.databases import run_sql
from tests.api.helpers import BAD_REQUEST, NOT_FOUND
from tests.support.team import call, path_of, refusal, succeeded

TOO_LARGE = (413, "too_large")
FACTS = """SELECT
    (SELECT COUNT(*) FROM users), (SELECT COUNT(*) FROM workspaces),
    (SELECT COUNT(*) FROM workspace_members), (SELECT COUNT(*) FROM message_sync_cursors),
    (SELECT COUNT(*) FROM scope_messages), (SELECT COUNT(*) FROM scope_message_reactions),
    (SELECT SUM(1 + latest_seq + latest_activity_seq) FROM scopes),
    (SELECT SUM(revision) FROM scope_memberships)"""
BAD_TEXTS = {
    "NUL": b'"a\\u0000b"',
    "raw NUL": b'"a\0b"',
    "lone high surrogate": b'"\\ud83d"',
    "lone low surrogate": b'"\\ude00x"',
    "encoded surrogate": b'"\xed\xa0\x80"',
    "Latin-1": b'"caf\xe9"',
    "empty": b'""',
    "huge number": b"9" * 5_000,
    "deep nesting": b"[" * 100_000 + b"]" * 100_000,
}
HUGE_NUMBERS = ["-1", "9007199254740992", "1" + "0" * 5_000, "1e999", "1.5", "NaN", "Infinity"]


@pytest.fixture
def message(server, alice, room):
    """A message, after which the test must store nothing."""
    sent = alice.send(room, "hello")
    before = run_sql(server.database_url, FACTS)
    yield sent
    assert run_sql(server.database_url, FACTS) == before


def test_bad_text_in_every_field(server, alice, room, message):
    scope, at = f"{alice.base}/scopes/{room}", alice.base + path_of(message)
    cursor = {"workspaceId": alice.workspace_id, "clientId": "?"}
    for method, path, template in [
        ("POST", "/api/v1/users", {"name": "?"}),
        ("POST", "/api/v1/workspaces", {"name": "?"}),
        ("POST", "/api/v1/messages/sync/cursors", cursor),
        ("POST", alice.base + "/scopes", {"type": "channel", "name": "?"}),
        ("PATCH", scope, {"name": "?"}),
        ("PATCH", scope, {"topic": "?"}),
        ("PATCH", scope, {"notification": "?"}),
        ("POST", scope + "/messages", {"body": "?"}),
        ("POST", scope + "/messages", {"body": "fine", "clientMessageId": "?"}),
        ("POST", scope + "/messages", {"body": "fine", "unknown": "?"}),
        ("POST", scope + "/messages", "?"),
        ("PATCH", at, {"body": "?"}),
        ("POST", at + "/thread", {"body": "?"}),
        ("POST", at + "/reactions", {"reaction": "?"}),
    ]:
        token = server.admin_token if path.endswith("users") else alice.token
        for name, text in BAD_TEXTS.items():
            if (name, template) != ("empty", {"topic": "?"}):
                content = json.dumps(template).encode().replace(b'"?"', text)
                answer = call(server, token, method, path, content=content)
                assert refusal(answer) == BAD_REQUEST, (name, template)


def test_odd_ids_are_simply_not_found(team, alice, room, message):
    for odd in ("%00", "%FF", "%ED%A0%80", "💥", "'%20OR%201=1--", "%5C", "%25s", "x" * 5_000):
        for method, path in [
            ("GET", f"/api/v1/workspaces/{odd}/snapshot"),
            ("GET", f"/api/v1/users/{odd}/tokens"),
            ("DELETE", f"/api/v1/tokens/{odd}"),
            ("DELETE", f"/members/{odd}"),
            ("GET", f"/scopes/{odd}/messages"),
            ("DELETE", f"/scopes/{room}/messages/{odd}"),
            ("GET", f"/conversations/cnv_{odd}"),
        ]:
            assert refusal(alice.request(method, path)) == NOT_FOUND, path
    for odd in (
        "\0",
        "💥",
        "' OR 1=1--",
        "\\",
        "%s",
        alice.id + " ",
        alice.user_id + " ",
        room + " ",
    ):
        for path, body in [
            ("/members", {"userId": odd}),
            ("/scopes", {"type": "dm", "memberIds": [odd]}),
            ("/read", {"targets": [{"scopeId": odd, "seq": 1}]}),
            ("/api/v1/messages/sync/cursors", {"workspaceId": odd, "clientId": "script"}),
        ]:
            assert refusal(team.owner.request("POST", path, body)) == NOT_FOUND, (odd, path)


def test_numbers_out_of_range(server, alice, room, message):
    for number in HUGE_NUMBERS:
        content = f'{{"targets": [{{"scopeId": "{room}", "seq": {number}}}]}}'
        for answer in (
            call(server, alice.token, "POST", alice.base + "/read", content=content),
            alice.request("GET", f"/scopes/{room}/messages", afterSeq=number),
            alice.request("GET", "/snapshot", limitMessages=number),
            alice.request("GET", "/conversations", limit=number),
        ):
            assert refusal(answer) == BAD_REQUEST, number


def test_bad_query_strings(alice, message):
    for query, code in [
        ("/snapshot?clientId=%FF", "bad_request"),
        ("/snapshot?clientId=%ED%A0%80", "bad_request"),
        ("/snapshot?clientId=a%00", "bad_request"),
        ("/scopes?limit=1&limit=2", "bad_request"),
        ("/scopes?filter=mine", "bad_request"),
        ("/scopes?cursor=" + "x" * 1_001, "bad_request"),
        ("/scopes?" + "a=1&" * 1_000, "bad_request"),
        ("/scopes?cursor=%00", "bad_cursor"),
        ("/members?cursor=1", "bad_cursor"),
        ("/conversations?cursor=" + "9" * 30, "bad_cursor"),
        ("/scopes?Limit=1", "unknown_parameter"),
        ("?verbose", "unknown_parameter"),
    ]:
        assert refusal(alice.request("GET", query)) == (400, code), query


def test_input_past_a_limit(alice, room, message):
    messages, target = f"/scopes/{room}/messages", {"scopeId": room, "seq": 1}
    for method, path, body, expected in [
        ("POST", messages, {"body": "x" * 40_001}, TOO_LARGE),
        ("PATCH", path_of(message), {"body": "x" * 40_001}, TOO_LARGE),
        ("POST", "/scopes", {"type": "channel", "name": "x" * 600_000}, TOO_LARGE),
        ("POST", "/scopes", {"type": "channel", "name": "x" * 101}, BAD_REQUEST),
        ("POST", "/scopes", {"type": "dm", "memberIds": list(map(str, range(32)))}, BAD_REQUEST),
        ("PATCH", f"/scopes/{room}", {"topic": "x" * 501}, BAD_REQUEST),
        # Each of these characters becomes two when its accents are normalised.
        ("PATCH", f"/scopes/{room}", {"name": "\u0958" * 100}, BAD_REQUEST),
        ("POST", path_of(message) + "/reactions", {"reaction": "\u0958" * 64}, BAD_REQUEST),
        ("POST", messages, {"body": "x", "clientMessageId": "x" * 129}, BAD_REQUEST),
        ("POST", "/read", {"targets": [target] * 1_001}, BAD_REQUEST),
    ]:
        assert refusal(alice.request(method, path, body)) == expected, (path, list(body))


def test_an_error_names_its_cause(server, alice, room, message):
    for content, cause in [
        ("", "needs a JSON body"),
        ("body=hello", "JSON is malformed"),
        ("{}", "`body`"),
        ('{"text": "hello"}', "`text`"),
        ('{"body": " \\r\\n\\u3000"}', "blank"),
    ]:
        path = f"{alice.base}/scopes/{room}/messages"
        answer = call(server, alice.token, "POST", path, content=content)
        assert refusal(answer) == BAD_REQUEST
        assert cause in answer.json()["error"]["message"]
    assert refusal(alice.request("GET", "/nowhere")) == NOT_FOUND
    assert refusal(alice.request("PUT", "/scopes")) == (405, "method_not_allowed")


def test_a_body_comes_back_exactly_as_typed(server, alice, room):
    texts = [
        "  indented\r\nsecond line\rthird\t\n",
        "你好，مرحبا, नमस्ते, e\u0301 é \u202eright to left \ufeff\u2028\uffff",
        "'); DROP TABLE scopes; -- \\' \\0 %s %(x)s ? {0} <script>\x1a\x1b[31m",
        "😀" * 40_000,
    ]
    path = f"{alice.base}/scopes/{room}/messages"
    with alice.follow() as device:
        for text in texts:
            escaped = json.dumps({"body": text})
            succeeded(call(server, alice.token, "POST", path, content=escaped))
            assert device.frame()["payload"]["message"]["body"] == text
    assert [message["body"] for message in alice.history(room)] == texts


def test_a_file_saved_with_a_byte_order_mark_is_json_too(server, alice, room):
    content = '{"body": "from Notepad"}\r\n'.encode("utf-8-sig")
    path = f"{alice.base}/scopes/{room}/messages"
    answer = succeeded(call(server, alice.token, "POST", path, content=content))
    assert answer["message"]["body"] == "from Notepad"


def test_names_are_tidied_and_topics_put_on_one_line(alice):
    scope = alice.post(
        "/scopes", type="channel", name="\u3000 Cafe\u0301 队\r\n", topic=" a\r\n b "
    )
    assert (scope["name"], scope["topic"]) == ("Café 队", "a b")
    path = f"/scopes/{scope['scopeId']}"
    longest = {"name": "😀" * 100, "topic": "😀" * 500}
    alice.patch(path, **longest)
    assert longest.items() <= alice.get(path).items()
    assert alice.patch(path, topic="")["topic"] is None
    for name in ("  ", "two\nlines"):
        assert refusal(alice.request("PATCH", path, {"name": name})) == BAD_REQUEST
