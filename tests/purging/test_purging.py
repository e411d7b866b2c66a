"""What a purge hides and deletes, and what it leaves."""

from agentteam.im.purging import clearing, purger
from agentteam.services import open_services
from agentteam.settings import Settings
from testkit.databases import run_sql
from tests.agents.kit import Machine
from tests.support.remains import find_remains, places
from tests.support.replica import Replica, follow_until_equal, sync_to_end, view_of
from tests.support.retention import moment, purge
from tests.support.tables import count_rows, sweep
from tests.support.team import bodies, path_of, refusal

LONG = " " + "." * 1_200


def found(person, word):
    return [result["message"]["body"] for result in person.get("/search", q=word)["results"]]


def remains(server, *words):
    return find_remains(server.database_url, server.data_dir / "files", words)


def test_nothing_old_is_left_in_any_table_or_in_the_file_store(team, alice, bob):
    server, bot = team.server, Machine(team.owner).agent()
    room, dm = alice.channel(bob, bot), alice.dm(bob)
    words = ["aardvark", "bassoon", "cormorant", "dulcimer", "espalier", "fandango", "gazpacho"]
    file_id = alice.upload(room, b"bassoon", "cormorant.txt")
    root = alice.send(room, f"aardvark <@{bob.id}> <@{bot.id}> <@channel>{LONG}", fileIds=[file_id])
    bob.post(path_of(root) + "/reactions", reaction="dulcimer")
    reply = bob.reply(root, "espalier")
    bob.patch(path_of(reply), body="espalier again")
    draft = alice.send(room, "", streaming=True)
    alice.post(path_of(draft) + "/append", offset=0, text="fandango" + LONG)
    alice.post(path_of(draft) + "/append", offset=8 + len(LONG), text=" fandango")
    for number in range(70):  # A full block, and an open one.
        last = alice.send(dm, f"gazpacho {number}")
    alice.patch(path_of(last), body="gazpacho")
    alice.patch(f"/scopes/{room}", archived=True)
    before = moment()
    young = alice.send(dm, "harpsichord")
    sweep(server)  # It indexes every scope in which a message has changed.
    ids = [root["messageId"], reply["messageId"], last["messageId"], file_id]
    assert places(remains(server, *words)) >= {
        *("scope_messages.body", "message_summaries.reactions", "message_drafts.tail"),
        *("message_pieces.piece", "scope_message_reactions.reaction", "files.name", "file store"),
        *("scope_activity_events.reaction", "search_blocks.docs", "search_shelves.terms"),
    }
    assert count_rows(server.database_url, "scope_fanout_outbox", scope_id=room) == 1
    run_sql(
        server.database_url,
        "INSERT INTO search_embeddings VALUES (%s, 1, 'model', 'digest', 'gazpacho')",
        [dm],
    )

    purge(team.owner, before)

    assert remains(server, *words, *ids) == {f"scopes.parent_message_id: {root['messageId']}"}
    for table in ("message_mentions", "scope_fanout_outbox", "scope_purges", "scope_messages"):
        assert count_rows(server.database_url, table, scope_id=room) == 0, table
    activities = [
        count_rows(server.database_url, "scope_activity_events", scope_id=scope_id)
        for scope_id in (room, dm, reply["scopeId"])
    ]
    assert activities == [1, 1, 0]
    assert alice.history(dm) == [young]
    assert (found(bob, "gazpacho"), found(bob, "harpsichord")) == ([], ["harpsichord"])
    assert refusal(bob.request("GET", f"/scopes/{reply['scopeId']}")) == (404, "not_found")


