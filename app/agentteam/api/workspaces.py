from fastapi import APIRouter

from agentteam.accounts import users
from agentteam.agents.status import add_statuses
from agentteam.api.responses import JsonResponse
from agentteam.api.routing import ALSO_200, API, AnyMember, MsgspecRoute, Operator, User, W
from agentteam.im import workspaces
from agentteam.im.commit.store import Store
from agentteam.im.unread import UnreadRuntime
from agentteam.im.views import member_view
from agentteam.settings import Settings
from agentteam.wire.administration import AppointOwner
from agentteam.wire.models import Member, Workspace
from agentteam.wire.requests import (
    AddMember,
    ChangeMember,
    CreateWorkspace,
    Named,
    PageQuery,
    WorkspacesQuery,
)
from agentteam.wire.responses import MemberPage, WorkspacePage

router = APIRouter(route_class=MsgspecRoute, tags=["Workspaces"])
MEMBER = W + "/members/{memberId}"


@router.post(API + "/workspaces", status_code=201, responses=ALSO_200, response_model=Workspace)
async def create_workspace(
    store: Store, settings: Settings, unread: UnreadRuntime, principal: User, body: CreateWorkspace
) -> JsonResponse:
    """Create a workspace, with the caller as its owner.

    A repeated `clientRequestId` is a 200.
    """
    await users.require_may_create_workspaces(store, settings, principal)
    member, is_new = await workspaces.create_workspace(store, principal, body)
    if is_new:
        return JsonResponse(
            Workspace(member.workspace_id, body.name, member.id, "owner", False), 201
        )
    return JsonResponse(await workspaces.describe_workspace(store, unread, member), 200)


@router.get(API + "/workspaces")
async def list_workspaces(
    store: Store, unread: UnreadRuntime, principal: User, query: WorkspacesQuery
) -> WorkspacePage:
    """List the caller's workspaces, each with its red dot."""
    runtime = unread if query.include_unread else None
    return await workspaces.list_workspaces(store, runtime, principal.owner_id, query)


@router.get(W)
async def get_workspace(store: Store, unread: UnreadRuntime, member: AnyMember) -> Workspace:
    """One workspace, with its red dot."""
    return await workspaces.describe_workspace(store, unread, member)


@router.patch(W)
async def rename_workspace(
    store: Store, unread: UnreadRuntime, member: AnyMember, body: Named
) -> Workspace:
    """Rename the workspace.

    For owners and admins.
    """
    await workspaces.rename_workspace(store, member, body.name)
    return await get_workspace(store, unread, member)


@router.post(W + "/owners")
async def appoint_owner(
    store: Store, operator: Operator, workspace_id: str, body: AppointOwner
) -> Member:
    """Make a member an owner, such as when the only one has been deactivated."""
    owner = await workspaces.appoint_owner(store, operator, workspace_id, body.user_id)
    return await member_view(store.q, owner)


@router.post(W + "/members", status_code=201)
async def add_member(store: Store, member: AnyMember, body: AddMember) -> Member:
    """Add a user to the workspace.

    For owners and admins. Only an owner makes another.
    """
    found = await workspaces.add_member(store, member, body.user_id, body.role)
    return await member_view(store.q, found)


@router.get(W + "/members")
async def list_members(store: Store, member: AnyMember, query: PageQuery) -> MemberPage:
    """List the workspace's members.

    Not for guests.
    """
    page = await workspaces.list_members(store, member, query)
    await add_statuses(store.q, member.workspace_id, page.members)
    return page


@router.get(MEMBER)
async def get_member(store: Store, member: AnyMember, member_id: str) -> Member:
    """One member, even a removed one: old messages still name them."""
    row = await workspaces.find_member(store.q, member.workspace_id, member_id)
    found = await member_view(store.q, row)
    await add_statuses(store.q, member.workspace_id, [found])
    return found


@router.patch(MEMBER)
async def change_member(
    store: Store, member: AnyMember, member_id: str, body: ChangeMember
) -> Member:
    """Change a member's role."""
    found = await workspaces.change_role(store, member, member_id, body.role)
    return await member_view(store.q, found)


@router.delete(MEMBER)
async def remove_member(store: Store, member: AnyMember, member_id: str) -> Member:
    """Remove a member, or leave."""
    found = await workspaces.remove_member(store, member, member_id)
    return await member_view(store.q, found)
