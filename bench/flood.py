"""What a flood in the large workspace adds to the delays of the small one, with rate limits on.

A flooder asks as fast as the server lets it: first its whole burst, then at its rate.
"""

import asyncio
import itertools
import json
import random
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from time import perf_counter, time
from typing import NamedTuple

import uvloop

from bench import host
from bench.httpclient import Refused
from bench.ledger import prose
from bench.sizes.seed import SMALL, Size, large
from bench.sizes.side import Side
from bench.sizes.site import seeded_server
from bench.sockets import open_events

GOAL_MS = 50
IN_FLIGHT = 32
REFUSED_PAUSE_SECONDS = 0.1
PROBES_PER_SECOND = 50
LONGEST_BODY = 40_000
UPLOAD_BYTES = 1_000_000
MOST_UPLOADS = 500
"""In one flood. The burst allows four times as many, which would only fill the disk."""
ROOM = range(100, 120)
"""The members of the flooded channel, who are all connected."""


class Flooder(NamedTuple):
    who: str | int
    request: str
    body: Callable[[], bytes] = bytes
    most: int = 100_000


def _message(text: str) -> bytes:
    return json.dumps({"body": text}, ensure_ascii=False).encode()


def _long_words() -> bytes:
    return _message(random.Random(1).randbytes(LONGEST_BODY).hex(" ", 3)[:LONGEST_BODY])


def _long_chinese() -> bytes:
    """The dearest text to index."""
    points = random.Random(1).choices(range(0x4E00, 0x9FA0), k=LONGEST_BODY)
    return _message("".join(map(chr, points)))


SEND = "POST W/scopes/{room}/messages"
FLOODERS = {
    "sends": Flooder(100, SEND, lambda: _message(prose()[0])),
    "searches": Flooder("absent", "GET W/search?q=nowhere"),
    "snapshots": Flooder("owner", "GET W/snapshot"),
    "uploads": Flooder(
        101, "POST W/scopes/{room}/files?name=a", lambda: bytes(UPLOAD_BYTES), MOST_UPLOADS
    ),
    "long-bodies": Flooder(102, SEND, _long_words),
    "long-chinese": Flooder(103, SEND, _long_chinese),
}
FLOODS = {name: [name] for name in FLOODERS} | {"all": list(FLOODERS)}


async def _flood(side: Side, flooder: Flooder, room: str, until: float) -> Counter[str]:
    method, _, short = flooder.request.format(room=room).partition(" ")
    request = method, side.path(short), side.token(str(flooder.who)), flooder.body()
    counts: Counter[str] = Counter()

    async def ask() -> None:
        while time() < until and counts["served"] < flooder.most:
            try:
                await side.http.request(*request)
                counts["served"] += 1
            except Refused as refusal:
                if refusal.status not in (429, 503):
                    raise
                counts["refused"] += 1
                await asyncio.sleep(REFUSED_PAUSE_SECONDS)

    await asyncio.gather(*(ask() for _ in range(IN_FLIGHT)))
    return counts


def _run_flood(size: Size, port: int, name: str, room: str, seconds: float) -> Counter[str]:
    """In a process of its own, so that its work is not counted as the other's delay."""

    async def run() -> Counter[str]:
        side = Side(size, port, "")
        streams = [
            await open_events(
                side.http, side.path("W"), size.token(who), lambda _: None, "batch=true"
            )
            for who in ROOM
        ]
        until = time() + seconds
        floods = [_flood(side, FLOODERS[one], room, until) for one in FLOODS[name]]
        counts = sum(await asyncio.gather(*floods), Counter[str]())
        for stream in streams:
            stream.transport.abort()
        side.http.close()
        return counts

    return uvloop.run(run())


async def _probe(side: Side, is_over: Callable[[], bool]) -> tuple[float, float]:
    """The p50 and p99 in ms of a send, a page of history and a search, in turn and evenly paced."""
    world, delays = side.world, []
    scope = f"W/scopes/{world.quiet(60)}/messages"
    probes: Iterator[Callable[[], Awaitable[object]]] = itertools.cycle(
        (
            lambda: side.send("", "owner", world.quiet(60)),
            lambda: side.call("", "reader", f"GET {scope}"),
            lambda: side.call("", "absent", "GET W/search", q="nowhere", scopeId=world.quiet(61)),
        )
    )

    async def one(due: float) -> None:
        await next(probes)()
        delays.append(1000 * (perf_counter() - due))

    due = perf_counter()
    async with asyncio.TaskGroup() as group:
        while not is_over():
            group.create_task(one(due))
            due += 1 / PROBES_PER_SECOND
            await asyncio.sleep(due - perf_counter())
    delays.sort()
    return delays[len(delays) // 2], delays[len(delays) * 99 // 100]


def _after(seconds: float) -> Callable[[], bool]:
    end = perf_counter() + seconds
    return lambda: perf_counter() > end


async def flood(names: Sequence[str], url: str | None, scale: float, seconds: float) -> bool:
    """Prints a row for each flood, and returns whether all met the goal."""
    sizes, loop, added = (SMALL, large(scale)), asyncio.get_running_loop(), []
    with (
        seeded_server(url, sizes, rate_limits="on") as server,
        ProcessPoolExecutor(1, get_context("spawn")) as pool,
    ):
        calm, flooded = (Side(size, server.port, server.admin_token) for size in sizes)
        channel = {"type": "channel", "name": "flood", "memberIds": [*map(sizes[1].member, ROOM)]}
        room = (await flooded.call("", "veteran", "POST W/scopes", channel))["scopeId"]
        await loop.run_in_executor(pool, _run_flood, sizes[1], server.port, "searches", room, 0.1)
        await _probe(calm, _after(1))
        p50, quiet_p99 = await _probe(calm, _after(seconds))
        print("| Flood | Served/s | Refused/s | Server's cores | p50 ms | p99 ms | Added |")
        print("|---|--:|--:|--:|--:|--:|--:|")
        print(f"| none | | | | {p50:.1f} | {quiet_p99:.1f} | |", flush=True)
        for name in names:
            cpu, began = host.cpu_seconds(server.pid), perf_counter()
            work = loop.run_in_executor(
                pool, _run_flood, sizes[1], server.port, name, room, seconds
            )
            p50, p99 = await _probe(calm, work.done)
            counts, took = work.result(), perf_counter() - began
            cores = (host.cpu_seconds(server.pid) - cpu) / took
            added.append(p99 - quiet_p99)
            rates = f"{counts['served'] / took:.0f} | {counts['refused'] / took:.0f}"
            delays = f"{p50:.1f} | {p99:.1f} | {added[-1]:.1f}"
            print(f"| `{name}` | {rates} | {cores:.2f} | {delays} |", flush=True)
        # Or the next server on this database would still be indexing the flood.
        await flooded.call("", "operator", f"DELETE W/scopes/{room}")
        await flooded.wait_for_erasure(room)
        for side in (calm, flooded):
            side.http.close()
    return max(added) < GOAL_MS
