"""Erasing a channel or a workspace, as members see it and as a dump shows it."""

import json
import sys
from functools import partial

import pytest
from typer.testing import CliRunner

from agentteam.cli import cli
from agentteam.erasure import scopes
from agentteam.im.scopes.channel_names import name_id_of
from agentteam.storage import Database, DatabaseAddress
from testkit.databases import run_sql, throwaway_database
from testkit.server import ServerProcess
from testkit.waiting import eventually
from tests.agents.kit import Machine, as_member
from tests.erasure.furnishing import (
    Channel,
    Words,
    Workspace,
    admitted,
    end_the_wait,
    ids_in,
    restart_after_kill,
    rows_naming,
    until_stage,
)
from tests.erasure.user_kit import finished, progress
from tests.semantic.kit import running_endpoint, wait_until_embedded
from tests.support.remains import dump, find_remains, places
from tests.support.tables import count_rows, locked, sweep, wait_for_backfills
from tests.support.team import Person, Team, bodies, call, path_of, refusal, succeeded
from tests.webhooks.kit import LOOPBACK_ONLY

UNRELATED = {
    "schema_migrations",
    "schema_history",
    "backfills",
    "server_secrets",
    "servers",
    "users",
    "passwords",
    "sign_in_links",
    "stray_pictures",
    "push_subscriptions",
}
"""The tables that hold nothing of a workspace."""
STAYS_OF_A_CHANNEL = {
    "scopes",
    "scope_activity_events",
    "scope_memberships",
    "scope_notification_settings",
    "member_scope_sync_dirty",
    "im_stream_events",
    "im_stream_positions",
    "im_conversation_index",
    "audit_entries",
    "erasures",
}
"""The tables that may go on holding the id of an erased channel, or of its threads."""
WITH_SMALL_BATCHES = """
from agentteam.cli import main
from agentteam.erasure import channel, scopes, workspace
channel.PAGE = scopes.NAMES_AT_ONCE = 1
workspace.MEMBERS_AT_ONCE = workspace.MACHINES_AT_ONCE = 2
workspace.PAGE = channel.AUDIT_PAGE = workspace.LIST_PAGE = 3
workspace.ROWS_AT_ONCE = scopes.BLOBS_AT_ONCE = 8
scopes.ROWS_AT_ONCE = 2
main()
"""


@pytest.fixture(scope="module")
def settings():
    with running_endpoint() as endpoint:
        yield LOOPBACK_ONLY | {
            "command": (sys.executable, "-c", WITH_SMALL_BATCHES),
            "embedding_url": endpoint.url,
            "embedding_model": "words",
            "erasure_settle_seconds": 3_600,
            "marker_quiet_seconds": 0,
        }


@pytest.fixture(scope="module")
def server(database_server_url, tmp_path_factory, settings):
    with (
        throwaway_database(database_server_url) as url,
        ServerProcess(tmp_path_factory.mktemp("server"), url, **settings) as process,
    ):
        wait_for_backfills(url)
        yield process


@pytest.fixture(autouse=True)
def _nothing_fails(server):
    yield
    assert_no_failure(server)


def assert_no_failure(server):
    log = server.log_text()
    assert "Traceback" not in log and "crashed" not in log and "rewound" not in log, log


def remains(server, words):
    return find_remains(server.database_url, server.data_dir / "files", words)


def record_of(workspace_id):
    """All that stays of a workspace."""
    columns = ("erasures.id", "erasures.workspace_id", "audit_entries.subject_id")
    return {f"{column}: {workspace_id}" for column in columns}


def tables_of(found):
    return {place.partition(".")[0] for place in places(found)}


def operator(person):
    return Person(person.server, person.server.admin_token, None, person.workspace_id)


def removals(frames):
    return [frame["scopeId"] for frame in frames if frame.get("type") == "scope.removed"]


