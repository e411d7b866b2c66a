"""Runs the rows and prints them."""

import asyncio
import itertools
import random
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import NamedTuple

from bench import host
from bench.costs.rows import CALLERS_PER_SERVER, ROWS, Layout, Row
from bench.costs.seats import REACTED_MESSAGES, Seat
from bench.costs.site import Site
from bench.databases import MySQL, mysql_or_tidb
from bench.running import Timing
from bench.target import Options
from bench.targets.agentteam import wait_for_search
from bench.workloads import DRAIN_SECONDS, gather_some
from testkit.nats import NatsMissing
from testkit.process import Command

WARM_UP_SECONDS = 1.0
# Messages are prepared for rates up to these.
MOST_READS_PER_SECOND = 40_000
MOST_THREADS_PER_SECOND = 4_000
COLUMNS = ("ops/s", "CPU µs", "server", "database", "bus", "driver")
RATIO = "x a send"


class Plan(NamedTuple):
    layout: Layout
    timing: Timing
    tidb: Path | None
    command: Command
    stream_query: str


async def print_table(names: Sequence[str], plan: Plan) -> None:
    """A machine's speed can drift by more than the rows differ. So each run of a row is paired with
    one of plain sends just before it, on a server and a database of their own."""
    print(f"{'':<11}", *(f"{column:>9}" for column in (*COLUMNS, RATIO)), flush=True)
    with _database(plan) as for_sends, _database(plan) as for_rows:
        async with _warm_site(ROWS["send"], plan, for_sends) as sends:
            for name in names:
                try:
                    async with _warm_site(ROWS[name], plan, for_rows) as site:
                        figures = await _compare(site, sends, plan.timing)
                except NatsMissing as reason:
                    print(f"{name:<11} skipped; {reason}")
                    continue
                cells = (f"{figures.get(column, 0):9,.0f}" for column in COLUMNS)
                print(f"{name:<11}", *cells, f"{figures[RATIO]:9.2f}", flush=True)


@contextmanager
def _database(plan: Plan) -> Iterator[MySQL]:
    with tempfile.TemporaryDirectory(prefix="agentteam-bench-") as folder:
        database = mysql_or_tidb(Options(Path(folder), Path(folder), plan.tidb))
        try:
            database.start()
            yield database
        finally:
            database.stop()


@asynccontextmanager
async def _warm_site(row: Row, plan: Plan, database: MySQL) -> AsyncIterator[Site]:
    database.empty()
    with (
        tempfile.TemporaryDirectory(prefix="agentteam-bench-") as folder,
        Site(database, row, plan.stream_query) as site,
    ):
        site.start(Path(folder), plan.command)
        await site.populate(plan.layout)
        seconds, repeats = plan.timing
        await _prepare(site, plan.layout, WARM_UP_SECONDS + seconds * repeats)
        await _call_for(site, WARM_UP_SECONDS)
        await _settle(site)
        yield site


async def _compare(site: Site, sends: Site, timing: Timing) -> dict[str, float]:
    """Operations a second, and the microseconds of CPU that one takes in each role."""
    runs = []
    for _ in range(timing.repeats):
        send, run = await _measure(sends, timing.seconds), await _measure(site, timing.seconds)
        runs.append(run | {RATIO: run["CPU µs"] / send["CPU µs"]})
    return {name: statistics.median(run[name] for run in runs) for name in runs[0]}


async def _prepare(site: Site, layout: Layout, seconds: float) -> None:
    """Sends the messages that the row will read, edit, react or reply to."""
    mix, seats = site.row.mix, site.seats
    needed = {
        "edit": REACTED_MESSAGES,
        "react": REACTED_MESSAGES,
        "reply": REACTED_MESSAGES,
        "mark_read": MOST_READS_PER_SECOND * seconds / len(seats),
        "start_thread": MOST_THREADS_PER_SECOND * seconds / layout.rooms,
    }
    per_room = max(needed.get(operation, 0) for operation in mix)
    for _ in range(0, round(per_room), layout.room_size):
        await gather_some((seat.send() for seat in seats), CALLERS_PER_SERVER)
    if "append" in mix:
        await gather_some(seat.start_answer() for seat in seats)
        await _settle(site)
    if "reply" in mix:
        await gather_some(seat.reply() for seat in seats)


async def _call_for(site: Site, seconds: float) -> int:
    """Returns the number of operations."""
    mix, rng, done = site.row.mix, random.Random(1), 0
    operations = [getattr(Seat, name) for name in Counter(mix).elements()]
    end = time.perf_counter() + seconds

    async def call(seats: Iterator[Seat]) -> None:
        nonlocal done
        while time.perf_counter() < end:
            await rng.choice(operations)(next(seats))
            done += 1

    async with asyncio.timeout(seconds + DRAIN_SECONDS), asyncio.TaskGroup() as callers:
        for http in site.clients:
            seats = itertools.cycle([seat for seat in site.seats if seat.person.http is http])
            for _ in range(CALLERS_PER_SERVER):
                callers.create_task(call(seats))
    return done


async def _settle(site: Site) -> None:
    deadline = time.monotonic() + DRAIN_SECONDS
    while missing := sum(audience.missing() for audience in site.audiences):
        if time.monotonic() > deadline:
            raise SystemExit(f"{missing} changes did not reach everyone")
        await asyncio.sleep(0.05)
    if wrong := sum(person.replica.out_of_order for person in {s.person for s in site.seats}):
        raise SystemExit(f"{wrong} messages arrived twice or out of order")
    await wait_for_search(site.database)


async def _measure(site: Site, seconds: float) -> dict[str, float]:
    def cpu_seconds() -> dict[str, float]:
        return {"driver": time.process_time()} | {
            role: sum(map(host.cpu_seconds, pids)) for role, pids in site.pids.items()
        }

    before, began = cpu_seconds(), time.perf_counter()
    done = await _call_for(site, seconds)
    rate = done / (time.perf_counter() - began)
    await _settle(site)
    each = {role: (used - before[role]) / done * 1e6 for role, used in cpu_seconds().items()}
    return {"ops/s": rate, "CPU µs": sum(each[role] for role in site.pids), **each}
