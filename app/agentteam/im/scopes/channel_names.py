"""Keeps two public channels of a workspace from taking one name.

`channel_names` lists the channels that may have a name, and their own rows decide. So giving a name
up writes nothing, and channels that already shared one keep it.
"""

from collections.abc import Iterable

from agentteam.backfills import is_finished
from agentteam.batching import chunks
from agentteam.errors import Conflict
from agentteam.ids import derived_id
from agentteam.im.commit.store import Store
from agentteam.names import name_key
from agentteam.storage import AsyncQuerier, LockBusy, rows

BACKFILL = "channel_names"
PAGE = 500
LOCK_ROW = ""
"""In place of a scope id."""

Named = rows.Scope | rows.ScopeListNamesRow


def name_id_of(workspace_id: str, name: str) -> str:
    return derived_id("nam", workspace_id, name_key(name))


def public_name_id(scope: Named) -> str | None:
    is_named = scope.visibility == "public" and scope.name is not None
    return name_id_of(scope.workspace_id, scope.name or "") if is_named else None


async def claim_name(store: Store, q: AsyncQuerier, name_id: str, scope_id: str) -> None:
    """Within the transaction that gives the scope this name. Call `list_workspace` before it."""
    stale: list[str] = []
    if await _lock(q, name_id):
        page = [LOCK_ROW]
        while page := await q.channel_name_list_scopes(
            name_id=name_id, after_scope_id=page[-1], limit=PAGE
        ):
            others = await store.scopes.read(q, set(page) - {scope_id})
            if any(public_name_id(other) == name_id for other in others.values()):
                raise Conflict(
                    "another public channel has this name, whatever its case; "
                    "it may be an archived one",
                    "name_taken",
                )
            stale += others
    for scope_ids in chunks(stale):
        await q.channel_name_delete(name_id=name_id, scope_ids=scope_ids)
    await q.channel_name_save([rows.ChannelName(name_id, scope_id)])


async def forget_name(entry: rows.ChannelName, q: AsyncQuerier) -> None:
    """For an erased channel. The name's own row goes with its last entry: its id is a hash that
    would confirm a guess."""
    name_id = entry.name_id
    await q.channel_name_lock(name_id=name_id)
    listed = await q.channel_name_list_scopes(name_id=name_id, after_scope_id=LOCK_ROW, limit=2)
    is_last = set(listed) <= {entry.scope_id}
    await q.channel_name_delete(
        name_id=name_id, scope_ids=[entry.scope_id, *([LOCK_ROW] if is_last else [])]
    )


async def _lock(q: AsyncQuerier, name_id: str) -> bool:
    """Returns whether the name has been used before."""
    if await q.channel_name_lock(name_id=name_id) is not None:
        return True
    if await q.channel_name_save([rows.ChannelName(name_id, LOCK_ROW)]):
        return False
    raise LockBusy  # Start again: to this transaction on TiDB, the row stays absent.


async def list_workspace(store: Store, workspace_id: str) -> None:
    """Until the backfill has finished, list the names of one workspace when they are needed."""
    if await is_finished(store.q, BACKFILL):
        return
    page = [""]
    while page := await store.q.scope_list_public(
        workspace_id=workspace_id, after_id=page[-1], limit=PAGE
    ):
        await _list(store.q, (await store.scopes.read(store.q, page)).values())


async def backfill_names(q: AsyncQuerier, after: str) -> str | None:
    scopes = await q.scope_list_names(after_id=after, limit=PAGE)
    await _list(q, scopes)
    return scopes[-1].id if len(scopes) == PAGE else None


async def _list(q: AsyncQuerier, scopes: Iterable[Named]) -> None:
    entries = {
        (name_id, scope_id)
        for scope in scopes
        if (name_id := public_name_id(scope))
        for scope_id in (LOCK_ROW, scope.id)
    }
    await q.channel_name_save([rows.ChannelName(*entry) for entry in sorted(entries)])
