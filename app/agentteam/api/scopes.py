from typing import Annotated

from fastapi import APIRouter

from agentteam.agents.status import add_statuses
from agentteam.api.responses import JsonResponse
from agentteam.api.routing import ALSO_200, BULK, AnyMember, MsgspecRoute, W
from agentteam.im.authz import is_person
from agentteam.im.commit.store import Store
from agentteam.im.scopes import listing, manage
from agentteam.im.stream.presence import Presence
from agentteam.im.views import scope_view
from agentteam.wire.models import Scope
from agentteam.wire.requests import ChangeScope, CreateScope, PageQuery, ScopesQuery
from agentteam.wire.responses import Done, MemberPage, ScopePage

router = APIRouter(route_class=MsgspecRoute, tags=["Scopes"])
SCOPE = W + "/scopes/{scopeId}"


@router.post(W + "/scopes", status_code=201, responses=ALSO_200, response_model=Scope)
async def create_scope(
    store: Store, member: Annotated[AnyMember, BULK], body: CreateScope
) -> JsonResponse:
    """Create a channel or open a DM.

    The caller is a member. A DM of the same people exists, or a `clientRequestId` is repeated: 200.
    """
    access, is_new = await manage.create_scope(store, member, body)
    return JsonResponse(scope_view(access, is_person=is_person(member)), 201 if is_new else 200)


@router.get(W + "/scopes")
async def list_scopes(store: Store, member: AnyMember, query: ScopesQuery) -> ScopePage:
    """List channels and DMs."""
    return await listing.list_scopes(store, member, query)


@router.get(SCOPE)
async def get_scope(store: Store, member: AnyMember, scope_id: str) -> Scope:
    """One scope."""
    return scope_view(await store.visible(member, scope_id), is_person=is_person(member))


@router.patch(SCOPE)
async def change_scope(
    store: Store, member: Annotated[AnyMember, BULK], scope_id: str, body: ChangeScope
) -> Scope:
    """Change a scope, its members, or the caller's notification setting.

    To join a public channel or follow a thread, add your own member id; to leave, remove it.
    """
    access = await manage.change_scope(store, member, scope_id, body)
    return scope_view(access, is_person=is_person(member))


@router.get(SCOPE + "/members")
async def list_scope_members(
    store: Store, member: AnyMember, scope_id: str, query: PageQuery
) -> MemberPage:
    """List a scope's members."""
    page = await listing.list_scope_members(store, member, scope_id, query)
    await add_statuses(store.q, member.workspace_id, page.members)
    return page


@router.post(SCOPE + "/typing")
async def show_typing(presence: Presence, member: AnyMember, scope_id: str) -> Done:
    """Show the caller as typing for six seconds.

    The same as the stream's `typing` frame, for a caller with no socket.
    """
    await presence.show_typing(member, scope_id)
    return Done()
