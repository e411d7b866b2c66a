"""Erasing a workspace.

The request ends everyone's access. The job then waits for what was under way to finish, and only
then deletes. Most rows are found by a machine, a member or a scope, so each of those goes after
the rows that it leads to.
"""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from time import monotonic
from typing import Literal, TypeVar

from agentteam.clock import now_ms
from agentteam.cluster.messages import AccessRevoked
from agentteam.erasure import jobs
from agentteam.erasure.runner import Job, NotYet, Stage
from agentteam.erasure.scopes import (
    COUNT_PAGE,
    PURGE_SECONDS,
    ROWS_AT_ONCE,
    Delete,
    Leftovers,
    Tally,
    audit_entries_after,
    count_messages,
    delete_in_turn,
    end_scope,
    erase_threads,
    invitations_after,
    purge,
    require_no_older_server,
)
from agentteam.errors import NotFound
from agentteam.im import audit, authz, workspaces
from agentteam.im.authz.callers import Principal
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.store import Store, mutate
from agentteam.im.purging.purger import Purger
from agentteam.storage import AsyncQuerier
from agentteam.wire.erasure import ErasurePreview

PAGE = 50
"""Machines, members or scopes, each with the rows under it."""
LIST_PAGE = 500
MEMBERS_AT_ONCE = 1_000
MACHINES_AT_ONCE = 200
MAX_COUNTED = 5_000
POLL_SECONDS = 1.0

T = TypeVar("T")
Visibility = Literal["public", "private"]
VISIBILITIES: tuple[Visibility, ...] = ("public", "private")


async def preview(store: Store, actor: audit.Actor, workspace_id: str) -> ErasurePreview:
    """An actor who is no member is the operator."""
    q = store.q
    if not isinstance(actor, Principal):
        authz.require_may_erase_workspace(actor)
    workspace, tally = await workspaces.find_workspace(q, workspace_id), Tally(q, workspace_id)
    kinds = [
        scope.type
        for visibility in VISIBILITIES
        for scope in await tally.add_pages(partial(_scope_ids, q, workspace_id, visibility))
    ]
    members = await q.member_list_ids(
        state="active", workspace_id=workspace_id, after_id="", limit=MAX_COUNTED + 1
    )
    counts = {
        **tally.counts,
        "channels": kinds.count("channel"),
        "directConversations": kinds.count("dm"),
        "members": min(MAX_COUNTED, len(members)),
    }
    is_partial = tally.is_partial or len(members) > MAX_COUNTED
    return ErasurePreview(workspace_id, workspace.name, counts, is_partial)


async def _scope_ids(
    q: AsyncQuerier, workspace_id: str, visibility: Visibility, after: str, limit: int = COUNT_PAGE
) -> list[str]:
    return await q.scope_list_in_workspace(
        workspace_id=workspace_id, visibility=visibility, after_id=after, limit=limit
    )


async def start(store: Store, actor: audit.Actor, principal: Principal, workspace_id: str) -> None:
    """Deletes the workspace's row, and with the same commit shuts out a first batch of members and
    machines, which is usually all. If the request stops before the rest, the job does them."""

    if not isinstance(actor, Principal):
        authz.require_may_erase_workspace(actor)

    async def begin(q: AsyncQuerier) -> tuple[bool, str | None]:
        if not await workspaces.delete_row(q, workspace_id):
            raise NotFound("workspace")
        if not isinstance(actor, Principal):  # Read again: a change of role takes the same lock.
            owner = await workspaces.find_member(q, workspace_id, actor.id)
            if owner.state != "active":
                raise NotFound("workspace")
            authz.require_may_erase_workspace(owner)
        await require_no_older_server(q)
        await q.erase_import(workspace_id=workspace_id)  # One that is running stops here.
        await jobs.start(
            q, "workspace", workspace_id, requested_by=principal.owner_id, workspace_id=workspace_id
        )
        await audit.record(q, principal, "workspace.erased", workspace_id)
        removed = await _remove_members(workspace_id, q)
        return removed == MEMBERS_AT_ONCE, await _shut_out_machines(workspace_id, "", q)

    transact = partial(store.db.transact, idempotent=True)
    has_members, after = await store.db.transact(begin, idempotent=True)
    try:
        while has_members:
            has_members = await transact(partial(_remove_members, workspace_id)) == MEMBERS_AT_ONCE
        while after:
            after = await transact(partial(_shut_out_machines, workspace_id, after))
    finally:
        store.hints.publish(AccessRevoked(workspace_id))


