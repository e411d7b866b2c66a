"""Our server alone: one hot scope, a distant database, idle sockets, and a long run."""

import asyncio
import random
import statistics
from dataclasses import replace
from pathlib import Path

from bench import host
from bench.running import Timing, measure, running
from bench.targets.agentteam import AgentTeam
from bench.workloads import FAULTS, WORKLOADS, Load, Result, gather_some

SENDERS = 64
SOAK_RATE = 200
SOAK_ROUND_SECONDS = 15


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


async def soak(minutes: float) -> Result:
    """The `team` layout at a steady rate; between rounds a tenth of the members reconnect."""
    async with running(AgentTeam) as target:
        load = Load(target, replace(WORKLOADS["team"], rate=SOAK_RATE))
        await load.set_up()
        rng, rss_mb, faults = random.Random(1), [], 0.0
        for _ in range(max(4, round(minutes * 60 / SOAK_ROUND_SECONDS))):
            result = await load.measure(SOAK_ROUND_SECONDS)
            rss_mb.append(round(result["server_rss_mb"], 1))
            faults += sum(result[fault] for fault in FAULTS)
            returning = rng.sample(load.users, len(load.users) // 10)
            await gather_some(
                target.connect(user, load.ledger.receiver(user)) for user in returning
            )
    settled = rss_mb[len(rss_mb) // 2 :]
    slope = statistics.linear_regression(range(len(settled)), settled).slope
    return {
        "minutes": len(rss_mb) * SOAK_ROUND_SECONDS / 60,
        "rss_mb": rss_mb,
        "mb_per_minute_in_second_half": slope * 60 / SOAK_ROUND_SECONDS,
        "faults": faults,
    }
