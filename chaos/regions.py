"""The `team` load on two servers, with TiDB's busy tables split into regions."""

import asyncio
import secrets
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from agentteam.storage import DatabaseAddress, migrate
from chaos.devices import SocketDevice
from chaos.processes import RunFailed
from chaos.stage import open_stage

PEOPLE, ROOMS, ROOM_SIZE, SENDERS = 200, 50, 20, 64
REGIONS = 16
PREFIXES = {"scope_id": "scp", "home_id": "scp", "member_id": "mem"}
KEYS = """
SELECT s.table_name, s.index_name, s.column_name, c.data_type
FROM information_schema.statistics s JOIN information_schema.columns c
  USING (table_schema, table_name, column_name)
WHERE s.table_schema = DATABASE() ORDER BY s.table_name, s.index_name, s.seq_in_index
"""


def _run(address: DatabaseAddress, sql: str) -> list[tuple[Any, ...]]:
    with closing(address.connect()) as connection, connection.cursor() as cursor:
        cursor.execute(sql)
        return list(cursor.fetchall())


@contextmanager
def _scratch_database(server_url: str) -> Iterator[str]:
    server = replace(DatabaseAddress.parse(server_url), database="")
    if "TiDB" not in _run(server, "SELECT VERSION()")[0][0]:
        raise RunFailed(f"{server} is not TiDB, and only TiDB has regions")
    name = f"agentteam_chaos_{secrets.token_hex(6)}"
    try:
        yield urlsplit(server_url.strip())._replace(path=f"/{name}").geturl()
    finally:
        _run(server, f"DROP DATABASE IF EXISTS {name}")


def split_keys(address: DatabaseAddress) -> list[str]:
    """Split every key that starts with a scope or member id at the id's first hex digit."""
    keys = defaultdict(list)
    for table, index, column, data_type in _run(address, KEYS):
        keys[table, index].append((column, data_type))
    done = []
    for (table, index), ((first, _), *others) in keys.items():
        prefix = "scp" if (table, first) == ("scopes", "id") else PREFIXES.get(first)
        if prefix is None:
            continue
        lowest = {"bigint": "0", "int": "0", "enum": "1"}
        rest = "".join(", " + lowest.get(data_type, "''") for _, data_type in others)
        points = ", ".join(f"('{prefix}_{digit:x}'{rest})" for digit in range(1, REGIONS))
        target = table if index == "PRIMARY" else f"{table} INDEX {index}"
        _run(address, f"SPLIT TABLE {target} BY {points}")
        if (made := len(_run(address, f"SHOW TABLE {target} REGIONS"))) < REGIONS:
            raise RunFailed(f"{target} has {made} regions after the split, not {REGIONS}")
        done.append(target)
    return done


async def run_regions(folder: Path, seed: int, server_url: str, seconds: float) -> list[str]:
    """Returns the tables and indexes that were split."""
    async with open_stage(folder, seed) as stage:
        url = stage.cleanup.enter_context(_scratch_database(server_url))
        nats = await stage.start_nats()
        migrate(DatabaseAddress.parse(url))
        split = split_keys(DatabaseAddress.parse(url))
        await stage.start_servers(2, url, nats.port)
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
