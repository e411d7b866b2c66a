"""Where the live path changes its ways: a reader that lags, and a scope with many members."""

from contextlib import suppress

from websockets.exceptions import ConnectionClosed

from agentteam.im.scopes.roster import LARGE_SCOPE_MEMBERS
from tests.api.helpers import add, in_bulk, remove, replayed, so_far, sync_pages, synced, types
from tests.support.team import bodies


def test_a_reader_that_stalls_holds_up_nobody_and_loses_nothing(alice, bob, room):
    count, seqs = 120, []
    with bob.follow(max_queue=1) as stalled, alice.follow() as brisk:
        # About 19 MB: more than the kernel's buffers and the server's queue together.
        in_bulk(alice, "POST", f"/scopes/{room}/messages", [{"body": "😀" * 40_000}] * count, 2)
        assert [brisk.frame()["entitySeq"] for _ in range(count)] == list(range(1, count + 1))
        with suppress(ConnectionClosed):  # On a slow machine it is cut off, and resumes below.
            while len(seqs) < count:
                seqs.append(stalled.frame()["entitySeq"])
    seqs += [event["entitySeq"] for event in replayed(bob, stalled.cursor)]
    assert seqs == list(range(1, count + 1))


def test_a_scope_that_grows_large_keeps_every_rule(team, alice, bob, carol, room):
    add(alice, room, carol)
    offline = carol.sync_cursor()
    crowd = [team.add() for _ in range(LARGE_SCOPE_MEMBERS)]
    with alice.follow() as typist, bob.follow() as idle:
        alice.send(room, "small")
        add(alice, room, *crowd)
        with crowd[0].follow() as subscriber:
            subscriber.send("subscribeVisibleScope", scopeId=room)
            subscriber.send("nonsense")
            assert subscriber.frame()["code"] == "bad_frame"
            typist.send("typing", scopeId=room)
            assert subscriber.frame()["payload"]["state"] == "typing"
            assert bodies(subscriber.until_message(alice.send(room, "large"))) == ["large"]
        assert types(so_far(bob, idle)) == ["message.created", "scope.upserted", "message.created"]
        remove(alice, room, bob)
        alice.send(room, "without bob")
        assert types(so_far(bob, idle)) == ["scope.removed"]
    assert synced(sync_pages(carol, offline)) == alice.history(room)
    assert crowd[-1].has_unread()
    assert not bob.has_unread()
