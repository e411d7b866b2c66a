import pytest
from playwright.sync_api import Error, expect

from tests.support.team import path_of
from tests.web.tab import PHONE, act_on, bodies_in, button, write

MARKUP = "<img src=x onerror=\"document.title='broken'\"><b>bold</b> &amp; javascript:void(0)"


def test_markup_stays_text(team, alice, visit):
    author = team.add("<i>name</i>")
    channel = author.channel(alice, name="<u>room</u>")
    sent = author.send(channel, MARKUP)
    author.post(path_of(sent) + "/reactions", reaction="<s>x</s>")
    author.send(channel, "`<b>code</b>` https://example.test/?a=<b>")
    tab = visit(alice, channel)
    tab.expect_messages(MARKUP, "<b>code</b> https://example.test/?a=<b>")
    for text in ("<i>name</i>", "<u>room</u>", "<s>x</s>"):
        expect(tab.main).to_contain_text(text)
    expect(tab.page.locator("#root").locator("img, b, i, u, s")).to_have_count(0)
    expect(bodies_in(tab.main).get_by_role("link")).to_have_attribute(
        "href", "https://example.test/?a="
    )
    with pytest.raises(Error, match="TrustedHTML"):
        tab.page.evaluate("document.body.innerHTML = '<b>x</b>'")


def test_writing_editing_reacting_replying_and_deleting(alice, bob, visit):
    channel = alice.channel(bob)
    tab = visit(alice, channel)
    keyboard = tab.page.keyboard
    expect(tab.composer).to_be_focused()
    keyboard.type("ask @BO")
    expect(tab.main.get_by_role("listbox").get_by_role("option")).to_have_count(1)
    keyboard.press("Enter")
    tab.composer.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    keyboard.press("Shift+Enter")
    keyboard.type("today")
    keyboard.press("Enter")
    tab.expect_messages("ask @bob today")
    assert [m["body"] for m in bob.history(channel)] == [f"ask <@{bob.id}> \ntoday"]

    keyboard.press("ArrowUp")
    expect(tab.main.get_by_label("Edit message")).to_be_focused()
    keyboard.type(" please")
    keyboard.press("Enter")
    expect(tab.main).to_contain_text("(edited)")
    (root,) = bob.history(channel)
    assert root["body"] == f"ask <@{bob.id}> \ntoday please"

    bob.post(path_of(root) + "/reactions", reaction="🎉")
    act_on(tab.main, "ask", "React")
    button(tab.dialog, "🎉").click()
    expect(button(tab.main, "🎉 2")).to_have_attribute("aria-pressed", "true")
    button(tab.main, "🎉 2").click()
    expect(button(tab.main, "🎉 1")).to_have_attribute("aria-pressed", "false")

    act_on(tab.main, "ask", "Reply in thread")
    write(tab.thread, "first reply")
    expect(bodies_in(tab.thread)).to_have_text(["first reply"])
    button(tab.thread, "Unfollow").click()
    expect(button(tab.thread, "Follow")).to_be_visible()
    bob.reply(root, "second reply")
    expect(bodies_in(tab.thread)).to_have_text(["first reply", "second reply"])
    keyboard.press("Escape")
    expect(tab.thread).to_have_count(0)
    expect(tab.main).to_contain_text("2 replies")

    act_on(tab.main, "ask", "Delete")
    button(tab.dialog, "Delete").click()
    tab.expect_messages("This message was deleted.")
    tab.send("x" * 40_002)
    expect(tab.main.get_by_role("alert")).to_contain_text("2 characters too long")
    expect(tab.composer).to_have_value("x" * 40_002)


def test_channels_and_direct_messages(alice, bob, visit):
    lobby = bob.channel(name="lobby", visibility="public")
    bob.send(lobby, "come in")
    tab = visit(alice)
    button(tab.sidebar, "Browse channels").click()
    tab.dialog.get_by_text("lobby").click()
    tab.expect_messages("come in")
    button(tab.main, "Join channel").click()
    tab.send("joined")
    tab.expect_messages("come in", "joined")
    button(tab.main, "Pin").click()
    expect(button(tab.main, "Pin")).to_have_attribute("aria-pressed", "true")
    tab.main.get_by_label("Notify me of").select_option("mute")
    expect(tab.main.get_by_label("Notify me of")).to_have_attribute("title", "Muted")
    expect(tab.sidebar.get_by_label("Pinned")).to_contain_text("lobby")
    tab.composer.fill("a draft")

    button(tab.sidebar, "New channel").click()
    tab.dialog.get_by_label("Name", exact=True).fill("#plans")
    tab.dialog.get_by_label("Private").check()
    button(tab.dialog, "Create").click()
    expect(tab.main).to_contain_text("Welcome to #plans")
    button(tab.main, "Details, 1 member").click()
    button(tab.dialog, "Add people").click()
    tab.dialog.get_by_label("bob").check()
    button(tab.dialog, "Add").click()
    expect(button(tab.main, "Details, 2 members")).to_be_visible()
    listed = {scope["name"]: scope["visibility"] for scope in bob.get("/scopes")["scopes"]}
    assert listed == {"lobby": "public", "plans": "private"}

    button(tab.sidebar, "New direct message").click()
    tab.dialog.get_by_label("bob").check()
    button(tab.dialog, "Start").click()
    expect(tab.composer).to_have_attribute("placeholder", "Message bob")
    tab.send("just us")
    tab.expect_messages("just us")
    bob.send(lobby, "muted news")
    bob.post("/read-all")
    expect(tab.main).to_contain_text("Seen by bob")
    expect(tab.entry("lobby")).to_contain_text("muted news")
    expect(tab.page.get_by_label("Unread")).to_have_count(0)

    tab.page.keyboard.press("Alt+ArrowDown")
    expect(tab.composer).to_have_value("a draft")
    button(tab.main, "Details, 2 members").click()
    button(tab.dialog, "Leave").click()
    expect(tab.dialog).to_contain_text("Leave lobby?")
    button(tab.dialog, "Leave").click()
    expect(tab.entry("lobby")).to_have_count(0)