def test_a_channel_leaves_no_word_behind_even_if_the_server_is_killed(server, team, alice):
    owner, url = team.owner, server.database_url
    doomed, kept = Channel(owner, alice), Channel(owner, alice, is_edited=False)
    owner.patch(doomed.path, removeMemberIds=[doomed.agent.id])  # Its deliveries still wait.
    wait_until_embedded(owner)
    before = rows_naming(server, {kept.id, kept.reply["scopeId"], *kept.file_ids})
    name_ids = [name_id_of(owner.workspace_id, name) for name in (doomed.words[0], doomed.name)]
    assert len(remains(server, name_ids)) == 2
    planted = remains(server, doomed.words)
    assert {word.partition(": ")[2] for word in planted} >= set(doomed.words[1:4])
    assert tables_of(planted) >= {"file store", "search_shelves", "audit_entries", "creations"}
    preview = owner.get(doomed.path + "/erasure-preview")
    assert (preview["name"], preview["isPartial"]) == (doomed.name, False)
    assert preview["counts"] == {"messages": doomed.messages, "files": 4}

    with locked(url, "scope_messages", scope_id=doomed.id, seq=2):
        assert owner.request("DELETE", doomed.path).status_code == 202
        until_stage(server, doomed.id, "messages")
        server.kill()
        assert count_rows(url, "scope_messages", scope_id=doomed.id)
    restart_after_kill(server, doomed.id)
    assert finished(server, doomed.id)["counts"] == {"messages": doomed.messages}

    assert remains(server, [*doomed.words, *doomed.file_ids, *name_ids]) == set()
    assert tables_of(remains(server, [doomed.id, doomed.reply["scopeId"]])) <= STAYS_OF_A_CHANNEL
    lost = before - rows_naming(server, {kept.id, kept.reply["scopeId"], *kept.file_ids})
    assert {row[0] for row in lost} == {"default_channels"}
    assert owner.get("/default-channels")["scopeIds"] == [kept.id]
    assert owner.download(kept.file_ids[1]).is_success
    assert owner.get("/search", q=kept.words[3])["results"]
    [entry] = [e for e in owner.get("/audit-log")["entries"] if e["action"] == "channel.erased"]
    assert (entry["actorId"], entry["subjectId"], entry["details"]) == (owner.id, doomed.id, {})
    newcomer = Person.new_user(server)
    newcomer.post("/api/v1/invitations/accept", code=doomed.invitation["code"])
    newcomer.workspace_id = owner.workspace_id
    assert [scope["scopeId"] for scope in newcomer.get("/scopes")["scopes"]] == [kept.id]
    sweep(server)


@pytest.mark.parametrize("archived", [False, True])
def test_every_client_is_told_once_and_nobody_gets_back_in(server, team, alice, bob, archived):
    owner, carol = team.owner, team.add()
    creation = {"type": "channel", "name": "Plans", "visibility": "public", "clientRequestId": "1"}
    creation["memberIds"] = [alice.id, bob.id]
    scope_id = owner.post("/scopes", **creation)["scopeId"]
    path, lobby = f"/scopes/{scope_id}", owner.channel(alice, bob, carol)
    away, script = bob.snapshot()["streamCursor"], bob.sync_cursor()
    root = owner.send(scope_id, f"secret <@{alice.id}>")
    thread_id = bob.reply(root, "secret")["scopeId"]
    file_id = owner.upload(scope_id)
    hook = owner.post(path + "/webhooks", name="alerts")["url"].removeprefix(server.url)
    assert alice.has_unread()
    if archived:
        owner.patch(path, archived=True)
        away, script = bob.snapshot()["streamCursor"], bob.sync_cursor()
        alice.snapshot()
        sweep(server)  # Their streams have closed it, and their markers go.

    with alice.follow() as member, carol.follow() as onlooker:
        onlooker.send("subscribeVisibleScope", scopeId=scope_id)
        onlooker.until_type("scope.upserted")
        assert owner.delete(path)["kind"] == "channel"
        for person, method, where, body in [
            (owner, "GET", path, None),
            (owner, "GET", path + "/erasure-preview", None),
            (owner, "PATCH", path, {"archived": False}),
            (owner, "PATCH", path, {"name": "back"}),
            (owner, "POST", "/invitations", {"scopeIds": [scope_id]}),
            (owner, "GET", f"/files/{file_id}", None),
            (carol, "PATCH", path, {"addMemberIds": [carol.id]}),
            (alice, "DELETE", path, None),
            (alice, "GET", path_of(root), None),
            (alice, "POST", path + "/messages", {"body": "late"}),
            (bob, "POST", f"/scopes/{thread_id}/messages", {"body": "late"}),
        ]:
            assert person.request(method, where, body).status_code == 404, (method, where)
        assert owner.request("POST", hook, {"text": "late"}).status_code == 404
        assert not alice.has_unread() and not alice.get("/mentions")["results"]
        assert not alice.get("/search", q="secret")["results"]
        assert not alice.get("/scopes", filter="archived")["scopes"]
        assert owner.channel(visibility="public", name="plans") != scope_id
        assert removals(onlooker.until_type("scope.removed")) == [scope_id]
        finished(server, scope_id)
        assert removals(member.until_message(owner.send(lobby, "end"))) == [scope_id]

    sweep(server)
    with bob.follow(away) as returning:
        frames = returning.until_type("scope.removed")
        frames += returning.until_message(owner.send(lobby, "back"))
    assert removals(frames) == [scope_id] and "secret" not in json.dumps(frames)
    assert {s["scopeId"] for s in bob.sync(script)["scopes"] if s["removed"]} == {scope_id}
    assert owner.delete(path)["state"] == "done"
    assert owner.request("POST", "/scopes", creation).status_code == 404
    owner.delete(f"/members/{bob.id}")
    assert [scope["scopeId"] for scope in alice.snapshot()["scopes"]] == [lobby]


