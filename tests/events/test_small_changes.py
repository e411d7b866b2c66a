"""A reaction or a reply neither rewrites a long message nor sends it again."""

import json
import random

import pytest
from msgspec.structs import replace

from agentteam.im.commit.summaries import LONG_CHARACTERS, apply_summary
from agentteam.storage import rows
from testkit.databases import run_sql
from tests.support.replica import Replica, follow_until_equal, sync_to_end
from tests.support.tables import count_rows, wait_for_backfills
from tests.support.team import message_in, path_of

LONG = "needle " + "x" * 30_000
V2 = {"subprotocols": ["agentteam.v2", "agentteam.v1"]}


@pytest.fixture(autouse=True)
def no_older_server(server):
    wait_for_backfills(server.database_url)


def test_the_row_of_a_long_message_stays_as_it_is(server, alice, bob):
    room, cursor = alice.channel(bob), bob.sync_cursor()
    root = alice.send(room, LONG, clientMessageId="root")
    select = "SELECT * FROM scope_messages WHERE scope_id = %s"
    stored = run_sql(server.database_url, select, (room,))
    for person in (alice, bob):
        person.post(path_of(root) + "/reactions", reaction="👍")
        reply = person.reply(root, "yes")
    bob.delete(path_of(reply))
    alice.delete(path_of(root) + "/reactions/👍")
    assert run_sql(server.database_url, select, (room,)) == stored

    now = bob.get(path_of(root))["message"]
    assert (now["revision"], now["thread"]["replyCount"]) == (4, 1)
    assert (now["reactionRevision"], now["reactions"]) == (3, [{"reaction": "👍", "count": 1}])
    synced = [
        s for page in sync_to_end(bob, cursor) for s in page["scopes"] if s["scopeId"] == room
    ]
    assert bob.history(room) == bob.snapshot()["messages"][room] == synced[0]["messages"] == [now]
    assert alice.send(room, LONG, clientMessageId="root") == now
    assert bob.get("/search", q="needle")["results"][0]["message"] == now
    assert bob.get(path_of(root) + "/reactions")["own"] == ["👍"]

    alice.delete(path_of(root))
    assert count_rows(server.database_url, "message_summaries", scope_id=room) == 0
    assert bob.get(path_of(root))["message"]["thread"] == now["thread"]


@pytest.mark.parametrize("batch", [False, True])
def test_a_bystander_who_opts_in_gets_only_the_badge(alice, bob, batch):
    root = alice.send(alice.channel(bob), LONG)
    cursor = bob.snapshot()["streamCursor"]
    with bob.follow(batch=batch, **V2) as new, bob.follow(batch=batch) as old:
        assert new.socket.subprotocol == "agentteam.v2"
        alice.reply(root, "yes")
        brief, whole = new.frame(), old.frame()
        new.ack(brief)
        new.send("no such kind")
        assert new.frame()["code"] == "bad_frame", "the ack was refused"
    with bob.follow(cursor, batch=batch, **V2) as replaying:
        assert replaying.frame() == brief
    assert (brief["type"], whole["type"]) == ("thread.updated", "message.updated")
    assert (brief["eventId"], brief["eventSeq"]) == (whole["eventId"], whole["eventSeq"])
    assert brief["payload"].items() <= message_in(whole).items()
    assert len(json.dumps(brief)) < 700 < len(LONG) < len(json.dumps(whole))


@pytest.mark.parametrize("seed", range(3))
def test_any_mix_of_changes_ends_at_the_same_message(alice, bob, seed):
    chance, room = random.Random(seed), alice.channel(bob)
    root = alice.send(room, LONG)
    snapshot, body, replies, reactions, revision = bob.snapshot(), LONG, 0, set(), 1
    with bob.follow(snapshot["streamCursor"], **V2) as live:
        for step in range(25):
            change = chance.choice(("edit", "reply", "react"))
            revision += change != "react"
            if change == "edit":
                body = str(step).ljust(LONG_CHARACTERS + chance.choice((0, 1, 1)), "é")
                alice.patch(path_of(root), body=body)
            elif change == "reply":
                alice.reply(root, "yes")
                replies += 1
            elif (reaction := chance.choice("abc")) in reactions:
                alice.delete(f"{path_of(root)}/reactions/{reaction}")
                reactions.remove(reaction)
            else:
                alice.post(path_of(root) + "/reactions", reaction=reaction)
                reactions.add(reaction)
            [now] = bob.history(room)
            assert (now["body"], now["revision"]) == (body, revision)
            assert (now["thread"] or {}).get("replyCount", 0) == replies
            assert {entry["reaction"] for entry in now["reactions"]} == reactions
        alice.reply(root, "so that a reply follows the last edit")
        follow_until_equal(Replica.of(bob, snapshot), live, bob.snapshot())
    with bob.follow(snapshot["streamCursor"], **V2) as late:
        events = late.until_type("thread.updated")
    edited, replied = (e["payload"] for e in events if e["type"] != "reaction.changed")
    assert (edited["message"]["body"], replied["revision"]) == (body, revision + 1)


def test_text_that_was_read_before_an_edit_does_not_get_a_later_revision():
    message = rows.ScopeMessage(
        "s", 1, "m", "w", "a", None, LONG, 1, 0, 0, 1, None, None, None, 0, 0, None, None
    )
    after_a_reply = rows.MessageSummary("s", 1, 2, None, None, 0, 1, 5)
    apply_summary(message, replace(after_a_reply, revision=4, edited_at=7))
    assert message.revision == 1
    apply_summary(message, after_a_reply)
    assert message.revision == 2
