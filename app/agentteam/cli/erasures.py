"""`agentteam erasure`, and following one to its end."""

import asyncio
from typing import TYPE_CHECKING, Annotated

import typer

from agentteam.cli.confirming import in_words
from agentteam.cli.options import DEFAULT_URL, AsJson, Url
from agentteam.cli.remote import operator, runs_async
from agentteam.cli.terminal import print_record, utc

if TYPE_CHECKING:
    from agentteam_client import Client
    from agentteam_client.models import Erasure

POLL_SECONDS = 0.25

commands = typer.Typer(
    name="erasure", help="Follow erasures, as the operator.", no_args_is_help=True
)

Wait = Annotated[bool, typer.Option("--wait", help="Show progress until it has finished.")]
SubjectId = Annotated[str, typer.Argument(help="The id of the user, channel or workspace.")]


def _print(erasure: "Erasure", as_json: bool) -> None:
    state = f"{erasure.state}: {erasure.stage}" if erasure.stage else erasure.state
    cells = erasure.subject_id, utc(erasure.created_at), state, in_words(erasure.counts)
    print_record(erasure, as_json, *cells)


async def follow(client: "Client", erasure: "Erasure", *, wait: bool, as_json: bool) -> None:
    """The server does the work, so ending the command stops only the display."""
    from rich.console import Console

    if wait:
        with Console(stderr=True).status("Erasing") as status:
            while erasure.state != "done":
                status.update(f"Erasing: {erasure.stage or 'waiting'}. {in_words(erasure.counts)}")
                await asyncio.sleep(POLL_SECONDS)
                erasure = await client.erasure(erasure.subject_id)
    _print(erasure, as_json)
    if erasure.state != "done":
        follower = f"agentteam erasure show {erasure.subject_id} --wait"
        typer.echo(f"It goes on in the background; `{follower}` follows it.", err=True)


@commands.command("list")
@runs_async
async def list_erasures(url: Url = DEFAULT_URL, as_json: AsJson = False) -> None:
    """List erasures: id, when it began, state, and what has gone."""
    async with operator(url) as client:
        async for erasure in client.erasures():
            _print(erasure, as_json)


@commands.command("show")
@runs_async
async def show_erasure(
    subject_id: SubjectId, wait: Wait = False, url: Url = DEFAULT_URL, as_json: AsJson = False
) -> None:
    """Show how far an erasure has got."""
    async with operator(url) as client:
        await follow(client, await client.erasure(subject_id.strip()), wait=wait, as_json=as_json)


@commands.command("forget")
@runs_async
async def forget_erasure(subject_id: SubjectId, url: Url = DEFAULT_URL) -> None:
    """Drop the record of a finished erasure, so that the person can sign on afresh."""
    async with operator(url) as client:
        await client.forget_erasure(subject_id.strip())
    typer.echo("Forgotten.")
