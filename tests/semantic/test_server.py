"""A running server with an endpoint, on the data that version 0.1.0 left."""

import subprocess

import numpy as np
import pytest
from agentteam_client import Client

from testkit.server import AGENTTEAM, environment
from testkit.waiting import eventually
from tests.search.searching import found
from tests.semantic.kit import wait_until_embedded
from tests.support.team import refusal
from tests.upgrades.test_released_data import FOR_EVER, as_held, load

KEY = "sk-not-for-the-log"


@pytest.fixture
def old(start_server, database_url, is_tidb, endpoint):
    name = "0.1.0-tidb" if is_tidb else "0.1.0"
    load(name, database_url, is_tidb)
    endpoint.embed = lambda _text, _model: np.array([0.6, 0.8])  # As the dump's model did.
    server = start_server(
        database_url,
        embedding_model="stand-in",
        embedding_url=f"{endpoint.url}?key={KEY}",
        embedding_api_key=KEY,
        **FOR_EVER,
    )
    return as_held(name, server)


async def test_old_embeddings_are_found_by_every_client(old, endpoint):
    bob, general = old.bob, old.scopes["general"]
    wait_until_embedded(bob)
    bodies = {message["body"] for message in bob.history(general)} - {None, ""}
    assert bodies <= set(found(bob, "anything", mode="semantic", scopeId=general, limit=3))
    assert "still queued" in endpoint.texts()
    assert len(bodies & set(endpoint.texts())) < len(bodies) / 2

    first = bob.get("/search", q="queued", mode="hybrid", limit=1)
    assert first["results"][0]["excerpt"]["ranges"] == [{"start": 6, "end": 12}]
    for cursor in (first["nextCursor"], "semantic..1..0.999999", "semantic.x"):
        answer = bob.request("GET", "/search", q="queued", mode="semantic", cursor=cursor)
        assert refusal(answer)[0] == 400
    assert bob.get("/search", q="queued", mode="hybrid", cursor="hybrid..0..0.999")["results"] == []

    endpoint.answer = lambda _: (500, {})
    answer = bob.request("GET", "/search", q="queued", mode="semantic")
    assert refusal(answer) == (503, "model_unavailable")
    async with Client(old.server.url, bob.token) as client:
        page = await client.workspace(bob.workspace_id).search_page("queued", mode="hybrid")
    assert page.partial and [result.message.body for result in page.results] == ["still queued"]
    env = environment(url=old.server.url, token=bob.token, workspace=bob.workspace_id)
    command = [*AGENTTEAM, "search", "--mode=hybrid", "queued"]
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=True)
    assert "still queued" in done.stdout and page.notice in done.stderr
    eventually(lambda: "answered 500" in old.server.log_text())
    assert KEY not in old.server.log_text()
