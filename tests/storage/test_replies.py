"""Our reply reader must agree with aiomysql's and PyMySQL's, however the network cuts the bytes."""

import asyncio
import random

import aiomysql
import pytest

from agentteam.storage import DatabaseError
from agentteam.storage.driver import read_replies
from tests.storage.statements import read

FULL_PACKET = 0xFFFFFF
MIXED = (
    "SELECT '', NULL, -1, 18446744073709551615, 1.50, 2e-3, 'é😀', X'00fbfeff', JSON_ARRAY('é'),"
    " CAST('2020-01-02 03:04:05' AS DATETIME), REPEAT('x', 251), id, n FROM counters ORDER BY id"
)


@pytest.mark.parametrize(
    "sql",
    [
        MIXED,
        "SELECT * FROM counters WHERE n = 1",
        "SELECT NULL",
        *(f"SELECT REPEAT('x', {size}), 1" for size in (250, 251, 65535, 65536)),
        pytest.param(f"SELECT REPEAT('x', {FULL_PACKET - 4})", id="exactly one full packet"),
        pytest.param(f"SELECT REPEAT('x', {FULL_PACKET + 1}), 1", id="two packets"),
    ],
)
async def test_values_match_the_stock_readers(db, direct, sql):
    connection = await db.pool.acquire()
    async with aiomysql.Cursor(connection._driver) as cursor:
        await cursor.execute(sql)
        stock = list(await cursor.fetchall())
    db.pool.release(connection)
    same = repr(await read(db.q, sql)) == repr(stock) == repr(direct(sql))
    assert same  # Not inline: pytest would compare 16 MiB letter by letter.


async def test_an_error_in_the_middle_of_a_result_leaves_the_connection_usable(db, proxy):
    with pytest.raises(DatabaseError, match="1690"):
        await read(db.q, "SELECT 9223372036854775807 + (id = 'b') FROM counters ORDER BY id")
    assert await read(db.q, "SELECT 1") == [(1,)]
    assert proxy.connections == 1


async def test_a_reply_may_arrive_in_any_pieces(db, direct):
    connection = await db.pool.acquire()
    driver, recorded = connection._driver, bytearray()
    feed = driver._reader.feed_data
    driver._reader.feed_data = lambda data: (recorded.extend(data), feed(data))
    filled = ",".join(f"('{n}', 1)" for n in range(300))  # Its count takes three bytes.
    before = f"BEGIN; SELECT 1; INSERT INTO counters VALUES {filled}; ROLLBACK"
    await driver.send(f"{before}; {MIXED}".encode(), [])
    db.pool.release(connection)

    chance, expected = random.Random(1), direct(MIXED)
    for largest in (1, 2, 3, 5, 20, 100, 500):
        reader, answered_at = asyncio.StreamReader(), []
        reply = asyncio.create_task(read_replies(reader, answered_at))
        at = 0
        while at < len(recorded):
            reader.feed_data(recorded[at : (at := at + chance.randint(1, largest))])
            await asyncio.sleep(0)
        _, (one, _), (_, inserted), _, (found, count) = await reply
        assert (one, inserted) == ([[1]], 300)
        assert (list(map(tuple, found)), count, len(answered_at)) == (expected, 2, 5)
