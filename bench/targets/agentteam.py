"""Our server, through its public routes and stream."""

import asyncio
import json
import secrets
import time
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from bench.databases import MySQL, mysql_or_tidb
from bench.delay import start_delay
from bench.httpclient import HttpClient
from bench.sockets import EventStream, open_events
from bench.target import OnMessage, Options
from testkit.process import Process
from testkit.server import ServerProcess


class _Snapshot(msgspec.Struct):
    messages: msgspec.Raw


async def wait_for_search(database: MySQL) -> float:
    """Seconds until every message is indexed. Conversation lists catch up as they are read."""
    began = time.monotonic()
    while database.sql(
        "SELECT 1 FROM search_queue q JOIN scopes s ON s.id = q.scope_id "
        "WHERE q.seq < s.latest_seq LIMIT 1"
    ):
        await asyncio.sleep(0.05)
    return time.monotonic() - began


class AgentTeam:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._database = mysql_or_tidb(options)
        self._server = ServerProcess(options.workdir, None)
        self._delay = Process(options.workdir / "delay.log")
        self.http = HttpClient(self._server.port)
        self._batch = str(options.batch).lower()
        self._tokens: dict[str, str] = {}
        self._user_ids: dict[str, str] = {}
        self._streams: dict[str, EventStream] = {}
        self._owner = self.base = ""

    def install(self) -> None:
        """`make setup` in the project has done it."""

    async def start(self) -> None:
        self._database.start()
        port = self._database.server.port
        if delay_ms := self._options.database_delay_ms:
            port = start_delay(self._delay, port, delay_ms)
        self._server.configure(database_url=self._database.url(port))
        self._server.start()
        self._owner = (await self._post("/api/v1/users", self._server.admin_token, name="owner"))[
            "token"
        ]
        workspace = await self._post("/api/v1/workspaces", self._owner, name="bench")
        self.base = f"/api/v1/workspaces/{workspace['workspaceId']}"

    async def stop(self) -> None:
        for stream in self._streams.values():
            stream.transport.abort()
        self.http.close()
        self._server.kill()
        self._delay.kill()
        self._database.stop()

    def pids(self) -> Mapping[str, int]:
        return {"server": self._server.pid, "database": self._database.server.pid}

    async def _post(self, path: str, token: str, **body: object) -> Any:
        return json.loads(await self.http.request("POST", path, token, json.dumps(body).encode()))

    async def create_users(self, n: int) -> Sequence[str]:
        members = []
        for _ in range(n):
            user = await self._post(
                "/api/v1/users", self._server.admin_token, name=secrets.token_hex(6)
            )
            member = await self._post(f"{self.base}/members", self._owner, userId=user["userId"])
            self._tokens[member["memberId"]] = user["token"]
            self._user_ids[member["memberId"]] = user["userId"]
            members.append(member["memberId"])
        return members

    async def issue_token(self, member: str) -> Any:
        path = f"/api/v1/users/{self._user_ids[member]}/tokens"
        return await self._post(path, self._tokens[member])

    async def create_agents(self, n: int) -> Sequence[str]:
        machine = await self._post(f"{self.base}/machines", self._owner, name="box")
        agents, fields = [], {"name": "agent", "machineId": machine["machineId"]}
        for _ in range(n):
            agent = await self._post(f"{self.base}/agents", self._owner, **fields)
            self._tokens[agent["memberId"]] = agent["token"]
            agents.append(agent["memberId"])
        return agents

    async def post_as(self, member: str, path: str, **body: object) -> Any:
        return await self._post(self.base + path, self._tokens[member], **body)

    async def create_room(self, members: Sequence[str]) -> str:
        room = {"type": "channel", "name": secrets.token_hex(6), "memberIds": list(members[1:])}
        scope = await self._post(f"{self.base}/scopes", self._tokens[members[0]], **room)
        return str(scope["scopeId"])

    async def connect(self, user: str, on_message: OnMessage) -> None:
        if earlier := self._streams.get(user):
            earlier.transport.close()
        self._streams[user] = await open_events(
            self.http, self.base, self._tokens[user], on_message, f"batch={self._batch}"
        )

    async def send(self, user: str, room: str, text: str) -> None:
        body = f'{{"body":"{text}","clientMessageId":"{secrets.token_hex(8)}"}}'.encode()
        path = f"{self.base}/scopes/{room}/messages"
        await self.http.request("POST", path, self._tokens[user], body)

    async def seconds_to_catch_up(self) -> float:
        return await wait_for_search(self._database)

    def open_sockets(self) -> int:
        return sum(not stream.transport.is_closing() for stream in self._streams.values())

    async def first_paint(self, user: str, rooms: int, messages: int) -> bytes:
        query = f"clientId={secrets.token_hex(6)}&limitScopes={rooms}&limitMessages={messages}"
        path = f"{self.base}/snapshot?{query}"
        reply = await self.http.request("GET", path, self._tokens[user])
        return bytes(msgspec.json.decode(reply, type=_Snapshot).messages)
