"""Real models on ONNX Runtime. They need `make semantic`, and download 200 MB once."""

import json
import os
import shutil
from importlib.metadata import distribution
from importlib.util import find_spec

import numpy as np
import pytest
from packaging.requirements import Requirement
from structlog.testing import capture_logs

from agentteam.errors import Unavailable
from agentteam.search.model import Model
from agentteam.settings import Settings
from tests.search.searching import found
from tests.semantic.kit import wait_until_embedded
from tests.support.team import Team, path_of

WEIGHTS = "sentence-transformers/all-MiniLM-L6-v2"
EXPORT = "Xenova/all-MiniLM-L6-v2"
"""The same model, as PyTorch exported it to ONNX."""
TEXTS = ["The weather is lovely today.", "It's so sunny outside!", "数据库 🙂", "word " * 100]

pytestmark = pytest.mark.timeout(600)


def skip(reason):
    (pytest.fail if os.environ.get("AGENTTEAM_TEST_NEEDS_MODEL") else pytest.skip)(reason)


@pytest.fixture(scope="module", autouse=True)
def downloaded():
    """The folder of `WEIGHTS`."""
    if find_spec("onnxruntime") is None:
        skip("semantic search with a real model: run `make semantic` first")
    from huggingface_hub import snapshot_download

    try:
        snapshot_download(EXPORT, allow_patterns=["*.json", "onnx/model.onnx"])
        return snapshot_download(WEIGHTS, allow_patterns=["*.json", "model.safetensors"])
    except OSError as error:
        skip(f"semantic search with a real model: it could not be downloaded ({error!r})")


@pytest.fixture
def folder(downloaded, tmp_path):
    def link(source, target):
        (shutil.copyfile if source.endswith(".json") else os.symlink)(source, target)

    return shutil.copytree(downloaded, tmp_path / "my model", copy_function=link)


async def embeddings(name, texts=TEXTS, *, are_queries=False, **settings):
    model = Model(Settings(embedding_model=str(name), **settings))
    await model.load()
    return np.array(await model.embed(texts, are_queries=are_queries))


async def test_the_graph_that_is_built_from_weights_equals_pytorchs_export(folder):
    exported = await embeddings(EXPORT)
    for name in (WEIGHTS, folder):
        np.testing.assert_allclose(await embeddings(name), exported, atol=1e-5)
    assert exported[0] @ exported[1] == pytest.approx(0.666, abs=0.001)


async def test_a_folders_prompts_and_dense_layer_count(folder):
    from safetensors.numpy import save_file

    plain = await embeddings(folder, ["q: hello", "d: hello"])
    (folder / "2_Dense").mkdir()
    save_file({"linear.weight": -np.eye(8, 384, dtype="f4")}, folder / "2_Dense/model.safetensors")
    modules = json.loads((folder / "modules.json").read_text())
    modules.insert(2, {"path": "2_Dense", "type": "sentence_transformers.models.Dense"})
    for name, content in {
        "modules.json": modules,
        "2_Dense/config.json": {"activation_function": "torch.nn.modules.linear.Identity"},
        "config_sentence_transformers.json": {"prompts": {"query": "q: ", "passage": "d: "}},
    }.items():
        (folder / name).write_text(json.dumps(content))
    for vector, is_query in zip(plain, (True, False), strict=True):
        [made] = await embeddings(folder, ["hello"], are_queries=is_query)
        np.testing.assert_allclose(made, -vector[:8] / np.linalg.norm(vector[:8]), atol=1e-5)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("config.json", {"model_type": "mpnet"}, "export it to ONNX"),
        ("modules.json", [{"path": "", "type": "models.LSTM"}], "module LSTM is not supported"),
        ("1_Pooling/config.json", {"pooling_mode": "weightedmean"}, "pooling is not supported"),
        ("1_Pooling/config.json", {"pooling_mode_mean_sqrt_len_tokens": False}, "pooling is not"),
    ],
)
async def test_a_model_that_cannot_run_is_refused_with_the_cause(folder, name, content, cause):
    (folder / name).write_text(json.dumps(content))
    with capture_logs() as logs, pytest.raises(Unavailable, match="could not be loaded"):
        await embeddings(folder)
    assert cause in logs[0]["cause"]


def test_the_extra_installs_less_than_300_mb():
    def needed(name, extra=""):
        requirements = map(Requirement, distribution(name).requires or ())
        return {r.name for r in requirements if not r.marker or r.marker.evaluate({"extra": extra})}

    waiting, files = needed("agentteam-im", "semantic") - needed("agentteam-im"), set()
    assert "onnxruntime" in waiting
    while waiting:
        name = waiting.pop()
        files |= {file.locate() for file in distribution(name).files}
        waiting |= needed(name)
    assert sum(file.stat().st_size for file in files if file.exists()) < 300e6


def test_a_server_finds_by_meaning(start_server):
    team = Team(start_server(embedding_model=WEIGHTS))
    alice, bob = team.add("alice"), team.add("bob")
    scope = alice.channel(bob)
    bodies = ["MySQL crashed last night", "Who wants pizza?", "My dog is ill", "See TKT-4821"]
    sent = [alice.send(scope, body) for body in bodies]
    alice.send(alice.channel(), "the database went down")
    wait_until_embedded(alice)

    ranked = found(bob, "database outage", mode="semantic")
    assert ranked[0] == bodies[0] and sorted(ranked) == sorted(bodies)
    assert found(bob, "something to eat", mode="semantic")[0] == bodies[1]
    assert found(bob, "a sick pet", mode="hybrid")[0] == bodies[2]
    alice.patch(path_of(sent[1]), body="The invoice is overdue")
    wait_until_embedded(alice)
    assert found(bob, "unpaid bill", mode="semantic")[0] == "The invoice is overdue"
