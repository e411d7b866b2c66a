from contextlib import closing

import pytest

from agentteam.storage import Database, DatabaseAddress
from agentteam.storage.pool import Limits
from testkit.databases import throwaway_database
from testkit.proxy import Proxy


@pytest.fixture(scope="package")
def counters_database(database_server_url):
    with (
        throwaway_database(database_server_url) as url,
        closing(DatabaseAddress.parse(url).connect()) as connection,
    ):
        connection.query("CREATE TABLE counters (id VARCHAR(40) PRIMARY KEY, n BIGINT NOT NULL)")
        yield url, connection


@pytest.fixture
def direct(counters_database):
    """Runs SQL on a connection of its own. The counters `a` and `b` start at 0."""

    def run(sql):
        with counters_database[1].cursor() as cursor:
            cursor.execute(sql)
            return list(cursor.fetchall())

    run("DELETE FROM counters")
    run("INSERT INTO counters VALUES ('a', 0), ('b', 0)")
    yield run
    run("ROLLBACK")


@pytest.fixture
async def proxy(counters_database, direct):
    async with Proxy(counters_database[0]) as proxy:
        yield proxy


@pytest.fixture
async def open_database(proxy):
    """Opens databases through the proxy. `db.unknown` counts the unknown-outcome callbacks."""
    opened = []

    async def open_one(pool_size=4, **limits):
        db = Database(DatabaseAddress.parse(proxy.url), pool_size, Limits(**limits))
        db.unknown = []
        db.on_unknown_outcome = lambda: db.unknown.append(1)
        await db.open()
        opened.append(db)
        return db

    yield open_one
    for db in opened:
        await db.close()


@pytest.fixture
async def db(open_database):
    return await open_database()
