import pytest


@pytest.fixture
def room(alice, bob):
    return alice.channel(bob)
