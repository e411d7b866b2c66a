import pytest

from agentteam.agents.sweeping import KEEP_MS, MAX_BACKLOG
from agentteam.wire.agents import DEFAULT_WINDOW as WINDOW
from testkit.databases import run_sql
from testkit.waiting import eventually
from tests.agents.kit import Machine, as_member, texts
from tests.support.team import Team, call, path_of, succeeded


def waiting(server, machine):
    sql = f"SELECT COUNT(*) FROM scope_fanout_outbox WHERE machine_id = '{machine.id}'"
    return int(run_sql(server.database_url, sql)[0][0])


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("active", {"named": "mention", "direct": "dm"}),
        ("quiet", {"named": "mention"}),
        ("auto-wake", {"plain": "auto-wake", "named": "mention", "direct": "dm"}),
        ("no-wake", {}),
        ("mute", {}),
    ],
)
def test_only_explicit_targets_are_queued(server, alice, machine, bot, mode, expected):
    room, dm, elsewhere = alice.channel(bot), alice.dm(bot), alice.channel(visibility="public")
    for scope in (room, dm):
        bot.patch(f"/scopes/{scope}", notification=mode)
    alice.send(room, "plain")
    alice.send(room, f"named <@{bot.id}> twice <@{bot.id}>")
    alice.send(dm, "direct", clientMessageId="once")
    alice.send(dm, "direct", clientMessageId="once")
    alice.send(elsewhere, f"unjoined <@{bot.id}>")
    bot.send(room, f"itself <@{bot.id}>")
    bot.send(dm, "itself")
    assert waiting(server, machine) == len(expected)
    last = alice.send(alice.channel(bot), f"<@{bot.id}>")
    with machine.daemon() as daemon:
        got = daemon.before(last)
    assert {d["message"]["body"].split()[0]: d["reason"] for d in got} == expected


def test_joining_and_leaving_take_effect_at_the_next_send(server, alice, machine, bot):
    room = alice.channel()
    alice.send(room, f"before <@{bot.id}>")
    alice.patch(f"/scopes/{room}", addMemberIds=[bot.id])
    during = alice.send(room, f"during <@{bot.id}>")
    with machine.daemon() as daemon:
        assert daemon.before(during) == []
    eventually(lambda: waiting(server, machine) == 0)
    alice.patch(f"/scopes/{room}", removeMemberIds=[bot.id])
    alice.send(room, f"after <@{bot.id}>")
    assert waiting(server, machine) == 0


def test_threads_wake_by_mention_dm_and_the_parents_setting(alice, machine, bot):
    room, dm = alice.channel(bot), alice.dm(bot)
    root, other = alice.send(room, "root"), alice.send(room, "other")
    named = alice.reply(root, f"<@{bot.id}>")
    alice.reply(root, "followed, but not addressed")
    bot.patch(f"/scopes/{room}", notification="auto-wake")
    alice.reply(root, "followed")
    alice.reply(other, "not followed")
    alice.reply(alice.send(dm, "dm"), "under a dm")
    last = alice.send(dm, "last")
    with machine.daemon() as daemon:
        got = daemon.before(last)
    assert sorted(texts(got)) == sorted([named["body"], "followed", "dm", "under a dm"])
    assert (got[0]["scopeType"], got[0]["parentScopeId"], got[0]["parentMessageId"]) == (
        "thread",
        room,
        root["messageId"],
    )


def test_a_delivery_shows_the_present(team, alice, machine, bot):
    removed = machine.agent("removed")
    dm, lost, muted, archived = alice.dm(bot), *(alice.channel(bot) for _ in range(3))
    alice.patch(path_of(alice.send(dm, "secret")), body="edited")
    alice.delete(path_of(alice.send(dm, "deleted")))
    for scope in (lost, muted, archived):
        alice.send(scope, f"<@{bot.id}>")
    alice.send(alice.dm(removed), "for one who is gone")
    alice.patch(f"/scopes/{lost}", removeMemberIds=[bot.id])
    bot.patch(f"/scopes/{muted}", notification="mute")
    alice.patch(f"/scopes/{archived}", archived=True)
    team.owner.delete(f"/members/{removed.id}")
    last = alice.send(dm, "last")
    with machine.daemon() as daemon:
        assert texts(daemon.before(last)) == ["edited"]
    eventually(lambda: waiting(team.server, machine) == 0)


