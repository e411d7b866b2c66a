"""Commits that come late, are stuck, or are never answered."""

import pytest

from testkit.waiting import eventually
from tests.support.replica import Replica, follow_until_equal, sync_to_end
from tests.support.tables import count_rows, scope_locked
from tests.support.team import bodies, path_of


def synced_bodies(pages):
    return [m["body"] for page in pages for scope in page["scopes"] for m in scope["messages"]]


def test_a_send_that_commits_after_a_later_one_was_acked_still_arrives(
    server, gate, background, alice, bob, carol
):
    slow, quick = alice.channel(bob, carol), alice.channel(bob, carol)
    cursor = carol.sync_cursor()
    with bob.follow(client_id="phone") as phone, gate.hold("COMMIT", after=["began first"]) as hold:
        late = background(alice.send, slow, "began first")
        hold.wait()
        events = phone.until_message(alice.send(quick, "committed first"))
        assert bodies(events) == ["committed first"]
        phone.ack(events[-1])
        acked = {"member_id": bob.id, "acked_event_seq": events[-1]["eventSeq"]}
        eventually(lambda: count_rows(server.database_url, "im_stream_cursors", **acked))
        pages = sync_to_end(carol, cursor)
        assert synced_bodies(pages) == ["committed first"]
        assert not late.done()
        hold.release()
        [arrived] = phone.until_message(late.result())
        assert arrived["eventSeq"] > events[-1]["eventSeq"]
    with bob.device(client_id="phone") as resumed:
        assert resumed.frame()["resumeFrom"] == events[-1]["eventSeq"]
        assert resumed.frame() == arrived
    assert synced_bodies(sync_to_end(carol, pages[-1]["cursor"])) == ["began first"]
    assert synced_bodies(sync_to_end(carol, cursor)) == ["committed first", "began first"]


@pytest.mark.parametrize("waiters", ["sends", "reactions"])
def test_a_stuck_scope_holds_up_no_other(server, gate, background, alice, bob, waiters):
    """More requests wait for the stuck scope than the server has connections."""
    stuck, free = alice.channel(bob), alice.channel(bob)
    first = alice.send(stuck, "first")
    path, field = f"/scopes/{stuck}/messages", "body"
    if waiters == "reactions":
        path, field = path_of(first) + "/reactions", "reaction"

    def insist(number):
        """A request that has waited too long is told to try again."""
        while (response := bob.request("POST", path, {field: f"r{number}"})).status_code == 503:
            pass
        assert response.is_success, response.text

    with bob.follow() as phone, scope_locked(server.database_url, stuck):
        waiting = [background(insist, number) for number in range(36)]
        eventually(lambda: gate.connections_whose_last_statement_has(stuck, "FOR UPDATE"))
        for number in range(5):
            message = alice.send(free, f"free {number}")
            assert bodies(phone.until_message(message)) == [f"free {number}"]
            # Of the pool's 16: were they all taken, the others would get in only between timeouts.
            assert gate.connections_whose_last_statement_has(stuck, "FOR UPDATE") <= 4
        assert not any(future.done() for future in waiting)
    for future in waiting:
        future.result()
    history = alice.history(stuck)
    assert len(history) + len(history[0]["reactions"]) == 37


def steps_of(alice, room, first):
    return {
        "send": lambda: alice.send(room, "once"),
        "send with a key": lambda: alice.send(room, "once", clientMessageId="key"),
        "reply": lambda: alice.reply(first, "once"),
        "edit": lambda: alice.patch(path_of(first), body="edited"),
        "react": lambda: alice.post(path_of(first) + "/reactions", reaction="👍"),
        "rename": lambda: alice.patch(f"/scopes/{room}", name="renamed"),
    }


@pytest.mark.parametrize("outcome", ["lose_reply", "drop"])
@pytest.mark.parametrize("step", steps_of(None, None, None))
def test_a_commit_with_no_answer_is_done_once_and_delivered(
    server, gate, background, alice, bob, step, outcome
):
    room = alice.channel(bob)
    first = bob.send(room, "first") if step == "react" else alice.send(room, "first")
    bob.post("/read-all")
    snapshot = bob.snapshot()
    assert bob.has_unread() is False
    with bob.follow(snapshot["streamCursor"]) as phone:
        with gate.hold("COMMIT", after=["INSERT INTO scopes", room]) as hold:
            answer = background(steps_of(alice, room, first)[step])
            hold.wait()
            hold.release(outcome)
        answer.result()
        # The other server is asked, so that nothing but its own recovery prompts this one.
        scope = bob.on(server).get(f"/scopes/{room}")
        [old] = snapshot["scopes"]
        assert scope["lastSeq"] + scope["lastActivitySeq"] == 2 + old["lastActivitySeq"]
        assert bob.has_unread() is scope["hasUnread"]
        replica = Replica.of(bob, snapshot)
        replica.apply(phone.frame())
        follow_until_equal(replica, phone, bob.snapshot())
    if step == "reply":
        assert len(alice.get(path_of(first) + "/thread")["messages"]) == 1


def test_a_stream_row_whose_answer_is_lost_is_still_pushed_once(gate, alice, bob):
    room = alice.channel(bob)
    with bob.follow() as phone:
        with gate.hold("INSERT INTO im_stream_events", bob.id) as hold:
            first = alice.send(room, "first")
            hold.wait()
            hold.release("lose_reply")
        events = phone.until_message(first) + phone.until_message(alice.send(room, "second"))
    assert bodies(events) == ["first", "second"]
