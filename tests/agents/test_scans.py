"""Scans of the outbox start past its deleted rows, and still find a row that lands late."""

import asyncio
import json
import random
import re
from contextlib import asynccontextmanager

import pytest

from agentteam.agents import daemon, scan_start, sweeping
from agentteam.agents.lease import Lease
from agentteam.agents.scan_start import MARGIN_MS, ScanStart
from agentteam.clock import now_ms
from agentteam.cluster.messages import HintsLost
from agentteam.im.commit import row_set
from agentteam.im.messages import sending
from agentteam.services import open_services
from agentteam.settings import Settings
from agentteam.wire.requests import SendMessage
from agentteam.wire.responses import ANSWER_BYTES
from testkit.waiting import WAIT_SECONDS
from tests.agents.kit import Machine

HOUR_MS = 3_600_000


def services_of(server):
    """With no heartbeat and no bus, so it hears only of its own writes."""
    return open_services(Settings(database_url=server.database_url, admin_token="unused"))


def watch_bounds(im):
    """A list that gets each scan of the outbox, as its name and its lower bound."""
    scans = []

    def observe(query, sql, _):
        if query.name.startswith("Outbox") and "LIMIT" in str(sql):
            bound = re.search(r"created_at >= (-?\d+)", str(sql))
            scans.append((query.name, int(bound[1]) if bound else 0))

    im.store.db.observers.append(observe)
    return scans


async def send_at(im, monkeypatch, clock_error_ms, person, scope_id, body):
    author = await im.store.q.member_get(id=person.id, workspace_id=person.workspace_id)
    with monkeypatch.context() as patch:
        patch.setattr(row_set, "now_ms", lambda: now_ms() + clock_error_ms)
        await sending.send(im.store, author, scope_id, SendMessage(body))


@asynccontextmanager
async def connected(im, machine, *, acks=True):
    """A function that waits for the next delivery's text."""
    frames = asyncio.Queue()
    row = await im.store.q.machine_get(id=machine.id, workspace_id=machine.admin.workspace_id)
    connection = daemon.Daemon(
        im.store, await Lease.claim(im.store, row), "token", "1.0.0", frames.put
    )

    async def next_text():
        frame = json.loads(await asyncio.wait_for(frames.get(), WAIT_SECONDS))
        if acks:
            await connection.receive(json.dumps({"kind": "ack", "deliveryId": frame["deliveryId"]}))
        return frame["message"]["body"]

    with im.agents.track(connection):
        task = asyncio.create_task(connection.deliver_forever())
        try:
            yield next_text
        finally:
            task.cancel()
            await asyncio.wait([task])


@pytest.mark.parametrize("found_by", ["its hint", "a suspected loss", "the full scan"])
async def test_reads_start_near_the_present_and_a_late_row_is_delivered(
    server, alice, machine, bot, monkeypatch, found_by
):
    monkeypatch.setattr(scan_start, "FULL_SCAN_AFTER_LOSS_SECONDS", 0)
    monkeypatch.setattr(scan_start, "FULL_SCAN_SECONDS", 3_600)
    monkeypatch.setattr(daemon, "POLL_SECONDS", 0.05)
    dm, quiet = alice.dm(bot), alice.channel(bot)
    async with services_of(server) as im, services_of(server) as other:
        await send_at(im, monkeypatch, -HOUR_MS, alice, dm, "waiting")
        scans, began = watch_bounds(im), now_ms()
        # One that is never acked must not hold the start back.
        async with connected(im, machine, acks=False) as next_text:
            assert await next_text() == "waiting"
            for writer, text in ((im, "hinted"), (other, "polled"), (im, "hinted again")):
                await send_at(writer, monkeypatch, 0, alice, dm, text)
                assert await next_text() == text
            first, *later = [bound for _, bound in scans]
            assert first == 0 and min(later) >= began - MARGIN_MS

            writer = im if found_by == "its hint" else other
            await send_at(writer, monkeypatch, -2 * HOUR_MS, alice, quiet, f"<@{bot.id}>")
            if found_by == "a suspected loss":
                im.store.hints.deliver([HintsLost()])
            elif found_by == "the full scan":
                monkeypatch.setattr(scan_start, "FULL_SCAN_SECONDS", 0.2)
            assert await next_text() == f"<@{bot.id}>"

            # That server's next rows need no hint, so they keep their place in their scope.
            monkeypatch.setattr(scan_start, "FULL_SCAN_SECONDS", 3_600)
            await send_at(other, monkeypatch, -2 * HOUR_MS, alice, quiet, f"first <@{bot.id}>")
            await send_at(im, monkeypatch, 0, alice, quiet, f"second <@{bot.id}>")
            assert [(await next_text()).split()[0] for _ in "12"] == ["first", "second"]


