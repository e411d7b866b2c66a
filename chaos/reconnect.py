"""Every client of a killed server comes back in the same instant, while sends go on."""

import asyncio
import resource
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from chaos.devices import SocketDevice
from chaos.errors import RunFailed
from chaos.history import Fault
from chaos.stage import bring_up, open_stage

ROOM_SIZE, SENDERS, SENDER_PAUSE_SECONDS = 20, 8, 0.1
SPARE_FILES = 200


class Resumption(NamedTuple):
    seconds: float
    sends: int
    """Confirmed in that time."""


def _allow_open_files(count: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft != resource.RLIM_INFINITY and soft < count:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (count, hard))
        except (ValueError, OSError):
            raise RunFailed(f"this needs {count:,} open files; `ulimit -Hn` is {hard:,}") from None


async def run_reconnect(
    folder: Path, seed: int, clients: int, database_url: str | None = None
) -> Resumption:
    _allow_open_files(clients + SPARE_FILES)
    async with open_stage(folder, seed) as stage:
        await stage.start_servers(1, database_url or (await stage.start_mysql()).url + "agentteam")
        [server], rooms = stage.servers, -(-clients // ROOM_SIZE)
        team = await stage.make_team(clients, rooms, min(clients, ROOM_SIZE))
        devices = [SocketDevice(team, person, "a", stage.rng()) for person in team.people]
        await stage.connect(devices)
        await stage.until_connected(devices)
        writers = [
            stage.spawn(team.write(stage.rng(), pause=SENDER_PAUSE_SECONDS)) for _ in range(SENDERS)
        ]

        async def after_more_sends() -> None:
            await team.until_sent(team.confirmed_sends + max(rooms, SENDERS))

        await after_more_sends()
        # Real clients would be spread out by their pauses. These are held, and let go together.
        gate = asyncio.Event()
        for device in devices:
            device.may_connect = gate
        server.kill()
        stage.history.add(Fault("kill_server", monotonic()))
        server.configure(rate_limits="on")
        await bring_up(server)
        await after_more_sends()  # Something to catch up on.
        began, sends = monotonic(), team.confirmed_sends
        gate.set()
        await stage.until_connected(devices)
        resumption = Resumption(monotonic() - began, team.confirmed_sends - sends)
        await after_more_sends()
        await stage.finish(team, writers, devices)
        return resumption
