"""Debian's ejabberd: MUC rooms archived (MAM) into MySQL, XMPP over plain TCP."""

import asyncio
import base64
import itertools
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import cast

from bench.databases import mysql_or_tidb
from bench.host import unpack_debs
from bench.target import OnMessage, Options
from testkit.ports import LOOPBACK
from testkit.process import Process

MUC = "conference.localhost"
STREAM = (
    "<stream:stream to='localhost' version='1.0' xmlns='jabber:client' "
    "xmlns:stream='http://etherx.jabber.org/streams'>"
)


def _config(port: int, sql_port: int) -> dict[str, object]:
    """One loopback listener, and no shaper, s2s, ACME, STUN or HTTP."""
    room = {"mam": True, "persistent": True, "max_users": 5000, "presence_broadcast": []}
    return {
        "hosts": ["localhost"],
        "loglevel": "warning",
        "listen": [{"ip": LOOPBACK, "port": port, "module": "ejabberd_c2s", "backlog": 1024}],
        "acme": {"auto": False},
        "s2s_access": "none",
        "auth_method": "sql",
        "auth_password_format": "plain",
        "default_db": "sql",
        "sql_type": "mysql",
        "sql_server": LOOPBACK,
        "sql_port": sql_port,
        "sql_database": "bench",
        "sql_username": "bench",
        "sql_password": "bench",
        "sql_pool_size": 10,
        "modules": {
            "mod_mam": {},
            "mod_muc": {"max_users": 5000, "history_size": 0, "default_room_options": room},
        },
    }


class _Client(asyncio.Protocol):
    transport: asyncio.Transport

    def __init__(self) -> None:
        self.on_message: OnMessage | None = None
        self._buffer = b""
        self._expected: dict[bytes, asyncio.Future[None]] = {}

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        self._fail(ConnectionError(f"stream closed: {self._buffer[-300:]!r}"))

    def data_received(self, data: bytes) -> None:
        data = self._buffer + data
        if self.on_message is None:  # still logging in and joining
            self._buffer = b"" if self._settle(data) else data
            return
        _, _, self._buffer = data.rpartition(b"</message>")
        whole = data[: len(data) - len(self._buffer)]
        if self._expected:
            self._settle(whole)
        self.on_message(whole)

    def _settle(self, data: bytes) -> bool:
        if b"<error" in data or b"<failure" in data:
            self._fail(RuntimeError(f"refused: {data[-600:]!r}"))
        found = [needle for needle in self._expected if needle in data]
        for needle in found:
            if not (future := self._expected.pop(needle)).done():
                future.set_result(None)
        return bool(found)

    def _fail(self, error: Exception) -> None:
        while self._expected:
            if not (future := self._expected.popitem()[1]).done():
                future.set_exception(error)

    def ask(self, xml: str, until: str) -> asyncio.Future[None]:
        future = self._expected[until.encode()] = asyncio.get_running_loop().create_future()
        self.transport.write(xml.encode())
        return future


class Ejabberd:
    def __init__(self, options: Options) -> None:
        self._options, self._root = options, options.cache / "ejabberd"
        self._database = mysql_or_tidb(options)
        self._server = Process(options.workdir / "ejabberd.out")
        self._numbers = itertools.count()
        self._rooms: defaultdict[str, list[str]] = defaultdict(list)
        self._clients: dict[str, _Client] = {}

    def install(self) -> None:
        unpack_debs(self._root, ["ejabberd", "erlang-p1-mysql"], always="ejabberd|erlang")

    def _find(self, pattern: str) -> Path:
        return next(self._root.glob(pattern))

    async def start(self) -> None:
        self._database.start()
        schema = self._find("usr/share/ejabberd/sql/mysql.sql").read_text()
        if self._options.tidb:  # TiDB has no FULLTEXT
            schema = schema.replace("CREATE FULLTEXT INDEX", "-- CREATE FULLTEXT INDEX")
        self._database.sql(schema)
        work = self._options.workdir
        config = _config(self._server.port, self._database.server.port)
        (work / "ejabberd.yml").write_text(json.dumps(config))
        erts, libs = self._find("usr/lib/erlang/erts-*"), self._find("usr/lib/*/ejabberd-*").parent
        env = {
            "HOME": str(work),
            "ROOTDIR": str(erts.parent),
            "BINDIR": str(erts / "bin"),
            "EMU": "beam",
            "PROGNAME": "erl",
            "ERL_LIBS": str(libs),
            "LD_LIBRARY_PATH": str(libs),
            "ERL_CRASH_DUMP_BYTES": "0",
            "EJABBERD_CONFIG_PATH": str(work / "ejabberd.yml"),
            "EJABBERD_LOG_PATH": str(work / "ejabberd.log"),
        }
        # The node has no name, so there is no epmd and no distribution port. Idle
        # schedulers don't spin, which would count as CPU time and starve the database.
        flags = ["+sbwt", "none", "+sbwtdcpu", "none", "+sbwtdio", "none", "-noinput"]
        flags += ["-mnesia", "dir", f'"{work}/mnesia"', "-s", "ejabberd"]
        self._server.run([erts / "bin/erlexec", *flags], env)

    async def stop(self) -> None:
        for client in self._clients.values():
            client.transport.abort()
        self._server.kill()
        self._database.stop()

    def pids(self) -> Mapping[str, int]:
        return {"server": self._server.pid, "database": self._database.server.pid}

    async def create_users(self, n: int) -> Sequence[str]:
        users = [f"u{next(self._numbers)}" for _ in range(n)]
        rows = ",".join(f"('{user}','bench')" for user in users)
        self._database.sql(f"INSERT INTO users (username, password) VALUES {rows}")
        return users

    async def create_room(self, members: Sequence[str]) -> str:
        room = f"r{next(self._numbers)}@{MUC}"  # comes to exist at the first join
        for user in members:
            self._rooms[user].append(room)
        return room

    async def connect(self, user: str, on_message: OnMessage) -> None:
        loop = asyncio.get_running_loop()
        _, client = await loop.create_connection(_Client, LOOPBACK, self._server.port)
        self._clients[user] = client
        login = base64.b64encode(f"\0{user}\0bench".encode()).decode()
        urn = "urn:ietf:params:xml:ns:xmpp"
        async with asyncio.timeout(60):
            await client.ask(STREAM, "</stream:features>")
            await client.ask(f"<auth xmlns='{urn}-sasl' mechanism='PLAIN'>{login}</auth>", "<succ")
            await client.ask(STREAM, "</stream:features>")
            bind = f"<bind xmlns='{urn}-bind'><resource>b</resource></bind>"
            await client.ask(f"<iq type='set' id='b'>{bind}</iq>", "</iq>")
            for room in self._rooms[user]:
                join = "<x xmlns='http://jabber.org/protocol/muc'/>"
                await client.ask(f"<presence to='{room}/{user}'>{join}</presence>", "<subject")
        client.on_message = on_message

    async def send(self, user: str, room: str, text: str) -> None:
        """The room's echo is the confirmation: it follows the archive INSERT."""
        stanza = f"<message to='{room}' type='groupchat'><body>{text}</body></message>"
        await self._clients[user].ask(stanza, until=text)