@pytest.mark.parametrize("seed", range(20))
def test_every_row_is_read_in_time_whatever_is_late_or_lost(seed):
    """Ten minutes of reads, a second apart, against rows with random lateness."""
    chance, start, unsent = random.Random(seed), ScanStart(), {}
    page, hints_lost = chance.choice([3, 100]), chance.choice([0, 0.5, 1])
    for second in range(600):
        now = 10 * HOUR_MS + second * 1_000
        for _ in range(chance.choice([0, 0, 1, 5])):
            lateness = chance.randrange(MARGIN_MS if chance.random() < 0.97 else HOUR_MS)
            is_hinted = chance.random() >= hints_lost
            if is_hinted:
                start.hint(now - lateness)
            unsent[now - lateness] = (second, is_hinted or lateness < MARGIN_MS)
        has_more = True
        while has_more:
            since = start.begin(second)
            found = sorted(time for time in unsent if time >= since)
            has_more = len(found) > page
            start.finish(second, now, found[:page], has_more)
            for time in found[:page]:
                del unsent[time]
        for landed, is_due_at_once in unsent.values():
            assert not is_due_at_once and second - landed < scan_start.FULL_SCAN_SECONDS


async def test_sweeps_start_at_the_oldest_known_row(server, team, alice, machine, bot, monkeypatch):
    monkeypatch.setattr(sweeping, "MAX_BACKLOG", 4)
    monkeypatch.setattr(sweeping, "SWEEP_PAGE", 2)
    dm, unheard_of = alice.dm(bot), Machine(team.owner)
    async with services_of(server) as im, services_of(server) as other:
        sweeper, began = im.agents.sweeper, now_ms() - HOUR_MS
        for number in range(10):
            await send_at(im, monkeypatch, number * 60_000 - HOUR_MS, alice, dm, str(number))
        stale = alice.dm(unheard_of.agent())
        await send_at(other, monkeypatch, -sweeping.KEEP_MS - HOUR_MS, alice, stale, "expired")
        scans = watch_bounds(im)
        await sweeper.sweep_known()
        assert sweeper.dropped == 6 and min(bound for _, bound in scans) >= began
        deletes = [bound for name, bound in scans if name == "OutboxDeleteBetween"]
        assert len(set(deletes)) == 3  # No page steps over the one before it.
        async with connected(im, machine) as next_text:
            assert [await next_text() for _ in range(4)] == list("6789")
            while await im.store.q.outbox_list_oldest(machine_id=machine.id, since=0, limit=1):
                await asyncio.sleep(0.02)
        for statements in (1, 0):  # It finds the machine empty, and then forgets it.
            scans.clear()
            await sweeper.sweep_known()
            assert len(scans) == statements
        monkeypatch.setattr(sweeping, "MAX_BACKLOG", 10_000)
        await sweeper.sweep_all()
        assert not await im.store.q.outbox_list_oldest(machine_id=unheard_of.id, since=0, limit=1)


async def test_long_messages_are_loaded_a_few_at_a_time(server, alice, machine, bot, monkeypatch):
    dm, body, loaded = alice.dm(bot), "😀" * 39_990, []
    for number in range(30):
        alice.send(dm, f"{number} {body}")
    async with services_of(server) as im:
        prepare = daemon.outbox.prepare

        async def counting(*arguments):
            result = await prepare(*arguments)
            loaded.append(sum(len(delivery.message.body.encode()) for _, delivery in result[1]))
            return result

        monkeypatch.setattr(daemon.outbox, "prepare", counting)
        monkeypatch.setattr(daemon, "POLL_SECONDS", 3_600)
        async with connected(im, machine, acks=False) as next_text:
            assert [int((await next_text()).split()[0]) for _ in range(30)] == list(range(30))
    assert max(loaded) <= ANSWER_BYTES
