import io
import re

from PIL import Image
from playwright.sync_api import expect

from tests.sign_in.kit import anonymous, is_signed_in, own
from tests.support.team import Person
from tests.web.tab import button, link_for


def open_details(tab):
    tab.main.get_by_role("button", name="Details").click()


def names_in(person, channel):
    return sorted(m["name"] for m in person.get(f"/scopes/{channel}/members")["members"])


def click_twice(page, control, between):
    """A double click that is slow enough for the page to change under it."""
    control.hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        between()


def test_a_double_click_acts_once(team, alice, bob, visit):
    channel = alice.channel(bob, team.add("cara"), team.add("dan"))
    tab = visit(alice, channel)
    details = tab.main.get_by_role("button", name="Details")
    click_twice(tab.page, details, expect(tab.dialog).to_be_visible)
    undo = button(tab.dialog, "Add back bob")
    click_twice(tab.page, button(tab.dialog, "Remove bob"), expect(undo).to_be_focused)
    expect(undo).to_have_attribute("aria-busy", "false")
    assert names_in(alice, channel) == ["alice", "cara", "dan"]
    undo.click()
    expect(tab.dialog).to_contain_text("4 members")
    tab.page.keyboard.press("Escape")
    expect(details).to_be_focused()


def test_editing_keeps_what_another_admin_changed(team, alice, visit):
    channel = alice.channel(team.owner)
    path, tab = f"/scopes/{channel}", visit(alice, channel)
    open_details(tab)
    button(tab.dialog, "Edit").click()
    tab.dialog.get_by_label("Topic").fill("mine")
    team.owner.patch(path, name="renamed", topic="theirs")
    button(tab.dialog, "Save").click()
    expect(tab.dialog.get_by_role("alert")).to_contain_text("changed this to “theirs”")
    assert alice.get(path)["topic"] == "theirs"
    button(tab.dialog, "Save").click()
    expect(tab.dialog).to_have_count(0)
    assert [alice.get(path)[field] for field in ("name", "topic")] == ["renamed", "mine"]


def test_enter_in_the_people_filter_picks_and_namesakes_differ(team, alice, bob, visit):
    support, plain = team.add("Robin"), team.add("Robin")
    support.patch(f"/api/v1/users/{support.user_id}", title="Support")
    tab = visit(alice)
    button(tab.sidebar, "New channel").click()
    tab.dialog.get_by_label("Name", exact=True).fill("plans")
    people = tab.dialog.get_by_label("People")
    expect(tab.dialog.get_by_label(f"#{plain.id[-4:]}")).to_be_visible()
    for typed in ("", "nobody", "BO", "rob"):
        people.fill(typed)
        people.press("Enter")
    expect(tab.dialog.locator(":focus")).to_have_attribute("type", "checkbox")
    tab.dialog.get_by_label("Support").press("Enter")
    expect(tab.dialog.get_by_role("checkbox", checked=True)).to_have_count(2)
    assert alice.get("/scopes")["scopes"] == []
    button(tab.dialog, "Create").click()
    expect(tab.entry("plans")).to_be_visible()
    (scope,) = support.get("/scopes")["scopes"]
    assert names_in(alice, scope["scopeId"]) == ["Robin", "alice", "bob"]
    support.send(scope["scopeId"], "hello")
    expect(tab.main.locator(".byline")).to_contain_text("Support")
    support.send(support.dm(alice), "hello")
    expect(tab.entry("Robin (Support)")).to_be_visible()


def test_a_pending_request_holds_up_nothing_and_reports_its_failure(team, alice, bob, visit):
    alice.channel(name="taken", visibility="public")
    channel = alice.channel(bob)
    tab, held = visit(alice, channel), []
    # Playwright cannot take a built-in method.
    tab.page.route(re.compile("/scopes$"), lambda route: held.append(route))  # noqa: PLW0108
    for _ in range(2):
        button(tab.sidebar, "New channel").click()
        tab.dialog.get_by_label("Name", exact=True).fill("taken")
        button(tab.dialog, "Create").click()
        button(tab.dialog, "Cancel").click()
    open_details(tab)
    button(tab.dialog, "Remove bob").click()
    expect(tab.dialog).to_contain_text("1 member")
    held[0].continue_()
    expect(tab.page.get_by_role("alert")).to_contain_text("name")
    button(tab.dialog, "Dismiss").click()
    button(tab.dialog, "Close").click()
    button(tab.rail, "Account").click()
    button(tab.dialog, "Sign out").click()
    expect(button(tab.page, "Use a code")).to_be_visible()


def test_the_last_to_leave_a_private_channel_is_warned(alice, bob, visit):
    channel = alice.channel(bob)
    tab = visit(alice, channel)
    open_details(tab)
    button(tab.dialog, "Leave").click()
    expect(tab.dialog).to_contain_text("you must be added again")
    bob.patch(f"/scopes/{channel}", removeMemberIds=[bob.id])
    button(tab.dialog, "Leave").click()
    expect(tab.dialog).to_contain_text("This is for good")
    assert names_in(alice, channel) == ["alice"]
    button(tab.dialog, "Leave for good").click()
    expect(tab.entry("general")).to_have_count(0)
    expect(tab.page.locator("#root :focus")).to_have_count(1)


def test_a_guest_with_no_channel_open_finds_people(team, alice, visit):
    guest = team.add("guest", "guest")
    alice.channel(guest)
    tab = visit(guest)
    tab.page.goto(f"{guest.server.url}/#/{guest.workspace_id}/?view=mentions")
    tab.page.reload()
    tab.expect_connection("Connected")
    button(tab.sidebar, "New direct message").click()
    expect(tab.dialog.get_by_label("alice")).to_be_visible()


def test_the_account(server, alice, visit):
    channel = alice.channel()
    alice.send(channel, "hello")
    other = Person(
        server, anonymous(server, "/sessions", code=link_for(alice)).json()["token"], None
    )
    tab, picture = visit(alice, channel), io.BytesIO()
    button(tab.rail, "Account").click()
    expect(button(tab.dialog, "Edit profile")).to_be_focused()
    tab.page.keyboard.press("Enter")
    Image.new("RGB", (40, 30), "teal").save(picture, "PNG")
    chooser = tab.dialog.locator("[type=file]")
    chooser.set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": b"not one"})
    expect(tab.dialog.get_by_role("alert")).to_be_visible()
    chooser.set_input_files(
        {"name": "a.png", "mimeType": "image/png", "buffer": picture.getvalue()}
    )
    for place in (tab.dialog, tab.main):
        expect(place.locator(".avatar img")).to_have_js_property("complete", True)
        assert place.locator(".avatar img").evaluate("image => image.naturalWidth") > 0
    tab.dialog.get_by_label("Name").fill("Alice Ames")
    button(tab.dialog, "Save").click()
    expect(tab.main.locator(".author")).to_have_text("Alice Ames")
    expect(tab.rail.locator(".avatar img")).to_be_visible()

    button(tab.rail, "Account").click()
    button(tab.dialog, "Sessions").click()
    button(tab.dialog, "End session").click()
    expect(button(tab.dialog, "Ended")).to_be_focused()
    assert not is_signed_in(other) and len(alice.get(own(alice, "sessions"))["sessions"]) == 1
    tab.page.keyboard.press("Escape")
    button(tab.rail, "Account").click()
    button(tab.dialog, "简体中文").click()
    tab.expect_connection("已连接")
