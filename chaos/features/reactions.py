"""Reactions that are given and taken back, several at once on one message."""

import asyncio
import random
from urllib.parse import quote

from chaos.features import Feature
from chaos.history import Reaction, StoredReactors
from chaos.read_back import Stored
from chaos.team import Person, Sent
from chaos.waiting import for_each

REACTIONS = ("👍", "🎉")


class Reactions(Feature):
    every, is_in_release = 200, True

    async def step(self, rng: random.Random) -> bool:
        if (picked := self.team.pick_recent(rng)) is None:
            return False
        sent = picked[0]
        people = rng.sample(self.team.rooms[sent.outgoing.room], 3)
        turns = (
            self._toggle(sent, one, rng.choice(REACTIONS), rng.randint(1, 3)) for one in people
        )
        return any(await asyncio.gather(*turns))

    async def _toggle(self, sent: Sent, person: Person, reaction: str, times: int) -> bool:
        path = f"{sent.path}/reactions"
        for added in (True, False, True)[:times]:
            call = ("POST", path) if added else ("DELETE", f"{path}/{quote(reaction)}")
            body = {"reaction": reaction} if added else None
            asked, answer = await self.team.ask(person, sent.outgoing, call, body)
            self.history.add(Reaction(*asked, reaction, added))
        return not answer.refusal

    async def read_back(self, stored: Stored) -> None:
        async def read(key: str) -> None:
            found = (await self.team.manage("GET", f"{stored.paths[key]}/reactors"))["reactors"]
            self.history.add(StoredReactors(key, [(r["memberId"], r["reaction"]) for r in found]))

        await for_each([m.key for ms in stored.changed.values() for m in ms if m.reactions], read)
