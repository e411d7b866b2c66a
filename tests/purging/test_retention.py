"""The settings: who is under which, what a preview counts, and when nothing may be purged."""

import pytest
from typer.testing import CliRunner

from agentteam.backfills import Backfills
from agentteam.cli import cli
from agentteam.clock import DAY_MS
from agentteam.errors import BadRequest, CommandError
from agentteam.im.messages.rollback import prepare_rollback
from agentteam.im.purging import policies
from agentteam.im.purging.purger import MIGRATION, OLDER_SERVERS_GONE
from agentteam.services import open_services
from agentteam.settings import Settings
from agentteam.storage import SchemaTooNew
from agentteam.storage.migrations import require_known
from agentteam.wire.retention import RetentionPreviewQuery
from testkit.calendar import make_old
from testkit.databases import run_sql
from testkit.waiting import eventually
from tests.support.retention import moment
from tests.support.tables import sweep, wait_for_backfills
from tests.support.team import refusal


def preview(admin, **query):
    page = admin.get("/retention/preview", **query)
    assert page["nextCursor"] is None
    return page["messages"]


def test_a_channels_setting_wins_and_the_rest_follow_the_workspace(team, alice, bob):
    owner = team.owner
    short, long, plain = (owner.channel(alice) for _ in range(3))
    hidden, dm = alice.channel(), alice.dm(bob)
    roots = {scope: alice.send(scope, "root") for scope in (short, long, plain, hidden, dm)}
    threads = {scope: alice.reply(root, "reply")["scopeId"] for scope, root in roots.items()}
    make_old(team.server, moment(), days=20)

    def left():
        sweep(team.server)
        return {scope for scope in roots if alice.history(scope)}

    assert owner.get("/retention") == {"days": None, "effectiveDays": None}
    assert left() == set(roots)
    owner.patch(f"/scopes/{long}/retention", days=365)
    owner.patch("/retention", days=21)
    assert [preview(owner, days=days, scopeId=short) for days in (20, 21)] == [2, 0]
    owner.patch(f"/scopes/{short}/retention", days=7)
    assert left() == set(roots) - {short}

    assert preview(owner, days=20) == 6
    assert owner.patch("/retention", days=20) == {"days": 20, "effectiveDays": 20}
    assert left() == {long}
    assert alice.get(f"/scopes/{threads[long]}/retention") == {"days": None, "effectiveDays": 365}
    assert alice.get(f"/scopes/{dm}/retention") == {"days": None, "effectiveDays": 20}

    assert preview(owner, scopeId=long) == 2
    assert owner.patch(f"/scopes/{long}/retention", days=None)["effectiveDays"] == 20
    eventually(lambda: not alice.history(long))  # With no sweep asked for.
    owner.patch("/retention", days=None)
    owner.patch("/retention", days=None)
    entries = [e for e in owner.get("/audit-log")["entries"] if e["action"] == "retention.changed"]
    assert len(entries) == 6
    assert (long, {"previousDays": 365}) in [(e["subjectId"], e["details"]) for e in entries]


async def test_a_previews_pages_add_up_and_cannot_single_out_a_dm(team, alice, bob, monkeypatch):
    owner = team.owner
    room, dm = owner.channel(), alice.dm(bob)
    alice.send(dm, "private")
    for _ in range(3):
        owner.reply(owner.send(room, "root"), "reply")
    chosen = owner.request("GET", "/retention/preview", days=1, cursor=dm)
    assert refusal(chosen) == (400, "bad_cursor")

    monkeypatch.setattr(policies, "SCOPES_PER_PAGE", 2)
    monkeypatch.setattr(policies, "now_ms", lambda: moment() + DAY_MS)
    settings = Settings(database_url=team.server.database_url, admin_token="unused")
    async with open_services(settings) as im:
        member = await im.store.q.member_get(id=owner.id, workspace_id=owner.workspace_id)

        async def page(scope_id, cursor=None):
            query = RetentionPreviewQuery(days=1, scope_id=scope_id, cursor=cursor)
            return await im.expiry.preview(member, query)

        for scope_id, expected in ((None, 7), (room, 6)):
            pages = [await page(scope_id)]
            while cursor := pages[-1].next_cursor:
                assert not cursor.startswith("scp_")
                pages.append(await page(scope_id, cursor))
            assert len(pages) > 1 and sum(each.messages for each in pages) == expected
        with pytest.raises(BadRequest):
            await page(None, pages[0].next_cursor)


