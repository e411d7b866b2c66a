"""Looking into a running server's tables, and holding their locks."""

import sys
from contextlib import closing, contextmanager

from agentteam.storage import DatabaseAddress
from testkit.databases import run_sql
from testkit.waiting import eventually
from tests.support.team import call, succeeded

_START_WITHOUT_INDEXER = """
from agentteam.cli import main
from agentteam.search.service import Search
Search.background_steps = lambda _: []
main()
"""
WITHOUT_INDEXER = (sys.executable, "-c", _START_WITHOUT_INDEXER)
"""A server command for tests that decide who locks a scope when: the indexer would lock too."""


def sweep(server):
    succeeded(call(server, server.admin_token, "POST", "/api/v1/sweep"))


def wait_for_backfills(database_url):
    eventually(lambda: run_sql(database_url, "SELECT MIN(finished) FROM backfills") == [(1,)])


def count_rows(database_url, table, **columns):
    where = " AND ".join(f"{column} = %s" for column in columns) or "TRUE"
    statement = f"SELECT COUNT(*) FROM {table} WHERE {where}"
    return run_sql(database_url, statement, list(columns.values()))[0][0]


def marked_members(database_url, scope_id):
    statement = "SELECT member_id FROM member_scope_sync_dirty WHERE scope_id = %s"
    return {member_id for (member_id,) in run_sql(database_url, statement, [scope_id])}


@contextmanager
def locked(database_url, table, **key):
    """A transaction that is stuck with a row's lock."""
    where = " AND ".join(f"{column} = %s" for column in key)
    with closing(DatabaseAddress.parse(database_url).connect()) as stuck, stuck.cursor() as cursor:
        cursor.execute("BEGIN /*T! PESSIMISTIC */")
        cursor.execute(f"SELECT 1 FROM {table} WHERE {where} FOR UPDATE", list(key.values()))
        try:
            yield
        finally:
            stuck.rollback()


def scope_locked(database_url, scope_id):
    return locked(database_url, "scopes", id=scope_id)
