"""A snapshot plus its events equals a fresh one, whatever raced with it."""

import random
import threading

import pytest

from agentteam.im.events.streams import SCAN_BUDGET
from tests.support.replica import Replica, follow_until_equal
from tests.support.team import path_of

# Where a snapshot can be overtaken: its statements, in order.
STAGES = {
    "markers": "FROM member_scope_sync_dirty",
    "extension": "INSERT INTO im_stream_events",
    "fold": "INSERT INTO im_conversation_index",
    "index": "FROM im_conversation_index",
    "messages": "FROM scope_messages",
}


def settle(person, snapshot):
    """Follow a snapshot's stream to the present, and find it equal to a fresh one."""
    replica = Replica.of(person, snapshot)
    with person.follow(snapshot["streamCursor"]) as device:
        for event in device.until_message(person.send(person.dm(), "end")):
            replica.apply(event)
        follow_until_equal(replica, device, person.snapshot())


@pytest.mark.parametrize("stage", STAGES)
def test_a_snapshot_overtaken_by_sends_joins_and_edits(gate, background, alice, bob, stage):
    room, other, lost = alice.channel(bob), alice.channel(), alice.channel(bob)
    first, second = alice.send(room, "first"), alice.send(room, "second")
    alice.send(other, "before bob")
    with gate.hold(STAGES[stage], room if stage == "messages" else bob.id) as hold:
        snapshot = background(bob.snapshot)
        hold.wait()
        alice.send(room, "third")
        alice.patch(path_of(first), body="edited")
        alice.delete(path_of(second))
        alice.reply(first, f"<@{bob.id}>")
        alice.patch(f"/scopes/{other}", addMemberIds=[bob.id])
        alice.send(other, "with bob")
        alice.patch(f"/scopes/{lost}", removeMemberIds=[bob.id])
        bob.patch(f"/conversations/cnv{room[3:]}", pinned=True)
    settle(bob, snapshot.result())


@pytest.mark.parametrize("ending", ["removed", "archived", "restored", "added again"])
def test_a_stay_that_only_the_snapshot_saw_begin_is_seen_to_end(
    gate, background, alice, bob, ending
):
    room = alice.channel()
    message = alice.send(room, "secret")
    with gate.hold(STAGES["index"], bob.id) as hold:
        snapshot = background(bob.snapshot)
        hold.wait()
        alice.patch(f"/scopes/{room}", addMemberIds=[bob.id])
    assert [scope["scopeId"] for scope in snapshot.result()["scopes"]] == [room]
    alice.patch(path_of(message), body="edited")
    for change in {
        "removed": [{"removeMemberIds": [bob.id]}],
        "archived": [{"archived": True}],
        "restored": [{"archived": True}, {"archived": False}],
        "added again": [{"removeMemberIds": [bob.id]}, {"addMemberIds": [bob.id]}],
    }[ending]:
        alice.patch(f"/scopes/{room}", **change)
    settle(bob, snapshot.result())


def test_a_stay_that_only_the_conversation_list_saw_begin_is_seen_to_end(alice, bob):
    alice.channel(bob)
    snapshot = bob.snapshot()
    room = alice.channel(bob)
    listed = bob.get("/conversations", cursor=f"{2**51}.scp_{'0' * 20}")
    assert room in [scope["scopeId"] for scope in listed["scopes"]]
    alice.patch(f"/scopes/{room}", removeMemberIds=[bob.id])
    with bob.follow(snapshot["streamCursor"]) as phone:
        events = phone.until_message(bob.send(bob.dm(), "end"))
    assert [e["type"] for e in events if e["scopeId"] == room] == ["scope.removed"]


@pytest.mark.timeout(600)
def test_what_the_scan_budget_left_arrives_as_events(alice, bob):
    *_, lost, busy = rooms = sorted(alice.channel(bob) for _ in range(SCAN_BUDGET + 3))
    for room in (lost, busy):
        alice.send(room, "shown first, but past the budget")
        bob.patch(f"/conversations/cnv{room[3:]}", pinned=True)
    snapshot = bob.snapshot(limitScopes=2)
    assert set(snapshot["messages"]) == {lost, busy}
    alice.patch(f"/scopes/{lost}", removeMemberIds=[bob.id])
    alice.send(busy, "later")
    replica = Replica.of(bob, snapshot)
    with bob.follow(snapshot["streamCursor"]) as phone:
        while replica.scopes.keys() != {rooms[-3], busy} or len(replica.messages[busy]) < 2:
            replica.apply(phone.frame())
    assert replica.view()["messages"][busy] == alice.history(busy)


def test_a_removal_outranks_every_revision_that_the_member_saw(
    server, gate, background, alice, bob
):
    """The scope is read, then renamed and left, and only then is the membership read."""
    room = alice.channel(bob)
    bob.snapshot()
    alice.send(room, "something to absorb")
    with gate.hold("FROM scope_memberships", bob.id) as hold:
        overtaken = background(bob.snapshot)
        hold.wait()
        for number in range(4):
            alice.patch(f"/scopes/{room}", name=f"name {number}")
        snapshot = bob.on(server).snapshot()
        alice.patch(f"/scopes/{room}", removeMemberIds=[bob.id])
    overtaken.result()
    settle(bob, snapshot)


def test_snapshots_taken_amid_traffic(background, alice, bob):
    rooms = [alice.channel(bob) for _ in range(3)]
    stop = threading.Event()

    def stir(room, seed):
        chance, sent = random.Random(seed), [alice.send(room, "first")]
        for number in range(400):
            if stop.is_set():
                return
            match chance.randrange(6):
                case 0:
                    alice.patch(path_of(chance.choice(sent)), body=f"edit {number}")
                case 1:
                    alice.patch(f"/scopes/{room}", removeMemberIds=[bob.id])
                case 2 | 3:
                    alice.patch(f"/scopes/{room}", addMemberIds=[bob.id])
                case _:
                    sent.append(alice.send(room, f"message {number}"))

    writers = [background(stir, room, seed) for seed, room in enumerate(rooms)]
    try:
        snapshots = [bob.snapshot() for _ in range(12)]
    finally:
        stop.set()
    for writer in writers:
        writer.result()
    for snapshot in snapshots:
        settle(bob, snapshot)
