"""The server's memory under steady traffic, while clients come and go."""

import asyncio
import json
import random
import secrets
import statistics
from dataclasses import replace
from time import monotonic

from bench.running import running
from bench.sockets import EventStream
from bench.targets.agentteam import AgentTeam
from bench.workloads import FAULTS, WORKLOADS, Load, Result, gather_some

SENDS_PER_SECOND = 200
VISITS_PER_SECOND = 20
VISITORS, ROOM_SIZE = 100, 20
ROUND_SECONDS = 5
LEVEL_MB_PER_MINUTE = 1.0


class Visits:
    """Each is a new device of a member who is otherwise away: a new token and client id."""

    def __init__(self, target: AgentTeam, rooms: dict[str, str]) -> None:
        self._target, self._rooms, self._dice = target, rooms, random.Random(1)
        self.count = 0

    async def run(self, seconds: float) -> None:
        began = monotonic()
        async with asyncio.TaskGroup() as group:
            for number in range(1, round(seconds * VISITS_PER_SECOND) + 1):
                group.create_task(self._visit(self._dice.choice(list(self._rooms))))
                await asyncio.sleep(began + number / VISITS_PER_SECOND - monotonic())

    async def _visit(self, member: str) -> None:
        target, room, client_id = self._target, self._rooms[member], secrets.token_hex(8)
        http, base, issued = target.http, target.base, await target.issue_token(member)
        token, heard = issued["token"], asyncio.Event()
        snapshot = json.loads(await http.request("GET", f"{base}/snapshot", token))
        path = f"{base}/events/stream?clientId={client_id}&cursor={snapshot['streamCursor']}"
        stream = await EventStream(lambda _: heard.set()).open(http.port, path, token)
        for kind in ("subscribeVisibleScope", "typing"):
            stream.send({"kind": kind, "scopeId": room})
        await target.send(member, room, f"visit {client_id}")
        await asyncio.wait_for(heard.wait(), 30)
        for request in ("GET ", f"GET /search?q={client_id}", "POST /read-all"):
            method, _, rest = request.partition(" ")
            await http.request(method, base + rest, token)
        await asyncio.sleep(self._dice.uniform(0, 1.5))  # Some stay long enough to ack.
        if self._dice.random() < 0.7:  # The server ends the others, when their token goes.
            stream.transport.abort()
        await http.request("DELETE", f"/api/v1/tokens/{issued['tokenId']}", token)
        self.count += 1


async def soak(minutes: float) -> Result:
    """The `team` layout at a steady rate; between rounds a tenth of its members reconnect."""
    async with running(AgentTeam) as target:
        load = Load(target, replace(WORKLOADS["team"], rate=SENDS_PER_SECOND))
        await load.set_up()
        visitors, rooms = await target.create_users(VISITORS), dict[str, str]()
        for at in range(0, VISITORS, ROOM_SIZE):
            group = visitors[at : at + ROOM_SIZE]
            rooms |= dict.fromkeys(group, await target.create_room(group))
        visits, dice, rss_mb, faults = Visits(target, rooms), random.Random(1), list[float](), 0.0
        times, began = [], monotonic()
        while len(rss_mb) < 4 or monotonic() < began + 60 * minutes:
            result, _ = await asyncio.gather(load.measure(ROUND_SECONDS), visits.run(ROUND_SECONDS))
            rss_mb.append(round(result["server_rss_mb"], 1))
            times.append((monotonic() - began) / 60)
            faults += sum(result[fault] for fault in FAULTS)
            returning = dice.sample(load.users, len(load.users) // 10)
            await gather_some(
                target.connect(user, load.ledger.receiver(user)) for user in returning
            )
    half = len(rss_mb) // 2
    slope = statistics.linear_regression(times[half:], rss_mb[half:]).slope
    return {
        "minutes": round(times[-1], 1),
        "sends": load.ledger.issued,
        "visits": visits.count,
        "rss_mb": rss_mb,
        "mb_per_minute_in_second_half": round(slope, 2),
        "is_level": slope < LEVEL_MB_PER_MINUTE,
        "faults": faults,
    }
