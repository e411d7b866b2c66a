"""A delete finds the newest message that still stands, and walks a deleted run only once."""

import random

import pytest

from agentteam.im.messages import newest_undeleted
from agentteam.im.messages.editing import delete_message
from agentteam.services import open_services
from agentteam.settings import Settings
from testkit.databases import run_sql
from tests.support.team import path_of

FLOOD = 20_000


@pytest.fixture
async def im(server):
    async with open_services(Settings(database_url=server.database_url, admin_token="x")) as im:
        yield im


async def delete(im, admin, message):
    """Returns the statements that it ran, each with whether the scope was locked then."""
    ran, is_locked = [], False

    def observe(query, _sql, _seconds):
        nonlocal is_locked
        is_locked = query.name == "ScopeLock" or (is_locked and "Transaction" not in query.name)
        ran.append((query.name, is_locked))

    member = await im.store.q.member_get(id=admin.id, workspace_id=admin.workspace_id)
    im.store.db.observers.append(observe)
    await delete_message(im.store, member, message["scopeId"], message["messageId"])
    im.store.db.observers.remove(observe)
    return ran


def live_tail_of(server, scope_id):
    statement = "SELECT live_seq, live_author_id, live_other_seq FROM scopes WHERE id = %s"
    return run_sql(server.database_url, statement, [scope_id])[0]


async def test_a_deleted_flood_is_walked_once_and_without_the_lock(server, im, team, alice, bob):
    room = team.owner.channel(alice, bob)
    bob.send(room, "before")
    # A flood, as it is left when deleted newest first.
    rows = ",".join(
        f"('{room}', {n}, {n}, '', '{bob.id}', 0, {n - 1}, 0)" for n in range(2, FLOOD + 2)
    )
    columns = (
        "scope_id, seq, id, workspace_id, author_member_id, created_at, prior_seq, prior_other_seq"
    )
    run_sql(server.database_url, f"INSERT INTO scope_messages ({columns}) VALUES {rows}")
    tails = "UPDATE scopes SET latest_seq = %s, live_seq = %s, version = version + 1 WHERE id = %s"
    run_sql(server.database_url, tails, [FLOOD + 1, FLOOD + 1, room])
    later = [alice.send(room, "later") for _ in range(2)]
    reads = []
    for message in (team.owner.send(room, "next"), later[1], None, later[0]):
        ran = await delete(im, team.owner, message or team.owner.send(room, "next"))
        assert ran.count(("MessageListLinks", True)) <= 10
        reads.append(ran.count(("MessageListLinks", False)))
    assert reads[0] >= FLOOD // newest_undeleted.PAGE
    assert reads[1:] == [0, 0, 0]
    assert live_tail_of(server, room) == (1, bob.id, 0)


@pytest.mark.parametrize("seed", range(3))
async def test_shortcuts_never_pass_a_message_that_stands(
    server, im, team, alice, bob, monkeypatch, seed
):
    monkeypatch.setattr(newest_undeleted, "MAX_LOCKED_STEPS", 3)
    monkeypatch.setattr(newest_undeleted, "SHORTCUT_EVERY", 2)
    chance, room = random.Random(seed), team.owner.channel(alice, bob)
    standing, shortcuts = [], 0
    for _ in range(4):
        for _ in range(25):
            author = chance.choices((alice, bob, team.owner), (4, 4, 1))[0]
            standing.append(author.send(room, "text"))
        # One author's go first, which leaves the others' to be walked over.
        purged = chance.choice((alice, bob)).id
        doomed = chance.sample(standing, len(standing) * 4 // 5)
        for message in sorted(doomed, key=lambda m: m["authorMemberId"] != purged):
            shortcuts += ("MessageShortenLinks", False) in await delete(im, team.owner, message)
            standing.remove(message)
            newest = standing[-1]
            others = [m["seq"] for m in standing if m["authorMemberId"] != newest["authorMemberId"]]
            expected = (newest["seq"], newest["authorMemberId"], max(others, default=0))
            assert live_tail_of(server, room) == expected, path_of(message)
    assert shortcuts
