"""Shows members whether an agent is offline, online or working. `lease.py` keeps the record."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence

from agentteam.agents.lease import status_of
from agentteam.cluster.messages import AgentStatusChanged
from agentteam.im import authz
from agentteam.im.commit.store import Store
from agentteam.im.stream.connection import encode_frame
from agentteam.im.stream.presence import Presence
from agentteam.limits.pacing import Pacer
from agentteam.storage import AsyncQuerier
from agentteam.wire.frames import AgentStatuses
from agentteam.wire.models import AgentStatus, Member

GATHER_SECONDS = 0.5


async def add_statuses(q: AsyncQuerier, workspace_id: str, members: Sequence[Member]) -> None:
    """Sets `status` on those of a page of members who are agents."""
    agents = {m.member_id: m for m in members if m.kind == "agent" and not m.removed}
    found = await q.member_list(ids=agents.keys(), workspace_id=workspace_id)
    machine_ids = {row.machine_id for row in found if row.machine_id}
    daemons = {row.machine_id: row for row in await q.daemon_list(machine_ids=machine_ids)}
    for row in found:
        agents[row.id].status = status_of(row.id, daemons.get(row.machine_id or ""))


class StatusFeed:
    """Tells the sockets that have a scope on screen. However many agents change, each of those
    gets at most one frame in `GATHER_SECONDS`."""

    def __init__(self, store: Store, presence: Presence) -> None:
        self._presence = presence
        self._changed: dict[str, dict[str, AgentStatus]] = defaultdict(dict)
        self._work = asyncio.Event()
        store.hints.listen(AgentStatusChanged, self._on_hint)

    def _on_hint(self, hint: AgentStatusChanged) -> None:
        self._changed[hint.workspace_id].update(hint.statuses)
        self._work.set()

    async def step(self) -> None:
        await self._work.wait()
        self._work.clear()
        changed, self._changed = self._changed, defaultdict(dict)
        frames = {key: encode_frame(AgentStatuses(statuses)) for key, statuses in changed.items()}
        pacer = Pacer()
        for connection in self._presence.viewers():
            member = connection.member
            if member.workspace_id in frames and authz.may_browse(member):
                connection.notify(frames[member.workspace_id])
                await pacer.yield_if_due()
        await asyncio.sleep(GATHER_SECONDS)
