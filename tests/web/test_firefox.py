import shutil

import pytest

from tests.web.firefox import ENTER, ESCAPE, running
from tests.web.tab import link_for


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr")
    if program is None:
        pytest.skip("this test needs `firefox-esr` on PATH")
    with running(program, tmp_path) as browser:
        yield browser


def test_a_conversation_in_firefox(team, bob, firefox):
    channel = team.owner.channel(bob)
    firefox.open(link_for(team.owner))
    firefox.wait_for(".connection", "Connected")
    bob.send(channel, "| a |\n|---|\n| cell |\n\n```sql\nSELECT 1\n```")
    firefox.wait_for(".body td", "cell")
    firefox.wait_for(".body pre span", "SELECT")
    firefox.click("main textarea")
    firefox.type("hi @bo")
    firefox.wait_for("[role=option]", "bob")
    firefox.type(f"{ENTER}there{ENTER}")
    firefox.wait_for("[data-seq] .body", "hi @bob there")
    assert bob.history(channel)[-1]["body"] == f"hi <@{bob.id}> there"

    firefox.click("[aria-label='New channel']")
    firefox.wait_for_focus("dialog input")
    firefox.type(ESCAPE)
    firefox.wait_for_focus("[aria-label='New channel']")
    firefox.open(f"{team.server.url}/#/{bob.workspace_id}/?view=admin-audit")
    firefox.wait_for(".admin-page li", "owner added bob")
    assert firefox.faults == []