def test_only_channels_go_and_only_the_operator_reaches_a_private_one(server, team, alice):
    owner, private = team.owner, alice.channel(name="ours")
    dm = owner.dm(alice)
    thread = owner.reply(owner.send(dm, "root"), "reply")["scopeId"]
    for scope_id in (dm, thread):
        for caller in (owner, operator(owner)):
            assert refusal(caller.request("DELETE", f"/scopes/{scope_id}"))[0] == 400
    path = f"/scopes/{private}"
    assert [p.request("DELETE", path).status_code for p in (owner, alice)] == [404, 403]
    assert operator(Team(server).owner).request("DELETE", path).status_code == 404
    assert operator(owner).get(path + "/erasure-preview")["name"] == "ours"
    operator(owner).delete(path)
    assert owner.get("/audit-log")["entries"][0]["byOperator"]
    assert alice.request("GET", path).status_code == 404


async def test_a_preview_stops_at_its_budget(server, team, monkeypatch):
    owner, scope_id = team.owner, team.owner.channel()
    for _ in range(3):
        owner.reply(owner.send(scope_id, "root"), "reply", fileIds=[owner.upload(scope_id)])
    db = Database(DatabaseAddress.parse(server.database_url))
    await db.open()

    async def count(**limits):
        for name, limit in limits.items():
            monkeypatch.setattr(scopes, name, limit)
        tally = scopes.Tally(db.q, owner.workspace_id)
        await tally.add([scope_id])
        await tally.add_pages(
            lambda after: db.q.scope_list_threads(parent_scope_id=scope_id, after_id=after, limit=1)
        )
        return tally.counts["messages"], tally.counts["files"], tally.is_partial

    try:
        assert await count(COUNT_PAGE=1, MAX_COUNTED_SCOPES=4, MAX_COUNTED_FILES=3) == (6, 3, False)
        assert await count(MAX_COUNTED_SCOPES=3) == (5, 3, True)
        assert await count(MAX_COUNTED_SCOPES=4, MAX_COUNTED_FILES=2) == (6, 2, True)
    finally:
        await db.close()


def plant_what_is_rare(server, doomed, is_tidb):
    """Rows that no request leaves for long, or that come from an import. Returns their tables."""
    scope_id, member_id, later = doomed.channel.id, doomed.service.id, 2**60
    planted = {
        "pending_joins": (member_id, scope_id, doomed.id, False),
        "search_queue": (scope_id, scope_id, 0, 0, 0),
        "search_scrub_queue": (scope_id, 0, 1),
        "search_embedding_queue": (scope_id, 0, 1, 0, later, ""),
        "scope_purges": (scope_id, 1),
        "imports": (doomed.id, member_id, "plan", 1, None),
        "imported_people": (member_id, doomed.id, doomed.words.new(), None),
    }
    if is_tidb:  # As after a move from MySQL.
        planted["search_embeddings"] = (scope_id, 1, "model", "digest", b"")
    for table, row in planted.items():
        marks = ", ".join(["%s"] * len(row))
        run_sql(server.database_url, f"INSERT IGNORE INTO {table} VALUES ({marks})", row)
    return set(planted)


