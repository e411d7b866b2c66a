"""Subscribing to a thread or a public channel that one has not joined."""

from concurrent.futures import ThreadPoolExecutor

from tests.api.helpers import add, remove, replayed, so_far
from tests.support.team import bodies, message_in, path_of


def look(device, scope_id):
    device.send("subscribeVisibleScope", scopeId=scope_id)
    begun = device.until(lambda f: f.get("type") == "scope.upserted" and "eventSeq" not in f)[-1]
    assert (begun["scopeId"], begun["payload"]["scope"]["joined"]) == (scope_id, False)


def test_an_onlooker_gets_every_change_live_and_none_in_the_stream(alice, bob):
    room = alice.channel(visibility="public")
    alice.send(room, "before")
    cursor = bob.snapshot()["streamCursor"]
    with bob.follow(cursor, subprotocols=["agentteam.v2"]) as device:
        look(device, room)
        message = alice.send(room, "first")
        path = path_of(message)
        assert bodies([device.frame()]) == ["first"]
        for change, kind in [
            (lambda: alice.patch(path, body="edited"), "message.updated"),
            (lambda: alice.post(path + "/reactions", reaction="👍"), "reaction.changed"),
            (lambda: alice.reply(message, "reply"), "thread.updated"),
            (lambda: alice.patch(f"/scopes/{room}", topic="news"), "scope.upserted"),
            (lambda: alice.delete(path), "message.deleted"),
            (lambda: alice.send(room, "", streaming=True), "message.created"),
        ]:
            answer = change()
            frame = device.frame()
            assert (frame["type"], {"eventSeq", "cursor"} & frame.keys()) == (kind, set())
        alice.post(path_of(answer) + "/append", offset=0, text="so far")
        assert device.frame()["text"] == "so far"
        device.send("unsubscribeVisibleScope", scopeId=room)
        device.send("nonsense")
        assert device.frame()["kind"] == "error"
        alice.send(room, "after")
        assert so_far(bob, device) == []
    assert room not in [event["scopeId"] for event in replayed(bob, cursor)]


def test_an_onlooker_is_told_of_each_way_to_lose_access(team, alice, bob):
    public, private = alice.channel(visibility="public"), alice.channel(bob)
    thread = alice.reply(alice.send(private, "root"), "reply")["scopeId"]

    def become(visibility):
        alice.patch(f"/scopes/{public}", visibility=visibility)

    with bob.follow() as device:

        def loses(scope_id):
            alice.send(scope_id, "secret")
            seen = device.until(lambda f: f["type"] == "scope.removed" and "eventSeq" not in f)
            assert (seen[-1]["scopeId"], bodies(seen)) == (scope_id, [])

        look(device, thread)
        assert bodies(device.until_message(alice.send(thread, "seen"))) == ["seen"]
        remove(alice, private, bob)
        loses(thread)
        look(device, public)
        become("private")
        loses(public)
        become("public")
        device.until_type("scope.upserted")
        team.owner.patch(f"/members/{bob.id}", role="guest")
        loses(public)
        assert bodies(so_far(bob, device)) == []


def test_no_message_is_skipped_in_a_flood_or_at_a_join(alice, bob):
    room = alice.channel(visibility="public")

    def send(number):
        if number == 150:
            add(bob, room, bob)
        alice.send(room, "x" * (30_000 if number % 3 == 0 else 1))

    with bob.follow() as device, ThreadPoolExecutor(8) as pool:
        look(device, room)
        list(pool.map(send, range(200)))
        seqs = {True: [], False: []}
        while sum(map(len, seqs.values())) < 200:
            if (frame := device.frame()).get("type") == "message.created":
                seqs["eventSeq" in frame].append(message_in(frame)["seq"])
        assert seqs[True] and seqs[False] + seqs[True] == list(range(1, 201))
        remove(bob, room, bob)
        device.until(lambda f: f["type"] == "scope.upserted" and "eventSeq" not in f)
        assert "eventSeq" not in device.until_message(alice.send(room, "after leaving"))[-1]


def test_an_onlooker_on_another_server_needs_no_hint(server, start_server, alice, bob):
    room = alice.channel(visibility="public")
    with bob.on(start_server(server.database_url)).follow() as device:
        look(device, room)
        assert bodies(device.until_message(alice.send(room, "from afar"))) == ["from afar"]
