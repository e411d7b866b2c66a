"""`GET W/mentions`, `hasMention`, `<@channel>` and `quiet`, as a member sees them."""

from concurrent.futures import ThreadPoolExecutor
from random import Random

from agentteam.im.messages import mention_list
from agentteam.services import open_services
from agentteam.settings import Settings
from testkit.databases import run_sql
from tests.agents.kit import Machine
from tests.support.team import bodies, path_of, refusal


def listed(person, **query):
    """Every page, as the first word of each message and whether it is unread."""
    found, cursor = [], {}
    while True:
        page = person.get("/mentions", **query, **cursor)
        found += [(r["message"]["body"].split()[0], r["unread"]) for r in page["results"]]
        if page["nextCursor"] is None:
            return found
        cursor = {"cursor": page["nextCursor"]}


def dots(person, scope_id):
    scope = person.get(f"/scopes/{scope_id}")
    return scope["hasUnread"], scope["hasMention"]


def read(person, scope_id, seq=10**6, **more):
    person.post("/read", targets=[{"scopeId": scope_id, "seq": seq, **more}])


def test_mentions_are_listed_newest_first_until_access_is_lost(alice, bob, carol):
    room, other = alice.channel(bob), alice.channel(bob)
    first = alice.send(room, f"one <@{bob.id}> <@{bob.id}>")
    alice.send(other, "two <@channel>")
    alice.send(room, f"three <@channel> <@{bob.id}>")
    alice.reply(first, f"four <@{bob.id}>")
    alice.send(room, f"code `<@{bob.id}>` `<@channel>`")
    bob.send(room, f"own <@{bob.id}> <@channel>")
    read(bob, room, 1)
    wanted = [("four", True), ("three", True), ("two", True), ("one", False)]
    assert listed(bob) == listed(bob, limit=1) == listed(bob, limit=3) == wanted
    assert (listed(alice), listed(carol)) == ([("own", True)], [])
    assert first["mentions"] == [bob.id]
    cursor = bob.get("/mentions", limit=1)["nextCursor"]
    for person, bad in ((alice, cursor), (bob, cursor[:-9]), (bob, "é")):
        assert refusal(person.request("GET", "/mentions", cursor=bad)) == (400, "bad_cursor")
    alice.patch(f"/scopes/{room}", removeMemberIds=[bob.id])
    assert listed(bob) == [("two", True)]


def test_the_answer_names_those_who_are_not_in_the_scope(alice, bob, carol):
    room, nobody = alice.channel(bob, visibility="public"), "mem_" + "0" * 20
    body = f"<@{bob.id}> <@{carol.id}> <@{nobody}> <@channel>"
    for _ in range(2):
        sent = alice.post(f"/scopes/{room}/messages", body=body, clientMessageId="once")
        assert sent["notInScope"] == sorted([carol.id, nobody])
    assert sent["message"]["mentions"] == ["channel", bob.id]
    assert (
        alice.post(path_of(sent["message"]) + "/thread", body=body)["notInScope"]
        == sent["notInScope"]
    )
    assert "notInScope" not in alice.post(f"/scopes/{room}/messages", body=f"<@{bob.id}>")
    carol.patch(f"/scopes/{room}", addMemberIds=[carol.id])
    assert (listed(carol), dots(carol, room)) == ([], (False, False))


def test_an_edit_tells_once_and_a_withdrawal_takes_it_back(alice, bob):
    room = alice.channel(bob)
    message = alice.send(room, "text")
    read(bob, room)
    assert not bob.has_unread()
    with bob.follow() as device:

        def edit(body):
            alice.patch(path_of(message), body=body)
            told = device.until_type("read_state.changed")[-1]["payload"]
            assert (told["hasUnread"], told["hasMention"]) == dots(bob, room)
            assert bob.has_unread() == told["hasMention"]
            return told["hasMention"]

        assert [edit(f"text <@{bob.id}>"), edit("text"), edit(f"back <@{bob.id}>")] == [
            True,
            False,
            True,
        ]
    assert listed(bob) == [("back", True)]
    read(bob, room)
    alice.patch(path_of(message), body="text")
    assert listed(bob) == []
    alice.patch(path_of(message), body=f"again <@{bob.id}>")
    assert (listed(bob), dots(bob, room)) == ([("again", False)], (False, False))


def test_an_edit_of_a_root_or_a_reply_makes_the_mentioned_follow(alice, bob, carol):
    room = alice.channel(bob, carol)
    root = alice.send(room, "root")
    reply = alice.reply(root, "reply")
    thread = reply["scopeId"]
    alice.patch(path_of(root), body=f"root <@{bob.id}>")
    alice.patch(path_of(reply), body=f"reply <@{carol.id}>")
    assert all(person.get(f"/scopes/{thread}")["joined"] for person in (bob, carol))
    assert (dots(bob, room), dots(bob, thread)) == ((True, True), (False, False))
    assert (dots(carol, room), dots(carol, thread)) == ((True, False), (True, True))


