"""From MySQL to the test database, which is TiDB when the suite runs on it."""

import pytest

from agentteam.storage import DatabaseAddress, migrate
from agentteam.transfer.errors import TransferError
from agentteam.transfer.operations import compare
from testkit.databases import run_sql, throwaway_database
from testkit.mysql import temporary_mysql
from tests.support.team import Team, bodies
from tests.transfer.contents import chat_awkwardly, contents, store_every_byte, user_names


@pytest.fixture(scope="module")
def mysql_server_url(database_server_url, is_tidb):
    if is_tidb:
        with temporary_mysql() as url:
            yield url
    else:
        yield database_server_url


@pytest.fixture
def source(mysql_server_url):
    with throwaway_database(mysql_server_url) as url:
        yield url


def test_every_row_arrives_and_clients_go_on_from_their_cursors(
    source, database_url, is_tidb, start_server, agentteam, refusal
):
    old = start_server(source)
    team = Team(old)
    alice, bob = team.owner, team.add("bob")
    room = alice.channel(bob)
    chat_awkwardly(alice, bob, room)
    store_every_byte(source)
    with bob.follow(client_id="laptop") as laptop:
        laptop.ack(laptop.until_message(alice.send(room, "seen"))[-1])
    sync_cursor = bob.sync_cursor()
    missed = alice.send(room, "missed 🛫", clientMessageId="once")
    history = alice.history(room)
    assert "stop every server" in refusal(source, "move", target=database_url)
    old.stop()

    before = contents(source)
    printed = agentteam(source, "move", target=database_url)
    assert f"Copied {sum(rows.total() for rows in before.values()):,} rows" in printed
    assert contents(source) == before
    arrived = contents(database_url)
    for ledger in ("schema_migrations", "schema_history"):
        assert arrived.pop(ledger) >= before.pop(ledger)
    assert {table: arrived[table] for table in before} == before
    assert migrate(DatabaseAddress.parse(database_url)) == []
    assert ("search_vectors" in arrived) == is_tidb
    if is_tidb:
        kinds = "SELECT tidb_pk_type FROM information_schema.tables WHERE table_schema = DATABASE()"
        assert set(run_sql(database_url, kinds)) == {("CLUSTERED",)}

    new = start_server(database_url)
    alice, bob = alice.on(new), bob.on(new)
    assert bob.history(room) == history
    assert alice.send(room, "missed 🛫", clientMessageId="once") == missed
    landed = alice.send(room, "landed 🛬")
    with bob.follow(laptop.cursor) as by_cursor, bob.device(client_id="laptop") as by_checkpoint:
        for device in (by_cursor, by_checkpoint):
            assert bodies(device.until_message(landed)) == ["missed 🛫", "landed 🛬"]
    [synced] = bob.sync(sync_cursor)["scopes"]
    assert synced["messages"] == [missed, landed]


def test_a_target_that_is_not_empty_is_refused(small_database, database_server_url, refusal):
    with throwaway_database(database_server_url) as target:
        run_sql(target, "CREATE TABLE invoices (id INT PRIMARY KEY)")
        assert "is not empty" in refusal(small_database, "move", target=target)
        assert list(contents(target)) == ["invoices"]
    assert "is not empty" in refusal(small_database, "move", target=small_database)
    assert "AGENTTEAM_TARGET_DATABASE_URL" in refusal(small_database, "move")
    assert "s3cret" not in refusal(small_database, "move", target="postgres://me:s3cret@[/x")
    assert user_names(small_database) == ["first 😀"]


def test_the_comparison_notices_any_difference(small_database, database_server_url, agentteam):
    store_every_byte(small_database)
    with throwaway_database(database_server_url) as target:
        agentteam(small_database, "move", target=target)
        addresses = DatabaseAddress.parse(small_database), DatabaseAddress.parse(target)
        for table, change in [
            ("users", "UPDATE users SET name = 'first 😎'"),
            ("users", "UPDATE users SET name = CONCAT(name, ' ')"),
            ("auth_tokens", "UPDATE auth_tokens SET digest = REPLACE(digest, X'FF', X'3F')"),
            ("auth_tokens", "DELETE FROM auth_tokens WHERE id = 'tok_0'"),
        ]:
            run_sql(target, change)
            with pytest.raises(TransferError, match=f"the copy of {table} differs"):
                compare(*addresses)
            run_sql(small_database, change)
        assert compare(*addresses)["auth_tokens"] == 7
