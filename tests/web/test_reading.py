"""Where a pane opens, what it marks read, and what it keeps current."""

from playwright.sync_api import expect

from tests.support.team import path_of
from tests.web.tab import act_on, bodies_in, button

MOST_ROWS = 121


def go(tab, person, scope_id, query=""):
    tab.page.goto(f"{person.server.url}/#/{person.workspace_id}/{scope_id}{query}")


def row(pane, seq):
    return pane.locator(f'[data-seq="{seq}"]')


def read_seq(person, scope_id):
    return person.snapshot(limitMessages=0)["readState"][scope_id]["lastReadSeq"]


def last_in_sight(pane):
    return pane.get_by_role("log").evaluate("""feed => Math.max(
        ...[...feed.querySelectorAll('[data-seq]')]
            .filter(row => row.getBoundingClientRect().bottom
                <= feed.getBoundingClientRect().bottom + 1)
            .map(row => row.dataset.seq))""")


def stays_unread(tab, person, scope_id, seq):
    """Nothing tells that a request will not come, so the page is given some time to make it."""
    tab.page.wait_for_timeout(500)
    assert read_seq(person, scope_id) == seq


def test_300_new_messages_are_read_from_the_first_and_only_as_they_are_seen(alice, bob, visit):
    channel = bob.channel(alice)
    for seq in range(1, 321):
        bob.send(channel, f"line {seq}")
    alice.post("/read", targets=[{"scopeId": channel, "seq": 20}])
    tab = visit(alice)
    feed = tab.main.get_by_role("log")
    expect(row(tab.main, 21)).to_be_in_viewport()
    expect(tab.main.locator(".divider.new + .message")).to_have_attribute("data-seq", "21")
    stays_unread(tab, alice, channel, 20)  # The page chose this channel by itself.

    go(tab, alice, channel, "?at=200")
    expect(tab.main.locator(".highlighted", has_text="line 200")).to_be_in_viewport()
    stays_unread(tab, alice, channel, 20)
    button(tab.main, "Go to the first unread").click()
    expect(row(tab.main, 21)).to_be_in_viewport()
    tab.wait_until(lambda: read_seq(alice, channel) == last_in_sight(tab.main))
    assert 21 < read_seq(alice, channel) < 60
    assert alice.has_unread()

    def is_at_end():
        feed.evaluate("feed => { feed.scrollTop += 1500 }")
        assert bodies_in(tab.main).count() <= MOST_ROWS
        return last_in_sight(tab.main) == 320

    tab.wait_until(is_at_end)
    tab.wait_until(lambda: not alice.has_unread())
    bob.send(channel, "one more")
    expect(row(tab.main, 321)).to_be_in_viewport()
    tab.wait_until(lambda: read_seq(alice, channel) == 321)

    tab.page.evaluate("document.hasFocus = () => false")
    for seq in range(322, 382):
        bob.send(channel, f"line {seq}")
    expect(row(tab.main, 381)).to_be_in_viewport()
    tab.page.evaluate("delete document.hasFocus; dispatchEvent(new Event('focus'))")
    expect(tab.main.locator(".divider.new + [data-seq='322']")).to_be_in_viewport()
    tab.wait_until(lambda: read_seq(alice, channel) == last_in_sight(tab.main) < 381)
    button(tab.main, "New messages").click()
    tab.wait_until(lambda: not alice.has_unread())


def test_a_thread_leaves_its_channel_unread_and_stays_current_unfollowed(alice, bob, visit):
    channel, lobby = bob.channel(alice), bob.channel(name="lobby", visibility="public")
    root = bob.send(channel, "root")
    first, second = bob.reply(root, "first"), bob.reply(root, "second")
    tab = visit(alice)
    go(tab, alice, channel, f"?thread={root['messageId']}&reply=2")
    expect(tab.thread.locator(".highlighted")).to_contain_text("second")
    expect(button(tab.thread, "Follow")).to_be_visible()
    bob.patch(path_of(first), body="first, edited")
    bob.delete(path_of(second))
    expect(bodies_in(tab.thread)).to_have_text(["first, edited", "This message was deleted."])
    stays_unread(tab, alice, channel, 0)
    bodies_in(tab.main).click()
    tab.wait_until(lambda: read_seq(alice, channel) == 1)

    oldest, *_ = [bob.send(lobby, f"line {seq}") for seq in range(1, 61)]
    go(tab, alice, lobby, "?at=60")
    expect(row(tab.main, 60)).to_be_in_viewport()
    bob.send(lobby, "live")
    expect(row(tab.main, 61)).to_contain_text("live")
    go(tab, alice, lobby, "?at=1")
    expect(row(tab.main, 1)).to_be_in_viewport()
    tab.page.context.set_offline(True)
    tab.expect_connection("Reconnecting…")
    bob.patch(path_of(oldest), body="edited meanwhile")
    tab.page.context.set_offline(False)
    expect(row(tab.main, 1)).to_contain_text("edited meanwhile")


