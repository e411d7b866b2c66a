"""Taking one's own writing out, retention, deleting for good, and claiming."""

import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from agentteam.clock import DAY_MS
from testkit.databases import run_sql
from tests.export.kit import agentteam, export, sent_file
from tests.support.team import Person
from tests.web.tab import act_on, button


def stored(tab):
    return tab.page.evaluate("JSON.stringify(localStorage)")


def type_name(tab, name):
    tab.dialog.get_by_label("to go on").fill(name)
    button(tab.dialog, "Delete for good").click()


def test_downloading_and_retention(team, alice, visit):
    owner = team.owner
    room = owner.channel(alice, name="Équipe")
    owner.send(room, "old")
    alice.send(room, "theirs")
    file_id = sent_file(owner, room, b"bytes", "a: b.txt")
    tab = visit(owner, room)
    button(tab.rail, "Account").click()
    button(tab.dialog, "Download what you wrote").click()
    with tab.page.expect_download() as download:
        button(tab.dialog, "Download").click()
    with zipfile.ZipFile(download.value.path()) as saved:
        lines = saved.read("messages.jsonl").splitlines()
        assert [json.loads(line)["body"] for line in lines] == ["old", ""]
        assert saved.read(f"files/{file_id}-a-b.txt") == b"bytes"

    older = f"UPDATE scope_messages SET created_at = created_at - {9 * DAY_MS}"
    run_sql(team.server.database_url, f"{older} WHERE scope_id = '{room}' AND seq = 1")
    act_on(tab.main, "old", "Edit")
    tab.main.get_by_label("Edit message").fill("old, reworded")
    assert "reworded" in stored(tab)
    tab.main.get_by_role("button", name="Details").click()
    button(tab.dialog, "Retention").click()
    expect(tab.dialog).to_contain_text("kept for ever")
    tab.dialog.get_by_label("Days to keep messages").fill("7")
    button(tab.dialog, "Save").click()
    expect(tab.dialog).to_contain_text("This deletes 1 message.")
    type_name(tab, "equip")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("not the name")
    assert owner.get(f"/scopes/{room}/retention")["days"] is None
    type_name(tab, " #e\u0301QUIPE ")
    expect(tab.main).to_contain_text("Older messages have been deleted")
    tab.wait_until(lambda: "reworded" not in stored(tab))


def test_erasure_takes_drafts_and_unsent_messages_but_removal_does_not(team, alice, visit):
    owner = team.owner
    lost, doomed = alice.channel(owner, name="lost"), alice.channel(owner, name="doomed")
    away = alice.channel(owner, name="away")
    alice.send(doomed, "hello")
    tab = visit(owner, lost)
    for name in ("lost", "away", "doomed"):
        tab.entry(name).click()
        expect(tab.main.get_by_role("heading", level=2)).to_contain_text(name)
        tab.composer.fill(f"draft-{name}")
    alice.patch(f"/scopes/{lost}", removeMemberIds=[owner.id])

    tab.main.get_by_role("button", name="Details").click()
    button(tab.dialog, "Delete channel").click()
    expect(tab.dialog).to_contain_text("This deletes 1 message and 0 files.")
    type_name(tab, "doomed")
    tab.wait_until(lambda: "draft-doomed" not in stored(tab))
    assert alice.request("GET", f"/scopes/{doomed}").status_code == 404
    assert Person.new_user(team.server).get(f"/api/v1/erased/{doomed}") == {"erased": False}

    tab.entry("away").click()
    expect(tab.composer).to_have_value("draft-away")
    tab.page.route("**/messages", lambda route: route.abort())
    tab.composer.press("Enter")
    tab.wait_until(lambda: "outbox:" in stored(tab))
    tab.page.goto("about:blank")
    tab.page.unroute("**/messages")
    owner.delete(f"/scopes/{away}")
    tab.page.goto(team.server.url)
    tab.wait_until(lambda: "draft-away" not in stored(tab))
    assert "draft-lost" in stored(tab)

    button(tab.page, "Administration").click()
    tab.page.get_by_role("link", name="Workspace", exact=True).click()
    button(tab.page, "Delete workspace").click()
    expect(tab.dialog).to_contain_text("This deletes 1 channel")
    type_name(tab, "team")
    tab.wait_until(lambda: "draft-" not in stored(tab))
    assert owner.get("/api/v1/workspaces")["workspaces"] == []


def test_an_owner_invites_an_imported_person(team, alice, visit, tmp_path):
    owner = Person.new_user(team.server, "newcomer")
    words = ("import", "slack", tmp_path, "--owner", owner.user_id)
    with ThreadPoolExecutor(1) as thread:  # Playwright's event loop has this one.
        thread.submit(export, team, tmp_path).result()
        thread.submit(agentteam, team.server, *words).result()
    tab = visit(owner)
    button(tab.page, "Administration").click()
    button(tab.page, "Invite: alice").click()
    link = tab.dialog.get_by_label("Invitation link").input_value()
    joined = alice.post("/api/v1/invitations/accept", code=link)
    row = tab.page.get_by_role("listitem").filter(has_text="alice")
    expect(row).to_contain_text("Not claimed")
    tab.page.reload()
    expect(row).to_be_visible()
    expect(row).not_to_contain_text("Not claimed")
    alice.workspace_id = joined["workspaceId"]
    assert len(alice.get("/members")["members"]) == 3
