import json
import re
import time

from playwright.sync_api import expect

from testkit.databases import run_sql
from testkit.waiting import WAIT_SECONDS, eventually
from tests.sign_in.kit import PASSWORD, anonymous, is_signed_in, new_login, own, set_up_codes
from tests.support.team import Person, Team
from tests.web.tab import button, fill, link_for


def expect_workspace(tab, name):
    expect(tab.sidebar.get_by_role("heading", level=1)).to_have_text(name)


def held_by(tab, server):
    return Person(server, tab.page.evaluate("localStorage.getItem('agentteam:token')"), None)


def test_from_the_first_link_to_a_second_person(start_server, new_tab):
    server, ada, bob = start_server(), new_tab(), new_tab()
    ada.page.goto(f"{server.url}/#set-up={set_up_codes(server)[0]}")
    fill(ada.page, Your_name="Ada", Login="ada", New_password=PASSWORD, Workspace_name="Acme")
    expect_workspace(ada, "Acme")
    button(ada.sidebar, "Add a person").click()
    button(ada.dialog, "Make an invitation link").click()
    bob.page.goto(ada.dialog.get_by_label("Invitation link").input_value())

    expect(bob.page.get_by_role("heading")).to_have_text("Join Acme")
    fill(bob.page, Your_name="Bob", Login="ADA", New_password=PASSWORD)
    expect(bob.page.get_by_role("alert")).to_contain_text("login is taken")
    fill(bob.page, Login="bob")
    expect(bob.entry("general")).to_be_visible()
    bob.sign_out()
    fill(bob.page, Login=" Bob ", Password="not the one")
    expect(bob.page.get_by_role("alert")).to_contain_text("wrong")
    fill(bob.page, Password=PASSWORD)
    expect_workspace(bob, "Acme")


def test_the_history_signs_nobody_in_after_a_sign_out(server, alice, new_tab):
    tab, link = new_tab(), link_for(alice)
    tab.page.goto(link)
    expect_workspace(tab, "team")
    session = held_by(tab, server)
    button(tab.rail, "Account").click()
    button(tab.dialog, "Set a password").click()
    fill(tab.page, Login=new_login(), New_password=PASSWORD)
    expect(tab.page.get_by_role("alert")).to_contain_text("password is set")
    assert alice.get(own(alice, "password"))["hasPassword"]
    tab.sign_out()
    assert not is_signed_in(session)
    for address, cause in [
        (link, "has been used"),
        (f"{server.url}/#token={alice.token}", "no longer"),
    ]:
        tab.page.goto(address)
        expect(tab.page.get_by_role("alert")).to_contain_text(cause)
        assert tab.page.evaluate("location.hash") == "" and held_by(tab, server).token is None


def test_a_link_asks_before_it_changes_anything(server, alice, new_tab):
    newcomer, tab = Person.new_user(server, "newcomer"), new_tab()
    page = tab.page
    page.goto(server.url)
    button(page, "Use a code").click()
    for typed, cause in [
        ("wrong", "token"),
        (server.admin_token, "not a user's"),
        ("令牌", "ASCII"),
    ]:
        fill(page, **{"Sign-in code or token": typed})
        expect(page.get_by_role("alert")).to_contain_text(cause)
    fill(page, **{"Sign-in code or token": f" {link_for(newcomer)} "})
    fill(page, Workspace_name="Fresh start")
    expect_workspace(tab, "Fresh start")

    first, link = held_by(tab, server), link_for(alice)
    invitation = Team(server).owner.post("/invitations")["url"]
    for address, choice, workspace in [
        (link, "Cancel", "Fresh start"),
        (invitation, "Cancel", "Fresh start"),
        (invitation, "Join", "team"),
    ]:
        page.goto(address)
        button(tab.dialog, choice).click()
        expect_workspace(tab, workspace)
    eventually(lambda: not alice.get(own(alice, "sessions"))["sessions"])
    assert anonymous(server, "/sessions", code=link).status_code == 401
    page.goto(link_for(alice))
    expect(tab.dialog).to_contain_text("Sign in as alice?")
    with page.expect_event("load"):
        button(tab.dialog, "Switch user").click()
    assert held_by(tab, server).get("/api/v1/me")["name"] == "alice" and not is_signed_in(first)


def test_an_invitation_is_accepted_through_single_sign_on(company, new_tab):
    tab = new_tab()
    tab.page.goto(company.owner.post("/invitations")["url"])
    button(tab.page, "Use single sign-on").click()
    fill(tab.page, Claims=json.dumps({"sub": "contractor", "name": "Kim"}))
    expect_workspace(tab, "Acme")
    assert not re.search("code=|state=", tab.page.url)
    assert "Kim" in [member["name"] for member in company.owner.get("/members")["members"]]


def test_an_expired_session_is_renewed_by_single_sign_on_in_the_same_place(company, new_tab):
    tab, server = new_tab(), company.server
    page = tab.page
    page.goto(company.owner.post("/invitations")["url"])
    button(page, "Use single sign-on").click()
    fill(page, Claims=json.dumps({"sub": "returner", "name": "Lee"}))
    tab.composer.fill("half a thought")
    tab.search("anything")
    expect(tab.results).to_be_visible()
    place, user_id = page.url, held_by(tab, server).get("/api/v1/me")["userId"]

    page.clock.set_system_time(time.time() + 31 * 86_400)
    expire = "UPDATE auth_tokens SET expires_at = 1 WHERE owner_id = %s"
    run_sql(server.database_url, expire, [user_id])
    server.restart()  # It remembers the expiry that it first read.
    expect(page.get_by_text("Your session has expired")).to_be_visible(timeout=WAIT_SECONDS * 1000)
    assert held_by(tab, server).token is None
    button(page, "Use single sign-on").click()
    expect(tab.composer).to_have_value("half a thought")
    assert page.url == place


def test_the_way_in_is_in_chinese_for_those_who_ask(server, new_tab):
    page = new_tab(locale="zh-CN").page
    page.goto(server.url)
    expect(page.get_by_role("heading")).to_have_text("登录 AgentTeam")
    expect(page.locator("html")).to_have_attribute("lang", "zh-Hans")
    button(page, "English").click()
    expect(page.get_by_role("heading")).to_have_text("Sign in to AgentTeam")
