import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from agentteam.wire.responses import ANSWER_BYTES
from testkit.waiting import eventually
from tests.answers.kit import append, deltas_in, finish, next_delta, read, start, try_append
from tests.support.tables import count_rows
from tests.support.team import Team, message_in, path_of, refusal


def leftovers(person, scope_id):
    url = person.server.database_url
    return [count_rows(url, t, scope_id=scope_id) for t in ("message_drafts", "message_pieces")]


def test_a_long_answer_costs_a_viewer_little_and_the_log_two_entries(alice, bob, room):
    pieces, shown = [f"piece {n:03} of the text"[:20] for n in range(400)], ""
    with bob.follow() as device:
        answer = start(alice, room)
        frames = device.until_message(answer)
        for piece in pieces:
            append(alice, answer, len(shown), piece)
            frames.append(delta := device.frame())
            assert (delta["offset"], delta["messageId"]) == (len(shown), answer["messageId"])
            shown += delta["text"]
        finish(alice, answer)
        frames.append(device.frame())
    final = message_in(frames[-1])
    assert final["body"] == shown == "".join(pieces)
    assert (final["state"], final["editedAt"], final["revision"]) == ("complete", None, 2)
    assert [f["type"] for f in frames if "eventSeq" in f] == ["message.created", "message.updated"]
    assert frames[-1]["eventSeq"] == frames[0]["eventSeq"] + 1
    assert sum(len(json.dumps(frame, separators=(",", ":"))) for frame in frames) < 80_000
    assert leftovers(alice, room) == [0, 0]


def test_every_read_gives_the_text_so_far(alice, bob, room):
    cursor, synced = bob.snapshot()["streamCursor"], bob.sync_cursor()
    answer, text = start(alice, room, "So: ", clientMessageId="k"), "So: "
    for piece in ("👍🏽" * 300, "é" * 600, "end"):
        assert append(alice, answer, len(text), piece) == len(text := text + piece)
    with bob.follow(cursor) as device:
        replayed = message_in(device.until_message(answer)[-1])
    snapshot = bob.snapshot()
    [scope] = bob.sync(synced)["scopes"]
    copies = [
        read(bob, answer),
        replayed,
        bob.history(room)[0],
        snapshot["messages"][room][0],
        snapshot["conversations"][0]["lastMessage"],
        bob.get("/conversations")["conversations"][0]["lastMessage"],
        bob.get("/agent-runtime/history", scopeId=room)["messages"][0],
        scope["messages"][0],
        start(alice, room, "So: ", clientMessageId="k"),
    ]
    assert [(m["body"], m["state"]) for m in copies] == [(text, "streaming")] * len(copies)
    assert bob.has_unread()


@pytest.mark.parametrize("seed", range(3))
def test_any_appends_give_what_a_string_would(alice, room, seed):
    dice, text = random.Random(seed), "start"
    answer = start(alice, room, text)
    for _ in range(40):
        offset = dice.choice([len(text), len(text), dice.randrange(len(text) + 3)])
        size = dice.choice([0, 1, 7, 499, 500, 900])
        new = "".join(dice.choices("ab 😀\n'\\", k=size))
        piece = dice.choice([new, (text[offset:] + new)[:size]])
        response = try_append(alice, answer, offset, piece)
        if offset <= len(text) and piece.startswith(text[offset:][:size]):
            text += piece[len(text) - offset :]
            assert response.json() == {"length": len(text)}
        else:
            assert refusal(response) == (409, "offset_mismatch")
    assert read(alice, answer)["body"] == text == finish(alice, answer)["body"]


