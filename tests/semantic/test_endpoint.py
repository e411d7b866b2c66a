"""Embeddings from an OpenAI-compatible endpoint, and the settings that name one."""

import threading

import numpy as np
import pytest
from structlog.testing import capture_logs

from agentteam import settings
from agentteam.errors import CommandError, Unavailable
from agentteam.search import model_endpoint
from agentteam.search.model import Model
from agentteam.settings import Settings, load_settings
from testkit.ports import free_port
from tests.semantic.kit import vector_of

KEY = "sk-not-for-the-log"


async def loaded(url):
    model = Model(Settings(embedding_model="words", embedding_url=url, embedding_api_key=KEY))
    await model.load()
    return model


def assert_embeds(vectors, texts):
    expected = [vector / np.linalg.norm(vector) for vector in map(vector_of, texts)]
    np.testing.assert_allclose(vectors, expected, atol=1e-6)


@pytest.mark.parametrize("ending", ["", "/", "/embeddings", "/embeddings/ \r\n"])
async def test_it_asks_as_openai_documents(endpoint, ending):
    texts = [f"text {n} 团队" for n in range(40)]
    assert_embeds(await (await loaded(endpoint.url + ending)).embed(texts), texts)
    assert {request[:2] for request in endpoint.requests} == {("/v1/embeddings", f"Bearer {KEY}")}
    assert endpoint.requests[1][2] == {"model": "words", "input": texts[:16]}


async def test_too_many_texts_are_split_and_a_long_one_is_cut(endpoint):
    def picky(asked):
        is_too_much = len(asked["input"]) > 3 or max(map(len, asked["input"])) > 1_200
        return (400, {}) if is_too_much else endpoint.embeddings(asked)

    endpoint.answer, long = picky, " ".join(f"w{n}" for n in range(2_000))
    vectors = await (await loaded(endpoint.url)).embed(["a", "b", long, "c", "d"])
    assert_embeds(vectors, ["a", "b", long[:1_000], "c", "d"])


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((401, {"error": f"bad key {KEY}"}), "401 Unauthorized"),
        ((400, {"error": "cannot take hunter2"}), "400 Bad Request"),
        ((200, b"<html>"), "not a list of embeddings"),
        ((200, {"data": []}), "shape"),
        ((200, {"data": [{"embedding": [1, 2]}]}), "shape"),
        ((200, {"data": [{"embedding": [0] * 48}]}), "zero"),
    ],
)
async def test_a_bad_answer_is_named_in_the_log_without_any_secret(endpoint, answer, cause):
    model = await loaded(endpoint.url)
    endpoint.answer = lambda _: answer
    with capture_logs() as logs, pytest.raises(Unavailable) as raised:
        await model.embed(["hunter2"])
    assert raised.value.code == "model_unavailable" and cause in logs[0]["cause"]
    assert KEY not in str(logs) and "hunter2" not in str(logs)


async def test_a_query_does_not_wait_for_a_silent_endpoint(endpoint, monkeypatch):
    model, released = await loaded(endpoint.url), threading.Event()
    monkeypatch.setattr(model_endpoint, "QUERY_SECONDS", 0.05)
    endpoint.answer = lambda asked: released.wait(30) and endpoint.embeddings(asked)
    with capture_logs() as logs, pytest.raises(Unavailable):
        await model.embed(["hello"], are_queries=True)
    released.set()
    assert "did not answer" in logs[0]["cause"]


async def test_an_endpoint_that_is_down_is_named():
    with capture_logs() as logs:
        model = await loaded(f"http://127.0.0.1:{free_port()}")
    assert "could not be reached" in logs[0]["cause"]
    with pytest.raises(Unavailable, match="could not be loaded"):
        await model.embed(["hello"])


@pytest.mark.parametrize(
    ("given", "problem"),
    [
        ({"URL": "http://127.0.0.1:1/v1"}, "also needs AGENTTEAM_EMBEDDING_MODEL"),
        ({"MODEL": "m", "URL": "127.0.0.1/v1"}, "EMBEDDING_URL: must be an API's address"),
        ({"MODEL": "m", "URL": "http://127.0.0.1:1", "API_KEY": "a b"}, "EMBEDDING_API_KEY: must"),
        ({"MODEL": "m"}, r"needs the optional extra: pip install '\.\[semantic\]'"),
    ],
)
def test_a_bad_setting_stops_the_server(monkeypatch, given, problem):
    monkeypatch.setattr(settings, "MODEL_RUNTIME", ["a_package_that_is_not_installed"])
    for name, value in given.items():
        monkeypatch.setenv(f"AGENTTEAM_EMBEDDING_{name}", value)
    with pytest.raises(CommandError, match=problem):
        load_settings()