def test_a_workspace_goes_from_every_table_even_if_the_server_is_killed(server, is_tidb):
    url, users = server.database_url, [Person.new_user(server) for _ in range(3)]
    at_first = ids_in(dump(url))
    kept = Workspace(*users, is_edited=False)
    wait_until_embedded(kept.owner)
    others = ids_in(dump(url))
    doomed = Workspace(*users)
    gone_before = doomed.owner.channel()
    doomed.owner.delete(f"/scopes/{gone_before}")
    wait_until_embedded(doomed.owner)
    planted, tables = plant_what_is_rare(server, doomed, is_tidb), dump(url)
    ids = ids_in(tables) - others
    in_use = planted | {table for table, rows in tables.items() if ids_in(rows) & ids}
    assert set(tables) - in_use == UNRELATED, (
        "a new table: have erasure/workspace.py empty it and furnishing.py fill it, or list it"
    )
    neighbours = others - at_first | {user.user_id for user in users}
    before = rows_naming(server, neighbours)
    preview = doomed.owner.get("/erasure-preview")
    assert preview["name"] == doomed.request["name"] and not preview["isPartial"]
    messages = doomed.channel.messages + 4
    assert preview["counts"] == {
        "messages": messages,
        "files": 4,
        "channels": 2,
        "directConversations": 1,
        "members": 5,
    }

    assert doomed.owner.request("DELETE", "").status_code == 202
    with locked(url, "im_stream_cursors", member_id=doomed.other.id, client_id=doomed.words[-2]):
        end_the_wait(server, doomed.id)
        until_stage(server, doomed.id, "members")
        eventually(lambda: not count_rows(url, "scope_memberships", member_id=doomed.other.id))
        sweep(server)
        server.kill()
        assert count_rows(url, "workspace_members", workspace_id=doomed.id)
    restart_after_kill(server, doomed.id)
    done = finished(server, doomed.id)

    assert done["counts"] == {"messages": messages, "channels": 2, "members": 7, "machines": 3}
    assert remains(server, [*doomed.words, *ids]) == record_of(doomed.id)
    entry = succeeded(call(server, server.admin_token, "GET", "/api/v1/audit-log"))["entries"][0]
    assert (entry["action"], entry["details"]) == ("workspace.erased", {})
    assert entry["actorUserId"] == doomed.owner.user_id
    assert before <= rows_naming(server, neighbours)
    assert kept.owner.download(kept.channel.file_ids[1]).is_success
    listed = doomed.other.get("/api/v1/workspaces")["workspaces"]
    assert [workspace["workspaceId"] for workspace in listed] == [kept.id]
    assert doomed.owner.delete("") == done
    assert doomed.other.request("DELETE", "").status_code == 404
    again = doomed.owner.request("POST", "/api/v1/workspaces", doomed.request)
    assert refusal(again) == (409, "erased")


