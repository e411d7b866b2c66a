"""`agentteam audit`."""

import os
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from agentteam.cli.options import DEFAULT_URL, AsJson, Url, WorkspaceId
from agentteam.cli.remote import in_workspace, operator, runs_async
from agentteam.cli.terminal import print_record, utc

if TYPE_CHECKING:
    from agentteam_client.models import AuditEntry, AuditPage

PAGE = 200


@runs_async
async def audit(
    workspace: WorkspaceId = None,
    user: Annotated[
        str | None, typer.Option(metavar="USER_ID", help="One user's entries, in every workspace.")
    ] = None,
    accounts: Annotated[
        bool, typer.Option("--accounts", help="Users and their tokens, which are in no workspace.")
    ] = False,
    limit: Annotated[int, typer.Option(min=0, help="How many entries; 0 for all.")] = 100,
    url: Url = DEFAULT_URL,
    as_json: AsJson = False,
) -> None:
    """Print an audit log, newest first: a workspace's, a user's, or that of all accounts."""
    if user is not None or accounts:
        async with operator(url) as client:
            await _print_log(partial(client.audit_log, user and user.strip()), limit, as_json)
    elif os.environ.get("AGENTTEAM_TOKEN", "").strip():
        async with in_workspace(url, None, workspace) as team:
            await _print_log(team.audit_log, limit, as_json)
    elif workspace:
        async with operator(url) as client:
            await _print_log(client.workspace(workspace.strip()).audit_log, limit, as_json)
    else:
        raise typer.BadParameter("give --workspace, --user or --accounts")


async def _print_log(
    read: Callable[..., Awaitable["AuditPage"]], limit: int, as_json: bool
) -> None:
    printed, cursor = 0, None
    while not limit or printed < limit:
        page = await read(cursor=cursor, limit=min(PAGE, limit - printed) if limit else PAGE)
        for entry in page.entries:
            print_record(entry, as_json, *_cells(entry, page.names))
        printed, cursor = printed + len(page.entries), page.next_cursor
        if cursor is None:
            return


def _cells(entry: "AuditEntry", names: dict[str, str]) -> list[str]:
    def named(own_id: str, user_id: str | None) -> str:
        name = names.get(own_id) or names.get(user_id or "")
        return f"{own_id} ({name})" if name else own_id

    actor = named(entry.actor_id, entry.actor_user_id)
    if entry.by_operator and entry.actor_id != "operator":
        actor = f"operator as {actor}"
    details = msgspec.json.encode(entry.details).decode() if entry.details else ""
    return [
        utc(entry.created_at),
        actor,
        entry.action,
        named(entry.subject_id, entry.user_id),
        details,
    ]
