"""`agentteam user` and `agentteam token`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from msgspec import UNSET

from agentteam.cli.confirming import Yes, confirm_deletion
from agentteam.cli.erasures import Wait, follow
from agentteam.cli.options import DEFAULT_URL, AsJson, ExpiresIn, ReadOnly, Url
from agentteam.cli.remote import operator, runs_async
from agentteam.cli.streams import read_text
from agentteam.cli.terminal import one_line, print_json, print_record, utc
from agentteam.errors import CommandError

if TYPE_CHECKING:
    from agentteam_client import Client
    from agentteam_client.models import IssuedToken, TokenSummary, User

user = typer.Typer(name="user", help="Manage users, as the operator.", no_args_is_help=True)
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


def _print_user(found: "User", as_json: bool) -> None:
    state = "active" if found.active else "deactivated"
    print_record(found, as_json, found.user_id, state, found.name, found.title or "")


def _limits(found: "TokenSummary") -> str:
    limits: list[str] = [] if found.kind in (None, "api") else [str(found.kind)]
    if found.read_only:
        limits.append("read-only")
    if found.expires_at:
        limits.append(f"until {utc(found.expires_at)}")
    return ", ".join(limits)


async def _print_in_full(client: "Client", found: "User", as_json: bool) -> None:
    workspaces = [workspace async for workspace in client.workspaces_of(found.user_id)]
    creations = [creation async for creation in client.creations(found.user_id)]
    if as_json:
        print_json({"user": found, "workspaces": workspaces, "creations": creations})
        return
    _print_user(found, False)
    if workspaces:
        typer.echo("\nWorkspaces:")
    for workspace in workspaces:
        print_record(workspace, False, workspace.workspace_id, workspace.role, workspace.name)
    if creations:
        typer.echo("\nCreated by them, and not removed:")
    for made in sorted(creations, key=lambda made: (made.workspace_id, made.created_at)):
        print_record(made, False, made.workspace_id, made.kind, made.id, made.name or "")


@user.command("create")
@runs_async
async def create_user(name: Name, url: Url = DEFAULT_URL, as_json: AsJson = False) -> None:
    """Create a user, and print their id and first token."""
    async with operator(url) as client:
        print_issued(await client.create_user(name), as_json)


@user.command("list")
@runs_async
async def list_users(
    name: Annotated[str, typer.Option(help="Only those whose name contains this.")] = "",
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """List users: id, state, name and title."""
    from agentteam.names import name_key

    async with operator(url) as client:
        async for found in client.users():
            if name_key(name) in name_key(found.name):
                _print_user(found, as_json)


@user.command("show")
@runs_async
async def show_user(user_id: UserId, url: Url = DEFAULT_URL, as_json: AsJson = False) -> None:
    """Show a user, their workspaces, and what they created."""
    async with operator(url) as client:
        await _print_in_full(client, await client.user(user_id.strip()), as_json)


@user.command("change")
@runs_async
async def change_user(
    user_id: UserId,
    name: Annotated[str | None, typer.Option(help="Their new name.")] = None,
    title: Annotated[str | None, typer.Option(help='Shown beside it; "" for none.')] = None,
    may_create_workspaces: Annotated[
        bool | None, typer.Option(help="Counts with AGENTTEAM_WORKSPACE_CREATORS=chosen.")
    ] = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Rename a user, set their title, or let them create workspaces."""
    if name is None and title is None and may_create_workspaces is None:
        raise typer.BadParameter("give --name, --title or --may-create-workspaces")
    async with operator(url) as client:
        changed = await client.change_user(
            user_id.strip(),
            name=name,
            title=UNSET if title is None else title,
            may_create_workspaces=may_create_workspaces,
        )
    _print_user(changed, as_json)
    if may_create_workspaces is False and changed.may_create_workspaces:
        typer.echo(
            "Anyone may create workspaces until AGENTTEAM_WORKSPACE_CREATORS=chosen.", err=True
        )


