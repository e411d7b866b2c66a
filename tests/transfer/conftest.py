import pytest
from typer.testing import CliRunner

from agentteam.cli import cli
from agentteam.errors import CommandError
from agentteam.storage import DatabaseAddress, migrate
from testkit.databases import run_sql


@pytest.fixture
def agentteam(tmp_path):
    """Runs a command in this process on a database. Returns what it printed, or raises."""

    def run(database_url, *arguments, target=None):
        variables = {
            "AGENTTEAM_DATABASE_URL": database_url,
            "AGENTTEAM_TARGET_DATABASE_URL": target,
            "AGENTTEAM_DATA_DIR": str(tmp_path / "data"),
        }
        words = list(map(str, arguments))
        result = CliRunner().invoke(cli, words, env=variables, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


@pytest.fixture
def refusal(agentteam):
    def run(*arguments, **options):
        with pytest.raises(CommandError) as refused:
            agentteam(*arguments, **options)
        return str(refused.value)

    return run


@pytest.fixture
def small_database(database_url):
    """The schema and one user."""
    migrate(DatabaseAddress.parse(database_url))
    run_sql(
        database_url, "INSERT INTO users (id, name, created_at) VALUES ('usr_1', 'first 😀', 1)"
    )
    return database_url
