"""Text search over HTTP. Most checks run twice: on the backlog, and then on the index."""

import random
import time
from datetime import datetime

import pytest

from tests.search.searching import found, pages, send_all, wait_until_indexed
from tests.support.team import Team, path_of, refusal

SPOKEN = {
    "Deploy the CAFÉ menu": ["deploy", "cafe", "Café DEPLOY", '"the cafe"', "“cafe menu”"],
    "我们明天在北京发布v2版本": ["北京", "北", "明天在北京", "v2", "发布v2版", "北京 版本"],
    "東京のｶﾞｲﾄﾞを読んだ": ["ガイド", "読", "東京の"],
    "회의는 내일입니다": ["회의", "내일", "일"],
    "Straße nach Łódź 👍🏽": ["STRASSE", "lodz", "👍"],
    "100% of user_id's; DROP TABLE \\x": ["100%", "user_id", "'; drop table \\"],
}


def test_finds_text_in_any_script(alice):
    scope = alice.channel()
    sent = {body: alice.send(scope, body) for body in SPOKEN}
    for _ in range(2):
        for body, queries in SPOKEN.items():
            for q in queries:
                assert found(alice, q) == [body], q
        for q in ("dep", '"cafe the"', "京北", "北京明天", "カイト", "deploy 北京"):
            assert found(alice, q) == [], q
        wait_until_indexed(alice)
    message = sent["Deploy the CAFÉ menu"]
    result = {key: message[key] for key in ("messageId", "scopeId", "seq")} | {"message": message}
    result["excerpt"] = {"text": message["body"], "ranges": [{"start": 16, "end": 20}]}
    assert alice.get("/search", q="menu") == {
        "results": [result],
        "nextCursor": None,
        "partial": False,
        "notice": None,
    }


def test_long_messages_end_a_page_short_and_none_is_lost(alice):
    sent = send_all(alice, alice.channel(), ["needle " + "x" * 39_993] * 60)
    wait_until_indexed(alice)
    read = list(pages(alice, "needle", limit=200))
    assert [len(page) for page in read] == [48, 12]
    assert {r["messageId"] for page in read for r in page} == {m["messageId"] for m in sent}


def test_old_text_is_gone_at_once_and_new_text_is_found(alice):
    scope = alice.channel()
    edited, deleted = alice.send(scope, "secret plan"), alice.send(scope, "secret key")
    reply = alice.reply(edited, "secret reply")
    wait_until_indexed(alice, released=True)
    alice.patch(path_of(edited), body="public plan")
    alice.patch(path_of(reply), body="public reply")
    alice.delete(path_of(deleted))
    for _ in range(2):
        assert found(alice, "secret") == []
        assert found(alice, "public") == ["public reply", "public plan"]
        assert found(alice, "plan") == ["public plan"]
        wait_until_indexed(alice)


def test_shows_only_what_the_caller_may_see_now(team, alice, bob):
    guest, stranger = team.add("guest", "guest"), Team(team.server).owner
    public, private = alice.channel(visibility="public"), alice.channel(bob, guest)
    alice.reply(alice.send(public, "word public"), "word public thread")
    root = alice.send(private, "word private")
    thread = alice.reply(root, "word private thread")["scopeId"]
    alice.send(alice.dm(bob), "word dm")
    in_public = {"word public", "word public thread"}
    in_private = {"word private", "word private thread"}
    for _ in range(2):
        assert set(found(bob, "word")) == in_public | in_private | {"word dm"}
        assert set(found(guest, "word")) == in_private
        assert set(found(team.owner, "word")) == in_public
        assert found(stranger, "word") == []
        wait_until_indexed(alice)
    cursor = bob.get("/search", q="word", limit=1)["nextCursor"]
    alice.patch(f"/scopes/{private}", removeMemberIds=[bob.id])
    alice.patch(f"/scopes/{public}", visibility="private")
    assert found(bob, "word") == ["word dm"]
    assert bob.get("/search", q="word", cursor=cursor)["results"] == []
    for person, scope in ((bob, private), (bob, thread), (stranger, public), (bob, "nothing")):
        assert refusal(person.request("GET", "/search", q="a", scopeId=scope)) == (404, "not_found")


