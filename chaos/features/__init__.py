"""What the fault run does besides sending. `chaos/rules/` has a module of each one's name."""

import asyncio
import random

from chaos.read_back import Stored
from chaos.team import Team


class Feature:
    every: int
    """Sends of the whole team for each step, so that the mix is the same on any machine."""
    workers = 1
    fewest_steps = 5
    """That must get through, however short the run."""
    is_in_release = False
    """Whether the last release has it, so that it runs during the upgrade too."""

    def __init__(self, team: Team, messages: int) -> None:
        self.team, self.history = team, team.history
        self.is_stopping = False
        self._every = max(1, min(self.every, messages // (4 * self.fewest_steps)))
        self._steps_done = 0

    async def set_up(self) -> None:
        """Before any fault, and perhaps on servers of the last release."""

    async def step(self, rng: random.Random) -> bool:
        """Returns whether it got through: it may be refused, like any request here."""
        raise NotImplementedError

    async def wind_down(self) -> None:
        """After its last step and the planned faults, while the senders go on."""

    async def read_back(self, stored: Stored) -> None:
        """Record what only its rules need."""

    async def run(self, rng: random.Random) -> None:
        async def work() -> None:
            while not self.is_stopping or self._steps_done < self.fewest_steps:
                due = self.team.confirmed_sends + rng.uniform(0, 2 * self._every * self.workers)
                is_done = await self.step(rng)
                self._steps_done += is_done
                await asyncio.sleep(0.02)
                while self.team.confirmed_sends < due and not self.is_stopping:  # noqa: ASYNC110
                    await asyncio.sleep(0.05)

        await asyncio.gather(*(work() for _ in range(self.workers)))
        await self.wind_down()
