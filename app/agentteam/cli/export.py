"""`export`, for the operator, and `export-mine`, for anyone."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agentteam.cli.options import DEFAULT_URL, AsJson, AsUser, Url, WorkspaceId
from agentteam.cli.remote import in_workspace, runs_async
from agentteam.cli.terminal import print_json
from agentteam.cli.transfer import file_store, opened_database

if TYPE_CHECKING:
    from agentteam.storage import DatabaseAddress
    from agentteam.transfer.export.writing import Totals

commands = typer.Typer()
Folder = Annotated[Path, typer.Argument(help="A new or empty folder.")]


@commands.command()
def export(
    folder: Folder,
    workspace: Annotated[
        str,
        typer.Option("--workspace", "-w", envvar="AGENTTEAM_WORKSPACE", help="The workspace's id."),
    ],
    private: Annotated[
        bool, typer.Option("--private", help="Take private channels and DMs too.")
    ] = False,
    channel: Annotated[
        str | None, typer.Option(help="Only this channel, by name or id, or this DM, by id.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write a workspace or a channel, with its files, in Slack's export layout.

    For the operator: it reads the database itself. Servers may keep running.
    """
    import asyncio

    from rich.console import Console

    from agentteam.cli.local import open_store
    from agentteam.transfer.export import writing

    selection = writing.Selection(workspace.strip().lower(), private, channel)

    async def run(address: "DatabaseAddress") -> "Totals":
        async with open_store(address) as store:
            with Console(stderr=True).status("Exporting") as status:
                return await writing.export(
                    store,
                    file_store(),
                    selection,
                    folder,
                    lambda so_far: status.update(f"Exporting: {so_far.messages:,} messages"),
                )

    with opened_database(f"write {folder}", servers_may_run=True) as address:
        totals = asyncio.run(run(address))
    if as_json:
        print_json(totals)
        return
    typer.echo(
        f"Wrote {folder}. Conversations: {totals.conversations:,}; members: {totals.members:,}; "
        f"messages: {totals.messages:,}; files: {totals.files:,}."
    )
    if not private and channel is None:
        typer.echo("Private channels and DMs are left out: --private adds them.")
    _report_missing(totals.missing_files)


@commands.command()
@runs_async
async def export_mine(
    folder: Folder, workspace: WorkspaceId = None, user: AsUser = None, url: Url = DEFAULT_URL
) -> None:
    """Save your own messages and files, from channels that you have left too."""
    import msgspec
    from agentteam_client import ApiError

    from agentteam.transfer.private_folder import private_folder, safe_file_name

    messages = files = missing = 0
    with private_folder(folder) as saved, saved.create("messages.jsonl") as lines:
        async with in_workspace(url, user, workspace) as team:
            export_id = (await team.start_export()).export_id
            async for message in team.exported_messages(export_id):
                lines.write(msgspec.json.encode(message) + b"\n")
                messages += 1
                for file in message.files:
                    path = saved.place("files", safe_file_name(file.file_id, file.name))
                    try:
                        await team.save_file(file.file_id, path, export_id=export_id)
                        files += 1
                    except ApiError as error:
                        if error.status != 404:
                            raise
                        missing += 1
    typer.echo(f"Wrote {folder}. Messages: {messages:,}; files: {files:,}.")
    _report_missing(missing)


def _report_missing(count: int) -> None:
    if count:
        typer.echo(f"Files that were lost, or deleted during the export: {count:,}.")
