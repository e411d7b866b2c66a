"""One token's way to one server."""

import uuid
from collections.abc import AsyncIterator
from typing import Self

from agentteam_client.accounts import API, Accounts
from agentteam_client.models import (
    Erased,
    Erasure,
    Me,
    PushKey,
    PushSubscription,
    PushSubscriptionList,
    WorkspaceInfo,
)
from agentteam_client.signing_in import SigningIn
from agentteam_client.transport import Token, Transport, path_of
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

    async def is_erased(self, subject_id: str) -> bool:
        """Whether a workspace, or a channel of one that you are in, has been deleted for good."""
        return (
            await self.transport.call(Erased, "GET", API + path_of("erased", subject_id))
        ).erased

    async def erasure(self, subject_id: str) -> Erasure:
        """How far the erasure of a user, a channel or a workspace has got."""
        return await self.transport.call(Erasure, "GET", API + path_of("erasures", subject_id))

    def erasures(self) -> AsyncIterator[Erasure]:
        """For the operator."""
        return self.transport.pages(Erasure, API + "/erasures", "erasures")

    async def forget_erasure(self, subject_id: str) -> None:
        """For the operator: drop the record of a finished one."""
        path = API + path_of("erasures", subject_id)
        await self.transport.call(object, "DELETE", path, repeatable=False)

    async def push_key(self) -> str:
        """The server's VAPID key."""
        return (await self.transport.call(PushKey, "GET", API + "/push/key")).public_key

    async def subscribe_push(
        self, endpoint: str, p256dh: str, auth: str, *, preview: bool = True
    ) -> PushSubscription:
        """It lasts for as long as this client's token."""
        body = {"endpoint": endpoint, "keys": {"p256dh": p256dh, "auth": auth}, "preview": preview}
        return await self.transport.call(
            PushSubscription, "POST", API + "/push/subscriptions", body
        )

    async def push_subscriptions(self) -> list[PushSubscription]:
        path = API + "/push/subscriptions"
        return (await self.transport.call(PushSubscriptionList, "GET", path)).subscriptions

    async def unsubscribe_push(self, subscription_id: str) -> None:
        path = API + path_of("push", "subscriptions", subscription_id)
        await self.transport.call(object, "DELETE", path, repeatable=False)
