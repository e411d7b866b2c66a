"""Synapse from PyPI as one process on PostgreSQL; clients long-poll /sync."""

import asyncio
import itertools
import json
import re
import secrets
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from bench.databases import PostgreSQL
from bench.host import output, unpack_debs
from bench.httpclient import HttpClient
from bench.target import OnMessage, Options
from testkit.ports import LOOPBACK
from testkit.process import Process

PACKAGES = ["matrix-synapse", "psycopg2-binary"]
API = "/_matrix/client/v3"
SLIDING_SYNC = "/_matrix/client/unstable/org.matrix.simplified_msc3575/sync"
NEXT_BATCH = re.compile(rb'"next_batch": ?"([^"]+)"')
LOGGING = {
    "version": 1,
    "handlers": {"console": {"class": "logging.StreamHandler"}},
    "root": {"level": "WARNING", "handlers": ["console"]},
}


def _config(work: Path, port: int, sql_port: int) -> dict[str, object]:
    """One loopback client listener, and no federation, key servers or reporting."""
    free = {"per_second": 1_000_000, "burst_count": 1_000_000}
    listener = {"type": "http", "port": port, "bind_addresses": [LOOPBACK]}
    database = {"host": LOOPBACK, "port": sql_port, "user": "bench", "dbname": "postgres"}
    return {
        "server_name": "localhost",
        "listeners": [listener | {"resources": [{"names": ["client"], "compress": False}]}],
        "database": {"name": "psycopg2", "args": database | {"cp_min": 5, "cp_max": 10}},
        "log_config": str(work / "logging.yaml"),
        "signing_key": f"ed25519 a_bench {secrets.token_hex(32)[:43]}",
        "macaroon_secret_key": secrets.token_hex(),
        "report_stats": False,
        "trusted_key_servers": [],
        "federation_domain_whitelist": [],
        "send_federation": False,
        "enable_media_repo": False,
        "media_store_path": str(work / "media"),
        "enable_registration": True,
        "enable_registration_without_verification": True,
        "bcrypt_rounds": 4,
        "presence": {"enabled": False},
        "push": {"enabled": False},  # also stops unread counts
        "background_updates": {"sleep_enabled": False},
        "filter_timeline_limit": 1000,
        "event_cache_size": "100K",
        "caches": {"global_factor": 10},
        "rc_message": free,
        "rc_registration": free,
        "rc_room_creation": free,
        "rc_joins": {"local": free},
        "rc_joins_per_room": free,
        "rc_login": {"address": free, "account": free},
    }


def _sync_path(timeline_limit: int) -> str:
    nothing = {"not_types": ["*"]}
    room = {
        "timeline": {"limit": timeline_limit},
        "state": {"lazy_load_members": True},
        "ephemeral": nothing,
        "account_data": nothing,
    }
    wanted = json.dumps({"presence": nothing, "account_data": nothing, "room": room})
    return f"{API}/sync?set_presence=offline&filter={quote(wanted.replace(' ', ''))}"


class Synapse:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._python = options.cache / "synapse/bin/python"
        self._jemalloc = options.cache / "jemalloc"
        self._database = PostgreSQL(options.workdir)
        self._server = Process(options.workdir / "synapse.log")
        self._http = HttpClient(self._server.port)
        self._numbers = itertools.count()
        self._tokens: dict[str, str] = {}
        self._polls: list[asyncio.Task[None]] = []

    def install(self) -> None:
        unpack_debs(self._jemalloc, ["libjemalloc2"], always="libjemalloc")
        if not self._python.with_name("synapse_homeserver").exists():
            output([sys.executable, "-m", "venv", self._python.parents[1]])
            output([self._python, "-m", "pip", "install", *PACKAGES])

    async def start(self) -> None:
        self._database.start()
        work = self._options.workdir
        config = _config(work, self._server.port, self._database.server.port)
        (work / "logging.yaml").write_text(json.dumps(LOGGING))
        (work / "homeserver.yaml").write_text(json.dumps(config))
        self._server.run(
            [self._python, "-m", "synapse.app.homeserver", "-c", work / "homeserver.yaml"],
            {"LD_PRELOAD": str(next(self._jemalloc.glob("usr/lib/*/libjemalloc.so.2")))},
        )
        # A new database has indexes still to be built; timing without them is unfair.
        async with asyncio.timeout(120):
            while self._database.sql("SELECT COUNT(*) FROM background_updates") != "0":
                await asyncio.sleep(0.5)

    async def stop(self) -> None:
        for poll in self._polls:
            poll.cancel()
        await asyncio.gather(*self._polls, return_exceptions=True)
        self._http.close()
        self._server.kill()
        self._database.stop()

    def pids(self) -> Mapping[str, int]:
        return {"server": self._server.pid, "database": self._database.server.pid}

    async def _post(self, path: str, user: str | None, body: object) -> Any:
        token = self._tokens[user] if user else ""
        return json.loads(await self._http.request("POST", path, token, json.dumps(body).encode()))

    async def create_users(self, n: int) -> Sequence[str]:
        users = [f"u{next(self._numbers)}" for _ in range(n)]

        async def register(some: Sequence[str]) -> None:
            for user in some:
                body = {"username": user, "password": "bench", "auth": {"type": "m.login.dummy"}}
                reply = await self._post(f"{API}/register", None, body)
                self._tokens[user] = reply["access_token"]

        await asyncio.gather(*(register(users[i::8]) for i in range(8)))
        return users

    async def create_room(self, members: Sequence[str]) -> str:
        body = {"preset": "public_chat", "name": f"room {next(self._numbers)}"}
        room = quote((await self._post(f"{API}/createRoom", members[0], body))["room_id"])
        for user in members[1:]:
            await self._post(f"{API}/rooms/{room}/join", user, {})
        return room

    async def connect(self, user: str, on_message: OnMessage) -> None:
        token = self._tokens[user]

        async def poll(reply: bytes) -> None:
            path = _sync_path(1000)  # high enough that a late poll leaves no gap
            while since := NEXT_BATCH.search(reply):
                query = f"{path}&timeout=120000&since={since[1].decode()}"
                reply = await self._http.request("GET", query, token)
                on_message(reply)

        first = await self._http.request("GET", _sync_path(1), token)
        self._polls.append(asyncio.create_task(poll(first)))

    async def send(self, user: str, room: str, text: str) -> None:
        path = f"{API}/rooms/{room}/send/m.room.message/t{next(self._numbers)}"
        body = f'{{"msgtype":"m.text","body":"{text}"}}'.encode()
        await self._http.request("PUT", path, self._tokens[user], body)

    async def first_paint(self, user: str, rooms: int, messages: int) -> bytes:
        state = [["m.room.name", ""], ["m.room.member", "$LAZY"]]
        window = {"ranges": [[0, rooms - 1]], "timeline_limit": messages, "required_state": state}
        body = json.dumps({"conn_id": f"c{next(self._numbers)}", "lists": {"all": window}})
        return await self._http.request("POST", SLIDING_SYNC, self._tokens[user], body.encode())
