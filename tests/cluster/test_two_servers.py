"""What is done on one server shows on the other, with a bus and without."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from agentteam.im.stream.close_codes import CloseCode
from testkit.waiting import WAIT_SECONDS, eventually
from tests.agents.kit import Machine
from tests.support.operating import metric, refused_handshake
from tests.support.team import Team, bodies, call, succeeded


@pytest.fixture(params=["with_bus", "without_bus"])
def pair(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def team(pair):
    return Team(pair.a)


def test_a_simultaneous_first_start_migrates_once(pair):
    assert sum(server.log_text().count("Migrated the schema") for server in (pair.a, pair.b)) == 1
    eventually(lambda: metric(pair.a, "peers") == metric(pair.b, "peers") == 1)


def test_devices_on_different_servers_see_the_same_numbers(pair, alice, bob):
    room, other_room = alice.channel(bob), alice.dm(bob)
    cursor = bob.snapshot()["streamCursor"]

    def write(server):
        for number in range(15):
            alice.on(server).send((room, other_room)[number % 2], f"{server.port} {number}")

    with bob.follow(cursor) as here, bob.on(pair.b).follow(cursor) as there:
        with ThreadPoolExecutor() as pool:
            list(pool.map(write, (pair.a, pair.b)))
        seen = {here: [], there: []}
        for device, frames in seen.items():
            while len(bodies(frames)) < 30:
                frames.append(device.frame())
    assert seen[here] == seen[there]
    assert len(set(bodies(seen[here]))) == 30


def test_unread_follows_sends_and_reads_made_elsewhere(pair, alice, bob):
    room, bob_there = alice.channel(bob), bob.on(pair.b)
    assert not bob_there.has_unread()
    message = alice.send(room, "news")
    eventually(bob_there.has_unread)
    bob.post("/read", targets=[{"scopeId": room, "seq": message["seq"]}])
    eventually(lambda: not bob_there.has_unread())


def test_revoking_a_token_and_removing_a_member_close_sockets_elsewhere(pair, team, alice, bob):
    with alice.on(pair.b).follow() as revoked, bob.on(pair.b).follow() as removed:
        [token] = alice.get(f"/api/v1/users/{alice.user_id}/tokens")["tokens"]
        alice.delete(f"/api/v1/tokens/{token['tokenId']}")
        assert refused_handshake(alice.on(pair.b).device)[0] == 401
        team.owner.delete(f"/members/{bob.id}")
        assert revoked.close_code() == CloseCode.TOKEN_REVOKED
        assert removed.close_code() == CloseCode.MEMBER_REMOVED
    eventually(lambda: alice.on(pair.b).request("GET", "").status_code == 401)


def test_a_removal_from_a_scope_holds_at_once_on_the_other_server(pair, alice, bob):
    room, bob_there = alice.channel(bob), bob.on(pair.b)
    bob_there.send(room, "this warms every cache")
    alice.patch(f"/scopes/{room}", removeMemberIds=[bob.id])
    path = f"/scopes/{room}/messages"
    assert bob_there.request("POST", path, {"body": "too late"}).status_code == 404
    assert bob_there.request("GET", path).status_code == 404


def test_a_daemon_on_one_server_gets_what_is_sent_on_the_other(pair, team, alice):
    machine = team.owner.post("/machines", name="box")
    agent = team.owner.post("/agents", name="helper", machineId=machine["machineId"])
    room = alice.post("/scopes", type="dm", memberIds=[agent["memberId"]])["scopeId"]
    with connect(
        f"{pair.b.ws_url}{alice.base}/daemon/stream",
        additional_headers={"Authorization": f"Bearer {machine['token']}"},
        proxy=None,
    ) as daemon:
        daemon.send(json.dumps({"kind": "ready", "daemonVersion": "1.0.0"}))
        assert json.loads(daemon.recv(WAIT_SECONDS))["kind"] == "ready.ok"
        for body in ("first", "second"):  # The second cannot come from the look on connecting.
            alice.send(room, body)
            assert json.loads(daemon.recv(WAIT_SECONDS))["message"]["body"] == body


def test_a_daemon_on_one_server_replaces_that_on_the_other(pair, team, alice):
    machine = Machine(team.owner)
    bot = machine.agent()
    with machine.daemon(server=pair.a) as older, machine.daemon(server=pair.b) as newer:
        alice.send(alice.dm(bot), "for one of them")
        assert newer.frame()["message"]["body"] == "for one of them"
        with pytest.raises(ConnectionClosed, match="4409"):
            older.frame()
        assert alice.on(pair.a).get(f"/members/{bot.id}")["status"] == "working"


def test_an_agents_status_crosses_the_bus(with_bus):
    owner = Team(with_bus.a).owner
    machine = Machine(owner)
    bot = machine.agent()

    def is_told():  # The other server may not know yet that this one serves the workspace.
        with machine.daemon(server=with_bus.b), suppress(TimeoutError):
            return bot.id in device.frame(timeout=1).get("statuses", ())
        return False

    room = owner.dm(bot)
    with owner.follow() as device:
        device.send("subscribeVisibleScope", scopeId=room)
        eventually(is_told)


def test_both_may_sweep_at_once(pair, alice, bob):
    room = alice.channel(bob)
    cursor = bob.sync_cursor()
    message = alice.send(room, "kept")
    with ThreadPoolExecutor() as pool:
        sweeps = pool.map(
            lambda s: call(s, s.admin_token, "POST", "/api/v1/sweep"), [pair.a, pair.b] * 2
        )
        for response in sweeps:
            succeeded(response)
    assert bob.on(pair.b).sync(cursor)["scopes"][0]["messages"] == [message]
