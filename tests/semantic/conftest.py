import pytest

from tests.semantic.kit import running_endpoint


@pytest.fixture
def endpoint():
    with running_endpoint() as running:
        yield running
