"""Applies each retention setting once an hour, and finishes the purges that were interrupted."""

import asyncio
from contextlib import suppress

import structlog

from agentteam.batching import MAX_KEYS, keyset_pages
from agentteam.clock import now_ms
from agentteam.im import authz
from agentteam.im.commit.store import Store
from agentteam.im.paging import SealedCursors
from agentteam.im.purging import policies
from agentteam.im.purging.cutoffs import floors_before
from agentteam.im.purging.policies import WORKSPACE, cutoff
from agentteam.im.purging.purger import Purger
from agentteam.storage import DatabaseError, rows
from agentteam.wire.retention import Retention, RetentionPreview, RetentionPreviewQuery

PERIOD_MS = 3_600_000

log = structlog.get_logger()


class MessageExpiry:
    def __init__(self, store: Store, purger: Purger, sweep_seconds: float, secret: str) -> None:
        self._store, self._q, self._purger = store, store.q, purger
        self._sweep_seconds = sweep_seconds
        self._cursors = SealedCursors[str](f"retention {secret}", str)
        self._has_changed, self._sweeping = asyncio.Event(), asyncio.Lock()

    async def preview(self, member: authz.Member, query: RetentionPreviewQuery) -> RetentionPreview:
        return await policies.preview(self._store, self._cursors, member, query)

    async def set(self, member: authz.Member, scope_id: str | None, days: int | None) -> Retention:
        retention = await policies.set_retention(self._store, member, scope_id, days)
        self._has_changed.set()
        return retention

    async def step(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._has_changed.wait(), self._sweep_seconds)
        was_asked, leads = self._has_changed.is_set(), self._store.placement.leads("sweeps")
        self._has_changed.clear()
        async with self._sweeping:
            if leads:
                await self._resume()
            if leads or was_asked:
                await self._apply_all(only_due=True)

    async def sweep(self) -> None:
        """Every setting, due or not."""
        async with self._sweeping:
            await self._resume()
            await self._apply_all(only_due=False)

    async def _resume(self) -> None:
        async def page_after(last: rows.ScopePurge | None) -> list[rows.ScopePurge]:
            after = last.scope_id if last else ""
            return await self._q.purge_list(after_scope_id=after, limit=MAX_KEYS)

        async for page in keyset_pages(page_after, MAX_KEYS):
            for row in page:
                await self._purge(row.scope_id, row.before_at)

    async def _apply_all(self, *, only_due: bool) -> None:
        async def page_after(last: rows.RetentionPolicy | None) -> list[rows.RetentionPolicy]:
            workspace_id, scope_id = (last.workspace_id, last.scope_id) if last else ("", "")
            return await self._q.retention_list_all(
                after_workspace_id=workspace_id, after_scope_id=scope_id, limit=MAX_KEYS
            )

        async for page in keyset_pages(page_after, MAX_KEYS):
            for policy in page:
                if only_due and not await self._claim(policy):
                    continue
                if policy.scope_id == WORKSPACE:
                    await self._apply_to_workspace(policy)
                else:
                    await self._apply_to_home(policy.workspace_id, policy.scope_id)

    async def _claim(self, policy: rows.RetentionPolicy) -> bool:
        if policy.due_at > now_ms() or not await self._purger.may_purge():
            return False
        return bool(
            await self._q.retention_reschedule(
                next_at=now_ms() + PERIOD_MS,
                workspace_id=policy.workspace_id,
                scope_id=policy.scope_id,
                seen=policy.due_at,
            )
        )

    async def _apply_to_workspace(self, policy: rows.RetentionPolicy) -> None:
        """A page of scopes with nothing to lose costs a few statements in all."""
        q, workspace_id = self._q, policy.workspace_id
        after_id: str | None = ""
        while after_id is not None:
            scopes, after_id = await policies.scopes_after(q, workspace_id, after_id)
            scopes = await policies.following_workspace(q, workspace_id, scopes)
            due = await floors_before(q, scopes, cutoff(policy.days))
            for home_id in sorted({policies.home_id_of(s) for s in scopes if s.id in due}):
                await self._apply_to_home(workspace_id, home_id)

    async def _apply_to_home(self, workspace_id: str, home_id: str) -> None:
        """The settings are read anew, so that an admin who thinks again saves what is left."""
        if days := (await policies.retention_of(self._q, workspace_id, home_id)).effective_days:
            await self._purge(home_id, cutoff(days))

    async def _purge(self, home_id: str, before: int) -> None:
        try:
            await self._purger.purge(home_id, before)
        except DatabaseError as error:  # A stuck scope must not shield those after it.
            log.warning("purge_failed", scope=home_id, cause=str(error))