async def _remove_members(workspace_id: str, q: AsyncQuerier) -> int:
    """A batch of them. Those who are leaving have no access anyway."""
    ids = await q.member_list_ids(
        state="active", workspace_id=workspace_id, after_id="", limit=MEMBERS_AT_ONCE
    )
    await q.member_remove_many(ids=ids, workspace_id=workspace_id)
    return len(ids)


async def _shut_out_machines(workspace_id: str, after: str, q: AsyncQuerier) -> str | None:
    machines = await q.machine_list(
        workspace_id=workspace_id, after_id=after, limit=MACHINES_AT_ONCE
    )
    ids = [machine.id for machine in machines]
    await _delete_tokens(ids, q)
    await q.erase_endpoints(machine_ids=ids)
    return ids[-1] if len(ids) == MACHINES_AT_ONCE else None


async def _delete_tokens(owner_ids: Sequence[str], q: AsyncQuerier) -> int:
    """A machine, an agent or a service account has one."""
    ids = await q.token_list_by_owners(owner_ids=owner_ids, limit=ROWS_AT_ONCE)
    return await q.token_delete_many(ids=ids)


class WorkspaceStages:
    def __init__(
        self, store: Store, purger: Purger, leftovers: Leftovers, settle_seconds: float
    ) -> None:
        self._store, self._q, self._purger, self._leftovers = store, store.q, purger, leftovers
        self._settle_ms = int(settle_seconds * 1000)

    def stages(self) -> list[Stage]:
        return [
            Stage("access", self._end_access),
            Stage("requests under way", self._settle),
            Stage("settings", self._delete_settings),
            Stage("counting", partial(self._with_scopes, self._count)),
            Stage("threads", partial(self._with_scopes, self._erase_threads)),
            Stage("messages", partial(self._with_scopes, self._purge)),
            Stage("machines", self._delete_machines),
            Stage("leaving members", partial(self._delete_members, "leaving")),
            Stage("members", partial(self._delete_members, "removed")),
            Stage("files and index", partial(self._with_scopes, self._delete_scopes)),
            Stage("invitations", self._delete_invitations),
            Stage("creations", self._delete_creations),
            Stage("e-mail domains", self._delete_domain_joins),
            Stage("audit log", self._delete_audit_log),
        ]

    async def _transact(self, work: Callable[[AsyncQuerier], Awaitable[T]]) -> T:
        return await self._store.db.transact(work, idempotent=True)

    async def _remove_late_members(self, workspace_id: str) -> bool:
        removed = await self._transact(partial(_remove_members, workspace_id))
        if removed:
            self._store.hints.publish(AccessRevoked(workspace_id))
        return removed > 0

    async def _end_access(self, job: Job) -> str | None:
        if await self._remove_late_members(job.workspace_id):
            return job.after
        return await self._transact(partial(_shut_out_machines, job.workspace_id, job.after))

    async def _settle(self, job: Job) -> str | None:
        """A request that was admitted before the erasure may still write, and so may a socket that
        has yet to close. One may even add a member, and then the wait starts again. The place is
        the time at which the last member was seen."""
        if await self._remove_late_members(job.workspace_id) or not job.after:
            return str(now_ms())
        if (left_ms := int(job.after) + self._settle_ms - now_ms()) > 0:
            raise NotYet(min(POLL_SECONDS, left_ms / 1000))
        return None

    async def _with_scopes(
        self, work: Callable[[Job, list[str]], Awaitable[int]], job: Job
    ) -> str | None:
        """Public scopes first, since ending one makes it private. `work` takes a page of ids, and
        says with how many of the first it has finished."""
        visibility: Visibility = "private" if job.after.startswith("private") else "public"
        after = job.after.partition(" ")[2]
        ids = await _scope_ids(self._q, job.workspace_id, visibility, after, PAGE)
        done = await work(job, ids) if ids else 0
        if done < len(ids) or len(ids) == PAGE:
            return f"{visibility} {ids[done - 1] if done else after}"
        return "private " if visibility == "public" else None

    async def _count(self, job: Job, ids: list[str]) -> int:
        for scope in await count_messages(self._q, job, ids):
            job.counts["channels"] += scope.type == "channel" and not scope.erased_pos
        return len(ids)

    async def _erase_threads(self, job: Job, ids: list[str]) -> int:
        found = await self._q.scope_list_sizes(ids=ids, workspace_id=job.workspace_id)
        threads = [scope.id for scope in found if scope.type == "thread"]
        return len(ids) if await erase_threads(self._store, self._purger, threads) else 0

    async def _purge(self, job: Job, ids: list[str]) -> int:
        found = await self._q.scope_list_sizes(ids=ids, workspace_id=job.workspace_id)
        ends_at = monotonic() + PURGE_SECONDS
        for home_id in sorted(scope.id for scope in found if scope.type != "thread"):
            await mutate(self._store, partial(_end, home_id), home_id)
            if not await purge(self._purger, home_id):
                return ids.index(home_id)
            if monotonic() > ends_at:
                return ids.index(home_id) + 1
        return len(ids)

    async def _delete_machines(self, job: Job) -> str | None:
        workspace_id, limit = job.workspace_id, ROWS_AT_ONCE
        page = await self._q.machine_list(workspace_id=workspace_id, after_id=job.after, limit=PAGE)
        ids = [machine.id for machine in page]
        deletes: list[Delete] = [
            partial(_delete_tokens, ids),
            lambda q: q.erase_endpoints(machine_ids=ids),
            lambda q: q.erase_daemons(machine_ids=ids),
            lambda q: q.erase_machine_agents(machine_ids=ids, limit=limit),
            lambda q: q.erase_outboxes(machine_ids=ids, limit=limit),
            lambda q: q.erase_machines(ids=ids, workspace_id=workspace_id),
        ]
        return await self._delete_page(job, "machines", ids, deletes)

    async def _delete_members(self, state: Literal["leaving", "removed"], job: Job) -> str | None:
        """A sweep writes a marker only with a membership, and a compaction only under its head. So
        each of those goes before what could otherwise come back."""
        workspace_id, limit = job.workspace_id, ROWS_AT_ONCE
        ids = await self._q.member_list_ids(
            state=state, workspace_id=workspace_id, after_id=job.after, limit=PAGE
        )
        deletes: list[Delete] = [
            partial(_delete_tokens, ids),
            lambda q: q.erase_imported_people(member_ids=ids),
            lambda q: q.erase_pending_joins(member_ids=ids, limit=limit),
            lambda q: q.erase_memberships(member_ids=ids, limit=limit),
            lambda q: q.erase_notification_settings(member_ids=ids, limit=limit),
            lambda q: q.erase_markers(member_ids=ids, limit=limit),
            lambda q: q.erase_stream_heads(member_ids=ids),
            lambda q: q.erase_stream_positions(member_ids=ids, limit=limit),
            lambda q: q.erase_conversations(member_ids=ids, limit=limit),
            lambda q: q.erase_stream_rows(member_ids=ids, limit=limit),
            lambda q: q.erase_checkpoints(member_ids=ids, limit=limit),
            lambda q: q.erase_sync_cursors(member_ids=ids, limit=limit),
            lambda q: q.erase_members(ids=ids, workspace_id=workspace_id),
        ]
        return await self._delete_page(job, "members", ids, deletes)

    async def _delete_page(
        self, job: Job, kind: str, ids: list[str], deletes: list[Delete]
    ) -> str | None:
        if ids and not await delete_in_turn(self._store.db, deletes, ROWS_AT_ONCE):
            return job.after
        job.counts[kind] += len(ids)
        return ids[-1] if len(ids) == PAGE else None

    async def _delete_scopes(self, job: Job, ids: list[str]) -> int:
        workspace_id, limit = job.workspace_id, ROWS_AT_ONCE

        async def delete_webhooks(q: AsyncQuerier) -> int:
            found = await q.webhook_list_in_scopes(scope_ids=ids, limit=limit)
            return await q.erase_webhooks(ids=found, workspace_id=workspace_id)

        deletes: list[Delete] = [
            delete_webhooks,
            lambda q: q.erase_scope_agents(scope_ids=ids, limit=limit),
            lambda q: q.erase_activities(scope_ids=ids, limit=limit),
            lambda q: q.erase_scopes(ids=ids, workspace_id=workspace_id),
        ]
        is_done = await self._leftovers.delete(job, ids) and await delete_in_turn(
            self._store.db, deletes, limit
        )
        return len(ids) if is_done else 0

    async def _delete_invitations(self, job: Job) -> str | None:
        workspace_id = job.workspace_id
        page = await invitations_after(self._q, job, LIST_PAGE)
        ids = [row.id for row in page]
        await self._transact(lambda q: q.erase_invitations(ids=ids, workspace_id=workspace_id))
        return f"{page[-1].expires_at} {page[-1].id}" if len(page) == LIST_PAGE else None

    async def _delete_creations(self, job: Job) -> str | None:
        workspace_id = job.workspace_id
        ids = await self._q.creation_list_in_workspace(
            workspace_id=workspace_id, after_id=job.after, limit=LIST_PAGE
        )
        await self._transact(lambda q: q.erase_creations(ids=ids, workspace_id=workspace_id))
        return ids[-1] if len(ids) == LIST_PAGE else None

    async def _delete_domain_joins(self, job: Job) -> str | None:
        workspace_id = job.workspace_id
        ids = await self._q.domain_join_list_in_workspace(
            workspace_id=workspace_id, after_user_id=job.after, limit=LIST_PAGE
        )
        await self._transact(
            lambda q: q.erase_domain_joins(user_ids=ids, workspace_id=workspace_id)
        )
        return ids[-1] if len(ids) == LIST_PAGE else None

    async def _delete_audit_log(self, job: Job) -> str | None:
        """Only the log still names the invitations that have ended, whose requests are stored."""
        page = await audit_entries_after(self._q, job, LIST_PAGE)

        async def delete(q: AsyncQuerier) -> None:
            made = {entry.subject_id for entry in page if entry.action in audit.CREATIONS}
            await q.client_request_delete(ids=made)
            await q.erase_audit_entries(
                ids=[entry.id for entry in page], workspace_id=job.workspace_id
            )

        await self._transact(delete)
        return f"{page[-1].created_at} {page[-1].id}" if len(page) == LIST_PAGE else None

    async def _delete_settings(self, job: Job) -> str | None:
        workspace_id, limit = job.workspace_id, ROWS_AT_ONCE
        deletes: list[Delete] = [
            lambda q: q.erase_default_channels(workspace_id=workspace_id),
            lambda q: q.erase_retention_policies(workspace_id=workspace_id, limit=limit),
        ]
        return None if await delete_in_turn(self._store.db, deletes, limit) else ""


async def _end(home_id: str, mutation: Mutation) -> None:
    """It also takes over from the job of a channel that was being erased."""
    await mutation.lock([home_id])
    for scope in mutation.locked.values():
        end_scope(mutation, scope)
    await mutation.q.erasure_delete(id=home_id)
