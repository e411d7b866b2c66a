"""Which connection is a machine's daemon, on whichever server, and what its agents are doing.

Each new connection takes the next generation of the machine's row in `machine_daemons`. Its later
writes name that generation, so one statement renews the lease, stores who is working, and tells
a connection that another has taken over.
"""

from collections.abc import Iterable, Set
from typing import Self

from agentteam.agents.accounts import MAX_AGENTS_PER_MACHINE
from agentteam.clock import now_ms
from agentteam.cluster.messages import AgentStatusChanged, DaemonConnected
from agentteam.im.commit.store import Store
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire.models import AgentStatus

LEASE_MS = 30_000
RENEW_MS = 10_000


def status_of(agent_id: str, daemon: rows.MachineDaemon | None) -> AgentStatus:
    if daemon is None or daemon.online_until <= now_ms():
        return "offline"
    return "working" if agent_id in daemon.working.split() else "online"


async def is_held(q: AsyncQuerier, machine_id: str) -> bool:
    return any(row.online_until > now_ms() for row in await q.daemon_list(machine_ids=[machine_id]))


class Lease:
    """One connection's hold on its machine."""

    def __init__(self, store: Store, machine: rows.Machine, generation: int, until: int) -> None:
        self.machine_id, self.generation = machine.id, generation
        self._store, self.workspace_id = store, machine.workspace_id
        self._until = until
        self._working: Set[str] = frozenset()

    @classmethod
    async def claim(cls, store: Store, machine: rows.Machine) -> Self:
        until = now_ms() + LEASE_MS

        async def take_over(q: AsyncQuerier) -> int:
            await q.daemon_claim(machine_id=machine.id, online_until=until)
            return (await q.daemon_list(machine_ids=[machine.id]))[0].generation

        lease = cls(store, machine, await store.db.transact(take_over, idempotent=True), until)
        store.hints.publish(DaemonConnected(machine.id, lease.generation))
        lease._announce(await lease._agent_ids(), "online")
        return lease

    def is_due(self, working: Set[str]) -> bool:
        return working != self._working or self._until - now_ms() < LEASE_MS - RENEW_MS

    async def renew(self, working: Set[str]) -> bool:
        """Returns False if the lease is lost."""
        # Always a new value, since an update that changes nothing counts no row.
        self._until = max(self._until + 1, now_ms() + LEASE_MS)
        if not await self._save(self._until, working):
            return False
        self._announce(working - self._working, "working")
        self._announce(self._working - working, "online")
        self._working = working
        return True

    async def is_taken_over(self) -> bool:
        """A lease is also lost with its machine, or when the database goes back in time."""
        found = await self._store.q.daemon_list(machine_ids=[self.machine_id])
        return any(row.generation > self.generation for row in found)

    async def release(self) -> None:
        if await self._save(0, frozenset()):
            self._announce(await self._agent_ids(), "offline")

    async def _save(self, until: int, working: Set[str]) -> int:
        return await self._store.q.daemon_renew(
            online_until=until,
            working=" ".join(sorted(working)),
            machine_id=self.machine_id,
            generation=self.generation,
        )

    async def _agent_ids(self) -> list[str]:
        return await self._store.q.agent_list_of_machine(
            machine_id=self.machine_id, limit=MAX_AGENTS_PER_MACHINE
        )

    def _announce(self, agent_ids: Iterable[str], status: AgentStatus) -> None:
        if statuses := dict.fromkeys(agent_ids, status):
            self._store.hints.publish(AgentStatusChanged(self.workspace_id, statuses))
