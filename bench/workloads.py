"""Room layouts, load loops and the numbers taken from them."""

import asyncio
import itertools
import random
import statistics
import time
from collections.abc import Awaitable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from bench import host
from bench.ledger import MARKER, Ledger
from bench.target import FirstPaint, Target

T = TypeVar("T")
Result = dict[str, Any]
WARM_UP_SECONDS = 2.0
DRAIN_SECONDS = 60.0


@dataclass(frozen=True)
class Workload:
    users: int
    room_size: int
    rooms_per_user: int
    senders: int
    rate: float | None = None  # messages/s in an open loop; None is a closed loop


WORKLOADS = {
    "write": Workload(64, 1, 1, senders=64),
    "team": Workload(200, 20, 5, senders=64),
    "team-paced": Workload(200, 20, 5, senders=64, rate=20),
    "town-hall": Workload(1000, 1000, 1, senders=8),
    "town-hall-paced": Workload(1000, 1000, 1, senders=8, rate=2),
}


async def gather_some(jobs: Iterable[Awaitable[T]], width: int = 16) -> list[T]:
    gate = asyncio.Semaphore(width)

    async def one(job: Awaitable[T]) -> T:
        async with gate:
            return await job

    return await asyncio.gather(*map(one, jobs))


class Load:
    """One layout on one running server."""

    def __init__(self, target: Target, workload: Workload) -> None:
        self.target, self.workload, self.ledger = target, workload, Ledger()
        self.users: list[str] = []
        self._members: dict[str, frozenset[str]] = {}
        self._senders: list[tuple[str, itertools.cycle[str]]] = []
        self._errors: list[Exception] = []

    async def set_up(self) -> None:
        target, size, rng = self.target, self.workload.room_size, random.Random(1)
        users = self.users = list(await target.create_users(self.workload.users))
        groups: list[list[str]] = []
        for _ in range(self.workload.rooms_per_user):
            order = rng.sample(users, len(users))
            groups += [order[i : i + size] for i in range(0, len(order), size)]
        rooms = await gather_some(map(target.create_room, groups))
        self._members = dict(zip(rooms, map(frozenset, groups), strict=True))
        await gather_some(target.connect(u, self.ledger.receiver(u)) for u in users)
        for user in itertools.islice(itertools.cycle(users), self.workload.senders):
            own = [room for room in rooms if user in self._members[room]]
            self._senders.append((user, itertools.cycle(rng.sample(own, len(own)))))

    async def _send(self, user: str, room: str) -> bool:
        text = self.ledger.text_for(self._members[room])
        try:
            await self.target.send(user, room, text)
        except Exception as error:
            self._errors.append(error)
            return False
        return True

    async def _closed_loop(self, seconds: float) -> None:
        end = time.perf_counter() + seconds

        async def sender(user: str, rooms: Iterable[str]) -> None:
            for room in rooms:
                if time.perf_counter() >= end or not await self._send(user, room):
                    return

        await asyncio.gather(*itertools.starmap(sender, self._senders))

    async def _open_loop(self, seconds: float, rate: float) -> None:
        began = time.perf_counter()
        async with asyncio.TaskGroup() as group:
            for i in range(max(1, round(seconds * rate))):
                user, rooms = self._senders[i % len(self._senders)]
                group.create_task(self._send(user, next(rooms)))
                await asyncio.sleep(began + (i + 1) / rate - time.perf_counter())

    async def measure(self, seconds: float) -> dict[str, float]:
        ledger, rate, pids = self.ledger, self.workload.rate, self.target.pids()
        ledger.reset()
        self._errors.clear()
        cpu_before = {role: host.cpu_seconds(pid) for role, pid in pids.items()}
        driver_before, began_ns = time.process_time(), time.perf_counter_ns()
        try:
            async with asyncio.timeout(seconds + DRAIN_SECONDS):
                await (self._open_loop(seconds, rate) if rate else self._closed_loop(seconds))
                while ledger.waiting:
                    await asyncio.sleep(0.01)
            elapsed = max(seconds, (ledger.last_delivery_ns - began_ns) / 1e9)
        except TimeoutError:
            elapsed = seconds + DRAIN_SECONDS
            if not ledger.waiting:
                self._errors.append(TimeoutError("a send was never confirmed"))
        driver = time.process_time() - driver_before
        cpu = {role: host.cpu_seconds(pid) - cpu_before[role] for role, pid in pids.items()}
        await asyncio.sleep(0.2)  # let late duplicates show
        if not ledger.completed:
            raise RuntimeError(f"no message was fully delivered; errors: {self._errors[:1]}")
        latencies, thousands = sorted(ledger.latencies_ns), ledger.completed / 1000
        return {
            "sends_per_s": ledger.completed / elapsed,
            "deliveries_per_s": ledger.completed_deliveries / elapsed,
            "p50_ms": latencies[len(latencies) // 2] / 1e6,
            "p99_ms": latencies[len(latencies) * 99 // 100] / 1e6,
            "cpu_s_per_1k_sends": sum(cpu.values()) / thousands,
            **{f"{role}_cpu_s_per_1k_sends": used / thousands for role, used in cpu.items()},
            "cores_used": sum(cpu.values()) / elapsed,
            "driver_cores": driver / elapsed,
            "driver_cpu_share": driver / (driver + sum(cpu.values())),
            "server_rss_mb": host.rss_bytes(pids["server"]) / 2**20,
            "drain_s": elapsed - seconds,
            "missing": ledger.missing(),
            "duplicated": ledger.duplicated,
            "send_errors": len(self._errors),
        }


FAULTS = ("missing", "duplicated", "send_errors")


def _summary(runs: Sequence[dict[str, float]]) -> Result:
    result: Result = {k: round(statistics.median(r[k] for r in runs), 3) for k in runs[0]}
    result |= {k: sum(r[k] for r in runs) for k in FAULTS}
    for key in ("sends_per_s", "p50_ms", "p99_ms"):
        result[f"each_{key}"] = [round(r[key], 2) for r in runs]
    return result


async def run_load(target: Target, workload: Workload, seconds: float, repeats: int) -> Result:
    """Medians over the repeats, which share one server; faults are totals."""
    load, began = Load(target, workload), time.perf_counter()
    await load.set_up()
    set_up_s = round(time.perf_counter() - began, 1)
    warm_up = await load.measure(WARM_UP_SECONDS)
    runs = [await load.measure(seconds) for _ in range(repeats)]
    runs[0] |= {k: runs[0][k] + warm_up[k] for k in FAULTS}
    return _summary(runs) | {"set_up_s": set_up_s, "sent_in_all": load.ledger.issued}


async def run_first_paint(target: Target, rooms: int, shown: int = 50, depth: int = 30) -> Result:
    if not isinstance(target, FirstPaint):
        raise SystemExit("this target has no first_paint()")
    ledger, shown = Ledger(), min(shown, rooms)
    [user] = await target.create_users(1)

    async def seed(room: str) -> None:
        for _ in range(depth):
            await target.send(user, room, ledger.text_for(frozenset()))

    await gather_some(
        map(seed, await gather_some(target.create_room([user]) for _ in range(rooms)))
    )
    await asyncio.sleep(2)  # let work left over from seeding finish
    times, missing, duplicated, body = [], 0, 0, b""
    cpu_before = sum(map(host.cpu_seconds, target.pids().values()))
    for _ in range(10):
        began = time.perf_counter()
        body = await target.first_paint(user, shown, depth)
        times.append(round((time.perf_counter() - began) * 1000, 1))
        found = MARKER.findall(body)
        missing += max(0, shown * depth - len(set(found)))
        duplicated += len(found) - len(set(found))
    cpu = sum(map(host.cpu_seconds, target.pids().values())) - cpu_before
    return {
        "rooms": rooms,
        "median_ms": round(statistics.median(times), 1),
        "each_ms": times,
        "cpu_ms_per_paint": round(cpu * 1000 / len(times)),
        "response_bytes": len(body),
        "server_rss_mb": round(host.rss_bytes(target.pids()["server"]) / 2**20),
        "missing": missing,
        "duplicated": duplicated,
    }
