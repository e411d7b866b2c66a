import pytest

from tests.agents.kit import Machine


@pytest.fixture
def machine(team):
    return Machine(team.owner)


@pytest.fixture
def bot(machine):
    return machine.agent()
