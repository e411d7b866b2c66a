"""The pool's driver must agree with PyMySQL, and stay in step with the server."""

import warnings

import pytest

from agentteam.storage import DatabaseError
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
async def test_values_match_pymysql(db, direct, sql):
    same = repr(await read(db.q, sql)) == repr(direct(sql))
    assert same  # Not inline: pytest would compare 16 MiB letter by letter.


async def test_an_error_in_the_middle_of_a_result_leaves_the_connection_usable(db, proxy):
    with pytest.raises(DatabaseError, match="1690"):
        await read(db.q, "SELECT 9223372036854775807 + (id = 'b') FROM counters ORDER BY id")
    assert await read(db.q, "SELECT 1") == [(1,)]
    assert proxy.connections == 1


async def test_a_warning_is_not_fetched_or_printed(db):
    with warnings.catch_warnings(record=True) as printed:
        warnings.simplefilter("always")
        assert await read(db.q, "SELECT CAST('a secret' AS SIGNED)") == [(0,)]
    assert printed == []
