"""Search by meaning. All but the ranking needs the `semantic` extra, and downloads a model."""

import subprocess
from importlib.util import find_spec

import numpy as np
import pytest

from agentteam.search.vectors import Vectors
from agentteam.storage import Database, DatabaseAddress, rows
from testkit.databases import run_sql
from testkit.server import AGENTTEAM, environment
from testkit.waiting import eventually
from tests.search.searching import found, wait_until_indexed
from tests.support.team import Team, path_of

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
HAS_EXTRA = find_spec("sentence_transformers") is not None
needs_extra = pytest.mark.skipif(not HAS_EXTRA, reason="needs the extra: pip install '.[semantic]'")


async def test_each_engines_ranking_equals_the_exact_one(server, is_tidb):
    """On TiDB this runs both ways: in the VECTOR column, and as on MySQL."""
    points = np.random.default_rng(7).normal(size=(1_200, 24)).astype(np.float32)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    blank = dict.fromkeys(rows.ScopeMessage.__struct_fields__)
    messages = [rows.ScopeMessage(**blank | {"scope_id": "scp_v", "seq": n}) for n in range(1_200)]
    candidates = [("scp_v", seq) for seq in range(100, 1_300)]
    exact = [int(n) + 100 for n in np.argsort(-points[100:] @ points[0])[:11]]
    db = Database(DatabaseAddress.parse(server.database_url), pool_size=1)
    await db.open()
    try:
        for in_tidb in {False, is_tidb}:
            vectors = Vectors(db.q, "mdl_one", in_tidb=in_tidb)
            await vectors.save(messages, list(points))
            assert [near.seq for near in await vectors.nearest(points[0], candidates, 11)] == exact
            await vectors.delete("scp_v", exact[:1])
            other_model = Vectors(db.q, "mdl_other", in_tidb=in_tidb)
            await other_model.save([messages[exact[1]]], [np.ones(1, np.float32)])
            nearest = await vectors.nearest(points[0], candidates, 9)
            assert [near.seq for near in nearest] == exact[2:]
    finally:
        await db.close()


@pytest.mark.skipif(HAS_EXTRA, reason="the `semantic` extra is installed")
def test_a_model_without_the_extra_stops_the_server():
    env = environment(embedding_model=MODEL)
    done = subprocess.run(
        [*AGENTTEAM, "serve", "--port=0"], env=env, capture_output=True, text=True, timeout=60,
        check=False,
    )  # fmt: skip
    assert done.returncode == 1 and "[semantic]" in done.stderr


@needs_extra
@pytest.mark.timeout(600)
def test_finds_by_meaning_across_languages(start_server, is_tidb):
    server = start_server(embedding_model=MODEL)
    team = Team(server)
    alice, bob = team.add("alice"), team.add("bob")
    scope, table = alice.channel(bob), "search_vectors" if is_tidb else "search_embeddings"
    bodies = [
        "数据库昨晚崩溃了",
        "Who wants pizza for lunch?",
        "Mein Hund ist krank",
        "It is raining",
    ]
    sent = [alice.send(scope, body) for body in bodies]
    alice.send(alice.channel(), "the database went down")

    def wait_until_embedded():
        wait_until_indexed(alice)
        sql = "SELECT 1 FROM search_embedding_queue"
        eventually(lambda: not run_sql(server.database_url, sql), seconds=400)

    def nearest(q, **query):
        return found(bob, q, mode="semantic", **query)

    wait_until_embedded()
    ranked = nearest("database outage")
    assert ranked[0] == bodies[0] and sorted(ranked) == sorted(bodies)
    assert nearest("database outage", limit=1) == ranked
    assert nearest("something to eat")[0] == bodies[1]
    assert nearest("生病的宠物")[0] == bodies[2]
    assert nearest("something to eat", authorMemberId=bob.id) == []

    alice.patch(path_of(sent[1]), body="The invoice is overdue")
    alice.delete(path_of(sent[0]))
    assert not {bodies[0], bodies[1]} & set(nearest("database and pizza"))
    wait_until_embedded()
    assert nearest("unpaid bill")[0] == "The invoice is overdue"
    assert run_sql(server.database_url, f"SELECT COUNT(*) FROM {table}") == [(4,)]


@needs_extra
def test_a_model_that_cannot_load_leaves_text_search_working(start_server, tmp_path):
    alice = Team(start_server(embedding_model=tmp_path)).owner
    alice.send(alice.channel(), "hello")

    def has_failed():
        response = alice.request("GET", "/search", q="hello", mode="semantic")
        assert response.status_code == 503
        return "could not be loaded" in response.json()["error"]["message"]

    eventually(has_failed, seconds=150)
    assert found(alice, "hello") == ["hello"]
