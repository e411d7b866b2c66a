"""Workspaces and their members."""

from collections.abc import Collection
from typing import Literal

from agentteam.clock import now_ms
from agentteam.cluster.messages import AccessRevoked, RoleChanged
from agentteam.errors import Conflict, NotFound
from agentteam.ids import new_id, webhook_id_of
from agentteam.im import audit, authz, retries, views
from agentteam.im.authz.callers import Caller, Principal, require_may_grant
from agentteam.im.commit.store import Store
from agentteam.im.paging import key_after, split_page
from agentteam.im.scopes import landing
from agentteam.im.scopes.manage import leave_scopes
from agentteam.im.unread import UnreadRuntime
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire import models
from agentteam.wire.models import Role
from agentteam.wire.requests import CreateWorkspace, PageQuery
from agentteam.wire.responses import MemberPage, WorkspacePage

LEAVE_BATCH = 20


def new_member(
    workspace_id: str,
    name: str,
    role: Role,
    *,
    user_id: str | None = None,
    kind: Literal["human", "agent", "service"] = "human",
    machine_id: str | None = None,
) -> authz.Member:
    return rows.WorkspaceMember(
        new_id("mem"), workspace_id, user_id, kind, machine_id, name, role, "active", 1, now_ms()
    )


async def insert_member(q: AsyncQuerier, member: authz.Member) -> None:
    """Locks a person's user, so that a new name or a deactivation cannot miss the new member."""
    if member.user_id:
        if (user := await q.user_lock(id=member.user_id)) is None:  # Erased since it was read.
            raise NotFound("user")
        if not user.active:
            raise Conflict("the user has been deactivated", "user_deactivated")
        member.name = user.name
    if not await q.member_insert(member):
        raise Conflict("the user is a member already", "already_member")
    await q.head_save([rows.HeadSaveParams(member.id, 0, 0, member.revision)])


async def find_user(q: AsyncQuerier, user_id: str) -> rows.User:
    user = await q.user_get(id=user_id)
    if user is None:
        raise NotFound("user")
    return user


async def find_workspace(q: AsyncQuerier, workspace_id: str) -> rows.Workspace:
    found = await q.workspace_list(ids=[workspace_id])
    if not found:
        raise NotFound("workspace")
    return found[0]


async def find_member(q: AsyncQuerier, workspace_id: str, member_id: str) -> authz.Member:
    member = await q.member_get(id=member_id, workspace_id=workspace_id)
    if member is None:
        raise NotFound("member")
    return member


async def create_workspace(
    store: Store, creator: Principal, request: CreateWorkspace
) -> tuple[authz.Member, bool]:
    """Returns the creator as a member, and whether the workspace is new."""
    user = await find_user(store.q, creator.owner_id)
    workspace_id = retries.creation_id("wsp", user.id, request)
    owner = new_member(workspace_id, user.name, "owner", user_id=user.id)

    async def create(q: AsyncQuerier) -> authz.Member | None:
        if await retries.is_repeat(q, workspace_id, request):
            return await q.member_get_by_user(user_id=user.id, workspace_id=workspace_id)
        if request.client_request_id is not None and await q.erasure_get(id=workspace_id):
            raise Conflict("the workspace that this request made has been erased", "erased")
        await insert_row(q, workspace_id, request.name)
        await insert_member(q, owner)
        caller = Caller.of(owner, creator)
        await audit.record(q, caller, "workspace.created", workspace_id, name=request.name)
        return owner

    member = await store.db.transact(create, idempotent=request.client_request_id is not None)
    if member is None:  # They have left it since the first try.
        raise NotFound("workspace")
    return member, member.id == owner.id


async def describe_workspaces(
    store: Store, unread: UnreadRuntime | None, members: list[authz.Member]
) -> list[models.Workspace]:
    found = await store.q.workspace_list(ids=[member.workspace_id for member in members])
    names = {workspace.id: workspace.name for workspace in found}
    return [
        models.Workspace(
            member.workspace_id,
            names[member.workspace_id],
            member.id,
            member.role,
            await unread.has_unread(member) if unread else None,
        )
        for member in members
        if member.workspace_id in names  # Or else it is being erased.
    ]


async def describe_workspace(
    store: Store, unread: UnreadRuntime, member: authz.Member
) -> models.Workspace:
    for workspace in await describe_workspaces(store, unread, [member]):
        return workspace
    raise NotFound("workspace")


