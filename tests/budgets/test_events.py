"""Sync, replay and live pushes take long events a few at a time, and lose none."""

import random

import pytest

from agentteam.im.events import sequencer
from agentteam.im.events.rendering import render
from agentteam.im.events.replay import read_events, read_rows
from agentteam.services import open_services
from agentteam.settings import Settings
from tests.agents.kit import Machine
from tests.api.helpers import add, in_bulk, many_channels, remove, replayed, so_far, synced
from tests.budgets.kit import ESCAPES, fitting, flood, seqs
from tests.support.team import path_of


def sync_pages(person, cursor):
    pages = [{"cursor": cursor, "hasMore": True}]
    while pages[-1]["hasMore"]:
        path = "/api/v1/messages/sync"
        pages.append(fitting(person, path, cursor=pages[-1]["cursor"], limit=1000))
    return pages[1:]


def test_sync_is_cut_by_bytes_and_says_how_far_it_got(alice, bob):
    scope, cursor = alice.channel(bob), bob.sync_cursor()
    cursor = sync_pages(bob, cursor)[-1]["cursor"]
    flood(alice, scope, 30)
    pages = sync_pages(bob, cursor)
    parts = [part for page in pages for part in page["scopes"]]
    assert [(part["nextSeq"], part["hasMore"]) for part in parts] == [
        (12, True),
        (24, True),
        (30, False),
    ]
    assert seqs(synced(pages)) == list(range(1, 31))
    assert synced(sync_pages(bob, cursor)) == synced(pages)


def test_edits_and_listings_that_carry_long_messages_are_cut_too(alice, bob):
    scopes = many_channels(alice, 15, bob)
    sent = [alice.send(scope, "short") for scope in scopes]
    cursor, stream_cursor = bob.sync_cursor(), bob.snapshot()["streamCursor"]
    for message in sent:
        alice.patch(path_of(message), body=ESCAPES)
        bob.patch(f"/conversations/cnv{message['scopeId'][3:]}", pinned=True)
    events = sorted(synced(sync_pages(bob, cursor), "activities"), key=lambda e: e["eventSeq"])
    carried = [
        e["payload"].get("message") or e["payload"]["conversation"]["lastMessage"] for e in events
    ]
    assert sorted(m["scopeId"] for m in carried if m["body"] == ESCAPES) == sorted(scopes * 2)
    assert [e["eventId"] for e in replayed(bob, stream_cursor)] == [e["eventId"] for e in events]


def test_an_agents_history_shares_its_bytes_with_the_activities(team, alice):
    bot = (machine := Machine(team.owner)).agent()
    scope = alice.channel(bot)
    flood(alice, scope, 15)
    first = alice.get(f"/scopes/{scope}/messages", afterSeq=0, limit=1)["messages"][0]
    in_bulk(alice, "POST", path_of(first) + "/reactions", [{"reaction": f"{n}"} for n in range(20)])
    query, messages, activities = (
        {"scopeId": scope, "after_seq": 0, "after_activity_seq": 0},
        [],
        [],
    )
    with machine.daemon():
        page = {"hasMore": True}
        while page["hasMore"] or page["hasMoreActivities"]:
            page = fitting(bot, "/agent-runtime/history", **query)
            messages, activities = messages + page["messages"], activities + page["activities"]
            query |= {"after_seq": len(messages), "after_activity_seq": page["nextActivitySeq"]}
    assert seqs(messages) == list(range(1, 16))
    assert [activity["activitySeq"] for activity in activities] == list(range(1, 22))


def test_a_round_too_large_to_push_reaches_every_socket_in_order(alice, bob, carol):
    scope, count = alice.channel(bob, carol), 2 * sequencer.MAX_PUSH_BYTES // 240_000
    with bob.follow() as one, carol.follow(batch=True) as other:
        in_bulk(alice, "POST", f"/scopes/{scope}/messages", [{"body": ESCAPES}] * count, count)
        for person, device in ((bob, one), (carol, other)):
            assert [e["entitySeq"] for e in so_far(person, device)] == list(range(1, count + 1))


@pytest.mark.parametrize("seed", range(3))
async def test_any_budget_gives_the_same_events(server, alice, bob, seed):
    dice, scopes, sent = random.Random(seed), [alice.channel(bob) for _ in range(3)], []
    settings = Settings(database_url=server.database_url, admin_token="unused")
    async with open_services(settings) as im:
        store = im.store
        member = await store.q.member_get(id=bob.id, workspace_id=bob.workspace_id)
        with im.streams.hold(member) as stream:
            for step in range(60):
                scope, body = dice.choice(scopes), "x" * dice.choice([1, 500, 3_000])
                if not sent or (roll := dice.random()) < 0.5:
                    sent.append(alice.send(scope, body))
                elif roll < 0.65:
                    alice.patch(path_of(dice.choice(sent)), body=body)
                elif roll < 0.8:
                    alice.post(path_of(dice.choice(sent)) + "/reactions", reaction=f"{step}")
                elif roll < 0.9:
                    alice.patch(f"/scopes/{scope}", topic=f"{step}")
                elif roll < 0.97:
                    bob.patch(f"/conversations/cnv{scope[3:]}", pinned=step % 2 == 0)
                else:
                    remove(alice, scope, bob), add(alice, scope, bob)
                if step % 7 == 3:
                    await im.streams.scan(stream)
            work = [(stream, row) for row in await read_rows(store.q, stream, 0, 1_000)]
            whole = [event for run in await render(store, work) for event in run.events]
            for budget in (1, 2_000, 9_000):
                events = []
                while len(events) < stream.head:
                    found, runs = await read_events(store, stream, len(events), 1_000, budget)
                    assert [(r.first, r.last) for r in found] == [(r.first, r.last) for r in runs]
                    page = [event for run in runs for event in run.events]
                    sizes = [event.size for event in page if event]
                    assert sum(sizes) <= budget or len(sizes) == 1
                    events += page
                assert events == whole
                # As in a live round, where each row is kept as far as it got.
                for (_, row), run in zip(
                    work, await render(store, work, None, budget), strict=True
                ):
                    assert run.events == whole[row.first - 1 : run.last]
                    assert run.size == sum(event.size for event in run.events if event)
