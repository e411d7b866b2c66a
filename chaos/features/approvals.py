"""An agent asks for approval, and three people race to choose."""

import asyncio
import random

from chaos.features import Feature
from chaos.history import Choice
from chaos.team import Person, Sent

ACTIONS = [{"actionId": name, "label": name} for name in ("approve", "reject")]


class Approvals(Feature):
    every = 700

    async def step(self, rng: random.Random) -> bool:
        outgoing = self.team.compose(rng)._replace(author=rng.choice(self.team.agents))
        if (sent := await self.team.send(outgoing, actions=ACTIONS)) is None:
            return False
        people = rng.sample(self.team.rooms[outgoing.room], 3)
        racing = (self._choose(sent, one, rng.choice(ACTIONS)["actionId"]) for one in people)
        return any(await asyncio.gather(*racing))

    async def _choose(self, sent: Sent, person: Person, action: str) -> bool:
        call = ("POST", sent.path + "/actions")
        asked, answer = await self.team.ask(person, sent.outgoing, call, {"actionId": action})
        self.history.add(Choice(*asked, action))
        return not answer.refusal
