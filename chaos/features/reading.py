"""Read marks, which race and come out of order, and the red dots at the end."""

import asyncio
import random

from chaos.features import Feature
from chaos.history import Mark, StoredDots, StoredReading
from chaos.read_back import Stored
from chaos.team import Person
from chaos.waiting import for_each, patiently
from chaos.wire import decode_snapshot


class Reading(Feature):
    every, workers, is_in_release = 100, 2, True

    async def step(self, rng: random.Random) -> bool:
        if (picked := self.team.pick_recent(rng)) is None:
            return False
        sent, person = picked
        request = {"targets": [{"scopeId": sent.scope, "seq": sent.seq}]}
        asked, answer = await self.team.ask(person, sent.outgoing, ("POST", "/read"), request)
        # A thread that they do not follow is passed over.
        state = None if answer.refusal else answer.json()["readState"].get(sent.scope)
        if state is None and not answer.refusal and sent.outgoing.root:
            return False
        read_seq = state["lastReadSeq"] if state else 0
        self.history.add(Mark(*asked, sent.scope, sent.seq, read_seq))
        return not answer.refusal

    async def read_back(self, stored: Stored) -> None:
        """Some people mark everything read on one server. All servers must put their dots out."""
        team, tidy = self.team, self.team.people[::3]

        async def read(person: Person) -> None:
            member, dots = person.member_id, await self._dots(person)
            if person in tidy:
                await team.client.call(person.token, "POST", team.base + "/read-all")
            path = team.base + "/snapshot?limitScopes=200&limitMessages=0"
            snapshot = decode_snapshot(
                (await team.client.request(person.token, "GET", path)).content
            )
            for scope in snapshot.scopes:
                place = (member, scope.scope_id)
                seq = stored.read_seqs[place] = snapshot.read_state[scope.scope_id].last_read_seq
                self.history.add(StoredReading(*place, seq, scope.has_unread, scope.has_mention))

            async def dots_agree() -> bool:
                dots[:] = await self._dots(person)
                return set(dots) == {any(scope.has_unread for scope in snapshot.scopes)}

            await patiently(dots_agree, team.settle_seconds)
            self.history.add(StoredDots(member, person in tidy, dots))

        await for_each(team.people, read)

    async def _dots(self, person: Person) -> list[bool]:
        client, path = self.team.client, self.team.base
        asking = (client.request(person.token, "GET", path, port=port) for port in client.ports)
        return [answer.json()["hasUnread"] for answer in await asyncio.gather(*asking)]
