"""Nothing of a user stays in the browser."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from testkit.waiting import WAIT_SECONDS
from tests.sign_in.kit import own
from tests.support.team import Person
from tests.web.conftest import DESKTOP, FLAGS
from tests.web.tab import Tab, button, fill, link_for

IMPERSONAL = {"agentteam:device", "agentteam:instance", "agentteam:instance-in-use"}


@pytest.fixture
def open_profile(browser, tmp_path):
    """Starts a browser on one profile on disk, with the back-forward cache on."""
    return lambda: browser.browser_type.launch_persistent_context(
        tmp_path,
        executable_path=shutil.which("chromium"),
        args=FLAGS,
        ignore_default_args=["--disable-back-forward-cache"],
        **DESKTOP,
    )


def stored(tab):
    return json.loads(tab.page.evaluate("JSON.stringify({...localStorage, ...sessionStorage})"))


def expect_nothing_left(tab):
    expect(button(tab.page, "Use a code")).to_be_visible(timeout=WAIT_SECONDS * 1000)
    assert stored(tab).keys() <= IMPERSONAL
    assert tab.page.evaluate("indexedDB.databases()") == []
    assert tab.page.title() == "AgentTeam"


def test_signing_out_reaches_every_tab_and_the_disk(server, alice, bob, open_profile):
    channel = alice.channel(bob)
    place = f"{server.url}/#/{alice.workspace_id}/{channel}"
    with open_profile() as profile:
        first = Tab(profile.pages[0])
        first.page.goto(link_for(alice))
        first.composer.fill("a private draft")
        first.wait_until(lambda: "a private draft" in str(stored(first)))
    with open_profile() as profile:
        first, away, watching = (Tab(profile.new_page()) for _ in range(3))
        for tab in (first, away, watching):
            tab.page.goto(place)
            expect(tab.composer).to_have_value("a private draft")
        away.page.goto(f"{server.url}/healthz")
        first.sign_out()
        away.page.evaluate("history.back()")
        for tab in (first, watching, away):
            expect_nothing_left(tab)

        button(away.page, "Use a code").click()
        fill(away.page, **{"Sign-in code or token": link_for(bob)})
        for tab in (away, first):
            expect(tab.composer).to_have_value("")
            assert alice.user_id not in str(stored(tab))
        first.sign_out()
    with open_profile() as profile:
        tab = Tab(profile.pages[0])
        tab.page.goto(place)
        expect_nothing_left(tab)


def test_a_revoked_session_and_a_change_of_user_leave_no_draft(server, alice, bob, visit):
    tab = visit(alice, alice.channel(bob))
    tab.composer.fill("from alice")
    tab.page.goto(link_for(bob))
    with tab.page.expect_event("load"):
        button(tab.dialog, "Switch user").click()
    expect(tab.composer).to_have_value("")
    assert alice.user_id not in str(stored(tab))

    tab.composer.fill("from bob")
    bob.delete(own(bob, "sessions"))
    tab.page.reload()
    expect_nothing_left(tab)
    expect(tab.page.get_by_role("alert")).to_contain_text("no longer valid")


def test_a_page_from_the_back_forward_cache_shows_nobody(server, open_profile):
    # With no workspace there is no socket, which would keep the page out of that cache.
    loner = Person.new_user(server, "loner")
    with open_profile() as profile:
        profile.add_init_script(
            """addEventListener("pageshow", ({persisted}) => {
                if (persisted) window.name = document.body.hidden ? "hidden" : "shown";
            })"""
        )
        away, other = Tab(profile.pages[0]), Tab(profile.new_page())
        away.page.goto(link_for(loner))
        expect(away.page.get_by_role("heading")).to_have_text("Welcome, loner")
        away.page.goto(f"{server.url}/icon.svg")
        other.page.goto(server.url)
        button(other.page, "Sign out").click()
        expect_nothing_left(other)
        away.page.evaluate("history.back()")
        expect_nothing_left(away)
        assert away.page.evaluate("window.name") == "hidden"


@pytest.mark.parametrize("end", ["revoked", "revoked while away", "expired"])
def test_the_next_user_is_not_shown_the_last_ones_search(server, alice, bob, visit, end):
    tab = visit(alice, alice.channel(bob))
    tab.search("resignation")
    expect(tab.results).to_be_visible()
    if end == "expired":
        tab.page.evaluate("localStorage.setItem('agentteam:expiry', '2001-01-01T00:00:00Z')")
    if end == "revoked while away":
        tab.page.goto(f"{server.url}/healthz")
    alice.delete(own(alice, "sessions"))
    if end == "revoked while away":
        tab.page.go_back()
    button(tab.page, "Use a code").click()
    assert ("resignation" in tab.page.url) == (end == "expired")
    fill(tab.page, **{"Sign-in code or token": link_for(bob)})
    expect(tab.composer).to_be_visible()
    assert "resignation" not in tab.page.url and not tab.results.is_visible()
