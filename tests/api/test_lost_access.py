"""What was taken away, a scope or a text, shows by no route afterwards."""

import json

import pytest

from tests.api.helpers import NOT_FOUND, add, remove, replayed, sync_pages, types
from tests.support.team import path_of, refusal


def everything_shown(person, stream_cursor, sync_cursor):
    return json.dumps(
        [
            replayed(person, stream_cursor),
            replayed(person, stream_cursor, batch=True),
            sync_pages(person, sync_cursor, limit=3),
            person.snapshot(),
            person.get("/conversations"),
            person.get("/conversations", archived=True),
            person.get("/scopes", filter="all"),
        ]
    )


@pytest.mark.parametrize("way", ["removed", "left", "made private", "made a guest"])
def test_a_lost_scope_leaks_by_no_route(team, alice, bob, way):
    is_public = way.startswith("made")
    room = alice.channel(bob, name="secret", visibility="public" if is_public else "private")
    stream_cursor, sync_cursor = bob.snapshot()["streamCursor"], bob.sync_cursor()
    first_send = {"body": "secret root", "clientMessageId": "one"}
    root = bob.post(f"/scopes/{room}/messages", **first_send)["message"]
    reply = bob.reply(root, first_send["body"], clientMessageId="one")
    alice.post(path_of(root) + "/reactions", reaction="secret")
    # This also writes it all into bob's stream, where only the check on delivery can hide it.
    assert "secret" in everything_shown(bob, stream_cursor, sync_cursor)

    remove(bob if way == "left" else alice, room, bob)
    if way == "made private":
        alice.patch(f"/scopes/{room}", visibility="private")
    elif way == "made a guest":
        team.owner.patch(f"/members/{bob.id}", role="guest")
    alice.send(room, f"secret for <@{bob.id}>")
    alice.reply(root, f"secret for <@{bob.id}>")

    assert "secret" not in everything_shown(bob, stream_cursor, sync_cursor)
    assert types(replayed(bob, stream_cursor), room) == ["scope.removed"]
    assert not bob.has_unread()
    for message in (root, reply):
        scope_id = message["scopeId"]
        scope, conversation = f"/scopes/{scope_id}", f"/conversations/cnv_{scope_id[4:]}"
        for method, path, body in [
            ("GET", scope, None),
            ("PATCH", scope, {}),
            ("PATCH", scope, {"addMemberIds": [bob.id]}),
            ("GET", scope + "/members", None),
            ("GET", scope + "/messages", None),
            ("POST", scope + "/messages", first_send),
            ("GET", path_of(message), None),
            ("PATCH", path_of(message), {"body": "secret root"}),
            ("DELETE", path_of(message), None),
            ("GET", path_of(message) + "/thread", None),
            ("POST", path_of(message) + "/thread", first_send),
            ("GET", path_of(message) + "/reactions", None),
            ("POST", path_of(message) + "/reactions", {"reaction": "👀"}),
            ("DELETE", path_of(message) + "/reactions/x", None),
            ("GET", conversation, None),
            ("PATCH", conversation, {"pinned": True}),
            ("POST", "/read", {"targets": [{"scopeId": scope_id, "seq": 1}]}),
        ]:
            assert refusal(bob.request(method, path, body)) == NOT_FOUND, (method, path)


def test_a_stay_that_began_and_ended_unseen_leaves_no_trace(alice, carol, room):
    stream_cursor, sync_cursor = carol.snapshot()["streamCursor"], carol.sync_cursor()
    add(alice, room, carol)
    alice.send(room, "briefly visible")
    remove(alice, room, carol)
    assert room not in everything_shown(carol, stream_cursor, sync_cursor)


@pytest.mark.parametrize("method", ["PATCH", "DELETE"])
def test_text_that_was_taken_back_leaks_by_no_route(alice, bob, room, method):
    stream_cursor, sync_cursor = bob.snapshot()["streamCursor"], bob.sync_cursor()
    root = alice.send(room, "secret one", clientMessageId="one")
    reply = alice.reply(root, "secret reply")
    bob.reply(root, "following")
    alice.patch(path_of(root), body="secret two")
    assert "secret two" in everything_shown(bob, stream_cursor, sync_cursor)
    for message in (root, reply):
        assert alice.request(method, path_of(message), {"body": "harmless"}).is_success
    shown = [
        everything_shown(bob, stream_cursor, sync_cursor),
        bob.history(room),
        bob.get(path_of(root) + "/thread"),
        alice.send(room, "secret one", clientMessageId="one"),
    ]
    assert "secret" not in json.dumps(shown)
