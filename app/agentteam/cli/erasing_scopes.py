"""`agentteam workspace erase` and `erase-channel`."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from agentteam.cli.chat import find_scope
from agentteam.cli.confirming import Yes, confirm_deletion
from agentteam.cli.erasures import Wait, follow
from agentteam.cli.options import DEFAULT_URL, AsJson, AsUser, Url, WorkspaceId
from agentteam.cli.remote import acting, only_workspace, operator, runs_async
from agentteam.errors import CommandError

if TYPE_CHECKING:
    from agentteam_client import Client, Workspace

Channel = Annotated[str, typer.Argument(help="The channel's id or, for a member, its name.")]


@asynccontextmanager
async def _as_member_or_operator(
    url: str, user_id: str | None, workspace_id: str | None
) -> AsyncIterator[tuple["Client", "Workspace"]]:
    """With neither `--as` nor a token, the operator acts in their own name."""
    workspace_id = (workspace_id or "").strip()
    is_operator = user_id is None and not os.environ.get("AGENTTEAM_TOKEN", "").strip()
    if is_operator and not workspace_id:
        raise CommandError("give --workspace: the operator is in none")
    async with operator(url) if is_operator else acting(url, user_id) as client:
        yield client, client.workspace(workspace_id or await only_workspace(client))


@runs_async
async def erase(
    yes: Yes = False,
    wait: Wait = False,
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Delete the workspace and everything in it for good, as an owner or the operator."""
    async with _as_member_or_operator(url, user, workspace) as (client, team):
        found = await team.preview_erasure()
        confirm_deletion(
            "the workspace", found.name, found.counts, yes=yes, is_partial=found.is_partial
        )
        await follow(client, await team.erase(), wait=wait, as_json=as_json)


@runs_async
async def erase_channel(
    channel: Channel,
    yes: Yes = False,
    wait: Wait = False,
    workspace: WorkspaceId = None,
    user: AsUser = None,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Delete a channel, its threads and its files for good, as an admin or the operator."""
    async with _as_member_or_operator(url, user, workspace) as (client, team):
        scope_id = await find_scope(team, channel, joined_only=False)
        found = await team.preview_channel_erasure(scope_id)
        confirm_deletion(
            "the channel", found.name, found.counts, yes=yes, is_partial=found.is_partial
        )
        await follow(client, await team.erase_channel(found.subject_id), wait=wait, as_json=as_json)
