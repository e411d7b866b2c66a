"""A workspace's members, machines, agents and service accounts."""

from collections.abc import AsyncIterator
from typing import TypeVar

from agentteam_client.loops import workspace_path
from agentteam_client.models import (
    AuditPage,
    CreatedAccount,
    CreatedEndpoint,
    CreatedMachine,
    CreatedWebhook,
    Endpoint,
    Erasure,
    ErasurePreview,
    IssuedToken,
    Machine,
    Member,
    Retention,
    RetentionPreview,
    Role,
    Webhook,
    WebhookList,
    WorkspaceInfo,
)
from agentteam_client.transport import Transport, given, path_of

T = TypeVar("T")


class Administration:
    def __init__(self, transport: Transport, workspace_id: str) -> None:
        self.id = workspace_id
        self._transport = transport

    def _path(self, *parts: str) -> str:
        return workspace_path(self.id) + path_of(*parts)

    async def _create(self, kind: type[T], *parts: str, **body: object) -> T:
        return await self._transport.call(kind, "POST", self._path(*parts), body, repeatable=False)

    async def rename(self, name: str) -> WorkspaceInfo:
        return await self._transport.call(WorkspaceInfo, "PATCH", self._path(), {"name": name})

    async def preview_erasure(self) -> ErasurePreview:
        """How much `erase` would delete."""
        return await self._transport.call(ErasurePreview, "GET", self._path("erasure-preview"))

    async def erase(self) -> Erasure:
        """Delete the workspace for good. For its owners and the operator."""
        return await self._transport.call(Erasure, "DELETE", self._path())

    async def preview_channel_erasure(self, scope_id: str) -> ErasurePreview:
        """How much `erase_channel` would delete."""
        path = self._path("scopes", scope_id, "erasure-preview")
        return await self._transport.call(ErasurePreview, "GET", path)

    async def erase_channel(self, scope_id: str) -> Erasure:
        """Delete a channel for good. For admins who can see it, and the operator."""
        return await self._transport.call(Erasure, "DELETE", self._path("scopes", scope_id))

    async def audit_log(self, *, cursor: str | None = None, limit: int = 200) -> AuditPage:
        """A page, newest first. For admins and the operator."""
        query = given(cursor=cursor, limit=limit)
        return await self._transport.call(AuditPage, "GET", self._path("audit-log"), query=query)

    def _retention_path(self, scope_id: str | None) -> str:
        return self._path(*(() if scope_id is None else ("scopes", scope_id)), "retention")

    async def retention(self, scope_id: str | None = None) -> Retention:
        """How long the workspace, or one of its scopes, keeps messages."""
        return await self._transport.call(Retention, "GET", self._retention_path(scope_id))

    async def set_retention(self, days: int | None, scope_id: str | None = None) -> Retention:
        """Deletes older messages for good, starting at once. With None, a workspace keeps
        everything and a channel follows its workspace."""
        path = self._retention_path(scope_id)
        return await self._transport.call(Retention, "PATCH", path, {"days": days})

    async def preview_retention(self, days: int | None, scope_id: str | None = None) -> int:
        """How many messages `set_retention` would delete at once."""
        path, count, cursor = self._path("retention", "preview"), 0, None
        while True:
            query = given(days=days, scopeId=scope_id, cursor=cursor)
            page = await self._transport.call(RetentionPreview, "GET", path, query=query)
            count, cursor = count + page.messages, page.next_cursor
            if cursor is None:
                return count

    async def appoint_owner(self, user_id: str) -> Member:
        """For the operator."""
        return await self._transport.call(Member, "POST", self._path("owners"), {"userId": user_id})

    async def member_picture(self, member_id: str) -> bytes:
        """A square WebP, for a member who has a `picture_id`."""
        return await self._transport.read(self._path("members", member_id, "picture"))

    def members(self) -> AsyncIterator[Member]:
        return self._transport.pages(Member, self._path("members"), "members")

    async def member(self, member_id: str) -> Member:
        return await self._transport.call(Member, "GET", self._path("members", member_id))

    async def add_member(self, user_id: str, role: Role = "member") -> Member:
        return await self._create(Member, "members", userId=user_id, role=role)

    async def set_role(self, member_id: str, role: Role) -> Member:
        path = self._path("members", member_id)
        return await self._transport.call(Member, "PATCH", path, {"role": role})

    async def remove_member(self, member_id: str) -> Member:
        """Also removes an agent or a service account."""
        path = self._path("members", member_id)
        return await self._transport.call(Member, "DELETE", path, repeatable=False)

    def machines(self) -> AsyncIterator[Machine]:
        return self._transport.pages(Machine, self._path("machines"), "machines")

    async def create_machine(self, name: str) -> CreatedMachine:
        return await self._create(CreatedMachine, "machines", name=name)

    async def remove_machine(self, machine_id: str) -> None:
        path = self._path("machines", machine_id)
        await self._transport.call(object, "DELETE", path, repeatable=False)

    async def create_agent(
        self, name: str, machine_id: str, role: Role = "member"
    ) -> CreatedAccount:
        return await self._create(
            CreatedAccount, "agents", name=name, machineId=machine_id, role=role
        )

    async def create_service_account(
        self,
        name: str,
        role: Role = "member",
        *,
        read_only: bool = False,
        expires_in_seconds: int | None = None,
    ) -> CreatedAccount:
        """The last two limit its token, and each replacement."""
        limits = given(readOnly=read_only or None, expiresInSeconds=expires_in_seconds)
        return await self._create(
            CreatedAccount, "service-accounts", name=name, role=role, **limits
        )

    async def create_webhook(self, scope_id: str, name: str) -> CreatedWebhook:
        """Its `url` posts to the channel, and is shown only this once."""
        return await self._create(CreatedWebhook, "scopes", scope_id, "webhooks", name=name)

    async def webhooks(self, scope_id: str) -> list[Webhook]:
        path = self._path("scopes", scope_id, "webhooks")
        return (await self._transport.call(WebhookList, "GET", path)).webhooks

    async def revoke_webhook(self, webhook_id: str) -> None:
        path = self._path("webhooks", webhook_id)
        await self._transport.call(object, "DELETE", path, repeatable=False)

    async def set_endpoint(
        self, machine_id: str, url: str, daemon_version: str | None = None
    ) -> CreatedEndpoint:
        """Have the machine's deliveries posted to `url`. Its `secret` verifies them."""
        path = ("machines", machine_id, "endpoint")
        return await self._create(CreatedEndpoint, *path, url=url, daemonVersion=daemon_version)

    async def endpoint(self, machine_id: str) -> Endpoint:
        path = self._path("machines", machine_id, "endpoint")
        return await self._transport.call(Endpoint, "GET", path)

    async def remove_endpoint(self, machine_id: str) -> None:
        path = self._path("machines", machine_id, "endpoint")
        await self._transport.call(object, "DELETE", path, repeatable=False)

    async def replace_token(self, owner_id: str) -> IssuedToken:
        """Of a machine, an agent or a service account. The old one is revoked."""
        if owner_id.startswith("mch_"):
            owners = "machines"
        else:
            is_agent = (await self.member(owner_id)).kind == "agent"
            owners = "agents" if is_agent else "service-accounts"
        return await self._create(IssuedToken, owners, owner_id, "token")
