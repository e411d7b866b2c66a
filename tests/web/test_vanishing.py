"""What is deleted or out of reach leaves the places that hold a copy of it."""

from playwright.sync_api import expect

from tests.files.pictures import picture
from tests.support.team import path_of
from tests.web.tab import button


def test_an_enlarged_picture_goes_with_its_message(alice, bob, visit):
    channel = bob.channel(alice)
    message = bob.send(channel, "", fileIds=[bob.upload(channel, picture(), "photo.png")])
    tab = visit(alice, channel)
    tab.main.get_by_role("img", name="photo.png").click()
    bob.send(channel, "other news")
    tab.expect_messages("other news")
    expect(tab.dialog.get_by_role("img", name="photo.png")).to_be_visible()
    bob.delete(path_of(message))
    expect(tab.dialog).to_have_count(0)


def test_a_late_page_of_results_does_not_bring_a_deleted_message_back(alice, bob, visit):
    channel = bob.channel(alice)
    bob.send(channel, "a kept walrus")
    doomed = bob.send(channel, "a doomed walrus")
    tab = visit(alice, channel)
    tab.wait_until(lambda: len(alice.get("/search", q="walrus")["results"]) == 2)
    held = tab.hold("GET", "**/search?*")
    tab.search("walrus")
    tab.wait_until(lambda: held)
    early = held[0].fetch()
    bob.delete(path_of(doomed))
    tab.expect_messages("a kept walrus", "This message was deleted.")
    held[0].fulfill(response=early)
    expect(tab.results.locator(".body")).to_have_text(["a kept walrus"])


def test_a_result_goes_once_opening_it_shows_that_it_is_deleted(alice, bob, visit):
    message = bob.send(bob.channel(name="lobby", visibility="public"), "a walrus")
    tab = visit(alice, alice.channel())
    tab.wait_until(lambda: alice.get("/search", q="walrus")["results"])
    tab.search("walrus")
    expect(tab.results).to_contain_text("a walrus")
    bob.delete(path_of(message))  # No event tells of it: she has not joined.
    button(tab.results, "#lobby").click()
    tab.expect_messages("This message was deleted.")
    expect(tab.results).not_to_contain_text("a walrus")
