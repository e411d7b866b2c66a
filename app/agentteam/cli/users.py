"""`agentteam user` and `agentteam token`."""

from typing import TYPE_CHECKING, Annotated

import typer

from agentteam.cli.options import DEFAULT_URL, AsJson, Url
from agentteam.cli.remote import operator, runs_async
from agentteam.cli.terminal import print_json, print_record

if TYPE_CHECKING:
    from agentteam_client.models import IssuedToken

user = typer.Typer(name="user", help="Create users, as the operator.", no_args_is_help=True)
token = typer.Typer(
    name="token", help="Manage users' tokens, as the operator.", no_args_is_help=True
)

Name = Annotated[str, typer.Argument(help="The name that others see.")]
UserId = Annotated[str, typer.Argument(help="The user's id, usr_….")]


def print_issued(issued: "IssuedToken", as_json: bool) -> None:
    if as_json:
        print_json(issued)
        return
    for name in reversed(issued.__struct_fields__):
        typer.echo(f"{name.replace('_', ' ') + ':':12}{getattr(issued, name)}")
    typer.echo("The token is shown only this once.", err=True)


@user.command("create")
@runs_async
async def create_user(name: Name, url: Url = DEFAULT_URL, as_json: AsJson = False) -> None:
    """Create a user, and print their id and first token."""
    async with operator(url) as client:
        print_issued(await client.create_user(name), as_json)


@token.command("create")
@runs_async
async def create_token(user_id: UserId, url: Url = DEFAULT_URL, as_json: AsJson = False) -> None:
    """Issue another token for a user."""
    async with operator(url) as client:
        print_issued(await client.create_token(user_id.strip()), as_json)


@token.command("list")
@runs_async
async def list_tokens(user_id: UserId, url: Url = DEFAULT_URL, as_json: AsJson = False) -> None:
    """List the ids of a user's tokens, and when each was issued."""
    async with operator(url) as client:
        async for found in client.tokens(user_id.strip()):
            issued_at = f"{found.created_at:%Y-%m-%d %H:%M:%S} UTC"
            print_record(found, as_json, found.token_id, issued_at)


@token.command("revoke")
@runs_async
async def revoke_token(
    token_id: Annotated[str, typer.Argument(help="The token's id, tok_….")], url: Url = DEFAULT_URL
) -> None:
    """Revoke a token. Its sockets close within five seconds."""
    if not token_id.strip().startswith("tok_"):  # A token itself must not end up in a URL.
        raise typer.BadParameter("give the id, tok_…, as `agentteam token list` shows it")
    async with operator(url) as client:
        await client.revoke_token(token_id.strip())
    typer.echo("Revoked.")
