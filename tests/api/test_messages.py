from functools import partial
from urllib.parse import quote

import pytest

from tests.api.helpers import (
    BAD_REQUEST,
    FORBIDDEN,
    NOT_FOUND,
    add,
    at_once,
    in_bulk,
    replayed,
    send_many,
    sync_pages,
    synced,
    types,
)
from tests.support.team import message_in, path_of, refusal

CONFLICT = (409, "idempotency_conflict")


def try_send(person, scope_id, body, key=None):
    content = {"body": body, "clientMessageId": key}
    return person.request("POST", f"/scopes/{scope_id}/messages", content)


def test_a_send_answers_with_the_message_and_the_tail(alice, room):
    answer = try_send(alice, room, "hello", "key")
    message = answer.json()["message"]
    assert (answer.status_code, answer.json()["scope"]) == (201, {"scopeId": room, "lastSeq": 1})
    assert message == {
        "messageId": message["messageId"],
        "scopeId": room,
        "seq": 1,
        "revision": 1,
        "authorMemberId": alice.id,
        "body": "hello",
        "createdAt": message["createdAt"],
        "editedAt": None,
        "deleted": False,
        "clientMessageId": "key",
        "reactions": [],
        "reactionRevision": 0,
        "thread": None,
        "state": "complete",
        "files": [],
    }
    assert alice.get(path_of(message))["message"] == message


@pytest.mark.parametrize("in_thread", [False, True])
def test_a_repeat_answers_with_the_first_message_as_it_is_now(alice, bob, room, in_thread):
    scope_id = bob.reply(bob.send(room, "root"), "reply")["scopeId"] if in_thread else room
    first = alice.send(scope_id, "original", clientMessageId="key")
    last_seq = bob.send(scope_id, "later")["seq"]
    for change in (
        lambda: first,
        lambda: alice.patch(path_of(first), body="edited")["message"],
        lambda: alice.delete(path_of(first))["message"],
    ):
        now = {"message": change(), "scope": {"scopeId": scope_id, "lastSeq": last_seq}}
        repeat = try_send(alice, scope_id, "original", "key")
        assert (repeat.status_code, repeat.json()) == (200, now)
        assert refusal(try_send(alice, scope_id, "edited", "key")) == CONFLICT
    assert len(alice.history(scope_id)) == last_seq


def test_a_key_is_exact_and_belongs_to_one_author_and_scope(alice, bob, room):
    sends = [(alice, room, key) for key in ("key", "KEY", "key ", "kéy", None, None)]
    sends += [(bob, room, "key"), (alice, alice.dm(bob), "key")]
    for person, scope_id, key in sends:
        assert try_send(person, scope_id, "same", key).status_code == 201


def test_repeats_at_once_store_one_message(alice, room):
    answers = at_once([partial(try_send, alice, room, "once", "key")] * 16)
    assert sorted(answer.status_code for answer in answers) == [200] * 15 + [201]
    [stored] = alice.history(room)
    assert all(answer.json()["message"] == stored for answer in answers)


def test_bad_sends_harm_no_other_in_their_batch(alice, bob, carol, room):
    alice.send(room, "first", clientMessageId="taken")
    archived = alice.channel()
    alice.patch(f"/scopes/{archived}", archived=True)
    sends = [
        (201, partial(try_send, bob, room, "good")),
        (404, partial(try_send, carol, room, "outsider")),
        (409, partial(try_send, alice, room, "differs", "taken")),
        (201, partial(try_send, alice, room, "good")),
        (409, partial(try_send, alice, archived, "archived")),
        (404, partial(try_send, alice, room + "x" * 5_000, "long id")),
        (404, partial(try_send, alice, room + "%20", "padded id")),
        (404, partial(try_send, alice, "%00%F0%9F%92%A5%FF'", "odd id")),
    ] * 6
    answers = at_once([send for _, send in sends])
    assert [answer.status_code for answer in answers] == [status for status, _ in sends]
    assert [(m["seq"], m["body"]) for m in bob.history(room)[1:]] == [
        (seq, "good") for seq in range(2, 14)
    ]


def test_history_pages_in_both_directions(alice, room):
    def page(**query):
        answer = alice.get(f"/scopes/{room}/messages", **query)
        return [message["seq"] for message in answer["messages"]], answer["hasMore"]

    assert page() == ([], False)
    send_many(alice, room, 205)
    assert page() == (list(range(156, 206)), True)
    assert page(limit=200) == (list(range(6, 206)), True)
    assert page(beforeSeq=5, limit=3) == page(before_seq=5, limit=3) == ([2, 3, 4], True)
    assert page(beforeSeq=4, limit=3) == ([1, 2, 3], False)
    assert page(beforeSeq=9_999, limit=1) == ([205], True)
    assert page(afterSeq=0, limit=2) == page(after_seq=0, limit=2) == ([1, 2], True)
    assert page(afterSeq=203, limit=2) == ([204, 205], False)
    for empty in ({"beforeSeq": 0}, {"beforeSeq": 1}, {"afterSeq": 205}, {"afterSeq": 2**53 - 1}):
        assert page(**empty) == ([], False)
    for bad in (
        {"limit": 0},
        {"limit": 201},
        {"afterSeq": -1},
        {"afterSeq": 1, "beforeSeq": 9},
        {"afterSeq": 1, "after_seq": 1},
    ):
        assert refusal(alice.request("GET", f"/scopes/{room}/messages", **bad)) == BAD_REQUEST


