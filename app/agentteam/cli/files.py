"""`agentteam files`: download one, and look after the store."""

from pathlib import Path
from typing import Annotated

import typer

from agentteam.cli.options import DEFAULT_URL, AsUser, Url, WorkspaceId
from agentteam.cli.remote import in_workspace, runs_async
from agentteam.cli.transfer import describe_survey, file_store, opened_database
from agentteam.errors import CommandError

commands = typer.Typer(
    name="files", help="Download a file, or check the store.", no_args_is_help=True
)


@commands.command()
@runs_async
async def get(
    file_id: Annotated[str, typer.Argument(help="As `agentteam tail` shows it.")],
    path: Annotated[Path, typer.Argument(help="A new file to write.")],
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
) -> None:
    """Download a message's file."""
    path = path.expanduser()
    if path.exists():
        raise CommandError(f"{path} exists; name a new file")
    if not path.parent.is_dir():
        raise CommandError(f"there is no folder {path.parent}")
    async with in_workspace(url, user, workspace) as team:
        await team.save_file(file_id.strip(), path)
    typer.echo(f"Wrote {path}.")


@commands.command()
def check(
    prune: Annotated[
        bool,
        typer.Option(
            "--prune", help="Delete what the database does not know. No other may use the store."
        ),
    ] = False,
    adopt: Annotated[
        bool,
        typer.Option("--adopt", help="Make this the database's store, whatever it lacks."),
    ] = False,
) -> None:
    """Compare the store of files with the database. Servers may keep running."""
    from agentteam.transfer import operations

    with opened_database("use the file store", servers_may_run=True) as address:
        survey = operations.check_files(address, file_store(), prune=prune, adopt=adopt)
    typer.echo(describe_survey(survey))
    for file_id in survey.missing:
        typer.echo(f"Missing: {file_id}")
    if survey.missing and not adopt:
        raise typer.Exit(1)
