"""The sweep of deliveries that nobody collects.

On TiKV a scan steps over every deleted row until garbage collection. So most sweeps visit only the
machines known to have rows, each from its oldest. A full one finds what no hint told of.
"""

import structlog

from agentteam.clock import DAY_MS, now_ms
from agentteam.storage import AsyncQuerier

KEEP_MS = 7 * DAY_MS
MAX_BACKLOG = 10_000
SWEEP_PAGE = 500

log = structlog.get_logger()


class OutboxSweeper:
    def __init__(self, q: AsyncQuerier) -> None:
        self.dropped = 0
        self._q = q
        self._oldest: dict[str, int] = {}
        """By machine: no row that this process knows of is older."""

    def note(self, machine_id: str, created_at: int) -> None:
        self._oldest[machine_id] = min(created_at, self._oldest.get(machine_id, created_at))

    async def sweep_all(self) -> None:
        machine_id = ""
        while first := await self._q.outbox_get_next_machine(after_machine_id=machine_id):
            machine_id = first.machine_id
            self.note(machine_id, first.created_at)
        await self.sweep_known()

    async def sweep_known(self) -> None:
        for machine_id in list(self._oldest):
            # Taken out first, so that a hint which comes meanwhile counts for the next sweep.
            if (since := self._oldest.pop(machine_id, None)) is not None:
                await self._sweep_machine(machine_id, since)

    async def _sweep_machine(self, machine_id: str, since: int) -> None:
        """Drop what has waited too long, and the oldest above the cap."""
        q = self._q
        oldest = await self._find_oldest(machine_id, since)
        if oldest is None:
            return
        before = now_ms() - KEEP_MS
        newest = await q.outbox_list_newest_times(
            machine_id=machine_id, since=oldest, limit=MAX_BACKLOG
        )
        if len(newest) == MAX_BACKLOG:
            before = max(before, newest[-1])
        dropped = 0
        while oldest is not None and oldest < before:
            dropped += await q.outbox_delete_between(
                machine_id=machine_id, since=oldest, before=before, limit=SWEEP_PAGE
            )
            oldest = await self._find_oldest(machine_id, oldest)
        if oldest is not None:
            self.note(machine_id, oldest)
        if dropped:
            log.warning("deliveries_dropped", machine=machine_id, count=dropped)
        self.dropped += dropped

    async def _find_oldest(self, machine_id: str, since: int) -> int | None:
        found = await self._q.outbox_list_oldest(machine_id=machine_id, since=since, limit=1)
        return found[0].created_at if found else None
