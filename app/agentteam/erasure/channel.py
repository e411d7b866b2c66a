"""Erasing a channel.

The rows of the channel and its threads stay, with no name, and so do the memberships. Streams,
markers and caches point at them, and they tell a member who comes back that the channel is gone.
"""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

import msgspec

from agentteam.agents.purging import purge_machine_outbox
from agentteam.erasure import jobs
from agentteam.erasure.runner import Job, Stage
from agentteam.erasure.scopes import (
    COUNT_PAGE,
    Leftovers,
    Tally,
    audit_entries_after,
    count_messages,
    end_scope,
    erase_threads,
    invitations_after,
    purge,
    require_no_older_server,
)
from agentteam.errors import BadRequest, NotFound
from agentteam.ids import author_id_of
from agentteam.im import audit, authz
from agentteam.im.authz.callers import Principal
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.store import Store, mutate
from agentteam.im.purging.purger import Purger
from agentteam.im.purging.raising import NOBODY
from agentteam.im.scopes.roster import change_roster
from agentteam.im.workspaces import finish_removal
from agentteam.storage import AsyncQuerier, rows
from agentteam.webhooks.incoming import MAX_WEBHOOKS_PER_CHANNEL
from agentteam.wire.erasure import ErasurePreview

PAGE = 100
AUDIT_PAGE = 500
ERASED_WEBHOOK = "Erased webhook"


def _require_channel(scope: rows.Scope | None, workspace_id: str) -> rows.Scope:
    if scope is None or scope.workspace_id != workspace_id or scope.erased_pos:
        raise NotFound("scope")
    if scope.type != "channel":
        raise BadRequest(f"only a channel can be erased, and this is a {scope.type}")
    return scope


async def preview(
    store: Store, actor: audit.Actor, workspace_id: str, scope_id: str
) -> ErasurePreview:
    """An actor who is no member is the operator."""
    if isinstance(actor, Principal):
        scope = (await store.scopes.read(store.q, [scope_id])).get(scope_id)
    else:
        scope = authz.require_may_erase_channel(actor, await store.visible(actor, scope_id)).scope
    scope = _require_channel(scope, workspace_id)
    tally = Tally(store.q, workspace_id)
    await tally.add([scope_id])
    await tally.add_pages(
        lambda after: store.q.scope_list_threads(
            parent_scope_id=scope_id, after_id=after, limit=COUNT_PAGE
        )
    )
    return ErasurePreview(scope_id, scope.name or "", dict(tally.counts), tally.is_partial)


async def start(
    store: Store, actor: audit.Actor, requested_by: str, workspace_id: str, scope_id: str
) -> None:
    """Locks the channel; see `end_scope`. Its webhooks stop with the same commit."""

    async def begin(mutation: Mutation) -> None:
        q = mutation.q
        if isinstance(actor, Principal):
            scope = await mutation.lock_one(scope_id)
        else:
            access = await mutation.lock_visible(actor, scope_id)
            scope = authz.require_may_erase_channel(actor, access).scope
        _require_channel(scope, workspace_id)
        await require_no_older_server(q)
        end_scope(mutation, scope)
        hooks = await q.webhook_list_of_scope(scope_id=scope_id, limit=MAX_WEBHOOKS_PER_CHANNEL)
        await q.erase_webhooks(ids=[hook.id for hook in hooks], workspace_id=workspace_id)
        await q.default_channels_remove(scope_id=scope_id, workspace_id=workspace_id)
        await q.retention_delete(workspace_id=workspace_id, scope_id=scope_id)
        await jobs.start(
            q, "channel", scope_id, requested_by=requested_by, workspace_id=workspace_id
        )
        await audit.record(q, actor, "channel.erased", scope_id, workspace_id=workspace_id)

    await mutate(store, begin, scope_id)