def test_filters(alice, bob):
    one, other = alice.channel(bob), alice.channel(bob)
    root = alice.send(one, "note 1")
    time.sleep(0.002)
    reply = bob.reply(root, "note 2")
    time.sleep(0.002)
    bob.send(other, "note 3")
    at, day = reply["createdAt"], root["createdAt"][:10]
    for _ in range(2):
        assert found(alice, "note", scopeId=one) == ["note 2", "note 1"]
        assert found(alice, "note", scopeId=reply["scopeId"]) == ["note 2"]
        assert found(alice, "note", authorMemberId=bob.id) == ["note 3", "note 2"]
        assert found(alice, "note", **{"from": at}) == ["note 3", "note 2"]
        assert found(alice, "note", to=at) == ["note 2", "note 1"]
        assert "note 1" in found(alice, "note", **{"from": day, "to": day})
        assert found(alice, "note", to="1960-01-01T00:00+14:00") == []
        wait_until_indexed(alice)


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"q": None}, "`q`"),
        ({"q": "  "}, "blank"),
        ({"q": '?! ""'}, "no letter"),
        ({"q": "a" * 501}, "500"),
        ({"from": "yesterday"}, "`from` must be a date"),
        ({"from": "2027-02-01", "to": "2027-01-31"}, "later than"),
        ({"cursor": "text..x"}, "`cursor`"),
        ({"mode": "fuzzy"}, "mode"),
        ({"mode": "semantic"}, "AGENTTEAM_EMBEDDING_MODEL"),
    ],
)
def test_bad_queries_name_the_cause(team, query, cause):
    response = team.owner.request("GET", "/search", **{"q": "word"} | query)
    assert response.status_code == 400
    assert cause in response.json()["error"]["message"]


def test_scalar_cursors_are_not_taken_for_dates(alice):
    response = alice.request("GET", "/search", q="word", before="2027-01-01")
    assert refusal(response) == (426, "upgrade_required")


def test_pages_equal_a_scan_of_history_while_messages_arrive(alice):
    dice = random.Random(5)
    words = [f"w{n}" for n in range(30)]

    def body():
        return " ".join(dice.choices(words, [1 / (n + 1) for n in range(30)], k=4))

    scopes = [alice.channel() for _ in range(3)]
    sent = [m for scope in scopes for m in send_all(alice, scope, [body() for _ in range(80)])]
    threads = {alice.reply(root, body())["scopeId"] for root in dice.sample(sent, 5)}
    wait_until_indexed(alice)
    for message in dice.sample(sent, 15):
        alice.patch(path_of(message), body=body())
    for message in dice.sample(sent, 10):
        alice.delete(path_of(message))
    for q in ("w0", "w29", "w1 w2", '"w0 w1"', "w3"):
        if q == "w3":
            wait_until_indexed(alice)
        needles = [q.strip('"')] if '"' in q else q.split()
        expected = [
            message
            for scope in (*scopes, *threads)
            for message in alice.history(scope)
            if all(f" {needle} " in f" {message['body']} " for needle in needles)
        ]
        expected.sort(key=lambda m: (instant(m), m["scopeId"], m["seq"]), reverse=True)
        results = []
        for page in pages(alice, q, limit=17):
            results += [result["message"] for result in page]
            alice.send(scopes[0], q)
        assert results == expected and expected


def instant(message):
    return datetime.fromisoformat(message["createdAt"])


def test_the_longest_bodies_are_indexed_to_their_end(alice):
    dice, scope = random.Random(1), alice.channel()
    body = "".join(chr(dice.randrange(0x4E00, 0x9FA0)) for _ in range(39_996)) + " end"
    alice.send(scope, body)
    wait_until_indexed(alice)
    assert found(alice, body[-30:]) == [body]
