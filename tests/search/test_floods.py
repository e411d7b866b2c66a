"""Long messages in numbers: what is held at once, and who has to wait."""

import random

import msgspec

from agentteam.im.commit.hints import ScopeChanged
from agentteam.search import homes, index_scan, indexer, loading, message_cache, packing
from agentteam.search.homes import HomeIndex
from agentteam.search.matching import Lookups
from agentteam.storage import Database, rows
from agentteam.wire.search import SearchQuery
from tests.budgets.kit import EMOJI, ESCAPES, MOST_BYTES
from tests.search.searching import (
    chinese,
    member_of,
    search_in_this_process,
    send_all,
    statements_of,
    step_until,
    unindexed,
)
from tests.support.tables import count_rows
from tests.support.team import Team, path_of


async def all_pages(search, member, q, **query):
    pages = [await search.find(member, SearchQuery(q, **query))]
    while cursor := pages[-1].next_cursor:
        pages.append(await search.find(member, SearchQuery(q, cursor=cursor, **query)))
    return pages


def ids(pages):
    return sorted(result.message_id for page in pages for result in page.results)


async def test_no_statement_and_no_answer_outgrows_its_budget(
    idle_server, small_model, monkeypatch
):
    dice, url = random.Random(2), idle_server.database_url
    alice = Team(idle_server).owner
    scope = alice.channel()
    bodies = [chinese(dice) for _ in range(20)] + [EMOJI, ESCAPES] * 8
    sent = send_all(alice, scope, ["hello " + body[:39_000] for body in bodies])
    for message in sent[:15]:
        alice.patch(path_of(message), body=message["body"] + " again")
    sizes, run = [], Database.run

    async def measured(db, query, sql):
        found, count = await run(db, query, sql)
        sizes.append(len(msgspec.msgpack.encode(found)))
        return found, count

    monkeypatch.setattr(Database, "run", measured)
    monkeypatch.setattr(loading, "INDEX_BYTES_AT_ONCE", 1_000_000)
    async with search_in_this_process(url, small_model) as (store, search):
        member = await member_of(store, alice)
        await search.find(member, SearchQuery("hello"))
        await step_until(search.indexer.step, lambda: not unindexed(url))
        embed = search.background_steps()[-1]
        await step_until(embed, lambda: not count_rows(url, "search_embedding_queue"))
        for mode in ("text", "semantic"):
            pages = await all_pages(search, member, "hello", mode=mode, limit=200)
            assert ids(pages) == sorted(message["messageId"] for message in sent)
            assert max(len(msgspec.json.encode(page)) for page in pages) <= MOST_BYTES
        monkeypatch.setattr(index_scan, "MAX_INDEX_BYTES", 2_000_000)
        assert len(ids(await all_pages(search, member, "again"))) == 15
    assert max(sizes) <= MOST_BYTES


async def test_a_scan_keeps_only_the_hits_that_it_can_hand_out(idle_server, monkeypatch):
    alice = Team(idle_server).owner
    scope = alice.channel()
    send_all(alice, scope, ["hello"] * 30)
    monkeypatch.setattr(index_scan, "MAX_TAKEN", 10)
    async with search_in_this_process(idle_server.database_url) as (store, search):
        await search.indexer.step()
        scan = index_scan.IndexScan(
            store, index_scan.ScanFilter([scope], Lookups(), 0, index_scan.SortKey(10**15))
        )
        await scan.start()
        assert [place.seq for place in await scan.take(10)] == list(range(30, 20, -1))
        assert scan.rest.seq == 21 and len(scan._hits) == 1


async def test_homes_that_share_a_block_or_shelf_number_are_read_together(idle_server, monkeypatch):
    alice = Team(idle_server).owner
    monkeypatch.setattr(loading, "MIN_SHARING_A_NUMBER", 2)
    monkeypatch.setattr(homes, "BLOCK_DOCS", 2)
    sent = []
    for length in (1, 1, 3, 3, 5):
        scope = alice.channel()
        sent += [alice.send(scope, "needle") for _ in range(length)]
    alice.send(alice.channel(), "hay")
    async with search_in_this_process(idle_server.database_url) as (store, search):
        await step_until(search.indexer.step, lambda: not unindexed(idle_server.database_url))
        names = statements_of(store)
        pages = await all_pages(search, await member_of(store, alice), "needle")
    assert ids(pages) == sorted(message["messageId"] for message in sent)
    assert {"SearchBlockList", "SearchBlockListNumber", "SearchShelfListNumber"} <= set(names)


async def test_a_flood_in_many_scopes_holds_up_no_other_workspace(idle_server, monkeypatch):
    dice, url = random.Random(3), idle_server.database_url
    mallory, alice = Team(idle_server).owner, Team(idle_server).owner
    flooded, body = {mallory.channel() for _ in range(12)}, chinese(dice)
    for scope in flooded:
        send_all(mallory, scope, [body] * 5)
    monkeypatch.setattr(indexer, "ROUND_SCOPES", 8)
    async with search_in_this_process(url) as (store, search):
        await search.indexer.step()
        calm = [alice.channel() for _ in range(3)]
        for scope in calm:
            send_all(alice, scope, ["further behind than any of the flood"] * 6)
        store.hints.deliver([ScopeChanged(s) for s in await store.q.scope_list(ids=calm)])
        for _ in range(2):
            await search.indexer.step()
        assert set() < unindexed(url) <= flooded


async def test_a_locked_index_holds_up_no_other_workspace(idle_server):
    people, url = [Team(idle_server).owner for _ in range(3)], idle_server.database_url
    scopes = [person.channel() for person in people]
    async with search_in_this_process(url) as (store, search):

        async def send_and_index():
            for person, scope in zip(people, scopes, strict=True):
                person.send(scope, "hello")
            await search.indexer.step()

        async def with_a_lock(q):
            await q.search_head_lock(home_ids=scopes[:1])
            await send_and_index()

        await send_and_index()
        await store.db.transact(with_a_lock)
        assert unindexed(url) == {scopes[0]}
        await step_until(search.indexer.step, lambda: not unindexed(url))


def test_the_message_cache_is_bounded_in_bytes():
    blank = dict.fromkeys(rows.ScopeMessage.__struct_fields__) | {"scope_id": "s", "body": EMOJI}
    tails = dict.fromkeys(rows.Scope.__struct_fields__, 1)
    cache = message_cache.MessageCache()
    for seq in range(1, 1_001):
        cache.add(
            ScopeChanged(rows.Scope(**tails), messages=[rows.ScopeMessage(**blank | {"seq": seq})])
        )
    kept = cache.after([rows.SearchProgress("s", "s", 0, 0, 0)])
    assert 0 < len(kept) * len(EMOJI.encode()) <= message_cache.MAX_BYTES + len(EMOJI.encode())
    cache.forget("s", 1_000)
    assert cache.size == 0


def test_words_chosen_for_their_hashes_cannot_outgrow_a_shelfs_row():
    home = HomeIndex(rows.SearchHead("s", 0, packing.encode(packing.HomeRanges())), [])
    all_in_one_part = b"".join(n.to_bytes(4) for n in range(45_000))
    for seq in range(40):
        home.add(packing.Doc("", seq, seq, all_in_one_part))
    assert max(map(len, home.shelved.values())) < 400_000
