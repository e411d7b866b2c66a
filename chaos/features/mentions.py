"""Mentions in rooms and threads, which edits add, move and take back."""

import random
from collections import deque

from chaos.features import Feature
from chaos.history import StoredMentions
from chaos.read_back import Stored
from chaos.team import Person
from chaos.waiting import for_each


class Mentions(Feature):
    every, workers = 150, 2

    async def step(self, rng: random.Random) -> bool:
        team = self.team
        if (picked := team.pick_recent(rng)) is None:
            return False
        nearby, person = picked[0].outgoing, picked[1]
        outgoing = team.compose(rng, nearby.room, person.member_id)._replace(root=nearby.root)
        if (sent := await team.send(outgoing)) is None:
            return False
        own = deque([sent])
        others = [one.member_id for one in team.rooms[nearby.room] if one != outgoing.author]
        while own and rng.random() < 0.4:
            await team.follow_up(rng, own, mention=rng.choice(["", *others]))
        return True

    async def read_back(self, stored: Stored) -> None:
        async def read(person: Person) -> None:
            pages = self.team.client.pages(person.token, self.team.base + "/mentions?limit=200")
            keys = [
                r["message"]["clientMessageId"] async for page in pages for r in page["results"]
            ]
            self.history.add(StoredMentions(person.member_id, keys))

        await for_each(self.team.people, read)