def test_history_pages_on_scroll_and_search_jumps_into_it(alice, bob, visit):
    channel = bob.channel(alice)
    lines = ["a rare walrus" if number == 3 else f"line {number}" for number in range(130)]
    for line in lines:
        bob.send(channel, line)
    alice.post("/read-all")
    tab = visit(alice, channel, viewport={"width": 1280, "height": 480})
    shown, feed = bodies_in(tab.main), tab.main.get_by_role("log")
    tab.expect_messages(*lines[100:])
    expect(shown.last).to_be_in_viewport()
    feed.evaluate("feed => { feed.scrollTop = 0 }")
    tab.expect_messages(*lines[50:])
    expect(shown.filter(has_text="line 100")).to_be_in_viewport()
    lines.append(bob.send(channel, "newest")["body"])
    expect(button(tab.main, "New messages")).to_be_visible()
    expect(shown.filter(has_text="line 100")).to_be_in_viewport()
    assert alice.has_unread()

    tab.page.reload()
    tab.expect_connection("Connected")
    tab.wait_until(lambda: alice.get("/search", q="walrus")["results"])
    tab.search("narwhal")
    expect(tab.results).to_contain_text("No messages found")
    tab.search("walrus")
    button(tab.results, "#general").click()
    expect(tab.main.locator(".highlighted", has_text="walrus")).to_be_in_viewport()
    to_end = "feed => { feed.scrollTop = 1e6 }"
    tab.wait_until(lambda: feed.evaluate(to_end) or shown.all_inner_texts() == lines[-121:])


def test_search_jumps_past_a_page_that_long_messages_cut_short(alice, bob, visit):
    channel = bob.channel(alice)
    for line in ["x" + "\x01" * 39_999] * 12 + ["a rare walrus"] + ["line"] * 40:
        bob.send(channel, line)
    alice.post("/read-all")
    tab = visit(alice, channel, viewport={"width": 1280, "height": 480})
    tab.wait_until(lambda: alice.get("/search", q="walrus")["results"])
    tab.search("walrus")
    button(tab.results, "#general").click()
    expect(tab.main.locator(".highlighted", has_text="walrus")).to_be_in_viewport()


def test_a_phone_shows_one_thing_at_a_time(alice, bob, visit):
    channel = bob.channel(alice, name="a channel whose name is far too long for a phone")
    bob.send(channel, "wide" * 100)
    tab = visit(alice, **PHONE)
    tab.sidebar.locator(".entry.unread").tap()
    expect(tab.sidebar).to_be_hidden()
    tab.composer.fill("from my phone")
    button(tab.main, "Send").tap()
    tab.expect_messages("wide" * 100, "from my phone")
    assert tab.main.get_by_role("log").evaluate("feed => feed.scrollWidth") <= 375
    expect(tab.main.get_by_label("Notify me of")).to_be_in_viewport(ratio=1)

    bodies_in(tab.main).last.tap()
    button(tab.main, "Reply in thread").tap()
    expect(tab.main).to_be_hidden()
    button(tab.thread, "Close thread").tap()
    button(tab.main, "Back").tap()
    tab.sidebar.locator(".entry:not(.unread)").tap()
    expect(tab.sidebar).to_be_hidden()
    tab.page.go_back()
    expect(tab.sidebar).to_be_visible()


def test_a_member_manages_a_private_channel_that_its_creator_has_left(alice, bob, visit):
    channel = alice.channel(bob)
    alice.patch(f"/scopes/{channel}", removeMemberIds=[alice.id])
    tab = visit(bob, channel)
    button(tab.main, "Details, 1 member").click()
    button(tab.dialog, "Edit").click()
    tab.page.get_by_label("Name").fill("ours")
    tab.page.keyboard.press("Enter")
    expect(tab.entry("ours")).to_be_visible()


def test_an_admin_deletes_in_an_archived_channel(team, alice, visit):
    channel = alice.channel(visibility="public")
    alice.send(channel, "a password")
    alice.patch(f"/scopes/{channel}", archived=True)
    tab = visit(team.owner, channel)
    act_on(tab.main, "a password", "Delete")
    button(tab.dialog, "Delete").click()
    expect(tab.main).not_to_contain_text("a password")
    assert alice.history(channel)[0]["deleted"]
