"""Writes go to a scope's preferred writer, and nothing is lost or doubled when it fails."""

import asyncio
from contextlib import AsyncExitStack
from itertools import count

import pytest

from agentteam.im.commit import forwarding
from agentteam.im.commit.forwarding import Committed, Forwarded
from agentteam.im.commit.relay import join_cluster
from agentteam.im.messages import editing, reactions, sending
from agentteam.services import FORWARDABLE, open_services
from agentteam.settings import Settings
from agentteam.storage import OutcomeUnknown
from agentteam.wire.requests import SendMessage
from testkit.nats import NatsServer
from testkit.waiting import WAIT_SECONDS, eventually
from tests.answers.kit import append, finish, next_delta, start
from tests.support.operating import metric
from tests.support.team import Team, bodies, path_of, refusal

numbers = count()


def forwarded(server, outcome="committed"):
    return metric(server, "forwarded_writes_total", outcome=outcome)


def contend(pair, person, room):
    """Writes on both servers until one forwards. Returns that one, and the preferred writer."""

    def try_each():
        for origin, writer in ((pair.a, pair.b), (pair.b, pair.a)):
            before = forwarded(origin)
            person.on(origin).send(room, f"warm {next(numbers)}")
            if forwarded(origin) > before:
                return origin, writer
        return None

    return eventually(try_each)


def texts(person, room):
    return [m["body"] for m in person.history(room) if not (m["body"] or "").startswith("warm")]


def test_an_answer_streams_through_either_server_to_both(with_bus):
    team = Team(with_bus.a)
    alice, bob = team.add(), team.add()
    room = alice.channel(bob)
    with alice.follow() as here, bob.on(with_bus.b).follow() as there:
        origin, writer = contend(with_bus, alice, room)
        before = forwarded(origin)
        answer = start(alice.on(origin), room, actions=[{"actionId": "ok", "label": "OK"}])
        for device in (here, there):
            device.until_message(answer)
        for offset, server in enumerate([origin, writer] * 3):
            append(alice.on(server), answer, offset, "😀")
            assert next_delta(here)["offset"] == next_delta(there)["offset"] == offset
        assert finish(alice.on(origin), answer)["body"] == "😀" * 6
        chosen = bob.on(origin).post(path_of(answer) + "/actions", actionId="ok")["message"]
        assert chosen["decision"]["memberId"] == bob.id
        assert forwarded(origin) > before


def test_every_kind_of_write_and_refusal_is_the_same_when_forwarded(with_bus):
    team = Team(with_bus.a)
    alice, bob, outsider = team.add(), team.add(), team.add()
    dm = alice.dm(bob)
    origin, writer = contend(with_bus, alice, dm)
    alice, bob, before = alice.on(origin), bob.on(origin), forwarded(origin)
    long = "😀 longer than a bus message " * 200
    message = alice.send(dm, long, clientMessageId="k")
    assert alice.has_unread() is False and bob.has_unread() is True
    again = alice.request("POST", f"/scopes/{dm}/messages", {"body": long, "clientMessageId": "k"})
    assert (again.status_code, again.json()["message"]) == (200, message)
    assert alice.patch(path_of(message), body="edited")["message"]["revision"] == 2
    assert bob.post(path_of(message) + "/reactions", reaction="👍")["reactions"][0]["count"] == 1
    reply = bob.reply(message, "reply")
    assert bob.delete(path_of(reply))["message"]["body"] is None
    bob.post("/read", targets=[{"scopeId": dm, "seq": message["seq"]}])
    assert bob.has_unread() is False
    assert forwarded(origin) == before + 7
    assert refusal(bob.request("PATCH", path_of(message), {"body": "no"})) == (403, "forbidden")
    stranger = outsider.on(origin).request("POST", f"/scopes/{dm}/messages", {"body": "no"})
    assert refusal(stranger) == (404, "not_found")
    assert texts(alice.on(writer), dm) == ["edited"]


@pytest.mark.parametrize("fault", ["freeze writer", "kill writer", "freeze bus", "kill bus"])
def test_a_write_is_stored_once_whatever_fails(with_bus, fault):
    team = Team(with_bus.a)
    alice, bob = team.add(), team.add()
    room, cursor = alice.channel(bob), bob.snapshot()["streamCursor"]
    origin, writer = contend(with_bus, alice, room)
    action, victim = fault.split()[0], writer if "writer" in fault else with_bus.bus
    getattr(victim, action)()
    try:
        alice.on(origin).send(room, "meanwhile")
    finally:
        victim.thaw() if action == "freeze" else victim.start()
    with bob.on(writer).follow(cursor) as device:
        heard = bodies(device.until_message(alice.on(writer).send(room, "after")))
    assert [body for body in heard if not body.startswith("warm")] == ["meanwhile", "after"]
    assert texts(bob.on(origin), room) == ["meanwhile", "after"]


