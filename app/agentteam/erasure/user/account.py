"""What is stored under a user's id, outside any workspace."""

from contextlib import suppress
from functools import partial

import msgspec

from agentteam.accounts import users
from agentteam.accounts.pictures import Pictures
from agentteam.clock import now_ms
from agentteam.erasure.runner import Job, NotYet
from agentteam.erasure.user.members import ERASER, PAGE, audit_page, is_user
from agentteam.errors import Unavailable
from agentteam.im.commit.store import Store
from agentteam.storage import MAX_SERVERS, AsyncQuerier, rows

SETTLE_MS = 6_000
"""By then every server refuses the user, has closed their sockets and has saved their last acks."""
RETRY_SECONDS = 5.0
PERSONAL_DETAILS = {"name", "domain"}
"""In an entry about a user: what they called a token, and their e-mail address's domain."""


async def delete_account(store: Store, job: Job) -> str | None:
    """Whatever adds to an account locks the user's row first, so nothing comes after this."""
    user_id = job.subject_id

    async def delete(q: AsyncQuerier) -> bool:
        user = await q.user_lock(id=user_id)
        if await q.domain_join_delete_of_user(user_id=user_id, limit=PAGE) == PAGE:
            return False
        await q.password_delete(user_id=user_id)
        if user and user.picture_id:
            await q.stray_picture_insert(id=user.picture_id, created_at=0)
        await q.user_delete(id=user_id)
        return True

    if not is_user(user_id):
        return None
    await users.end_access(store, ERASER, user_id)  # The request may have been cut off before it.
    return None if await store.db.transact(delete, idempotent=True) else ""


async def wait_for_other_servers(store: Store, job: Job) -> None:
    """One that has missed the hint goes by what it remembers of the user for a few seconds."""
    servers = await store.q.server_list(limit=MAX_SERVERS)
    left_ms = job.created_at + SETTLE_MS - now_ms()
    if left_ms > 0 and sum(not row.stopped for row in servers) > 1:
        raise NotYet(min(left_ms, SETTLE_MS) / 1000)


async def disown_creations(store: Store, job: Job) -> str | None:
    """Their invitations end. The rest belongs to its workspace, and goes on working."""

    async def disown(row: rows.Creation, q: AsyncQuerier) -> bool:
        invitation = await q.invitation_lock(id=row.id, workspace_id=row.workspace_id)
        author = invitation and await q.member_get(
            id=invitation.created_by, workspace_id=row.workspace_id
        )
        if author and author.kind == "human":  # Or else a program of theirs made it.
            await q.invitation_delete(id=row.id, workspace_id=row.workspace_id)
            await q.creation_delete(id=row.id, workspace_id=row.workspace_id)
            return True
        await q.creation_disown(id=row.id, workspace_id=row.workspace_id)
        return False

    page = await store.q.creation_list_by_creator(
        creator_user_id=job.subject_id, after_id=job.after, limit=PAGE
    )
    for row in page:
        job.counts["invitations"] += await store.db.transact(partial(disown, row), idempotent=True)
    return page[-1].id if len(page) == PAGE else None


async def scrub_audit_log(store: Store, job: Job) -> str | None:
    """The entries stay, with ids that lead to nobody."""
    page, next_page = await audit_page(store.q, job.subject_id, job.after)
    for entry in page:
        details = msgspec.json.decode(entry.details)
        if details.keys() & PERSONAL_DETAILS:
            kept = {key: value for key, value in details.items() if key not in PERSONAL_DETAILS}
            await store.q.audit_replace_details(
                details=msgspec.json.encode(kept).decode(),
                id=entry.id,
                workspace_id=entry.workspace_id,
            )
    return next_page


async def free_picture(pictures: Pictures, _: Job) -> None:
    """It waits while a backup copies the file store, or that is away."""
    with suppress(Unavailable):
        if await pictures.sweep():
            return
    raise NotYet(RETRY_SECONDS)
