import pytest


@pytest.fixture
def room(alice, bob):
    """A private channel that alice made, with bob in it."""
    return alice.channel(bob)