class Scene:
    """Two servers in this process, between which forwarded writes or answers can be held up."""

    async def start(self, stack, server, bus_url, person, room):
        settings = Settings(database_url=server.database_url, admin_token="unused")
        relays, self.held, self.kind_to_hold = {}, [], None
        for _ in range(2):
            store = (await stack.enter_async_context(open_services(settings))).store
            relay = await stack.enter_async_context(join_cluster(store, bus_url, FORWARDABLE))
            store.placement.serve(person.workspace_id)
            relay.node.on_message = self._holding(relay.node.on_message)
            relays[store] = relay
        self.member = await store.q.member_get(id=person.id, workspace_id=person.workspace_id)
        async with asyncio.timeout(WAIT_SECONDS):
            while not any(relay.forwarder.outcomes for relay in relays.values()):
                for store in relays:
                    sent = await sending.send(store, self.member, room, SendMessage("warm"))
        self.message_id = sent.message.id
        self.writer, self.origin = sorted(relays, key=lambda s: bool(relays[s].forwarder.outcomes))
        self.forwarder = relays[self.writer].forwarder

    def _holding(self, receive):
        def hold_or_receive(sender_id, message):
            if type(message) is self.kind_to_hold:
                self.held.append((receive, sender_id, message))
            else:
                receive(sender_id, message)

        return hold_or_receive

    async def until_held(self):
        while not self.held:
            await asyncio.sleep(0.01)

    async def release(self):
        assert self.held
        for receive, *arguments in self.held:
            receive(*arguments)
        while self.forwarder.in_hand:
            await asyncio.sleep(0.01)


@pytest.fixture
def room(alice, bob):
    return alice.channel(bob)


@pytest.fixture
async def scene(server, tmp_path, bob, room, monkeypatch):
    monkeypatch.setattr(forwarding, "CONTENDED_SECONDS", 600)
    monkeypatch.setattr(forwarding, "DEADLINE_SECONDS", 600)  # Only the fence protects.
    async with AsyncExitStack() as stack:
        bus, scene = stack.enter_context(NatsServer(tmp_path)), Scene()
        await scene.start(stack, server, bus.url, bob, room)
        yield scene


async def test_a_write_that_wakes_late_undoes_and_doubles_nothing(scene, bob, room):
    store, target = scene.origin, (room, scene.member, scene.message_id)
    scene.kind_to_hold = Forwarded
    await asyncio.gather(
        store.commit(editing.Edit(*target, "older")),
        store.commit(reactions.SetReaction(*target, "👍", True)),
        sending.send(store, scene.member, room, SendMessage("once")),
    )
    assert len(scene.held) == 3
    await scene.writer.commit(editing.Edit(*target, "newer"))
    await scene.writer.commit(reactions.SetReaction(*target, "👍", False))
    await scene.release()
    assert texts(bob, room) == ["newer", "once"]
    assert not any(message["reactions"] for message in bob.history(room))


async def test_a_write_whose_sender_has_died_expires(scene, bob, room, monkeypatch):
    monkeypatch.setattr(forwarding, "DEADLINE_SECONDS", 0)
    scene.kind_to_hold = Forwarded
    edit = editing.Edit(room, scene.member, scene.message_id, "too late")
    asking = asyncio.create_task(scene.origin.commit(edit))
    await scene.until_held()
    asking.cancel()
    await scene.release()
    assert texts(bob, room) == []


async def test_a_send_whose_answer_is_lost_is_found_stored(scene, bob, room):
    scene.kind_to_hold = Committed
    sent = await sending.send(scene.origin, scene.member, room, SendMessage("once"))
    assert scene.held and sent.is_new
    assert texts(bob, room) == ["once"]


async def test_a_send_that_may_be_stored_is_never_said_to_be_refused(
    scene, alice, bob, room, monkeypatch
):
    monkeypatch.setattr(forwarding, "SILENCE_SECONDS", 600)
    scene.kind_to_hold = Committed
    asking = asyncio.create_task(sending.send(scene.origin, scene.member, room, SendMessage("in")))
    await scene.until_held()
    alice.patch(f"/scopes/{room}", removeMemberIds=[bob.id])
    monkeypatch.setattr(forwarding, "SILENCE_SECONDS", 0.5)
    with pytest.raises(OutcomeUnknown):
        await asking
    assert texts(alice, room) == ["in"]
