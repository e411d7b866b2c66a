"""Streamed answers, some of which another person stops."""

import asyncio
import random
from itertools import accumulate

from chaos.features import Feature
from chaos.history import Append, Draft, Ending
from chaos.team import Person, Sent, Text


class Answers(Feature):
    every, workers = 500, 2

    async def step(self, rng: random.Random) -> bool:
        team, outgoing = self.team, self.team.compose(rng)
        # Some are long enough for their older text to move to another table.
        pieces = [
            f"{outgoing.key}.{n} 😀 " * rng.choice((1, 1, 30)) for n in range(rng.randint(3, 7))
        ]
        sent = await team.send(outgoing._replace(text=Text(pieces[0])), streaming=True)
        if sent is None:
            return False
        lengths = list(accumulate(map(len, pieces)))
        self.history.add(Draft(outgoing.key, sent.message_id, "".join(pieces), lengths))
        work = [self._stream(sent, pieces, rng.choice(("complete", "complete", "failed")))]
        if rng.random() < 0.3:
            work.append(
                self._stop(sent, rng.choice(team.rooms[outgoing.room]), rng.uniform(0, 0.3))
            )
        return any(await asyncio.gather(*work))

    async def _stream(self, sent: Sent, pieces: list[str], state: str) -> bool:
        about, length = sent.outgoing, len(pieces[0])
        for piece in pieces[1:]:
            call, request = ("POST", sent.path + "/append"), {"offset": length, "text": piece}
            asked, answer = await self.team.ask(about.author, about, call, request)
            length += len(piece)
            self.history.add(Append(*asked, length, answer.json().get("length", 0)))
            if answer.refusal:
                return False
        call = ("POST", sent.path + "/finish")
        asked, answer = await self.team.ask(about.author, about, call, {"state": state})
        self.history.add(Ending(*asked, state))
        return not answer.refusal

    async def _stop(self, sent: Sent, person: Person, delay: float) -> bool:
        await asyncio.sleep(delay)
        asked, _ = await self.team.ask(person, sent.outgoing, ("POST", sent.path + "/stop"))
        self.history.add(Ending(*asked, "stopped"))
        return False
