"""Our server alone: one hot scope, a distant database, and idle sockets."""

import asyncio
from dataclasses import replace
from pathlib import Path

from bench import host
from bench.running import Timing, measure, running
from bench.targets.agentteam import AgentTeam
from bench.workloads import WORKLOADS, Result, gather_some

SENDERS = 64


async def hot_scope(timing: Timing) -> Result:
    """One member and one socket in both cases, so that only the spread of the writes differs."""
    rates = {}
    for scopes in (SENDERS, 1):
        workload = replace(WORKLOADS["write"], users=1, rooms_per_user=scopes)
        rates[scopes] = (await measure(AgentTeam, workload, timing))["sends_per_s"]
    return {"sends_per_s_by_scopes": rates, "ratio": rates[1] / rates[SENDERS]}


async def distant_database(timing: Timing, delay_ms: float, tidb: Path | None) -> Result:
    near, far = [
        await measure(AgentTeam, WORKLOADS["write"], timing, database_delay_ms=delay, tidb=tidb)
        for delay in (0, delay_ms)
    ]
    rates = {"near": near["sends_per_s"], "far": far["sends_per_s"]}
    return {"delay_ms": delay_ms, "sends_per_s": rates, "ratio": rates["far"] / rates["near"]}


async def idle_sockets(sockets: int, seconds: float) -> Result:
    """Each socket is another member's, in a scope of 20."""
    async with running(AgentTeam) as target:
        users = await target.create_users(sockets)
        await gather_some(target.create_room(users[at : at + 20]) for at in range(0, sockets, 20))
        pids = target.pids()
        rss_before = host.rss_bytes(pids["server"])
        await gather_some(target.connect(user, lambda _: None) for user in users)
        await asyncio.sleep(3)
        cpu_before = {role: host.cpu_seconds(pid) for role, pid in pids.items()}
        await asyncio.sleep(seconds)
        cpu = {role: host.cpu_seconds(pid) - cpu_before[role] for role, pid in pids.items()}
        return {
            "sockets_still_open": target.open_sockets(),
            "kb_each": (host.rss_bytes(pids["server"]) - rss_before) / sockets / 1000,
            "percent_of_a_core": {role: 100 * used / seconds for role, used in cpu.items()},
        }
