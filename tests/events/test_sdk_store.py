"""The comparison with the TypeScript SDK's store can fail. Where Node is missing, the other tests
leave that comparison out, and this one's skip says so."""

import pytest

from tests.support.node import needs_node
from tests.support.replica import Replica, follow_until_equal
from tests.support.sdk_store import SdkStore
from tests.support.team import path_of

pytestmark = needs_node


def test_a_store_that_misses_any_one_event_is_caught(team, alice, bob):
    room, other = alice.channel(bob), alice.channel(bob)
    edited, liked, _ = (alice.send(room, text) for text in ("one", "two", "three"))
    old = bob.snapshot()
    with bob.follow(old["streamCursor"]) as phone:
        alice.patch(path_of(edited), body="edited")
        alice.post(path_of(liked) + "/reactions", reaction="👍")
        alice.send(room, "four")
        bob.post("/read", targets=[{"scopeId": room, "seq": 1}])
        alice.patch(f"/scopes/{other}", removeMemberIds=[bob.id])
        team.owner.patch(f"/members/{bob.id}", role="admin")
        fresh = bob.snapshot()
        events = follow_until_equal(replica := Replica.of(bob, old), phone, fresh)
    kinds = ("message.updated", "reaction.changed", "message.created", "read_state.changed")
    for missed in (*kinds, "scope.removed", "membership.changed"):
        replica.sdk_store = SdkStore(bob, old)
        for event in events:
            if event["type"] != missed:
                replica.sdk_store.apply(event)
        with pytest.raises(AssertionError, match="the TypeScript SDK's store differs"):
            replica.require_equal(fresh)


def test_an_error_in_the_store_fails_the_test_that_caused_it(bob):
    replica = Replica.of(bob)
    replica.sdk_store.apply({"kind": "event", "type": "membership.changed"})
    with pytest.raises(AssertionError, match="TypeError"):
        replica.sdk_view()
    Replica.of(bob).require_equal(bob.snapshot())
