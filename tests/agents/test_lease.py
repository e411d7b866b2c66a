"""A daemon's lease, its window, and the status that members see."""

import pytest

from testkit.databases import run_sql
from testkit.waiting import eventually


def status(viewer, agent):
    return viewer.get(f"/members/{agent.id}")["status"]


def change_lease(machine, change):
    sql = f"UPDATE machine_daemons SET {change} WHERE machine_id = '{machine.id}'"
    run_sql(machine.admin.server.database_url, sql)


def test_a_lease_that_the_database_has_lost_is_not_a_replacement(alice, machine, bot):
    with machine.daemon() as daemon:
        change_lease(machine, "generation = 0")
        alice.send(alice.dm(bot), "hello")
        assert daemon.close_code() == 1012


def test_members_see_an_agent_come_work_and_go(alice, machine, bot):
    idle, room = machine.agent("idle"), alice.channel(bot)

    def told():
        return device.until(lambda frame: frame["kind"] == "agent.status")[-1]["statuses"]

    assert status(alice, bot) == "offline"
    assert "status" not in alice.get(f"/members/{alice.id}")
    with alice.follow() as device:
        device.send("subscribeVisibleScope", scopeId=room)
        device.send("nonsense")
        device.until(lambda frame: frame["kind"] == "error")
        with machine.daemon() as daemon:
            assert told() == {bot.id: "online", idle.id: "online"}
            alice.send(room, f"<@{bot.id}>")
            delivery = daemon.frame()
            assert told() == {bot.id: "working"}
            for path in ("/members", f"/scopes/{room}/members"):
                listed = {m["memberId"]: m.get("status") for m in alice.get(path)["members"]}
                assert (listed[bot.id], listed.get(idle.id, "online")) == ("working", "online")
            daemon.ack(delivery)
            assert told() == {bot.id: "online"}
        assert told() == {bot.id: "offline", idle.id: "offline"}
    assert status(alice, bot) == "offline"


def test_the_agents_of_a_dead_server_go_offline_when_the_lease_ends(alice, machine, bot):
    with machine.daemon():
        assert status(alice, bot) == "online"
        change_lease(machine, "online_until = online_until - 31000")
        assert status(alice, bot) == "offline"


@pytest.mark.parametrize("window", [1, 130])
def test_a_daemon_chooses_its_window(team, alice, machine, window):
    agents = [machine.agent() for _ in range(7)]
    dm = alice.dm(*agents)
    for number in range(window // 7 + 1):
        alice.send(dm, str(number))
    with machine.daemon(window=window) as daemon:
        unacked = [daemon.frame() for _ in range(window)]
        daemon.send("ack", deliveryId="nonsense")
        assert daemon.frame()["code"] == "unknown_delivery"
        daemon.ack(unacked[0])
        unacked.append(daemon.frame())
    assert len({delivery["deliveryId"] for delivery in unacked}) == window + 1
    eventually(lambda: status(alice, agents[0]) == "offline")
