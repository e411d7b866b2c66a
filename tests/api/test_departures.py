"""What becomes of a DM or a private channel when someone is gone from it."""

import pytest

from tests.agents.kit import Machine
from tests.api.helpers import FORBIDDEN, NOT_FOUND, add, remove, so_far, types
from tests.support.team import bodies, path_of, refusal

RECIPIENT_REMOVED = (409, "recipient_removed")


def dismiss(team, person):
    team.owner.delete(f"/members/{person.id}")


def test_a_dm_takes_nothing_new_once_the_other_is_removed(team, alice, bob):
    dm = alice.dm(bob)
    root = alice.send(dm, "before", clientMessageId="once")
    unanswered = alice.send(dm, "no thread yet")
    thread = alice.reply(root, "in a thread")["scopeId"]
    dismiss(team, bob)
    for path in (f"/scopes/{dm}/messages", f"/scopes/{thread}/messages"):
        assert refusal(alice.request("POST", path, {"body": "there?"})) == RECIPIENT_REMOVED
    reply = alice.request("POST", path_of(unanswered) + "/thread", {"body": "there?"})
    assert refusal(reply) == RECIPIENT_REMOVED
    assert alice.send(dm, "before", clientMessageId="once")["seq"] == 1
    assert alice.delete(path_of(root))["message"]["deleted"]
    assert [(m["seq"], m["thread"] is None) for m in alice.history(dm)] == [(1, False), (2, True)]


def test_a_group_goes_on_until_one_is_left(team, alice, bob, carol):
    dm = alice.dm(bob, carol)
    dismiss(team, bob)
    with carol.follow() as device:
        assert bodies(device.until_message(alice.send(dm, "we two"))) == ["we two"]
    assert alice.get(f"/scopes/{dm}")["memberCount"] == 2
    dismiss(team, carol)
    answer = alice.request("POST", f"/scopes/{dm}/messages", {"body": "anyone?"})
    assert refusal(answer) == RECIPIENT_REMOVED
    assert alice.send(alice.dm(), "a note to myself")["seq"] == 1


@pytest.mark.parametrize("as_reply", [False, True])
def test_a_message_brings_back_whoever_left_the_dm(alice, bob, as_reply):
    dm = alice.dm(bob)
    root = bob.send(dm, "goodbye")
    alice.send(dm, "old", clientMessageId="old")
    remove(bob, dm, bob)
    alice.send(dm, "old", clientMessageId="old")
    assert refusal(bob.request("GET", f"/scopes/{dm}")) == NOT_FOUND
    with bob.follow() as device:
        sent = alice.reply(root, "wait") if as_reply else alice.send(dm, "wait")
        frames = so_far(bob, device)
    assert types(frames, dm)[0] == "scope.upserted"
    assert bodies(frames) == ["wait"]
    assert bob.get(f"/scopes/{sent['scopeId']}")["hasUnread"]


def test_it_wakes_an_agent_that_left(team, alice):
    machine = Machine(team.owner)
    agent = machine.agent()
    dm = alice.dm(agent)
    remove(agent, dm, agent)
    with machine.daemon() as daemon:
        assert daemon.before(alice.send(dm, "one more thing")) == []


@pytest.mark.parametrize("how", ["removed", "left"])
def test_a_private_channel_passes_to_its_members(team, alice, bob, carol, how):
    guest = team.add(role="guest")
    room = alice.channel(bob, guest)

    def rename(person):
        return person.request("PATCH", f"/scopes/{room}", {"name": "ours"})

    assert refusal(rename(bob)) == FORBIDDEN
    dismiss(team, alice) if how == "removed" else remove(alice, room, alice)
    assert (refusal(rename(guest)), refusal(rename(team.owner))) == (FORBIDDEN, NOT_FOUND)
    assert rename(bob).json()["name"] == "ours"
    assert add(bob, room, carol)["memberCount"] == 3
    if how == "left":
        add(bob, room, alice)
        assert refusal(rename(bob)) == FORBIDDEN


def test_a_public_channel_stays_with_the_admins(team, alice, bob):
    room = alice.channel(bob, visibility="public")
    dismiss(team, alice)
    assert refusal(bob.request("PATCH", f"/scopes/{room}", {"archived": True})) == FORBIDDEN
    assert team.owner.patch(f"/scopes/{room}", archived=True)["archived"]


def test_an_admin_deletes_in_an_archived_channel(team, alice):
    room = alice.channel(visibility="public")
    root = alice.send(room, "a password")
    reply = alice.reply(root, "and another")
    alice.patch(f"/scopes/{room}", archived=True)
    with alice.follow() as device:
        assert refusal(alice.request("DELETE", path_of(root))) == (409, "scope_archived")
        for message in (reply, root):
            assert team.owner.delete(path_of(message))["message"]["deleted"]
        assert so_far(alice, device) == []
        alice.patch(f"/scopes/{room}", archived=False)
        assert bodies(device.until_message(alice.send(room, "back"))) == ["back"]
    assert [message["body"] for message in alice.history(room)] == [None, "back"]
