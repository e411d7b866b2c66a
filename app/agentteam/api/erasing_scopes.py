from fastapi import APIRouter

from agentteam.api.routing import AnyToken, MsgspecRoute, W
from agentteam.api.scopes import SCOPE
from agentteam.erasure import channel, jobs, workspace
from agentteam.erasure.runner import Eraser
from agentteam.errors import NotFound
from agentteam.im import audit
from agentteam.im.commit.store import Store
from agentteam.im.identity import OPERATOR, Identity, Principal
from agentteam.wire.erasure import Erasure, ErasurePreview

router = APIRouter(route_class=MsgspecRoute, tags=["Erasure"])


async def _actor(identity: Identity, principal: Principal, workspace_id: str) -> audit.Actor:
    if principal.owner_id == OPERATOR:
        return principal
    return await identity.member(principal, workspace_id)


@router.get(SCOPE + "/erasure-preview")
async def preview_channel_erasure(
    store: Store, identity: Identity, principal: AnyToken, workspace_id: str, scope_id: str
) -> ErasurePreview:
    """How much the erasure of a channel would delete.

    For owners and admins who can see it, and the operator.
    """
    actor = await _actor(identity, principal, workspace_id)
    return await channel.preview(store, actor, workspace_id, scope_id)


@router.delete(SCOPE, status_code=202)
async def erase_channel(
    store: Store,
    identity: Identity,
    eraser: Eraser,
    principal: AnyToken,
    workspace_id: str,
    scope_id: str,
) -> Erasure:
    """Erase a channel, with its threads and files, for good.

    For owners and admins who can see it, and the operator. A repeat is answered with the progress.
    """
    try:
        actor = await _actor(identity, principal, workspace_id)
        await channel.start(store, actor, principal.owner_id, workspace_id, scope_id)
    except NotFound:
        if not await jobs.is_repeat(store.q, "channel", workspace_id, scope_id, principal.owner_id):
            raise
    eraser.wake()
    return await jobs.describe(store.q, scope_id)


@router.get(W + "/erasure-preview")
async def preview_workspace_erasure(
    store: Store, identity: Identity, principal: AnyToken, workspace_id: str
) -> ErasurePreview:
    """How much the erasure of the workspace would delete.

    For its owners, and the operator.
    """
    actor = await _actor(identity, principal, workspace_id)
    return await workspace.preview(store, actor, workspace_id)


@router.delete(W, status_code=202)
async def erase_workspace(
    store: Store, identity: Identity, eraser: Eraser, principal: AnyToken, workspace_id: str
) -> Erasure:
    """Erase the workspace and everything in it, for good. Its users stay.

    For its owners, and the operator. A repeat is answered with the progress.
    """
    try:
        actor = await _actor(identity, principal, workspace_id)
        await workspace.start(store, actor, principal, workspace_id)
    except NotFound:
        asker_id = principal.owner_id
        if not await jobs.is_repeat(store.q, "workspace", workspace_id, workspace_id, asker_id):
            raise
    eraser.wake()
    return await jobs.describe(store.q, workspace_id)
