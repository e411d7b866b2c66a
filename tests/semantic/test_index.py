"""The index through edits, deletes, upgrades and changes of model, worked step by step."""

import random
import re
import zlib
from contextlib import asynccontextmanager

import msgspec
import numpy as np
import pytest

from agentteam.backfills import Backfills
from agentteam.errors import Unavailable
from agentteam.im.messages.posting import body_digest
from agentteam.search import embedder, indexer, scheduling, semantic, sketch_store
from agentteam.search import request as requests
from agentteam.search.sketch_store import KEY, SKETCH_BYTES, Block, scope_id_of
from agentteam.wire.search import SearchQuery
from testkit.databases import run_sql, throwaway_database
from testkit.server import ServerProcess
from tests.search.searching import member_of, search_in_this_process, step_until, unindexed
from tests.semantic.kit import vector_of
from tests.support.tables import WITHOUT_INDEXER, count_rows
from tests.support.team import Team, path_of

DERIVED = ("search_sketch_heads", "search_sketch_blocks", "search_sketch_places")


@pytest.fixture(scope="module")
def idle(database_server_url, tmp_path_factory):
    with (
        throwaway_database(database_server_url) as url,
        ServerProcess(tmp_path_factory.mktemp("idle"), url, command=WITHOUT_INDEXER) as server,
    ):
        yield server


@pytest.fixture
def table(is_tidb):
    return "search_vectors" if is_tidb else "search_embeddings"


@pytest.fixture
def team(idle, monkeypatch):
    for module, name, value in (
        (indexer, "ROUND_SECONDS", 0),
        (scheduling, "SCAN_SECONDS", 0),
        (embedder, "POLL_SECONDS", 0),
        (embedder, "RUN_MESSAGES", 8),
        (embedder, "BACKFILL_RUNS", 3),
        (embedder, "SCAN_PAGE", 4),
        (sketch_store, "BLOCK_SKETCHES", 5),
        (sketch_store, "BYTES_AT_ONCE", 1_200),
    ):
        monkeypatch.setattr(module, name, value)
    return Team(idle)


class Worker:
    """A server's search, in this process."""

    def __init__(self, url, store, search):
        self.url, self.store, self.search = url, store, search

    async def index(self):
        await step_until(self.search.indexer.step, lambda: not unindexed(self.url))

    async def embed(self):
        step = self.search.background_steps()[-1]
        await step_until(step, lambda: not count_rows(self.url, "search_embedding_queue"))

    async def catch_up(self):
        await self.index()
        backfills = Backfills(self.store.q, self.search.backfills())
        while await backfills.advance():
            pass
        await self.embed()

    async def page(self, person, q, mode="semantic", **query):
        member = await member_of(self.store, person)
        return await self.search.find(member, SearchQuery(q, mode, **query))

    async def found(self, person, q, **query):
        bodies, cursor = [], None
        while True:
            page = await self.page(person, q, cursor=cursor, **query)
            bodies += [result.message.body for result in page.results]
            if (cursor := page.next_cursor) is None:
                return bodies


@pytest.fixture
def working(idle, endpoint):
    @asynccontextmanager
    async def start(model="words"):
        url = idle.database_url
        async with search_in_this_process(url, model, embedding_url=endpoint.url) as parts:
            if model:
                await parts[1].background_steps()[-1]()
            yield Worker(url, *parts)

    return start


def by_closeness(q, bodies, model="words"):
    def cosine(body):
        return vector_of(body, model) @ vector_of(q, model) / np.linalg.norm(vector_of(body, model))

    return sorted(bodies, key=cosine, reverse=True)


def assert_holds_just_the_present_text(url, table):
    sql = "SELECT scope_id, seq, body FROM scope_messages WHERE body IS NOT NULL"
    present = {(scope_id, seq): body_digest(body) for scope_id, seq, body in run_sql(url, sql)}
    vectors = run_sql(url, f"SELECT scope_id, seq, body_digest FROM {table}")
    places = run_sql(url, "SELECT scope_id, seq, body_digest, block FROM search_sketch_places")
    for stored in (vectors, places):
        assert all(present.get(row[:2]) == row[2] for row in stored)
    blocks = run_sql(url, "SELECT home_id, block, sketches FROM search_sketch_blocks")
    sketched = [
        (scope_id_of(scope), seq, number)
        for _, number, packed in blocks
        for scope, seq in (KEY.unpack_from(packed, n) for n in range(0, len(packed), SKETCH_BYTES))
    ]
    assert sorted(sketched) == sorted((scope_id, seq, n) for scope_id, seq, _, n in places)
    assert {(home_id, n, zlib.crc32(packed)) for home_id, n, packed in blocks} == {
        (home_id, block.number, block.checksum)
        for home_id, head in run_sql(url, "SELECT home_id, blocks FROM search_sketch_heads")
        for block in msgspec.msgpack.decode(head, type=list[Block])
    }


