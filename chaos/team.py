"""One workspace of people in rooms: setting it up, and the plain messages and roster changes."""

import asyncio
import random
from collections import defaultdict, deque
from itertools import accumulate, count
from math import inf
from time import monotonic
from typing import Any, Literal, NamedTuple

from chaos.client import Answer, Client
from chaos.history import RosterChange, Write, fingerprint
from chaos.waiting import SETTLE_SECONDS, for_each
from chaos.wire import decode_message

BODY_BYTES = 120
WORD, WORD_SHARE = "needle", 0.03
"""What the run searches for, and how many texts have it."""

Asked = tuple[str, str, str, float, float, float, bool, str]
"""The fields of a `Request`."""


class Person(NamedTuple):
    token: str
    user_id: str
    member_id: str


class Text(NamedTuple):
    body: str
    has_word: bool = False
    mention: str = ""


class Outgoing(NamedTuple):
    author: Person
    room: str
    key: str
    text: Text
    root: "Sent | None" = None


class Sent(NamedTuple):
    outgoing: Outgoing
    scope: str
    seq: int
    message_id: str

    @property
    def path(self) -> str:
        return f"/scopes/{self.scope}/messages/{self.message_id}"


class Team:
    """The owner is in every room, manages them, and has no device."""

    def __init__(self, client: Client) -> None:
        self.client, self.history = client, client.history
        self.workspace_id = self.base = ""
        self.owner = Person("", "", "")
        self.people: list[Person] = []
        self.agents: list[Person] = []
        self.rooms: dict[str, list[Person]] = {}
        """Who began in each room. They go on writing to it while they are removed."""
        self.recent: dict[str, deque[Sent]] = defaultdict(lambda: deque(maxlen=30))
        """By room: messages to react to, reply to and read up to."""
        self.texts_with_word: set[tuple[str, int]] = set()
        """Each with its message's key."""
        self.confirmed_sends = 0
        self.stored_at: dict[int, float] = defaultdict(float)
        """By port: when a send that the server has lately stored was asked for."""
        self.allowance, self.pause_past_allowance = inf, 0.0
        """Past this many sends, the senders only keep the load alive."""
        self.is_stopping = False
        self.settle_seconds: float = SETTLE_SECONDS
        self._numbers = count(1)

    async def set_up(self, admin_token: str, people: int, rooms: int, room_size: int) -> None:
        call = self.client.call
        owner = await call(admin_token, "POST", "/api/v1/users", {"name": "owner"})
        workspace = await call(owner["token"], "POST", "/api/v1/workspaces", {"name": "chaos"})
        self.owner = Person(owner["token"], owner["userId"], workspace["memberId"])
        self.workspace_id = workspace["workspaceId"]
        self.base = f"/api/v1/workspaces/{self.workspace_id}"

        async def add_person(number: int) -> Person:
            user = await call(admin_token, "POST", "/api/v1/users", {"name": f"user {number}"})
            member = await self.manage("POST", "/members", {"userId": user["userId"]})
            return Person(user["token"], user["userId"], member["memberId"])

        async def add_room(number: int) -> tuple[str, list[Person]]:
            first = number * people // rooms
            roster = [self.people[(first + place) % people] for place in range(room_size)]
            return await self.add_room(f"room {number}", roster), roster

        self.people = await for_each(range(people), add_person)
        self.rooms = dict(await for_each(range(rooms), add_room))

    async def manage(self, method: str, path: str, body: object = None) -> Any:
        return await self.client.call(self.owner.token, method, self.base + path, body)

    async def add_room(self, name: str, roster: list[Person], **options: object) -> str:
        ids, began = [person.member_id for person in roster], monotonic()
        request = {"type": "channel", "name": name, "memberIds": ids, **options}
        room: str = (await self.manage("POST", "/scopes", request))["scopeId"]
        for member_id in (self.owner.member_id, *ids):
            self.history.add(RosterChange(member_id, room, True, began, monotonic(), 0))
        return room

    async def until_sent(self, total: float) -> None:
        while self.confirmed_sends < total:  # noqa: ASYNC110 (an event would cost every send)
            await asyncio.sleep(0.02)

    def new_key(self) -> str:
        return f"k{next(self._numbers)}"

    def new_text(self, rng: random.Random, key: str, mention: str = "") -> Text:
        has_word = rng.random() < WORD_SHARE
        words = [key, f"v{next(self._numbers)}", "😀", WORD * has_word, mention and f"<@{mention}>"]
        return Text(f"{' '.join(words)} ".ljust(BODY_BYTES - 3, "x"), has_word, mention)

    def compose(self, rng: random.Random, room: str = "", mention: str = "") -> Outgoing:
        """By any of the room's people, other than the one who is mentioned."""
        room, key = room or rng.choice(list(self.rooms)), self.new_key()
        author = rng.choice([one for one in self.rooms[room] if one.member_id != mention])
        return Outgoing(author, room, key, self.new_text(rng, key, mention))

    def pick_recent(self, rng: random.Random) -> tuple[Sent, Person] | None:
        """A message, and one of its room's people."""
        room = rng.choice(list(self.rooms))
        recent = self.recent[room]
        return (rng.choice(recent), rng.choice(self.rooms[room])) if recent else None

    async def ask(
        self,
        person: Person,
        about: Outgoing,
        call: tuple[str, str],
        body: object = None,
        port: int | None = None,
    ) -> tuple[Asked, Answer]:
        """`call` is a method, and a path in the workspace."""
        began, (method, path) = monotonic(), call
        answer = await self.client.request(person.token, method, self.base + path, body, port)
        times = (began, answer.asked_at, monotonic())
        asked = (person.member_id, about.room, about.key, *times, answer.retried, answer.refusal)
        return asked, answer

    async def send(
        self, outgoing: Outgoing, port: int | None = None, **more: object
    ) -> Sent | None:
        root = outgoing.root
        path = f"{root.path}/thread" if root else f"/scopes/{outgoing.room}/messages"
        request = {"body": outgoing.text.body, "clientMessageId": outgoing.key, **more}
        asked = await self.ask(outgoing.author, outgoing, ("POST", path), request, port)
        return self._record("send", outgoing, outgoing.text, *asked)

    async def revise(self, sent: Sent, text: Text | None, port: int | None = None) -> bool:
        """Edit it or, without a text, delete it."""
        about = sent.outgoing
        call, request = (("PATCH" if text else "DELETE"), sent.path), text and {"body": text.body}
        asked = await self.ask(about.author, about, call, request, port)
        return self._record("edit" if text else "delete", about, text, *asked) is not None

    def _record(
        self,
        kind: Literal["send", "edit", "delete"],
        about: Outgoing,
        text: Text | None,
        asked: Asked,
        answer: Answer,
    ) -> Sent | None:
        write, sent = Write(*asked, kind, fingerprint(text.body if text else None)), None
        write.root = about.root.outgoing.key if about.root else ""
        if text:
            write.has_word, write.mention = text.has_word, text.mention
        if write.has_word:
            self.texts_with_word.add((write.key, write.text))
        if not write.refusal:
            message = decode_message(answer.content).message
            write.seq, write.revision = message.seq, message.revision
            sent = Sent(about, message.scope_id, message.seq, message.message_id)
            if answer.status == 201:
                self.confirmed_sends += 1
                self.stored_at[answer.port] = answer.asked_at
        self.history.add(write)
        return sent

    async def write(
        self, rng: random.Random, *, revising: float = 0, quiet_rooms: int = 0, pause: float = 0
    ) -> None:
        """One closed-loop sender. `revising` is its share of edits, deletes and repeated sends."""
        rooms, port = list(self.rooms), None
        weights = list(accumulate(0.01 if n < quiet_rooms else 1 for n in range(len(rooms))))
        own: deque[Sent] = deque(maxlen=20)
        while not self.is_stopping:
            # It keeps to one server for a while, or all would soon be waiting for a frozen one.
            if port is None or rng.random() < 0.02:
                port = rng.choice(self.client.ports)
            if own and rng.random() < revising:
                await self.follow_up(rng, own, port)
            elif sent := await self.send(
                self.compose(rng, rng.choices(rooms, cum_weights=weights)[0]), port
            ):
                own.append(sent)
                self.recent[sent.outgoing.room].append(sent)
            if self.confirmed_sends > self.allowance:
                await asyncio.sleep(rng.uniform(0, 2 * self.pause_past_allowance))
            elif pause:
                await asyncio.sleep(rng.uniform(0, 2 * pause))

    async def follow_up(
        self, rng: random.Random, own: deque[Sent], port: int | None = None, mention: str = ""
    ) -> None:
        """Edit, delete or repeat one of the messages that only this caller changes."""
        sent = rng.choice(own)
        kind = rng.choices(("edit", "delete", "send"), (6, 2, 1))[0]
        if kind == "edit":
            await self.revise(sent, self.new_text(rng, sent.outgoing.key, mention), port)
        elif kind == "delete":
            own.remove(sent)
            await self.revise(sent, None, port)
        else:
            await self.send(sent.outgoing, port)

    async def set_joined(self, room: str, member_id: str, joined: bool) -> None:
        request, began = {"addMemberIds" if joined else "removeMemberIds": [member_id]}, monotonic()
        last_seq = (await self.manage("PATCH", f"/scopes/{room}", request))["lastSeq"]
        self.history.add(RosterChange(member_id, room, joined, began, monotonic(), last_seq))

    async def change_rosters(self, rng: random.Random, pause: float) -> None:
        """Remove people and bring them back, some at once and some much later."""
        out: list[tuple[str, Person]] = []
        while not self.is_stopping:
            room = rng.choice(list(self.rooms))
            place = (room, rng.choice(self.rooms[room]))
            if out and rng.random() < len(out) / 8:
                place = rng.choice(out)
            await self.set_joined(place[0], place[1].member_id, place in out)
            if place in out:
                out.remove(place)
            else:
                out.append(place)
            await asyncio.sleep(rng.uniform(0, 2 * pause))
