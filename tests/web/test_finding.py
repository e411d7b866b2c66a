"""Addresses, Back, search, the mentions, the switcher and the sidebar's marks."""

import re

from playwright.sync_api import expect

from tests.support.team import Team, path_of
from tests.web.tab import act_on, bodies_in, button


def title_of(tab):
    return tab.main.get_by_role("heading", level=2).first


def indexed(tab, person, query, count):
    tab.wait_until(lambda: len(person.get("/search", q=query)["results"]) == count)


def test_reload_and_back_keep_to_what_was_on_screen(alice, bob, visit):
    first, second = alice.channel(bob, name="first"), alice.channel(bob, name="second")
    alice.reply(alice.send(second, "a root"), "a reply")
    tab = visit(alice, first)
    page = tab.page
    button(tab.sidebar, "New channel").click()
    expect(tab.dialog).to_be_visible()
    page.go_back()
    expect(tab.dialog).to_have_count(0)
    expect(title_of(tab)).to_have_text("first")

    button(tab.sidebar, "Browse channels").click()
    button(tab.dialog, "Close").click()
    tab.entry("second").click()
    act_on(tab.main, "a root", "Reply in thread")
    page.reload()
    expect(bodies_in(tab.thread)).to_have_text(["a reply"])
    tab.search("root")
    expect(tab.results).to_be_visible()
    page.reload()
    expect(tab.results.get_by_label("Search for")).to_have_value("root")

    button(tab.sidebar, "New channel").click()
    button(tab.dialog, "Cancel").click()
    page.go_back()
    expect(tab.thread).to_be_visible()
    page.go_back()
    expect(tab.thread).to_have_count(0)
    expect(title_of(tab)).to_have_text("second")
    page.go_back()
    expect(title_of(tab)).to_have_text("first")


def test_search_filters_and_opens_results_where_only_one_pane_fits(alice, bob, visit):
    channel, other = bob.channel(alice), bob.channel(alice, name="other")
    root = bob.send(channel, "the walrus is at https://example.test/")
    alice.send(other, "my walrus")
    bob.reply(root, "a walrus in a thread")
    tab = visit(alice, other, viewport={"width": 900, "height": 700})
    indexed(tab, alice, "walrus", 3)
    tab.search("walrus")
    found = tab.results.get_by_role("article")
    expect(found.locator("mark")).to_have_text(["walrus"] * 3)

    button(tab.results, "#general").click()
    expect(tab.main.locator(".highlighted mark")).to_be_in_viewport()
    button(tab.page, "Back to the results").click()
    expect(button(tab.results, "#general")).to_be_focused()
    button(tab.results, "Thread in general").click()
    expect(tab.thread.locator(".highlighted mark")).to_be_in_viewport()
    tab.page.go_back()

    for label, option, count in [
        ("From", "bob", 2),
        ("In", "general", 2),
        ("When", "Past week", 2),
        ("Has", "Has a link", 1),
        ("From", "alice", 0),
        ("From", "From anyone", 1),
    ]:
        tab.results.get_by_label(label, exact=True).select_option(label=option)
        expect(tab.results.get_by_label("Search for")).to_have_value(re.compile("^walrus"))
        expect(tab.results.locator(".results")).to_have_attribute("aria-busy", "false")
        expect(found).to_have_count(count)
    bob.delete(path_of(root))
    expect(found).to_have_count(0)

    tab.results.get_by_label("How to search").select_option("semantic")
    expect(tab.results.get_by_role("alert")).to_contain_text("by words only")
    tab.search("from:bbo")
    expect(tab.results.get_by_role("alert")).to_contain_text("Nobody here is called “bbo”")
    button(tab.results, "Try again").press("Escape")
    expect(tab.composer).to_be_focused()


def test_the_sidebar_says_what_lit_each_dot_and_the_root_address_reads_nothing(alice, bob, visit):
    liked, named = alice.channel(bob, name="liked"), alice.channel(bob, name="named")
    mine = alice.send(liked, "my idea")
    bob.post(path_of(mine) + "/reactions", reaction="👍")
    bob.send(named, f"ask <@{alice.id}>")
    tab = visit(alice)
    tab.expect_messages("ask @alice")
    expect(tab.entry("liked")).to_contain_text("New reaction to your message")
    bob.post(path_of(mine) + "/reactions", reaction="🎉")
    expect(tab.entry("liked")).to_contain_text("bob reacted 🎉 to your message")
    expect(tab.page).to_have_title("● team – AgentTeam")

    button(tab.sidebar, "Mentions").click()
    mentions = tab.page.get_by_role("region", name="Mentions")
    bob.send(liked, f"also <@{alice.id}>")
    expect(mentions.locator(".body")).to_have_text(["also @alice", "ask @alice"])
    expect(tab.sidebar.get_by_label("You were mentioned")).to_have_count(2)
    assert alice.get(f"/scopes/{named}")["hasUnread"]
    button(mentions, "#liked").click()
    expect(tab.main.locator(".highlighted")).to_contain_text("also @alice")
    expect(tab.entry("liked").get_by_label("You were mentioned")).to_have_count(0)


def test_a_newcomer_finds_channels_and_people(alice, bob, visit):
    for name in ("redesign", "design"):
        bob.channel(name=name, visibility="public")
    tab = visit(alice)
    keyboard = tab.page.keyboard
    expect(tab.page.get_by_role("main").locator(".item")).to_have_count(2)
    options = tab.dialog.get_by_role("option").locator(".grow")
    for typed, offered, keys, title in [
        ("#DÉS", ["design", "redesign"], ["ArrowDown", "Enter"], "redesign"),
        ("bo", ["bob"], ["Enter"], "bob"),
    ]:
        keyboard.press("Control+k")
        tab.dialog.get_by_role("combobox").fill(typed)
        expect(options).to_have_text([*offered, f"Search for “{typed}”"])
        for key in keys:
            keyboard.press(key)
        expect(title_of(tab)).to_have_text(title)
    expect(tab.composer).to_be_focused()
    keyboard.press("Control+/")
    expect(tab.dialog).to_contain_text("Keyboard shortcuts")


def test_a_guest_and_a_link_into_another_workspace_are_told_why(server, team, visit):
    tab = visit(team.add("visitor", role="guest"))
    expect(tab.page.get_by_role("main")).to_contain_text("You are a guest here")
    expect(button(tab.page, "Message someone")).to_have_count(0)
    stranger = Team(server).owner
    tab.page.goto(f"{server.url}/#/{stranger.workspace_id}/{stranger.channel()}")
    expect(tab.page.get_by_role("alert")).to_contain_text("a workspace that visitor is not in")
    expect(tab.page).to_have_url(re.compile(team.owner.workspace_id))
