"""`agentteam login`, `logout`, `link`, `password` and `session`."""

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from agentteam.cli.options import DEFAULT_URL, AsJson, Url
from agentteam.cli.remote import anonymous, operator, runs_async, with_own_token
from agentteam.cli.streams import read_text
from agentteam.cli.terminal import one_line, print_json, print_record, utc
from agentteam.errors import CommandError

if TYPE_CHECKING:
    from agentteam_client import Client

commands = typer.Typer()
password = typer.Typer(name="password", help="Set and clear passwords.", no_args_is_help=True)
session = typer.Typer(name="session", help="List and revoke sessions.", no_args_is_help=True)
commands.add_typer(password)
commands.add_typer(session)

Whose = Annotated[
    str | None,
    typer.Argument(help="A user's id, as the operator. Without it, AGENTTEAM_TOKEN's user."),
]


@asynccontextmanager
async def _account(url: str, user_id: str | None) -> AsyncIterator[tuple["Client", str]]:
    if user_id is not None:
        async with operator(url) as client:
            yield client, user_id.strip()
    else:
        async with with_own_token(url, " or, as the operator, give a user's id") as client:
            yield client, (await client.me()).user_id


def ask_passwords(*prompts: str) -> list[str]:
    """From the terminal, or else one a line from standard input. Never from the command line,
    which other users can read."""
    if sys.stdin.isatty():
        return [
            typer.prompt(text, hide_input=True, confirmation_prompt="New" in text, err=True)
            for text in prompts
        ]
    lines = read_text().split("\n")
    if len(lines) != len(prompts) or not all(lines):
        raise CommandError(f"give on standard input, one a line: {', then '.join(prompts).lower()}")
    return lines


@commands.command()
@runs_async
async def login(
    login_or_link: Annotated[str, typer.Argument(help="Your login, or a sign-in link.")],
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Sign in, and print the session's token, for AGENTTEAM_TOKEN."""
    async with anonymous(url) as client:
        if "atl_" in login_or_link:
            signed_in = await client.sign_in_with_code(login_or_link)
        else:
            signed_in = await client.sign_in(login_or_link, *ask_passwords("Password"))
    print_record(signed_in, as_json, signed_in.token)


@commands.command()
@runs_async
async def logout(url: Url = DEFAULT_URL) -> None:
    """Revoke AGENTTEAM_TOKEN."""
    async with with_own_token(url) as client:
        await client.sign_out()
    typer.echo("Signed out.")


@commands.command()
@runs_async
async def link(user_id: Whose = None, url: Url = DEFAULT_URL, as_json: AsJson = False) -> None:
    """Print a link that signs a user in once."""
    async with _account(url, user_id) as (client, user_id):
        made = await client.create_sign_in_link(user_id)
    print_record(made, as_json, made.url)
    typer.echo(f"It works once, until {utc(made.expires_at)}.", err=True)


@password.command("set")
@runs_async
async def set_password(
    user_id: Whose = None,
    new_login: Annotated[
        str | None, typer.Option("--login", help="What to sign in with. Needed the first time.")
    ] = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Set or change a password. A change ends the user's other sessions."""
    async with _account(url, user_id) as (client, whose):
        state, current = await client.password_state(whose), None
        if not (new_login or state.login):
            raise CommandError("this user has no login yet: give --login")
        if state.has_password and user_id is None:
            current, new = ask_passwords("Current password", "New password")
        else:
            [new] = ask_passwords("New password")
        state = await client.set_password(whose, new, login=new_login, current=current)
    if as_json:
        print_json(state)
    else:
        typer.echo(one_line(f"The password of {state.login} is set."))


@password.command()
@runs_async
async def reset(
    user_id: Annotated[str, typer.Argument(help="The user's id, usr_….")],
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """As the operator, clear a forgotten password and print a link with which to set another."""
    async with _account(url, user_id) as (client, whose):
        await client.clear_password(whose)
        made = await client.create_sign_in_link(whose)
    print_record(made, as_json, made.url)
    typer.echo(f"It works once, until {utc(made.expires_at)}.", err=True)


@session.command("list")
@runs_async
async def list_sessions(
    user_id: Whose = None, url: Url = DEFAULT_URL, as_json: AsJson = False
) -> None:
    """List a user's sessions, newest first."""
    async with _account(url, user_id) as (client, whose):
        for found in await client.sessions(whose):
            device = (found.device or "") + (" (this one)" if found.current else "")
            print_record(found, as_json, found.token_id, utc(found.created_at), device)


@session.command("revoke")
@runs_async
async def revoke_sessions(
    user_id: Whose = None,
    only: Annotated[str | None, typer.Option(help="One session's id, tok_….")] = None,
    url: Url = DEFAULT_URL,
) -> None:
    """Revoke a user's sessions and sign-in links, except the session that asks."""
    async with _account(url, user_id) as (client, whose):
        if only is None:
            await client.revoke_sessions(whose)
        elif only.strip() in [found.token_id for found in await client.sessions(whose)]:
            await client.revoke_token(only.strip())
        else:
            raise CommandError("no such session; `agentteam session list` shows their ids")
    typer.echo("Revoked.")
