"""`agentteam webhook`."""

from typing import Annotated

import typer

from agentteam.cli.chat import find_scope
from agentteam.cli.options import DEFAULT_URL, AsJson, AsUser, Url, WorkspaceId
from agentteam.cli.remote import in_workspace, runs_async
from agentteam.cli.terminal import print_record

commands = typer.Typer(
    name="webhook", help="Manage URLs that post to a channel, as Slack's do.", no_args_is_help=True
)
Channel = Annotated[str, typer.Argument(help="A channel's name or id.")]


@commands.command()
@runs_async
async def create(
    channel: Channel,
    name: Annotated[str, typer.Argument(help="Shown as the author of its messages.")],
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Make a webhook, and print its id and URL."""
    async with in_workspace(url, user, workspace) as team:
        made = await team.create_webhook(await find_scope(team, channel), name)
    print_record(made, as_json, made.webhook_id, made.url)
    if not as_json:
        typer.echo("The URL is a secret, and is shown only this once.", err=True)


@commands.command("list")
@runs_async
async def list_webhooks(
    channel: Channel,
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """List a channel's webhooks."""
    async with in_workspace(url, user, workspace) as team:
        for found in await team.webhooks(await find_scope(team, channel)):
            made = f"{found.created_at:%Y-%m-%d}"
            print_record(found, as_json, found.webhook_id, made, found.created_by, found.name)


@commands.command()
@runs_async
async def revoke(
    webhook_id: Annotated[str, typer.Argument(help="The webhook's id, whk_….")],
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
) -> None:
    """Revoke a webhook. Its messages stay."""
    async with in_workspace(url, user, workspace) as team:
        await team.revoke_webhook(webhook_id.strip())
    typer.echo("Revoked.")
