"""Calling a running server through the Python client, as the operator or as a member."""

import asyncio
import functools
import os
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any, ParamSpec

from agentteam.cli.terminal import one_line
from agentteam.errors import CommandError

if TYPE_CHECKING:
    from agentteam_client import Client, Workspace

P = ParamSpec("P")
RETRY_SECONDS = 3.0


def runs_async(command: Callable[P, Coroutine[Any, Any, None]]) -> Callable[P, None]:
    @functools.wraps(command)
    def run(*args: P.args, **kwargs: P.kwargs) -> None:
        from agentteam_client import AgentTeamError, Unreachable

        try:
            asyncio.run(command(*args, **kwargs))
        except Unreachable as error:
            raise CommandError(
                f"{one_line(str(error))}; start a server with `agentteam serve`, or set --url"
            ) from None
        except (AgentTeamError, CommandError) as error:
            raise CommandError(one_line(str(error))) from None

    return run


def _operator_token(url: str) -> str:
    from agentteam_client.transport import is_loopback

    from agentteam import bootstrap
    from agentteam.settings import load_settings

    settings = load_settings()
    if settings.admin_token:
        return settings.admin_token
    if not is_loopback(url):  # This computer's token is not for another's eyes.
        raise CommandError("set AGENTTEAM_ADMIN_TOKEN to the operator's token of that server")
    with bootstrap.explaining_file_errors(bootstrap.DATA_FOLDER_USE):
        if (settings.data_dir / bootstrap.TOKEN_FILE).exists():
            return bootstrap.stored_operator_token(settings.data_dir)
    raise CommandError(
        f"{settings.data_dir} holds no operator's token: start a server with `agentteam serve`, "
        "or set AGENTTEAM_DATA_DIR or AGENTTEAM_ADMIN_TOKEN to those of the running one"
    )


def operator(url: str) -> "Client":
    from agentteam_client import Client

    return Client(url, _operator_token(url), retry_seconds=RETRY_SECONDS)


@asynccontextmanager
async def acting(
    url: str, user_id: str | None, retry_seconds: float = RETRY_SECONDS
) -> AsyncIterator["Client"]:
    """The operator is in no workspace, so it borrows a token of the user's for the duration."""
    from agentteam_client import Client

    if user_id is None:
        token = os.environ.get("AGENTTEAM_TOKEN", "").strip()
        if not token:
            raise CommandError("set AGENTTEAM_TOKEN to your token or, as the operator, give --as")
        async with Client(url, token, retry_seconds=retry_seconds) as client:
            yield client
        return
    async with operator(url) as lender:
        borrowed = await lender.create_token(user_id.strip())
        try:
            async with Client(url, borrowed.token, retry_seconds=retry_seconds) as client:
                yield client
        finally:
            await lender.revoke_token(borrowed.token_id)


@asynccontextmanager
async def in_workspace(
    url: str, user_id: str | None, workspace_id: str | None, retry_seconds: float = RETRY_SECONDS
) -> AsyncIterator["Workspace"]:
    async with acting(url, user_id, retry_seconds) as client:
        yield client.workspace((workspace_id or "").strip() or await _only_workspace(client))


async def _only_workspace(client: "Client") -> str:
    from agentteam_client import ApiError

    try:
        found = [workspace.workspace_id async for workspace in client.workspaces()]
    except ApiError as error:
        if error.status != 403:
            raise
        raise CommandError("this token is not a user's: give --workspace") from None
    if len(found) != 1:
        raise CommandError(
            f"the user is in {len(found)} workspaces: give --workspace "
            "(`agentteam workspace list` shows them)"
        )
    return found[0]
