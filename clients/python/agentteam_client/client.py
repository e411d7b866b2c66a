"""One token's way to one server."""

import uuid
from collections.abc import AsyncIterator
from typing import Self

from agentteam_client.accounts import API, Accounts
from agentteam_client.models import Me, WorkspaceInfo
from agentteam_client.signing_in import SigningIn
from agentteam_client.transport import Token, Transport
from agentteam_client.workspace import Workspace


class Client(Accounts, SigningIn):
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

    async def create_workspace(
        self, name: str, *, client_request_id: str | None = None
    ) -> WorkspaceInfo:
        """Created once, however often it is retried. Give the id to retry across runs too."""
        fields = {"name": name, "clientRequestId": client_request_id or str(uuid.uuid4())}
        return await self.transport.call(WorkspaceInfo, "POST", API + "/workspaces", fields)
