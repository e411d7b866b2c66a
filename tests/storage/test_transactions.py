import asyncio
import traceback
from contextlib import suppress

import pytest

from agentteam.storage import DatabaseError, DatabaseUnavailable, LockBusy, OutcomeUnknown
from tests.storage.statements import bump, read, totals, write

LOCK_NOWAIT = "SELECT n FROM counters WHERE id = 'a' FOR UPDATE NOWAIT"


def hold_lock(direct):
    direct("BEGIN")
    direct(LOCK_NOWAIT)


async def test_commit_returns_the_result_and_observers_see_each_statement(db, direct):
    seen = []
    db.observers.append(lambda *_: 1 / 0)
    db.observers.append(lambda query, sql, seconds: seen.append((query.name, sql.split()[0])))
    assert await db.transact(bump) == 1
    assert totals(direct) == {"a": 1, "b": 0}
    assert seen == [
        ("TransactionBegin", "BEGIN"),
        ("TestWrite", "UPDATE"),
        ("TransactionCommit", "COMMIT"),
    ]


async def test_an_exception_rolls_back_and_keeps_the_connection(db, direct, proxy):
    async def body(q):
        await bump(q)
        raise KeyError

    with pytest.raises(KeyError):
        await db.transact(body)
    await bump(db.q, "b")
    assert totals(direct) == {"a": 0, "b": 1}
    assert proxy.connections == 1


async def test_a_transaction_reads_what_others_have_committed(db, direct):
    async def body(q):
        before = await read(q, "SELECT n FROM counters WHERE id = 'a'")
        direct("UPDATE counters SET n = 7")
        return before, await read(q, "SELECT n FROM counters WHERE id = 'a'")

    assert await db.transact(body) == ([(0,)], [(7,)])


async def test_sessions_are_strict_and_compare_text_exactly(db, is_tidb):
    assert db.is_tidb == is_tidb
    assert await read(db.q, "SELECT 'a' = 'A', 'a' = 'a ', '😀' = '😎'") == [(0, 0, 0)]
    with pytest.raises(DatabaseError, match="TestWrite, error 1406"):
        await write(db.q, f"INSERT INTO counters VALUES ('{'x' * 41}', 0)")


async def test_errors_never_quote_data(db):
    insert = "INSERT INTO counters VALUES ('private', 0)"
    await write(db.q, insert)
    with pytest.raises(DatabaseError) as caught:
        await db.transact(lambda q: write(q, insert))
    assert (caught.value.code, caught.value.query) == (1062, "TestWrite")
    assert caught.value.__context__ is None
    assert "private" not in "".join(traceback.format_exception(caught.value))


async def test_any_error_ends_the_transaction(db, direct):
    async def body(q):
        await bump(q)
        with suppress(DatabaseError):
            await write(q, "INSERT INTO counters VALUES ('b', 0)")

    with pytest.raises(DatabaseError, match="1062"):
        await db.transact(body)
    assert totals(direct) == {"a": 0, "b": 0}


@pytest.mark.parametrize("swallowed", [(), (DatabaseError,)])
async def test_a_deadlock_reruns_the_whole_body(db, direct, swallowed):
    both_locked = asyncio.Barrier(2)
    attempts = []

    async def body(q, first, second):
        attempts.append(first)
        await bump(q, first)
        if attempts.count(first) == 1:
            await both_locked.wait()
        with suppress(*swallowed):
            await bump(q, second)

    await asyncio.gather(
        db.transact(lambda q: body(q, "a", "b")), db.transact(lambda q: body(q, "b", "a"))
    )
    assert len(attempts) >= 3
    assert totals(direct) == {"a": 2, "b": 2}


async def test_nowait_is_retried_until_the_lock_is_free(db, direct):
    hold_lock(direct)
    attempts = []

    async def body(q):
        attempts.append(1)
        if len(attempts) == 3:
            direct("COMMIT")
        await bump(q, "b")
        await read(q, LOCK_NOWAIT)

    await db.transact(body)
    assert len(attempts) >= 3
    assert totals(direct)["b"] == 1


