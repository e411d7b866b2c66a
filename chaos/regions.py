"""The `team` load on two servers, with TiDB's busy tables split into regions."""

import asyncio
from collections import defaultdict
from pathlib import Path

from agentteam.storage import DatabaseAddress, migrate
from chaos.devices import SocketDevice
from chaos.errors import RunFailed
from chaos.stage import open_stage
from testkit.databases import run_sql, runs_tidb, throwaway_database

PEOPLE, ROOMS, ROOM_SIZE, SENDERS = 200, 50, 20, 64
REGIONS = 16
PREFIXES = {"scope_id": "scp", "home_id": "scp", "member_id": "mem"}
KEYS = """
SELECT s.table_name, s.index_name, s.column_name, c.data_type
FROM information_schema.statistics s JOIN information_schema.columns c
  USING (table_schema, table_name, column_name)
WHERE s.table_schema = DATABASE() ORDER BY s.table_name, s.index_name, s.seq_in_index
"""


def split_keys(url: str) -> list[str]:
    """Split every key that starts with a scope or member id at the id's first hex digit."""
    keys = defaultdict(list)
    for table, index, column, data_type in run_sql(url, KEYS):
        keys[table, index].append((column, data_type))
    done = []
    for (table, index), ((first, _), *others) in keys.items():
        prefix = "scp" if (table, first) == ("scopes", "id") else PREFIXES.get(first)
        if prefix is None:
            continue
        lowest = {"bigint": "0", "int": "0", "tinyint": "0", "enum": "1"}
        rest = "".join(", " + lowest.get(data_type, "''") for _, data_type in others)
        points = ", ".join(f"('{prefix}_{digit:x}'{rest})" for digit in range(1, REGIONS))
        target = table if index == "PRIMARY" else f"{table} INDEX {index}"
        run_sql(url, f"SPLIT TABLE {target} BY {points}")
        if (made := len(run_sql(url, f"SHOW TABLE {target} REGIONS"))) < REGIONS:
            raise RunFailed(f"{target} has {made} regions after the split, not {REGIONS}")
        done.append(target)
    return done


async def run_regions(folder: Path, seed: int, server_url: str, seconds: float) -> list[str]:
    """Returns the tables and indexes that were split."""
    if not runs_tidb(server_url):
        raise RunFailed(
            f"{DatabaseAddress.parse(server_url)} is not TiDB, and only TiDB has regions"
        )
    async with open_stage(folder, seed) as stage:
        url = stage.cleanup.enter_context(throwaway_database(server_url))
        nats = await stage.start_nats()
        migrate(DatabaseAddress.parse(url))
        split = split_keys(url)
        await stage.start_servers(2, url, bus_url=nats.url)
        team = await stage.make_team(PEOPLE, ROOMS, ROOM_SIZE)
        # Half the members are on both servers, which then race to extend their streams.
        devices = []
        for number, person in enumerate(team.people):
            for server in stage.servers if number % 2 else [stage.servers[number // 2 % 2]]:
                devices.append(SocketDevice(team, person, f"p{server.port}", stage.rng()))
                devices[-1].port = server.port
        await stage.connect(devices)
        await stage.until_connected(devices)
        writers = [stage.spawn(team.write(stage.rng())) for _ in range(SENDERS)]
        writers.append(stage.spawn(team.change_rosters(stage.rng(), pause=0.2)))
        await asyncio.sleep(seconds)
        await stage.finish(team, writers, devices)
        return split
