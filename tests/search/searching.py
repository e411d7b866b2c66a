"""Searching as a client does, and waiting for the indexer."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

from agentteam.im.commit.store import Store
from agentteam.search.service import Search
from agentteam.search.text import cut_up, hash_texts, term_of
from agentteam.settings import Settings
from agentteam.storage import Database, DatabaseAddress
from testkit.databases import run_sql
from testkit.waiting import eventually

BEHIND = "q.seq < s.latest_seq OR q.activity_seq < s.latest_activity_seq"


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


def wait_until_indexed(person, *, released=False):
    """Until the index alone answers for the person's workspace."""
    behind = "TRUE" if released else BEHIND
    sql = (
        "SELECT 1 FROM search_queue q JOIN scopes s ON s.id = q.scope_id "
        f"WHERE s.workspace_id = '{person.workspace_id}' AND ({behind})"
    )
    eventually(lambda: not run_sql(person.server.database_url, sql), seconds=90)


@asynccontextmanager
async def search_in_this_process(url, embedding_model=None, **settings):
    """With no background work running."""
    db = Database(DatabaseAddress.parse(url), pool_size=2)
    await db.open()
    try:
        store = Store(db)
        yield (
            store,
            Search(store, Settings.model_construct(embedding_model=embedding_model, **settings)),
        )
    finally:
        await db.close()


async def member_of(store, person):
    [member] = await store.q.member_list(ids=[person.id], workspace_id=person.workspace_id)
    return member


async def step_until(step, condition):
    for _ in range(200):
        if condition():
            return
        await step()
    raise AssertionError("the condition never came true")


def statements_of(store):
    """The names of those that are run from now on."""
    names = []
    store.db.observers.append(lambda query, _sql, _seconds: names.append(query.name))
    return names


def unindexed(url):
    """The scopes that the index is behind."""
    sql = f"SELECT s.id FROM search_queue q JOIN scopes s ON s.id = q.scope_id WHERE {BEHIND}"
    return {scope_id for (scope_id,) in run_sql(url, sql)}


def terms_of(text, *labels):
    """The terms and the prefix keys of a message."""
    [terms], [keys] = hash_texts([cut_up(text)])
    return terms + b"".join(map(term_of, labels)), keys


def chinese(dice, length=39_000):
    return "".join(map(chr, dice.choices(range(0x4E00, 0x9FA0), k=length)))
