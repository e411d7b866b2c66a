"""`agentteam push`."""

from typing import Annotated

import typer

from agentteam.cli.options import DEFAULT_URL, AsJson, AsUser, Url
from agentteam.cli.remote import acting, runs_async
from agentteam.cli.terminal import print_record

commands = typer.Typer(
    name="push", help="Manage the browsers that get a user's notifications.", no_args_is_help=True
)


@commands.command("list")
@runs_async
async def list_subscriptions(
    user: AsUser = None, url: Url = DEFAULT_URL, as_json: AsJson = False
) -> None:
    """List the acting user's push subscriptions."""
    async with acting(url, user) as client:
        for found in await client.push_subscriptions():
            about = (f"{found.renewed_at:%Y-%m-%d}", found.service, found.user_agent)
            print_record(found, as_json, found.subscription_id, *about)


@commands.command()
@runs_async
async def remove(
    subscription_id: Annotated[str, typer.Argument(help="The subscription's id, psh_….")],
    user: AsUser = None,
    url: Url = DEFAULT_URL,
) -> None:
    """End a subscription."""
    async with acting(url, user) as client:
        await client.unsubscribe_push(subscription_id.strip())
    typer.echo("Removed.")
