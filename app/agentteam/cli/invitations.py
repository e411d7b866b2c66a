"""`agentteam invite`."""

from typing import Annotated

import typer

from agentteam.cli.chat import find_scope
from agentteam.cli.options import DEFAULT_URL, AsJson, AsUser, Role, RoleOption, Url, WorkspaceId
from agentteam.cli.remote import anonymous, in_workspace, runs_async, with_own_token
from agentteam.cli.sign_in import ask_passwords
from agentteam.cli.terminal import print_record, utc

commands = typer.Typer(name="invite", help="Bring people into a workspace.", no_args_is_help=True)


@commands.command()
@runs_async
async def create(
    role: RoleOption = Role.member,
    channels: Annotated[
        list[str] | None,
        typer.Option("--channel", help="A name or id of a channel to join. Repeatable."),
    ] = None,
    uses: Annotated[int | None, typer.Option(min=1, help="How many may use it.")] = None,
    days: Annotated[int, typer.Option(min=1, max=365, help="How long it lasts.")] = 7,
    member: Annotated[
        str | None,
        typer.Option(metavar="MEMBER_ID", help="The imported person whom its one user becomes."),
    ] = None,
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Print a link into the workspace."""
    async with in_workspace(url, user, workspace) as team:
        scope_ids = [await find_scope(team, channel) for channel in channels or ()]
        made = await team.invite(
            role.value, scope_ids, max_uses=uses, expires_in_seconds=days * 86_400, member_id=member
        )
    print_record(made, as_json, made.url)
    typer.echo(f"{made.invitation_id} works until {utc(made.expires_at)}.", err=True)


@commands.command("list")
@runs_async
async def list_invitations(
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """List the open invitations: id, role, uses, expiry and author."""
    async with in_workspace(url, user, workspace) as team:
        async for found in team.invitations():
            uses = f"{found.uses} of {found.max_uses or 'any number'}"
            cells = (found.role, uses, utc(found.expires_at), found.created_by)
            print_record(found, as_json, found.invitation_id, *cells)


@commands.command()
@runs_async
async def revoke(
    invitation_id: Annotated[str, typer.Argument(help="The invitation's id, inv_….")],
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
) -> None:
    """Revoke an invitation. Those who have accepted it stay."""
    if not invitation_id.strip().startswith("inv_"):  # A code must not end up in a URL.
        raise typer.BadParameter("give the id, inv_…, as `agentteam invite list` shows it")
    async with in_workspace(url, user, workspace) as team:
        await team.revoke_invitation(invitation_id.strip())
    typer.echo("Revoked.")


@commands.command()
@runs_async
async def accept(
    link: Annotated[str, typer.Argument(help="The invitation's link or code.")],
    login: Annotated[str | None, typer.Option(help="Make an account with this login.")] = None,
    name: Annotated[
        str | None, typer.Option(help="The new account's name; else its login.")
    ] = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Join as AGENTTEAM_TOKEN's user, or with a new account, whose token it prints."""
    if login is not None:
        async with anonymous(url) as client:
            await client.preview_invitation(link)  # Before anyone types a password in vain.
            [password] = ask_passwords("New password")
            joined = await client.accept_invitation(
                link, name=name or login, login=login, password=password
            )
    else:
        async with with_own_token(url, ", or give --login to make an account") as client:
            joined = await client.accept_invitation(link)
    cells = filter(None, (joined.workspace_id, joined.member_id, joined.token))
    print_record(joined, as_json, *cells)


@commands.command()
@runs_async
async def default_channels(
    channels: Annotated[
        list[str] | None, typer.Argument(help="Names or ids of public channels: the new list.")
    ] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Empty the list.")] = False,
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Show or replace the channels that new people land in."""
    if clear and channels:
        raise typer.BadParameter("give channels or --clear, not both")
    async with in_workspace(url, user, workspace) as team:
        if channels or clear:
            await team.set_default_channels([await find_scope(team, c) for c in channels or ()])
        for scope_id in await team.default_channels():
            scope = await team.scope(scope_id)
            print_record(scope, as_json, scope_id, f"#{scope.name}")
