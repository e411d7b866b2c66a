"""Starts a server in a temporary folder, and runs one workload against it."""

import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import platformdirs

from bench.target import Options, Target
from bench.targets.agentteam import AgentTeam
from bench.workloads import FAULTS, Result, Workload, run_first_paint, run_load

T = TypeVar("T", bound=Target)
FIRST_PAINT_ROOMS = 200


class Timing(NamedTuple):
    seconds: float
    repeats: int


@asynccontextmanager
async def running(make: Callable[[Options], T], **options: Any) -> AsyncIterator[T]:
    cache = platformdirs.user_cache_path("agentteam-bench", ensure_exists=True)
    with tempfile.TemporaryDirectory(prefix="agentteam-bench-") as workdir:
        target = make(Options(Path(workdir), cache, **options))
        target.install()
        try:
            await target.start()
            yield target
        finally:
            await target.stop()


async def measure(
    make: Callable[[Options], Target], workload: Workload | None, timing: Timing, **options: Any
) -> Result:
    """No workload means `first-paint`. A figure is worth nothing if deliveries went wrong."""
    async with running(make, **options) as target:
        if workload is None:
            result = await run_first_paint(target, FIRST_PAINT_ROOMS)
        else:
            result = await run_load(target, workload, *timing)
            if isinstance(target, AgentTeam):
                result["caught_up_s"] = await target.seconds_to_catch_up()
    if faults := {fault: result[fault] for fault in FAULTS if result.get(fault)}:
        raise SystemExit(f"{type(target).__name__} failed under load: {faults}")
    return result
