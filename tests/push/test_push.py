"""Web Push, to a service of the test's own."""

import threading

import pytest

from agentteam.push.subscriptions import MAX_SUBSCRIPTIONS
from testkit.nats import NatsServer
from testkit.waiting import eventually
from tests.agents.kit import Machine
from tests.push.browser import SUBSCRIPTIONS, Browser, Keys
from tests.support.team import Person, Team, path_of, refusal
from tests.webhooks.kit import LOOPBACK_ONLY, NOWHERE


@pytest.fixture
def browser(bob):
    with Browser() as browser:
        browser.subscribe(bob)
        yield browser


def nothing_else(browser, sender, receiver):
    """A push goes out after those that were owed before it."""
    sender.send(sender.channel(receiver), f"<@{receiver.id}> last")
    assert browser.push()["preview"]["text"].endswith("last")


def listed(person):
    return [found["subscriptionId"] for found in person.get(SUBSCRIPTIONS)["subscriptions"]]


def test_a_mention_is_pushed_signed_and_encrypted(alice, bob, browser):
    room = alice.channel(bob, name="plans")
    message = alice.send(room, f"<@{bob.id}> 早 " + "\x01🎉" * 1000)
    assert browser.push() == {
        "reason": "mention",
        "workspaceId": bob.workspace_id,
        "scopeId": room,
        "parentScopeId": None,
        "messageId": message["messageId"],
        "seq": 1,
        "preview": {
            "authorName": "alice",
            "channelName": "plans",
            "text": "@bob 早 " + "\x01🎉" * 146 + "…",
        },
    }
    assert browser.last.headers["ttl"] == "0", "a service that kept it could deliver lost text"


def test_what_is_pushed_and_what_is_not(team, alice, bob, carol, browser):
    bot, mention = Machine(team.owner).agent(), f"<@{bob.id}>"
    muted, quiet, quiet_dm = alice.channel(bob), alice.channel(bob), carol.dm(bob)
    for scope_id, mode in ((muted, "mute"), (quiet, "quiet"), (quiet_dm, "quiet")):
        bob.patch(f"/scopes/{scope_id}", notification=mode)
    alice.send(muted, mention)
    carol.send(quiet_dm, "no mention")
    alice.send(alice.channel(bob), f"plain, and `{mention}`")
    alice.send(alice.channel(visibility="public"), f"{mention} has not joined")
    own = bob.send(bob.dm(team.owner), f"{mention} my own")
    streamed = bot.send(bot.dm(bob), "", streaming=True)

    alice.send(alice.dm(bob), "a DM")
    team.owner.reply(own, "in a DM's thread")
    alice.send(quiet, "<@channel> all")
    alice.patch(path_of(alice.send(alice.channel(bob), "at first")), body=f"{mention} edited in")
    assert browser.texts(4) == ["@bob edited in", "@channel all", "a DM", "in a DM's thread"]
    bot.post(path_of(streamed) + "/finish", body="an answer")
    assert browser.texts(1) == ["an answer"]
    bot.reply(streamed, "a badge is no new message")
    bot.patch(path_of(streamed), body="nor is an edit")
    assert browser.texts(1) == ["a badge is no new message"]
    nothing_else(browser, alice, bob)


def test_a_push_that_waits_is_decided_again(team, alice, bob, browser):
    go, mention = threading.Event(), f"<@{bob.id}>"
    browser.answer = lambda _: go.wait() and 201
    alice.send(alice.dm(bob), "holds up the rest")
    browser.push()
    rooms = [alice.channel(bob) for _ in range(6)]
    deleted, withdrawn, lost, archived, read, edited = (
        alice.send(r, f"{mention} secret") for r in rooms
    )
    alice.delete(path_of(deleted))
    alice.patch(path_of(withdrawn), body="never mind")
    alice.patch(f"/scopes/{lost['scopeId']}", removeMemberIds=[bob.id])
    alice.patch(f"/scopes/{archived['scopeId']}", archived=True)
    bob.post("/read", targets=[{"scopeId": read["scopeId"], "seq": 1}])
    alice.patch(path_of(edited), body=f"{mention} harmless")
    go.set()
    assert browser.texts(1) == ["@bob harmless"]
    nothing_else(browser, alice, bob)


