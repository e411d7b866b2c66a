import io

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from tests.agents.kit import Machine
from tests.support.team import path_of
from tests.web.tab import PHONE, button
from tests.web.test_answers import ACTIONS

ANSWER = """# Plan
- one **bold** and ~~one struck~~
> quoted, with `code` and [a link](https://example.test/)

| step | time |
|---|---|
| build | 2 s |

```python
def f(x):  # a comment that is long enough to scroll on a phone, and then a little longer
    return "text", 1
```"""


@pytest.fixture
def scan():
    """Checks a screen in both themes. What is serious fails the test at its end."""
    axe, found = Axe(), set()

    def check(page, screen):
        # Only contrast depends on the theme.
        for theme, options in [("light", {}), ("dark", {"runOnly": ["color-contrast"]})]:
            page.emulate_media(color_scheme=theme)
            results = axe.run(page, options=options | {"resultTypes": ["violations"]}).response
            assert results["passes"]
            found.update(
                f"{screen}, {theme}: {node['target']} {node['failureSummary']}"
                for violation in results["violations"]
                for node in violation["nodes"]
                if node["impact"] in ("serious", "critical")
            )

    yield check
    assert not found, "\n".join(sorted(found))


@pytest.fixture
def channel(team, bob):
    """One of each kind of message."""
    owner, bot, picture = team.owner, Machine(team.owner).agent(), io.BytesIO()
    Image.new("RGB", (80, 40), "teal").save(picture, "PNG")
    channel = owner.channel(bob, bot, name="plans", visibility="public")
    root = bob.send(channel, f"a walrus for <@{owner.id}>, see https://example.test/")
    owner.reply(root, "a reply")
    for person, reaction in [(owner, "🎉"), (bob, "👍")]:
        person.post(path_of(root) + "/reactions", reaction=reaction)
    bob.delete(path_of(bob.send(channel, "gone")))
    files = [bob.upload(channel), bob.upload(channel, picture.getvalue(), "teal.png")]
    bob.send(channel, "", fileIds=files)
    bot.send(channel, ANSWER, actions=ACTIONS)
    bot.send(channel, "So far", streaming=True)
    bob.send(bob.dm(owner), "unread")
    return channel


def test_axe_finds_nothing_serious_in_conversations(team, channel, visit, scan):
    tab = visit(team.owner, channel, viewport={"width": 1280, "height": 1000})
    page = tab.page
    tab.main.get_by_text("1 reply").click()
    expect(tab.thread).to_contain_text("a reply")
    expect(tab.main.locator("pre span").first).to_be_attached()
    tab.composer.press_sequentially("@b")
    expect(tab.main.get_by_role("listbox")).to_be_visible()
    scan(page, "a channel and a thread")
    tab.composer.clear()
    tab.wait_until(lambda: team.owner.get("/search", q="walrus")["results"])
    tab.search("walrus")
    expect(tab.results).to_contain_text("a walrus")
    scan(page, "search")
    page.keyboard.press("Control+k")
    expect(tab.dialog).to_contain_text("plans")
    scan(page, "the switcher")
    page.keyboard.press("Escape")
    for name, text in [("Details", "bob"), ("New channel", "bob"), ("Account", "User ID")]:
        page.get_by_role("button", name=name).first.click()
        expect(tab.dialog).to_contain_text(text)
        scan(page, name)
        page.keyboard.press("Escape")
    page.set_viewport_size(PHONE["viewport"])
    page.goto(f"{team.server.url}/#/{team.owner.workspace_id}/{channel}")
    expect(tab.main).to_be_visible()
    scan(page, "a phone")


def test_axe_finds_nothing_serious_in_administration_or_signing_in(team, channel, visit, scan):
    team.owner.post("/invitations", scopeIds=[channel])
    team.owner.post(f"/scopes/{channel}/webhooks", name="Grafana")
    tab = visit(team.owner)
    button(tab.page, "Administration").click()
    for title, text in [
        ("Members", "Grafana"),
        ("Invitations", "#plans"),
        ("Agents", "Machine box"),
        ("Webhooks", "Grafana"),
        ("Audit log", "added bob"),
        ("Workspace", "plans"),
    ]:
        tab.page.get_by_role("link", name=title, exact=True).click()
        expect(tab.page.get_by_role("region", name=title, exact=True)).to_contain_text(text)
        scan(tab.page, title)
    tab.sign_out()
    scan(tab.page, "signing in")
