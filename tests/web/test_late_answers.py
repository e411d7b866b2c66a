"""Nothing that happens late, or unasked, sends what is being typed to another conversation."""

import pytest
from playwright.sync_api import expect

from tests.support.team import Team
from tests.web.tab import act_on, button


def title_of(tab):
    return tab.main.get_by_role("heading", level=2)


def test_typing_ahead_of_a_new_dm_does_not_reach_the_open_channel(alice, bob, visit):
    channel = alice.channel(bob, name="everyone")
    tab = visit(alice, channel)
    keyboard, held = tab.page.keyboard, tab.hold("POST", "**/scopes")
    tab.composer.fill("a draft")
    keyboard.press("Control+k")
    keyboard.type("bob")
    expect(tab.dialog.get_by_role("option")).to_have_count(2)
    keyboard.press("Enter")
    tab.wait_until(lambda: held)
    keyboard.type("for bob alone")
    keyboard.press("Enter")
    held[0].continue_()
    expect(title_of(tab)).to_have_text("bob")
    expect(tab.composer).to_be_focused()
    tab.send("hello")
    tab.expect_messages("hello")
    assert alice.history(channel) == [] and len(held) == 1


@pytest.mark.parametrize(
    ("opener", "field", "path"),
    [("New channel", "Name", "**/scopes"), ("New workspace", "Workspace name", "**/workspaces")],
)
def test_a_closed_dialog_moves_nobody_when_its_answer_comes(alice, visit, opener, field, path):
    tab = visit(alice, alice.channel(name="here"))
    held = tab.hold("POST", path)
    button(tab.page, opener).click()
    tab.dialog.get_by_label(field, exact=True).fill("late")
    button(tab.dialog, "Create").click()
    tab.wait_until(lambda: held)
    tab.page.keyboard.press("Escape")
    tab.composer.fill("meant for here")
    held[0].continue_()
    expect(tab.entry("late").or_(tab.rail.get_by_role("button", name="late"))).to_be_visible()
    tab.page.wait_for_timeout(500)
    assert tab.composer.input_value() == "meant for here"


@pytest.mark.parametrize("slow", ["edit", "adding"])
def test_a_slow_answer_leaves_the_focus_in_the_thread(alice, bob, visit, slow):
    channel = alice.channel()
    alice.send(channel, "root")
    tab = visit(alice, channel)
    act_on(tab.main, "root", "Reply in thread")
    held, reply = tab.hold("PATCH", "**/scopes/**"), tab.thread.locator("footer textarea")
    tab.send("@bob hello")
    expect(tab.main.locator("[data-seq]")).to_have_count(2)
    if slow == "edit":
        act_on(tab.main, "hello", "Edit")
        waiting = tab.main.get_by_label("Edit message")
        waiting.fill("reworded")
        waiting.press("Enter")
    else:
        waiting = button(tab.main, "Add to the channel")
        waiting.click()
    tab.wait_until(lambda: held)
    reply.fill("meant for the thread")
    held[0].continue_()
    expect(waiting).to_have_count(0)
    assert reply.evaluate("box => box === document.activeElement")


def test_an_edit_that_fails_out_of_sight_is_reported(alice, visit):
    here = alice.channel(name="here")
    alice.channel(name="there")
    alice.send(here, "first words")
    tab = visit(alice, here)
    held = tab.hold("PATCH", "**/messages/*")
    act_on(tab.main, "first words", "Edit")
    tab.main.get_by_label("Edit message").fill("second words")
    tab.page.keyboard.press("Enter")
    tab.wait_until(lambda: held)
    tab.entry("there").click()
    expect(title_of(tab)).to_have_text("there")
    alice.patch(f"/scopes/{here}", archived=True)
    held[0].continue_()
    expect(tab.page.get_by_role("alert")).to_contain_text("archived")


def test_losing_a_workspace_opens_no_box_in_another(server, team, alice, visit):
    other = Team(server).owner
    member_id = other.post("/members", userId=alice.user_id, role="member")["memberId"]
    other.post("/scopes", type="channel", name="outsiders", memberIds=[member_id])
    tab = visit(alice, alice.channel())
    tab.composer.fill("the first half")
    team.owner.delete(f"/members/{alice.id}")
    expect(tab.entry("outsiders")).to_be_visible()
    tab.page.wait_for_timeout(500)
    assert tab.composer.count() == 0
