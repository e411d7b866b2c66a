"""Purges that race with everything else, and on another server than the reader's."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

import pytest

from agentteam.agents import outbox, reading
from agentteam.errors import NotFound
from agentteam.im.conversations import Listing, load_page
from agentteam.im.events.replay import read_events
from agentteam.im.messages.history import read_history
from agentteam.im.messages.threads import read_thread
from agentteam.search.backlog import read_backlogs
from agentteam.services import open_services
from agentteam.settings import Settings
from agentteam.storage import rows
from agentteam.wire.agents import AgentHistoryQuery
from agentteam.wire.requests import HistoryQuery, PageQuery
from agentteam.wire.search import SearchQuery
from tests.agents.kit import Machine
from tests.support.replica import Replica, follow_until_equal, sync_to_end, view_of
from tests.support.retention import moment, purge, time_of
from tests.support.team import message_in, path_of

READS = ("ScopeList", "MessageList", "Activity", "MentionList", "SearchMessage", "OutboxListOldest")
"""The statements whose answers a purge can outdate."""
SEED = 23
WRITES = 60


class Scene:
    """A channel in which three messages are about to be purged, and two stay."""

    def __init__(self, im, member, author, reader, agent):
        self.im, self.store, self.member = im, im.store, member
        self.author, self.reader, self.agent = author, reader, agent
        self.room = author.channel(reader, agent)

    def fill(self):
        author, named = self.author, f"<@{self.reader.id}> <@{self.agent.id}>"
        self.root = author.send(self.room, f"word old {named}")
        author.reply(self.root, "word old")
        old = author.send(self.room, f"word old {named}")
        author.patch(path_of(old), body="word old, edited")
        author.send(self.room, "word old")
        self.before = moment()
        author.post(path_of(old) + "/reactions", reaction="👍")
        author.send(self.room, f"word young {named}")
        author.send(self.room, "word younger")

    async def history(self):
        page = await read_history(self.store, self.member, self.room, HistoryQuery(after_seq=0))
        return [message.body for message in page.messages]

    async def snapshot(self):
        listing = Listing([await self.store.visible(self.member, self.room)], {}, None)
        page = await load_page(self.store.q, listing, 30, is_person=True)
        return [message.body for message in page.messages[self.room]]

    async def replay(self):
        """In pages that begin and end inside a stretch of the log."""
        after, created = self.start, {}
        while after < self.stream.head:
            found, batches = await read_events(self.store, self.stream, after, 8, 10**6)
            after = found[-1].last
            for event in (event.body for batch in batches for event in batch.events if event):
                if event.type == "message.created" and event.scope_id == self.room:
                    created[event.event_id] = event.payload.message
        # An id ends with the event's place in the log, which no purge may shift.
        assert [key.rpartition("_")[2] for key in created][-2:] == ["8", "9"]
        return [message.body for message in created.values()]

    async def agent_history(self):
        query = AgentHistoryQuery(scope_id=self.room, after_activity_seq=0)
        page = await reading.read_history(self.store, self.member, query)
        assert all(each.message is None or each.message.message_id for each in page.activities)
        return [message.body for message in page.messages]

    async def search(self):
        page = await self.im.search.find(self.member, SearchQuery(q="word", scope_id=self.room))
        return [result.message.body for result in reversed(page.results)]

    async def loops(self):
        """What runs in the background, or shows only some messages, must at least not fail."""
        store, room = self.store, self.room
        scopes = await store.scopes.read(store.q, [room])
        await read_backlogs(store.q, [rows.SearchProgress(room, room, 0, 0, 0)], scopes, 99, {})
        waiting = await store.q.outbox_list_oldest(machine_id=self.machine_id, since=0, limit=99)
        _, deliveries = await outbox.prepare(store, waiting)
        mentions = await self.im.mentions.page(self.member, PageQuery())
        shown = [each.message for each in (*mentions.results, *(d for _, d in deliveries))]
        assert all(message.body for message in shown)
        with suppress(NotFound):
            await read_thread(store, self.member, room, self.root["messageId"], HistoryQuery())


@pytest.mark.parametrize(
    "reader", ["history", "snapshot", "replay", "agent_history", "search", "loops"]
)
async def test_a_purge_between_any_two_statements_of_a_read(team, alice, bob, reader):
    box = Machine(team.owner)
    agent = box.agent()
    settings = Settings(database_url=team.server.database_url, admin_token="unused")
    async with open_services(settings) as im:
        member = await im.store.q.member_get(id=bob.id, workspace_id=bob.workspace_id)

        async def read(purged_after):
            """Returns whether the read ran that many statements."""
            scene, statements = Scene(im, member, team.owner, bob, agent), itertools.count(1)

            def purge_in_turn(query, *_):
                if query.name.startswith(READS) and next(statements) == purged_after:
                    purge(team.owner, scene.before, scene.room)

            with im.streams.hold(member) as scene.stream:
                await im.streams.scan(scene.stream)
                scene.start, scene.machine_id = scene.stream.head, box.id
                scene.fill()
                await im.streams.scan(scene.stream)
                im.store.db.observers.append(purge_in_turn)
                bodies = await getattr(scene, reader)()
                im.store.db.observers.remove(purge_in_turn)
            if reader != "loops":
                assert all(bodies) and [b.split()[1] for b in bodies[-2:]] == ["young", "younger"]
            team.owner.patch(f"/scopes/{scene.room}", archived=True)
            return next(statements) > purged_after

        for purged_after in itertools.count(1):
            if not await read(purged_after):
                break
        assert purged_after > 2, "the read was never interrupted"


def write_at_random(person, room, chance):
    """Returns the messages that were confirmed in the channel itself."""
    sent = [person.send(room, "first")]
    for number in range(WRITES):
        target = path_of(chance.choice(sent[-6:]))
        method, where, body = chance.choice(
            [
                *[("POST", f"/scopes/{room}/messages", {"body": f"send {number}"})] * 3,
                ("POST", target + "/thread", {"body": f"reply {number}"}),
                ("POST", target + "/reactions", {"reaction": chance.choice("👍🎉")}),
                ("PATCH", target, {"body": f"edit {number}"}),
                ("DELETE", target, None),
            ]
        )
        response = person.request(method, where, body)
        assert response.status_code in (200, 201, 404, 409), response.text
        if where.endswith("/messages"):
            sent.append(response.json()["message"])
    return sent


def test_purges_among_sends_replays_and_syncs_lose_nothing_that_stays(team, alice, bob, carol):
    room = alice.channel(bob, carol)
    start, cursor = carol.snapshot(), carol.sync_cursor()
    live, synced = carol.follow(start["streamCursor"]), []

    def until_written(work):
        while not all(writer.done() for writer in writers):
            work()

    def replay():
        with carol.follow(start["streamCursor"]) as device:
            events = device.until_message(marker := carol.send(quiet, "marker"))
        seqs = [message_in(e)["seq"] for e in events if is_created_in(room, e)]
        assert seqs == sorted(set(seqs)), marker

    def sync():
        synced.extend(sync_to_end(carol, synced[-1]["cursor"] if synced else cursor, limit=7))

    quiet = carol.channel()
    cutoffs = [0]

    def purge_older():
        cutoffs.append(moment())
        purge(team.owner, cutoffs[-2])

    with live, ThreadPoolExecutor(5) as pool:
        writers = [
            pool.submit(write_at_random, person, room, Random(SEED + number))
            for number, person in enumerate((alice, bob))
        ]
        for other in [pool.submit(until_written, work) for work in (purge_older, replay, sync)]:
            other.result()
        sent = [message for writer in writers for message in writer.result()]
        before = max(*cutoffs[:-1], sorted(map(time_of, sent))[len(sent) // 2], 0)
        purge(team.owner, before)
        sync()

        kept = sorted(message["seq"] for message in sent if time_of(message) >= before)
        assert [message["seq"] for message in carol.history(room)] == kept
        now = carol.snapshot()
        follow_until_equal(Replica.of(carol, start), live, now)
    with carol.follow(start["streamCursor"]) as device:
        follow_until_equal(Replica.of(carol, start), device, now)
    replica = Replica.of(carol, start)
    for page in synced:
        replica.apply_sync(page)
    assert replica.view() == view_of(now)


def is_created_in(scope_id, event):
    return event["type"] == "message.created" and event["scopeId"] == scope_id