async def list_workspaces(
    store: Store, unread: UnreadRuntime | None, user_id: str, query: PageQuery
) -> WorkspacePage:
    found = await store.q.member_list_by_user(
        user_id=user_id, after_workspace_id=key_after(query.cursor), limit=query.limit + 1
    )
    members, cursor = split_page(found, query.limit, lambda row: row.workspace_id)
    return WorkspacePage(await describe_workspaces(store, unread, list(members)), cursor)


async def rename_workspace(store: Store, actor: authz.Member, name: str) -> None:
    """Locks the workspace's row. Nobody gets an event."""
    authz.require_admin(actor, "rename the workspace")
    workspace_id = actor.workspace_id

    async def rename(q: AsyncQuerier) -> None:
        if await q.workspace_rename(name=name, id=workspace_id):
            await audit.record(q, actor, "workspace.changed", workspace_id, name=name)
            await q.creation_rename(name=name, id=workspace_id, workspace_id=workspace_id)

    await store.db.transact(rename, idempotent=True)


async def insert_row(q: AsyncQuerier, workspace_id: str, name: str) -> None:
    """It counts one owner, whom the caller adds."""
    await q.workspace_insert(id=workspace_id, name=name, created_at=now_ms())


async def delete_row(q: AsyncQuerier, workspace_id: str) -> bool:
    """The start of a workspace's erasure. False if there is no such row."""
    return await q.workspace_delete(id=workspace_id) > 0


async def appoint_owner(
    store: Store, operator: Principal, workspace_id: str, user_id: str
) -> authz.Member:
    """For a workspace whose owners cannot do it. Locks and tells as `change_role` does."""

    async def appoint(q: AsyncQuerier) -> authz.Member:
        owners = await q.workspace_lock_owners(id=workspace_id)
        if owners is None:
            raise NotFound("workspace")
        member = await q.member_get_by_user(user_id=user_id, workspace_id=workspace_id)
        if member is None:
            raise NotFound("member: the user must be in the workspace")
        if not (user := await q.user_get(id=user_id)) or not user.active:
            raise Conflict("a deactivated user cannot be made an owner", "user_deactivated")
        if member.role != "owner":
            await q.workspace_set_owners(owner_count=owners + 1, id=workspace_id)
            await _set_role(q, operator, member, "owner")
        return member

    member = await store.db.transact(appoint, idempotent=True)
    store.hints.publish(RoleChanged(member.id))
    return member


async def _set_role(q: AsyncQuerier, actor: audit.Actor, member: authz.Member, role: Role) -> None:
    await q.member_set_role(role=role, id=member.id, workspace_id=member.workspace_id)
    await audit.record(
        q,
        actor,
        "member.role_changed",
        member.id,
        workspace_id=member.workspace_id,
        user_id=member.user_id,
        role=role,
        old_role=member.role,
    )
    member.role = role


async def list_members(store: Store, member: authz.Member, query: PageQuery) -> MemberPage:
    authz.require_may_list_members(member)
    found = await store.q.member_list_active(
        workspace_id=member.workspace_id, after_id=key_after(query.cursor), limit=query.limit + 1
    )
    members, cursor = split_page(found, query.limit, lambda row: row.id)
    return MemberPage(await views.member_views(store.q, members), cursor)


async def enrol(q: AsyncQuerier, member: authz.Member, invited_to: Collection[str] = ()) -> None:
    """Adds a person. Locks their user, then the count of owners if they are one. Call
    `landing.land` after the commit."""
    await insert_member(q, member)
    if member.role == "owner":
        owners = await q.workspace_lock_owners(id=member.workspace_id) or 0
        await q.workspace_set_owners(owner_count=owners + 1, id=member.workspace_id)
    await landing.plan(q, member, invited_to)


async def add_member(store: Store, actor: authz.Member, user_id: str, role: Role) -> authz.Member:
    authz.require_may_assign(actor, role)
    require_may_grant(actor, "a membership")
    user = await find_user(store.q, user_id)
    member = new_member(actor.workspace_id, user.name, role, user_id=user_id)

    async def add(q: AsyncQuerier) -> None:
        await enrol(q, member)
        await audit.record(q, actor, "member.added", member.id, user_id=user_id, role=role)

    await store.db.transact(add)
    await landing.land(store, member)
    return member


