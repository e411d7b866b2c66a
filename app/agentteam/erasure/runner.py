"""Works through the erasures, a batch at a time, on whichever server gets there first.

A job is a list of stages. Its place is saved after each batch, so after a crash at most one batch
runs again.
"""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import msgspec
import structlog

from agentteam import backfills
from agentteam.clock import now_ms
from agentteam.erasure.jobs import decode_counts
from agentteam.storage import MAX_SERVERS, AsyncQuerier, rows
from agentteam.wire.erasure import ErasureKind

JOBS_AT_ONCE = 20
SINCE = 20
"""The first migration whose servers know of erasure. An older one could undo its work."""

log = structlog.get_logger()


@dataclass
class Job:
    subject_id: str
    workspace_id: str
    requested_by: str
    created_at: int
    after: str
    """What the stage's last batch returned; empty for its first."""
    counts: Counter[str]
    """A batch adds what it has removed. That of a batch which a crash cuts off goes uncounted."""


class Stage(NamedTuple):
    name: str
    run_batch: Callable[[Job], Awaitable[str | None]]
    """Does a bounded amount of work. Returns the place to go on from, or None at the stage's end.
    Running a batch twice, even on two servers at once, must do no harm."""


class NotYet(Exception):
    """The batch waits for something else, and is to run again after so many seconds."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


async def is_older_server_running(q: AsyncQuerier) -> bool:
    servers = await q.server_list(limit=MAX_SERVERS)
    return any(row.schema_version < SINCE and not row.stopped for row in servers)


class Eraser:
    def __init__(self, q: AsyncQuerier, stages: Mapping[ErasureKind, Sequence[Stage]]) -> None:
        self._q, self._stages = q, stages
        self._woken = asyncio.Event()
        self._after_id = ""

    def wake(self) -> None:
        """Saves the wait for the next look at the table."""
        self._woken.set()

    async def step(self) -> None:
        self._woken.clear()
        if not await backfills.at_half_time(self.advance):
            with suppress(TimeoutError):
                async with asyncio.timeout(backfills.IDLE_SECONDS):
                    await self._woken.wait()

    async def advance(self) -> bool:
        """Run one batch of each of the next few jobs. Returns whether there may be more to do."""
        after_id, self._after_id = self._after_id, ""
        ids = await self._q.erasure_list_unfinished(after_id=after_id, limit=JOBS_AT_ONCE)
        if ids and await is_older_server_running(self._q):
            return False
        if len(ids) == JOBS_AT_ONCE:
            self._after_id = ids[-1]
        has_worked = any([await self._run_batch(subject_id) for subject_id in ids])
        return has_worked or bool(self._after_id)

    async def _run_batch(self, subject_id: str) -> bool:
        """A batch that fails keeps the lease, so the other jobs have their turn before its next."""
        row = await self._q.erasure_get(id=subject_id)
        if row is None or row.finished_at or row.kind not in self._stages:
            return False
        stages = self._stages[row.kind]
        names = [stage.name for stage in stages]
        if row.stage not in names:  # It is new, or another version began it.
            row.stage, row.resume_after = names[0], ""
        if not await backfills.take_lease(row.lease_ends_at, lambda end: self._save(row, end)):
            return False
        at, counts = names.index(row.stage), Counter(decode_counts(row.counts))
        job = Job(
            row.id, row.workspace_id, row.requested_by, row.created_at, row.resume_after, counts
        )
        lease_ends_at = 0
        try:
            place = await stages[at].run_batch(job)
        except NotYet as wait:
            place, lease_ends_at = row.resume_after, now_ms() + int(wait.seconds * 1000)
            asyncio.get_running_loop().call_later(wait.seconds, self.wake)
        row.resume_after, row.counts = place or "", msgspec.json.encode(+counts).decode()
        if place is None and at + 1 < len(stages):
            row.stage = names[at + 1]
        elif place is None:
            row.stage, row.finished_at = "", now_ms()
        if await self._save(row, lease_ends_at) and row.finished_at:
            log.info("erased", subject_id=row.id, counts=dict(+counts))
        return True

    async def _save(self, row: rows.Erasure, lease_ends_at: int) -> int:
        saved = await self._q.erasure_save(
            stage=row.stage,
            resume_after=row.resume_after,
            counts=row.counts,
            finished_at=row.finished_at,
            lease_ends_at=lease_ends_at,
            id=row.id,
            revision=row.revision,
        )
        row.revision += 1
        return saved
