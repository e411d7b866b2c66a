"""The page stays true to the server through outages, restarts and changes of access."""

import re

from playwright.sync_api import expect

from tests.erasure.user_kit import erase_user
from tests.support.embedding import example_site
from tests.support.team import Team, path_of
from tests.web.tab import act_on, bodies_in, button, link_for


def checkpoint(person, client_id):
    with person.device(client_id=client_id) as device:
        return device.frame()["resumeFrom"]


def test_two_users_chat_through_an_outage_and_a_killed_server(start_server, visit):
    server = start_server()
    team = Team(server)
    alice, bob = team.add("alice"), team.add("bob")
    channel = alice.channel(bob)
    hers, his = visit(alice, channel), visit(bob, channel)
    hers.composer.press_sequentially("hello")
    expect(his.main).to_contain_text("alice is typing…")
    hers.composer.press("Enter")
    his.expect_messages("hello")
    his.send("hi")
    hers.expect_messages("hello", "hi")

    snapshots = []
    his.page.on("request", lambda r: "advanceStreamCursor" in r.url and snapshots.append(r.url))
    his.page.context.set_offline(True)
    his.expect_connection("Reconnecting…")
    his.send("written offline")
    hers.send("before the crash")
    hers.expect_messages("hello", "hi", "before the crash")
    alice.patch(path_of(alice.history(channel)[0]), body="hello, edited")
    server.kill()
    hers.expect_connection("Reconnecting…")
    hers.send("during the crash")
    server.start()
    button(hers.page, "Retry now").evaluate_all("found => found.forEach(b => b.click())")
    missed = ["hello, edited", "hi", "before the crash", "during the crash"]
    hers.expect_messages(*missed)
    his.expect_messages("hello", "hi")
    expect(his.main.locator(".pending")).to_contain_text("written offline")

    his.page.context.set_offline(False)
    for tab in (hers, his):
        tab.expect_messages(*missed, "written offline")
        expect(tab.main.locator(".pending")).to_have_count(0)
    assert [m["body"] for m in alice.history(channel)] == [*missed, "written offline"]
    assert snapshots == []


def test_a_send_whose_answer_is_lost_is_stored_once_even_across_a_reload(alice, visit):
    channel = alice.channel()
    tab = visit(alice, channel)
    attempts = []

    def lose_answer(route):
        attempts.append(route.fetch().status)
        route.abort()

    tab.page.route("**/messages", lose_answer)
    tab.send("once")
    tab.wait_until(lambda: len(attempts) >= 2)
    tab.page.unroute_all(behavior="ignoreErrors")
    tab.page.reload()
    tab.send("next")
    tab.expect_messages("once", "next")
    assert attempts[:2] == [201, 200]


def test_tabs_keep_separate_checkpoints(alice, bob, visit):
    channel = bob.channel(alice)
    first = visit(alice, channel)
    # A tab opened by another starts with a copy of its sessionStorage, as a duplicate does.
    with first.page.expect_popup() as opened:
        first.page.evaluate("void window.open(location.href)")
    second = type(first)(opened.value)
    second.expect_connection("Connected")
    ids = [tab.client_id(alice) for tab in (first, second)]
    assert ids[0] != ids[1]

    second.page.goto(alice.server.url + "/healthz")
    behind = checkpoint(alice, ids[1])
    bob.send(channel, "news")
    first.expect_messages("news")
    first.wait_until(lambda: checkpoint(alice, ids[0]) > behind)
    assert checkpoint(alice, ids[1]) == behind

    second.page.go_back()
    second.expect_messages("news")
    first.page.reload()
    first.expect_messages("news")
    assert [tab.client_id(alice) for tab in (first, second)] == ids


def test_removal_clears_a_private_channel_and_then_the_workspace(team, alice, bob, visit):
    channel = alice.channel(bob, name="secret-plans")
    root = alice.send(channel, "secret root")
    bob.reply(root, "secret reply")
    tab = visit(bob, channel)
    act_on(tab.main, "secret root", "Reply in thread")
    expect(bodies_in(tab.thread)).to_have_text(["secret reply"])

    alice.patch(f"/scopes/{channel}", removeMemberIds=[bob.id])
    expect(tab.page.get_by_role("alert")).to_contain_text("not open to you")
    expect(tab.sidebar.locator(".entry")).to_have_count(0)
    assert "secret" not in tab.page.content()

    alice.patch(f"/scopes/{channel}", addMemberIds=[bob.id])
    tab.entry("secret-plans").click()
    tab.expect_messages("secret root")
    team.owner.delete(f"/members/{bob.id}")
    expect(tab.page.get_by_role("heading", name="Welcome, bob")).to_be_visible()
    assert "secret" not in tab.page.content()


