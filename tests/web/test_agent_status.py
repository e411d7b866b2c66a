from playwright.sync_api import expect

from tests.agents.kit import Machine


def test_an_agents_status_shows_beside_its_name(team, alice, visit):
    machine = Machine(team.owner)
    bot = machine.agent()
    dm = alice.dm(bot)
    bot.send(dm, "hello")
    tags = visit(alice, dm).main.get_by_role("log").locator(".tag")
    expect(tags).to_have_text(["agent", "offline"])
    with machine.daemon() as daemon:
        alice.send(dm, "question")
        expect(tags).to_have_text(["agent", "working"])
        daemon.ack(daemon.frame())
        expect(tags).to_have_text(["agent", "online"])
