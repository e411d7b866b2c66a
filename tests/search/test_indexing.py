"""The index through crashes, rivals and rebuilds, and searches that run out of budget."""

import random
import subprocess

from agentteam.search import index_scan, packing, request
from agentteam.search.rebuild import rebuild
from agentteam.wire.search import SearchQuery
from testkit.databases import run_sql
from testkit.server import AGENTTEAM
from tests.agents.kit import Machine
from tests.search.searching import (
    found,
    member_of,
    search_in_this_process,
    send_all,
    wait_until_indexed,
)
from tests.support.team import Team, path_of


def indexed_docs(url):
    blocks = run_sql(url, "SELECT docs FROM search_blocks")
    return [doc for (docs,) in blocks for doc in packing.decode_docs(docs)]


def reindex(server):
    done = subprocess.run(
        [*AGENTTEAM, "reindex"], env=server.env, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_two_servers_a_kill_and_a_rebuild_index_each_message_once(start_server):
    first = start_server()
    second, url = start_server(first.database_url), first.database_url
    alice = Team(first).owner
    scope, elsewhere = alice.channel(), alice.on(second)
    sent = []
    for turn, person in enumerate([alice, elsewhere, alice, elsewhere, alice]):
        sent += send_all(person, scope, [f"note {turn}x{n}" for n in range(30)])
    first.kill()
    sent.append(elsewhere.reply(sent[0], "note in a thread"))
    wait_until_indexed(elsewhere, released=True)
    everything = sorted(message["body"] for message in sent)
    assert sorted(found(elsewhere, "note")) == everything
    assert len(indexed_docs(url)) == len(sent)
    assert run_sql(url, "SELECT id FROM scopes WHERE search_queued") == []

    elsewhere.delete(path_of(sent[1]))
    everything.remove(sent[1]["body"])
    wait_until_indexed(elsewhere)
    run_sql(url, "DELETE FROM search_blocks WHERE block = 1")
    assert len(found(elsewhere, "note")) < len(everything)
    printed = reindex(second)
    assert "151/151" in printed and "Indexed 151 messages." in printed
    assert sorted(found(elsewhere, "note")) == everything
    assert len(indexed_docs(url)) == len(everything)
    assert run_sql(url, "SELECT DISTINCT shelf FROM search_shelves") == [(1,)]


async def test_spent_budgets_shorten_pages_and_lose_nothing(start_server, monkeypatch):
    server, dice = start_server(), random.Random(3)
    alice = Team(server).owner
    scopes, sent = [alice.channel() for _ in range(3)], []
    for scope in scopes * 2:
        sent += send_all(alice, scope, [" ".join(dice.sample("abcdef", 3)) for _ in range(25)])
    server.stop()
    for module, name, value in (
        (packing, "BLOCK_DOCS", 1),  # so that each home has two shelves
        (index_scan, "MAX_BLOCKS", 3),
        (index_scan, "FIRST_BATCH", 2),
        (request, "MAX_MESSAGES", 4),
    ):
        monkeypatch.setattr(module, name, value)
    async with search_in_this_process(server.database_url) as (store, search):
        await rebuild(store, search.indexer, lambda *_: None)
        member = await member_of(store, alice)

        async def pages(q):
            page = await search.find(member, SearchQuery(q))
            yield page.results
            while page.next_cursor:
                page = await search.find(member, SearchQuery(q, cursor=page.next_cursor))
                yield page.results

        for q, most_homes in (("a", 3), ('"b c"', 3), ("d e", 2)):
            monkeypatch.setattr(request, "MAX_HOMES", most_homes)
            read = [page async for page in pages(q)]
            results = [result for page in read for result in page]
            needles = [q.strip('"')] if '"' in q else q.split()
            expected = [m["messageId"] for m in sent if all(n in m["body"] for n in needles)]
            assert sorted(result.message_id for result in results) == sorted(expected)
            assert len(read) > 1 and len(read[0]) <= 4
            if most_homes == len(scopes):
                times = [result.message.created_at for result in results]
                assert times == sorted(times, reverse=True)


def test_an_agent_finds_what_a_person_does(team, alice):
    bot = Machine(team.owner).agent()
    alice.send(alice.channel(bot), "shared word")
    alice.send(alice.channel(), "hidden word")
    page = bot.get("/agent-runtime/search", q="word")
    assert page == alice.get("/search", q="word -hidden") and len(page["results"]) == 1
