import asyncio

import pytest

from agentteam import backfills
from agentteam.erasure import jobs, runner
from agentteam.erasure.runner import Eraser, NotYet, Stage
from agentteam.storage import Database, DatabaseAddress, migrate
from testkit.databases import run_sql, throwaway_database

BATCHES = ["a1", "a2", "a3", "b1", "b2", "b3"]


@pytest.fixture(scope="module")
def migrated_url(database_server_url):
    with throwaway_database(database_server_url) as url:
        migrate(DatabaseAddress.parse(url))
        yield url


@pytest.fixture
async def q(migrated_url):
    for table in ("erasures", "servers"):
        run_sql(migrated_url, f"DELETE FROM {table}")
    db = Database(DatabaseAddress.parse(migrated_url))
    await db.open()
    await jobs.start(db.q, "user", "usr_a", requested_by="operator")
    yield db.q
    await db.close()


class Counting:
    """Two stages of three batches. `failures` says what to raise, once, in place of a batch."""

    def __init__(self, **failures):
        self.batches, self.failures = [], failures

    def stage(self, name):
        async def run_batch(job):
            number = int(job.after or 0) + 1
            if failure := self.failures.pop(f"{name}{number}", None):
                raise failure
            self.batches.append(f"{name}{number}")
            job.counts["things"] += 1
            return str(number) if number < 3 else None

        return Stage(name, run_batch)

    def on(self, q, names="ab"):
        return Eraser(q, {"user": [self.stage(name) for name in names]})


async def finish(q, eraser):
    async with asyncio.timeout(30):
        while await q.erasure_list_unfinished(after_id="", limit=1):
            await eraser.advance()
    return await jobs.describe(q, "usr_a")


async def test_racing_servers_run_each_batch_once(q):
    work = Counting(b2=NotYet(0.01))
    assert not await jobs.start(q, "user", "usr_a", requested_by="operator")
    [done, *_] = await asyncio.gather(*(finish(q, work.on(q)) for _ in range(3)))
    assert work.batches == BATCHES
    assert (done.state, done.stage, done.counts) == ("done", None, {"things": 6})


@pytest.mark.parametrize("batch", ["a1", "a3", "b1"])
async def test_another_server_resumes_after_a_crash(q, monkeypatch, batch):
    monkeypatch.setattr(backfills, "LEASE_MS", 50)
    work = Counting(**{batch: KeyError()})
    with pytest.raises(KeyError):
        await finish(q, work.on(q))
    await finish(q, work.on(q))
    assert work.batches == BATCHES


async def test_a_job_that_waits_holds_up_no_other(q, monkeypatch):
    monkeypatch.setattr(runner, "JOBS_AT_ONCE", 1)
    await jobs.start(q, "user", "usr_b", requested_by="operator")
    eraser = Counting(a1=NotYet(3_600)).on(q)
    for _ in range(3 * len(BATCHES)):
        await eraser.advance()
    assert await q.erasure_list_unfinished(after_id="", limit=2) == ["usr_a"]


async def test_it_starts_again_at_a_stage_that_it_does_not_know(q):
    await Counting().on(q, "xy").advance()
    await finish(q, (work := Counting()).on(q))
    assert work.batches == BATCHES


async def test_it_waits_for_an_older_server_to_stop(q):
    work = Counting()
    for stopped in (False, True):
        await q.server_beat(
            id="srv_old", beat=1, hints_published=0, stopped=stopped, schema_version=1
        )
        assert await work.on(q).advance() == stopped
    assert work.batches == ["a1"]