def test_a_link_shows_its_message_and_the_match_in_a_long_one(alice, bob, visit):
    channel = bob.channel(visibility="public")
    long = "\n\n".join([*["filler"] * 80, "a rare **Walrus**", *["filler"] * 80])
    for seq in range(1, 91):
        bob.send(channel, long if seq == 5 else f"line {seq}")
    bob.patch(f"/scopes/{channel}", archived=True)
    tab = visit(alice, permissions=["clipboard-read", "clipboard-write"])
    for seq in (20, 70, 2):
        go(tab, alice, channel, f"?at={seq}")
        expect(tab.main.locator(f".highlighted[data-seq='{seq}']")).to_be_in_viewport()
    go(tab, alice, channel, "?at=5&search=walrus")
    expect(tab.main.locator("mark")).to_have_text("Walrus")
    expect(tab.main.locator("mark")).to_be_in_viewport()
    result = tab.results.locator(".result").get_by_role("button")
    tab.wait_until(lambda: alice.get("/search", q="walrus")["results"])
    tab.page.set_viewport_size({"width": 900, "height": 600})
    tab.search("rare walrus")
    for _ in range(2):
        result.click()
        expect(tab.main.locator("mark").last).to_be_in_viewport()
        expect(row(tab.main, 5)).to_be_focused()
        tab.main.get_by_role("log").evaluate("feed => { feed.scrollTop += 1000 }")
        expect(tab.main.locator("mark").last).not_to_be_in_viewport()
        button(tab.page, "Back to the results").click()

    go(tab, alice, channel, "?at=999")
    expect(row(tab.main, 90)).to_be_in_viewport()
    act_on(tab.main, "line 88", "Copy link")
    expect(tab.page.get_by_role("alert")).to_contain_text("Copied")
    link = tab.page.evaluate("navigator.clipboard.readText()")
    assert link == f"{alice.server.url}/#/{alice.workspace_id}/{channel}?at=88"
    go(tab, alice, channel, "?thread=nonsense")
    expect(tab.page.get_by_role("alert")).to_contain_text("That thread cannot be found")


def test_reactions_name_their_givers_explain_a_dot_and_keep_the_focus(alice, bob, visit):
    channel = alice.channel(bob)
    hers = alice.send(channel, "my idea")
    his = bob.send(channel, "a note")
    alice.post("/read-all")
    bob.post(path_of(hers) + "/reactions", reaction="🎉")
    bob.patch(path_of(his), body=f"a note for <@{alice.id}>")
    tab = visit(alice, channel)
    causes = tab.main.get_by_label("New activity").get_by_role("button")
    expect(causes).to_have_text(
        [
            "bob mentioned you in an earlier message a note for @alice",
            "bob reacted with 🎉 to your message my idea",
        ]
    )
    causes.last.click()
    expect(tab.main.locator(".highlighted")).to_contain_text("my idea")
    tab.wait_until(lambda: not alice.has_unread())

    for _ in range(2):
        act_on(tab.main, "my idea", "React")
        with tab.page.expect_response(lambda r: r.request.method == "POST" and "/react" in r.url):
            button(tab.dialog, "🎉").click()
        expect(button(tab.main, "🎉 2")).to_have_attribute("aria-pressed", "true")
        expect(row(tab.main, 1)).to_be_focused()
    button(tab.main, "🎉 2").hover()
    expect(button(tab.main, "🎉 2")).to_have_attribute("title", "bob and alice")
    act_on(tab.main, "my idea", "Who reacted")
    expect(tab.dialog).to_contain_text("bob and alice")
    tab.page.keyboard.press("Escape")
    expect(row(tab.main, 1)).to_be_focused()

    bob.delete(path_of(hers) + "/reactions/🎉")
    button(tab.main, "🎉 1").press("Enter")
    expect(row(tab.main, 1)).to_be_focused()
    act_on(tab.main, "my idea", "Reply in thread")
    expect(tab.thread.locator("textarea")).to_be_focused()
    tab.page.keyboard.press("Escape")
    expect(row(tab.main, 1)).to_be_focused()
    act_on(tab.main, "my idea", "Delete")
    button(tab.dialog, "Delete").click()
    expect(row(tab.main, 1)).to_contain_text("deleted")
    expect(row(tab.main, 1)).to_be_focused()
    tab.page.keyboard.press("Escape")
    expect(tab.composer).to_be_focused()

    for label, mode in (("Mentions only", "quiet"), ("Muted", "mute"), ("All messages", "active")):
        tab.main.get_by_label("Notify me of").select_option(label=label)
        expect(tab.main.get_by_label("Notify me of")).to_have_attribute("title", label)
        assert alice.get(f"/scopes/{channel}")["notification"] == mode


def test_what_comes_behind_a_dialog_is_read_once_it_closes(alice, bob, visit):
    channel = bob.channel(alice)
    tab = visit(alice, channel)
    tab.composer.click()
    button(tab.rail, "Account").click()
    expect(tab.dialog).to_be_visible()
    bob.send(channel, "behind it")
    tab.expect_messages("behind it")
    stays_unread(tab, alice, channel, 0)
    tab.page.keyboard.press("Escape")
    tab.wait_until(lambda: read_seq(alice, channel) == 1)


def test_an_address_that_names_a_built_in_property_is_no_conversation(alice, visit):
    tab, asked = visit(alice), []
    tab.page.on("request", lambda request: asked.append(request.url))
    for name in ("constructor", "__proto__"):
        go(tab, alice, name)
        tab.page.wait_for_timeout(1000)
        assert tab.main.count() == 0
        assert sum(name in url for url in asked) <= 1
