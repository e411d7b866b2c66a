"""Replies to messages that may be edited or deleted meanwhile."""

import random
from collections import defaultdict, deque

from chaos.features import Feature
from chaos.team import Sent, Team

THREADS_IN_A_ROOM = 40
"""Over the whole run, so that one snapshot holds all of a member's scopes."""


class Threads(Feature):
    every, workers, is_in_release = 50, 4, True

    def __init__(self, team: Team, messages: int) -> None:
        super().__init__(team, messages)
        self._messages = messages
        self._roots: dict[str, list[Sent]] = defaultdict(list)
        self._own: deque[Sent] = deque(maxlen=20)

    async def step(self, rng: random.Random) -> bool:
        team = self.team
        if self._own and rng.random() < 0.2:
            taken = deque([self._own.pop()])  # No other worker changes it meanwhile.
            await team.follow_up(rng, taken)
            self._own.extendleft(taken)
            return False
        if (picked := team.pick_recent(rng)) is None or picked[0].outgoing.root:
            return False
        room = picked[0].outgoing.room
        roots = self._roots[room]
        progress = min(1, team.confirmed_sends / self._messages)
        if not roots or (len(roots) < THREADS_IN_A_ROOM * progress and rng.random() < 0.3):
            roots.append(picked[0])
        if reply := await team.send(team.compose(rng, room)._replace(root=rng.choice(roots[-4:]))):
            self._own.append(reply)
            team.recent[room].append(reply)
        return reply is not None
