"""Wakes beyond a new message's own: replies, edits, and what does not count."""

from agentteam.agents.chains import MAX_AGENT_WAKES
from agentteam.cluster.messages import HintsLost
from agentteam.im.messages import sending
from agentteam.services import open_services
from agentteam.settings import Settings
from agentteam.wire.requests import SendMessage
from testkit.databases import run_sql
from tests.agents.test_loops import converse
from tests.support.team import path_of


def wakes(daemon, alice, bot):
    """Those since the last call, as the first word, the reason and the cause."""
    last = alice.send(alice.channel(bot), f"<@{bot.id}>")
    got = [(d["message"]["body"].split()[0], d["reason"], d["cause"]) for d in daemon.before(last)]
    return sorted(got, key=str)


def test_a_reply_wakes_the_agent_whose_root_or_latest_message_it_answers(alice, bob, machine, bot):
    room = alice.channel(bob, bot)
    own, other = bot.send(room, "report"), alice.send(room, "question")
    with machine.daemon() as daemon:
        alice.reply(own, "one")
        bob.reply(own, "two")
        bot.reply(own, "itself")
        bot.reply(other, "answer")
        alice.reply(other, "three")
        bob.reply(other, "aside")
        assert wakes(daemon, alice, bot) == [
            (w, "mention", "reply") for w in ("one", "three", "two")
        ]
        bot.reply(other, "again")
        bob.delete(path_of(bob.reply(other, f"named <@{bot.id}>")))
        wakes(daemon, alice, bot)
        alice.reply(other, "four")
        thread = alice.reply(own, f"named <@{bot.id}>")["scopeId"]
        assert wakes(daemon, alice, bot) == [
            ("four", "mention", "reply"),
            ("named", "mention", None),
        ]
        bot.patch(f"/scopes/{thread}", removeMemberIds=[bot.id])
        alice.reply(own, "unfollowed")
        bot.reply(other, "last")
        bot.patch(f"/scopes/{room}", notification="quiet")
        alice.reply(other, "quiet")
        assert wakes(daemon, alice, bot) == []


def test_a_mention_that_an_edit_adds_wakes_once(alice, machine, bot):
    room, named = alice.channel(bot), f"<@{bot.id}>"
    late, early = alice.send(room, "late"), alice.send(room, f"early {named}")
    with machine.daemon() as daemon:
        assert wakes(daemon, alice, bot) == [("early", "mention", None)]
        alice.patch(path_of(late), body=f"late {named}")
        assert wakes(daemon, alice, bot) == [("late", "mention", "edit")]
        for message in (late, early):
            for body in (f"reworded {named}", "taken back", f"again {named}"):
                alice.patch(path_of(message), body=body)
        assert wakes(daemon, alice, bot) == []


def test_an_edit_of_a_delivered_message_is_a_delivery_of_its_own(server, alice, machine, bot):
    message = alice.send(alice.dm(bot), "hello")
    with machine.daemon() as daemon:
        first = daemon.frame()
        alice.patch(path_of(message), body=f"hello <@{bot.id}>")
        second = daemon.frame()
    assert [(d["reason"], d["cause"]) for d in (first, second)] == [
        ("dm", None),
        ("mention", "edit"),
    ]
    assert first["deliveryId"] != second["deliveryId"]


def test_code_and_the_channel_wake_no_agent(alice, machine, bot):
    room = alice.channel(bot)
    quoted = alice.send(room, f"quoted `<@{bot.id}>`")
    alice.send(room, f"```\n<@{bot.id}>\n```")
    alice.send(room, "<@channel>")
    with machine.daemon() as daemon:
        assert wakes(daemon, alice, bot) == []
        alice.patch(path_of(quoted), body=f"unquoted <@{bot.id}>")
        assert wakes(daemon, alice, bot) == [("unquoted", "mention", "edit")]


