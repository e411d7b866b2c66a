"""`agentteam retention`."""

from typing import TYPE_CHECKING, Annotated

import typer

from agentteam.cli.chat import find_scope
from agentteam.cli.confirming import Yes, confirm_deletion
from agentteam.cli.options import DEFAULT_URL, AsJson, AsUser, Url, WorkspaceId
from agentteam.cli.remote import in_workspace, runs_async
from agentteam.cli.terminal import print_record

if TYPE_CHECKING:
    from agentteam_client import Workspace
    from agentteam_client.models import Retention

commands = typer.Typer(
    name="retention", help="Delete messages once they are so many days old.", no_args_is_help=True
)
Channel = Annotated[
    str | None, typer.Option(help="A channel's name or id. Without it, the whole workspace.")
]


def _print(retention: "Retention", as_json: bool) -> None:
    days = retention.effective_days
    kept = "for ever" if days is None else f"for {_in_days(days)}"
    inherited = ", as in the workspace" if days and retention.days is None else ""
    print_record(retention, as_json, f"Messages are kept {kept}{inherited}.")


def _in_days(days: int) -> str:
    return "1 day" if days == 1 else f"{days:,} days"


async def _scope_id(team: "Workspace", channel: str | None) -> str | None:
    return None if channel is None else await find_scope(team, channel)


async def _change(
    team: "Workspace", channel: str | None, days: int | None, *, yes: bool
) -> "Retention":
    """It asks whenever messages will be kept for less time, even if none is that old yet."""
    scope_id = await _scope_id(team, channel)
    count = await team.preview_retention(days, scope_id)
    before = (await team.retention(scope_id)).effective_days
    after = days or ((await team.retention()).days if scope_id else None)
    if after and (count or before is None or after < before):
        named = await (team.scope(scope_id) if scope_id else team.info())
        kind = "channel" if scope_id else "workspace"
        what = f"all that is older than {_in_days(after)}, now and from now on, in the {kind}"
        confirm_deletion(what, named.name or "", {"messages": count}, yes=yes)
    return await team.set_retention(days, scope_id)


@commands.command()
@runs_async
async def show(
    channel: Channel = None,
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Say how long messages are kept."""
    async with in_workspace(url, user, workspace) as team:
        _print(await team.retention(await _scope_id(team, channel)), as_json)


@commands.command("set")
@runs_async
async def set_days(
    days: Annotated[int, typer.Argument(min=1, help="How many days to keep messages for.")],
    channel: Channel = None,
    yes: Yes = False,
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Delete older messages for good, starting now. A channel's setting wins."""
    async with in_workspace(url, user, workspace) as team:
        _print(await _change(team, channel, days, yes=yes), as_json)


@commands.command()
@runs_async
async def unset(
    channel: Channel = None,
    yes: Yes = False,
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Remove a setting: a workspace then keeps everything, and a channel follows its workspace."""
    async with in_workspace(url, user, workspace) as team:
        _print(await _change(team, channel, None, yes=yes), as_json)
