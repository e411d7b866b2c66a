"""The person in each workspace. Their member's row stays, without its name, so that the deleted
messages and others' mentions still point at something."""

from collections.abc import Awaitable, Callable
from functools import partial

from agentteam.cluster.messages import AccessRevoked, RoleChanged
from agentteam.erasure.runner import Job
from agentteam.erasure.scopes import Delete, delete_in_turn
from agentteam.im import authz, workspaces
from agentteam.im.authz.callers import OPERATOR, Principal
from agentteam.im.commit.store import Store
from agentteam.im.scopes.manage import leave_scopes
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire.requests import MAX_SEQ

ERASED_NAME = "Erased user"
ERASER = Principal(OPERATOR, None)
WORKSPACES_AT_ONCE = 20
PAGE = 100

MemberBatch = Callable[[Store, Job, authz.Member, str], Awaitable[str | None]]
"""A stage's batch for one member, from a place of its own."""


def is_user(subject_id: str) -> bool:
    return subject_id.startswith("usr_")


async def audit_page(
    q: AsyncQuerier, user_id: str, place: str
) -> tuple[list[rows.AuditEntry], str | None]:
    """What was done to a user, from the newest back, and the place of the next page."""
    at, _, entry_id = place.partition(".")
    page = await q.audit_list_by_user(
        user_id=user_id, before_at=int(at or MAX_SEQ), before_id=entry_id, limit=PAGE
    )
    return page, _place_of(page[-1]) if len(page) == PAGE else None


def _place_of(entry: rows.AuditEntry) -> str:
    return f"{entry.created_at}.{entry.id}"


def removals_in(page: list[rows.AuditEntry]) -> list[rows.AuditEntry]:
    """A removed member's row no longer names its user, so only the log ties the two together."""
    return [entry for entry in page if entry.action == "member.removed"]


def for_each_member(store: Store, run: MemberBatch) -> Callable[[Job], Awaitable[str | None]]:
    """Runs a batch for each member that the person has been, once all have been removed.

    Its place is that in the audit log and, while a member is under way, their ids and own place."""

    async def run_on(job: Job, workspace_id: str, member_id: str, place: str) -> str | None:
        member = await store.q.member_get(id=member_id, workspace_id=workspace_id)
        return await run(store, job, member, place) if member else None

    async def run_batch(job: Job) -> str | None:
        if not is_user(job.subject_id):
            return await run_on(job, job.workspace_id, job.subject_id, job.after)
        in_log, *under_way = job.after.split(" ", 3)
        if not under_way:
            page, next_page = await audit_page(store.q, job.subject_id, in_log)
            if not (removals := removals_in(page)):
                return next_page
            in_log = _place_of(removals[0])
            under_way = [removals[0].workspace_id, removals[0].subject_id, ""]
        place = await run_on(job, *under_way)
        return in_log if place is None else " ".join([in_log, *under_way[:2], place])

    return run_batch


async def leave_workspaces(store: Store, job: Job) -> str | None:
    """The user is deactivated, and so joins no other."""

    async def expel(member: authz.Member, q: AsyncQuerier) -> None:
        await workspaces.expel(q, ERASER, member.workspace_id, member.id)

    if not is_user(job.subject_id):
        return None
    members = await store.q.member_list_by_user(
        user_id=job.subject_id, after_workspace_id=job.after, limit=WORKSPACES_AT_ONCE
    )
    for member in members:
        await store.db.transact(partial(expel, member), idempotent=True)
        store.hints.publish(AccessRevoked(member.id))
    return members[-1].workspace_id if len(members) == WORKSPACES_AT_ONCE else None


async def rename(store: Store, job: Job, member: authz.Member, _: str) -> None:
    async def forget_name(q: AsyncQuerier) -> None:
        await q.member_set_name(name=ERASED_NAME, id=member.id, workspace_id=member.workspace_id)

    await store.db.transact(forget_name, idempotent=True)
    job.counts["memberships"] += 1


async def leave_channels(store: Store, _: Job, member: authz.Member, _place: str) -> str | None:
    """Once it has locked a scope and taken them out, no write of theirs can land there."""
    async for scope_ids in store.joined_scope_ids(member.id, workspaces.LEAVE_BATCH):
        await leave_scopes(store, member.id, scope_ids)
        return ""
    await workspaces.finish_removal(store, member)
    return None


async def tell_everyone(store: Store, _: Job, member: authz.Member, after_id: str) -> str | None:
    """Every member of the workspace gets `membership.changed`, now or on returning. It is a
    client's cue to drop what no event keeps current: names, and scopes that do not stream."""
    workspace_id = member.workspace_id
    page = await store.q.member_list_active(
        workspace_id=workspace_id, after_id=after_id, limit=PAGE
    )
    ids = [other.id for other in page]
    await store.db.transact(
        lambda q: q.member_raise_revisions(ids=ids, workspace_id=workspace_id), idempotent=True
    )
    store.hints.publish(*map(RoleChanged, ids))
    return ids[-1] if len(ids) == PAGE else None


async def forget_devices(store: Store, _: Job, member: authz.Member, _place: str) -> str | None:
    """A client's id is text of the person's choosing."""
    deletes: list[Delete] = [
        lambda q: q.erase_checkpoints(member_ids=[member.id], limit=PAGE),
        lambda q: q.erase_sync_cursors(member_ids=[member.id], limit=PAGE),
    ]
    return None if await delete_in_turn(store.db, deletes, PAGE) else ""
