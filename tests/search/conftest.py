import numpy as np
import pytest

from agentteam.search import embedder, indexer, scrubber, semantic
from tests.support.tables import WITHOUT_INDEXER


@pytest.fixture
def idle_server(start_server, monkeypatch):
    """It leaves indexing to the test's own process, which does not pause between steps."""
    for module, name in (
        (indexer, "ROUND_SECONDS"),
        (scrubber, "POLL_SECONDS"),
        (scrubber, "REVISIT_SECONDS"),
        (embedder, "POLL_SECONDS"),
    ):
        monkeypatch.setattr(module, name, 0)
    return start_server(command=WITHOUT_INDEXER)


class LengthModel:
    """Texts of like length are close."""

    def __init__(self, _settings):
        pass

    async def load(self):
        pass

    async def embed(self, texts, *, are_queries=False):
        angles = [len(text) / 40_000 for text in texts]
        return [np.array([np.cos(a), np.sin(a)], np.float32) for a in angles]


@pytest.fixture
def small_model(monkeypatch):
    monkeypatch.setattr(semantic, "Model", LengthModel)
    return "length"