def test_the_channel_is_one_row_and_is_for_people_who_were_there(server, team, alice, bob, carol):
    bot = Machine(team.owner).agent()
    room = alice.channel(bob, bot)
    first = bob.send(room, "first <@channel>")
    alice.send(room, "second <@channel>")
    alice.send(room, "third <@channel>")
    alice.patch(f"/scopes/{room}", addMemberIds=[carol.id])
    counts = [
        run_sql(server.database_url, f"SELECT COUNT(*) FROM {table} WHERE scope_id = '{room}'")
        for table in ("message_mentions", "scope_notification_settings")
    ]
    assert [int(count[0][0]) for count in counts] == [3, 0]
    assert [dots(p, room)[1] for p in (alice, bob, bot, carol)] == [True, True, False, False]
    assert listed(bot) == listed(carol) == []
    with alice.follow() as device:
        bob.delete(path_of(first))
        assert device.until_type("scope.upserted")[-1]["payload"]["scope"]["hasMention"] is False
    assert dots(bob, room) == (True, True)


def test_a_request_passes_over_a_bounded_number_of_other_channels_mentions(server, alice, bob):
    room, hidden = alice.channel(bob), alice.channel()
    alice.send(room, "ours <@channel>")
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(alice.send, [hidden] * mention_list.CHANNEL_SCAN, ["<@channel>"] * 1_000))
    page = bob.get("/mentions")
    assert (page["results"], bool(page["nextCursor"])) == ([], True)
    assert listed(bob) == [("ours", True)]


def test_quiet_is_mentions_only_and_mute_is_nothing(alice, bob):
    room = alice.channel(bob)
    bob.patch(f"/scopes/{room}", notification="quiet")
    own = bob.send(room, "own")
    thread = alice.reply(own, "reply")["scopeId"]
    alice.send(room, "plain")
    alice.post(path_of(own) + "/reactions", reaction="👍")
    assert not bob.has_unread()
    for scope, body in ((room, "<@channel>"), (thread, f"<@{bob.id}>")):
        named = alice.send(scope, body)
        assert (bob.has_unread(), dots(bob, scope)) == (True, (True, True))
        alice.delete(path_of(named))
        assert (bob.has_unread(), dots(bob, scope)) == (False, (False, False))
    alice.send(room, f"muted <@{bob.id}>")
    bob.patch(f"/scopes/{room}", notification="mute")
    assert (bob.has_unread(), dots(bob, room)) == (False, (False, False))
    assert listed(bob) == [("muted", False)]


def test_a_reply_in_a_dm_reaches_everyone_in_it(alice, bob, carol):
    root = alice.send(alice.dm(bob, carol), "root")
    for person in (bob, carol):
        person.post("/read-all")
    with bob.follow() as device:
        reply = alice.reply(root, "reply")
        assert bodies(device.until_message(reply)) == ["reply"]
    assert bob.has_unread() and carol.has_unread()
    carol.patch(f"/scopes/{reply['scopeId']}", removeMemberIds=[carol.id])
    alice.reply(root, "after she left")
    assert not carol.has_unread()


def test_racing_sends_edits_deletes_and_reads_leave_the_marks_right(alice, bob, carol):
    room = alice.channel(bob, carol)
    bob.patch(f"/scopes/{room}", notification="quiet")
    texts = ("plain", f"named <@{bob.id}>", "all <@channel>")

    def work(seed):
        chance = Random(seed)
        author = chance.choice((alice, carol))
        message = author.send(room, chance.choice(texts))
        author.patch(path_of(message), body=chance.choice(texts))
        read(bob, room, max(0, message["seq"] - 3), activitySeq=message["seq"])
        if chance.random() < 0.8:
            author.delete(path_of(message))

    assert not bob.has_unread()
    with ThreadPoolExecutor(6) as pool:
        for turn in range(8):
            list(pool.map(work, range(6 * turn, 6 * turn + 6)))
            found = listed(bob)
            standing = [m["body"] for m in alice.history(room) if "<@" in (m["body"] or "")]
            assert len(found) == len(standing)
            assert bob.has_unread() == dots(bob, room)[1] == any(unread for _, unread in found)
            read(bob, room)


async def test_the_backfill_passes_over_those_who_joined_later(server, alice, bob):
    room = alice.channel(bob)
    root = alice.send(room, "root")
    thread = bob.reply(root, "following")["scopeId"]
    alice.patch(f"/scopes/{room}", removeMemberIds=[bob.id])
    alice.send(room, f"in vain <@{bob.id}>")
    alice.reply(root, f"in vain <@{bob.id}>")
    alice.patch(f"/scopes/{room}", addMemberIds=[bob.id])
    settings = Settings(database_url=server.database_url, admin_token=server.admin_token)
    async with open_services(settings) as im:
        for scope_id in (room, thread):
            await mention_list.backfill(im.store, f"{scope_id} 0")
    assert listed(bob) == []


async def test_the_backfill_stores_what_an_older_server_wrote(server, alice, bob):
    room = alice.channel(bob)
    for word in ("old", "new"):
        alice.send(room, word)
    read(bob, room, 1)
    rewrite = f"UPDATE scope_messages SET body = CONCAT(body, ' <@{bob.id}>')"
    run_sql(server.database_url, f"{rewrite} WHERE scope_id = '{room}'")
    settings = Settings(database_url=server.database_url, admin_token=server.admin_token)
    async with open_services(settings) as im:
        for _ in range(2):
            await mention_list.backfill(im.store, f"{room} 0")
    assert (listed(bob), dots(bob, room)) == ([("new", True), ("old", False)], (True, True))
