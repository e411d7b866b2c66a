from playwright.sync_api import expect

from agentteam.clock import DAY_MS
from testkit.databases import run_sql
from tests.support.tables import wait_for_backfills
from tests.web.tab import bodies_in, write


def test_purged_messages_leave_the_page_and_their_thread_can_be_opened(team, alice, bob, visit):
    url, room = team.server.database_url, alice.channel(bob)
    alice.send(room, "old")
    alice.reply(alice.send(room, "old root"), "young reply")
    aged = "UPDATE scope_messages SET created_at = created_at - %s WHERE scope_id = %s"
    run_sql(url, aged, [2 * DAY_MS, room])
    wait_for_backfills(url)
    tab = visit(bob, room)
    tab.expect_messages("old", "old root")

    team.owner.patch("/retention", days=1)
    tab.expect_messages()
    expect(tab.main.get_by_text("Older messages have been deleted")).to_be_visible()
    tab.send("new")
    tab.expect_messages("new")

    tab.main.get_by_role("button", name="Thread from").click()
    write(tab.thread, "another")
    expect(bodies_in(tab.thread).last).to_have_text("another")
    expect(tab.thread).to_contain_text("young reply")
    expect(tab.page.locator("body")).not_to_contain_text("old root")
    expect(tab.main.get_by_role("article")).to_have_count(1)
    team.owner.patch("/retention", days=None)
