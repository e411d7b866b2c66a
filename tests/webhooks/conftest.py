import pytest

from tests.webhooks.kit import Listener


@pytest.fixture
def listener():
    with Listener() as listening:
        yield listening
