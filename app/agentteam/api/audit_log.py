from fastapi import APIRouter

from agentteam.accounts import audit_log
from agentteam.api.routing import API, AnyToken, MsgspecRoute, Operator, W
from agentteam.im import audit, authz
from agentteam.im.commit.store import Store
from agentteam.im.identity import OPERATOR, Identity
from agentteam.im.workspaces import find_user, find_workspace
from agentteam.wire.administration import AuditPage
from agentteam.wire.requests import PageQuery

router = APIRouter(route_class=MsgspecRoute, tags=["Audit log"])


@router.get(W + "/audit-log")
async def get_audit_log(
    store: Store, identity: Identity, principal: AnyToken, workspace_id: str, query: PageQuery
) -> AuditPage:
    """A workspace's audit log, newest first.

    For its owners and admins, and the operator.
    """
    if principal.owner_id == OPERATOR:
        await find_workspace(store.q, workspace_id)
    else:
        authz.require_admin(await identity.member(principal, workspace_id), "read the audit log")
    return await audit_log.of_workspace(store.q, workspace_id, query)


@router.get(API + "/audit-log")
async def get_accounts_audit_log(store: Store, _: Operator, query: PageQuery) -> AuditPage:
    """The audit log of accounts and their tokens, which belong to no workspace."""
    return await audit_log.of_workspace(store.q, audit.NO_WORKSPACE, query)


@router.get(API + "/users/{userId}/audit-log")
async def get_user_audit_log(
    store: Store, _: Operator, user_id: str, query: PageQuery
) -> AuditPage:
    """What a user did and what was done to them, in every workspace."""
    page = await audit_log.of_user(store.q, user_id, query)
    if not page.entries:  # An erased user is still in the log.
        await find_user(store.q, user_id)
    return page
