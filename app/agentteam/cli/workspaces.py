"""`agentteam workspace`."""

from typing import TYPE_CHECKING, Annotated

import typer

from agentteam.cli.options import (
    DEFAULT_URL,
    AsJson,
    AsUser,
    ExpiresIn,
    ReadOnly,
    Role,
    RoleOption,
    Url,
    WorkspaceId,
)
from agentteam.cli.remote import acting, in_workspace, operator, runs_async
from agentteam.cli.terminal import print_record
from agentteam.cli.users import Name, UserId, print_issued

if TYPE_CHECKING:
    from agentteam_client import Member, Scope
    from agentteam_client.models import WorkspaceInfo

commands = typer.Typer(
    name="workspace", help="Manage workspaces, their members and agents.", no_args_is_help=True
)


def _print_workspace(found: "WorkspaceInfo", as_json: bool) -> None:
    print_record(found, as_json, found.workspace_id, found.role, found.name)


def _print_member(member: "Member", as_json: bool) -> None:
    user_or_kind = member.user_id or member.kind
    creator = member.created_by and f"created by {member.created_by}"
    notes = filter(None, (member.title, member.deactivated and "deactivated", creator))
    print_record(member, as_json, member.member_id, user_or_kind, member.role, member.name, *notes)


def _print_scope(scope: "Scope", as_json: bool) -> None:
    kind = "dm" if scope.type == "dm" else scope.visibility
    title = f"#{scope.name}" if scope.name else " ".join(scope.member_ids or ())
    print_record(scope, as_json, scope.scope_id, kind, title)


@commands.command()
@runs_async
async def create(
    name: Name, user: AsUser = None, url: Url = DEFAULT_URL, as_json: AsJson = False
) -> None:
    """Create a workspace, owned by the acting user."""
    async with acting(url, user) as client:
        _print_workspace(await client.create_workspace(name), as_json)


@commands.command("list")
@runs_async
async def list_workspaces(
    user: AsUser = None, url: Url = DEFAULT_URL, as_json: AsJson = False
) -> None:
    """List the acting user's workspaces."""
    async with acting(url, user) as client:
        async for found in client.workspaces():
            _print_workspace(found, as_json)


@commands.command()
@runs_async
async def rename(
    name: Name,
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Rename the workspace."""
    async with in_workspace(url, user, workspace) as team:
        _print_workspace(await team.rename(name), as_json)


@commands.command()
@runs_async
async def appoint_owner(
    user_id: UserId, workspace: WorkspaceId = None, url: Url = DEFAULT_URL, as_json: AsJson = False
) -> None:
    """As the operator, make a member an owner, such as when the only one has been deactivated."""
    if not workspace:
        raise typer.BadParameter("give --workspace")
    async with operator(url) as client:
        team = client.workspace(workspace.strip())
        _print_member(await team.appoint_owner(user_id.strip()), as_json)


@commands.command()
@runs_async
async def members(
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """List the members."""
    async with in_workspace(url, user, workspace) as team:
        async for member in team.members():
            _print_member(member, as_json)


@commands.command()
@runs_async
async def add_member(
    user_id: UserId,
    role: RoleOption = Role.member,
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Add a user."""
    async with in_workspace(url, user, workspace) as team:
        _print_member(await team.add_member(user_id.strip(), role.value), as_json)


@commands.command()
@runs_async
async def remove_member(
    member_id: Annotated[str, typer.Argument(help="The member's id, mem_….")],
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
) -> None:
    """Remove a person, an agent or a service account."""
    async with in_workspace(url, user, workspace) as team:
        await team.remove_member(member_id.strip())
    typer.echo("Removed.")


@commands.command()
@runs_async
async def scopes(
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """List the channels and DMs that the acting member can see."""
    async with in_workspace(url, user, workspace) as team:
        async for scope in team.scopes("all"):
            _print_scope(scope, as_json)


@commands.command()
@runs_async
async def add_channel(
    name: Name,
    member: Annotated[
        list[str] | None, typer.Option(metavar="MEMBER_ID", help="Add a member; repeatable.")
    ] = None,
    public: Annotated[bool, typer.Option("--public", help="Let non-guests read and join.")] = False,
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Create a channel."""
    async with in_workspace(url, user, workspace) as team:
        scope = await team.create_channel(
            name.strip().removeprefix("#"),
            [member_id.strip() for member_id in member or ()],
            visibility="public" if public else "private",
        )
    _print_scope(scope, as_json)


@commands.command()
@runs_async
async def add_machine(
    name: Name,
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Add a machine, and print the token for its daemon."""
    async with in_workspace(url, user, workspace) as team:
        print_issued(await team.create_machine(name), as_json)


@commands.command()
@runs_async
async def add_agent(
    name: Name,
    machine: Annotated[str, typer.Option(metavar="MACHINE_ID", help="Where it runs.")],
    role: RoleOption = Role.member,
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Add an agent, and print its token."""
    async with in_workspace(url, user, workspace) as team:
        print_issued(await team.create_agent(name, machine.strip(), role.value), as_json)


@commands.command()
@runs_async
async def add_service(
    name: Name,
    role: RoleOption = Role.member,
    expires_in: ExpiresIn = None,
    read_only: ReadOnly = False,
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Add a service account, and print its token."""
    async with in_workspace(url, user, workspace) as team:
        account = await team.create_service_account(
            name, role.value, read_only=read_only, expires_in_seconds=expires_in
        )
        print_issued(account, as_json)


@commands.command()
@runs_async
async def replace_token(
    owner_id: Annotated[str, typer.Argument(help="A machine's id, or a member's.")],
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Replace the token of a machine, an agent or a service account."""
    async with in_workspace(url, user, workspace) as team:
        print_issued(await team.replace_token(owner_id.strip()), as_json)
