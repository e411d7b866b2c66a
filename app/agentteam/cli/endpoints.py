"""`agentteam endpoint`."""

from typing import Annotated

import typer

from agentteam.cli.options import DEFAULT_URL, AsJson, AsUser, DaemonVersion, Url, WorkspaceId
from agentteam.cli.remote import in_workspace, runs_async
from agentteam.cli.terminal import print_record

commands = typer.Typer(
    name="endpoint",
    help="Post a machine's deliveries to a URL, in place of a daemon.",
    no_args_is_help=True,
)
MachineId = Annotated[str, typer.Argument(help="The machine's id, mch_….")]


@commands.command("set")
@runs_async
async def set_endpoint(
    machine_id: MachineId,
    address: Annotated[str, typer.Argument(help="The https:// URL that takes the deliveries.")],
    daemon_version: DaemonVersion = None,
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Set or replace the endpoint, and print the secret that verifies its requests."""
    async with in_workspace(url, user, workspace) as team:
        made = await team.set_endpoint(machine_id.strip(), address, daemon_version)
    print_record(made, as_json, made.secret)
    if not as_json:
        typer.echo("The secret is shown only this once.", err=True)


@commands.command()
@runs_async
async def show(
    machine_id: MachineId,
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Show the endpoint, and why it is failing if it is."""
    async with in_workspace(url, user, workspace) as team:
        found = await team.endpoint(machine_id.strip())
    retry = [f"next try at {found.retry_at:%H:%M:%S} UTC"] if found.retry_at else []
    print_record(found, as_json, found.url, found.last_error or "no error", *retry)


@commands.command()
@runs_async
async def remove(
    machine_id: MachineId,
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
) -> None:
    """Remove the endpoint. Deliveries then wait for a daemon."""
    async with in_workspace(url, user, workspace) as team:
        await team.remove_endpoint(machine_id.strip())
    typer.echo("Removed.")
