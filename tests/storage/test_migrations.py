import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from agentteam.storage import Database, DatabaseAddress, DatabaseError, migrate
from agentteam.storage.schema_files import read_migrations, shipped_migrations, split_statements
from testkit.proxy import Proxy

FIRST = """
CREATE TABLE IF NOT EXISTS schema_migrations (
    version INT PRIMARY KEY, name VARCHAR(200) NOT NULL, applied_at BIGINT NOT NULL);
-- A comment; it's not a statement.
CREATE TABLE notes (id INT PRIMARY KEY, old INT, body VARCHAR(9) DEFAULT 'a;''--');
"""
SECOND = """
ALTER TABLE notes ADD COLUMN added INT;
CREATE INDEX by_added ON notes (added);
ALTER TABLE notes DROP COLUMN old;
INSERT INTO notes (id) SELECT COUNT(*) + 1 FROM schema_migrations -- The last needs no semicolon.
"""


@pytest.fixture
def schema(tmp_path):
    (tmp_path / "0001_first.sql").write_text(FIRST)
    (tmp_path / "0002_second.sql").write_text(SECOND)
    return tmp_path


@pytest.fixture
def address(database_url):
    return DatabaseAddress.parse(database_url)


def select(address, sql):
    with closing(address.connect()) as connection, connection.cursor() as cursor:
        cursor.execute(sql)
        return list(cursor.fetchall())


def test_servers_starting_together_apply_each_migration_once(address, schema):
    with ThreadPoolExecutor(5) as threads:
        applied = list(threads.map(lambda _: migrate(address, schema), range(5)))
    assert sorted(applied) == [[], [], [], [], [1, 2]]
    assert select(address, "SELECT * FROM notes") == [(2, "a;'--", None)]


async def test_a_migration_cut_off_after_each_statement_resumes(database_url, address, schema):
    async with Proxy(database_url) as proxy:
        for marker in (b"TABLE notes (", b"ADD COLUMN", b"CREATE INDEX", b"DROP COLUMN"):
            proxy.lose_reply(marker)
            with pytest.raises(DatabaseError, match=r"statement \d of schema/000.*2013"):
                await asyncio.to_thread(migrate, DatabaseAddress.parse(proxy.url), schema)
    assert migrate(address, schema) == [2]
    assert select(address, "SELECT * FROM notes") == [(2, "a;'--", None)]


def test_a_failed_migration_is_not_recorded(address, schema):
    (schema / "0002_second.sql").write_text("ALTER TABLE absent ADD COLUMN x INT;")
    with pytest.raises(DatabaseError, match=r"statement 1 of schema/0002_second\.sql"):
        migrate(address, schema)
    assert select(address, "SELECT version, name FROM schema_migrations") == [(1, "0001_first")]


def test_tidb_additions_run_only_there(address, schema, is_tidb):
    (schema / "0002_second.sql").unlink()
    (schema / "tidb").mkdir()
    (schema / "tidb/0001_vectors.sql").write_text("ALTER TABLE notes ADD COLUMN v VECTOR(3);")
    assert migrate(address, schema) == ([1, 10001] if is_tidb else [1])
    assert migrate(address, schema) == []


def test_a_missing_database_is_created(address, schema):
    (schema / "0002_second.sql").unlink()
    try:
        assert migrate(replace(address, database=f"{address.database}-x"), schema) == [1]
    finally:
        select(address, f"DROP DATABASE `{address.database}-x`")
    with pytest.raises(DatabaseError, match="names no database"):
        migrate(replace(address, database=""), schema)


@pytest.mark.parametrize("name", ["3_short.sql", "0002_twin.sql"])
def test_a_misnamed_file_is_an_error(schema, name):
    (schema / name).write_text("")
    with pytest.raises(ValueError, match="NNNN"):
        read_migrations(schema)


async def test_the_life_of_a_database_made_from_bootstrap(address, is_tidb):
    db = Database(address)
    await db.open()
    try:
        assert not await db.schema_is_current()
        bootstrap = Path(__file__).parents[2] / "sql/bootstrap.sql"
        for statement in split_statements(bootstrap.read_text()):
            select(address, statement)
        migrate(address)
        assert await db.schema_is_current()
        wanted = [m.version for m in shipped_migrations().values() if is_tidb or not m.tidb_only]
        assert [row.version for row in await db.q.migration_list_applied()] == wanted
        assert migrate(address) == []
    finally:
        await db.close()