def test_a_server_that_hears_no_hint_lets_go_and_late_requests_leave_nothing(
    server, start_server, settings, team, alice
):
    far = start_server(server.database_url, data_dir=server.data_dir, **settings)
    neighbour, late_user, words = Team(server).owner, Person.new_user(server), Words()
    owner, lobby = team.owner, neighbour.channel()
    others = ids_in(dump(server.database_url)) - {owner.workspace_id, owner.id, alice.id}
    machines = [Machine(owner) for _ in range(2)]
    agent = machines[0].agent()
    service = as_member(owner, owner.post("/service-accounts", name="script"))
    scope_id, doomed_channel = owner.channel(alice, agent, service), owner.channel()
    hook = owner.post(f"/scopes/{scope_id}/webhooks", name="alerts")["url"].removeprefix(server.url)
    code = owner.post("/invitations")["code"]
    upload = (f"/scopes/{scope_id}/files?name={words.new()}", words.new().encode())

    with admitted(owner, f"/scopes/{doomed_channel}/files?name=a", words.new().encode()) as finish:
        owner.delete(f"/scopes/{doomed_channel}")
        finished(server, doomed_channel)
        assert finish()[0] == 404
    assert remains(server, words) == set()

    with (
        neighbour.on(far).follow() as bystander,
        alice.follow() as near_socket,
        alice.on(far).follow() as far_socket,
        machines[0].daemon() as near_daemon,
        machines[1].daemon(server=far) as far_daemon,
        admitted(owner.on(far), "/machines", {"name": words.new()}) as add_machine,
        admitted(owner.on(far), "/members", {"userId": late_user.user_id}) as add_member,
        admitted(owner.on(far), "/invitations", {}) as invite,
        admitted(owner.on(far), *upload) as finish_upload,
    ):
        far_socket.until_message(service.on(far).send(scope_id, words.new()))
        operator(owner).delete("")
        for person in (owner, alice, agent, service):
            for where in (server, far):
                assert person.on(where).request("GET", "/snapshot").status_code == 404
        assert call(far, None, "POST", hook, {"text": "late"}).status_code == 404
        assert late_user.request("POST", "/api/v1/invitations/accept", {"code": code}).is_error
        assert near_socket.close_code() == far_socket.close_code() == 4403
        assert near_daemon.close_code() == far_daemon.close_code() == 4401
        send = partial(service.on(far).request, "POST", f"/scopes/{scope_id}/messages")
        eventually(lambda: send({"body": words[-1]}).status_code == 404)  # Its member is cached.

        until_stage(server, owner.workspace_id, "requests under way")
        assert [finish()[0] for finish in (add_machine, add_member, invite)] == [201] * 3
        assert late_user.get("/api/v1/workspaces")["workspaces"] == []
        ids = ids_in(dump(server.database_url)) - others
        end_the_wait(server, owner.workspace_id)
        finished(server, owner.workspace_id)
        assert finish_upload()[0] == 404

        # A snapshot that compacts looks for lost commits, and the erased rows must not count.
        bystander.until_message(neighbour.on(far).send(lobby, "still"))
        for where in (server, far):
            neighbour.on(where).send(lobby, "here")
            neighbour.on(where).snapshot()
        assert bodies(bystander.until_message(neighbour.on(far).send(lobby, "end")))[-1] == "end"
    ids = {found for found in ids if not found.startswith("aud_")}  # One is the erasure's own.
    assert remains(server, [*words, *ids]) == record_of(owner.workspace_id)
    assert_no_failure(far)


def test_the_commands_say_what_goes_and_need_a_yes(server, team):
    owner, scope_id = team.owner, team.owner.channel(name="Plans")
    owner.send(scope_id, "secret")
    owner.patch(f"/scopes/{scope_id}", archived=True)

    def run(*words, token=None):
        env = {"AGENTTEAM_URL": server.url, "AGENTTEAM_ADMIN_TOKEN": server.admin_token}
        env |= {"AGENTTEAM_TOKEN": token, "AGENTTEAM_WORKSPACE": None}
        return CliRunner().invoke(cli, ["workspace", *words], env=env)

    refused = run("erase-channel", "#plans", token=owner.token)
    assert 'the channel "Plans" for good: 1 message, 0 files' in refused.stderr
    assert "nothing was deleted" in str(refused.exception) and owner.history(scope_id)
    erased = run("erase-channel", "#plans", "--yes", "--wait", "--json", "--as", owner.user_id)
    assert json.loads(erased.stdout)["state"] == "done"

    assert "give --workspace" in str(run("erase", "--yes").exception)
    assert "nothing was deleted" in str(run("erase", token=owner.token).exception)
    assert 'the workspace "team"' in run("erase", "--yes", "-w", owner.workspace_id).stderr
    assert progress(server, owner.workspace_id)["kind"] == "workspace"


def test_nothing_starts_while_an_older_server_runs(server, team):
    path, url = f"/scopes/{team.owner.channel()}", server.database_url
    run_sql(url, "INSERT INTO servers VALUES ('srv_older', 1, 0, FALSE, 16)")
    try:
        for where in (path, ""):
            assert refusal(team.owner.request("DELETE", where)) == (409, "upgrade_unfinished")
            team.owner.get(where)
    finally:
        run_sql(url, "UPDATE servers SET stopped = TRUE, beat = 2 WHERE id = 'srv_older'")
        run_sql(url, "DELETE FROM servers WHERE id = 'srv_older'")