async def test_nowait_can_be_reported_and_retries_run_out(open_database, direct):
    db = await open_database(retry_seconds=0.05)
    hold_lock(direct)
    with pytest.raises(LockBusy):
        await db.transact(lambda q: read(q, LOCK_NOWAIT), retry_busy=False)
    with pytest.raises(DatabaseUnavailable, match="3572"):
        await db.transact(lambda q: read(q, LOCK_NOWAIT))


@pytest.mark.parametrize("marker", [b"BEGIN", b"UPDATE"])
async def test_a_connection_lost_before_commit_is_retried(db, direct, proxy, marker):
    proxy.lose_reply(marker)
    await db.transact(bump)
    assert proxy.faulted.is_set()
    assert (totals(direct)["a"], db.unknown) == (1, [])


@pytest.mark.parametrize(("fault", "stored"), [("lose_request", 0), ("lose_reply", 1)])
async def test_a_lost_commit_is_unknown(db, direct, proxy, fault, stored):
    getattr(proxy, fault)(b"\x03COMMIT")
    with pytest.raises(OutcomeUnknown):
        await db.transact(bump)
    assert (totals(direct)["a"], db.unknown) == (stored, [1])


@pytest.mark.parametrize(("fault", "outcome"), [("lose_request", "new"), ("lose_reply", "old")])
async def test_a_lost_commit_reruns_an_idempotent_body(db, direct, proxy, fault, outcome):
    async def body(q):
        insert = "INSERT INTO counters VALUES ('once', 1) ON DUPLICATE KEY UPDATE id = id"
        return "new" if await write(q, insert) else "old"

    getattr(proxy, fault)(b"\x03COMMIT")
    assert await db.transact(body, idempotent=True) == outcome
    assert (totals(direct)["once"], db.unknown) == (1, [1])


async def test_a_lost_commit_stays_unknown_if_the_database_stays_away(db, direct, proxy):
    proxy.lose_reply(b"\x03COMMIT", hang=True)
    work = asyncio.create_task(db.transact(bump, idempotent=True))
    await proxy.faulted.wait()
    await proxy.stop()
    with pytest.raises(OutcomeUnknown):
        await work
    assert totals(direct)["a"] == 1


@pytest.mark.parametrize(
    ("marker", "in_transaction", "stored"),
    [(b"UPDATE", True, 0), (b"\x03COMMIT", True, 1), (b"UPDATE", False, 1)],
)
async def test_cancellation_reports_what_may_have_been_stored(
    db, direct, proxy, marker, in_transaction, stored
):
    proxy.lose_reply(marker, hang=True)
    work = asyncio.create_task(db.transact(bump) if in_transaction else bump(db.q))
    await proxy.faulted.wait()
    work.cancel()
    with pytest.raises(asyncio.CancelledError):
        await work
    await db.transact(bump)  # The lock was released.
    assert (totals(direct)["a"], len(db.unknown)) == (stored + 1, stored)


async def test_alone_a_read_is_retried_and_a_write_is_not(db, direct, proxy):
    proxy.lose_reply(b"SELECT 41", times=2)
    assert await read(db.q, "SELECT 41") == [(41,)]
    assert (proxy.connections, db.unknown) == (3, [])
    proxy.lose_reply(b"UPDATE")
    with pytest.raises(OutcomeUnknown):
        await bump(db.q)
    assert (totals(direct)["a"], db.unknown) == (1, [1])


async def test_a_write_alone_is_retried_after_a_lock_timeout(open_database, direct, is_tidb):
    if is_tidb:
        pytest.skip("on TiDB the lock timeout does not apply outside a transaction")
    db = await open_database(pool_size=1)
    await read(db.q, "SET innodb_lock_wait_timeout = 1")
    hold_lock(direct)
    runs = []
    db.observers.append(lambda *_: runs.append(direct("COMMIT")))
    await bump(db.q)
    assert (len(runs), totals(direct)["a"]) == (2, 1)


async def test_a_querier_cannot_be_shared_or_outlive_its_transaction(db, direct):
    async def keep(q):
        return q

    with pytest.raises(RuntimeError, match="has ended"):
        await bump(await db.transact(keep))
    with pytest.raises(RuntimeError, match="one statement at a time"):
        await db.transact(lambda q: asyncio.gather(bump(q), bump(q, "b")))
    await db.transact(bump)
    assert totals(direct) == {"a": 1, "b": 0}
