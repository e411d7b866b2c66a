"""Changes to existing data, made a batch at a time by whichever server gets there first."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from time import monotonic
from typing import NamedTuple

from agentteam.clock import now_ms
from agentteam.storage import MAX_SERVERS, AsyncQuerier

IDLE_SECONDS = 2.0
LEASE_MS = 10_000
"""A batch of a server that has died is taken up again after this."""
OLDER_SERVER_MS = 5_000
"""An older server whose heartbeat has not changed for this long is considered gone."""


class Backfill(NamedTuple):
    name: str
    since: int
    """The first migration whose servers keep this data right by themselves."""
    run_batch: Callable[[str], Awaitable[str | None]]
    """Handles a page of keys after the given one, which is empty at first. Returns the last of
    them, or None at the end. Running a batch twice must do no harm."""


async def is_finished(q: AsyncQuerier, name: str) -> bool:
    progress = await q.backfill_get(name=name)
    return progress is not None and progress.finished


async def at_half_time(work: Callable[[], Awaitable[bool]]) -> bool:
    """If there was any work, rest for as long as it took, which leaves room for requests."""
    began = monotonic()
    if has_worked := await work():
        await asyncio.sleep(monotonic() - began)
    return has_worked


async def take_lease(ends_at: int, save: Callable[[int], Awaitable[int]]) -> bool:
    """`save` writes the new lease's end, unless the row has changed since `ends_at` was read."""
    return ends_at <= now_ms() and await save(now_ms() + LEASE_MS) > 0


class Backfills:
    def __init__(self, q: AsyncQuerier, backfills: Sequence[Backfill]) -> None:
        self.unfinished = {backfill.name for backfill in backfills}
        self._q, self._backfills = q, backfills
        self._seen_beats: dict[str, int] = {}

    async def step(self) -> None:
        if not await at_half_time(self.advance):
            await asyncio.sleep(IDLE_SECONDS)

    async def advance(self) -> bool:
        """Run one batch of each backfill that is free. Returns whether there was any."""
        await self._restart_after_older_servers()
        return any([await self._run_batch(backfill) for backfill in self._backfills])

    async def _restart_after_older_servers(self) -> None:
        """A stopped server's row stays for a minute, so even a short-lived one is noticed."""
        servers = await self._q.server_list(limit=MAX_SERVERS)
        active = [row for row in servers if self._seen_beats.get(row.id) != row.beat]
        for backfill in self._backfills:
            if older := [row for row in active if row.schema_version < backfill.since]:
                wait_until = 0 if all(row.stopped for row in older) else now_ms() + OLDER_SERVER_MS
                await self._q.backfill_insert_if_absent(name=backfill.name)
                await self._q.backfill_restart(lease_ends_at=wait_until, name=backfill.name)
        self._seen_beats = {row.id: row.beat for row in servers}

    async def _run_batch(self, backfill: Backfill) -> bool:
        q, name = self._q, backfill.name
        progress = await q.backfill_get(name=name)
        if progress is None:
            await q.backfill_insert_if_absent(name=name)
            return True
        if progress.finished:
            self.unfinished.discard(name)
            return False
        self.unfinished.add(name)
        if not await take_lease(
            progress.lease_ends_at,
            lambda ends_at: q.backfill_save(
                resume_after=progress.resume_after,
                finished=False,
                lease_ends_at=ends_at,
                name=name,
                revision=progress.revision,
            ),
        ):
            return False
        last = await backfill.run_batch(progress.resume_after)
        await q.backfill_save(
            resume_after=last or "",
            finished=last is None,
            lease_ends_at=0,
            name=name,
            revision=progress.revision + 1,
        )
        return True
