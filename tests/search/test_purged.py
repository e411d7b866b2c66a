"""Both indexes hold just what a purge has left, even if it comes while they are being written."""

import random

from agentteam.search import indexer, packing
from agentteam.search import purging as search_purging
from agentteam.services import open_services
from agentteam.settings import Settings
from agentteam.wire.search import SearchQuery
from testkit.databases import run_sql
from tests.search.searching import member_of, step_until
from tests.search.test_scrubbing import assert_index_holds_just_the_present_text
from tests.support.retention import moment
from tests.support.tables import count_rows, wait_for_backfills
from tests.support.team import Team


async def test_the_indexes_lose_what_is_purged(idle_server, small_model, is_tidb, monkeypatch):
    dice, url, alice = random.Random(23), idle_server.database_url, Team(idle_server).owner
    monkeypatch.setattr(packing, "BLOCK_DOCS", 1)
    monkeypatch.setattr(indexer, "QUIET_MS", 10**9)  # This process gets no hints.
    monkeypatch.setattr(search_purging, "CHANGES_AT_ONCE", 7)
    room, roots = alice.channel(), []

    def write(count):
        for _ in range(count):
            body = f"word w{dice.randrange(50)}"
            if roots and dice.random() < 0.3:
                alice.reply(dice.choice(roots[-8:]), body)
            else:
                roots.append(alice.send(room, body))
        return moment()

    def places(table, where="TRUE"):
        return set(run_sql(url, f"SELECT scope_id, seq FROM {table} WHERE {where}"))

    marks = [write(count) for count in (36, 9, 5)]
    wait_for_backfills(url)
    settings = Settings.model_construct(
        database_url=url, admin_token="unused", embedding_model=small_model
    )
    async with open_services(settings) as im:
        search, member = im.search, await member_of(im.store, alice)

        async def catch_up_and_check():
            await search.indexer.index(
                await im.store.q.search_queue_list_in_homes(home_ids=[room], limit=99)
            )
            await step_until(
                search.background_steps()[-1],
                lambda: not count_rows(url, "search_embedding_queue"),
            )
            kept = places("scope_messages", "body IS NOT NULL")
            blocks = [
                packing.decode_docs(docs)
                for (docs,) in run_sql(url, "SELECT docs FROM search_blocks")
            ]
            assert all(blocks)
            assert {(doc.thread_id or room, doc.seq) for docs in blocks for doc in docs} == kept
            assert_index_holds_just_the_present_text(url)
            assert places("search_vectors" if is_tidb else "search_embeddings") == kept
            assert places("search_sketch_places") == kept
            sketches = run_sql(url, "SELECT sketches FROM search_sketch_blocks")
            assert sum(len(packed) for (packed,) in sketches) == 100 * len(kept)
            for mode in ("text", "semantic"):
                page = await search.find(member, SearchQuery(q="word", mode=mode, limit=100))
                assert {(hit.scope_id, hit.seq) for hit in page.results} == kept
            return len(kept)

        def purge_before_next(owner, name, before):
            """Between the reading of messages and the transaction that stores what was made."""
            original = getattr(owner, name)

            async def purge_first(*arguments):
                monkeypatch.setattr(owner, name, original)
                assert await im.purger.purge(room, before)
                return await original(*arguments)

            monkeypatch.setattr(owner, name, purge_first)

        assert await catch_up_and_check() == 50
        for mark, left in zip(marks[:2], (14, 5), strict=True):
            assert await im.purger.purge(room, mark)
            assert await catch_up_and_check() == left
        for owner, name in ((search.indexer, "_commit"), (search._semantic.embedder, "_save")):
            roots.clear()
            purge_before_next(owner, name, write(4))
            assert await catch_up_and_check() == 0
    assert count_rows(url, "search_shelves") == 0
