"""One token's way to one server."""

from collections.abc import AsyncIterator
from typing import Self

from agentteam_client.models import CreatedUser, IssuedToken, Me, TokenSummary, WorkspaceInfo
from agentteam_client.signing_in import SigningIn
from agentteam_client.transport import Token, Transport, path_of
from agentteam_client.workspace import Workspace

API = "/api/v1"


class Client(SigningIn):
    """`token` may be an async function, which is asked before each request and connection.
    Without one, the client can only sign in.

    A call is retried for up to `retry_seconds` while the server is away or busy.
    """

    def __init__(self, url: str, token: Token | None = None, *, retry_seconds: float = 60) -> None:
        self.transport = Transport(url, token, retry_seconds)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def close(self) -> None:
        await self.transport.close()

    def workspace(self, workspace_id: str) -> Workspace:
        return Workspace(self.transport, workspace_id)

    async def me(self) -> Me:
        return await self.transport.call(Me, "GET", API + "/me")

    def workspaces(self) -> AsyncIterator[WorkspaceInfo]:
        return self.transport.pages(WorkspaceInfo, API + "/workspaces", "workspaces")

    async def create_workspace(self, name: str) -> WorkspaceInfo:
        return await self.transport.call(
            WorkspaceInfo, "POST", API + "/workspaces", {"name": name}, repeatable=False
        )

    async def create_user(self, name: str) -> CreatedUser:
        """For the operator."""
        return await self.transport.call(
            CreatedUser, "POST", API + "/users", {"name": name}, repeatable=False
        )

    async def create_token(self, user_id: str) -> IssuedToken:
        path = API + path_of("users", user_id, "tokens")
        return await self.transport.call(IssuedToken, "POST", path, repeatable=False)

    def tokens(self, user_id: str) -> AsyncIterator[TokenSummary]:
        path = API + path_of("users", user_id, "tokens")
        return self.transport.pages(TokenSummary, path, "tokens")

    async def revoke_token(self, token_id: str) -> None:
        path = API + path_of("tokens", token_id)
        await self.transport.call(object, "DELETE", path, repeatable=False)
