from collections import Counter

import pytest

from agentteam.im.events.streams import SCAN_BUDGET
from tests.api.helpers import (
    add,
    many_channels,
    read,
    remove,
    replayed,
    scope_ids,
    send_many,
    sync_pages,
    synced,
    types,
)
from tests.support.team import message_in, path_of


def test_a_new_cursor_has_everything_visible_behind_it(alice, bob, room):
    alice.send(room, "before")
    body = {"workspaceId": bob.workspace_id, "clientId": "script"}
    created = bob.request("POST", "/api/v1/messages/sync/cursors", body)
    assert created.status_code == 201
    idle = bob.sync(created.json()["cursor"])
    assert (idle["scopes"], idle["hasMore"]) == ([], False)
    after = alice.send(room, "after")
    page = bob.sync(idle["cursor"])
    assert not page["hasMore"]
    assert page["scopes"] == [
        {
            "scopeId": room,
            "messages": [after],
            "activities": [],
            "nextSeq": 2,
            "hasMore": False,
            "removed": False,
        }
    ]
    assert bob.sync(page["cursor"])["scopes"] == []


def test_edits_deletes_and_reactions_arrive_with_no_new_message(alice, bob, room):
    kept, dropped = alice.send(room, "kept"), alice.send(room, "dropped")
    cursor, stream_cursor = bob.sync_cursor(), bob.snapshot()["streamCursor"]
    alice.post(path_of(kept) + "/reactions", reaction="👍")
    changed = [alice.patch(path_of(kept), body="edited"), alice.delete(path_of(dropped))]
    [scope] = bob.sync(cursor)["scopes"]
    assert (scope["messages"], scope["nextSeq"]) == ([], 2)
    assert types(scope["activities"]) == ["reaction.changed", "message.updated", "message.deleted"]
    assert [event["payload"] for event in scope["activities"][1:]] == changed
    for activity, event in zip(scope["activities"], replayed(bob, stream_cursor), strict=True):
        assert activity | {"cursor": event["cursor"]} == event


@pytest.mark.parametrize("limit", [1, 2, 3, 7])
def test_the_limit_counts_messages_and_activities_together(alice, bob, room, limit):
    cursor = bob.sync_cursor()
    for n in range(5):
        alice.post(path_of(alice.send(room, str(n))) + "/reactions", reaction="👍")
    pages = sync_pages(bob, cursor, limit=limit)
    sizes = [len(synced([page]) + synced([page], "activities")) for page in pages]
    assert (max(sizes), sum(sizes)) == (limit, 10)
    assert synced(pages) == bob.history(room)
    delivered = 0
    scopes = [scope for page in pages for scope in page["scopes"]]
    for scope in scopes:
        delivered += len(scope["messages"])
        assert (scope["nextSeq"], scope["hasMore"]) == (delivered, scope is not scopes[-1])


def test_a_hot_scope_does_not_crowd_out_quiet_ones(alice, bob):
    channels = sorted(many_channels(alice, 6, bob))
    hot = [channels.pop(0), channels.pop()]
    cursor = bob.sync_cursor()
    for scope_id in hot:
        send_many(alice, scope_id, 60)
    for scope_id in channels:
        alice.send(scope_id, "quiet")
    first = bob.sync(cursor, limit=20)
    assert Counter(scope_ids(synced([first]))) == dict.fromkeys(channels, 1) | dict.fromkeys(hot, 8)
    late = alice.send(channels[0], "later than the whole backlog")
    rest = sync_pages(bob, first["cursor"], limit=20)
    assert late in synced(rest[:1])
    for scope_id in hot:
        seqs = [m["seq"] for m in synced([first, *rest]) if m["scopeId"] == scope_id]
        assert seqs == list(range(1, 61))


def test_more_scopes_than_one_request_looks_at(alice, bob):
    from_the_start = bob.sync_cursor("early")
    channels = sorted(many_channels(alice, SCAN_BUDGET + 30, bob))
    old = [alice.send(scope_id, "old") for scope_id in (channels[0], channels[-1])]
    cursor = bob.sync_cursor()
    new = alice.send(channels[-1], "beyond the first window")
    pages = sync_pages(bob, cursor)
    assert (pages[0]["scopes"], pages[0]["hasMore"]) == ([], True)
    assert (synced(pages), synced(pages, "activities")) == ([new], [])
    assert synced(sync_pages(bob, cursor)) == [new]
    assert synced(sync_pages(bob, pages[-1]["cursor"])) == []

    pages = sync_pages(bob, from_the_start, limit=200)
    opened = [event for event in synced(pages, "activities") if event["type"] == "scope.upserted"]
    assert sorted(scope_ids(opened)) == channels
    assert synced(pages) == [*old, new]


def test_joining_leaving_and_rejoining(alice, carol, room):
    cursor = carol.sync_cursor()

    def changes():
        nonlocal cursor
        page = carol.sync(cursor)
        cursor, [scope] = page["cursor"], page["scopes"]
        lifecycle = [kind for kind in types(scope["activities"]) if kind.startswith("scope.")]
        return lifecycle, [message["body"] for message in scope["messages"]], scope["removed"]

    alice.send(room, "before")
    add(alice, room, carol)
    alice.send(room, "first stay")
    assert changes() == (["scope.upserted"], ["first stay"], False)
    remove(alice, room, carol)
    alice.send(room, "between")
    add(alice, room, carol)
    alice.send(room, "second stay")
    assert changes() == (["scope.removed", "scope.upserted"], ["second stay"], False)
    carol.patch(f"/scopes/{room}", notification="mute")
    alice.send(room, "muted")
    assert changes() == (["scope.upserted"], ["muted"], False)
    alice.patch(f"/scopes/{room}", archived=True)
    assert changes() == (["scope.removed"], [], True)
    alice.patch(f"/scopes/{room}", archived=False)
    assert changes() == (["scope.upserted"], [], False)


def test_threads_reads_and_the_role_come_too(team, alice, bob, room):
    root = bob.send(room, "root")
    cursor = bob.sync_cursor()
    reply = alice.reply(root, "reply")
    read(bob, room, 1)
    team.owner.patch(f"/members/{bob.id}", role="admin")
    page = bob.sync(cursor)
    in_room = [event for event in synced([page], "activities") if event["scopeId"] == room]
    assert (synced([page]), page["viewerRole"]) == ([reply], "admin")
    assert types(in_room) == ["message.updated", "read_state.changed"]
    assert message_in(in_room[0])["thread"]["replyCount"] == 1
