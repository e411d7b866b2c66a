from agentteam.api.operations import API, Access, Operations, W
from agentteam.im import authz, workspaces
from agentteam.im.identity import Principal
from agentteam.im.views import member_view
from agentteam.services import Services
from agentteam.wire.models import Member, Workspace
from agentteam.wire.requests import AddMember, ChangeMember, Named, PageQuery, WorkspacesQuery
from agentteam.wire.responses import MemberPage, WorkspacePage

operations = Operations("Workspaces")
MEMBER = W + "/members/{memberId}"


@operations.add("POST", API + "/workspaces", Access.USER, statuses=(201,))
async def create_workspace(im: Services, principal: Principal, body: Named) -> Workspace:
    """Create a workspace, with the caller as its owner."""
    return await workspaces.create_workspace(im.store, principal.owner_id, body.name)


@operations.add("GET", API + "/workspaces", Access.USER)
async def list_workspaces(
    im: Services, principal: Principal, query: WorkspacesQuery
) -> WorkspacePage:
    """List the caller's workspaces, each with its red dot."""
    return await workspaces.list_workspaces(im.store, im.unread, principal.owner_id, query)


@operations.add("GET", W)
async def get_workspace(im: Services, member: authz.Member) -> Workspace:
    """One workspace, with its red dot."""
    return (await workspaces.describe_workspaces(im.store, im.unread, [member]))[0]


@operations.add("POST", W + "/members", statuses=(201,))
async def add_member(im: Services, member: authz.Member, body: AddMember) -> Member:
    """Add a user to the workspace.

    For owners and admins. Only an owner makes another.
    """
    return member_view(await workspaces.add_member(im.store, member, body.user_id, body.role))


@operations.add("GET", W + "/members")
async def list_members(im: Services, member: authz.Member, query: PageQuery) -> MemberPage:
    """List the workspace's members.

    Not for guests.
    """
    return await workspaces.list_members(im.store, member, query)


@operations.add("GET", MEMBER)
async def get_member(im: Services, member: authz.Member, member_id: str) -> Member:
    """One member, even a removed one: old messages still name them."""
    return member_view(await workspaces.find_member(im.store.q, member.workspace_id, member_id))


@operations.add("PATCH", MEMBER)
async def change_member(
    im: Services, member: authz.Member, member_id: str, body: ChangeMember
) -> Member:
    """Change a member's role."""
    return member_view(await workspaces.change_role(im.store, member, member_id, body.role))


@operations.add("DELETE", MEMBER)
async def remove_member(im: Services, member: authz.Member, member_id: str) -> Member:
    """Remove a member, or leave."""
    return member_view(await workspaces.remove_member(im.store, member, member_id))