def test_a_stop_keeps_exactly_the_appends_that_were_confirmed(alice, bob, room):
    def write(answer):
        length = 0
        while (response := try_append(alice, answer, length, "x" * 130)).is_success:
            length += 130
        assert refusal(response) == (409, "message_finished")
        return length

    answers = [start(alice, room) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        written = pool.map(write, answers)
        for answer in answers:
            eventually(lambda a=answer: len(read(bob, a)["body"]) > 1_000)
            assert bob.post(path_of(answer) + "/stop")["message"]["state"] == "stopped"
        assert list(written) == [len(read(bob, answer)["body"]) for answer in answers]
    assert leftovers(alice, room) == [0, 0]


def test_an_end_is_final_and_may_be_repeated(alice, bob, room):
    done, failed, stopped = (start(alice, room, "draft") for _ in range(3))
    assert alice.request("POST", path_of(done) + "/finish").json()["message"]["body"] == "draft"
    assert finish(alice, done)["revision"] == 2
    for _ in range(2):
        ended = finish(alice, failed, state="failed", body="Sorry.")
        assert (ended["state"], ended["body"], ended["revision"]) == ("failed", "Sorry.", 2)
        assert bob.post(path_of(stopped) + "/stop")["message"]["revision"] == 2
    for message, verb, fields in [
        (done, "stop", None),
        (done, "finish", {"body": "other"}),
        (failed, "finish", {"body": "other"}),
        (stopped, "finish", {}),
        (stopped, "append", {"offset": 5, "text": "x"}),
        (alice.send(room, "plain"), "append", {"offset": 5, "text": "x"}),
    ]:
        response = alice.request("POST", f"{path_of(message)}/{verb}", fields)
        assert refusal(response) == (409, "message_finished")
    assert alice.patch(path_of(done), body="edited")["message"]["editedAt"]


def test_who_may_do_what_and_bad_input(alice, bob, carol, room):
    answer = start(alice, room)
    assert refusal(try_append(bob, answer, 0, "x")) == (403, "forbidden")
    assert refusal(bob.request("POST", path_of(answer) + "/finish", {})) == (403, "forbidden")
    assert refusal(try_append(carol, answer, 0, "x")) == (404, "not_found")
    assert refusal(carol.request("POST", path_of(answer) + "/stop")) == (404, "not_found")
    assert refusal(alice.request("PATCH", path_of(answer), {"body": "x"}))[1] == "message_streaming"
    assert refusal(try_append(alice, answer, 0, "a\0"))[0] == 400
    assert refusal(try_append(alice, answer, -1, "a"))[0] == 400
    append(alice, answer, 0, "😀" * 39_999)
    assert refusal(try_append(alice, answer, 39_999, "ab")) == (413, "too_large")
    assert append(alice, answer, 39_999, "a") == 40_000
    assert len(finish(alice, answer)["body"]) == 40_000


def test_deleting_removes_the_text_so_far(alice, room):
    answer = start(alice, room)
    append(alice, answer, 0, "secret " * 100)
    append(alice, answer, 700, "secret")
    assert leftovers(alice, room) == [1, 1]
    deleted = alice.delete(path_of(answer))["message"]
    assert (deleted["body"], deleted["state"], leftovers(alice, room)) == (None, "complete", [0, 0])
    assert refusal(try_append(alice, answer, 706, "x")) == (409, "message_deleted")


def test_a_reply_after_the_end_does_not_hide_the_final_text(alice, bob, room):
    answer = start(alice, room, "x" * 2_000)
    cursor = bob.snapshot()["streamCursor"]
    finish(alice, answer, body="y" * 2_000)
    alice.reply(answer, "and")
    with bob.follow(cursor, subprotocols=["agentteam.v2"]) as device:
        assert message_in(device.until_type("message.updated")[-1])["body"] == "y" * 2_000


def test_it_is_found_by_its_final_text(alice, bob, room):
    answer = start(alice, room, "provisional")
    append(alice, answer, 11, " aardvark")
    assert len(bob.get("/search", q="provisional")["results"]) == 1
    finish(alice, answer, body="zebra")
    for word, count in (("zebra", 1), ("provisional", 0), ("aardvark", 0)):
        assert len(bob.get("/search", q=word)["results"]) == count


def test_a_page_of_long_streaming_messages_fits_an_answer(alice, room):
    for _ in range(60):
        append(alice, start(alice, room), 0, "😀" * 40_000)
    for path in (f"/scopes/{room}/messages", "/snapshot"):
        assert len(alice.request("GET", path).content) < ANSWER_BYTES + 400_000
    assert [len(message["body"]) for message in alice.history(room)] == [40_000] * 60


@pytest.mark.parametrize("in_thread", [False, True])
def test_a_removed_member_gets_no_more_deltas(alice, bob, carol, in_thread):
    room, elsewhere = alice.channel(bob, carol), alice.channel(bob)
    root = bob.send(room, f"<@{carol.id}>?")
    with bob.follow() as removed, carol.follow() as staying:
        answer = alice.reply(root, "", streaming=True) if in_thread else start(alice, room)
        removed.until_message(answer)
        append(alice, answer, 0, "open")
        assert next_delta(removed)["text"] == next_delta(staying)["text"] == "open"
        alice.patch(f"/scopes/{room}", removeMemberIds=[bob.id])
        append(alice, answer, 4, "secret")
        assert next_delta(staying)["text"] == "secret"
        assert deltas_in(removed.until_message(alice.send(elsewhere, "end"))) == []


def test_silence_fails_it_and_the_author_can_still_give_the_whole(start_server):
    team = Team(start_server(answer_timeout_seconds=2))
    alice, room = team.owner, team.owner.channel()
    silent = start(alice, room, "half")
    busy = start(alice, room)
    append(alice, silent, 4, " an answer")
    eventually(lambda: append(alice, busy, 0, "") or read(alice, silent)["state"] == "failed")
    assert (read(alice, silent)["body"], read(alice, busy)["state"]) == (
        "half an answer",
        "streaming",
    )
    assert refusal(alice.request("POST", path_of(silent) + "/finish", {}))[0] == 409
    whole = finish(alice, silent, body="whole")
    assert (whole["state"], whole["body"], whole["editedAt"]) == ("complete", "whole", None)