@pytest.mark.parametrize("seed", range(2))
async def test_any_history_ranks_exactly_and_leaves_nothing_behind(team, working, table, seed):
    dice, alice, live = random.Random(seed), team.owner, {}
    scopes = [alice.channel(), alice.channel(visibility="public")]

    def text():
        return " ".join(f"w{dice.randrange(500)}" for _ in range(5))

    def change():
        message = live.pop(dice.choice(list(live))) if len(live) > 8 else None
        action = dice.choice(["send", "reply", "edit", "delete"]) if message else "send"
        if action == "delete":
            alice.delete(path_of(message))
            return
        if action == "edit":
            alice.patch(path_of(message), body=(body := text()))
            message["body"] = body
        if action == "reply" and message["scopeId"] in scopes:
            new = [alice.reply(message, text())]
        else:
            new = [alice.send(dice.choice(scopes), text())]
        live.update({m["messageId"]: m for m in [message, *new] if m})

    async with working() as on, working(None) as off:
        for is_on in (True, True, False, True, False):
            for _ in range(14):
                change()
            if not is_on:
                await off.index()
                await off.search.sweep()
                assert_holds_just_the_present_text(off.url, table)
            assert (await on.page(alice, "w1")).partial
            await on.catch_up()
            assert_holds_just_the_present_text(on.url, table)
            q, bodies = text(), [message["body"] for message in live.values()]
            assert await on.found(alice, q, limit=7) == by_closeness(q, bodies)
            assert not (await on.page(alice, q)).partial


async def test_it_is_partial_at_every_stage_and_only_for_those_who_see_it(team, working):
    alice, bob = team.owner, team.add("bob")
    root = alice.send(alice.channel(), "root")
    bob.send(bob.channel(), "his own")
    async with working() as worker:
        await worker.catch_up()
        alice.reply(root, "in a thread")
        for advance in (worker.index, worker.embed):
            assert (await worker.page(alice, "thread")).notice == semantic.NOT_EMBEDDED
            assert not (await worker.page(bob, "thread")).partial
            assert await worker.found(alice, "thread", mode="hybrid") == ["in a thread", "root"]
            await advance()
        page = await worker.page(alice, "thread")
        assert (len(page.results), page.partial, page.notice) == (2, False, None)


async def test_embeddings_without_sketches_are_kept_unless_the_model_has_changed(
    team, working, endpoint, monkeypatch
):
    alice, bodies = team.owner, [f"old message {n}" for n in range(8)]
    scope = alice.channel()
    for body in bodies:
        alice.send(scope, body)
    async with working() as worker:
        await worker.catch_up()
    for derived in DERIVED:  # As version 0.1.0 left it.
        run_sql(worker.url, f"DELETE FROM {derived}")
    # The last two are other models under a name that was used before.
    for name, model, dimension, embedded in [
        ("words", "words", 48, 1),
        ("other", "other", 48, 8),
        ("other", "third", 48, 8),
        ("other", "third", 20, 8),
    ]:
        if name == "words" or model == "third":
            run_sql(worker.url, "DELETE FROM backfills WHERE name LIKE 'embed%%'")
        endpoint.embed = lambda text, _, m=model, d=dimension: vector_of(text, m, d)
        endpoint.requests.clear()
        async with working(name) as worker:
            assert (await worker.page(alice, "3")).partial
            await worker.catch_up()
            assert len(set(endpoint.texts()) & set(bodies)) == embedded
            ranked = await worker.found(alice, "message old 3")
            assert ranked[0] == bodies[3] and sorted(ranked) == bodies
    endpoint.embed = vector_of
    async with working() as worker:  # Back to a model whose backfill had finished.
        assert (await worker.page(alice, "3")).partial
        await worker.catch_up()
        assert await worker.found(alice, "3") == by_closeness("3", bodies)


