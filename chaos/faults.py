"""Three servers under a load of every feature, while things are killed, frozen, cut and dropped."""

import asyncio
import random
from collections.abc import Iterable
from pathlib import Path

from chaos.bus_proxy import BusProxy
from chaos.devices import Device, SocketDevice, SyncDevice
from chaos.features import Feature
from chaos.features.answers import Answers
from chaos.features.approvals import Approvals
from chaos.features.files import Files
from chaos.features.mentions import Mentions
from chaos.features.purges import Erasures, Retention
from chaos.features.reactions import Reactions
from chaos.features.reading import Reading
from chaos.features.search import Search
from chaos.features.threads import Threads
from chaos.features.wakes import Wakes
from chaos.saboteur import Saboteur, Targets
from chaos.stage import Stage, open_stage
from chaos.team import Team
from chaos.waiting import SETTLE_SECONDS
from testkit.calendar import WITH_A_CALENDAR
from testkit.databases import throwaway_database
from testkit.proxy import Proxy
from testkit.release import Release

WEIGHTS = {
    "kill_server": 12,
    "kill_database": 2,
    "kill_bus": 4,
    "freeze_server": 6,
    "freeze_bus": 3,
    "cut_before_commit": 50,
    "cut_during_commit": 50,
    "cut_after_commit": 50,
    "drop_hints": 14,
    "slow_database": 8,
    "failover": 1,
}
"""Those that stop all writing for seconds are rare, or a long run would be mostly waiting."""
NEED_OWN_DATABASE = ("kill_database", "failover")
SERVERS, PEOPLE, ROOMS, ROOM_SIZE, QUIET_ROOMS = 3, 24, 12, 6, 3
FEWEST_SENDERS, MOST_SENDERS = 32, 256
"""A long run has more, since larger batches cost less for each message."""
SENDS_TO_KEEP_ALIVE = 80
"""A second, once the run only waits for its faults and features."""
MOST_SENT_BY_THE_RELEASE = 5_000
SETTINGS = {
    # The sweeper takes part, and finds the quiet rooms quiet.
    "sweep_seconds": 3,
    "marker_quiet_seconds": 1,
    # An answer whose author was removed must not end by itself while it is read back.
    "answer_timeout_seconds": 86_400,
}


def schedule(rng: random.Random, count: int, weights: dict[str, int] = WEIGHTS) -> list[str]:
    """Every kind comes once before any is repeated."""
    kinds = rng.sample(list(weights), len(weights))
    return (kinds + rng.choices(list(weights), list(weights.values()), k=count))[:count]


async def _deploy(stage: Stage, server_url: str | None, release: Release | None) -> Targets:
    nats, mysql = await stage.start_nats(), None
    if server_url is None:
        mysql = await stage.start_mysql()
        url = mysql.url + "agentteam"
    else:
        url = stage.cleanup.enter_context(throwaway_database(server_url))
    targets = Targets(url, mysql, nats, Proxy(url), BusProxy(nats.url, stage.rng()))
    for proxy in (targets.database_proxy, targets.bus_proxy):
        await stage.cleanup.enter_async_context(proxy)
    await stage.start_servers(
        SERVERS,
        targets.database_proxy.url,
        bus_url=targets.bus_proxy.url,
        files_url=stage.folder / "files",
        command=release.agentteam if release else WITH_A_CALENDAR,
        is_migrated=release is None,
        **SETTINGS,
    )
    return targets


def _devices(stage: Stage, team: Team) -> list[Device]:
    devices: list[Device] = []
    for number, person in enumerate(team.people):
        # Some have no socket, so that their streams grow only when they ask.
        group = number % 4
        if group < 3:
            devices.append(SocketDevice(team, person, "steady", stage.rng()))
        if group < 2:
            devices.append(SocketDevice(team, person, "restless", stage.rng(), restless=True))
        else:
            devices.append(SyncDevice(team, person, "sync", stage.rng()))
    return devices


async def run_faults(
    folder: Path,
    seed: int,
    faults: int,
    messages: int,
    *,
    server_url: str | None = None,
    release: Release | None = None,
    settle_seconds: float = SETTLE_SECONDS,
) -> None:
    """A database server that is given is left running. With a `release`, the servers begin as
    that, and the first fault is their upgrade."""
    async with open_stage(folder, seed) as stage:
        targets = await _deploy(stage, server_url, release)
        team = await stage.make_team(PEOPLE, ROOMS, ROOM_SIZE)
        team.settle_seconds = settle_seconds
        wakes = Wakes(team, messages, targets.database_url)
        kinds = (Threads, Reactions, Reading, Mentions, Answers, Approvals, Files, Search)
        features: list[Feature] = [*(kind(team, messages) for kind in kinds), wakes]
        features += (
            Retention(team, messages, stage.servers, targets.database_url),
            Erasures(team, messages, targets.database_url),
        )
        for feature in features:
            await feature.set_up()
        await stage.connect(devices := _devices(stage, team))
        saboteur = Saboteur(stage, targets, team, devices)

        def start(some: Iterable[Feature]) -> list[asyncio.Task[None]]:
            return [stage.spawn(feature.run(stage.rng())) for feature in some]

        senders = min(max(messages // 100, FEWEST_SENDERS), MOST_SENDERS)
        team.pause_past_allowance = senders / SENDS_TO_KEEP_ALIVE
        writers = [
            stage.spawn(team.write(stage.rng(), revising=0.1, quiet_rooms=QUIET_ROOMS))
            for _ in range(senders)
        ]
        running = start(feature for feature in features if feature.is_in_release)
        if release:
            # Nothing else goes wrong meanwhile: it is not the release that is on trial.
            team.allowance = min(messages // 10, MOST_SENT_BY_THE_RELEASE)
            await team.until_sent(team.allowance)
            await saboteur.strike("rolling_upgrade", stage.rng())
        team.allowance = messages
        writers.append(stage.spawn(team.change_rosters(stage.rng(), pause=0.2)))
        running += start(feature for feature in features if not feature.is_in_release)
        daemon = stage.spawn(wakes.run_daemon(stage.rng()))

        weights = {k: n for k, n in WEIGHTS.items() if targets.mysql or k not in NEED_OWN_DATABASE}
        planned, first = (
            schedule(stage.rng(), max(0, faults - bool(release)), weights),
            team.confirmed_sends,
        )
        strikes = []
        for number, kind in enumerate(planned, 1):
            await team.until_sent(first + number * (messages - first) // (len(planned) + 1))
            strikes.append(stage.spawn(saboteur.strike(kind, stage.rng())))
        await team.until_sent(messages)
        await asyncio.gather(*strikes)
        for feature in features:
            feature.is_stopping = True
        await asyncio.gather(*running)
        await wakes.until_all_acked()
        daemon.cancel()
        if faults:
            # Later traffic makes up for a lost hint. So the last hints are lost, with their sender.
            targets.bus_proxy.share_to_drop = 1
            await team.until_sent(team.confirmed_sends + FEWEST_SENDERS)
            team.is_stopping = True
            await saboteur.strike("kill_server", stage.rng())
        await stage.finish(team, writers, devices, features)
