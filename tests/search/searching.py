"""Searching as a client does, and waiting for the indexer."""

import time
from concurrent.futures import ThreadPoolExecutor

from tests.support.databases import run_sql

WAIT_SECONDS = 90


def pages(person, q, **query):
    cursor = None
    while True:
        page = person.get("/search", q=q, cursor=cursor, **query)
        yield page["results"]
        if (cursor := page["nextCursor"]) is None:
            return


def found(person, q, **query):
    return [result["message"]["body"] for page in pages(person, q, **query) for result in page]


def send_all(person, scope_id, bodies):
    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(lambda body: person.send(scope_id, body), bodies))


def wait_until(condition, seconds=WAIT_SECONDS):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)


def wait_until_indexed(person, *, released=False):
    """Until the index alone answers for the person's workspace."""
    behind = (
        "TRUE" if released else "q.seq < s.latest_seq OR q.activity_seq < s.latest_activity_seq"
    )
    sql = (
        "SELECT 1 FROM search_queue q JOIN scopes s ON s.id = q.scope_id "
        f"WHERE s.workspace_id = '{person.workspace_id}' AND ({behind})"
    )
    wait_until(lambda: not run_sql(person.server.database_url, sql))
