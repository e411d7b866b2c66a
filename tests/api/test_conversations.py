import time

from agentteam.im.events.streams import SCAN_BUDGET
from testkit.waiting import eventually
from tests.api.helpers import NOT_FOUND, add, listed, many_channels, scope_ids, so_far, types
from tests.support.team import path_of, refusal


def path_for(scope_id):
    return f"/conversations/cnv_{scope_id[4:]}"


def order(person, **query):
    return scope_ids(listed(person, "/conversations", "conversations", **query))


def bump(person, scope_id):
    time.sleep(0.002)  # The order goes by milliseconds.
    return person.send(scope_id, "news")


def test_pinned_come_first_then_the_most_recent(alice, bob):
    a, b, c = (alice.channel(bob) for _ in range(3))
    for scope_id in (b, c, a):
        bump(alice, scope_id)
    assert order(bob) == order(bob, limit=1) == [a, c, b]
    assert bob.patch(path_for(b), pinned=True)["pinned"]
    bump(alice, c)
    assert order(bob, limit=2) == scope_ids(bob.snapshot()["conversations"]) == [b, c, a]
    assert order(alice) == [c, a, b]
    bob.patch(path_for(b), pinned=False)
    assert order(bob) == [c, a, b]


def test_archiving_a_conversation_is_personal_and_does_not_stop_its_stream(alice, bob, room):
    with bob.follow() as device, alice.follow() as other:
        archived = bob.patch(path_for(room), archived=True)
        assert device.frame()["payload"] == {"conversation": archived}
        assert bob.patch(path_for(room), archived=True) == archived
        assert types(device.until_message(bump(alice, room))) == ["message.created"]
        assert (order(bob), order(bob, archived=True), order(alice)) == ([], [room], [room])
        assert types(so_far(alice, other)) == ["message.created"]
    bob.patch(path_for(room), archived=False)
    assert (order(bob), order(bob, archived=True)) == ([room], [])


def test_each_kind_can_be_listed_alone(alice, bob, room):
    dm, thread = alice.dm(bob), alice.reply(bob.send(room, "root"), "reply")["scopeId"]
    newer = many_channels(alice, 10, bob)
    assert order(bob, kind="dm", limit=1) == [dm]
    assert order(bob, kind="thread", limit=2) == [thread]
    assert sorted(order(bob, kind="channel", limit=3)) == sorted([room, *newer])
    page = bob.get("/conversations", kind="all")
    assert len(page["scopes"]) == 13
    assert scope_ids(page["scopes"]) == scope_ids(page["conversations"])


def test_the_preview_is_the_newest_message_since_joining_as_it_is_now(alice, bob, carol, room):
    message = alice.send(room, "first")
    assert refusal(carol.request("GET", path_for(room))) == NOT_FOUND
    add(alice, room, carol)
    assert carol.get(path_for(room))["lastMessage"] is None
    edited = alice.patch(path_of(message), body="edited")["message"]
    conversation = bob.get(path_for(room))
    assert conversation["lastMessage"] == edited
    assert conversation["lastMessageId"] == message["messageId"]
    assert bob.get("/conversations")["conversations"] == [conversation]


def test_paging_past_several_hundred_scopes(alice, bob):
    channels = sorted(many_channels(alice, SCAN_BUDGET + 70, bob))
    assert sorted(order(bob, limit=100)) == channels
    assert scope_ids(listed(bob, "/scopes", "scopes", limit=200)) == channels
    for scope_id in (channels[0], channels[-1]):
        bump(alice, scope_id)
    # One request looks at a window of the member's scopes, and the next at the following one.
    newest = [channels[-1], channels[0]]
    eventually(lambda: scope_ids(bob.get("/conversations", limit=2)["conversations"]) == newest)
    snapshot = bob.snapshot(limitScopes=20)
    rest = order(bob, cursor=snapshot["nextCursor"], limit=200)
    assert len(snapshot["scopes"]) == 20
    assert sorted(scope_ids(snapshot["conversations"]) + rest) == channels

    assert bob.has_unread()
    bob.post("/read-all")
    assert not bob.has_unread()
    assert not any(scope["hasUnread"] for scope in listed(bob, "/scopes", "scopes", limit=200))
