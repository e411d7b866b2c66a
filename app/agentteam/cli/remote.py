"""Calling a running server through the Python client, as the operator or as a member."""

import asyncio
import functools
import os
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TYPE_CHECKING, Any, ParamSpec

from agentteam.cli.terminal import one_line
from agentteam.errors import CommandError

if TYPE_CHECKING:
    from agentteam_client import Client, Workspace
    from agentteam_client.transport import Token

P = ParamSpec("P")
RETRY_SECONDS = 3.0
BORROW_SECONDS = 3_600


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
    if not is_loopback(url):  # Never send the local token to a remote server.
        raise CommandError("set AGENTTEAM_ADMIN_TOKEN to the operator's token of that server")
    with bootstrap.explaining_file_errors(bootstrap.DATA_FOLDER_USE):
        if (settings.data_dir / bootstrap.TOKEN_FILE).exists():
            return bootstrap.stored_operator_token(settings.data_dir)
    raise CommandError(
        f"{settings.data_dir} holds no operator's token: start a server with `agentteam serve`, "
        "or set AGENTTEAM_DATA_DIR or AGENTTEAM_ADMIN_TOKEN to those of the running one"
    )


def anonymous(url: str) -> "Client":
    from agentteam_client import Client

    return Client(url, retry_seconds=RETRY_SECONDS)


def operator(url: str) -> "Client":
    from agentteam_client import Client

    return Client(url, _operator_token(url), retry_seconds=RETRY_SECONDS)


def _borrower(lender: "Client", user_id: str, cleanup: AsyncExitStack) -> "Token":
    """Each token expires, in case the command is killed. One that runs for long borrows more."""
    token, renew_at = "", 0.0

    async def current() -> str:
        nonlocal token, renew_at
        if time.time() >= renew_at:
            issued = await lender.create_token(
                user_id, borrowed=True, expires_in_seconds=BORROW_SECONDS
            )
            cleanup.push_async_callback(give_back, issued.token_id, time.time() + BORROW_SECONDS)
            token, renew_at = issued.token, time.time() + BORROW_SECONDS / 2
        return token

    async def give_back(token_id: str, expires_at: float) -> None:
        if time.time() < expires_at:
            await lender.revoke_token(token_id)

    return current


def with_own_token(url: str, otherwise: str = "") -> "Client":
    """For a command that has no `--as`. `otherwise` is what it offers in place of the token."""
    from agentteam_client import Client

    if not (token := os.environ.get("AGENTTEAM_TOKEN", "").strip()):
        raise CommandError(f"set AGENTTEAM_TOKEN to your token{otherwise}")
    return Client(url, token, retry_seconds=RETRY_SECONDS)


@asynccontextmanager
async def acting(
    url: str, user_id: str | None, retry_seconds: float = RETRY_SECONDS
) -> AsyncIterator["Client"]:
    """The operator is in no workspace, so it borrows a token of the user's for the duration."""
    from agentteam_client import Client

    token: Token
    async with AsyncExitStack() as cleanup:
        if user_id is not None:
            lender = await cleanup.enter_async_context(operator(url))
            token = _borrower(lender, user_id.strip(), cleanup)
        elif not (token := os.environ.get("AGENTTEAM_TOKEN", "").strip()):
            raise CommandError("set AGENTTEAM_TOKEN to your token or, as the operator, give --as")
        yield await cleanup.enter_async_context(Client(url, token, retry_seconds=retry_seconds))


@asynccontextmanager
async def in_workspace(
    url: str, user_id: str | None, workspace_id: str | None, retry_seconds: float = RETRY_SECONDS
) -> AsyncIterator["Workspace"]:
    async with acting(url, user_id, retry_seconds) as client:
        yield client.workspace((workspace_id or "").strip() or await only_workspace(client))


async def only_workspace(client: "Client") -> str:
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
