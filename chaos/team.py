"""One workspace of people in rooms: setting it up, writing to it, and reading it back."""

import asyncio
import random
from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from itertools import accumulate, count
from time import monotonic
from typing import Literal, NamedTuple, TypeVar

from chaos.client import Client
from chaos.history import RosterChange, StoredMessage, StoredScope, Surprise, Write, fingerprint

T = TypeVar("T")
R = TypeVar("R")
AT_ONCE = 16
BODY_BYTES = 120


class Person(NamedTuple):
    token: str
    user_id: str
    member_id: str


class Sent(NamedTuple):
    author: Person
    scope: str
    key: str
    message_id: str


async def for_each(items: Iterable[T], action: Callable[[T], Awaitable[R]]) -> list[R]:
    room = asyncio.Semaphore(AT_ONCE)

    async def in_turn(item: T) -> R:
        async with room:
            return await action(item)

    return await asyncio.gather(*map(in_turn, items))


def _body(key: str, version: int) -> str:
    return f"{key} v{version} 😀 ".ljust(BODY_BYTES - 3, "x")


class Team:
    """The owner is in every room, manages them, and has no device."""

    def __init__(self, client: Client) -> None:
        self.client, self.history = client, client.history
        self.workspace_id = self.base = self._owner_token = ""
        self.people: list[Person] = []
        self.rooms: dict[str, list[Person]] = {}
        """Who began in each room. They go on writing to it while they are removed."""
        self.confirmed_sends = 0
        self.is_stopping = False
        self._numbers = count(1)

    async def set_up(self, admin_token: str, people: int, rooms: int, room_size: int) -> None:
        call = self.client.call
        owner = await call(admin_token, "POST", "/api/v1/users", {"name": "owner"})
        token = self._owner_token = owner["token"]
        workspace = await call(token, "POST", "/api/v1/workspaces", {"name": "chaos"})
        self.workspace_id = workspace["workspaceId"]
        self.base = f"/api/v1/workspaces/{self.workspace_id}"

        async def add_person(number: int) -> Person:
            user = await call(admin_token, "POST", "/api/v1/users", {"name": f"user {number}"})
            member = await call(token, "POST", self.base + "/members", {"userId": user["userId"]})
            return Person(user["token"], user["userId"], member["memberId"])

        async def add_room(number: int) -> tuple[str, list[Person]]:
            first = number * people // rooms
            roster = [self.people[(first + place) % people] for place in range(room_size)]
            ids, began = [person.member_id for person in roster], monotonic()
            request = {"type": "channel", "name": f"room {number}", "memberIds": ids}
            scope = (await call(token, "POST", self.base + "/scopes", request))["scopeId"]
            for member_id in ids:
                self.history.add(RosterChange(member_id, scope, True, began, monotonic(), 0))
            return scope, roster

        self.people = await for_each(range(people), add_person)
        self.rooms = dict(await for_each(range(rooms), add_room))

    async def write(
        self, rng: random.Random, *, revising: float = 0, quiet_rooms: int = 0, pause: float = 0
    ) -> None:
        """One closed-loop sender. `revising` is its share of edits, deletes and repeated sends."""
        scopes = list(self.rooms)
        weights = list(accumulate(0.01 if n < quiet_rooms else 1 for n in range(len(scopes))))
        recent: deque[Sent] = deque(maxlen=20)
        while not self.is_stopping:
            if recent and rng.random() < revising:
                sent = rng.choice(recent)
                kind = rng.choices(("edit", "delete", "send"), (6, 2, 1))[0]
                if kind == "edit":
                    await self._request("edit", sent, _body(sent.key, next(self._numbers)))
                elif kind == "delete":
                    recent.remove(sent)
                    await self._request("delete", sent, None)
                else:
                    await self._request("send", sent, _body(sent.key, 0))
            else:
                scope = rng.choices(scopes, cum_weights=weights)[0]
                sent = Sent(rng.choice(self.rooms[scope]), scope, f"k{next(self._numbers)}", "")
                if message_id := await self._request("send", sent, _body(sent.key, 0)):
                    self.confirmed_sends += 1
                    recent.append(sent._replace(message_id=message_id))
            if pause:
                await asyncio.sleep(rng.uniform(0, 2 * pause))

    async def _request(
        self, kind: Literal["send", "edit", "delete"], sent: Sent, body: str | None
    ) -> str | None:
        path, began = f"{self.base}/scopes/{sent.scope}/messages", monotonic()
        request: object = {"body": body, "clientMessageId": sent.key}
        method = "POST"
        if kind != "send":
            path += f"/{sent.message_id}"
            method, request = ("PATCH", {"body": body}) if kind == "edit" else ("DELETE", None)
        answer = await self.client.request(sent.author.token, method, path, request)
        what = (kind, sent.author.member_id, sent.scope, sent.key, fingerprint(body))
        write = Write(*what, began, monotonic(), answer.retried, confirmed=answer.status < 300)
        message_id = None
        if write.confirmed:
            message = answer.json()["message"]
            write.seq, write.revision = message["seq"], message["revision"]
            message_id = str(message["messageId"])
        elif answer.status != 404:
            self.history.add(Surprise(f"{method} {path}: {answer.status} {answer.content!r}"))
        self.history.add(write)
        return message_id

    async def change_rosters(self, rng: random.Random, pause: float) -> None:
        """Remove people and bring them back, some at once and some much later."""
        out: list[tuple[str, Person]] = []
        while not self.is_stopping:
            scope = rng.choice(list(self.rooms))
            place = (scope, rng.choice(self.rooms[scope]))
            if out and rng.random() < len(out) / 8:
                place = rng.choice(out)
            joins, began = place in out, monotonic()
            scope, member_id = place[0], place[1].member_id
            request = {"addMemberIds" if joins else "removeMemberIds": [member_id]}
            path = f"{self.base}/scopes/{scope}"
            last_seq = (await self.client.call(self._owner_token, "PATCH", path, request))[
                "lastSeq"
            ]
            self.history.add(RosterChange(member_id, scope, joins, began, monotonic(), last_seq))
            if joins:
                out.remove(place)
            else:
                out.append(place)
            await asyncio.sleep(rng.uniform(0, 2 * pause))

    async def read_back(self) -> dict[str, StoredScope]:
        stored = {scope: StoredScope(scope, {}, []) for scope in self.rooms}

        async def read_messages(scope: str) -> None:
            messages, has_more = stored[scope].messages, True
            while has_more:
                after = messages[-1].seq if messages else 0
                path = f"{self.base}/scopes/{scope}/messages?afterSeq={after}&limit=200"
                page = await self.client.call(self._owner_token, "GET", path)
                has_more = page["hasMore"]
                for m in page["messages"]:
                    who = (m["clientMessageId"], m["authorMemberId"])
                    text = fingerprint(m["body"])
                    messages.append(StoredMessage(m["seq"], *who, m["revision"], text))

        async def read_scopes(person: Person) -> None:
            page = await self.client.call(person.token, "GET", self.base + "/scopes?limit=200")
            for scope in page["scopes"]:
                stored[scope["scopeId"]].members[person.member_id] = scope["effectiveFromSeq"]

        await for_each(self.rooms, read_messages)
        await for_each(self.people, read_scopes)
        return stored
