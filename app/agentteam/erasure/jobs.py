"""The table of erasures: starting one, and reading its progress."""

import msgspec

from agentteam.clock import moment, now_ms
from agentteam.errors import Conflict, NotFound
from agentteam.im import audit
from agentteam.im.authz.callers import OPERATOR, Principal
from agentteam.im.commit.store import Store
from agentteam.im.paging import key_after, split_page
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire.erasure import Erasure, ErasureKind, ErasurePage
from agentteam.wire.requests import PageQuery

decode_counts = msgspec.json.Decoder(dict[str, int]).decode


async def start(
    q: AsyncQuerier,
    kind: ErasureKind,
    subject_id: str,
    *,
    requested_by: str,
    workspace_id: str = "",
) -> bool:
    """Call it in the transaction that ends access. Returns False if the subject has a job."""
    inserted = await q.erasure_insert(
        id=subject_id,
        kind=kind,
        workspace_id=workspace_id,
        requested_by=requested_by,
        created_at=now_ms(),
    )
    return inserted > 0


def view(row: rows.Erasure) -> Erasure:
    return Erasure(
        subject_id=row.id,
        kind=row.kind,
        workspace_id=row.workspace_id or None,
        state="done" if row.finished_at else "running",
        stage=row.stage or None,
        counts=decode_counts(row.counts),
        created_at=moment(row.created_at),
        finished_at=moment(row.finished_at) if row.finished_at else None,
    )


async def describe(q: AsyncQuerier, subject_id: str, asker_id: str = OPERATOR) -> Erasure:
    """For the operator, and for whoever asked for it."""
    row = await q.erasure_get(id=subject_id)
    if row is None or asker_id not in (OPERATOR, row.requested_by):
        raise NotFound("erasure")
    return view(row)


async def is_repeat(
    q: AsyncQuerier, kind: ErasureKind, workspace_id: str, subject_id: str, asker_id: str
) -> bool:
    """Whether the subject was not found because this caller has had it erased."""
    row = await q.erasure_get(id=subject_id)
    return (
        row is not None
        and (row.kind, row.workspace_id) == (kind, workspace_id)
        and asker_id in (OPERATOR, row.requested_by)
    )


async def is_erased(q: AsyncQuerier, subject_id: str, user_id: str) -> bool:
    """Nothing is left to say who was in an erased workspace, so knowing its id is enough."""
    row = await q.erasure_get(id=subject_id)
    if row is None or row.kind != "channel":
        return row is not None and row.kind == "workspace"
    return await q.member_get_by_user(user_id=user_id, workspace_id=row.workspace_id) is not None


async def list_all(q: AsyncQuerier, query: PageQuery) -> ErasurePage:
    found = await q.erasure_list(after_id=key_after(query.cursor), limit=query.limit + 1)
    page, cursor = split_page(found, query.limit, lambda row: row.id)
    return ErasurePage([view(row) for row in page], cursor)


async def forget(store: Store, operator: Principal, subject_id: str) -> None:
    """Drop the record of a finished erasure, which keeps its id from being used again."""

    async def drop(q: AsyncQuerier) -> None:
        erasure = await describe(q, subject_id)
        if not await q.erasure_delete_finished(id=subject_id):
            raise Conflict("the erasure has not finished", "erasure_running")
        user_id = subject_id if erasure.kind == "user" else None
        await audit.record(q, operator, "erasure.forgotten", subject_id, user_id=user_id)

    await store.db.transact(drop)
