"""Plays the scenario on each adapter that a server calls for."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from unittest.mock import patch

from agentteam.agents import service as agents
from agentteam.cluster import peers
from agentteam.im.stream import hub
from agentteam.search import indexer, rebuild, scrubber
from agentteam.storage import DatabaseAddress
from guardrails.live.engines import Engine, engines_of
from guardrails.live.recorder import Execution
from guardrails.live.scenario import CLOSING_SCENES, SCENES
from guardrails.live.stage import Seeded, running_server, seeded_database
from guardrails.live.visitor import Visitor
from guardrails.live.world import BASE, WORLDS
from guardrails.project import Project
from testkit.databases import with_database

Scene = Callable[[Visitor], Awaitable[None]]
SHORTCUTS = (
    (hub, "ACCESS_CHECK_SECONDS", 0.2),
    (agents, "ACCESS_CHECK_SECONDS", 0.2),
    (peers, "FORGET_READS", 1),
    (indexer, "ROUND_SECONDS", 0),
    (scrubber, "POLL_SECONDS", 0),
    (rebuild, "LIST_PAGE", 20),
)
"""Shorter waits, and a rebuild of only the first scopes. No request's budget is changed."""


@dataclass
class Run:
    engine: Engine
    executions: list[Execution]
    sizes: dict[str, int]
    visited: set[str]
    growth_reasons: dict[str, str]


def engines_at(server_url: str) -> list[Engine]:
    with closing(DatabaseAddress.parse(with_database(server_url, "")).connect()) as connection:
        return engines_of(connection)


async def play(seeded: Seeded, scenes: Sequence[Scene], once: Sequence[Scene] = ()) -> Run:
    with ExitStack() as patches:
        for module, name, value in SHORTCUTS:
            patches.enter_context(patch.object(module, name, value))
        async with running_server(seeded) as stage:
            for visitor in (Visitor(stage, world) for world in WORLDS):
                for scene in scenes:
                    await scene(visitor)
            for scene in once:
                await scene(Visitor(stage, BASE))
    executions, seeded.recorder.executions = seeded.recorder.executions, []
    return Run(seeded.engine, executions, seeded.sizes, stage.visited, stage.growth_reasons)


def run_scenario(project: Project, server_url: str) -> list[Run]:
    runs = []
    for engine in engines_at(server_url):
        with seeded_database(project, server_url, engine) as seeded:
            runs.append(asyncio.run(play(seeded, SCENES, CLOSING_SCENES)))
    return runs
