"""What was written is neither lost nor changed."""

from playwright.sync_api import expect

from tests.support.team import path_of
from tests.web.tab import Tab, act_on, button, write


def another_tab(tab, url):
    other = Tab(tab.page.context.new_page())
    other.page.goto(url)
    other.expect_connection("Connected")
    return other


def test_queued_messages_outlast_their_tab_and_are_sent_once_by_two_others(alice, visit):
    channel = alice.channel()
    tab = visit(alice, channel)
    context, url, lines = tab.page.context, tab.page.url, ["one", "two", "three"]
    context.set_offline(True)
    for line in lines:
        tab.send(line)
    tab.composer.fill("a draft")
    expect(tab.main.locator(".pending")).to_have_count(3)
    button(tab.page, "Account").click()
    expect(tab.dialog).to_contain_text("Signing out discards")
    tab.page.close()

    context.route("**/messages", lambda route: route.abort())
    context.set_offline(False)
    others = [another_tab(tab, url) for _ in range(2)]
    for other in others:
        expect(other.main.locator(".pending .body")).to_have_text(lines)
        expect(other.composer).to_have_value("a draft")
    context.unroute_all()
    for other in others:
        other.page.evaluate("dispatchEvent(new Event('online'))")
    for other in others:
        other.expect_messages(*lines)
        expect(other.main.locator(".pending")).to_have_count(0)
    assert [message["body"] for message in alice.history(channel)] == lines


def test_a_refused_message_stays_within_reach_when_its_channel_is_gone(alice, bob, visit):
    channel = alice.channel(bob, name="plans")
    alice.send(channel, "root")
    tab = visit(bob, channel)
    act_on(tab.main, "root", "Reply in thread")
    expect(tab.thread.locator("footer textarea")).to_be_visible()
    tab.page.context.set_offline(True)
    write(tab.thread, "a long reply")
    alice.patch(f"/scopes/{channel}", removeMemberIds=[bob.id])
    tab.page.context.set_offline(False)
    expect(button(tab.page, "Unsent messages")).to_be_visible()
    tab.page.reload()
    button(tab.page, "Unsent messages").click()
    expect(tab.dialog.get_by_label("Thread in plans")).to_have_value("a long reply")

    alice.patch(f"/scopes/{channel}", addMemberIds=[bob.id])
    button(tab.dialog, "Retry").click()
    tab.wait_until(lambda: alice.history(channel)[0]["thread"])
    expect(button(tab.page, "Unsent messages")).to_have_count(0)


def test_an_edit_outlasts_switching_and_a_reload_and_keeps_namesakes_apart(team, alice, visit):
    robins = [team.add("Robin") for _ in range(2)]
    channel = alice.channel(*robins, name="here")
    alice.channel(name="there")
    body = f"<@{robins[0].id}> and <@{robins[1].id}>"
    message = alice.send(channel, body)
    tab = visit(alice, channel)
    box = tab.main.get_by_label("Edit message")
    tab.composer.press("ArrowUp")
    expect(box).to_be_focused()
    expect(box).to_have_value("@Robin and @Robin")
    tab.page.keyboard.type(", hello")
    tab.entry("there").click()
    expect(box).to_have_count(0)
    tab.entry("here").click()
    expect(box).to_have_value("@Robin and @Robin, hello")
    tab.page.reload()
    box.press("Enter")
    expect(box).to_have_count(0)
    assert alice.get(path_of(message))["message"]["body"] == body + ", hello"


def test_mentions(team, alice, visit):
    ipek, cara, outsider = team.add("İpek"), team.add("Cara"), team.add("Omar")
    channel = alice.channel(ipek, cara)
    tab = visit(alice, channel)
    keyboard, options = tab.page.keyboard, tab.main.get_by_role("listbox").get_by_role("option")

    def enter(text, offered):
        tab.composer.press_sequentially(text)
        expect(options).to_have_count(len(offered))
        expect(options).to_contain_text(offered)
        keyboard.press("Enter")

    enter("@ip", ["İpek"])
    enter("hi", [])
    enter("hi @cara", ["Cara"])
    enter("@ra", [])
    enter("@chan", ["Everyone"])
    enter("news", [])
    enter("@Omar", ["Omar"])
    hint = tab.main.get_by_role("status").filter(has_text="not notified: Omar")
    button(hint, "Add to the channel").click()
    expect(hint).to_have_count(0)
    expect(tab.composer).to_be_focused()
    assert [message["body"] for message in outsider.history(channel)] == [
        f"<@{ipek.id}> hi",
        f"hi <@{cara.id}>",
        "@ra",
        "<@channel> news",
        f"<@{outsider.id}>",
    ]


