"""Nothing from which deleted or replaced text could be guessed stays in any table."""

import random

from agentteam.im.messages.posting import body_digest
from agentteam.search import indexer, packing, scrubber, scrubbing
from agentteam.search.text import split_terms, term_of
from testkit.databases import run_sql
from testkit.waiting import eventually
from tests.search.searching import (
    chinese,
    found,
    search_in_this_process,
    send_all,
    step_until,
    terms_of,
    unindexed,
    wait_until_indexed,
)
from tests.support.tables import count_rows, sweep
from tests.support.team import Team, path_of, refusal


def tables_holding(url, *secrets):
    """Those with a secret, its hash as a word, or its digest as a body."""
    traces = [t for s in secrets for t in (s.encode(), term_of(s), body_digest(s).encode())]
    return {
        table
        for (table,) in run_sql(url, "SHOW TABLES")
        for row in run_sql(url, f"SELECT * FROM {table}")
        for value in row
        if any(t in (value if isinstance(value, bytes) else str(value).encode()) for t in traces)
    }


def resend(person, message, body):
    draft = {"body": body, "clientMessageId": message["clientMessageId"]}
    return person.request("POST", f"/scopes/{message['scopeId']}/messages", draft)


def test_a_sweep_leaves_no_trace_and_a_late_retry_stores_nothing(start_server):
    server = start_server()
    alice, url = Team(server).owner, server.database_url
    scope = alice.channel()
    shelved = alice.send(scope, "hunter2", clientMessageId="a")
    edited = alice.send(scope, "the key is swordfish", clientMessageId="b")
    reply = alice.reply(shelved, "opensesame")
    wait_until_indexed(alice)
    send_all(alice, scope, ["filler"] * packing.BLOCK_DOCS)
    twice = alice.send(scope, "letmein")
    alice.patch(path_of(twice), body="trustno1")
    wait_until_indexed(alice)
    secrets = ("hunter2", "swordfish", "opensesame", "letmein", "trustno1")
    assert tables_holding(url, *secrets) == {"scope_messages", "search_blocks", "search_shelves"}

    alice.patch(path_of(edited), body="the key is elsewhere")
    for message in (shelved, reply, twice):
        alice.delete(path_of(message))
    assert refusal(resend(alice, shelved, "other")) == (409, "idempotency_conflict")
    sweep(server)
    assert tables_holding(url, *secrets) == set()
    assert count_rows(url, "search_scrub_queue") == 0
    assert found(alice, "key") == found(alice, "elsewhere") == ["the key is elsewhere"]
    assert len(found(alice, "filler")) == packing.BLOCK_DOCS

    stored = count_rows(url, "scope_messages")
    for body in ("hunter2", "other"):
        late = resend(alice, shelved, body)
        assert late.status_code == 200 and late.json()["message"]["deleted"]
    assert resend(alice, edited, "the key is swordfish").status_code == 200
    assert refusal(resend(alice, edited, "the key is elsewhere")) == (409, "idempotency_conflict")
    assert count_rows(url, "scope_messages") == stored


def make_older(url, message):
    """As if the message's changes had been made a while ago."""
    key = [scrubber.DELAY_MS, message["scopeId"], message["seq"]]
    for table, time, seq in (
        ("scope_activity_events", "created_at", "message_seq"),
        ("scope_messages", "edited_at", "seq"),
    ):
        sql = f"UPDATE {table} SET {time} = {time} - %s WHERE scope_id = %s AND {seq} = %s"
        run_sql(url, sql, key)


def test_another_server_scrubs_what_a_killed_one_had_queued_once_it_is_due(start_server):
    server = start_server()
    alice, url = Team(server).owner, server.database_url
    scope = alice.channel()
    old, recent = alice.send(scope, "hunter2"), alice.send(scope, "swordfish")
    wait_until_indexed(alice)
    alice.delete(path_of(old))
    alice.patch(path_of(recent), body="edited long before it was deleted")
    wait_until_indexed(alice)
    for message in (old, recent):
        make_older(url, message)
    alice.delete(path_of(recent))
    server.kill()
    start_server(url)
    eventually(lambda: not tables_holding(url, "hunter2"), seconds=90)
    assert "scope_messages" in tables_holding(url, "swordfish")


async def test_embeddings_go_even_if_semantic_search_is_off_by_then(
    idle_server, small_model, is_tidb, monkeypatch
):
    alice, url = Team(idle_server).owner, idle_server.database_url
    scope, table = alice.channel(), "search_vectors" if is_tidb else "search_embeddings"
    deleted, edited, restored = (alice.send(scope, b) for b in ("hunter2", "swordfish", "same"))
    async with search_in_this_process(url, small_model) as (_, search):
        await search.indexer.step()
        await step_until(search.background_steps()[-1], lambda: count_rows(url, table) == 3)
    alice.delete(path_of(deleted))
    for message, body in ((edited, "nothing"), (restored, "other"), (restored, "same")):
        alice.patch(path_of(message), body=body)
    monkeypatch.setattr(scrubber, "DELAY_MS", 0)
    async with search_in_this_process(url) as (_, search):
        await search.scrubber.step()  # Its scan finds nothing yet.
        await search.indexer.step()
        await step_until(search.scrubber.step, lambda: not count_rows(url, "search_scrub_queue"))
    assert run_sql(url, f"SELECT seq FROM {table}") == [(restored["seq"],)]
    assert tables_holding(url, "hunter2") == set()
    # The first digest of a message that still stands tells a retry from a conflict.
    assert tables_holding(url, "swordfish") == {"scope_messages"}