class ChannelStages:
    def __init__(self, store: Store, purger: Purger, leftovers: Leftovers) -> None:
        self._store, self._q, self._purger, self._leftovers = store, store.q, purger, leftovers

    def stages(self) -> list[Stage]:
        return [
            Stage("invitations", self._leave_invitations),
            Stage("audit log", self._scrub_audit_log),
            Stage("counting", self._count),
            Stage("threads", partial(self._with_threads, self._erase_threads)),
            Stage("messages", self._purge),
            Stage("files and index", self._delete_leftovers),
            Stage("index of threads", partial(self._with_threads, self._leftovers.delete)),
            Stage("members", self._remove_members),
            Stage("deliveries", self._delete_deliveries),
        ]

    async def _leave_invitations(self, job: Job) -> str | None:
        page = await invitations_after(self._q, job, PAGE)
        ids = [row.id for row in page if job.subject_id in row.scope_ids]
        await self._store.db.transact(
            lambda q: q.invitation_remove_channel(
                scope_id=job.subject_id, ids=ids, workspace_id=job.workspace_id
            ),
            idempotent=True,
        )
        return f"{page[-1].expires_at} {page[-1].id}" if len(page) == PAGE else None

    async def _scrub_audit_log(self, job: Job) -> str | None:
        """The log also names every webhook that the channel has ever had."""
        page = await audit_entries_after(self._q, job, AUDIT_PAGE)
        webhook_ids = await self._webhooks_named_in(job, page)
        for entry in page:
            if entry.action == "webhook.created" and entry.subject_id in webhook_ids:
                await self._erase_author(job.workspace_id, entry.subject_id)
            subject_id = entry.subject_id
            if job.subject_id in subject_id + entry.details or subject_id in webhook_ids:
                await self._drop_name(entry)
        return f"{page[-1].created_at} {page[-1].id}" if len(page) == AUDIT_PAGE else None

    async def _webhooks_named_in(self, job: Job, page: Sequence[rows.AuditEntry]) -> set[str]:
        """Those of this channel. Only the entry of a webhook's creation says where it posts."""
        ids = {
            audit.only_entry_id("webhook.created", job.workspace_id, entry.subject_id)
            for entry in page
            if entry.action.startswith("webhook.")
        }
        created = await self._q.audit_list_by_ids(ids=ids, workspace_id=job.workspace_id)
        return {entry.subject_id for entry in created if job.subject_id in entry.details}

    async def _drop_name(self, entry: rows.AuditEntry) -> None:
        details = msgspec.json.decode(entry.details, type=dict[str, object])
        if details.pop("name", None) is not None:
            await self._q.audit_replace_details(
                details=msgspec.json.encode(details).decode(),
                id=entry.id,
                workspace_id=entry.workspace_id,
            )

    async def _erase_author(self, workspace_id: str, webhook_id: str) -> None:
        author_id = author_id_of(webhook_id)

        async def erase(q: AsyncQuerier) -> authz.Member | None:
            await q.member_erase_author(
                name=ERASED_WEBHOOK, id=author_id, workspace_id=workspace_id
            )
            await q.creation_delete(id=webhook_id, workspace_id=workspace_id)
            return await q.member_get(id=author_id, workspace_id=workspace_id)

        if author := await self._store.db.transact(erase, idempotent=True):
            await finish_removal(self._store, author)

    async def _count(self, job: Job) -> str | None:
        ids = await self._thread_ids(job, COUNT_PAGE)
        await count_messages(self._q, job, ids if job.after else [job.subject_id, *ids])
        return ids[-1] if len(ids) == COUNT_PAGE else None

    async def _thread_ids(self, job: Job, limit: int) -> list[str]:
        return await self._q.scope_list_threads(
            parent_scope_id=job.subject_id, after_id=job.after, limit=limit
        )

    async def _purge(self, job: Job) -> str | None:
        return None if await purge(self._purger, job.subject_id) else ""

    async def _delete_leftovers(self, job: Job) -> str | None:
        return None if await self._leftovers.delete(job, [job.subject_id]) else ""

    async def _erase_threads(self, _: Job, ids: Sequence[str]) -> bool:
        return await erase_threads(self._store, self._purger, ids)

    async def _with_threads(
        self, work: Callable[[Job, Sequence[str]], Awaitable[bool]], job: Job
    ) -> str | None:
        """`work` takes a page of ids, and says whether it has finished with them."""
        ids = await self._thread_ids(job, PAGE)
        if not await work(job, ids):
            return job.after
        return ids[-1] if len(ids) == PAGE else None

    async def _remove_members(self, job: Job) -> str | None:
        ids = await self._q.membership_list_members(
            scope_id=job.subject_id, state="joined", after_member_id=job.after, limit=PAGE
        )

        async def remove(mutation: Mutation) -> None:
            await mutation.lock([job.subject_id])
            for scope in mutation.locked.values():
                await change_roster(mutation, scope, NOBODY, remove=ids)

        await mutate(self._store, remove, job.subject_id)
        return ids[-1] if len(ids) == PAGE else None

    async def _delete_deliveries(self, job: Job) -> str | None:
        """A machine may have some for an agent that left the channel long ago."""
        for machine in await self._q.machine_list(
            workspace_id=job.workspace_id, after_id=job.after, limit=1
        ):
            async for _ in purge_machine_outbox(self._q, machine.id):
                pass
            return machine.id
        return None
