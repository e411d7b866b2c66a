"""The red dot from memory: equal to the tables, free of SQL when warm, and bounded."""

import gc
from collections import Counter
from random import Random

import pytest

from agentteam.im import read_state, unread
from agentteam.im.messages import sending
from agentteam.im.scopes.manage import create_scope
from agentteam.im.workspaces import find_member
from agentteam.services import open_services
from agentteam.settings import Settings
from agentteam.wire.requests import CreateScope, SendMessage
from testkit.databases import run_sql
from tests.model.test_machine import Machine

# From the messages and reactions themselves, using none of the summaries that the server keeps.
MEMBERS_WITH_UNREAD = """
SELECT DISTINCT m.member_id
FROM scopes s
JOIN scope_memberships m ON m.scope_id = s.id AND m.state <> 'left'
JOIN scopes root ON root.id = COALESCE(s.parent_scope_id, s.id) AND NOT root.archived
JOIN scope_memberships stay
  ON stay.scope_id = root.id AND stay.member_id = m.member_id AND stay.state = 'joined'
LEFT JOIN scope_notification_settings silence
  ON silence.member_id = m.member_id AND silence.scope_id IN (s.id, root.id)
  AND silence.mode IN ('mute', 'no-wake')
LEFT JOIN scope_notification_settings quiet
  ON quiet.member_id = m.member_id AND quiet.scope_id IN (s.id, root.id) AND quiet.mode = 'quiet'
JOIN workspace_members member ON member.id = m.member_id
LEFT JOIN scope_messages message ON message.scope_id = s.id AND message.body IS NOT NULL
LEFT JOIN scope_message_reactions r ON r.scope_id = s.id AND r.message_seq = message.seq
WHERE s.workspace_id = %s AND silence.mode IS NULL
  AND (s.id = root.id OR m.parent_epoch = GREATEST(
    stay.effective_from_seq + stay.effective_from_activity_seq - 2,
    root.restored_seq + root.restored_activity_seq))
  AND (
    (message.author_member_id <> m.member_id
      AND message.seq > m.last_read_seq AND message.seq >= m.effective_from_seq
      AND (quiet.mode IS NULL OR INSTR(message.body, CONCAT(' <@', m.member_id))
        OR (member.kind = 'human' AND INSTR(message.body, ' <@channel>'))))
    OR (quiet.mode IS NULL AND message.author_member_id = m.member_id AND r.member_id <> m.member_id
      AND r.activity_seq > m.last_read_activity_seq
      AND r.activity_seq >= m.effective_from_activity_seq))
"""
STEPS = (
    *("send", "reply", "react", "unreact", "move_member", "describe", "set_notification"),
    *("delete", "delete", "read", "read_all", "read_all", "read_all"),
)


@pytest.mark.parametrize("seed", range(2))
def test_the_red_dot_equals_the_policy_filtered_query(swept_server, seed):
    chance, machine, seen = Random(seed), Machine(swept_server), Counter()
    machine.start(chance=chance)
    for device in machine.devices:
        device.disconnect()
    workspace_id = machine.team.owner.workspace_id
    for _ in range(100):
        getattr(machine, chance.choice(STEPS))(chance=chance)
        lit = {
            key
            for (key,) in run_sql(swept_server.database_url, MEMBERS_WITH_UNREAD, [workspace_id])
        }
        assert lit == {key for key, person in machine.people.items() if person.has_unread()}
        seen.update(key in lit for key in machine.people)
    assert min(seen[True], seen[False]) > 40, "the history tells too little"


@pytest.fixture
async def im(swept_server, monkeypatch):
    """The services in this process, with room for 60 memberships less 10 for each member."""
    monkeypatch.setattr(unread, "MAX_MEMBERSHIPS", 60)
    settings = Settings(database_url=swept_server.database_url, admin_token="unused")
    async with open_services(settings) as services:
        yield services


def alive(kind):
    gc.collect()
    return sum(type(thing) is kind for thing in gc.get_objects())


async def has_unread(im, person):
    return await im.unread.has_unread(await find_member(im.store.q, person.workspace_id, person.id))


async def test_a_warm_red_dot_runs_no_statement(im, alice, bob):
    room = alice.channel(bob)
    author = await find_member(im.store.q, alice.workspace_id, alice.id)
    reader = await find_member(im.store.q, bob.workspace_id, bob.id)
    statements = []
    im.store.db.observers.append(lambda *statement: statements.append(statement))
    assert await im.unread.has_unread(reader) is False
    assert statements
    await sending.send(im.store, author, room, SendMessage("hello"))
    statements.clear()
    assert await im.unread.has_unread(reader) is True
    assert statements == []


@pytest.mark.parametrize("page", [1, 3, 1_000])
async def test_read_all_loads_only_the_scopes_that_are_behind(im, alice, bob, page, monkeypatch):
    monkeypatch.setattr(read_state, "SCOPES_PER_COMPARISON", page)
    rooms = [alice.channel(bob) for _ in range(8)]
    own = bob.send(rooms[0], "mine")
    bob.post("/read-all")
    alice.post(f"/scopes/{rooms[0]}/messages/{own['messageId']}/reactions", reaction="ok")
    for room in rooms[1:5]:
        alice.send(room, "news")
    bob.patch(f"/scopes/{rooms[4]}", removeMemberIds=[bob.id])
    root = bob.send(rooms[3], "a root")
    thread = alice.reply(root, "a reply")["scopeId"]

    async def behind():
        return [
            key async for found in read_state.accesses_behind(im.store, bob.id) for key in found
        ]

    assert sorted(await behind()) == sorted([*rooms[:4], thread])
    await read_state.mark_all_read(
        im.store, await find_member(im.store.q, bob.workspace_id, bob.id)
    )
    assert await behind() == []


async def test_those_who_asked_longest_ago_are_forgotten_and_recovered(im, team, alice):
    readers, scopes = alive(unread._MemberUnread), alive(unread._SharedScope)
    people = [team.add() for _ in range(12)]
    for person in people:
        alice.send(alice.dm(person), "hello")
        assert await has_unread(im, person)
    assert [im.unread.is_warm(person.id) for person in people] == [False] * 7 + [True] * 5
    assert (alive(unread._MemberUnread), alive(unread._SharedScope)) == (readers + 5, scopes + 5)
    assert await has_unread(im, people[0])


async def test_scopes_joined_while_warm_count_against_the_bound(im, team, alice):
    creator = await find_member(im.store.q, alice.workspace_id, alice.id)
    people = [team.add() for _ in range(5)]
    member_ids = [person.id for person in people]
    for person in people:
        await has_unread(im, person)
    for _ in range(10):
        await create_scope(im.store, creator, CreateScope("channel", "new", member_ids=member_ids))
    assert 0 < sum(map(im.unread.is_warm, member_ids)) <= 60 // (10 + 10)
