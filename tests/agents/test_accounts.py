import pytest
from websockets.exceptions import InvalidStatus

from agentteam.agents.waking import MAX_AGENTS_PER_SCOPE
from tests.agents.kit import DaemonSocket, Machine, as_member
from tests.support.team import Team, call, path_of, refusal


def handshake_status(server, base, token):
    with pytest.raises(InvalidStatus) as refused:
        DaemonSocket(server, base, token)
    return refused.value.response.status_code


def test_only_admins_manage_machines_and_accounts(alice, machine, bot):
    for method, path, body in [
        ("POST", "/machines", {"name": "x"}),
        ("GET", "/machines", None),
        ("GET", f"/machines/{machine.id}/agents", None),
        ("DELETE", f"/machines/{machine.id}", None),
        ("POST", f"/machines/{machine.id}/token", None),
        ("POST", "/agents", {"name": "x", "machineId": machine.id}),
        ("POST", f"/agents/{bot.id}/token", None),
        ("POST", "/service-accounts", {"name": "x"}),
    ]:
        assert refusal(alice.request(method, path, body)) == (403, "forbidden"), path
        assert refusal(bot.request(method, path, body)) == (403, "forbidden"), path


def test_tokens_and_ids_stay_in_their_place(server, team, alice, machine, bot):
    stranger = Team(server).owner
    for method, path, body in [
        ("POST", "/agents", {"name": "x", "machineId": machine.id}),
        ("POST", f"/machines/{machine.id}/token", None),
        ("POST", f"/agents/{bot.id}/token", None),
        ("DELETE", f"/machines/{machine.id}", None),
    ]:
        assert refusal(stranger.request(method, path, body)) == (404, "not_found"), path
    for path in (f"/agents/{alice.id}/token", f"/service-accounts/{bot.id}/token"):
        assert refusal(team.owner.request("POST", path)) == (404, "not_found")
    assert call(server, machine.token, "GET", alice.base + "/scopes").status_code == 403
    assert handshake_status(server, stranger.base, machine.token) == 404
    assert handshake_status(server, alice.base, bot.token) == 403
    assert handshake_status(server, alice.base, "unknown") == 401


def test_replacing_a_token_closes_its_sockets(team, machine, bot):
    owner = team.owner
    service = as_member(owner, owner.post("/service-accounts", name="feed"))
    with machine.daemon() as daemon:
        old, machine.token = machine.token, owner.post(f"/machines/{machine.id}/token")["token"]
        assert daemon.close_code() == 4401
    assert handshake_status(team.server, owner.base, old) == 401
    machine.daemon().socket.close()
    for account, kind, path in ((bot, "agent", "agents"), (service, "service", "service-accounts")):
        with account.follow() as device:
            token = owner.post(f"/{path}/{account.id}/token")["token"]
            assert device.close_code() == 4401
        assert account.request("GET", "").status_code == 401
        account.token = token
        assert account.get(f"/members/{account.id}")["kind"] == kind


def test_machines_are_listed_and_removed_once_empty(team, machine, bot):
    owner, spare = team.owner, Machine(team.owner, "spare")
    with machine.daemon("agentteam/v1.2.3") as daemon:
        first = owner.get("/machines", limit=1)
        listed = first["machines"] + owner.get("/machines", cursor=first["nextCursor"])["machines"]
        assert {m["machineId"]: m["daemonVersion"] for m in listed} == {
            machine.id: "agentteam/v1.2.3",
            spare.id: None,
        }
        path = f"/machines/{machine.id}"
        assert [m["memberId"] for m in owner.get(path + "/agents")["members"]] == [bot.id]
        assert refusal(owner.request("DELETE", path)) == (409, "machine_in_use")
        owner.delete(f"/members/{bot.id}")
        assert owner.get(path + "/agents")["members"] == []
        owner.delete(path)
        assert daemon.close_code() == 4401
    assert [m["name"] for m in owner.get("/machines")["machines"]] == ["spare"]


def test_a_channel_holds_a_bounded_number_of_agents(alice, machine):
    extra, *agents = [machine.agent() for _ in range(MAX_AGENTS_PER_SCOPE + 1)]
    path = f"/scopes/{alice.channel(*agents)}"
    refused = alice.request("PATCH", path, {"addMemberIds": [extra.id]})
    assert refusal(refused) == (409, "too_many_agents")
    swapped = alice.patch(path, addMemberIds=[extra.id], removeMemberIds=[agents[0].id])
    assert swapped["memberCount"] == MAX_AGENTS_PER_SCOPE + 1


def test_the_runtime_routes_page_messages_and_activity_apart(alice, bot):
    room = alice.channel(bot)
    request = {"scopeId": room, "body": "one", "clientMessageId": "a"}
    first, again = (bot.request("POST", "/agent-runtime/send", request) for _ in range(2))
    assert (first.status_code, again.status_code, first.json()) == (201, 200, again.json())
    start = bot.get("/agent-runtime/history", scopeId=room)["nextActivitySeq"]
    two, three = alice.send(room, "two"), alice.send(room, "secret")
    alice.post(path_of(first.json()["message"]) + "/reactions", reaction="👍")
    alice.patch(path_of(two), body="2")
    alice.delete(path_of(three))

    def history(**query):
        return bot.get("/agent-runtime/history", scopeId=room, limit=2, **query)

    page = history(after_seq=0, after_activity_seq=start)
    assert ([m["body"] for m in page["messages"]], page["hasMore"]) == (["one", "2"], True)
    rest = history(before_seq=2, after_activity_seq=page["nextActivitySeq"])
    assert [m["seq"] for m in rest["messages"]] == [1]
    assert (page["hasMoreActivities"], rest["hasMoreActivities"]) == (True, False)
    assert [(a["type"], a["message"]["body"]) for a in page["activities"] + rest["activities"]] == [
        ("reaction.changed", "one"),
        ("message.updated", "2"),
        ("message.deleted", None),
    ]
    assert history(after_activity_seq=10**9)["activities"] == []
    for after, has_new in ((2, True), (3, False)):
        check = bot.get("/agent-runtime/read-check", scopeId=room, after_seq=after)
        assert check == {"hasNew": has_new, "lastSeq": 3}
    hidden = alice.channel()
    for route in ("history", "read-check"):
        path = f"/agent-runtime/{route}"
        assert refusal(bot.request("GET", path, scopeId=hidden)) == (404, "not_found")
        assert refusal(bot.request("GET", path)) == (400, "bad_request")
        for legacy in ("after", "before", "after_global_seq", "before_global_seq", "since_seq"):
            response = bot.request("GET", path, scopeId=room, **{legacy: 1})
            assert refusal(response) == (426, "upgrade_required")
    assert bot.request("GET", "/agent-runtime/receive").status_code == 404