def assert_index_holds_just_the_present_text(url):
    sql = "SELECT scope_id, seq, body, author_member_id, first_body_digest FROM scope_messages"
    messages = run_sql(url, sql)
    assert not [digest for _, _, body, _, digest in messages if body is None and digest]
    indexed, shelves = {}, {}
    open_blocks = dict(run_sql(url, "SELECT home_id, open_block FROM search_heads"))
    for home, block, packed in run_sql(url, "SELECT home_id, block, docs FROM search_blocks"):
        for doc in packing.decode_docs(packed):
            hashes = split_terms(doc.terms + doc.prefix_keys)
            indexed.setdefault((doc.thread_id or home, doc.seq), []).append(hashes)
            if block != open_blocks[home]:
                shelves.setdefault((home, block), set()).update(hashes)
    for scope, seq, body, author, _ in messages:
        versions = indexed.get((scope, seq), [])
        if body is None:
            assert versions == []
        else:
            present = split_terms(b"".join(terms_of(body, author, *{scope} - open_blocks.keys())))
            assert present in versions and all(terms <= present for terms in versions)
    stored = {}
    for home, part, entries in run_sql(url, "SELECT home_id, part, terms FROM search_shelves"):
        width = 4 if part < packing.TERM_PARTS else 6
        for block, entry in packing.split_entries(entries).items():
            hashes = {entry[at : at + 4] for at in range(packing._ENTRY.size, len(entry), width)}
            stored.setdefault((home, block), set()).update(hashes)
    assert stored == shelves


async def test_the_backfill_and_the_queue_each_leave_just_the_present_text(
    idle_server, monkeypatch
):
    dice, url = random.Random(4), idle_server.database_url
    alice = Team(idle_server).owner
    for module, name, value in (
        (packing, "BLOCK_DOCS", 2),
        (indexer, "QUIET_MS", 10**9),  # This process gets no hint of an edit in a dequeued scope.
        (scrubbing, "SHELVES_AT_ONCE", 1),
        (scrubbing, "APPEND_BYTES", 5_000),
        (scrubber, "DELAY_MS", 0),
        (scrubber, "PAGE", 7),
        (scrubber, "BACKFILL_SCOPES", 2),
        (scrubber, "BACKFILL_SECONDS", 0),
    ):
        monkeypatch.setattr(module, name, value)

    def body():
        words = " ".join(f"w{dice.randrange(50)}" for _ in range(3))
        return words + " " + chinese(dice) if dice.random() < 0.06 else words

    live = [alice.send(scope, body()) for scope in [alice.channel(), alice.channel()] * 50]
    live += [alice.reply(root, body()) for root in dice.choices(live[:3], k=10)]
    async with search_in_this_process(url) as (_, search):

        async def change_and_index():
            for _ in range(3):
                await step_until(search.indexer.step, lambda: not unindexed(url))
                for message in dice.choices(live, k=8):
                    alice.patch(path_of(message), body=body())
                for _ in range(5):
                    alice.delete(path_of(live.pop(dice.randrange(len(live)))))
            await step_until(search.indexer.step, lambda: not unindexed(url))

        await change_and_index()
        run_sql(url, "DELETE FROM search_scrub_queue")  # An older server queues nothing.
        positions = [""]
        while position := await search.scrubber.backfill(positions[-1]):
            assert await search.scrubber.backfill(positions[-1]) is not None  # Twice is harmless.
            positions.append(position)
        assert len(positions) > 5
        assert_index_holds_just_the_present_text(url)

        await change_and_index()
        await step_until(search.scrubber.step, lambda: not count_rows(url, "search_scrub_queue"))
        assert_index_holds_just_the_present_text(url)


async def test_the_backfill_leaves_a_recent_delete_to_the_queue(idle_server):
    alice, url = Team(idle_server).owner, idle_server.database_url
    message = alice.send(alice.channel(), "hunter2")
    alice.delete(path_of(message))
    async with search_in_this_process(url) as (_, search):
        assert await search.scrubber.backfill("") is None
        assert tables_holding(url, "hunter2") == {"scope_messages"}
        make_older(url, message)
        await search.scrubber.sweep()
    assert tables_holding(url, "hunter2") == set()


async def test_servers_run_the_backfill_for_a_delete_that_was_never_queued(idle_server):
    alice, url = Team(idle_server).owner, idle_server.database_url
    message = alice.send(alice.channel(), "hunter2")
    async with search_in_this_process(url) as (_, search):
        search.indexer.listeners.clear()  # As in an older server.
        await search.indexer.step()
        alice.delete(path_of(message))
        await step_until(search.indexer.step, lambda: not unindexed(url))
    make_older(url, message)
    assert tables_holding(url, "hunter2") == {"scope_messages", "search_blocks"}
    run_sql(url, "DELETE FROM backfills")
    eventually(lambda: not tables_holding(url, "hunter2"), seconds=90)
