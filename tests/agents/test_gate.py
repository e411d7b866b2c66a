import itertools
import re

import pytest
from typer.testing import CliRunner
from websockets.exceptions import InvalidStatus

from agentteam.cli import cli
from agentteam.versions import parse_version, sanitize_version, upgrade_reason
from testkit.databases import run_sql, throwaway_database
from testkit.server import ServerProcess
from testkit.waiting import eventually
from tests.agents.kit import Machine, as_member
from tests.support.team import Team, call, refusal
from tests.webhooks.kit import LOOPBACK_ONLY, NOWHERE

MINIMUM = "agentteam/v1.0.2-rc.11"
RISING = ["0.9.9", "1.0.2-rc.2", "1.0.2-rc.11", "1.0.2", "1.0.10", "1.10.0", "10.0.0"]
MALFORMED = ["", " ", "dev", "1.0", "1.0.02", "vv2.0.0", "other/2.0.0", "2.0.0\nx", "２.0.0"]


@pytest.fixture(scope="module")
def gated(database_server_url, tmp_path_factory):
    with (
        throwaway_database(database_server_url) as url,
        ServerProcess(
            tmp_path_factory.mktemp("gated"), url, daemon_min_version=MINIMUM, **LOOPBACK_ONLY
        ) as process,
    ):
        yield process


@pytest.fixture
def team(gated):
    return Team(gated)


@pytest.mark.parametrize("prefix", ["", "v", "agentteam/", "agentteam/v"])
def test_versions_are_ordered_as_semver_and_not_as_text(prefix):
    for (low, minimum), (high, version) in itertools.product(enumerate(RISING), repeat=2):
        hint = upgrade_reason(prefix + version, parse_version(minimum))
        assert (hint is None) == (high >= low), (version, minimum)


@pytest.mark.parametrize("version", [*MALFORMED, "2.0.0-" + "a" * 200])
def test_a_malformed_version_passes_only_when_there_is_no_gate(version):
    assert "1.0.0 or newer" in upgrade_reason(sanitize_version(version), parse_version("1.0.0"))
    assert upgrade_reason(sanitize_version(version), None) is None


@pytest.mark.parametrize(("version", "status"), [("1.0.1", 1), ("1.0.2", 0)])
def test_the_command_that_makes_an_agent_gives_its_endpoints_version(team, gated, version, status):
    words = ["agent", "create", "Ada", "--endpoint", NOWHERE, "--daemon-version", version]
    result = CliRunner().invoke(
        cli, words, env={"AGENTTEAM_URL": gated.url, "AGENTTEAM_TOKEN": team.owner.token}
    )
    assert result.exit_code == status, result.output
    assert len(team.owner.get("/machines")["machines"]) == 1 - status


def is_recorded(machine, version):
    sql = f"SELECT id FROM machines WHERE id = '{machine.id}' AND daemon_version = '{version}'"
    return bool(run_sql(machine.admin.server.database_url, sql))


def report(machine, version):
    with machine.socket() as daemon:
        daemon.send("ready", daemonVersion=version)
        frame = daemon.frame()
        assert (frame["code"], daemon.close_code()) == ("upgrade_required", 4426)
        assert "1.0.2-rc.11" in frame["message"]


@pytest.mark.parametrize("version", [None, "", "dev", "v1.0.2-rc.2"])
def test_a_shut_gate_answers_before_any_message_table_is_read(gated, alice, machine, bot, version):
    room = alice.channel(bot)
    if version is not None:
        report(machine, version)
    attempts = [
        ("POST", "/agent-runtime/send", {"scopeId": room, "body": "x"}, {}),
        ("GET", "/agent-runtime/history", None, {"scopeId": room}),
        ("GET", "/agent-runtime/read-check", None, {"scopeId": room, "after_seq": 0}),
        ("GET", "/agent-runtime/search", None, {"q": "x"}),
    ]
    # Any statement on scopes or messages would now fail.
    tables = ("scopes", "scope_messages", "scope_memberships")
    run_sql(gated.database_url, "RENAME TABLE " + ", ".join(f"{t} TO away_{t}" for t in tables))
    try:
        for method, path, body, query in attempts:
            response = bot.request(method, path, body, **query)
            assert refusal(response) == (426, "upgrade_required"), path
            assert "upgrade the daemon" in response.json()["error"]["message"]
    finally:
        run_sql(gated.database_url, "RENAME TABLE " + ", ".join(f"away_{t} TO {t}" for t in tables))


def test_an_agents_token_opens_nothing_behind_a_shut_gate(gated, bot):
    paths = call(gated, None, "GET", "/openapi.json").json()["paths"]
    guarded = [(m, p) for p in paths for m, route in paths[p].items() if "security" in route]
    assert len(guarded) > 40
    for method, template in guarded:
        path = re.sub(r"\{.*?\}", "x", template.replace("{workspaceId}", bot.workspace_id))
        status = bot.request(method.upper(), path).status_code
        is_operators = "Open to the operator" in paths[template][method]["description"]
        if "{workspaceId}" in template and not is_operators:
            assert status == 426, (method, template)
        else:
            assert status in (400, 403, 404), (method, template)
    cursor = {"workspaceId": bot.workspace_id, "clientId": "x"}
    assert bot.request("POST", "/api/v1/messages/sync/cursors", cursor).status_code == 426
    with pytest.raises(InvalidStatus, match="426"):
        bot.device()


def test_the_gate_follows_the_live_connection_then_the_record(team, alice, machine, bot):
    room = alice.channel(bot)

    def is_open():
        return bot.request("GET", "/agent-runtime/read-check", scopeId=room).status_code == 200

    assert not is_open()
    machine.daemon("1.0.2-rc.11").socket.close()
    cursor = bot.sync_cursor()
    with bot.follow() as device:
        with machine.daemon("v1.0.2"):
            report(machine, "1.0.1")
            assert is_open()
            assert is_recorded(machine, "v1.0.2")
        eventually(lambda: report(machine, "1.0.1") or not is_open())
        assert device.frame()["code"] == "upgrade_required"
        assert device.close_code() == 4426
    assert bot.request("GET", "/api/v1/messages/sync", cursor=cursor).status_code == 426
    alice.send(room, "unheard")
    query = {"memberId": bot.id, "scopeId": room}
    found = call(team.server, team.server.admin_token, "GET", bot.base + "/diagnosis", **query)
    assert found.json()["verdict"] == "upgrade_required"
    assert team.owner.get("/machines")["machines"][0]["upgradeRequired"] is True


def test_a_version_is_recorded_though_the_record_changed_before_ready(machine):
    machine.daemon("2.0.0").socket.close()
    with machine.socket() as slow:
        machine.daemon("3.0.0").socket.close()
        slow.send("ready", daemonVersion="2.0.0")
        assert slow.frame()["kind"] == "ready.ok"
        assert is_recorded(machine, "2.0.0")


def test_service_accounts_have_no_gate(team):
    service = as_member(team.owner, team.owner.post("/service-accounts", name="feed"))
    assert service.send(service.dm(team.owner), "deployed")["authorMemberId"] == service.id
    assert team.owner.has_unread()
    assert not service.has_unread()


def test_without_the_setting_any_version_passes(server):
    machine = Machine(Team(server).owner)
    with machine.daemon("not a version"):
        assert machine.agent().get("/scopes")["scopes"] == []
