"""The faults."""

import asyncio
import random
from collections import defaultdict
from collections.abc import Sequence
from contextlib import AsyncExitStack
from time import monotonic
from typing import NamedTuple

from chaos.bus_proxy import BusProxy
from chaos.devices import Device
from chaos.errors import RunFailed
from chaos.history import Failover, Fault
from chaos.stage import Stage, bring_up
from chaos.team import Team
from chaos.waiting import patiently
from testkit.calendar import WITH_A_CALENDAR
from testkit.databases import run_sql
from testkit.mysql import MysqlServer
from testkit.nats import NatsServer
from testkit.process import Process
from testkit.proxy import Outcome, Proxy

CUTS: dict[str, Outcome] = {
    "cut_before_commit": "drop",
    "cut_during_commit": "deliver_late",
    "cut_after_commit": "lose_reply",
}
# How a MySQL packet begins, after its header. Stream rows commit by themselves.
COMMITS = (b"\x03COMMIT", b"\x03INSERT INTO im_stream_events")
STRIKE_SECONDS = 500
FREEZE_SECONDS = (1.2, 3.5)
"""Long enough for the others to give up on the writes that they have forwarded."""
DELAYS_SECONDS = (0.02, 0.15, 0.6)
"""For each statement. The longest makes a forwarded write, which takes two, outlast its wait."""
RELEASE_HAS_STOPPED = """UPDATE servers SET stopped = TRUE
WHERE schema_version < (SELECT MAX(version) FROM schema_history)"""


class Targets(NamedTuple):
    database_url: str
    """Not through its proxy."""
    mysql: MysqlServer | None
    nats: NatsServer
    database_proxy: Proxy
    bus_proxy: BusProxy


class Saboteur:
    """Faults overlap, except on one target. Each is recorded only once it has struck."""

    def __init__(self, stage: Stage, targets: Targets, team: Team, devices: list[Device]) -> None:
        self._stage, self._team, self._devices = stage, team, devices
        self._database_url, self._mysql, self._nats, self._database_proxy, self._bus_proxy = targets
        self._turns: dict[object, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def strike(self, kind: str, rng: random.Random) -> None:
        try:
            async with asyncio.timeout(STRIKE_SECONDS):
                if kind == "kill_server":
                    await self._kill(kind, rng.choice(self._stage.servers), rng)
                elif kind == "kill_database":
                    assert self._mysql is not None
                    await self._kill(kind, self._mysql, rng)
                elif kind == "kill_bus":
                    await self._kill(kind, self._nats, rng)
                elif kind == "freeze_server":
                    await self._freeze(kind, rng.choice(self._stage.servers), rng)
                elif kind == "freeze_bus":
                    await self._freeze(kind, self._nats, rng)
                elif kind == "slow_database":
                    await self._slow_down(rng)
                elif kind == "failover":
                    await self._fail_over(rng)
                elif kind == "rolling_upgrade":
                    await self._upgrade()
                elif kind == "drop_hints":
                    await self._drop_hints(rng)
                else:
                    await self._cut(kind, rng)
        except TimeoutError:
            raise RunFailed(f"{kind} was not over in {STRIKE_SECONDS} seconds") from None

    def _record(self, kind: str) -> None:
        self._stage.history.add(Fault(kind, monotonic()))

    async def _kill(self, kind: str, victim: Process | MysqlServer, rng: random.Random) -> None:
        async with self._turns[victim]:
            if isinstance(victim, Process) and not victim.running:
                raise RunFailed(f"a process ended by itself: see {victim.log}")
            await asyncio.to_thread(victim.kill)
            self._record(kind)
            await asyncio.sleep(rng.uniform(0, 1))
            await bring_up(victim)

    async def _freeze(self, kind: str, victim: Process, rng: random.Random) -> None:
        async with self._turns[victim]:
            victim.freeze()
            self._record(kind)
            try:
                await asyncio.sleep(rng.uniform(*FREEZE_SECONDS))
            finally:
                victim.thaw()

    async def _cut(self, kind: str, rng: random.Random) -> None:
        """Several in a row, so that a retry is cut too."""
        for statement in COMMITS:
            for _ in range(rng.randint(1, 4)):
                await self._database_proxy.trap(statement, CUTS[kind]).reached()
        self._record(kind)

    async def _drop_hints(self, rng: random.Random) -> None:
        proxy = self._bus_proxy
        async with self._turns[proxy]:
            proxy.dropped.clear()
            proxy.share_to_drop = rng.choice((0.1, 0.5, 1))
            await proxy.dropped.wait()
            self._record("drop_hints")
            await asyncio.sleep(rng.uniform(0.2, 2))
            proxy.share_to_drop = 0

    async def _slow_down(self, rng: random.Random) -> None:
        proxy = self._database_proxy
        async with self._turns[proxy]:
            proxy.delay_seconds = rng.choice(DELAYS_SECONDS)
            await proxy.trap(COMMITS[0], "pass").reached()
            self._record("slow_database")
            await asyncio.sleep(rng.uniform(0.5, 2))
            proxy.delay_seconds = 0

    async def _upgrade(self) -> None:
        """One server at a time is stopped, and started as today's version."""
        for server in self._stage.servers:
            if status := await asyncio.to_thread(server.stop):
                raise RunFailed(f"a server stopped with status {status}: see {server.log}")
            server.install(WITH_A_CALENDAR)
            await bring_up(server)
            await self._until_confirmed_by([server.port])
        # The release may stop without saying so, and erasures would then wait out a minute.
        await asyncio.to_thread(run_sql, self._database_url, RELEASE_HAS_STOPPED)
        self._record("rolling_upgrade")

    async def _until_confirmed_by(self, ports: Sequence[int]) -> None:
        """Until each of the servers has stored a send that is asked for from now on."""
        now = monotonic()
        while any(self._team.stored_at[port] < now for port in ports):  # noqa: ASYNC110
            await asyncio.sleep(0.02)

    async def _fail_over(self, rng: random.Random) -> None:
        """The database dies, and its place is taken by a copy that lacks its last commits.

        Only servers that saw those commits are promised to notice, so all stay up and in touch.
        """
        mysql, servers = self._mysql, self._stage.servers
        assert mysql is not None
        async with AsyncExitStack() as turns:
            for target in (mysql, self._nats, self._bus_proxy, *servers):
                await turns.enter_async_context(self._turns[target])
            copied_at = monotonic()
            await asyncio.to_thread(mysql.copy_data)
            await self._until_confirmed_by(self._team.client.ports)
            await asyncio.sleep(rng.uniform(0.1, 0.6))
            await asyncio.to_thread(mysql.kill)
            lost_at = monotonic()
            self._record("failover")
            await asyncio.to_thread(mysql.go_back_to_copy)
            await bring_up(mysql)

            async def have_reloaded() -> bool:
                return all(device.loaded_at > lost_at for device in self._devices)

            await patiently(have_reloaded)
            await self._until_confirmed_by(self._team.client.ports)
            self._stage.history.add(Failover(copied_at, lost_at, monotonic()))
