"""Users and their tokens. A user makes these calls for themselves, and the operator for anyone."""

from collections.abc import AsyncIterator

from msgspec import UNSET, UnsetType

from agentteam_client.models import (
    AuditPage,
    ChangedUser,
    CreatedUser,
    Creation,
    Erasure,
    IssuedToken,
    TokenOwner,
    TokenSummary,
    User,
    UserErasurePreview,
    WorkspaceInfo,
)
from agentteam_client.transport import Transport, given, path_of

API = "/api/v1"


def _user_path(user_id: str, *more: str) -> str:
    return API + path_of("users", user_id, *more)


class Accounts:
    transport: Transport

    async def create_user(self, name: str) -> CreatedUser:
        """For the operator."""
        return await self.transport.call(
            CreatedUser, "POST", API + "/users", {"name": name}, repeatable=False
        )

    def users(self) -> AsyncIterator[User]:
        """For the operator."""
        return self.transport.pages(User, API + "/users", "users")

    async def user(self, user_id: str) -> User:
        return await self.transport.call(User, "GET", _user_path(user_id))

    async def change_user(
        self,
        user_id: str,
        *,
        name: str | None = None,
        title: str | UnsetType | None = UNSET,
        active: bool | None = None,
        may_create_workspaces: bool | None = None,
    ) -> ChangedUser:
        """A `title` of None removes it. The last two are for the operator."""
        fields = given(name=name, active=active, mayCreateWorkspaces=may_create_workspaces)
        if title is not UNSET:
            fields["title"] = title
        return await self.transport.call(ChangedUser, "PATCH", _user_path(user_id), fields)

    async def preview_erasure(self, user_id: str) -> UserErasurePreview:
        """For the operator: how much `erase_user` would remove."""
        path = _user_path(user_id, "erasure-preview")
        return await self.transport.call(UserErasurePreview, "GET", path)

    async def erase_user(self, user_id: str) -> Erasure:
        """For the operator: delete a user and all that they wrote. `erasure` gives the progress."""
        return await self.transport.call(Erasure, "DELETE", _user_path(user_id))

    async def set_picture(self, user_id: str, image: bytes) -> User:
        transport, path = self.transport, _user_path(user_id, "picture")
        about = {"Content-Type": "application/octet-stream"}
        return await transport.retrying(
            lambda: transport.attempt(User, "POST", path, image, None, about)
        )

    async def remove_picture(self, user_id: str) -> User:
        return await self.transport.call(User, "DELETE", _user_path(user_id, "picture"))

    async def picture(self, user_id: str) -> bytes:
        """A square WebP."""
        return await self.transport.read(_user_path(user_id, "picture"))

    def creations(self, user_id: str) -> AsyncIterator[Creation]:
        """For the operator: what the user created that goes on working without them."""
        return self.transport.pages(Creation, _user_path(user_id, "creations"), "creations")

    def workspaces_of(self, user_id: str) -> AsyncIterator[WorkspaceInfo]:
        """For the operator."""
        return self.transport.pages(WorkspaceInfo, _user_path(user_id, "workspaces"), "workspaces")

    async def audit_log(
        self, user_id: str | None = None, *, cursor: str | None = None, limit: int = 200
    ) -> AuditPage:
        """For the operator: a page of one user's log, or else of that of all accounts."""
        path = API + "/audit-log" if user_id is None else _user_path(user_id, "audit-log")
        query = given(cursor=cursor, limit=limit)
        return await self.transport.call(AuditPage, "GET", path, query=query)

    async def create_token(
        self,
        user_id: str,
        *,
        name: str | None = None,
        expires_in_seconds: int | None = None,
        read_only: bool = False,
        borrowed: bool = False,
    ) -> IssuedToken:
        """`borrowed` is for the operator, to act as the user. The audit log then says so."""
        fields = given(
            name=name, expiresInSeconds=expires_in_seconds, readOnly=read_only, borrowed=borrowed
        )
        path = _user_path(user_id, "tokens")
        return await self.transport.call(IssuedToken, "POST", path, fields, repeatable=False)

    def tokens(self, user_id: str) -> AsyncIterator[TokenSummary]:
        return self.transport.pages(TokenSummary, _user_path(user_id, "tokens"), "tokens")

    async def look_up_token(self, token_or_id: str) -> TokenOwner:
        """For the operator: whose it is."""
        asked = {"token": token_or_id}
        return await self.transport.call(TokenOwner, "POST", API + "/token-lookup", asked)

    async def revoke_token(self, token_id: str) -> None:
        path = API + path_of("tokens", token_id)
        await self.transport.call(object, "DELETE", path, repeatable=False)
