"""The sweep of dirty markers never takes one that still stands for something."""

import threading

import pytest

from tests.support.replica import Replica, follow_until_equal, sync_to_end, view_of
from tests.support.tables import marked_members, sweep

# Where the sweep can be overtaken: before it takes the scope's lock, and while it holds it.
STAGES = {"before the lock": "FOR UPDATE", "under the lock": "DELETE FROM member_scope_sync_dirty"}


@pytest.mark.parametrize("stage", STAGES)
@pytest.mark.parametrize("change", ["send", "read", "pin"])
def test_a_change_that_overtakes_the_sweep_is_found(
    server, gate, gated, background, alice, bob, change, stage
):
    room = alice.channel(bob)
    alice.send(room, "covered")
    snapshot, cursor = bob.snapshot(), bob.sync_cursor()
    step = {
        "send": lambda: alice.send(room, "racing"),
        "read": lambda: bob.post("/read-all"),
        "pin": lambda: bob.patch(f"/conversations/cnv{room[3:]}", pinned=True),
    }[change]
    with gate.hold(STAGES[stage], room) as hold:
        swept = background(sweep, gated)
        hold.wait()
        if (change, stage) == ("send", "under the lock"):
            with gate.hold(room, "FOR UPDATE") as lock:
                changed = background(step)
                lock.wait()
        else:
            changed = background(step)
            changed.result()
    swept.result()
    changed.result()
    assert bob.id in marked_members(server.database_url, room)
    replica = Replica.of(bob, snapshot)
    for page in sync_to_end(bob, cursor):
        replica.apply_sync(page)
    replica.require_equal(bob.snapshot())
    assert replica.view() != view_of(snapshot)


def test_sweeps_amid_sends_and_reads_lose_nothing(server, gated, background, alice, bob, carol):
    rooms = [alice.channel(bob, carol) for _ in range(3)]
    snapshot, cursor = carol.snapshot(), bob.sync_cursor()
    stop = threading.Event()

    def keep_sweeping():
        for _ in range(2_000):
            if stop.is_set():
                return
            sweep(gated)

    sweepers = [background(keep_sweeping) for _ in range(2)]
    with carol.follow(snapshot["streamCursor"]) as phone:
        try:
            for number in range(24):
                message = alice.send(rooms[number % 3], f"message {number}")
                bob.post("/read", targets=[{"scopeId": message["scopeId"], "seq": message["seq"]}])
                pages = sync_to_end(bob, cursor)
                [scope] = [scope for page in pages for scope in page["scopes"]]
                assert scope["messages"] == [message]
                assert [event["type"] for event in scope["activities"]] == ["read_state.changed"]
                cursor = pages[-1]["cursor"]
                bob.snapshot()  # Folds, so that the sweep finds the markers covered.
        finally:
            stop.set()
        for sweeper in sweepers:
            sweeper.result()
        events = follow_until_equal(Replica.of(carol, snapshot), phone, carol.snapshot())
    assert len(events) == 24
