"""Which servers may run on a database that is ahead of them, or that has drifted."""

import shutil
from pathlib import Path

import pytest

from agentteam.storage import (
    DatabaseAddress,
    DatabaseError,
    SchemaDrift,
    SchemaTooNew,
    migrate,
    schema_version,
)
from agentteam.storage.schema_files import CHECKSUMS, SCHEMA
from testkit.databases import run_sql
from tests.support.team import Team

NEXT = schema_version() + 1


@pytest.fixture
def address(database_url):
    return DatabaseAddress.parse(database_url)


@pytest.fixture
def schema(tmp_path):
    return Path(shutil.copytree(SCHEMA, tmp_path / "schema"))


def add_next(schema, runs_beside):
    (schema / f"{NEXT:04}_later.sql").write_text(
        f"-- runs-beside: {runs_beside:04}\n"
        "ALTER TABLE scope_messages ADD COLUMN later INT NOT NULL DEFAULT 0;\n"
        "ALTER TABLE scopes ADD COLUMN later INT;\n"
    )


def test_a_server_runs_and_restarts_on_an_additive_migration(
    start_server, database_url, address, schema
):
    server = start_server(database_url)
    owner = Team(server).owner
    room = owner.channel()
    add_next(schema, runs_beside=schema_version())
    assert migrate(address, schema) == [NEXT]
    assert server.is_ready()
    owner.send(room, "beside it")
    server.restart()
    owner.send(room, "after a rollback")
    assert [m["body"] for m in owner.history(room)] == ["beside it", "after a rollback"]


def test_a_breaking_migration_waits_for_older_servers_then_shuts_them_out(
    start_server, database_url, address, schema
):
    server = start_server(database_url)
    add_next(schema, runs_beside=NEXT)
    with pytest.raises(DatabaseError, match=r"later\.sql cannot run beside .* \(running: 1\)"):
        migrate(address, schema)
    assert server.is_ready()
    server.kill()
    assert migrate(address, schema) == [NEXT]
    with pytest.raises(SchemaTooNew, match=f"needs migration {NEXT}"):
        migrate(address)


@pytest.mark.parametrize("is_applied", [True, False])
def test_an_edited_migration_is_refused(address, schema, is_applied):
    if is_applied:
        migrate(address)
        (schema / CHECKSUMS).unlink()  # The database's own record is enough.
    first = schema / "0001_initial.sql"
    first.write_text(
        first.read_text().replace("  body MEDIUMTEXT,", "  body MEDIUMTEXT, more INT,")
    )
    with pytest.raises(SchemaDrift, match=r"0001_initial\.sql has changed"):
        migrate(address, schema)


def test_a_running_server_is_not_ready_on_another_schema_of_the_same_number(start_server):
    server = start_server()
    run_sql(server.database_url, "UPDATE schema_history SET checksum = 'other' WHERE version = 1")
    assert not server.is_ready()


@pytest.mark.parametrize(
    ("statement", "named"),
    [
        ("ALTER TABLE scope_messages DROP COLUMN edited_at", "scope_messages.edited_at,"),
        ("DROP TABLE scope_agents", "scope_agents.machine_id"),
    ],
)
def test_a_table_changed_by_hand_is_refused(database_url, address, statement, named):
    migrate(address)
    run_sql(database_url, "ALTER TABLE users ADD COLUMN their_own INT")
    assert migrate(address) == []
    run_sql(database_url, statement)
    with pytest.raises(SchemaDrift, match=named):
        migrate(address)
