"""What an attempt at a delivery begins with, and setting one aside."""

from tests.agents.kit import delivery_id
from tests.support.team import call, path_of, refusal


def path(agent, message):
    return f"/agent-runtime/deliveries/{delivery_id(agent, message)}"


def heard(agent, message, **more):
    history = agent.post(path(agent, message) + "/attempts", attempt=1, **more)["history"]
    return [f"{said['authorName']}: {said['text']}" for said in history]


def test_the_conversation_has_names_and_ends_with_the_question(team, machine, bot):
    ann = team.add("Ann")
    room = ann.channel(bot)
    ann.delete(path_of(ann.send(room, "deleted")))
    first = ann.send(room, f"<@{bot.id}> one, for <@{ann.id}> but not `<@{ann.id}>`")
    second = ann.send(room, f"<@{bot.id}> two")
    ann.send(room, "said later")
    bot.send(room, "answer one", clientMessageId=delivery_id(bot, first))
    one = f"Ann: @bot one, for @Ann but not `<@{ann.id}>`"
    assert heard(bot, first) == [one]
    assert heard(bot, second) == [one, "bot: answer one", "Ann: @bot two"]
    assert heard(bot, second, history=1) == ["bot: answer one", "Ann: @bot two"]
    assert heard(bot, second, history=0) == ["Ann: @bot two"]
    reply = ann.reply(ann.send(room, "root"), f"<@{bot.id}> below")
    assert heard(bot, reply) == ["Ann: root", "Ann: @bot below"]


def test_a_delivery_is_its_own_agents_and_only_while_it_is_due(alice, machine, bot):
    neighbour, room = machine.agent(), alice.channel(bot)
    deleted, lost = (alice.send(room, f"<@{bot.id}>") for _ in "12")

    def begin(agent, message):
        return refusal(agent.request("POST", path(bot, message) + "/attempts", {"attempt": 1}))

    gone = (404, "delivery_gone")
    assert begin(neighbour, lost) == gone
    alice.delete(path_of(deleted))
    assert begin(bot, deleted) == gone
    alice.patch(f"/scopes/{room}", removeMemberIds=[bot.id])
    assert begin(bot, lost) == gone
    bot.post(path(bot, lost) + "/set-aside")
    assert len(alice.history(room)) == 2


def test_attempts_outlive_the_daemon_and_giving_up_shows(server, alice, machine, bot):
    dm = alice.dm(bot)
    question = alice.send(dm, "hard")
    delivery = path(bot, question)

    def diagnosed():
        query = {"memberId": bot.id, "scopeId": dm, "seq": 1}
        wake = call(server, server.admin_token, "GET", bot.base + "/diagnosis", **query).json()
        return [wake["wake"][field] for field in ("outbox", "attempts", "setAside")]

    for attempt in (1, 2, 2):
        bot.post(delivery + "/attempts", attempt=attempt)
    with machine.daemon() as daemon:
        assert daemon.frame()["attempts"] == 2
    assert diagnosed() == ["sent", 2, False]
    bot.post(delivery + "/set-aside")
    assert refusal(bot.request("POST", delivery + "/set-aside")) == (404, "delivery_gone")
    [_, notice] = alice.history(dm)
    assert notice["state"] == "failed" and notice["body"].startswith(f"<@{alice.id}> I could not")
    assert diagnosed() == [None, 0, True]


def test_files_are_named_in_the_conversation(alice, bot):
    dm = alice.dm(bot)
    alice.send(dm, "", fileIds=[alice.upload(dm, b"1,2", "costs.csv")])
    assert heard(bot, alice.send(dm, "sum it")) == ["alice: [file: costs.csv]", "alice: sum it"]


def test_an_asker_who_has_left_the_dm_is_told_too(alice, bot):
    dm = alice.dm(bot)
    delivery = path(bot, alice.send(dm, "hard"))
    alice.patch(f"/scopes/{dm}", removeMemberIds=[alice.id])
    bot.post(delivery + "/set-aside")
    assert [message["state"] for message in alice.history(dm)] == ["complete", "failed"]
