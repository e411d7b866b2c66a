import random

from testkit.databases import run_sql
from testkit.waiting import eventually
from tests.support.team import Team, call, message_in, path_of, refusal, succeeded


def ask(person, scope_id, token=None, **query):
    server, path = person.server, person.base + "/diagnosis"
    token = token or server.admin_token
    return call(server, token, "GET", path, memberId=person.id, scopeId=scope_id, **query)


def diagnose(person, scope_id, **query):
    return succeeded(ask(person, scope_id, **query))


def test_membership_verdicts(team, alice, bob):
    room = alice.channel()

    def verdict(**query):
        return diagnose(bob, room, **query)["verdict"]

    assert verdict() == "no_such_message"
    early = alice.send(room, "secret words")
    assert (verdict(), verdict(seq=2)) == ("not_joined", "no_such_message")
    alice.patch(f"/scopes/{room}", addMemberIds=[bob.id])
    alice.send(room, "secret words")
    assert verdict(messageId=early["messageId"]) == "before_join"
    assert [verdict(), verdict()] == ["not_requested"] * 2  # Looking changes nothing.
    assert "secret" not in ask(bob, room).text
    alice.patch(f"/scopes/{room}", archived=True)
    assert verdict() == "scope_archived"
    team.owner.delete(f"/members/{bob.id}")
    assert verdict() == "member_removed"


def test_each_client_has_its_own_verdict(alice, bob):
    room = alice.channel(bob)
    bob.sync(bob.sync_cursor("script"))
    tab = f"workspace-im:v1:{bob.workspace_id}:{bob.user_id}:tab"
    with bob.follow(client_id="phone") as phone, bob.follow(client_id="laptop") as laptop:
        laptop.ack(laptop.until_message(alice.send(room, "one"))[-1])
        event = phone.until_message(alice.send(room, "two"))[-1]
        phone.ack(event)
        bob.snapshot(clientId=tab, advanceStreamCursor="true")
        expected = {
            "phone": "acked",
            "laptop": "not_acked",
            "script": "not_acked",
            tab: "skipped_by_snapshot",
        }
        eventually(
            lambda: (
                {c["clientId"]: c["verdict"] for c in diagnose(bob, room)["clients"]} == expected
            )
        )
        found = diagnose(bob, room)
    assert (found["verdict"], found["stream"]["eventSeq"]) == ("not_acked", event["eventSeq"])
    assert diagnose(bob, room, clientId="phone")["verdict"] == "acked"
    assert diagnose(bob, room, clientId="unheard of")["verdict"] == "no_checkpoint"


def test_it_finds_each_messages_event_and_agrees_on_the_red_dot(alice, bob):
    rng, room = random.Random(5), alice.channel(bob)
    cursor, sent, dots = bob.snapshot()["streamCursor"], [], set()
    for _ in range(25):
        action, person = rng.random(), rng.choice([alice, bob])
        if action < 0.4 or not sent:
            sent.append((person, person.send(room, "text")))
        elif action < 0.6:
            person.request("POST", path_of(rng.choice(sent)[1]) + "/reactions", {"reaction": "👍"})
        elif action < 0.75:
            sent[-1][0].request("DELETE", path_of(sent[-1][1]))
        else:
            bob.post("/read-all")
        unread = diagnose(bob, room)["unread"]
        assert unread["runtime"] == unread["database"]
        dots.add(unread["database"])
    assert dots == {True, False}
    with bob.follow(cursor) as device:
        frames = device.until_message(alice.send(room, "last"))
    for frame in frames:
        if frame["type"] == "message.created":
            found = diagnose(bob, room, seq=message_in(frame)["seq"])
            assert found["stream"]["eventSeq"] == frame["eventSeq"]


def test_it_notices_damage(server, alice, bob):
    room = alice.channel(bob)
    alice.send(room, "hello")
    for damage in (
        "DELETE FROM member_scope_sync_dirty WHERE scope_id = %s",
        "UPDATE scope_messages SET body = NULL WHERE scope_id = %s",
    ):
        run_sql(server.database_url, damage, (room,))
    found = diagnose(bob, room)
    assert found["verdict"] == "marker_missing"
    assert [found["unread"][key] for key in ("runtime", "database", "agree")] == [
        True,
        False,
        False,
    ]


def test_it_follows_a_wake_through_the_outbox(alice, machine, bot):
    room = alice.channel(bot)
    alice.send(room, "plain")
    assert diagnose(bot, room)["wake"]["reason"] is None
    alice.send(room, f"<@{bot.id}>")
    wake = diagnose(bot, room)["wake"]
    assert (wake["reason"], wake["outbox"], wake["daemonConnected"]) == ("mention", "queued", False)
    with machine.daemon() as daemon:
        delivery = daemon.frame()
        assert diagnose(bot, room)["wake"]["outbox"] == "sent"
        daemon.ack(delivery)
        eventually(lambda: diagnose(bot, room)["wake"]["outbox"] is None)


def test_it_is_the_operators_and_stays_in_one_workspace(server, team, alice):
    room = alice.channel()
    assert refusal(ask(alice, room, team.owner.token)) == (403, "forbidden")
    assert refusal(ask(alice, Team(server).owner.channel())) == (404, "not_found")
    assert refusal(ask(alice, room, seq=1, messageId="m")) == (400, "bad_request")
