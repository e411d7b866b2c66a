import asyncio
import random

import pytest
import uvloop

from agentteam.storage import Database, DatabaseAddress, DatabaseUnavailable, OutcomeUnknown
from tests.storage.statements import bump, read, totals


async def until(condition):
    async with asyncio.timeout(10):
        while not condition():
            await asyncio.sleep(0.005)


async def assert_whole(db, size):
    """Every slot can be held at once, and each connection gives its own answer."""
    everyone = asyncio.Barrier(size)

    async def echo(q, number):
        await everyone.wait()
        return await read(q, f"SELECT {number}")

    async with asyncio.timeout(10):
        work = [db.transact(lambda q, n=n: echo(q, n)) for n in range(size)]
        assert await asyncio.gather(*work) == [[(n,)] for n in range(size)]
    assert (db.pool.borrowed, db.pool.waiting, db.pool.idle) == (0, 0, size)


async def test_connections_are_bounded_and_the_latest_is_reused(db, proxy):
    await asyncio.gather(*(read(db.q, "SELECT 1") for _ in range(50)))
    assert proxy.connections == 4
    used = [await read(db.q, "SELECT CONNECTION_ID()") for _ in range(5)]
    assert used == used[:1] * 5


@pytest.mark.parametrize("seed", range(3))
async def test_cancelling_at_random_moments_leaks_nothing(db, direct, seed):
    chance = random.Random(seed)

    async def move(q):
        await bump(q, "a")
        await bump(q, "b")

    async def echo(number):
        assert await read(db.q, f"SELECT {number}") == [(number,)]

    for _ in range(4):
        tasks = [asyncio.create_task(db.transact(move) if n % 2 else echo(n)) for n in range(20)]
        for task in chance.sample(tasks, 12):
            await asyncio.sleep(chance.choice([0, 0, 0.001, 0.003]))
            task.cancel()
        for outcome in await asyncio.gather(*tasks, return_exceptions=True):
            assert outcome is None or isinstance(outcome, asyncio.CancelledError)
    await assert_whole(db, 4)
    await db.transact(move)
    assert totals(direct)["a"] == totals(direct)["b"] > 0


async def test_a_slot_handed_to_a_cancelled_waiter_goes_to_the_next(open_database):
    db = await open_database(pool_size=1)
    held = await db.pool.acquire()
    first, second = (asyncio.create_task(read(db.q, "SELECT 1")) for _ in range(2))
    await until(lambda: db.pool.waiting == 2)
    db.pool.release(held)
    first.cancel()
    assert await second == [(1,)]


async def test_waiting_is_bounded_in_number_and_time(open_database):
    db = await open_database(pool_size=1, waiters=2, wait_seconds=0.05)
    held = await db.pool.acquire()
    errors = await asyncio.gather(*(bump(db.q) for _ in range(3)), return_exceptions=True)
    assert all(isinstance(error, DatabaseUnavailable) for error in errors)
    assert ["too many" in str(error) for error in errors] == [False, False, True]
    db.pool.release(held)
    await assert_whole(db, 1)


async def test_a_silent_connection_is_given_up(open_database, proxy):
    db = await open_database(pool_size=1, statement_seconds=0.3)
    proxy.lose_reply(b"SELECT 41", hang=True)
    assert await read(db.q, "SELECT 41") == [(41,)]
    proxy.lose_reply(b"UPDATE", hang=True)
    with pytest.raises(OutcomeUnknown):
        await bump(db.q)
    await assert_whole(db, 1)


async def test_a_killed_idle_connection_is_not_handed_to_a_write(open_database, direct):
    db = await open_database(pool_size=1, statement_seconds=2)
    [(victim,)] = await read(db.q, "SELECT CONNECTION_ID()")
    direct(f"KILL {victim}")
    await until(lambda: db.pool.idle == 0)
    assert await bump(db.q) == 1


async def test_a_connection_killed_in_a_transaction_is_replaced(db, direct):
    victims = []

    async def body(q):
        # Before any lock is taken: after a KILL, TiDB can keep locks until they expire.
        victims.extend(await read(q, "SELECT CONNECTION_ID()"))
        if len(victims) == 1:
            direct(f"KILL {victims[0][0]}")
        await bump(q)

    await db.transact(body)
    assert (totals(direct)["a"], len(set(victims))) == (1, 2)


async def test_old_connections_are_retired(open_database, proxy):
    db = await open_database(age_seconds=0)
    await bump(db.q)
    await bump(db.q)
    assert proxy.connections == 3


async def test_an_absent_database_is_reported_and_its_return_noticed(db, direct, proxy):
    await assert_whole(db, 4)
    await proxy.stop()
    errors = await asyncio.gather(*(db.transact(bump) for _ in range(30)), return_exceptions=True)
    assert {type(error) for error in errors} == {DatabaseUnavailable}
    await proxy.start()
    async with asyncio.timeout(10):
        while isinstance((await asyncio.gather(bump(db.q), return_exceptions=True))[0], Exception):
            await asyncio.sleep(0.01)
    assert totals(direct)["a"] == 1
    await assert_whole(db, 4)


async def test_closing_lets_a_transaction_finish_and_refuses_the_rest(db, direct):
    work = asyncio.create_task(db.transact(bump))
    await asyncio.sleep(0)
    await db.close()
    assert await work == 1
    with pytest.raises(DatabaseUnavailable, match="closed"):
        await bump(db.q)
    assert (totals(direct)["a"], db.pool.idle) == (1, 0)


@pytest.mark.parametrize("run", [asyncio.run, uvloop.run], ids=["asyncio", "uvloop"])
def test_a_socket_reset_between_statements_is_retried(counters_database, direct, run):
    async def scenario():
        db = Database(DatabaseAddress.parse(counters_database[0]))
        await db.open()
        victims = list(db.pool._idle)

        async def body(q):
            if victims:
                victims.pop()._driver.abort()
                await asyncio.sleep(0.01)
            await bump(q)

        try:
            await db.transact(body)
        finally:
            await db.close()

    run(scenario())
    assert totals(direct)["a"] == 1
