"""Questions to two agents, and their daemon, which answers each delivery and then acks it."""

import asyncio
import random
from time import monotonic
from typing import Any

import msgspec
from websockets.asyncio.client import ClientConnection

from chaos.features import Feature
from chaos.history import Agent, Wake
from chaos.sockets import Redialer
from chaos.team import Outgoing, Person, Team, Text
from chaos.waiting import patiently
from testkit.databases import run_sql

FORGOTTEN_SHARE = 0.05
"""Of deliveries: the daemon drops its connection in place of the ack."""


class Wakes(Feature):
    every = 400

    def __init__(self, team: Team, messages: int, database_url: str) -> None:
        super().__init__(team, messages)
        self._database_url, self._machine_token = database_url, ""

    async def set_up(self) -> None:
        machine = await self.team.manage("POST", "/machines", {"name": "box"})
        self._machine_token = machine["token"]
        for name in ("first agent", "second agent"):
            request = {"name": name, "machineId": machine["machineId"]}
            made = await self.team.manage("POST", "/agents", request)
            self.team.agents.append(Person(made["token"], "", made["memberId"]))
            self.history.add(Agent(made["memberId"]))
            for room in self.team.rooms:
                await self.team.set_joined(room, made["memberId"], True)

    async def step(self, rng: random.Random) -> bool:
        question = self.team.compose(rng, mention=rng.choice(self.team.agents).member_id)
        return await self.team.send(question) is not None

    async def until_all_acked(self) -> None:
        async def is_empty() -> bool:
            query = "SELECT 1 FROM scope_fanout_outbox LIMIT 1"
            return not await asyncio.to_thread(run_sql, self._database_url, query)

        await patiently(is_empty)

    async def run_daemon(self, rng: random.Random) -> None:
        client, path = self.team.client, self.team.base + "/daemon/stream"
        redialer = Redialer(client, self._machine_token, "the daemon")

        async def converse(socket: ClientConnection, asked_at: float) -> None:
            await socket.send('{"kind":"ready","daemonVersion":"1.0.0"}')
            while True:
                frame = msgspec.json.decode(await socket.recv(decode=False))
                if frame["kind"] == "ready.ok":
                    redialer.failures = 0
                elif frame["kind"] != "delivery":
                    redialer.surprise(str(frame))
                else:
                    await self._answer(frame, asked_at)
                    if rng.random() < FORGOTTEN_SHARE:
                        return
                    await socket.send(f'{{"kind":"ack","deliveryId":"{frame["deliveryId"]}"}}')

        while await redialer.dial(rng.choice(client.ports), path, converse):
            pass

    async def _answer(self, delivery: dict[str, Any], asked_at: float) -> None:
        [agent] = (one for one in self.team.agents if one.member_id == delivery["agentMemberId"])
        key, question = delivery["deliveryId"], delivery["message"]["clientMessageId"]
        self.history.add(Wake(agent.member_id, key, question, asked_at, monotonic()))
        await self.team.send(Outgoing(agent, delivery["scopeId"], key, Text(f"About {question}")))
