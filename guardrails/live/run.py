"""Plays the scenario on each adapter that a server calls for."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from unittest.mock import patch

from agentteam.search import rebuild
from agentteam.storage import DatabaseAddress
from guardrails.evidence import Cost
from guardrails.live.engines import Engine, engines_of
from guardrails.live.recorder import Execution
from guardrails.live.scenario import CLOSING_SCENES, SCENES
from guardrails.live.stage import Seeded, StepNote, running_server, seeded_database
from guardrails.live.visitor import Visitor
from guardrails.live.world import BASE, WORLDS
from guardrails.project import Project
from testkit.databases import with_database

Scene = Callable[[Visitor], Awaitable[None]]
Step = Sequence[Execution]
REBUILD_PAGE = 20
"""So that a rebuild covers only the first scopes. No request's budget is changed."""


@dataclass(repr=False)  # asyncio formats its main task's result, and this one is huge.
class Run:
    engine: Engine
    executions: list[Execution]
    sizes: dict[str, int]
    visited: set[str]
    steps: dict[str, StepNote]

    def by_step(self) -> dict[str, list[Step]]:
        """What each named step ran in each workspace where it was played, the smaller first."""
        ran: dict[str, list[Execution]] = defaultdict(list)
        for execution in self.executions:
            ran[execution.step].append(execution)
        return {
            name: [ran[f"{world}/{name}"] for world in note.worlds]
            for name, note in self.steps.items()
        }


def cost_of(step: Step) -> Cost:
    return Cost(
        statements=len(step),
        examined=sum(execution.count.rows for execution in step),
        written=sum(execution.written for execution in step),
        round_trips=len({execution.round_trip for execution in step}),
    )


def engines_at(server_url: str) -> list[Engine]:
    with closing(DatabaseAddress.parse(with_database(server_url, "")).connect()) as connection:
        return engines_of(connection)


def play(seeded: Seeded, scenes: Sequence[Scene], once: Sequence[Scene] = ()) -> Run:
    with patch.object(rebuild, "LIST_PAGE", REBUILD_PAGE):
        return seeded.simulation.run(_play(seeded, scenes, once))


async def _play(seeded: Seeded, scenes: Sequence[Scene], once: Sequence[Scene]) -> Run:
    async with running_server(seeded) as stage:
        for visitor in (Visitor(stage, world) for world in WORLDS):
            for scene in scenes:
                await scene(visitor)
        for scene in once:
            await scene(Visitor(stage, BASE))
    executions, seeded.recorder.executions = seeded.recorder.executions, []
    return Run(seeded.engine, executions, seeded.sizes, stage.visited, stage.steps)


def run_scenario(project: Project, server_url: str) -> list[Run]:
    runs = []
    for engine in engines_at(server_url):
        with seeded_database(project, server_url, engine) as seeded:
            runs.append(play(seeded, SCENES, CLOSING_SCENES))
    return runs