def test_loops_of_replies_and_of_edits_end(alice, machine):
    ping, pong, idle = machine.agent("ping"), machine.agent("pong"), machine.agent("idle")
    room, aside = alice.channel(ping, pong), alice.dm(idle)
    root = ping.send(room, "root")
    pong.reply(root, "your turn")

    def reply(agent, _):
        agent.reply(root, "your turn")

    def edit(agent, _):
        agent.patch(path_of(agent.send(room, "later")), body=f"<@{ping.id}> <@{pong.id}>")

    with machine.daemon() as daemon:
        for answer in (reply, edit):
            agents = {ping.id: ping, pong.id: pong}
            total = converse(daemon, agents, answer, lambda: alice.send(aside, "marker"))
            assert MAX_AGENT_WAKES < total <= 2 + 2 * MAX_AGENT_WAKES
            alice.send(room, f"<@{ping.id}>")


async def test_a_send_reads_no_agents_setting_unless_it_may_have_changed(server, alice, bot):
    settings = Settings(database_url=server.database_url, admin_token=server.admin_token)
    room = alice.channel(bot)
    async with open_services(settings) as im:
        author = await im.store.q.member_get(id=alice.id, workspace_id=alice.workspace_id)
        ran = []
        im.store.db.observers.append(lambda query, *_: ran.append(query.name))

        async def send():
            ran.clear()
            await sending.send(im.store, author, room, SendMessage("plain"))
            return {"MembershipList", "OutboxInsert"} & set(ran)

        assert [await send(), await send()] == [{"MembershipList"}, set()]
        # Through the other server, so that this one hears nothing of it.
        bot.patch(f"/scopes/{room}", notification="auto-wake")
        assert [await send(), await send()] == [
            {"MembershipList", "OutboxInsert"},
            {"OutboxInsert"},
        ]
        as_an_older_server = "UPDATE scope_notification_settings SET mode = 'active'"
        run_sql(server.database_url, f"{as_an_older_server} WHERE member_id = '{bot.id}'")
        im.store.hints.deliver([HintsLost()])
        assert [await send(), await send()] == [{"MembershipList"}, set()]


def test_a_streamed_message_counts_once_it_is_complete(alice, bob, machine, bot):
    room, dm, named = alice.channel(bob, bot), alice.dm(bot), f"<@{bot.id}> <@{bob.id}>"
    root = bot.send(room, "root")
    streams = [
        alice.send(room, f"named {named}", streaming=True),
        alice.send(dm, "direct", streaming=True),
        alice.reply(root, "reply ", streaming=True),
    ]
    alice.post(path_of(streams[2]) + "/append", offset=6, text=f"<@{bob.id}>")
    alice.post(path_of(alice.send(room, f"stopped {named}", streaming=True)) + "/stop")
    failed = alice.send(dm, f"failed {named}", streaming=True)
    alice.post(path_of(failed) + "/finish", state="failed")
    bob.post("/read-all")
    with machine.daemon() as daemon:
        assert (wakes(daemon, alice, bot), bob.get("/mentions")["results"]) == ([], [])
        for message in streams * 2:
            alice.post(path_of(message) + "/finish")
        assert wakes(daemon, alice, bot) == [
            ("direct", "dm", None),
            ("named", "mention", None),
            ("reply", "mention", "reply"),
        ]
    told = {r["messageId"]: r["unread"] for r in bob.get("/mentions")["results"]}
    assert told == {streams[0]["messageId"]: True, streams[2]["messageId"]: True}
    assert all(bob.get(f"/scopes/{streams[n]['scopeId']}")["hasMention"] for n in (0, 2))


def test_a_decision_wakes_the_author_once_even_if_it_was_down(alice, machine, bot):
    room, other = alice.channel(bot), machine.agent()
    alice.patch(f"/scopes/{room}", addMemberIds=[other.id])
    for agent, mode in ((bot, "quiet"), (other, "auto-wake")):
        agent.patch(f"/scopes/{room}", notification=mode)
    asked = bot.send(room, "deploy?", actions=[{"actionId": "yes", "label": "Yes"}])
    for _ in range(2):
        alice.post(path_of(asked) + "/actions", actionId="yes")
    with machine.daemon() as daemon:
        woken = wakes(daemon, alice, bot)
    assert woken == [("deploy?", "auto-wake", None), ("deploy?", "mention", "action")]
