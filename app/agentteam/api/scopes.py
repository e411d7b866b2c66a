from agentteam.api.operations import Operations, W, WithStatus
from agentteam.im import authz
from agentteam.im.scopes import listing, manage
from agentteam.im.views import scope_view
from agentteam.services import Services
from agentteam.wire.models import Scope
from agentteam.wire.requests import ChangeScope, CreateScope, PageQuery, ScopesQuery
from agentteam.wire.responses import MemberPage, ScopePage

operations = Operations("Scopes")
SCOPE = W + "/scopes/{scopeId}"


@operations.add("POST", W + "/scopes", statuses=(201, 200), answers=Scope, is_bulk=True)
async def create_scope(im: Services, member: authz.Member, body: CreateScope) -> WithStatus:
    """Create a channel or open a DM.

    The caller is a member. A DM of the same people already exists: 200.
    """
    access, is_new = await manage.create_scope(im.store, member, body)
    return WithStatus(201 if is_new else 200, scope_view(access))


@operations.add("GET", W + "/scopes")
async def list_scopes(im: Services, member: authz.Member, query: ScopesQuery) -> ScopePage:
    """List channels and DMs."""
    return await listing.list_scopes(im.store, member, query)


@operations.add("GET", SCOPE)
async def get_scope(im: Services, member: authz.Member, scope_id: str) -> Scope:
    """One scope."""
    return scope_view(await im.store.visible(member, scope_id))


@operations.add("PATCH", SCOPE, is_bulk=True)
async def change_scope(
    im: Services, member: authz.Member, scope_id: str, body: ChangeScope
) -> Scope:
    """Change a scope, its members, or the caller's notification setting.

    To join a public channel or follow a thread, add your own member id; to leave, remove it.
    """
    return scope_view(await manage.change_scope(im.store, member, scope_id, body))


@operations.add("GET", SCOPE + "/members")
async def list_scope_members(
    im: Services, member: authz.Member, scope_id: str, query: PageQuery
) -> MemberPage:
    """List a scope's members."""
    return await listing.list_scope_members(im.store, member, scope_id, query)