async def _check_role_change(
    q: AsyncQuerier, actor: authz.Member, member_id: str, role: Role | None
) -> authz.Member:
    """Check a change of role, or with None a removal, and keep the count of owners."""
    workspace_id = actor.workspace_id
    owners = await q.workspace_lock_owners(id=workspace_id) or 0
    member = await find_member(q, workspace_id, member_id)
    if member.state != "active":
        raise NotFound("member")
    if role is not None or member_id != actor.id:
        # Read again under the lock: of two owners who demote each other, the second is refused.
        actor = await find_member(q, workspace_id, actor.id)
        if actor.state != "active":
            raise NotFound("workspace")
        authz.require_may_assign(actor, member.role, role or member.role)
    if role == "owner" and member.kind != "human":
        raise Conflict("only a person can be an owner")
    if role == "owner" and member.user_id is None:  # Or the last real one could leave.
        raise Conflict("an imported person can be an owner once they have claimed their account")
    if change := (role == "owner") - (member.role == "owner"):
        if owners + change == 0:
            raise Conflict("a workspace needs an owner: make another first", "last_owner")
        await q.workspace_set_owners(owner_count=owners + change, id=workspace_id)
    return member


async def change_role(
    store: Store, actor: authz.Member, member_id: str, role: Role
) -> authz.Member:
    """Locks the workspace's count of owners. Only that member gets `membership.changed`."""

    async def change(q: AsyncQuerier) -> authz.Member:
        member = await _check_role_change(q, actor, member_id, role)
        if authz.outranks(role, member.role):
            require_may_grant(actor, "a promotion")
        if member.role != role:
            await _set_role(q, actor, member, role)
        return member

    member = await store.db.transact(change)
    store.hints.publish(RoleChanged(member_id))
    return member


async def remove_member(store: Store, actor: authz.Member, member_id: str) -> authz.Member:
    """Locks the count of owners, then each scope, whose other members get `scope.upserted`."""

    async def revoke_access(q: AsyncQuerier) -> authz.Member:
        member = await _check_role_change(q, actor, member_id, None)
        await q.member_set_gone(state="leaving", id=member_id, workspace_id=actor.workspace_id)
        if member.user_id:  # However they came in, their e-mail domain must not bring them back.
            await q.domain_join_insert(user_id=member.user_id, workspace_id=actor.workspace_id)
        elif authz.is_person(member):  # Imported, and now never to be claimed.
            await q.imported_person_delete(member_id=member_id, workspace_id=actor.workspace_id)
        await forget_webhook(q, actor, member)
        await audit.record(
            q, actor, "member.removed", member_id, user_id=member.user_id, role=member.role
        )
        return member

    member = await store.db.transact(revoke_access)
    store.hints.publish(AccessRevoked(member_id))
    await finish_removal(store, member)
    member.state, member.user_id = "removed", None
    return member


async def expel(
    q: AsyncQuerier, operator: Principal, workspace_id: str, member_id: str
) -> authz.Member | None:
    """Begin the removal of a person who is being erased, even of the last owner. Locks the count of
    owners and the member. Returns them as they were, unless their workspace has been erased."""
    owners = await q.workspace_lock_owners(id=workspace_id)
    await q.imported_person_delete(member_id=member_id, workspace_id=workspace_id)  # No claim now.
    member = await q.account_lock(id=member_id, workspace_id=workspace_id)
    if member is None or member.state != "active":
        return member
    if owners and member.role == "owner":
        await q.workspace_set_owners(owner_count=owners - 1, id=workspace_id)
    await q.member_set_gone(state="leaving", id=member_id, workspace_id=workspace_id)
    if owners is not None:
        await audit.record(
            q,
            operator,
            "member.removed",
            member_id,
            workspace_id=workspace_id,
            user_id=member.user_id,
            role=member.role,
        )
    return member


async def forget_webhook(q: AsyncQuerier, actor: authz.Member, member: authz.Member) -> None:
    """Revoke the incoming webhook that writes as this member, if one does."""
    webhook_id, workspace_id = webhook_id_of(member.id), member.workspace_id
    if member.kind == "service" and await q.webhook_delete(
        id=webhook_id, workspace_id=workspace_id
    ):
        await audit.record(q, actor, "webhook.removed", webhook_id, name=member.name)


async def finish_removal(store: Store, member: authz.Member) -> None:
    """Take a removed member out of every scope. The sweeper resumes it after a crash."""
    async for scope_ids in store.joined_scope_ids(member.id, LEAVE_BATCH):
        await leave_scopes(store, member.id, scope_ids)
    await store.q.member_set_gone(state="removed", id=member.id, workspace_id=member.workspace_id)
