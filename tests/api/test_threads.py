from functools import partial

from tests.api.helpers import (
    BAD_REQUEST,
    add,
    at_once,
    listed,
    remove,
    replayed,
    scope_ids,
    so_far,
    types,
)
from tests.support.team import bodies, message_in, path_of, refusal


def followers(person, thread_id):
    return {m["memberId"] for m in listed(person, f"/scopes/{thread_id}/members", "members")}


def test_replies_have_their_own_scope_and_a_badge_on_the_root(alice, bob, room):
    root = alice.send(room, "question")
    thread = path_of(root) + "/thread"
    empty = {"scopeId": None, "replyCount": 0, "lastReplyAt": None}
    assert bob.get(thread) == empty | {"messages": [], "hasMore": False}
    first = bob.reply(root, "answer")
    second = alice.send(first["scopeId"], "sent to the thread's own scope")
    assert (first["seq"], second["seq"]) == (1, 2)
    badge = {"scopeId": first["scopeId"], "replyCount": 2, "lastReplyAt": second["createdAt"]}
    assert bob.history(room) == [root | {"thread": badge, "revision": 3}]
    assert bob.get(thread, limit=1) == badge | {"messages": [second], "hasMore": True}
    assert bob.get(thread, beforeSeq=2)["messages"] == [first]
    scope = bob.get(f"/scopes/{first['scopeId']}")
    assert (scope["type"], scope["parentScopeId"]) == ("thread", room)
    assert scope["parentMessageId"] == root["messageId"]
    assert refusal(bob.request("POST", path_of(first) + "/thread", {"body": "deep"})) == BAD_REQUEST

    bob.delete(path_of(first))
    assert alice.delete(path_of(root))["message"]["thread"]["replyCount"] == 1
    assert bob.reply(root, "the thread outlives its root")["seq"] == 3


def test_first_replies_at_once_make_one_thread(alice, bob, room):
    root = alice.send(room, "root")
    replies = at_once([partial(person.reply, root, "first!") for person in (alice, bob) * 4])
    assert len(set(scope_ids(replies))) == 1
    assert sorted(reply["seq"] for reply in replies) == list(range(1, 9))
    assert alice.history(room)[0]["thread"]["replyCount"] == 8


def test_a_repeated_reply_counts_once(alice, bob, room):
    root = alice.send(room, "root")
    reply = {"body": "once", "clientMessageId": "key"}
    answers = [bob.request("POST", path_of(root) + "/thread", reply) for _ in range(2)]
    assert [answer.status_code for answer in answers] == [201, 200]
    assert bob.get(path_of(root) + "/thread")["replyCount"] == 1


def test_a_thread_streams_to_its_author_repliers_and_those_mentioned(team, alice, bob, carol):
    in_root, in_edit, bystander, outsider = (team.add() for _ in range(4))
    room = alice.channel(bob, carol, in_root, in_edit, bystander)
    root = alice.send(room, f"what do you think, <@{in_root.id}>?")
    people = (alice, bob, carol, in_root, in_edit, bystander, outsider)
    cursors = {person: person.snapshot()["streamCursor"] for person in people}
    first = bob.reply(root, "one")
    second = bob.reply(root, f"<@{carol.id}> <@{outsider.id}> <@mem_{'0' * 20}> {bystander.id}")
    second = bob.patch(path_of(second), body=f"two <@{in_edit.id}>")["message"]
    bob.reply(root, "three")
    replies = ["one", second["body"], "three"]
    events = {person: replayed(person, cursors[person]) for person in people}
    assert [bodies(events[person]) for person in people] == [
        *(replies, replies, replies[1:], replies, replies[2:], [], [])
    ]
    assert events[outsider] == []
    assert types(events[bystander]) == ["message.updated"]
    assert message_in(events[bystander][0])["thread"]["replyCount"] == 3
    assert [m["body"] for m in bystander.history(first["scopeId"])] == replies


def test_following_and_unfollowing(alice, bob, carol, room):
    add(alice, room, carol)
    root = alice.send(room, "root")
    thread_id = bob.reply(root, "one")["scopeId"]
    add(carol, thread_id, carol)
    with alice.follow() as device:
        remove(alice, thread_id, alice)
        bob.reply(root, "two")
        assert types(so_far(alice, device), thread_id) == ["scope.removed"]
    assert followers(bob, thread_id) == {bob.id, carol.id}
    alice.reply(root, "replying follows again")
    assert followers(bob, thread_id) == {alice.id, bob.id, carol.id}


def test_a_thread_is_visible_where_its_parent_is(alice, bob):
    public = alice.channel(visibility="public")
    reply = alice.reply(alice.send(public, "root"), "reply")
    thread_id = reply["scopeId"]
    assert bob.history(thread_id) == [reply]
    for method, path, body in [
        ("POST", f"/scopes/{thread_id}/messages", {"body": "hi"}),
        ("PATCH", f"/scopes/{thread_id}", {"addMemberIds": [bob.id]}),
    ]:
        assert refusal(bob.request(method, path, body)) == (403, "not_joined")


def test_leaving_the_parent_ends_following_for_good(alice, bob, room):
    root = alice.send(room, "root")
    thread_id = bob.reply(root, "one")["scopeId"]
    with bob.follow() as device:
        remove(alice, room, bob)
        add(alice, room, bob)
        alice.reply(root, "two")
        assert bodies(so_far(bob, device)) == []
    assert followers(alice, thread_id) == {alice.id}
    assert thread_id not in scope_ids(bob.get("/conversations")["conversations"])
    assert not bob.has_unread()
