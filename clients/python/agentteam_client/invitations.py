"""A workspace's invitations and default channels."""

import secrets
from collections.abc import AsyncIterator, Iterable

from agentteam_client.loops import workspace_path
from agentteam_client.models import (
    CreatedInvitation,
    DefaultChannels,
    ImportedPerson,
    Invitation,
    Role,
)
from agentteam_client.transport import Transport, given, path_of


class Invitations:
    id: str
    _transport: Transport

    async def invite(
        self,
        role: Role = "member",
        scope_ids: Iterable[str] = (),
        *,
        max_uses: int | None = None,
        expires_in_seconds: int | None = None,
        client_request_id: str | None = None,
        member_id: str | None = None,
    ) -> CreatedInvitation:
        """Made once, however often the call is retried. With `member_id`, the one who accepts it
        becomes that imported person."""
        body = given(
            role=role,
            scopeIds=list(scope_ids),
            memberId=member_id,
            maxUses=max_uses,
            expiresInSeconds=expires_in_seconds,
            clientRequestId=client_request_id or secrets.token_hex(16),
        )
        path = workspace_path(self.id) + "/invitations"
        return await self._transport.call(CreatedInvitation, "POST", path, body)

    def invitations(self) -> AsyncIterator[Invitation]:
        path = workspace_path(self.id) + "/invitations"
        return self._transport.pages(Invitation, path, "invitations")

    def imported_people(self) -> AsyncIterator[ImportedPerson]:
        """Those who have yet to claim their accounts."""
        path = workspace_path(self.id) + "/imported-people"
        return self._transport.pages(ImportedPerson, path, "people")

    async def revoke_invitation(self, invitation_id: str) -> None:
        path = workspace_path(self.id) + path_of("invitations", invitation_id)
        await self._transport.call(object, "DELETE", path, repeatable=False)

    async def default_channels(self) -> list[str]:
        path = workspace_path(self.id) + "/default-channels"
        return (await self._transport.call(DefaultChannels, "GET", path)).scope_ids

    async def set_default_channels(self, scope_ids: Iterable[str]) -> list[str]:
        path, body = workspace_path(self.id) + "/default-channels", {"scopeIds": list(scope_ids)}
        return (await self._transport.call(DefaultChannels, "PATCH", path, body)).scope_ids
