"""Retention in two busy rooms, and short-lived rooms that are erased while people write to them."""

import asyncio
import random
from collections.abc import Sequence
from time import monotonic

from agentteam.clock import now_ms
from chaos.errors import RunFailed
from chaos.features import Feature
from chaos.history import EVERYTHING, Purge, RosterChange, StoredRemains
from chaos.read_back import Stored
from chaos.team import Outgoing, Person, Sent, Team
from chaos.waiting import patiently
from testkit.calendar import DAYS, make_old
from testkit.databases import run_sql
from testkit.server import ServerProcess

ROOMS_WITH_RETENTION = 2
CLOCK_SLACK_SECONDS = 0.01


class Retention(Feature):
    """Each step makes all that has been sent so far old. The servers purge it in the background."""

    every, fewest_steps = 20_000, 1

    def __init__(
        self, team: Team, messages: int, servers: Sequence[ServerProcess], database_url: str
    ) -> None:
        super().__init__(team, messages)
        self._servers, self._rooms = servers, list(team.rooms)[-ROOMS_WITH_RETENTION:]
        self._database_url, self._cutoff = database_url, (0.0, 0.0)

    async def step(self, rng: random.Random) -> bool:
        began, now, ended = monotonic(), now_ms(), monotonic()
        self._cutoff = began - CLOCK_SLACK_SECONDS, ended + CLOCK_SLACK_SECONDS
        for server in self._servers:
            make_old(server, now)
        await self._purge(began, until_finished=False)
        return True

    async def wind_down(self) -> None:
        """A failover may have undone the last purge."""
        await self._purge(monotonic(), until_finished=True)

    async def _purge(self, began: float, *, until_finished: bool) -> None:
        team = self.team

        async def has_ended() -> bool:
            if rooms := [room for room in self._rooms if await self._has_old_messages(room)]:
                # Saving it makes it due at once, also after a failover or the death of its server.
                for room in rooms:
                    await team.manage("PATCH", f"/scopes/{room}/retention", {"days": DAYS})
                await asyncio.sleep(0.5)
                return False
            query = "SELECT 1 FROM scope_purges WHERE scope_id IN %s"
            return not until_finished or not await asyncio.to_thread(
                run_sql, self._database_url, query, [self._rooms]
            )

        await patiently(has_ended)
        for room in self._rooms:
            floor = (await team.manage("GET", f"/scopes/{room}"))["floorSeq"]
            self.history.add(Purge(room, *self._cutoff, began, monotonic(), floor))

    async def _has_old_messages(self, room: str) -> bool:
        path = f"{self.team.base}/retention/preview?days={DAYS}&scopeId={room}"
        pages = self.team.client.pages(self.team.owner.token, path)
        return any([page["messages"] async for page in pages])


class Erasures(Feature):
    every, fewest_steps = 10_000, 1

    def __init__(self, team: Team, messages: int, database_url: str) -> None:
        super().__init__(team, messages)
        self._database_url = database_url
        self._rooms: dict[str, list[Person]] = {}

    async def step(self, rng: random.Random) -> bool:
        team, name = self.team, self.team.new_key()
        roster = rng.sample(team.people, 3)
        room = await team.add_room(name, roster, clientRequestId=name)
        self._rooms[room] = roster

        async def send(author: Person, root: Sent | None = None) -> Sent | None:
            key = team.new_key()
            return await team.send(Outgoing(author, room, key, team.new_text(rng, key), root))

        async def chat(author: Person, root: Sent | None) -> None:
            for _ in range(5):
                await send(author, rng.choice((None, root)))

        root = await send(roster[0])
        await send(roster[1], root)
        await asyncio.gather(self._erase(room), *(chat(author, root) for author in roster))
        return root is not None

    async def _erase(self, room: str) -> None:
        """A 404 says that it is gone already, or that a failover has lost it."""
        team, began = self.team, monotonic()
        path = f"{team.base}/scopes/{room}"
        answer = await team.client.request(team.owner.token, "DELETE", path)
        if answer.refusal not in ("", "not_found"):
            raise RunFailed(f"DELETE {path}: {answer.status} {answer.content!r}")
        ended = monotonic()
        for person in (team.owner, *self._rooms[room]):
            self.history.add(RosterChange(person.member_id, room, False, began, ended, EVERYTHING))
        self.history.add(Purge(room, EVERYTHING, EVERYTHING, began, ended, EVERYTHING))

    async def wind_down(self) -> None:
        """A failover may have brought some back."""
        for room in self._rooms:
            await self._erase(room)

    async def read_back(self, stored: Stored) -> None:
        left: dict[str, int] = {}
        query = """SELECT COALESCE(s.parent_scope_id, s.id), COUNT(*)
            FROM scopes s JOIN scope_messages m ON m.scope_id = s.id
            WHERE s.id IN %(rooms)s OR s.parent_scope_id IN %(rooms)s GROUP BY 1"""

        async def are_empty() -> bool:
            rooms = {"rooms": list(self._rooms)}
            left.clear()
            left.update(await asyncio.to_thread(run_sql, self._database_url, query, rooms))
            return not left

        await patiently(are_empty)
        for room in self._rooms:
            self.history.add(StoredRemains(room, left.get(room, 0)))