def test_a_retry_has_the_text_as_it_is_then_and_a_410_ends_it(alice, bob, browser):
    edited = threading.Event()
    browser.answer = lambda _: edited.wait() and 503
    message = alice.send(alice.dm(bob), "secret")
    assert browser.texts(1) == ["secret"]
    alice.patch(path_of(message), body="harmless")
    browser.answer = lambda _: 410
    edited.set()
    assert browser.texts(1) == ["harmless"]
    eventually(lambda: listed(bob) == [])


def test_it_ends_with_its_token_or_the_next_person_on_that_browser(
    server, alice, bob, carol, browser
):
    issued = bob.post(f"/api/v1/users/{bob.user_id}/tokens")
    with Browser() as signed_out, Browser() as shared:
        signed_out.subscribe(Person(server, issued["token"], bob.user_id))
        shared.subscribe(bob)
        shared.subscribe(carol, preview=False)
        bob.delete(f"/api/v1/tokens/{issued['tokenId']}")
        assert len(listed(bob)) == len(listed(carol)) == 1
        alice.send(alice.dm(bob), "for bob")
        assert browser.texts(1) == ["for bob"]
        message = alice.send(alice.dm(carol), "for carol")
        push = shared.push()
        assert (push["messageId"], push["preview"]) == (message["messageId"], None)
        assert shared.last.headers["ttl"] == "86400" and signed_out.connections == 0


def test_nobody_is_pushed_while_active_on_any_server(start_server, database_url, tmp_path):
    with NatsServer(tmp_path) as bus, Browser() as browser, Browser() as witness:
        first, second = (start_server(database_url, bus_url=bus.url, **LOOPBACK_ONLY) for _ in "12")
        team = Team(first)
        alice, bob, carol = team.owner, team.add("bob"), team.add("carol")
        browser.subscribe(bob.on(second))
        witness.subscribe(carol)
        lobby = alice.channel(bob)
        with bob.on(second).follow() as device, alice.follow() as observer:
            observer.send("subscribeVisibleScope", scopeId=lobby)
            device.send("subscribeVisibleScope", scopeId=lobby)
            observer.until_type("presence.changed")
            # Each scope is committed by one server or the other.
            for _ in range(6):
                alice.send(alice.channel(bob, carol), "<@channel>")
            witness.texts(6)
            device.send("subscribeVisibleScope", scopeId=lobby, mode="prefetch")
            observer.until(lambda frame: frame.get("payload", {}).get("state") == "away")
            nothing_else(browser, alice, bob)


def test_subscriptions_are_checked_limited_and_private(team, alice, bob):
    keys = Keys().json

    def subscribe(person, endpoint=NOWHERE, **changed):
        return person.request("POST", SUBSCRIPTIONS, {"endpoint": endpoint, "keys": keys | changed})

    assert refusal(subscribe(alice, "https://127.0.0.2/")) == (400, "address_refused")
    for bad in ({"auth": "AAAA"}, {"auth": "é"}, {"p256dh": ""}, {"p256dh": "B" + "A" * 86}):
        assert "`keys` needs" in subscribe(alice, **bad).text
    assert subscribe(Machine(team.owner).agent()).status_code == 403
    made = [
        subscribe(alice, f"{NOWHERE}{alice.id}/{n}").json() for n in range(MAX_SUBSCRIPTIONS + 1)
    ]
    assert set(listed(alice)) == {found["subscriptionId"] for found in made[1:]}
    path = f"{SUBSCRIPTIONS}/{made[-1]['subscriptionId']}"
    assert bob.request("DELETE", path).status_code == 404 and listed(bob) == []
    assert [alice.request("DELETE", path).status_code for _ in range(2)] == [200, 404]