def test_a_workspace_shows_a_dot_and_no_number(server, alice, visit):
    elsewhere = Team(server).owner
    member_id = elsewhere.post("/members", userId=alice.user_id)["memberId"]
    channel = elsewhere.post("/scopes", type="channel", name="far", memberIds=[member_id])
    tab = visit(alice, alice.channel())
    expect(tab.rail.locator(".workspace")).to_have_count(2)
    expect(tab.rail.get_by_label("Unread")).to_have_count(0)

    for word in ("one", "two", "three"):
        elsewhere.send(channel["scopeId"], word)
    tab.page.evaluate("dispatchEvent(new Event('focus'))")
    other = tab.rail.locator(".workspace[aria-current=false]")
    expect(other.get_by_label("Unread")).to_be_visible()
    expect(tab.page).to_have_title("● team – AgentTeam")
    assert not re.search(r"\d", tab.rail.text_content())

    other.click()
    tab.expect_messages("one", "two", "three")
    tab.entry("far").click()
    expect(tab.page.get_by_label("Unread")).to_have_count(0)


def test_scopes_beyond_the_snapshot_arrive_with_their_history(alice, bob, visit):
    oldest = [bob.channel(alice, name=name) for name in ("dormant", "forgotten")]
    bob.send(oldest[0], "long ago")
    for number in range(50):
        alice.channel(name=f"room {number}")
    tab = visit(alice)
    expect(tab.sidebar.locator(".entry")).to_have_count(50)
    bob.send(oldest[0], "awake again")
    expect(tab.entry("dormant").get_by_label("Unread")).to_be_visible()
    tab.entry("dormant").click()
    tab.expect_messages("long ago", "awake again")
    button(tab.sidebar, "Show older conversations").click()
    expect(tab.sidebar.locator(".entry")).to_have_count(52)


def test_a_refused_cursor_leads_to_a_new_snapshot(alice, bob, new_tab):
    channel = bob.channel(alice)
    bob.send(channel, "first")
    tab, snapshots = new_tab(), []

    def spoil_first_cursor(route):
        answer = route.fetch().json()
        snapshots.append(answer)
        if len(snapshots) == 1:
            answer["streamCursor"] = "from another history"
            bob.send(channel, "second")
        route.fulfill(json=answer)

    tab.page.route("**/snapshot?*", spoil_first_cursor)
    tab.page.goto(link_for(alice))
    tab.expect_connection("Connected")
    bob.send(channel, "third")
    tab.expect_messages("first", "second", "third")
    assert len(snapshots) == 2


def test_roles_change_live_and_a_token_revoked_while_offline_signs_out(team, alice, visit):
    tab = visit(alice)
    team.owner.patch(f"/members/{alice.id}", role="guest")
    expect(button(tab.sidebar, "New channel")).to_have_count(0)

    tab.page.context.set_offline(True)
    tab.expect_connection("Reconnecting…")
    alice.delete(f"/api/v1/users/{alice.user_id}/sessions")
    tab.page.context.set_offline(False)
    expect(tab.page.get_by_role("alert")).to_contain_text("no longer valid")
    assert tab.page.evaluate("localStorage.getItem('agentteam:token')") is None


def test_the_page_works_under_the_prefix_of_a_parent_app(tmp_path, database_url, visit):
    with example_site(tmp_path, database_url) as site:
        team = Team(site)
        alice, bob = team.add("alice"), team.add("bob")
        channel = alice.channel(bob)
        tab = visit(alice, channel)
        tab.send("hello")
        tab.expect_messages("hello")
        bob.send(channel, "hi")
        tab.expect_messages("hello", "hi")


def test_an_erased_users_name_and_text_leave_the_page(server, team, alice, visit):
    gone = team.add("Zebedee")
    live, archived = alice.channel(gone), alice.channel(gone)
    for scope_id in (live, archived):
        gone.send(scope_id, "forget me")
    alice.patch(f"/scopes/{archived}", archived=True)
    tabs = [visit(alice, scope_id) for scope_id in (live, archived)]
    for tab in tabs:
        expect(tab.main).to_contain_text(re.compile("Zebedee.*forget me", re.DOTALL))
    erase_user(server, gone.user_id)
    for tab in tabs:
        expect(tab.main).to_contain_text("Erased user")
        expect(tab.page.locator("body")).not_to_contain_text(re.compile("Zebedee|forget me"))