@pytest.mark.parametrize("body", [{}, {"days": 0}, {"days": 36_501}, {"days": 1.5}, {"days": "7"}])
def test_a_bad_number_of_days_is_refused(team, body):
    response = team.owner.request("PATCH", "/retention", body)
    assert response.status_code == 400 and "days" in response.text


def test_a_dm_and_a_thread_have_no_setting_of_their_own(team, alice):
    owner = team.owner
    thread = owner.reply(owner.send(owner.channel(), "root"), "reply")["scopeId"]
    for scope_id in (owner.dm(alice), thread):
        response = owner.request("PATCH", f"/scopes/{scope_id}/retention", {"days": 1})
        assert refusal(response) == (400, "bad_request")


def test_the_command_says_how_much_will_go_and_needs_consent(team):
    owner = team.owner
    room = owner.channel(name="alerts")
    owner.reply(owner.send(room, "root"), "reply")
    make_old(team.server, moment(), days=7)

    def run(*words):
        env = {"AGENTTEAM_URL": team.server.url, "AGENTTEAM_TOKEN": owner.token}
        return CliRunner().invoke(cli, ["retention", *words], env=env)

    refused = run("set", "7", "--channel", "#Alerts")
    assert isinstance(refused.exception, CommandError) and "--yes" in str(refused.exception)
    assert '"alerts" for good: 2 messages' in refused.stderr
    assert run("show", "--channel", "alerts").stdout == "Messages are kept for ever.\n"

    assert run("set", "30", "--channel", room, "--yes").stdout == "Messages are kept for 30 days.\n"
    assert run("set", "60", "--channel", room).exit_code == 0  # Longer deletes nothing.
    assert "0 messages" in run("set", "7", "--yes").stderr
    assert "2 messages" in run("unset", "--channel", room).stderr
    assert owner.history(room)
    assert "7 days, as in the workspace" in run("unset", "--channel", room, "--yes").stdout
    eventually(lambda: not owner.history(room))
    assert run("unset").stdout == "Messages are kept for ever.\n"


async def test_nothing_is_purged_beside_an_older_server_and_none_starts_afterwards(team):
    owner, url = team.owner, team.server.database_url
    room = owner.channel()
    owner.send(room, "old")
    make_old(team.server, moment())
    async with open_services(Settings(database_url=url, admin_token="unused")) as im:
        q = im.store.q
        run_sql(url, "INSERT INTO servers VALUES ('srv_older', 1, 0, FALSE, %s)", [MIGRATION - 1])
        backfills = Backfills(q, [OLDER_SERVERS_GONE])
        await backfills.advance()
        # However long the test takes, as the heartbeats of a running one would.
        await q.backfill_restart(lease_ends_at=moment() + DAY_MS, name=OLDER_SERVERS_GONE.name)
        owner.patch("/retention", days=30)
        sweep(team.server)
        assert not await im.purger.purge(room)
        assert owner.history(room)

        run_sql(url, "DELETE FROM servers WHERE id = 'srv_older'")
        run_sql(url, "UPDATE backfills SET lease_ends_at = 0")
        await backfills.advance()
        wait_for_backfills(url)
        sweep(team.server)
        assert not owner.history(room)
        owner.patch("/retention", days=None)
        with pytest.raises(SchemaTooNew):
            require_known(await q.migration_list_required(), range(MIGRATION))
        with pytest.raises(CommandError, match="restore a backup"):
            await prepare_rollback(im.store)


async def test_with_retention_off_a_sweep_runs_two_statements(team):
    url, ran = team.server.database_url, []
    run_sql(url, "DELETE FROM retention_policies")
    async with open_services(Settings(database_url=url, admin_token="unused")) as im:
        await im.store.q.purge_list(after_scope_id="", limit=1)
        im.store.db.observers.append(lambda *statement: ran.append(statement))
        await im.expiry.sweep()
    assert len(ran) == 2
