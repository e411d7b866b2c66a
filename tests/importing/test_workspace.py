"""An imported workspace, as its members see and use it."""

import subprocess

import pytest

from agentteam.errors import CommandError
from agentteam.importing import plan
from bench.slack_export import write_export
from testkit.databases import run_sql
from testkit.server import AGENTTEAM
from testkit.sql_proxy import SqlProxy
from tests.importing.kit import (
    channel,
    claimed,
    one_channel,
    run_import,
    said,
    scopes_of,
    ts,
    users,
    waiting,
    write_folder,
    write_zip,
)
from tests.support.replica import Replica, follow_until_equal
from tests.support.team import Person, bodies, path_of, refusal

THUMBS = [{"name": "+1", "users": ["U2", "U4"], "count": 2}, {"name": "thumbsup", "users": ["U2"]}]
EXPORT = {
    "users.json": [*users(), {"id": "U4", "real_name": "Gone", "deleted": True}],
    "channels.json": [
        channel("general", is_general=True, creator="U2", topic={"value": "Q &amp; A"}),
        channel("old", is_archived=True),
    ],
    "groups.json": [channel("secret", ["U1", "U2"])],
    "dms.json": [{"id": "D1", "members": ["U1", "U2"]}],
    "mpims.json": [channel("mpdm-ada--bob--cy-1")],
    "general/2020-09-13.json": [
        said("U1", 1, "*plans* for <@U2> in <#C-old>", under=1, reactions=THUMBS),
        said("U2", 3, "walrus " * 200, edited={"ts": ts(9)}, reactions=THUMBS),
        said("U3", 4, "<!here> a file", files=[{"id": "F1", "name": "plan.txt"}]),
        said("USLACKBOT", 5, "deleted", under=5, subtype="tombstone"),
    ],
    "general/2020-09-14.json": [
        said("U4", 86_400, "late reply", under=1),
        said("U3", 86_401, "<@U1> yes", under=1, files=[{"id": "F1", "name": "again.txt"}]),
        said("U1", 86_402, "kept", under=5),
    ],
    "old/2020-09-13.json": [said("U1", 1, "antique")],
    "secret/2020-09-13.json": [said("U3", 1, "I was here once"), said("U1", 6, "hush")],
    "D1/2020-09-13.json": [said("U2", 7, "psst"), said("U1", 8, "what", under=7)],
    "mpdm-ada--bob--cy-1/2020-09-13.json": [said("U3", 2, "all three")],
    "__uploads/F1/plan.txt": b"the plan",
}


@pytest.fixture
def owner(server):
    return Person.new_user(server, "Olga")


def replies(person, root):
    return person.get(path_of(root) + "/thread")["messages"]


@pytest.mark.parametrize("batch_weight", [3, plan.BATCH_WEIGHT])
def test_it_keeps_everything_and_goes_on_living(owner, tmp_path, monkeypatch, batch_weight):
    monkeypatch.setattr(plan, "BATCH_WEIGHT", batch_weight)
    path = write_zip(tmp_path / "Acme Slack export Jan 1 2020 - Feb 2 2021.zip", EXPORT)
    report = run_import(owner, path)
    assert (report["messages"], report["skippedBecause"]) == (12, {"deleted": 1})
    assert owner.get("")["name"] == "Acme"
    ada, bob, cy = (claimed(owner, name) for name in ("Ada", "Bob", "Cy"))
    assert not any(person.has_unread() for person in (owner, ada, bob, cy))
    assert scopes_of(ada).keys() - {"old"} == {"general", "secret", 2, 3}
    assert scopes_of(cy).keys() - {"old"} == {"general", 3}
    general, secret, dm = (scopes_of(ada)[key] for key in ("general", "secret", 2))
    assert (general["topic"], general["createdBy"], general["memberCount"]) == ("Q & A", bob.id, 4)
    assert refusal(owner.request("GET", f"/scopes/{secret['scopeId']}/messages"))[0] == 404
    assert [m["authorMemberId"] for m in ada.history(secret["scopeId"])] == [cy.id, ada.id]
    assert bob.dm(ada) == dm["scopeId"]
    assert owner.get("/default-channels")["scopeIds"] == [general["scopeId"]]
    listed = [c["scopeId"] for c in ada.get("/conversations")["conversations"]]
    known = [dm["scopeId"], secret["scopeId"], general["scopeId"]]
    assert [scope_id for scope_id in listed if scope_id in known] == known

    root, long, with_file, deleted = ada.history(general["scopeId"])
    assert root["body"] == f"**plans** for <@{bob.id}> in #old"
    assert root["createdAt"].startswith("2020-09-13T12:26:41") and root["editedAt"] is None
    assert long["editedAt"].startswith("2020-09-13T12:26:49")
    assert root["reactions"] == long["reactions"] == [{"reaction": "👍", "count": 2}]
    assert deleted["deleted"] and [m["body"] for m in replies(ada, deleted)] == ["kept"]
    late, answer = replies(ada, root)
    assert (root["thread"]["replyCount"], root["thread"]["lastReplyAt"]) == (2, answer["createdAt"])
    assert ada.get(f"/members/{late['authorMemberId']}")["name"] == "Gone"
    for message in (with_file, answer):
        assert bob.download(message["files"][0]["fileId"]).content == b"the plan"
    [mention] = bob.get("/mentions")["results"]
    assert (mention["messageId"], mention["unread"]) == (root["messageId"], False)
    assert [hit["seq"] for hit in bob.get("/search", q="walrus")["results"]] == [long["seq"]]
    [antique] = bob.get("/search", q="antique")["results"]
    assert bob.get(f"/scopes/{antique['scopeId']}")["archived"]
    taken = {"type": "channel", "name": "GENERAL", "visibility": "public"}
    assert refusal(ada.request("POST", "/scopes", taken)) == (409, "name_taken")
    [logged] = [e for e in owner.get("/audit-log")["entries"] if e["action"] == "import.finished"]
    assert logged["byOperator"] and logged["details"]["messages"] == 12

    snapshot = bob.snapshot()
    replica = Replica.of(bob, snapshot)
    with bob.follow(snapshot["streamCursor"]) as device:
        new = ada.reply(root, "and today")  # Bob follows, since the root mentions him.
        events = device.until_message(new)
        assert bodies(e for e in events if e.get("type") == "message.created") == ["and today"]
        assert new["seq"] == 3 and bob.has_unread()
        for event in events:
            replica.apply(event)
        bob.delete(path_of(long) + "/reactions/👍")
        cy.delete(path_of(with_file))
        bob.patch(path_of(long), body="short")
        follow_until_equal(replica, device, bob.snapshot())
    assert not owner.has_unread()


