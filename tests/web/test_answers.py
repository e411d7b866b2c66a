"""What agents write: Markdown, answers that stream, and questions to approve."""

import json
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from agentteam.mentions import replace_mentions
from tests.agents.kit import Machine
from tests.support.team import path_of
from tests.web.tab import bodies_in, button

WEB = Path(__file__).parents[2] / "clients" / "web"
ANSWER = f"""## Plan

1. Read **https://example.test/a**, <@channel>
2. Skip `<@channel>`

| Step | Rows |
|---|--:|
| copy | 12 |

```sql
SELECT {"a_long_column, " * 20}1
```

```SELECT
1
```"""
ACTIONS = [{"actionId": "yes", "label": "Approve"}, {"actionId": "no", "label": "Deny"}]
WATCH_ROWS = """feed => {
    window.changed = new Set();
    new MutationObserver(changes => changes.forEach(({target}) => changed.add(
        (target.closest ? target : target.parentElement)?.closest('[data-seq]')?.dataset.seq
    ))).observe(feed.firstChild, {subtree: true, childList: true, characterData: true});
}"""


def test_an_answer_streams_as_markdown_stops_and_asks_for_approval(team, alice, bob, visit):
    bot = Machine(team.owner).agent()
    channel = alice.channel(bob, bot)
    alice.send(channel, "a plan, please")
    answer = bot.send(channel, ANSWER[:5], streaming=True)
    tab = visit(alice, channel)
    feed = tab.main.get_by_role("log")
    expect(feed.locator(".tag")).to_have_count(2)
    expect(feed.locator(".author").first).to_have_text("alice")
    feed.evaluate(WATCH_ROWS)
    for offset in range(5, len(ANSWER), 60):
        bot.post(path_of(answer) + "/append", offset=offset, text=ANSWER[offset : offset + 60])
    body = bodies_in(tab.main).last
    expect(body.locator("pre").last).to_have_text("SELECT\n1")
    expect(body.get_by_role("heading")).to_have_text("Plan")
    expect(body.get_by_role("listitem")).to_have_text(
        ["Read https://example.test/a, @channel", "Skip <@channel>"]
    )
    expect(body.get_by_role("link")).to_have_attribute("href", "https://example.test/a")
    expect(body.get_by_role("cell")).to_have_text(["copy", "12"])
    expect(body.locator(".hljs-keyword")).to_have_text(["SELECT"])
    assert body.locator("pre").first.evaluate("pre => pre.scrollWidth > pre.clientWidth")
    assert tab.page.evaluate("[...changed].filter(Boolean)") == ["2"]

    button(tab.main, "Stop").click()
    expect(tab.main.locator(".progress")).to_have_text("Stopped")
    expect(tab.main.locator('[data-seq="2"]')).to_be_focused()
    assert bot.get(path_of(answer))["message"]["state"] == "stopped"
    bot.post(path_of(bot.send(channel, "", streaming=True)) + "/finish", state="failed")
    expect(tab.main.locator(".progress").last).to_have_text("This answer could not be finished.")

    for_bob = bot.send(channel, "Drop it?", actions=ACTIONS, actorIds=[bob.id])
    expect(button(tab.main, "Approve")).to_be_disabled()
    expect(tab.main).to_contain_text("Waiting for bob")
    bob.post(path_of(for_bob) + "/actions", actionId="no")
    expect(tab.main.locator(".decision")).to_contain_text("bob chose “Deny”")
    question = bot.send(channel, "Deploy?", actions=ACTIONS)
    button(tab.main, "Approve").click()
    expect(tab.main.locator(".decision").last).to_contain_text("alice chose “Approve”")
    assert bot.get(path_of(question))["message"]["decision"]["actionId"] == "yes"
    bot.patch(path_of(question), body="Deploy everything?")
    expect(tab.main.locator(".decision").last).to_contain_text("edited since")


@pytest.mark.skipif(
    not (shutil.which("node") and (WEB / "node_modules").exists()),
    reason="needs Node and `make -C clients setup`",
)
def test_the_page_finds_the_mentions_that_the_server_finds():
    atoms = ["`", "``", "```", "~~~", "~", "\n", "\n\n", "\r", " ", "\t", "> ", "- ", "1. ", "\\"]
    atoms += ["a", "<", "😀", "\x1c", "\x85", "\ufeff", "\u2028", f"<@mem_{'a' * 20}>"]
    atoms += ["<@channel>"] * 4
    chance = random.Random(1)
    bodies = ["".join(chance.choices(atoms, k=chance.randint(1, 24))) for _ in range(20_000)]
    script = """
        const { replaceMentions } = require("./src/markdown/mentions.ts");
        const bodies = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
        console.log(JSON.stringify(bodies.map((body) => replaceMentions(body, (id) => id))));"""
    printed = subprocess.check_output(
        [WEB / "node_modules/.bin/tsx", "--eval", script],
        cwd=WEB,
        input=json.dumps(bodies).encode(),
        timeout=120,
    )
    for body, found in zip(bodies, json.loads(printed), strict=True):
        assert found == replace_mentions(body, str), body
