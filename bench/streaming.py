"""Many agents streaming at once, each into a room of connected people.

Each agent has its own token and makes the calls that the SDKs' `serve` makes, through the light
driver: pieces fall due at a fixed rate, and those that are due go in one append. A piece holds the
time at which it fell due, so its delay includes any wait for the append before it.
"""

import asyncio
import json
import random
import statistics
from collections import Counter
from functools import partial
from time import monotonic, process_time
from typing import NamedTuple

from bench.host import cpu_seconds
from bench.running import running
from bench.targets.agentteam import AgentTeam
from bench.workloads import Result

PIECE_CHARACTERS = 20
PIECES_PER_ANSWER = 400
DRAIN_SECONDS = 2.0
_DELTA = b'"kind":"delta"'


class Load(NamedTuple):
    agents: int = 200
    rooms: int = 200
    room_size: int = 20
    """People, each with a socket. No two rooms share one."""
    rate: float = 20
    seconds: float = 20


class _Tally:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.delays: list[float] = []

    def on_frame(self, is_timed: bool, frame: bytes) -> None:
        if _DELTA in frame:
            self.counts["frames"] += 1
            self.counts["received"] += frame.count(b"@")
            if is_timed:
                now, text = monotonic(), json.loads(frame)["text"]
                self.delays += [now - float(due) for due in text.split("@")[1:]]


async def _stream(target: AgentTeam, agent: str, room: str, load: Load, tally: _Tally) -> None:
    start, messages = monotonic() + random.random() / load.rate, f"/scopes/{room}/messages"
    due = [start + number / load.rate for number in range(round(load.seconds * load.rate))]
    for first in range(0, len(due), PIECES_PER_ANSWER):
        times, sent, body = due[first : first + PIECES_PER_ANSWER], 0, ""
        opened = await target.post_as(agent, messages, body="", streaming=True)
        path = f"{messages}/{opened['message']['messageId']}"
        while sent < len(times):
            await asyncio.sleep(max(0, times[sent] - monotonic()))
            now = max(monotonic(), times[sent])
            pieces = [f"@{at:0{PIECE_CHARACTERS - 1}.6f}" for at in times[sent:] if at <= now]
            await target.post_as(agent, path + "/append", offset=len(body), text="".join(pieces))
            sent, body = sent + len(pieces), body + "".join(pieces)
            tally.counts.update(appends=1, pieces=len(pieces))
        if (await target.post_as(agent, path + "/finish"))["message"]["body"] != body:
            raise SystemExit("an answer was not stored as it was streamed")


async def measure_streaming(target: AgentTeam, load: Load) -> Result:
    tally, agents = _Tally(), await target.create_agents(load.agents)
    places = []
    for number in range(load.rooms):
        people, own = await target.create_users(load.room_size), agents[number :: load.rooms]
        room = await target.create_room([*people, *own])
        places += [(agent, room) for agent in own]
        # Parsing every frame would take the server's CPU, so one viewer of each room is timed.
        timed = random.choice(people)
        await asyncio.gather(
            *[target.connect(one, partial(tally.on_frame, one == timed)) for one in people]
        )

    def cpu() -> dict[str, float]:
        used = {name: cpu_seconds(pid) for name, pid in target.pids().items()}
        return used | {"driver": process_time()}

    before, began = cpu(), monotonic()
    await asyncio.gather(*[_stream(target, agent, room, load, tally) for agent, room in places])
    counts, deadline = tally.counts, monotonic() + DRAIN_SECONDS
    seconds, used = monotonic() - began, {name: now - before[name] for name, now in cpu().items()}
    expected = counts["pieces"] * load.room_size
    while counts["received"] < expected and monotonic() < deadline:
        await asyncio.sleep(0.05)
    percentiles = statistics.quantiles(tally.delays, n=100, method="inclusive")
    return {
        **load._asdict(),
        "pieces_per_s": round(counts["pieces"] / seconds),
        "appends_per_s": round(counts["appends"] / seconds),
        "delta_frames_per_s": round(counts["frames"] / seconds),
        "pieces_received_as_deltas": counts["received"],
        "pieces_left_to_the_final_event": expected - counts["received"],
        "delay_ms": {f"p{n}": round(1000 * percentiles[n - 1], 1) for n in (50, 95, 99)},
        "cores": {name: round(spent / seconds, 2) for name, spent in used.items()},
        "cpu_us_per_piece": {n: round(1e6 * spent / counts["pieces"]) for n, spent in used.items()},
    }


async def streaming_agents(load: Load, **options: object) -> Result:
    async with running(AgentTeam, **options) as target:
        return await measure_streaming(target, load)
