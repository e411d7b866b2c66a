import time

import pytest

from agentteam.im.stream.close_codes import CloseCode
from tests.api.helpers import BAD_REQUEST, NOT_FOUND, sync_pages, synced
from tests.support.team import Team, bodies, call, refusal, succeeded

SYNC = "/api/v1/messages/sync"
EXPIRED = (410, "cursor_expired")


def sweep(server):
    succeeded(call(server, server.admin_token, "POST", "/api/v1/sweep"))


def test_a_cursor_serves_only_its_own_member(server, alice, bob):
    cursor, stranger = bob.sync_cursor(), Team(server).owner
    for other in (alice, stranger):
        assert refusal(other.request("GET", SYNC, cursor=cursor)) == NOT_FOUND
    assert refusal(call(server, None, "GET", SYNC, cursor=cursor)) == (401, "unauthenticated")
    foreign = {"workspaceId": bob.workspace_id, "clientId": "script"}
    assert refusal(stranger.request("POST", SYNC + "/cursors", foreign)) == NOT_FOUND


def test_a_cursor_serves_only_its_own_workspace(alice, bob, room):
    other = bob.post("/api/v1/workspaces", name="other")["workspaceId"]
    cursor = bob.post(SYNC + "/cursors", workspaceId=other, clientId="script")["cursor"]
    alice.send(room, "in the first workspace")
    assert bob.sync(cursor)["scopes"] == []


def test_a_changed_cursor_is_refused(bob):
    cursor = bob.sync_cursor()
    changed = [
        cursor[:at] + ("B" if cursor[at] == "A" else "A") + cursor[at + 1 :]
        for at in range(0, len(cursor) - 1, 9)
    ]
    stream_cursor = bob.snapshot()["streamCursor"]
    for bad in [*changed, cursor[:-5], "é" + cursor, "17", "..", "\0", stream_cursor]:
        assert refusal(bob.request("GET", SYNC, cursor=bad)) == (400, "bad_cursor")
    assert refusal(bob.request("GET", SYNC)) == BAD_REQUEST
    assert bob.sync(cursor + "\r\n")["scopes"] == []


def test_an_old_cursor_loses_nothing_whatever_came_after_it(start_server):
    server = start_server(marker_quiet_seconds=0)
    team = Team(server)
    alice, bob = team.owner, team.add("bob")
    room = alice.channel(bob)
    c0 = bob.sync_cursor()
    sent = [alice.send(room, "one")]
    c1 = bob.sync(c0)["cursor"]
    assert synced(sync_pages(bob, c0)) == sent
    sent.append(alice.send(room, "two"))
    c2 = bob.sync(c1)["cursor"]
    assert bob.sync(c2)["scopes"] == []
    assert synced(sync_pages(bob, c0)) == sent
    bob.sync(c2)
    sweep(server)
    assert synced(sync_pages(bob, c0)) == sent
    sent.append(alice.send(room, "after the markers were swept"))
    for behind, cursor in enumerate((c0, c1, c2)):
        assert synced(sync_pages(bob, cursor, limit=1)) == sent[behind:]


def test_cursors_expire_with_their_events_or_with_age(start_server):
    server = start_server(stream_retention_seconds=0, client_idle_seconds=3_600)
    alice = Team(server).owner
    room = alice.channel()
    old, old_stream = alice.sync_cursor(), alice.snapshot()["streamCursor"]
    for body in "abc":
        alice.send(room, body)
        alice.snapshot()
    recent = alice.sync_cursor()
    sweep(server)
    assert refusal(alice.request("GET", SYNC, cursor=old)) == EXPIRED
    with alice.device(old_stream) as device:
        assert device.frame()["reason"] == "cursor_expired"
        assert device.close_code() == CloseCode.SNAPSHOT_REQUIRED
    with alice.follow() as device:
        device.send("resume", afterEventSeq=0)
        assert device.frame()["reason"] == "cursor_expired"
    assert alice.sync(recent)["scopes"] == []

    time.sleep(2)  # A cursor's age is counted in whole seconds.
    impatient = start_server(server.database_url, client_idle_seconds=1)
    assert refusal(alice.on(impatient).request("GET", SYNC, cursor=recent)) == EXPIRED


def test_sync_never_moves_a_stream_checkpoint(alice, bob, room):
    client_id = f"workspace-im:v1:{bob.workspace_id}:{bob.user_id}:tab"
    fence = bob.snapshot(clientId=client_id, advanceStreamCursor=True)["snapshotEventSeq"]
    cursor = bob.sync_cursor(client_id)
    message = alice.send(room, "for both")
    page = bob.sync(cursor)
    assert (synced([page]), bob.sync(page["cursor"])["scopes"]) == ([message], [])
    with bob.device(client_id=client_id) as device:
        assert device.frame()["resumeFrom"] == fence
        assert bodies([device.frame()]) == ["for both"]


@pytest.mark.parametrize(
    "name", ["since_seq", "before", "after", "before_global_seq", "after_global_seq"]
)
def test_every_scalar_cursor_request_is_told_to_upgrade(bob, room, name):
    for path, more in [
        (SYNC, {}),
        (SYNC, {"cursor": bob.sync_cursor()}),
        (f"/scopes/{room}/messages", {"limit": 5}),
        ("/snapshot", {}),
        ("/api/messages/sync", {}),
        ("/api/messages", {}),
    ]:
        for value in (1, ""):
            answer = bob.request("GET", path, **{name: value}, **more)
            assert refusal(answer) == (426, "upgrade_required"), path


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_the_old_sync_path_is_no_alias(server, bob, method):
    answer = call(server, bob.token, method, "/api/messages/sync", cursor=bob.sync_cursor())
    assert refusal(answer) == (426, "upgrade_required")