def test_the_floor_hides_rows_that_are_not_deleted_yet(team, alice, bob):
    box = Machine(team.owner)
    bot = box.agent()
    room, cursor = alice.channel(bob, bot), bob.sync_cursor()
    file_id, text = alice.upload(room), f"secret <@{bob.id}> <@{bot.id}>"
    old = alice.send(room, text, clientMessageId="first", fileIds=[file_id])
    root = alice.send(room, "secret root")
    draft = alice.send(room, "secret", streaming=True)
    bob.reply(root, "young reply")
    bob.post(path_of(root) + "/reactions", reaction="secret")
    run_sql(
        team.server.database_url,
        "UPDATE scopes SET floor_seq = 3, floor_activity_seq = 1, version = version + 1 "
        "WHERE id = %s",
        [room],
    )
    young = bob.send(room, f"young <@{bot.id}>")

    again = {"body": text, "clientMessageId": "first", "fileIds": [file_id]}
    repeat = alice.request("POST", f"/scopes/{room}/messages", again)
    assert (repeat.status_code, repeat.json()["message"]["deleted"]) == (200, True)
    assert bob.history(room) == [young]
    assert bob.download(file_id).status_code == 404
    export = f"/exports/{alice.post('/exports')['exportId']}"
    assert alice.get(export + "/messages")["messages"] == []
    for method, where, body in [
        ("GET", f"{export}/files/{file_id}", None),
        ("GET", path_of(old), None),
        ("PATCH", path_of(root), {"body": "new"}),
        ("POST", path_of(old) + "/thread", {"body": "reply"}),
        ("POST", path_of(old) + "/reactions", {"reaction": "👍"}),
        ("POST", path_of(draft) + "/append", {"offset": 6, "text": "more"}),
    ]:
        assert refusal(alice.request(method, where, body)) == (404, "not_found"), where
    with box.daemon() as daemon:
        delivery = daemon.frame()
        assert delivery["seq"] == young["seq"]
        attempt = bot.post(
            f"/agent-runtime/deliveries/{delivery['deliveryId']}/attempts", attempt=1
        )
    answers = [
        attempt,
        bob.snapshot(),
        bob.get("/mentions"),
        bob.get("/search", q="secret"),
        bob.get(path_of(root)),
        bob.get(path_of(root) + "/reactors"),
        alice.get(f"/scopes/{room}/received-reactions"),
        bob.get(f"/scopes/{room}/kept-threads"),
        bot.get("/agent-runtime/history", scopeId=room, after_activity_seq=0),
        sync_to_end(bob, cursor, limit=1),
    ]
    assert [answer for answer in answers if "secret" in str(answer)] == []
    assert not bob.get(f"/scopes/{room}")["hasMention"]


def test_a_thread_outlives_its_root_until_its_last_reply_is_old(team, alice, bob, carol):
    room = alice.channel(bob, carol)
    root = alice.send(room, "ichneumon" + LONG, clientMessageId="lorgnette")
    thread_id = bob.reply(root, "jacaranda")["scopeId"]
    before = moment()
    young = bob.reply(root, "young")
    with bob.follow() as device:
        purge(team.owner, before)
        assert remains(team.server, "ichneumon", "jacaranda", "lorgnette") == set()
        [kept] = carol.get(f"/scopes/{room}/kept-threads")["messages"]
        assert (kept["messageId"], kept["deleted"]) == (root["messageId"], True)
        assert (kept["thread"]["replyCount"], carol.history(room)) == (1, [])
        later = carol.reply(root, "later")
        assert carol.get(path_of(root) + "/thread")["messages"] == [young, later]

        purge(team.owner, moment())
        assert device.until_type("scope.removed")[-1]["scopeId"] == thread_id
    assert carol.get(f"/scopes/{room}/kept-threads")["messages"] == []
    assert refusal(carol.request("POST", path_of(root) + "/thread", {"body": "x"}))[0] == 404
    assert [entry["scopeId"] for entry in bob.get("/conversations")["conversations"]] == [room]

    # Its key has been forgotten with it, so it is a new message with the old id.
    again = alice.send(room, "again", clientMessageId="lorgnette")
    assert (again["messageId"], again["seq"]) == (root["messageId"], 2)
    fresh = bob.reply(again, "fresh")
    page = alice.get(path_of(again) + "/thread")
    assert (page["messages"], page["replyCount"]) == ([fresh], 1)


def test_connected_and_returning_clients_drop_their_copies(team, alice, bob):
    room = alice.channel(bob)
    seen = alice.send(room, "seen")
    start, cursor = bob.snapshot(), bob.sync_cursor()
    with bob.follow(start["streamCursor"]) as device:
        alice.patch(f"/scopes/{room}", name="renamed")
        device.until_message(alice.send(room, "numbered, and then purged"))
    alice.send(room, "never numbered")
    before = moment()
    alice.post(path_of(seen) + "/reactions", reaction="👍")
    alice.send(room, "young")
    live = Replica.of(alice)
    with alice.follow() as device:
        purge(team.owner, before)
        follow_until_equal(live, device, alice.snapshot())

    replica, now = Replica.of(bob, start), bob.snapshot()
    assert [m["body"] for m in now["messages"][room]] == ["young"]
    with bob.follow(start["streamCursor"]) as device:
        assert bodies(follow_until_equal(replica, device, now)) == ["young"]
    replica = Replica.of(bob, start)
    for page in sync_to_end(bob, cursor, limit=1):
        replica.apply_sync(page)
    assert replica.view() == view_of(now)


