import pytest

from tests.support.team import Person


@pytest.fixture
def operator(server, team):
    return Person(server, server.admin_token, None, team.owner.workspace_id)
