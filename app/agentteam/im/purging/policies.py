"""How many days a workspace or a channel keeps its messages.

A channel's own setting wins over its workspace's, whether it is shorter or longer. A DM follows the
workspace, and a thread its parent.
"""

from collections.abc import Collection

from agentteam.batching import MAX_KEYS, fetch_chunked
from agentteam.clock import DAY_MS, now_ms
from agentteam.errors import BadRequest
from agentteam.im import audit, authz
from agentteam.im.commit.store import Store
from agentteam.im.paging import SealedCursors
from agentteam.im.purging.cutoffs import last_seqs_before
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire.models import Visibility
from agentteam.wire.retention import Retention, RetentionPreview, RetentionPreviewQuery

WORKSPACE = ""
"""The scope id of a workspace's own setting."""
SCOPES_PER_PAGE = 2 * MAX_KEYS
VISIBILITIES: tuple[Visibility, ...] = ("public", "private")


def cutoff(days: int) -> int:
    return now_ms() - days * DAY_MS


def home_id_of(scope: rows.Scope) -> str:
    return scope.parent_scope_id or scope.id


async def days_of(q: AsyncQuerier, workspace_id: str, scope_ids: Collection[str]) -> dict[str, int]:
    """Of those that have a setting of their own."""
    found = await fetch_chunked(
        lambda ids: q.retention_list(workspace_id=workspace_id, scope_ids=ids), scope_ids
    )
    return {row.scope_id: row.days for row in found}


async def retention_of(q: AsyncQuerier, workspace_id: str, home_id: str) -> Retention:
    days = await days_of(q, workspace_id, {WORKSPACE, home_id})
    return Retention(days.get(home_id), days.get(home_id) or days.get(WORKSPACE))


async def read_retention(store: Store, member: authz.Member, scope_id: str | None) -> Retention:
    if scope_id is None:
        return await retention_of(store.q, member.workspace_id, WORKSPACE)
    scope = (await store.visible(member, scope_id)).scope
    found = await retention_of(store.q, member.workspace_id, home_id_of(scope))
    return Retention(None, found.effective_days) if scope.parent_scope_id else found


async def _require_may_set(store: Store, member: authz.Member, scope_id: str | None) -> str:
    scope = None if scope_id is None else (await store.visible(member, scope_id)).scope
    authz.require_may_set_retention(member, of_workspace=scope is None)
    if scope is not None and scope.type != "channel":
        raise BadRequest("a DM follows its workspace's retention, and a thread its parent's")
    return scope.id if scope else WORKSPACE


async def set_retention(
    store: Store, member: authz.Member, scope_id: str | None, days: int | None
) -> Retention:
    home_id, workspace_id = await _require_may_set(store, member, scope_id), member.workspace_id

    async def save(q: AsyncQuerier) -> Retention:
        before = await days_of(q, workspace_id, {WORKSPACE, home_id})
        if days is not None:
            await q.retention_save(workspace_id=workspace_id, scope_id=home_id, days=days)
        elif home_id in before:
            await q.retention_delete(workspace_id=workspace_id, scope_id=home_id)
            for inherited in await q.retention_list(
                workspace_id=workspace_id, scope_ids=[WORKSPACE]
            ):
                await q.retention_reschedule(
                    next_at=0, workspace_id=workspace_id, scope_id=WORKSPACE, seen=inherited.due_at
                )
        if (previous := before.pop(home_id, None)) != days:
            subject_id = home_id or workspace_id
            await audit.record(
                q, member, "retention.changed", subject_id, days=days, previous_days=previous
            )
        return Retention(days, days or before.get(WORKSPACE))

    return await store.db.transact(save, idempotent=True)


async def scopes_after(
    q: AsyncQuerier, workspace_id: str, after_id: str
) -> tuple[list[rows.Scope], str | None]:
    """A page of all the workspace's scopes, threads too, and the id after which more follow."""
    ids: list[str] = []
    for visibility in VISIBILITIES:
        ids += await q.scope_list_in_workspace(
            workspace_id=workspace_id,
            visibility=visibility,
            after_id=after_id,
            limit=SCOPES_PER_PAGE,
        )
    ids = sorted(ids)[:SCOPES_PER_PAGE]
    return await q.scope_list(ids=ids), ids[-1] if len(ids) == SCOPES_PER_PAGE else None


async def following_workspace(
    q: AsyncQuerier, workspace_id: str, scopes: list[rows.Scope]
) -> list[rows.Scope]:
    own = await days_of(q, workspace_id, set(map(home_id_of, scopes)))
    return [scope for scope in scopes if home_id_of(scope) not in own]


async def preview(
    store: Store, cursors: SealedCursors[str], member: authz.Member, query: RetentionPreviewQuery
) -> RetentionPreview:
    """What a setting would purge at once, in a page of the scopes that it covers.

    Whoever could choose where a page starts could subtract two, and so count one DM's messages."""
    q, workspace_id = store.q, member.workspace_id
    home_id, days = await _require_may_set(store, member, query.scope_id), query.days
    listing = f"{member.id} {home_id}"
    after_id = cursors.open(listing, query.cursor) if query.cursor else ""
    if days is None and home_id != WORKSPACE:
        days = (await retention_of(q, workspace_id, WORKSPACE)).days
    if days is None:
        return RetentionPreview(0, None)
    if home_id == WORKSPACE:
        scopes, rest = await scopes_after(q, workspace_id, after_id)
        scopes = await following_workspace(q, workspace_id, scopes)
    else:
        ids = await q.scope_list_threads(
            parent_scope_id=home_id, after_id=after_id, limit=SCOPES_PER_PAGE
        )
        rest = ids[-1] if len(ids) == SCOPES_PER_PAGE else None
        scopes = await q.scope_list(ids=ids if after_id else [home_id, *ids])
    seqs = await last_seqs_before(q, scopes, cutoff(days))
    count = sum(seqs[scope.id] - scope.floor_seq for scope in scopes)
    return RetentionPreview(count, rest and cursors.seal(listing, rest))
