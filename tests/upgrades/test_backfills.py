import asyncio

import pytest

from agentteam import backfills
from agentteam.backfills import Backfill, Backfills, is_finished
from agentteam.storage import Database, DatabaseAddress, migrate


@pytest.fixture
async def q(database_url):
    address = DatabaseAddress.parse(database_url)
    migrate(address)
    db = Database(address)
    await db.open()
    yield db.q
    await db.close()


class Counting:
    """A backfill of five batches."""

    def __init__(self):
        self.batches, self.before_batch = [], None

    async def run_batch(self, after):
        if hook := self.before_batch:
            self.before_batch = None
            await hook()
        self.batches.append(number := int(after or 0) + 1)
        return str(number) if number < 5 else None

    def on(self, q):
        return Backfills(q, [Backfill("counting", 2, self.run_batch)])


async def finish(q, server):
    async with asyncio.timeout(30):
        while await server.advance() or not await is_finished(q, "counting"):
            pass


async def beat(q, number, *, schema_version=1, stopped=False):
    await q.server_beat(
        id="srv_other",
        beat=number,
        hints_published=0,
        stopped=stopped,
        schema_version=schema_version,
    )


async def test_racing_servers_run_each_batch_once(q):
    work = Counting()
    await beat(q, 1, schema_version=2)
    await asyncio.gather(*(finish(q, work.on(q)) for _ in range(4)))
    await finish(q, work.on(q))
    assert work.batches == [1, 2, 3, 4, 5]


async def test_another_server_resumes_after_a_crash(q, monkeypatch):
    monkeypatch.setattr(backfills, "LEASE_MS", 300)
    work = Counting()
    first = work.on(q)
    while len(work.batches) < 2:
        await first.advance()

    async def crash():
        raise KeyError

    work.before_batch = crash
    with pytest.raises(KeyError):
        await first.advance()
    await finish(q, work.on(q))
    assert work.batches == [1, 2, 3, 4, 5]


async def test_it_waits_for_an_older_server_and_then_starts_again(q):
    work = Counting()
    server = work.on(q)
    await finish(q, server)
    for number in (1, 2):
        await beat(q, number)
        assert not await server.advance()
        assert server.unfinished == {"counting"}
    await beat(q, 3, stopped=True)
    await finish(q, server)
    assert work.batches == [1, 2, 3, 4, 5] * 2


async def test_a_batch_in_flight_does_not_undo_a_restart(q):
    work = Counting()
    server = work.on(q)
    while len(work.batches) < 4:
        await server.advance()

    async def restart():
        await q.backfill_restart(lease_ends_at=0, name="counting")

    work.before_batch = restart
    await finish(q, server)
    assert work.batches == [1, 2, 3, 4, 5] * 2
