"""Ad hoc statements for these tests, sent the way generated accessors send theirs."""

from dataclasses import replace

from agentteam.storage import QUERIES

READ = replace(QUERIES["SessionServerVersion"], name="TestRead")
WRITE = replace(QUERIES["MigrationRecord"], name="TestWrite", has_text=False)


async def read(q, sql):
    found, _ = await q._run(READ, sql)
    return list(map(tuple, found))


async def write(q, sql):
    _, count = await q._run(WRITE, sql)
    return count


async def bump(q, counter="a"):
    return await write(q, f"UPDATE counters SET n = n + 1 WHERE id = '{counter}'")


def totals(direct):
    return dict(direct("SELECT id, n FROM counters"))