def test_a_backlog_longer_than_the_window_keeps_each_scopes_order(team, alice, machine, bot):
    service = as_member(team.owner, team.owner.post("/service-accounts", name="feed"))
    others = [machine.agent() for _ in range(2)]
    senders = {alice.dm(bot, *others): alice, service.dm(bot, *others): service}
    count = WINDOW // 5
    for number in range(count):
        for scope, sender in senders.items():
            sender.send(scope, str(number))
    seen = {}
    with machine.daemon() as daemon:
        unacked = [daemon.frame() for _ in range(WINDOW)]
        daemon.send("ack", deliveryId="nonsense")
        assert daemon.frame()["code"] == "unknown_delivery"  # and not one more delivery
        for delivery in unacked:
            daemon.ack(delivery)
        for delivery in unacked + [daemon.frame() for _ in range(6 * count - WINDOW)]:
            key = (delivery["scopeId"], delivery["agentMemberId"])
            seen.setdefault(key, []).append(delivery["seq"])
    assert list(seen.values()) == [list(range(1, count + 1))] * 6


def test_unacked_deliveries_survive_restarts_of_either_side(start_server):
    server = start_server()
    owner = Team(server).owner
    machine = Machine(owner)
    dm = owner.dm(machine.agent())
    with machine.daemon() as daemon:
        for body in ("one", "two", "three"):
            owner.send(dm, body)
        one, two, three = (daemon.frame() for _ in range(3))
        daemon.ack(two)
    eventually(lambda: waiting(server, machine) == 2)
    with machine.daemon() as daemon:
        assert [daemon.frame(), daemon.frame()] == [one, three]
        owner.send(dm, "four")
        server.kill()
    server.start()
    last = owner.send(dm, "last")
    with machine.daemon() as daemon:
        assert texts(daemon.before(last)) == ["one", "three", "four"]


def test_another_machines_ack_changes_nothing(team, alice, machine, bot):
    other = Machine(team.owner)
    alice.send(alice.dm(bot), "mine")
    with machine.daemon() as daemon, other.daemon() as stranger:
        stranger.ack(daemon.frame())
        stranger.before(alice.send(alice.dm(other.agent()), "theirs"))
        eventually(lambda: waiting(team.server, other) == 0)
    assert waiting(team.server, machine) == 1


def test_the_newer_daemon_replaces_the_older(alice, machine, bot):
    with machine.daemon() as older, machine.daemon() as newer:
        assert older.close_code() == 4409
        assert newer.before(alice.send(alice.dm(bot), "hello")) == []


def test_bad_frames_are_named_and_leave_the_socket_open(alice, machine, bot):
    with machine.socket() as daemon:
        daemon.send("ack", deliveryId="early")
        assert daemon.frame()["code"] == "not_ready"
        daemon.send("ready", daemonVersion=7)
        assert daemon.frame()["code"] == "bad_frame"
        daemon.send("ready")
        assert daemon.frame()["kind"] == "ready.ok"
        daemon.send("ping")
        assert daemon.frame() == {"kind": "pong"}
        for bad in ("{", b"\x00", '{"kind":"ready"}', '{"kind":"ack"}', '{"kind":"receive"}'):
            daemon.socket.send(bad)
            assert daemon.frame()["code"] == "bad_frame"
        assert daemon.before(alice.send(alice.dm(bot), "still here")) == []


def test_the_sweep_drops_the_old_and_the_excess(team, alice, machine, bot):
    server, flooded = team.server, Machine(team.owner)
    dm = alice.dm(bot)
    alice.send(dm, "old")
    run_sql(
        server.database_url,
        f"UPDATE scope_fanout_outbox SET created_at = created_at - {KEEP_MS + 1} "
        f"WHERE machine_id = '{machine.id}'",
    )
    fresh = alice.send(dm, "fresh")
    rows = ",".join(
        f"('{flooded.id}', {4 * 10**12 + n}, 's', {n}, 'm', 'dm', NULL, 'queued')"
        for n in range(MAX_BACKLOG + 7)
    )
    columns = "machine_id, created_at, scope_id, seq, agent_member_id, reason, chain, status"
    run_sql(server.database_url, f"INSERT INTO scope_fanout_outbox ({columns}) VALUES {rows}")
    succeeded(call(server, server.admin_token, "POST", "/api/v1/sweep"))
    where = f"FROM scope_fanout_outbox WHERE machine_id = '{flooded.id}'"
    assert run_sql(server.database_url, f"SELECT MIN(seq) {where}")[0][0] == 7
    run_sql(server.database_url, f"DELETE {where}")
    with machine.daemon() as daemon:
        assert daemon.before(fresh) == []
