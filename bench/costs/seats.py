"""A person in a room, and the writes that they make there."""

import asyncio
import itertools
import json
import secrets
from dataclasses import dataclass, field

from bench.costs.replica import Audience, Message, Replica, decode_answer
from bench.httpclient import HttpClient
from bench.ledger import prose

THREADS_PER_ROOM = 4
REACTED_MESSAGES = 40
_texts = itertools.cycle(prose())


@dataclass(eq=False)
class Person:
    member_id: str
    token: str
    http: HttpClient
    replica: Replica = field(default_factory=Replica)


@dataclass
class Agent:
    member_id: str
    audience: Audience
    """Its daemon, which counts the wakes."""
    mentions: int = 0


@dataclass
class Room:
    workspace_path: str
    scope_id: str
    audience: Audience
    agent: Agent | None
    message_ids: list[str] = field(default_factory=list)
    threads_started: int = 0


class Seat:
    """Each write notes who must hear of it."""

    def __init__(self, person: Person, room: Room, place: int) -> None:
        self.person, self.room, self._place = person, room, place
        self.own_devices = Audience([person.replica])
        self.read_seq = 0
        self._messages = f"{room.workspace_path}/scopes/{room.scope_id}/messages"
        self._own_ids: list[str] = []
        self._edits = self._reactions = self._length = 0
        self._appending = asyncio.Lock()

    async def _call(self, method: str, path: str, body: str) -> bytes:
        return await self.person.http.request(method, path, self.person.token, body.encode())

    async def _write(self, method: str, path: str, body: str) -> Message:
        message = decode_answer(await self._call(method, path, body)).message
        assert message is not None
        return message

    async def _send(self, body: str) -> Message:
        message = await self._write("POST", self._messages, body)
        self.room.audience.expect(message.scope_id, message.seq)
        self.room.message_ids.append(message.message_id)
        self._own_ids.append(message.message_id)
        return message

    async def send(self) -> None:
        await self._send(_new_message())

    async def send_twice(self) -> None:
        body = _new_message()
        first = await self._send(body)
        if (await self._write("POST", self._messages, body)).seq != first.seq:
            raise RuntimeError("a retried send was stored twice")

    async def mention_agent(self) -> None:
        agent = self.room.agent
        assert agent is not None
        await self._send(_new_message(f"<@{agent.member_id}> "))
        agent.mentions += 1
        agent.audience.expect("wakes", agent.mentions)

    async def mark_read(self) -> None:
        scope_id = self.room.scope_id
        seq = self.read_seq = self.read_seq + 1
        body = f'{{"targets":[{{"scopeId":"{scope_id}","seq":{seq}}}]}}'
        answer = await self._call("POST", f"{self.room.workspace_path}/read", body)
        if json.loads(answer)["readState"][scope_id]["lastReadSeq"] < seq:
            raise RuntimeError("a read mark did not advance: too few messages were prepared")
        self.own_devices.expect(("read", scope_id), seq)

    async def edit(self) -> None:
        self._edits += 1
        message_id = self._own_ids[-1 - self._edits % len(self._own_ids)]
        body = f'{{"body":"{self._edits} {next(_texts)}"}}'
        message = await self._write("PATCH", f"{self._messages}/{message_id}", body)
        self.room.audience.expect(("revision", message_id), message.revision)

    async def start_answer(self) -> None:
        await self._send('{"streaming":true}')

    async def append(self) -> None:
        """20 characters, to the seat's one answer."""
        message_id = self._own_ids[0]
        async with self._appending:
            body = f'{{"offset":{self._length},"text":"{next(_texts)[:20]}"}}'
            answer = await self._call("POST", f"{self._messages}/{message_id}/append", body)
            self._length = json.loads(answer)["length"]
        self.room.audience.expect(("length", message_id), self._length)

    async def react(self) -> None:
        """Goes round the room's first messages, with another emoji on each lap."""
        self._reactions += 1
        lap, step = divmod(self._reactions, REACTED_MESSAGES)
        message_id = self.room.message_ids[(self._place + step) % REACTED_MESSAGES]
        body = f'{{"reaction":"{chr(ord("😀") + lap)}"}}'
        answer = await self._call("POST", f"{self._messages}/{message_id}/reactions", body)
        self.room.audience.expect(
            ("reactions", message_id), decode_answer(answer).reaction_revision
        )

    async def _reply_to(self, root_id: str) -> None:
        reply = await self._write("POST", f"{self._messages}/{root_id}/thread", _new_message())
        self.own_devices.expect(reply.scope_id, reply.seq)
        self.room.audience.expect(("replies", root_id), reply.seq)

    async def reply(self) -> None:
        await self._reply_to(self.room.message_ids[self._place % THREADS_PER_ROOM])

    async def start_thread(self) -> None:
        room = self.room
        room.threads_started += 1
        if room.threads_started > len(room.message_ids):
            raise RuntimeError("every message has a thread: too few were prepared")
        await self._reply_to(room.message_ids[room.threads_started - 1])


def _new_message(prefix: str = "") -> str:
    return f'{{"body":"{prefix}{next(_texts)}","clientMessageId":"{secrets.token_hex(8)}"}}'
