"""Searches for a word that edits put into messages and take out of them."""

import random
from time import monotonic

from chaos.features import Feature
from chaos.history import Received, StoredMatches, Surprise
from chaos.read_back import Stored
from chaos.team import WORD
from chaos.waiting import patiently
from chaos.wire import decode_results


class Search(Feature):
    every, is_in_release = 1_000, True

    async def step(self, rng: random.Random) -> bool:
        person, path = rng.choice(self.team.people), f"{self.team.base}/search?q={WORD}"
        answer = await self.team.client.request(person.token, "GET", path)
        if answer.status != 200:
            self.history.add(Surprise(f"GET {path}: {answer.status} {answer.content!r}"))
            return True
        found = [
            one.message.event("message.found") for one in decode_results(answer.content).results
        ]
        self.history.add(Received(person.member_id, "", answer.asked_at, monotonic(), found))
        return bool(found)

    async def read_back(self, stored: Stored) -> None:
        """The index may lag for a while, as after its server was killed."""
        team, keys = self.team, list[str]()
        wanted = {
            message.key
            for scope in stored.scopes.values()
            for message in scope.messages
            if (message.key, message.text) in team.texts_with_word
        }

        async def finds_all() -> bool:
            pages = team.client.pages(team.owner.token, f"{team.base}/search?q={WORD}&limit=200")
            keys[:] = [
                r["message"]["clientMessageId"] async for page in pages for r in page["results"]
            ]
            return wanted <= set(keys)

        await patiently(finds_all)
        self.history.add(StoredMatches(keys))