def test_the_owner_can_be_one_of_the_people(owner, tmp_path):
    path = write_folder(tmp_path, EXPORT)
    with pytest.raises(CommandError, match="no active people in the export match 'Gone'"):
        run_import(owner, path, "--owner-is", "Gone")
    run_import(owner, path, "--owner-is", " ADA@example.test", "--name", "Ours")
    assert owner.get("")["name"] == "Ours" and waiting(owner).keys() == {"Bob", "Cy"}
    assert owner.history(scopes_of(owner)["secret"]["scopeId"])[1]["authorMemberId"] == owner.id


def test_a_rerun_changes_nothing_and_a_refusal_leaves_nothing(owner, tmp_path):
    files = one_channel(said("U1", 1, "once"))
    damaged = write_zip(tmp_path / "bad.zip", files | {"general/2021-01-01.json": b"[{"})
    before = run_sql(owner.server.database_url, "SELECT workspace_id FROM imports ORDER BY 1")
    with pytest.raises(CommandError, match="damaged"):
        run_import(owner, damaged)
    assert (
        run_sql(owner.server.database_url, "SELECT workspace_id FROM imports ORDER BY 1") == before
    )
    first = run_import(owner, write_zip(tmp_path / "good.zip", files))
    assert run_import(owner, write_folder(tmp_path / "unpacked" / "inner", files).parent) == first
    assert len(owner.get("/api/v1/workspaces")["workspaces"]) == 1
    assert len(owner.history(scopes_of(owner)["general"]["scopeId"])) == 1


def stored(server, workspace_id):
    """Every message with its links and summaries, without the ids that differ between imports."""
    columns = (
        "m.created_at, m.seq, m.prior_seq, m.prior_other_seq, LENGTH(m.body), m.reactions, "
        "m.reply_count, m.last_reply_at, m.edited_at, s.member_count, s.live_seq, s.live_other_seq"
    )
    return run_sql(
        server.database_url,
        f"SELECT {columns} FROM scopes s JOIN scope_messages m ON m.scope_id = s.id "
        f"WHERE s.workspace_id = '{workspace_id}' ORDER BY 1, 2, 5",
    )


def test_it_resumes_after_kill_9_and_after_a_lost_commit(owner, server, tmp_path):
    write_export(path := tmp_path / "export.zip", messages=1_500, channels=2, people=12)
    words = ["import", "slack", str(path), "--owner", owner.user_id]
    with SqlProxy(server.database_url) as proxy:
        env = server.env | {"AGENTTEAM_DATABASE_URL": proxy.url}
        with proxy.hold("UPDATE imports SET batches_done = 3") as hold:
            process = subprocess.Popen([*AGENTTEAM, *words], env=env, stderr=subprocess.DEVNULL)
            try:
                hold.wait()
            finally:
                process.kill()
                process.wait()
            proxy.call(proxy.cut())
        assert owner.get("/api/v1/workspaces")["workspaces"] == []
        with pytest.raises(CommandError, match="begun with another --owner-is"):
            run_import(owner, path, "--owner-is", "U00000001")
        proxy.lose_reply(b"UPDATE imports SET batches_done = 3")
        resumed = run_import(owner, path, database_url=proxy.url)
        assert proxy.lost_replies == 1
    whole = run_import(Person.new_user(server), path)
    assert resumed["taken"] == whole["taken"]
    assert len(found := stored(server, resumed["workspaceId"])) == 1_500
    assert found == stored(server, whole["workspaceId"])
