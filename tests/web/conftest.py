import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from testkit.waiting import WAIT_SECONDS
from tests.web.tab import Tab, link_for

DISABLED_FEATURES = [
    # Each window would load two pages for its address bar, at twice the cost of its tab.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    # From Playwright's own list, which this one replaces.
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "PaintHolding",
]
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    f"--disable-features={','.join(DISABLED_FEATURES)}",
]
DESKTOP = {"viewport": {"width": 1280, "height": 800}, "locale": "en-GB", "timezone_id": "UTC"}


# Not for the whole session: Playwright keeps an event loop running, which async tests cannot share.
@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("the browser tests need `chromium` on PATH")
    expect.set_options(timeout=WAIT_SECONDS * 1000)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=FLAGS) as launched,
    ):
        yield launched


@pytest.fixture
def new_tab(browser):
    """Opens a tab in a browser profile of its own. An exception or a CSP report fails the test."""
    contexts, faults = [], []

    def note(message):
        if message.type == "error" and "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_tab(**options):
        context = browser.new_context(**DESKTOP | options)
        contexts.append(context)
        context.on("weberror", lambda raised: faults.append(raised.error.stack))
        context.on("console", note)
        return Tab(context.new_page())

    yield open_tab
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def visit(new_tab):
    """A connected tab, signed in as the person, showing the scope if one is given."""

    def open_as(person, scope_id=None, **options):
        tab = new_tab(**options)
        tab.page.goto(link_for(person))
        tab.expect_connection("Connected")
        if scope_id:
            tab.page.goto(f"{person.server.url}/#/{person.workspace_id}/{scope_id}")
            expect(tab.main.get_by_role("log")).to_have_attribute("aria-busy", "false")
        return tab

    return open_as
