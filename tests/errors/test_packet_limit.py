"""A database whose `max_allowed_packet` is 1 MiB, or less."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from agentteam.blobs.address import open_backend
from agentteam.storage import Database, DatabaseAddress, DatabaseError, WriteTooLarge, migrate
from agentteam.transfer.operations import back_up, compare, restore
from testkit.databases import run_sql, throwaway_database
from testkit.server import ServerProcess
from testkit.waiting import eventually
from tests.storage.statements import read
from tests.support.operating import log_lines
from tests.support.team import Team, path_of, refusal

LIMIT = 1 << 20
LONGEST = 40_000


@pytest.fixture
def url(own_mysql):
    with throwaway_database(own_mysql) as url:
        yield url


@contextmanager
def packet_limit(server_url, size):
    """For connections that are opened meanwhile."""
    run_sql(server_url, f"SET GLOBAL max_allowed_packet = {size}")
    try:
        yield
    finally:
        run_sql(server_url, f"SET GLOBAL max_allowed_packet = {LIMIT}")


def test_the_longest_messages_are_stored_indexed_backed_up_and_restored(
    own_mysql, url, start_server, tmp_path
):
    chance, han = random.Random(1), [chr(point) for point in range(0x4E00, 0x9FA6)]
    # The most bytes, the most escapes, and enough of the most search terms to fill a shelf.
    bodies = ["😀" * LONGEST, "'\\" * (LONGEST // 2), "short"] * 12
    bodies += ["".join(chance.choices(han, k=LONGEST)) for _ in range(34)]
    chance.shuffle(bodies)
    server = start_server(url)
    alice = Team(server).owner
    room = alice.channel()
    with ThreadPoolExecutor(len(bodies)) as threads:
        sent = list(threads.map(lambda body: alice.send(room, body), bodies))
    alice.patch(path_of(sent[0]), body="😎" * LONGEST)
    assert sorted(m["body"] for m in alice.history(room)) == sorted(["😎" * LONGEST, *bodies[1:]])
    behind = "SELECT 1 FROM search_queue WHERE seq < %s OR activity_seq < 2"
    eventually(lambda: not run_sql(url, behind, [len(bodies)]), 120)
    chinese = next(message for message in sent[1:] if message["body"][0] in han)
    [found] = alice.get("/search", q=chinese["body"][500:508])["results"]
    assert found["messageId"] == chinese["messageId"]
    server.stop()
    assert [line for line in log_lines(server) if line["level"] != "info"] == []

    with throwaway_database(own_mysql) as other:
        source, target = DatabaseAddress.parse(url), DatabaseAddress.parse(other)
        back_up(source, tmp_path / "backup", None)
        restore(target, tmp_path / "backup", open_backend(None, tmp_path), replace=False)
        run_sql(url, "DROP TABLE server_secrets")  # A restore starts a new history.
        assert compare(source, target)["scope_messages"] == len(bodies)


def test_a_backup_with_a_row_over_the_limit_is_refused_before_anything_is_erased(
    own_mysql, url, tmp_path
):
    address = DatabaseAddress.parse(url)
    migrate(address)
    run_sql(url, "INSERT INTO search_shelves VALUES ('scp_1', 0, 0, REPEAT('x', 600000))")
    back_up(address, tmp_path / "backup", None)
    with pytest.raises(DatabaseError, match="too small for the backup's largest row") as refused:
        restore(address, tmp_path / "backup", open_backend(None, tmp_path), replace=True)
    assert run_sql(url, "SELECT LENGTH(terms) FROM search_shelves") == [(600_000,)]
    advised = int(str(refused.value).split()[-1])
    with packet_limit(own_mysql, advised):
        restore(address, tmp_path / "backup", open_backend(None, tmp_path), replace=True)
    assert run_sql(url, "SELECT LENGTH(terms) FROM search_shelves") == [(600_000,)]


async def test_no_packet_reaches_the_limit(url):
    db = Database(DatabaseAddress.parse(url), pool_size=1)
    await db.open()
    [(connection_id,)] = await read(db.q, "SELECT CONNECTION_ID()")
    assert await read(db.q, "SELECT 1".rjust(LIMIT - 2)) == [(1,)]
    with pytest.raises(WriteTooLarge, match="max_allowed_packet"):
        await read(db.q, "SELECT 1".rjust(LIMIT - 1))
    chance = random.Random(1)

    async def body(q):
        for _ in range(40):
            await read(q.later, f"SELECT LENGTH('{'é' * chance.randrange(LIMIT // 4)}')")
        for size in range(LIMIT // 2 - 4, LIMIT // 2 + 2):
            await read(q.later, "SELECT 1".rjust(LIMIT // 2))
            await read(q, "SELECT 1".rjust(size))
        return await read(q, "SELECT CONNECTION_ID()")

    assert await db.transact(body) == [(connection_id,)]
    await db.close()


def test_a_server_does_not_start_under_a_smaller_limit(own_mysql, url, tmp_path):
    with packet_limit(own_mysql, LIMIT // 2), pytest.raises(RuntimeError) as failed:
        ServerProcess(tmp_path, url).start()
    assert "max_allowed_packet is 524288 bytes" in str(failed.value)
    assert "Traceback" not in str(failed.value)


def test_a_limit_that_is_lowered_later_refuses_only_what_is_over_it(own_mysql, url, start_server):
    server = start_server(url)
    alice = Team(server).owner
    room, bodies = alice.channel(), ["😀" * LONGEST, "x" * LONGEST, "short"] * 8

    def send(body):
        response = alice.request("POST", f"/scopes/{room}/messages", {"body": body})
        return response.is_success or refusal(response)

    with packet_limit(own_mysql, 1 << 17), ThreadPoolExecutor(len(bodies)) as threads:
        in_use = "SELECT id FROM information_schema.processlist WHERE db = %s"
        for (number,) in run_sql(own_mysql, in_use, [DatabaseAddress.parse(url).database]):
            run_sql(own_mysql, f"KILL {number}")
        assert list(threads.map(send, bodies)) == [(413, "too_large"), True, True] * 8
    server.stop()