@user.command("picture")
@runs_async
async def set_picture(
    user_id: UserId,
    image: Annotated[
        Path | None, typer.Argument(dir_okay=False, help="A JPEG, PNG, GIF or WebP.")
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Remove their picture.")] = False,
    url: Url = DEFAULT_URL,
) -> None:
    """Set or remove a user's picture."""
    if (image is None) != remove:
        raise typer.BadParameter("give either an image or --remove")
    async with operator(url) as client:
        if image is None:
            await client.remove_picture(user_id.strip())
        else:
            await client.set_picture(user_id.strip(), _read(image))
    typer.echo("Removed." if remove else "Set.")


def _read(image: Path) -> bytes:
    from agentteam.wire.administration import MAX_PICTURE_BYTES

    with image.open("rb") as file:
        content = file.read(MAX_PICTURE_BYTES + 1)
    if len(content) > MAX_PICTURE_BYTES:
        raise CommandError(f"{image} is larger than the limit of {MAX_PICTURE_BYTES:,} bytes")
    return content


@user.command("deactivate")
@runs_async
async def deactivate_user(user_id: UserId, url: Url = DEFAULT_URL, as_json: AsJson = False) -> None:
    """End every token, session and socket of a user's, and list what they created."""
    async with operator(url) as client:
        await client.change_user(user_id.strip(), active=False)
        await _print_in_full(client, await client.user(user_id.strip()), as_json)


@user.command("reactivate")
@runs_async
async def reactivate_user(user_id: UserId, url: Url = DEFAULT_URL, as_json: AsJson = False) -> None:
    """Let a user sign in again. Their old tokens stay revoked."""
    async with operator(url) as client:
        _print_user(await client.change_user(user_id.strip(), active=True), as_json)


@user.command("erase")
@runs_async
async def erase_user(
    user_id: Annotated[
        str, typer.Argument(help="The user's id, usr_…; for a person with no account, mem_….")
    ],
    yes: Yes = False,
    wait: Wait = False,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Delete a user and all that they wrote, in every workspace, for good."""
    async with operator(url) as client:
        preview = await client.preview_erasure(user_id := user_id.strip())
        for workspace_id in preview.ownerless_workspace_ids:
            typer.echo(
                f"{workspace_id} will have no owner, until you run "
                f"`agentteam workspace appoint-owner USER_ID -w {workspace_id}`.",
                err=True,
            )
        if user_id.startswith("usr_"):
            await _warn_of_creations(client, user_id)
        confirm_deletion(
            "the user", preview.name, preview.counts, yes=yes, is_partial=preview.is_partial
        )
        await follow(client, await client.erase_user(user_id), wait=wait, as_json=as_json)


async def _warn_of_creations(client: "Client", user_id: str) -> None:
    async for made in client.creations(user_id):
        if made.kind not in ("workspace", "invitation"):
            what = one_line(f'{made.kind.replace("_", " ")} "{made.name or made.id}"')
            typer.echo(f"The {what} in {made.workspace_id} will go on working.", err=True)


@token.command("create")
@runs_async
async def create_token(
    user_id: UserId,
    name: Annotated[str | None, typer.Option(help="What it is for.")] = None,
    expires_in: ExpiresIn = None,
    read_only: ReadOnly = False,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Issue another token for a user."""
    async with operator(url) as client:
        issued = await client.create_token(
            user_id.strip(), name=name, expires_in_seconds=expires_in, read_only=read_only
        )
    print_issued(issued, as_json)


@token.command("list")
@runs_async
async def list_tokens(user_id: UserId, url: Url = DEFAULT_URL, as_json: AsJson = False) -> None:
    """List a user's tokens: id, when it was issued, name and limits."""
    async with operator(url) as client:
        async for found in client.tokens(user_id.strip()):
            issued_at = utc(found.created_at)
            print_record(
                found, as_json, found.token_id, issued_at, found.name or "", _limits(found)
            )


@token.command("whose")
@runs_async
async def look_up_token(
    token_id: Annotated[
        str | None, typer.Argument(help="A token's id, tok_…. Or give the token on standard input.")
    ] = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Find whose a token is: a user's, a machine's, an agent's or a service account's."""
    if token_id is not None and not token_id.strip().startswith("tok_"):
        raise typer.BadParameter("give the token on standard input: others can read a command line")
    if token_id is None:
        token_id = typer.prompt("Token", hide_input=True) if sys.stdin.isatty() else read_text()
    async with operator(url) as client:
        found = await client.look_up_token(token_id.strip())
    if as_json:
        print_json(found)
        return
    for label, value in (
        ("owner:", f"{found.owner_id} ({found.owner_name})"),
        ("workspace:", found.workspace_id),
        ("token id:", found.token.token_id),
        ("name:", found.token.name),
        ("issued:", utc(found.token.created_at)),
        ("limits:", _limits(found.token)),
        ("works:", "yes" if found.works else "no"),
    ):
        if value:
            print_record(found, False, f"{label:12}{value}")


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
