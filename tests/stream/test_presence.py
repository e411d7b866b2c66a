from tests.api.helpers import add, many_channels, remove, replayed, so_far, types


def presence(device):
    event = device.until_type("presence.changed")[-1]
    assert not {"eventSeq", "cursor"} & event.keys()
    return event["payload"]["memberId"], event["payload"]["state"]


def wait_until_handled(device):
    """Frames are handled in order, so the answer to a bad one follows the work on earlier ones."""
    device.send("nonsense")
    frames = device.until(lambda frame: frame["kind"] == "error")
    assert frames[-1]["code"] == "bad_frame", frames[-1]


def test_typing_reaches_the_other_members_and_is_never_replayed(alice, bob, carol, room):
    cursor = bob.snapshot()["streamCursor"]
    with alice.follow() as typist, bob.follow(cursor) as member, carol.follow() as outsider:
        typist.send("typing", scopeId=room)
        assert presence(member) == (alice.id, "typing")
        assert so_far(alice, typist) == so_far(carol, outsider) == []
    assert replayed(bob, cursor) == []


def test_typing_and_subscribing_need_access(alice, carol, room):
    public = alice.channel(visibility="public")
    with carol.follow() as device:
        for kind, scope_id, code in [
            ("typing", room, "not_found"),
            ("subscribeVisibleScope", room, "not_found"),
            ("typing", public, "not_joined"),
        ]:
            device.send(kind, scopeId=scope_id)
            assert device.frame()["code"] == code


def test_subscribers_see_each_other_come_and_go(alice, bob, room):
    with alice.follow() as watcher:
        watcher.send("subscribeVisibleScope", scopeId=room, mode="active")
        wait_until_handled(watcher)
        with bob.follow() as visitor:
            visitor.send("subscribeVisibleScope", scopeId=room)
            assert presence(watcher) == (bob.id, "active")
            assert presence(visitor) == (alice.id, "active")
            visitor.send("unsubscribeVisibleScope", scopeId=room)
            assert presence(watcher) == (bob.id, "away")
            visitor.send("subscribeVisibleScope", scopeId=room)
            assert presence(watcher) == (bob.id, "active")
        assert presence(watcher) == (bob.id, "away")


def test_prefetching_shows_nobody_that_one_is_there(alice, bob, room):
    with alice.follow() as watcher, bob.follow() as visitor:
        watcher.send("subscribeVisibleScope", scopeId=room)
        wait_until_handled(watcher)
        visitor.send("subscribeVisibleScope", scopeId=room, mode="prefetch")
        visitor.send("typing", scopeId=room)
        assert presence(watcher) == (bob.id, "typing")


def test_presence_is_for_members_only(alice, bob, carol):
    public = alice.channel(bob, visibility="public")
    with alice.follow() as typist, bob.follow() as member, carol.follow() as former:
        add(carol, public, carol)
        former.send("subscribeVisibleScope", scopeId=public, mode="prefetch")
        wait_until_handled(former)
        remove(alice, public, carol)
        typist.send("typing", scopeId=public)
        assert presence(member) == (alice.id, "typing")
        assert "presence.changed" not in types(so_far(carol, former))


def test_a_connection_has_at_most_a_hundred_subscriptions(alice):
    *allowed, extra = many_channels(alice, 101)
    with alice.follow() as device:
        for scope_id in [*allowed, allowed[0], extra]:
            device.send("subscribeVisibleScope", scopeId=scope_id, mode="prefetch")
        assert device.frame()["code"] == "too_many_subscriptions"
        device.send("unsubscribeVisibleScope", scopeId=allowed[0])
        device.send("subscribeVisibleScope", scopeId=extra)
        wait_until_handled(device)
