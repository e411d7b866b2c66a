from playwright.sync_api import expect

from testkit.client import request
from tests.support.team import Person
from tests.web.tab import button


def turn_to(tab, title):
    tab.page.get_by_role("link", name=title, exact=True).click()
    return tab.page.get_by_role("region", name=title, exact=True)


def secret(tab, label):
    return tab.dialog.get_by_label(label, exact=True).input_value()


def test_members_invitations_and_settings(team, alice, bob, visit):
    owner, lobby = team.owner, alice.channel(name="lobby", visibility="public")
    tab = visit(owner)
    button(tab.page, "Administration").click()
    page = turn_to(tab, "Members")
    for name, role in [("alice", "Admin"), ("owner", "Guest")]:
        button(page, f"Change role: {name}").click()
        tab.dialog.get_by_label("Role").select_option(label=role)
        button(tab.dialog, "Save").click()
    expect(tab.dialog.get_by_role("alert")).to_contain_text("owner")
    button(tab.dialog, "Cancel").click()
    button(page, "Remove: bob").click()
    button(tab.dialog, "Remove").click()
    expect(page.get_by_role("listitem")).to_have_count(2)
    expect(page).to_be_focused()
    roles = {member["name"]: member["role"] for member in owner.get("/members")["members"]}
    assert roles == {"owner": "owner", "alice": "admin"}

    page = turn_to(tab, "Invitations")
    button(page, "New invitation").click()
    tab.dialog.get_by_label("Role").select_option(label="Guest")
    tab.dialog.get_by_label("Most uses").fill("2")
    tab.dialog.get_by_label("lobby").check()
    button(tab.dialog, "Create").click()
    link, guest = secret(tab, "Invitation link"), Person.new_user(team.server, "guest")
    guest.workspace_id = guest.post("/api/v1/invitations/accept", code=link)["workspaceId"]
    assert [scope["scopeId"] for scope in guest.get("/scopes")["scopes"]] == [lobby]
    tab.page.reload()
    expect(page).to_contain_text("1 of 2 used")
    button(page, "Revoke: Guest · #lobby").click()
    button(tab.dialog, "Revoke").click()
    expect(page).to_contain_text("There are no invitations")

    page = turn_to(tab, "Workspace")
    page.get_by_label("lobby").check()
    tab.wait_until(lambda: owner.get("/default-channels")["scopeIds"] == [lobby])
    page.get_by_label("Workspace name").fill("Acme")
    button(page, "Save").click()
    expect(tab.sidebar.get_by_role("heading", level=1)).to_have_text("Acme")

    page = turn_to(tab, "Audit log")
    for line in [
        "owner changed the role of alice from Member to Admin",
        "owner removed bob",
        "owner made an invitation (Guest)",
        "guest accepted an invitation",
        "owner changed the default channels",
        "owner renamed the workspace to Acme",
    ]:
        expect(page).to_contain_text(line)
    owner.patch(f"/members/{alice.id}", role="owner")
    alice.patch(f"/members/{owner.id}", role="member")
    expect(page).to_have_text("This is for the workspace's owners and admins.")


def test_agents_and_webhooks(team, visit):
    owner = team.owner
    channel, tab = owner.channel(name="alerts"), visit(owner)

    def holder():
        return Person(team.server, secret(tab, "Token"), None, owner.workspace_id)

    button(tab.page, "Administration").click()
    page = turn_to(tab, "Agents")
    button(page, "New agent").click()
    tab.dialog.get_by_label("Name").fill("helper")
    button(tab.dialog, "Create").click()
    first = Person(team.server, secret(tab, "Agent's token"), None, owner.workspace_id)
    assert first.get("")["role"] == "member" and secret(tab, "Machine's token") != first.token
    button(tab.dialog, "Close").click()
    button(page, "New token: helper").click()
    button(tab.dialog, "Replace").click()
    assert holder().get("")["role"] == "member"
    tab.wait_until(lambda: first.request("GET", "").status_code == 401)
    button(tab.dialog, "Close").click()
    button(page, "Set endpoint: Machine helper").click()
    tab.dialog.get_by_label("URL").fill(f"{team.server.url}/wake")
    button(tab.dialog, "Save").click()
    assert secret(tab, "Signing secret").startswith("whsec_")
    button(tab.dialog, "Close").click()
    button(page, "Remove endpoint: Machine helper").click()
    button(tab.dialog, "Remove").click()
    expect(page).not_to_contain_text("/wake")
    for name in ("helper", "Machine helper"):
        button(page, f"Remove: {name}").click()
        button(tab.dialog, "Remove").click()
    expect(page).to_contain_text("There are no agents")

    button(page, "New service account").click()
    tab.dialog.get_by_label("Name").fill("backup")
    tab.dialog.get_by_label("only read").check()
    button(tab.dialog, "Create").click()
    assert holder().request("POST", "/read-all").status_code == 403
    button(tab.dialog, "Close").click()

    page = turn_to(tab, "Webhooks")
    button(page, "New webhook").click()
    tab.dialog.get_by_label("Name").fill("Grafana")
    tab.dialog.get_by_label("Channel").select_option(label="#alerts")
    button(tab.dialog, "Create").click()
    url = secret(tab, "URL")
    assert url.startswith(team.server.url)
    request("POST", url, None, json={"text": "disk full"})
    assert [message["body"] for message in owner.history(channel)] == ["disk full"]
    button(tab.dialog, "Close").click()
    services = turn_to(tab, "Agents").get_by_role("listitem")
    expect(services).to_have_count(1)
    expect(services).to_contain_text("backup")
    button(turn_to(tab, "Webhooks"), "Revoke: Grafana").click()
    button(tab.dialog, "Revoke").click()
    expect(page).to_contain_text("There are no webhooks")
