"""A database that answers reads and takes no writes."""

import asyncio
from math import inf

import pytest

from agentteam.storage import Database, DatabaseAddress, WritesRefused, migrate
from agentteam.storage.pool import RETIRE_SECONDS
from testkit.databases import run_sql, throwaway_database
from testkit.waiting import eventually
from tests.support.team import Team, call, refusal

WRITE = "(INSERT|UPDATE|DELETE) "


def readiness(server):
    return call(server, None, "GET", "/readyz").status_code


def test_a_read_only_mysql_serves_reads_and_is_not_ready(own_mysql, start_server):
    with throwaway_database(own_mysql) as url:
        server = start_server(url)
        alice = Team(server).owner
        room = alice.channel()
        alice.send(room, "before")
        run_sql(own_mysql, "SET GLOBAL super_read_only = ON")
        try:
            eventually(lambda: readiness(server) == 503)  # No request has tried to write.
            response = alice.request("POST", f"/scopes/{room}/messages", {"body": "refused"})
            assert refusal(response) == (503, "unavailable")
            assert "read-only" in response.text
            assert len(alice.history(room)) == 1
        finally:
            run_sql(own_mysql, "SET GLOBAL read_only = OFF")
        assert alice.send(room, "after")["seq"] == 2
        eventually(server.is_ready)
        server.stop()


async def test_connections_that_a_failover_left_read_only_all_leave_the_pool(own_mysql):
    with throwaway_database(own_mysql) as url:
        migrate(DatabaseAddress.parse(url))
        db = Database(DatabaseAddress.parse(url))
        # As MySQL starts every session of a replica that has `transaction_read_only` set: 1792.
        run_sql(own_mysql, "SET GLOBAL transaction_read_only = ON")
        try:
            await db.open()
            with pytest.raises(WritesRefused, match="1792"):
                await db.q.user_insert(id="usr_0", name="refused", created_at=0)
            await asyncio.sleep(RETIRE_SECONDS)
            old = [await db.pool.acquire() for _ in range(5)]
        finally:
            run_sql(own_mysql, "SET GLOBAL transaction_read_only = OFF")
        for connection in old[1:]:
            db.pool.release(connection)
        await db.transact(lambda q: q.user_insert(id="usr_1", name="stored", created_at=0))
        db.pool.release(old[0])  # It was in use all along.
        await db.q.user_insert(id="usr_2", name="stored", created_at=0)
        assert all(connection.closed for connection in old)
        assert run_sql(url, "SELECT id FROM users ORDER BY id") == [("usr_1",), ("usr_2",)]
        await db.close()


@pytest.mark.parametrize(
    "error", [(1105, "tikv disk full"), (9005, "Region is unavailable")], ids=["full", "failing"]
)
def test_readiness_follows_the_heartbeat_and_writes_nothing(server, proxy, error):
    eventually(server.is_ready)
    with proxy.failing(WRITE, *error, times=inf):
        eventually(lambda: readiness(server) == 503)
    eventually(server.is_ready)
    with proxy.failing(WRITE + "(?!INTO servers)", 1021, times=inf) as writes:
        before = len(proxy.sent)
        assert {readiness(server) for _ in range(200)} == {200}
    beats = sum(b"INTO servers" in packet for packet in proxy.sent[before:])
    assert (writes.hits, beats < 100) == (0, True)


def test_a_full_table_shows_though_the_heartbeat_still_fits_in_its_row(server, proxy, alice):
    room = alice.channel()
    eventually(server.is_ready)
    with proxy.failing("INSERT INTO scope_messages", 1114, times=inf):
        response = alice.request("POST", f"/scopes/{room}/messages", {"body": "refused"})
        assert "no room" in response.text
        assert readiness(server) == 503
    eventually(server.is_ready)


def test_the_heartbeat_finds_a_read_only_server_for_connections_that_only_read(
    server, proxy, alice
):
    alice.get("/scopes")
    before = proxy.connections
    with proxy.failing("INSERT INTO servers", 1290) as injection:
        eventually(lambda: injection.hits)
    # The heartbeat's own connection, and another.
    eventually(lambda: alice.get("/scopes") and proxy.connections >= before + 2)
