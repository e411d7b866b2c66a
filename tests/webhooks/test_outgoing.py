"""An endpoint in place of a daemon."""

import threading

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from agentteam.agents.attempts import NOTICE
from agentteam.webhooks.feeder import LONGEST_PAUSE_SECONDS, MAX_ATTEMPTS, pause_after
from testkit.databases import run_sql
from testkit.ports import free_port
from testkit.waiting import eventually
from tests.agents.kit import Machine
from tests.support.team import Team, frame_validator, path_of, refusal
from tests.webhooks.kit import LOOPBACK_ONLY, Listener, set_endpoint


@pytest.fixture
def machine(team):
    machine = Machine(team.owner)
    yield machine
    team.owner.request("DELETE", f"/machines/{machine.id}/endpoint")  # Its port will be reused.


@pytest.fixture
def bot(machine):
    return machine.agent()


def state(machine):
    return machine.admin.get(f"/machines/{machine.id}/endpoint")


def waiting(machine):
    sql = f"SELECT seq FROM scope_fanout_outbox WHERE machine_id = '{machine.id}'"
    return run_sql(machine.admin.server.database_url, sql)


def test_a_delivery_is_signed_and_a_2xx_acks_it(alice, machine, bot, listener):
    dm = alice.dm(bot)
    asked = alice.send(dm, "早 before it was set")
    secret = set_endpoint(machine, listener.url)["secret"]
    request = listener.next()
    content = Webhook(secret).verify(request.body, request.headers)
    frame_validator("DaemonServerFrame").validate(content["data"])
    assert content["data"]["message"] == asked and content["workspaceId"] == alice.workspace_id
    assert request.headers["webhook-id"] == content["data"]["deliveryId"]
    eventually(lambda: not waiting(machine))

    newer = set_endpoint(machine, listener.url + "/new")["secret"]
    alice.send(dm, "after")
    request = listener.next()
    assert request.path == "/new" and Webhook(newer).verify(request.body, request.headers)
    with pytest.raises(WebhookVerificationError):
        Webhook(secret).verify(request.body, request.headers)
    assert "secret" not in state(machine) and newer not in alice.server.log_text()


def test_a_slow_conversation_keeps_its_order_and_holds_up_no_other(
    alice, bob, machine, bot, listener
):
    go = threading.Event()
    listener.answer = lambda request: 200 if request.text != "one" or go.wait() else 0
    set_endpoint(machine, listener.url)
    dm = alice.dm(bot)
    _, two, three = (alice.send(dm, text) for text in ("one", "two", "three"))
    assert listener.next().text == "one"
    bob.send(bob.dm(bot), "other")
    assert listener.next().text == "other"
    alice.delete(path_of(two))
    alice.patch(path_of(three), body="edited")
    go.set()
    assert listener.next().text == "edited"


def test_a_failing_delivery_is_repeated_and_then_set_aside(server, alice, machine, bot, listener):
    statuses = iter([500, 400, 204, 200])
    listener.answer = lambda _: next(statuses)
    dm = alice.dm(bot)
    alice.send(dm, "bad")
    nearly = f"attempts = {MAX_ATTEMPTS - 1} WHERE machine_id = '{machine.id}'"
    run_sql(server.database_url, f"UPDATE scope_fanout_outbox SET {nearly}")
    alice.send(dm, "flaky")
    alice.send(dm, "good")
    set_endpoint(machine, listener.url)
    requests = [listener.next() for _ in range(4)]
    assert [request.text for request in requests] == ["bad", "flaky", "flaky", "good"]
    assert requests[1].headers["webhook-id"] == requests[2].headers["webhook-id"]
    assert b'"attempts":1' in requests[2].body
    assert [NOTICE in message["body"] for message in alice.history(dm)[3:]] == [True]


def test_while_it_is_away_deliveries_wait_and_use_no_attempts(alice, machine, bot):
    port = free_port()
    set_endpoint(machine, f"http://127.0.0.1:{port}/")
    alice.send(alice.dm(bot), "anyone?")
    eventually(lambda: state(machine)["lastError"] == "could not connect")
    assert state(machine)["retryAt"]
    eventually(lambda: alice.get(f"/members/{bot.id}")["status"] == "offline")
    with Listener(port=port) as listener:
        assert b'"attempts":0' in listener.next().body
        eventually(lambda: not waiting(machine))
    assert (state(machine)["lastError"], state(machine)["retryAt"]) == (None, None)


def test_pauses_double_up_to_a_limit():
    assert 0.8 <= pause_after(1, 0) <= 1.2 and 12 < pause_after(5, 0) < 20
    assert pause_after(1, 60) == 60
    assert pause_after(10_000, 0) == pause_after(1, 10**8) == LONGEST_PAUSE_SECONDS


def test_once_it_is_removed_a_daemon_has_the_deliveries(alice, machine, bot, listener):
    set_endpoint(machine, listener.url)
    machine.admin.delete(f"/machines/{machine.id}/endpoint")
    alice.send(alice.dm(bot), "hello")
    eventually(lambda: alice.get(f"/members/{bot.id}")["status"] == "offline")
    with machine.daemon() as daemon:
        assert daemon.frame()["message"]["body"] == "hello"
    assert listener.connections == 0


def test_only_admins_manage_it_and_within_the_address_rules(team, alice, machine, listener):
    path, body = f"/machines/{machine.id}/endpoint", {"url": listener.url}
    admin, guest = team.add(role="admin"), team.add(role="guest")
    for person, statuses in ((alice, [403] * 3), (guest, [403] * 3), (admin, [201, 200, 200])):
        answers = [
            person.request("POST", path, body),
            *(person.request(m, path) for m in ("GET", "DELETE")),
        ]
        assert [answer.status_code for answer in answers] == statuses
    assert admin.request("GET", path).status_code == 404
    refused = admin.request("POST", path, {"url": "https://127.0.0.2/"})
    assert refusal(refused) == (400, "address_refused")


def test_it_passes_the_gate_and_another_server_takes_over(start_server, database_url, listener):
    settings = {"daemon_min_version": "2.0.0", **LOOPBACK_ONLY}
    first = start_server(database_url, **settings)
    owner = Team(first).owner
    machine = Machine(owner)
    bot = machine.agent()
    too_old = owner.request("POST", f"/machines/{machine.id}/endpoint", {"url": listener.url})
    assert refusal(too_old) == (426, "upgrade_required")
    set_endpoint(machine, listener.url, daemonVersion="2.0.0")
    second, dm = start_server(database_url, **settings), owner.dm(bot)
    owner.on(second).send(dm, "one")
    assert listener.next().text == "one"
    bot.on(second).send(dm, "an answer")
    eventually(lambda: not waiting(machine))
    first.stop()
    owner.on(second).send(dm, "two")
    assert listener.next().text == "two"


def test_a_host_that_only_looks_like_punycode_is_kept_as_it_is_spelled(team):
    machine_id = team.owner.post("/machines", name="box")["machineId"]
    path = f"/machines/{machine_id}/endpoint"
    team.owner.post(path, url="https://xn--a.localhost/")
    assert team.owner.get("/audit-log")["entries"][0]["details"] == {"host": "xn--a.localhost"}
    team.owner.delete(path)
