"""Our server and a peer, back to back on the same workload."""

import shutil
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

from bench.running import Timing, measure
from bench.target import Options, Target
from bench.targets.agentteam import AgentTeam
from bench.targets.ejabberd import Ejabberd
from bench.targets.synapse import Synapse
from bench.targets.wukongim import WuKongIM
from bench.workloads import WORKLOADS, Result

PEERS: dict[str, Callable[[Options], Target]] = {
    "WuKongIM": WuKongIM,
    "ejabberd": Ejabberd,
    "Synapse": Synapse,
}

DETAILS = (
    "p99_ms",
    "server_cpu_s_per_1k_sends",
    "database_cpu_s_per_1k_sends",
    "cores_used",
    "driver_cores",
    "caught_up_s",
)


class Comparison(NamedTuple):
    workload: str
    figure: str
    peer: str
    goal: float | None
    """How many times better than the peer we mean to be."""
    on_tidb: bool = False
    batch: bool = True

    @property
    def name(self) -> str:
        remarks = [", one frame an event"] * (not self.batch) + [", on TiDB"] * self.on_tidb
        return f"{self.workload} {self.figure}{''.join(remarks)} against {self.peer}"


COMPARISONS = [
    Comparison("team", "sends_per_s", "WuKongIM", 2),
    Comparison("team", "p99_ms", "WuKongIM", 1),
    Comparison("team", "sends_per_s", "ejabberd", None),
    Comparison("town-hall", "deliveries_per_s", "WuKongIM", 2),
    Comparison("town-hall", "deliveries_per_s", "ejabberd", None),
    Comparison("town-hall", "deliveries_per_s", "ejabberd", 2, batch=False),
    Comparison("write", "sends_per_s", "ejabberd", 2),
    Comparison("write", "sends_per_s", "WuKongIM", None),
    Comparison("team-paced", "p50_ms", "ejabberd", 1 / 1.5),
    Comparison("town-hall-paced", "p99_ms", "ejabberd", 1 / 1.5),
    Comparison("first-paint", "median_ms", "Synapse", 8),
    Comparison("team", "sends_per_s", "ejabberd", 2, on_tidb=True),
    Comparison("town-hall", "deliveries_per_s", "ejabberd", 6, on_tidb=True),
    Comparison("write", "sends_per_s", "ejabberd", 1.5, on_tidb=True),
]


def _why_not(comparison: Comparison, wukongim: Path | None, tidb: Path | None) -> str | None:
    if comparison.peer == "WuKongIM" and wukongim is None:
        return "give --wukongim the path of a release from github.com/WuKongIM/WuKongIM"
    if comparison.on_tidb and tidb is None:
        return "give --tidb the path of a tidb-server from PingCAP"
    if comparison.peer != "WuKongIM" and not shutil.which("apt-get"):
        return f"{comparison.peer} is set up from Debian's packages"
    if comparison.peer == "Synapse" and not (shutil.which("initdb") or shutil.which("pg_config")):
        return "Synapse needs PostgreSQL's programs on PATH"
    return None


async def compare(
    workloads: Collection[str], timing: Timing, wukongim: Path | None, tidb: Path | None
) -> Result:
    measured: dict[tuple[object, ...], Result] = {}

    async def figure(make: Callable[[Options], Target], of: Comparison) -> float:
        batch = of.batch or make is not AgentTeam
        run = (make, of.workload, of.on_tidb, batch)
        if run not in measured:
            options = {"wukongim": wukongim, "tidb": tidb if of.on_tidb else None, "batch": batch}
            result = await measure(make, WORKLOADS.get(of.workload), timing, **options)
            measured[run] = result
            details = {name: round(result[name], 3) for name in DETAILS if name in result}
            print(f"  {of.workload}, {getattr(make, '__name__', '')}: {details}", flush=True)
        return float(measured[run][of.figure])

    results: Result = {}
    for comparison in COMPARISONS:
        if workloads and comparison.workload not in workloads:
            continue
        if reason := _why_not(comparison, wukongim, tidb):
            print(f"{comparison.name}: skipped; {reason}")
            continue
        ours = await figure(AgentTeam, comparison)
        theirs = await figure(PEERS[comparison.peer], comparison)
        ratio = theirs / ours if comparison.figure.endswith("_ms") else ours / theirs
        goal = comparison.goal
        verdict = (
            "" if goal is None else f"; goal {goal:.2f}x {'met' if ratio >= goal else 'missed'}"
        )
        print(f"{comparison.name}: {ours:,.1f} to {theirs:,.1f}, {ratio:.2f}x{verdict}", flush=True)
        results[comparison.name] = {"ours": ours, "peer": theirs, "ratio": ratio, "goal": goal}
    return results