def test_only_the_author_edits(team, alice, bob, room):
    add(alice, room, team.owner)
    message = bob.send(room, "tpyo")
    for other in (alice, team.owner):
        assert refusal(other.request("PATCH", path_of(message), {"body": "mine"})) == FORBIDDEN
    edited = bob.patch(path_of(message), body="typo")["message"]
    assert edited["editedAt"] is not None
    assert edited == message | {"body": "typo", "revision": 2, "editedAt": edited["editedAt"]}
    assert bob.patch(path_of(message), body="typo")["message"] == edited
    assert alice.history(room) == [edited]


def test_the_author_or_an_admin_deletes(team, alice, bob, room):
    add(alice, room, team.owner)
    for deleter in (bob, team.owner):
        message = bob.send(room, "regrettable")
        path = path_of(message)
        alice.post(path + "/reactions", reaction="😬")
        assert refusal(alice.request("DELETE", path)) == FORBIDDEN
        deleted = deleter.delete(path)["message"]
        gone = {"body": None, "deleted": True, "revision": 2, "reactionRevision": 2}
        assert deleted == message | gone == deleter.delete(path)["message"]
        assert alice.history(room)[-1] == deleted
        for method, tail, body in [
            ("PATCH", "", {"body": "back"}),
            ("POST", "/reactions", {"reaction": "👍"}),
            ("POST", "/thread", {"body": "reply"}),
        ]:
            assert refusal(bob.request(method, path + tail, body)) == (409, "message_deleted")


def test_a_message_is_found_only_by_its_exact_id_in_its_own_scope(alice, bob, room):
    message = alice.send(room, "here")
    elsewhere = path_of(message | {"scopeId": alice.dm(bob)})
    upper = path_of(message | {"messageId": message["messageId"].upper()})
    for path in (elsewhere, upper, path_of(message) + "%20", path_of(message) + "0"):
        assert refusal(alice.request("GET", path)) == NOT_FOUND
        assert refusal(alice.request("POST", path + "/thread", {"body": "hi"})) == NOT_FOUND


def test_every_emoji_and_skin_tone_is_its_own_reaction(alice, bob, room):
    path = path_of(alice.send(room, "react")) + "/reactions"
    kinds = ["👍", "👍🏻", "👍🏿", "🍣", "🍺", "👨‍👩‍👧", "🇯🇵", "#️⃣", "a", "A", "á", "+1", "a/b?%"]
    for reaction in kinds:
        answer = alice.post(path, reaction=reaction)
    assert answer["reactions"] == [{"reaction": reaction, "count": 1} for reaction in kinds]
    assert alice.post(path, reaction=" 👍 ") == alice.post(path, reaction="a\u0301") == answer
    assert bob.delete(f"{path}/🍣") == answer | {"own": []}
    bob.post(path, reaction="👍🏿")
    for reaction in kinds:
        answer = alice.delete(f"{path}/{quote(reaction, safe='')}")
    assert answer["reactions"] == [{"reaction": "👍🏿", "count": 1}]
    assert answer["reactionRevision"] == 2 * len(kinds) + 1
    assert (answer["own"], bob.get(path)["own"]) == ([], ["👍🏿"])
    [message] = bob.history(room)
    assert (message["reactions"], message["revision"]) == (answer["reactions"], 1)


@pytest.mark.parametrize("reaction", [".", " .. "])
def test_a_reaction_that_no_url_could_take_back_is_refused(alice, room, reaction):
    path = path_of(alice.send(room, "react")) + "/reactions"
    assert refusal(alice.request("POST", path, {"reaction": reaction})) == BAD_REQUEST
    assert alice.post(path, reaction="...")["own"] == ["..."]
    assert alice.delete(path + "/...")["reactions"] == []


def test_who_reacted_to_a_message_and_to_the_caller(alice, bob, room):
    hers, his = alice.send(room, "hers"), bob.send(room, "his")
    given = [(bob, "b"), (alice, "b"), (bob, "a")]
    for person, reaction in given:
        person.post(path_of(hers) + "/reactions", reaction=reaction)
    assert bob.get(path_of(hers) + "/reactors")["reactors"] == [
        {"memberId": person.id, "reaction": reaction} for person, reaction in given
    ]
    assert bob.get(path_of(his) + "/reactors") == {"reactors": []}

    def received(person):
        found = person.get(f"/scopes/{room}/received-reactions")["reactions"]
        return [(each["memberId"], each["seq"], each["reaction"]) for each in found]

    assert received(alice) == [(bob.id, hers["seq"], "a"), (bob.id, hers["seq"], "b")]
    assert received(bob) == []
    for number in range(21):
        alice.post(path_of(his) + "/reactions", reaction=str(number))
    assert [reaction for _, _, reaction in received(bob)] == [str(n) for n in range(20, 0, -1)]


def test_a_message_takes_a_hundred_different_reactions(alice, bob, room):
    path = path_of(alice.send(room, "popular")) + "/reactions"
    in_bulk(bob, "POST", path, [{"reaction": str(n)} for n in range(100)], 1)
    assert refusal(alice.request("POST", path, {"reaction": "new"})) == (409, "too_many_reactions")
    assert {"reaction": "7", "count": 2} in alice.post(path, reaction="7")["reactions"]


def test_a_thousand_edits_replay_as_one_body(alice, bob, room):
    message = alice.send(room, "draft")
    stream_cursor, sync_cursor = bob.snapshot()["streamCursor"], bob.sync_cursor()
    in_bulk(alice, "PATCH", path_of(message), [{"body": f"draft {n}"} for n in range(1_000)], 1)
    [final] = bob.history(room)
    assert (final["body"], final["revision"]) == ("draft 999", 1_001)
    for events in (
        synced(sync_pages(bob, sync_cursor), "activities"),
        replayed(bob, stream_cursor),
    ):
        assert types(events) == ["message.updated"]
        assert message_in(events[0]) == final
