"""What the TypeScript SDK's store shows after a purge."""

from tests.support.node import needs_node
from tests.support.replica import Replica, view_of
from tests.support.retention import moment, purge


@needs_node
def test_a_message_purged_before_its_event_came_still_sorts_its_conversation(team, alice, bob):
    room, notes = alice.channel(bob), bob.dm()
    old = bob.snapshot()
    alice.send(room, "never seen")
    purge(team.owner, moment())
    replica = Replica.of(bob, old)
    with bob.follow(old["streamCursor"]) as phone:
        for _ in range(2):  # The second note opens a later stream row.
            for event in phone.until_message(bob.send(notes, "note")):
                replica.apply(event)
    assert replica.sdk_view() == view_of(bob.snapshot())