async def test_pages_and_filters_reach_past_the_first_shortlist(team, working, monkeypatch):
    monkeypatch.setattr(semantic, "TIER", 4)
    monkeypatch.setattr(semantic, "NEWEST_MATCHES", 3)
    alice, bob = team.owner, team.add("bob")
    scope, other = alice.channel(bob), alice.channel(visibility="public", name="other")
    root = alice.send(scope, "car root")
    alice.reply(root, "a reply")
    thread = alice.reply(root, "a reply")["scopeId"]
    bob.send(scope, "from him")
    alice.send(scope, "see https://example.com")
    alice.send(other, "elsewhere")
    for n in range(14):
        alice.send(scope, f"car {n // 3}")
    async with working() as worker:
        await worker.catch_up()
        everything = await worker.found(alice, "car", limit=200)
        assert len(everything) == 20 and await worker.found(alice, "car", limit=3) == everything
        assert sorted(await worker.found(alice, "car", mode="hybrid", limit=3)) == sorted(
            everything
        )
        for q, query, expected in [
            ("car from:bob", {}, ["from him"]),
            ("car -from:me", {}, ["from him"]),
            ("car has:link", {}, ["see https://example.com"]),
            ("car in:other", {}, ["elsewhere"]),
            ("car", {"scope_id": thread}, ["a reply"] * 2),
            ("car", {"to": root["createdAt"]}, ["car root"]),
            ("car has:file", {}, []),
        ]:
            page = await worker.page(alice, q, **query)
            assert [r.message.body for r in page.results] == expected and not page.next_cursor, q
        without = await worker.found(alice, "automobile -car", limit=2)
        assert without == [body for body in everything if "car" not in body]

        first = await worker.page(alice, "car", limit=2)
        alice.send(scope, "car")
        await worker.catch_up()
        second = await worker.page(alice, "car", limit=2, cursor=first.next_cursor)
        assert [result.message.body for result in second.results] == everything[2:4]


async def test_hybrid_puts_an_old_match_before_what_is_only_near(team, working, monkeypatch):
    monkeypatch.setattr(semantic, "NEWEST_MATCHES", 2)
    alice, filler = team.owner, " ".join(f"w{n}" for n in range(30))
    scope = alice.channel()
    for body in ("car sale", "automobile", "dog", f"car {filler} one", f"car {filler} two"):
        alice.send(scope, body)
    async with working() as worker:
        await worker.catch_up()
        assert (await worker.found(alice, "car"))[:2] == ["automobile", "car sale"]
        ranked = await worker.found(alice, "car", mode="hybrid")
        assert ranked[0] == "car sale" and ranked[3:] == ["automobile", "dog"]


async def test_an_answer_past_a_budget_says_how_to_reach_the_rest(team, working, monkeypatch):
    alice = team.owner
    scope = alice.channel()
    for n in range(15):
        alice.send(scope, f"note {n}")
    hour_apart = "UPDATE scope_messages SET created_at = 1e12 + seq * 3600000 WHERE scope_id = %s"
    run_sql(team.server.database_url, hour_apart, [scope])
    async with working() as worker:
        await worker.catch_up()
        monkeypatch.setattr(semantic, "MAX_SKETCHES", 12)
        newest = await worker.page(alice, "note")
        oldest = await worker.page(alice, "note", to=re.search(r"to=(\S+)", newest.notice)[1])
        assert newest.partial and not oldest.partial
        assert sorted(r.seq for r in newest.results + oldest.results) == list(range(1, 16))

        monkeypatch.setattr(requests, "MAX_HOMES", 1)
        alice.channel(visibility="public")
        assert semantic.MORE_HOMES in (await worker.page(alice, "note")).notice


async def test_access_is_checked_after_everything_is_read(team, working, monkeypatch):
    alice, bob = team.owner, team.add("bob")
    scope = alice.channel(bob)
    alice.reply(alice.send(scope, "secret plan"), "secret reply")
    load = semantic._load

    async def load_and_lose_access(*arguments):
        loaded = await load(*arguments)
        assert len(loaded[0]) == 2
        alice.patch(f"/scopes/{scope}", removeMemberIds=[bob.id])
        return loaded

    monkeypatch.setattr(semantic, "_load", load_and_lose_access)
    for mode in ("semantic", "hybrid"):
        async with working() as worker:
            await worker.catch_up()
            assert await worker.found(bob, "secret", mode=mode) == []
        alice.patch(f"/scopes/{scope}", addMemberIds=[bob.id])


async def test_while_the_model_is_down_hybrid_has_the_words_and_nothing_is_lost(
    team, working, endpoint, monkeypatch
):
    monkeypatch.setattr(embedder, "LEASE_MS", 0)
    alice = team.owner
    async with working() as worker:
        endpoint.answer = lambda _: (503, {})
        alice.send(alice.channel(), "a dog")
        await worker.index()
        await worker.search.background_steps()[-1]()
        with pytest.raises(Unavailable):
            await worker.page(alice, "dog")
        page = await worker.page(alice, "dog", mode="hybrid")
        assert (len(page.results), page.partial, page.notice) == (1, True, semantic.NO_MODEL)
        endpoint.answer = endpoint.embeddings
        await worker.embed()
        assert await worker.found(alice, "canine") == ["a dog"]
