"""The channels that a workspace's new people join. `landing.py` puts them there."""

from collections.abc import Collection

from agentteam.errors import BadRequest
from agentteam.im import audit, authz
from agentteam.im.commit.store import Store
from agentteam.storage import AsyncQuerier, rows


def is_open_to_all(scope: rows.Scope) -> bool:
    return scope.visibility == "public" and not scope.archived


async def default_ids(q: AsyncQuerier, workspace_id: str) -> list[str]:
    return (await q.default_channels_get(workspace_id=workspace_id) or "").split()


async def list_defaults(store: Store, member: authz.Member) -> list[str]:
    """Without those that have since been archived or made private."""
    authz.require_admin(member, "see the default channels")
    found = await store.accesses_of(member.id, await default_ids(store.q, member.workspace_id))
    return sorted(scope_id for scope_id, access in found.items() if is_open_to_all(access.scope))


async def require_channels(
    store: Store, member: authz.Member, scope_ids: Collection[str]
) -> list[rows.Scope]:
    """Channels that the member can see, and that can be joined."""
    found = await store.accesses_of(member.id, scope_ids)
    accesses = [authz.require_visible(member, found.get(scope_id)) for scope_id in scope_ids]
    for access in accesses:
        if access.scope.type != "channel":
            raise BadRequest(f"`scopeIds` takes channels, and not a {access.scope.type}")
        authz.require_unarchived(access)
    return [access.scope for access in accesses]


async def set_defaults(store: Store, member: authz.Member, scope_ids: list[str]) -> None:
    authz.require_admin(member, "set the default channels")
    if not all(map(is_open_to_all, await require_channels(store, member, scope_ids))):
        raise BadRequest("a default channel must be public; an invitation can name a private one")

    async def save(q: AsyncQuerier) -> None:
        workspace_id = member.workspace_id
        await q.default_channels_save(workspace_id=workspace_id, scope_ids=" ".join(scope_ids))
        await audit.record(
            q, member, "workspace.changed", workspace_id, default_scope_ids=scope_ids
        )

    await store.db.transact(save)
