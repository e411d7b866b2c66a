"""What every scenario does: own its processes, record, let the devices settle, and clean up."""

import asyncio
import random
import secrets
from collections.abc import AsyncIterator, Coroutine, Iterable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from time import monotonic
from typing import Any

from agentteam.storage import DatabaseAddress, migrate
from chaos.client import Client
from chaos.devices import Device, SocketDevice
from chaos.errors import RunFailed
from chaos.features import Feature
from chaos.history import Recorder, Surprise
from chaos.read_back import read_back
from chaos.team import Team
from chaos.waiting import for_each, patiently
from testkit.mysql import MysqlServer
from testkit.nats import NatsServer
from testkit.process import Process
from testkit.server import ServerProcess

HISTORY_FILE = "history.jsonl"
START_SECONDS = 180
CONNECT_SECONDS = 300
CRASH_SIGNS = ("Traceback", "_crashed")
DURABLE_MYSQL = (
    "--innodb-flush-log-at-trx-commit=1",
    "--innodb-buffer-pool-size=512M",
    "--innodb-flush-method=fsync",  # so that a failover copies its files from memory
    "--performance-schema=OFF",  # a quicker restart
)


async def bring_up(process: Process | MysqlServer) -> None:
    """Like a supervisor, it tries again: a server does not start while its database is away."""
    if isinstance(process, MysqlServer):
        starting = asyncio.ensure_future(asyncio.to_thread(process.start))
        try:
            return await asyncio.shield(starting)
        finally:
            await asyncio.wait([starting])  # Or it would launch mysqld after the clean-up.
    deadline = monotonic() + START_SECONDS
    while monotonic() < deadline:
        if not process.running:
            process.launch()
        await asyncio.sleep(0.1)
        if await asyncio.to_thread(process.is_ready):
            return None
    raise RunFailed(f"a process did not start: see {process.log}")


class Stage:
    def __init__(self, folder: Path, seed: int, history: Recorder, cleanup: AsyncExitStack) -> None:
        self.folder, self.history, self.cleanup = folder, history, cleanup
        self.servers: list[ServerProcess] = []
        self._seeds = random.Random(seed)
        self._admin_token = secrets.token_urlsafe(24)
        self._tasks = asyncio.TaskGroup()
        self._followers: list[asyncio.Task[None]] = []

    def rng(self) -> random.Random:
        return random.Random(self._seeds.getrandbits(64))

    async def start_mysql(self) -> MysqlServer:
        mysql = await asyncio.to_thread(MysqlServer, self.folder / "mysql", *DURABLE_MYSQL)
        self.cleanup.callback(mysql.discard)
        await bring_up(mysql)
        return mysql

    async def start_nats(self) -> NatsServer:
        nats = NatsServer(self.folder)
        self.cleanup.callback(nats.kill)
        await bring_up(nats)
        return nats

    async def start_servers(
        self, count: int, database_url: str, *, is_migrated: bool = True, **settings: Any
    ) -> None:
        """Servers of an older version are to make their own tables."""
        if is_migrated:
            # A bad database is reported once, where a server would be started again and again.
            await asyncio.to_thread(migrate, DatabaseAddress.parse(database_url))
        self.servers = [
            ServerProcess(
                self.folder / f"server-{n + 1}",
                database_url,
                admin_token=self._admin_token,
                **settings,
            )
            for n in range(count)
        ]
        for server in self.servers:
            self.cleanup.callback(server.kill)
        await asyncio.gather(*map(bring_up, self.servers))

    async def make_team(self, people: int, rooms: int, room_size: int) -> Team:
        """From here on, a task that fails ends the run."""
        team = Team(Client([server.port for server in self.servers], self.history, self.rng()))
        self.cleanup.callback(team.client.close)
        await self.cleanup.enter_async_context(self._tasks)
        await team.set_up(self._admin_token, people, rooms, room_size)
        return team

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        return self._tasks.create_task(work)

    async def connect(self, devices: Sequence[Device]) -> None:
        await for_each(devices, lambda device: device.begin())
        self._followers += [self.spawn(device.follow()) for device in devices]

    async def until_connected(self, devices: Sequence[SocketDevice]) -> None:
        deadline = monotonic() + CONNECT_SECONDS
        while waiting := sum(not device.is_connected for device in devices):
            if monotonic() > deadline or any(task.done() for task in self._followers):
                raise RunFailed(f"{waiting:,} of {len(devices):,} sockets did not connect")
            await asyncio.sleep(0.05)

    async def finish(
        self,
        team: Team,
        writers: Iterable[asyncio.Task[None]],
        devices: Sequence[Device],
        features: Sequence[Feature] = (),
    ) -> None:
        """Nothing more is sent to help the devices along: they must get there by themselves."""
        team.is_stopping = True
        await asyncio.gather(*writers)
        stored = await read_back(team)

        async def settle() -> None:
            waiting = list(devices)

            async def have_arrived() -> bool:
                waiting[:] = [device for device in waiting if not device.has_reached(stored)]
                return not waiting

            await patiently(have_arrived, team.settle_seconds)

        await settle()
        # Only now, since a snapshot makes up for a lost hint.
        await asyncio.gather(*(feature.read_back(stored) for feature in features))
        await settle()
        for follower in self._followers:
            follower.cancel()
        for scope in stored.scopes.values():
            self.history.add(scope)
        for server in self.servers:
            if not server.running:
                self.history.add(Surprise(f"a server ended by itself: see {server.log}"))
            for line in server.log_text().splitlines():
                if any(sign in line for sign in CRASH_SIGNS):
                    self.history.add(Surprise(f"{server.folder.name}: {line[:200]}"))


@asynccontextmanager
async def open_stage(folder: Path, seed: int) -> AsyncIterator[Stage]:
    async with AsyncExitStack() as cleanup:
        file = cleanup.enter_context((folder / HISTORY_FILE).open("wb", 1 << 20))
        yield Stage(folder, seed, Recorder(file), cleanup)