def test_a_message_that_was_purged_unseen_still_moves_its_conversation(team, alice, bob):
    first, second = alice.channel(bob), alice.dm(bob)
    start = bob.snapshot()
    moment()
    alice.send(first, "unseen")
    purge(team.owner, moment())
    with bob.follow(start["streamCursor"]) as device:
        follow_until_equal(Replica.of(bob, start), device, now := bob.snapshot())
    assert [entry["scopeId"] for entry in now["conversations"]] == [first, second]


def test_what_was_done_lately_to_an_old_message_lights_no_dot(team, alice, bob):
    room = alice.channel(bob)
    own, other = bob.send(room, "own"), alice.send(room, "other")
    before = moment()
    alice.post(path_of(own) + "/reactions", reaction="👍")
    alice.patch(path_of(other), body=f"<@{bob.id}> <@channel>")
    assert bob.has_unread() and bob.get(f"/scopes/{room}")["hasMention"]
    purge(team.owner, before)
    [scope] = bob.snapshot()["scopes"]
    assert (bob.has_unread(), scope["hasUnread"], scope["hasMention"]) == (False, False, False)
    assert bob.get("/conversations")["conversations"][0]["lastMessage"] is None

    newest = alice.send(room, "newest")
    assert bob.has_unread()
    alice.delete(path_of(newest))
    assert not bob.has_unread()


def test_activities_go_where_no_message_does_and_then_a_scope_is_left_alone(team, alice):
    url, room = team.server.database_url, alice.channel()
    for number in range(3):
        alice.patch(f"/scopes/{room}", topic=str(number))
    before = moment()
    young = alice.send(room, "young")
    purge(team.owner, before)
    assert count_rows(url, "scope_activity_events", scope_id=room) == 1
    assert alice.history(room) == [young]

    purge(team.owner, moment())
    settled = alice.get(f"/scopes/{room}")
    purge(team.owner, moment())
    assert alice.get(f"/scopes/{room}") == settled


async def test_a_purge_that_stops_after_every_batch_still_ends(team, alice, monkeypatch):
    monkeypatch.setattr(purger, "THREADS_AT_ONCE", 2)
    monkeypatch.setattr(clearing, "PAGE", 3)
    monkeypatch.setattr(clearing, "ACTIVITY_PAGE", 3)
    url, bot = team.server.database_url, Machine(team.owner).agent()
    room, other = alice.channel(bot), alice.channel(bot)
    alice.send(other, f"stays <@{bot.id}>")
    kept = [alice.send(room, "marzipan") for _ in range(3)]
    for _ in range(4):
        root = alice.send(room, f"marzipan <@{bot.id}>")
        alice.post(path_of(root) + "/reactions", reaction="marzipan")
        alice.reply(root, "marzipan")
    before = moment()
    for root in kept:
        alice.reply(root, "young")
    async with open_services(Settings(database_url=url, admin_token="unused")) as im:
        stops = 0
        while not await im.purger.purge(room, before, seconds=0):
            assert (stops := stops + 1) < 40 and count_rows(url, "scope_purges", scope_id=room)
    assert stops > 5
    assert len(alice.get(f"/scopes/{room}/kept-threads")["messages"]) == len(kept)
    assert remains(team.server, "marzipan") == set()
    assert count_rows(url, "scope_fanout_outbox", agent_member_id=bot.id) == 1


def test_a_purge_that_was_interrupted_is_finished_by_the_next_sweep(team, alice):
    url, room = team.server.database_url, alice.channel()
    root = alice.send(room, "kumquat")
    thread_id = alice.reply(root, "kumquat")["scopeId"]
    alice.send(room, "kumquat")
    before = moment()
    young = alice.reply(root, "young")
    # As a server leaves it that dies once it has raised the floors.
    statement = "UPDATE scopes SET floor_seq = %s, floor_activity_seq = %s, version = version + 1"
    run_sql(url, statement + " WHERE id = %s", [2, 2, room])
    run_sql(url, statement + " WHERE id = %s", [1, 1, thread_id])
    run_sql(url, "INSERT INTO scope_purges VALUES (%s, %s)", [room, before])
    sweep(team.server)
    assert remains(team.server, "kumquat") == set()
    assert alice.history(thread_id) == [young]
    assert count_rows(url, "scope_purges") == 0
