"""The release's search index is replaced without anyone's help, and loses nothing meanwhile."""

from agentteam.search import packing, upgrade
from agentteam.storage import DatabaseAddress
from agentteam.transfer import operations
from agentteam.wire.search import SearchQuery
from testkit.databases import run_sql
from testkit.waiting import eventually
from tests.search.searching import (
    found,
    member_of,
    search_in_this_process,
    send_all,
    wait_until_indexed,
)
from tests.support.team import Team, path_of

PERSIAN = "\u06a9تاب ۱۴۰۳"
ALWAYS = {
    "café": {"CAFÉ migrations"},
    "migrat*": {"CAFÉ migrations"},
    PERSIAN: {PERSIAN},
    "C++": {"C++ in a thread"},
    "👍": {"👍🏽 北京"},
    "北京": {"👍🏽 北京"},
    "has:link": {"https://a.example/My%20Report"},
    "edited": {"edited"},
    "secret": set(),
}
ONCE_REBUILT = {
    "\u0643تاب 1403": {PERSIAN},
    "backup": {"1️⃣Backup"},
    "report": {"https://a.example/My%20Report"},
}


def versions(url):
    heads = run_sql(url, "SELECT spans FROM search_heads")
    return sorted(packing.decode_ranges(spans).version for (spans,) in heads)


def count_docs(url):
    blocks = run_sql(url, "SELECT docs FROM search_blocks")
    return sum(len(packing.decode_docs(docs)) for (docs,) in blocks)


async def test_old_messages_are_found_at_every_step(release, start_server, monkeypatch):
    server = start_server(command=release.agentteam)
    team, url = Team(server), server.database_url
    alice, bob = team.owner, team.add("Bob Brown")
    busy, quiet = alice.channel(bob), alice.channel()
    root = alice.send(busy, "CAFÉ migrations")
    alice.reply(root, "C++ in a thread")
    for body in (PERSIAN, "👍🏽 北京", "1️⃣Backup", f"<@{bob.id}>"):
        alice.send(busy, body)
    send_all(alice, busy, ["plan C"] * 80)
    alice.send(quiet, "https://a.example/My%20Report")
    alice.patch(path_of(alice.send(quiet, "secret")), body="edited")
    alice.delete(path_of(alice.send(quiet, "secret")))
    wait_until_indexed(alice)
    server.stop()

    operations.migrate(DatabaseAddress.parse(url))
    monkeypatch.setattr(upgrade, "BATCH_SECONDS", 0)
    monkeypatch.setattr(upgrade, "TRANSACTION_DOCS", 50)
    always = ALWAYS | {"@Bob Brown": {f"<@{bob.id}>"}}
    async with search_in_this_process(url) as (store, search):
        member, position, steps = await member_of(store, alice), "", 0
        while position is not None:
            for q, expected in always.items():
                page = await search.find(member, SearchQuery(q))
                assert {result.message.body for result in page.results} == expected, (q, position)
            position, steps = await upgrade.upgrade_index(store, position), steps + 1
    assert steps > 6 and versions(url) == [packing.VERSION] * 2 and count_docs(url) == 88

    # After a rollback the release reads today's index, and what it adds to is outdated again.
    run_sql(url, "REPLACE INTO backfills VALUES (%s, '', TRUE, 0, 0)", [upgrade.BACKFILL])
    alice = alice.on(server := start_server(url, command=release.agentteam))
    assert found(alice, "migrations") == ["CAFÉ migrations"]
    alice.send(busy, "2️⃣Rollback")
    wait_until_indexed(alice)
    server.stop()
    assert versions(url) == [0, packing.VERSION]

    alice = alice.on(start_server(url))
    eventually(lambda: versions(url) == [packing.VERSION] * 2)
    for q, expected in (always | ONCE_REBUILT | {"rollback": {"2️⃣Rollback"}}).items():
        assert set(found(alice, q)) == expected, q
    assert count_docs(url) == 89
