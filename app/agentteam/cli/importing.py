"""`agentteam import`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agentteam.cli.options import DEFAULT_URL, AsJson, AsUser, Url, WorkspaceId
from agentteam.cli.remote import in_workspace, runs_async
from agentteam.cli.terminal import one_line, print_json, print_record
from agentteam.errors import ApiError, CommandError

if TYPE_CHECKING:
    from agentteam.importing.report import Report
    from agentteam.importing.staging import Options
    from agentteam.settings import Settings
    from agentteam.storage import DatabaseAddress

INDEX_SECONDS = 10
"""Servers look for queued scopes only once a minute, and a small import need not wait for that."""

commands = typer.Typer(name="import", help="Move in from Slack.", no_args_is_help=True)


@commands.command()
def slack(
    path: Annotated[Path, typer.Argument(help="The export: a zip or a folder.")],
    owner: Annotated[str, typer.Option(metavar="USER_ID", help="The user who will own it.")],
    owner_is: Annotated[
        str | None,
        typer.Option(
            metavar="PERSON",
            help="Who the owner is in the export: a Slack id, name or e-mail address. "
            "Without it they are a new member, in every public channel.",
        ),
    ] = None,
    name: Annotated[str | None, typer.Option(help="The workspace's; else the export's.")] = None,
    as_json: AsJson = False,
) -> None:
    """Make a new workspace from a Slack export. Servers may keep running.

    If it is interrupted, run it again: it goes on where it stopped.
    """
    import asyncio

    from agentteam import bootstrap
    from agentteam.importing.staging import Options
    from agentteam.settings import load_settings

    settings = load_settings()
    options = Options(owner.strip(), owner_is, name, settings.max_file_bytes)
    try:
        with bootstrap.database(settings) as address, bootstrap.explaining_file_errors("import"):
            report, is_new = asyncio.run(_import(address, settings, path.expanduser(), options))
    except (CommandError, ApiError) as error:
        raise CommandError(one_line(str(error))) from None
    outcome = "Imported into" if is_new else "Nothing to do: this export is already in"
    typer.echo("\n".join([*report.lines(), f"{outcome} {report.workspace_id}."]), err=as_json)
    if as_json:
        print_json(report)


async def _import(
    address: "DatabaseAddress", settings: "Settings", path: Path, options: "Options"
) -> tuple["Report", bool]:
    from agentteam.blobs.address import open_backend
    from agentteam.blobs.images import Thumbnailer
    from agentteam.blobs.store import Blobs
    from agentteam.cli.local import open_store
    from agentteam.cli.progress import showing_progress
    from agentteam.files.service import Files
    from agentteam.importing.run import import_slack
    from agentteam.search.indexer import queue_changed_scopes
    from agentteam.search.service import Search

    async with open_store(address) as store:
        store.committer.write_hooks.append(queue_changed_scopes)
        blobs = Blobs(store.q, open_backend(settings.files_url, settings.data_dir))
        files = Files(store, blobs, Thumbnailer(settings.max_image_pixels), settings)
        with showing_progress() as progress:
            report, is_new = await import_slack(store, files, path, options, progress)
            progress("Indexing", 0, 1)
            is_indexed = not is_new or await Search(store, settings).indexer.index_for(
                INDEX_SECONDS
            )
            progress("Indexing", 1, 1)
        if not is_indexed:
            typer.echo("A server will index the rest for search, in the background.", err=True)
        return report, is_new


@commands.command()
@runs_async
async def people(
    invite: Annotated[
        bool, typer.Option("--invite", help="Also make each one's link. Send it to them alone.")
    ] = False,
    days: Annotated[int, typer.Option(min=1, max=365, help="How long the links last.")] = 7,
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """List the people who have yet to claim their accounts: member id, name, address and role."""
    import msgspec

    async with in_workspace(url, user, workspace) as team:
        async for person in team.imported_people():
            record = msgspec.to_builtins(person)
            cells = [person.member_id, person.name, person.email or "", person.role]
            if invite:
                made = await team.invite(
                    member_id=person.member_id, expires_in_seconds=days * 86_400
                )
                record["url"] = made.url
                cells.append(made.url)
            print_record(record, as_json, *cells)
