"""Reading the audit log, newest first. `im/audit.py` writes it."""

from collections.abc import Sequence

import msgspec

from agentteam.clock import moment
from agentteam.im.audit import NO_WORKSPACE
from agentteam.im.paging import position_after, split_page
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire.administration import AuditEntry, AuditPage
from agentteam.wire.requests import MAX_SEQ, PageQuery


async def of_workspace(q: AsyncQuerier, workspace_id: str, query: PageQuery) -> AuditPage:
    at, entry_id = _position(query.cursor)
    found = await q.audit_list_by_workspace(
        workspace_id=workspace_id, before_at=at, before_id=entry_id, limit=query.limit + 1
    )
    return await _page(q, found, query.limit, workspace_id)


async def of_user(q: AsyncQuerier, user_id: str, query: PageQuery) -> AuditPage:
    """What they did and what was done to them, in any workspace."""
    (at, entry_id), limit = _position(query.cursor), query.limit + 1
    to_them = await q.audit_list_by_user(
        user_id=user_id, before_at=at, before_id=entry_id, limit=limit
    )
    by_them = await q.audit_list_by_actor(
        actor_user_id=user_id, before_at=at, before_id=entry_id, limit=limit
    )
    both = {(row.created_at, row.id): row for row in (*to_them, *by_them)}
    return await _page(q, [both[key] for key in sorted(both, reverse=True)], query.limit)


def _position(cursor: str | None) -> tuple[int, str]:
    return position_after(cursor) if cursor else (MAX_SEQ, "")


async def _page(
    q: AsyncQuerier, found: Sequence[rows.AuditEntry], limit: int, workspace_id: str = NO_WORKSPACE
) -> AuditPage:
    """A workspace's log names its members, so it does not follow a person who has left."""
    page, cursor = split_page(found, limit, lambda row: f"{row.created_at}.{row.id}")
    named: Sequence[rows.User | rows.WorkspaceMember]
    if workspace_id:
        ids = {id_ for r in page for id_ in (r.actor_id, r.subject_id) if id_.startswith("mem_")}
        named = await q.member_list(ids=ids, workspace_id=workspace_id)
    else:
        ids = {id_ for r in page for id_ in (r.actor_user_id, r.user_id) if id_}
        named = await q.user_list(ids=ids)
    return AuditPage([_view(row) for row in page], {row.id: row.name for row in named}, cursor)


def _view(row: rows.AuditEntry) -> AuditEntry:
    return AuditEntry(
        entry_id=row.id,
        created_at=moment(row.created_at),
        action=row.action,
        workspace_id=row.workspace_id or None,
        actor_id=row.actor_id,
        actor_user_id=row.actor_user_id,
        by_operator=row.by_operator,
        token_id=row.token_id,
        subject_id=row.subject_id,
        user_id=row.user_id,
        details=msgspec.json.decode(row.details),
    )
