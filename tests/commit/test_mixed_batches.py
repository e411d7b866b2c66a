"""Writes of every kind share a transaction, and each sees those before it."""

import asyncio
import random
from collections import Counter

import pytest

from agentteam.errors import ApiError
from agentteam.im.commit.summaries import LONG_CHARACTERS
from agentteam.im.messages.editing import Edit, delete_message
from agentteam.im.messages.reactions import set_reaction
from agentteam.im.messages.sending import send
from agentteam.im.read_state import MarkRead
from agentteam.im.scopes.manage import leave_scopes
from agentteam.wire.requests import SendMessage
from testkit.databases import run_sql
from tests.support.replica import Replica, sync_to_end
from tests.support.tables import locked
from tests.support.team import path_of


def any_write(chance, store, members, messages):
    member, (scope_id, message_id, author) = chance.choice(members), chance.choice(messages)
    key = f"text {chance.randrange(5)}"
    text = key + chance.choice(["", "", f" <@{members[2].id}>", "%" * LONG_CHARACTERS])
    request = SendMessage(text, chance.choice([None, key]))
    reaction = (store, member, scope_id, message_id, chance.choice("ab"))
    return chance.choice(
        [
            lambda: send(store, member, scope_id, request),
            lambda: send(store, member, scope_id, request, message_id),
            lambda: store.commit(Edit(scope_id, author, message_id, text)),
            lambda: delete_message(store, author, scope_id, message_id),
            lambda: set_reaction(*reaction, on=True),
            lambda: set_reaction(*reaction, on=True),
            lambda: set_reaction(*reaction, on=False),
            lambda: store.commit(MarkRead(scope_id, member, chance.randrange(30), None)),
        ]
    )()


def check_summaries(url, person, scope_id):
    """Whatever a row says of other rows, worked out again from them."""
    history = person.history(scope_id)
    columns = "message_seq, reaction, notify_member_id, activity_seq"
    reactions = run_sql(
        url, f"SELECT {columns} FROM scope_message_reactions WHERE scope_id = %s", [scope_id]
    )
    shown = {(m["seq"], r["reaction"]): r["count"] for m in history for r in m["reactions"]}
    assert shown == Counter(row[:2] for row in reactions)
    columns = "member_id, latest_reaction_seq, effective_from_activity_seq"
    statement = f"SELECT {columns} FROM scope_memberships WHERE scope_id = %s AND state <> 'left'"
    for member_id, newest, since in (joined := run_sql(url, statement, [scope_id])):
        given = max([row[3] for row in reactions if row[2] == member_id], default=0)
        assert newest == given or max(newest, given) < since
    live = [(m["seq"], m["authorMemberId"]) for m in history if not m["deleted"]]
    seq, author = live[-1] if live else (0, "")
    other = max([seq for seq, by in live if by != author], default=0)
    statement = "SELECT live_seq, live_author_id, live_other_seq, member_count FROM scopes"
    summary = (seq, author, other, len(joined))
    assert run_sql(url, statement + " WHERE id = %s", [scope_id]) == [summary]
    for thread in filter(None, (message["thread"] for message in history)):
        assert thread["replyCount"] == check_summaries(url, person, thread["scopeId"])
    return len(live)


@pytest.mark.parametrize("seed", range(4))
async def test_any_mix_leaves_rows_and_events_that_agree(
    seed, server, im, members, alice, bob, carol
):
    chance, store, by_id = random.Random(seed), im.store, {m.id: m for m in members}
    rooms = [alice.channel(bob, carol), alice.dm(bob, carol)]
    replica, cursor = Replica.of(bob), bob.sync_cursor()
    messages = [(room, alice.send(room, "root")["messageId"], members[0]) for room in rooms]
    sizes = []
    store.committer.batch_observers.append(sizes.append)
    for _ in range(8):
        for thread in sorted({scope_id for scope_id, *_ in messages[-6:]} - set(rooms)):
            await leave_scopes(store, chance.choice(members).id, [thread])
        writes = [any_write(chance, store, members, messages[-6:]) for _ in range(30)]
        for outcome in await asyncio.gather(*writes, return_exceptions=True):
            assert isinstance(outcome, ApiError) or not isinstance(outcome, Exception), outcome
            if getattr(outcome, "is_new", False):
                sent = outcome.message
                messages.append((sent.scope_id, sent.id, by_id[sent.author_member_id]))
        for room in rooms:
            check_summaries(server.database_url, alice, room)
    assert max(sizes) > 15
    assert len({message_id for _, message_id, _ in messages}) == len(messages) > 10
    for page in sync_to_end(bob, cursor):
        replica.apply_sync(page)
    replica.require_equal(bob.snapshot())


WRITES = {
    "edit": (2, lambda store, author, room, root, n: store.commit(Edit(room, author, root, n))),
    "reply": (
        2,
        lambda store, author, room, root, n: send(store, author, room, SendMessage(n), root),
    ),
    "reaction": (3, lambda store, *target: set_reaction(store, *target, on=True)),
    "read mark": (2, lambda store, by, room, _, n: store.commit(MarkRead(room, by, int(n), None))),
}


@pytest.mark.parametrize("kind", WRITES)
async def test_twenty_writes_take_the_round_trips_of_one(kind, im, wire, members, alice, bob):
    trips, write = WRITES[kind]
    roots = [alice.send(alice.channel(bob), "root") for _ in range(20)]
    for root in roots * 2:
        bob.send(root["scopeId"], "unread")
    for turn in "123":
        wire.sent.clear()
        await asyncio.gather(
            *[write(im.store, members[0], r["scopeId"], r["messageId"], turn) for r in roots]
        )
    assert len(wire.sent) == trips


async def test_a_stuck_membership_holds_up_no_sender(server, im, members, alice, bob):
    room, (author, reactor, _) = alice.channel(bob), members
    root = alice.send(room, "root")
    with locked(server.database_url, "scope_memberships", member_id=alice.id, scope_id=room):
        stuck = asyncio.gather(
            im.store.commit(MarkRead(room, author, 1, None)),
            set_reaction(im.store, reactor, room, root["messageId"], "ok", on=True),
        )
        for seq in range(2, 6):
            assert (await send(im.store, reactor, room, SendMessage("on"))).message.seq == seq
        assert not stuck.done()
    await stuck
    assert alice.get(path_of(root))["message"]["reactions"] == [{"reaction": "ok", "count": 1}]