def test_the_keys_of_an_ime_neither_send_nor_pick_nor_close(team, alice, visit):
    wang = team.add("王芳")
    channel = alice.channel(wang)
    root = alice.send(channel, "root")
    tab = visit(alice, channel)
    act_on(tab.main, "root", "Reply in thread")
    box = tab.thread.locator("footer textarea")
    box.click()
    ime = tab.page.context.new_cdp_session(tab.page)

    def compose(text):
        end = len(text)
        ime.send(
            "Input.imeSetComposition", {"text": text, "selectionStart": end, "selectionEnd": end}
        )

    def press_in_ime(key, code):
        ime.send(
            "Input.dispatchKeyEvent",
            {"type": "rawKeyDown", "key": key, "windowsVirtualKeyCode": code},
        )

    compose("ni")
    wang.send(channel, "news draws the page again")
    tab.expect_messages("root", "news draws the page again")
    compose("nihao")
    press_in_ime("Escape", 27)
    press_in_ime("Enter", 13)
    ime.send("Input.insertText", {"text": "你好"})
    press_in_ime("Enter", 229)  # Safari's order: the composition has already ended.
    expect(box).to_have_value("你好")

    tab.page.keyboard.type("@")
    compose("王")
    expect(tab.thread.get_by_role("option")).to_have_count(1)
    press_in_ime("Enter", 13)
    ime.send("Input.insertText", {"text": "王"})
    expect(box).to_have_value("你好@王")
    box.press("Enter")
    box.press("Enter")
    expect(tab.thread).to_contain_text("你好@王芳")
    expect(tab.thread.locator(".pending")).to_have_count(0)
    replies = alice.get(path_of(root) + "/thread")["messages"]
    assert [reply["body"] for reply in replies] == [f"你好<@{wang.id}>"]


def test_the_key_that_ends_a_composition_does_nothing_in_any_field(team, alice, visit):
    team.add("王芳")
    tab = visit(alice, alice.channel())
    ime = tab.page.context.new_cdp_session(tab.page)

    def end_composition(text, key):
        """In Safari's order: the key comes after the composition has ended."""
        ime.send("Input.insertText", {"text": text})
        event = {"type": "rawKeyDown", "key": key, "windowsVirtualKeyCode": 229}
        ime.send("Input.dispatchKeyEvent", event)
        tab.page.wait_for_timeout(200)

    button(tab.page, "New channel").click()
    person, people = (
        tab.dialog.get_by_role("checkbox", name="王芳"),
        tab.dialog.get_by_label("People"),
    )
    expect(person).to_be_visible()
    people.focus()
    end_composition("王", "Enter")
    assert people.input_value() == "王" and not person.is_checked()
    button(tab.dialog, "Cancel").click()

    tab.search("first")
    tab.results.get_by_label("Search for").focus()
    end_composition("你", "Escape")
    assert tab.results.is_visible()

    tab.page.keyboard.press("Control+k")
    expect(tab.dialog.get_by_role("combobox")).to_be_focused()
    end_composition("王", "Enter")
    assert tab.dialog.is_visible()


def test_typing_goes_on_at_the_caret_after_a_dialog(alice, visit):
    tab = visit(alice, alice.channel())
    keyboard = tab.page.keyboard
    for field in (tab.composer, tab.sidebar.get_by_label("Search messages")):
        field.fill("ad")
        keyboard.press("ArrowLeft")
        for letter, opener in (("b", "Control+k"), ("c", "Control+/")):
            keyboard.press(opener)
            expect(tab.dialog).to_be_visible()
            keyboard.type("x")
            keyboard.press("Escape")
            expect(field).to_be_focused()
            keyboard.type(letter)
        assert field.input_value() == "abcd"
