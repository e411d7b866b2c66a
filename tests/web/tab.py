"""The page, in the words of someone using it."""

import time

from playwright.sync_api import expect

from testkit.waiting import WAIT_SECONDS

PHONE = {"viewport": {"width": 375, "height": 720}, "is_mobile": True, "has_touch": True}


def link_for(person):
    return person.post(f"/api/v1/users/{person.user_id}/sign-in-links")["url"]


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def fill(page, **fields):
    for label, value in fields.items():
        page.get_by_label(label.replace("_", " "), exact=True).fill(value)
    page.keyboard.press("Enter")


def bodies_in(pane):
    return pane.locator("[data-seq] .body")


def write(pane, text):
    box = pane.locator("footer textarea")
    box.fill(text)
    box.press("Enter")


def act_on(pane, text, action):
    row = pane.locator("[data-seq]", has_text=text)
    row.hover()
    button(row, action).click()


class Tab:
    def __init__(self, page):
        self.page = page
        self.main = page.get_by_role("region", name="Conversation", exact=True)
        self.thread = page.get_by_role("region", name="Thread", exact=True)
        self.results = page.get_by_role("region", name="Search results")
        self.sidebar = page.get_by_role("navigation", name="Conversations")
        self.rail = page.get_by_role("navigation", name="Workspaces")
        self.dialog = page.get_by_role("dialog")
        self.composer = self.main.locator("footer textarea")

    def entry(self, title):
        return self.sidebar.locator(".entry", has=self.page.get_by_text(title, exact=True))

    def send(self, text):
        write(self.main, text)

    def search(self, text):
        self.page.keyboard.press("Control+Shift+f")
        self.page.keyboard.type(text)
        self.page.keyboard.press("Enter")

    def sign_out(self):
        button(self.rail, "Account").click()
        button(self.dialog, "Sign out").click()
        expect(button(self.page, "Use a code")).to_be_visible()

    def expect_messages(self, *bodies):
        expect(bodies_in(self.main)).to_have_text(list(bodies))

    def expect_connection(self, state):
        expect(self.page.locator(".connection")).to_have_text(state)

    def client_id(self, person):
        instance = self.page.evaluate("sessionStorage.getItem('agentteam:instance')")
        return f"workspace-im:v1:{person.workspace_id}:{person.user_id}:{instance}"

    def hold(self, method, address):
        """A list that gets each such request, which waits until the test lets it go."""
        held = []
        self.page.route(
            address,
            lambda route: (
                held.append(route) if route.request.method == method else route.fallback()
            ),
        )
        return held

    def wait_until(self, holds):
        deadline = time.monotonic() + WAIT_SECONDS
        while not holds():
            assert time.monotonic() < deadline, "the condition never held"
            self.page.wait_for_timeout(100)
