"""The real application on a Unix socket, over a seeded throwaway database."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import httpx
import numpy as np
import pymysql
import uvicorn
from fastapi import FastAPI
from starlette.routing import Match
from starlette.types import ASGIApp, Receive, Scope, Send

from agentteam import background
from agentteam.api.application import ROUTES
from agentteam.api.routing import W
from agentteam.background import Step
from agentteam.im.scopes import channel_names
from agentteam.outbound import Outbound, Outcome
from agentteam.search import semantic
from agentteam.search.embedder import backfill_name
from agentteam.search.vectors import Vector
from agentteam.server import build_app
from agentteam.services import Services
from agentteam.settings import Settings
from agentteam.storage import DatabaseAddress, migrate
from agentteam.storage.connection import Connection
from guardrails.live import recorder
from guardrails.live.engines import Engine, Tidb
from guardrails.live.recorder import Recorder
from guardrails.live.rows import Rows
from guardrails.live.seed import Seeder
from guardrails.live.simulation import ScenarioFailed, Simulation, settled
from guardrails.live.world import EMBEDDING, MODEL, WORLDS
from guardrails.project import Project
from guardrails.rules import Place
from testkit.databases import run_sql, throwaway_database, with_database

WAIT_SECONDS = 120
"""On the simulated clock."""
POLL_SECONDS = 0.25
STEP_HEADER = "guardrail-step"
HELD_STEPS = {
    "Backfills.step",
    "Eraser.step",
    "Checkpoints.step",
    "SilenceWatch.step",
    "Endpoints.scan_step",
    "Landings.step",
    "MessageExpiry.step",
    "Notifier.step",
    "Streams.compact_step",
    "Streams.slow_check_step",
    "Indexer.step",
    "Scrubber.step",
    "Semantic.step",
}
"""On their timers they would do a request's work for it. The scenario runs them."""


@dataclass
class _StandInModel:
    settings: Settings

    async def load(self) -> None:
        pass

    async def embed(self, texts: list[str], *, are_queries: bool = False) -> list[Vector]:
        return [np.array(EMBEDDING, np.float32) for _ in texts]


@dataclass
class StandInNetwork:
    """Sends nothing. It answers with `statuses` in turn, and then with 200."""

    statuses: list[int] = field(default_factory=list)

    async def post(self, *_: object) -> Outcome:
        return Outcome(self.statuses.pop(0) if self.statuses else 200, "a stand-in's answer")


@dataclass
class Seeded:
    project: Project
    engine: Engine
    url: str
    recorder: Recorder
    sizes: dict[str, int]
    """The rows in each table."""
    simulation: Simulation


@dataclass
class StepNote:
    """What the scenario says of a named step."""

    place: Place
    grows: str
    repeats: str
    worlds: list[str] = field(default_factory=list)
    """Where it was played."""


@dataclass
class Stage:
    seeded: Seeded
    im: Services
    http: httpx.AsyncClient
    socket_path: str
    admin: pymysql.Connection
    """For what another server would do behind this one's back."""
    visited: set[str]
    """The endpoints that a named step has called."""
    held: dict[str, Step]
    outbound: StandInNetwork
    steps: dict[str, StepNote] = field(default_factory=dict)

    async def until(self, is_so: Callable[[], object], what: str) -> None:
        for _ in range(int(WAIT_SECONDS / POLL_SECONDS)):
            await settled()
            if is_so():
                return
            await asyncio.sleep(POLL_SECONDS)
        raise ScenarioFailed(f"gave up waiting for {what}")

    async def until_run(self, query: str) -> None:
        """Wait for the next time that it runs."""
        executions = self.seeded.recorder.executions
        start = len(executions)
        await self.until(lambda: any(e.statement.name == query for e in executions[start:]), query)

    async def run_as(
        self, caller: str, work: Callable[[], Awaitable[object]], step: str = ""
    ) -> None:
        """For work that no request starts."""
        with recorder.labelled(caller, step):
            await work()
        await settled()


@contextmanager
def seeded_database(project: Project, server_url: str, engine: Engine) -> Iterator[Seeded]:
    with throwaway_database(server_url) as url:
        address, listener = DatabaseAddress.parse(url), Recorder(project, engine)
        # So that creating it is among the statements that are seen to work.
        run_sql(with_database(server_url, ""), f"DROP DATABASE {address.database}")
        with listener.listening():
            migrate(address)
        simulation = Simulation()
        with closing(address.connect()) as connection, simulation.in_the_server():
            cursor = connection.cursor()
            cursor.execute("SHOW TABLES")
            tables = [name for (name,) in cursor.fetchall()]
            engine.prepare(connection, tables, seeded=False)
            rows = Rows(project)
            for world in WORLDS:
                Seeder(rows, world).seed()
            rows.add("backfills", name=channel_names.BACKFILL, finished=True)
            rows.add(
                "backfills", name=backfill_name(MODEL, isinstance(engine, Tidb)), finished=True
            )
            rows.fill_the_rest()
            rows.store(connection, is_tidb=isinstance(engine, Tidb))
            engine.prepare(connection, tables, seeded=True)
        yield Seeded(project, engine, url, listener, rows.sizes(), simulation)


def endpoint_name(method: str, path: str) -> str:
    return f"{method} {path.replace(W, 'W').replace(':path', '')}"


def _labelled(app: FastAPI, visited: set[str]) -> ASGIApp:
    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            recorder.step.set(dict(scope["headers"]).get(STEP_HEADER.encode(), b"").decode())
            for route in ROUTES:
                if route.matches(scope)[0] is Match.FULL:
                    name = endpoint_name(
                        scope.get("method", "WebSocket"), getattr(route, "path", "")
                    )
                    recorder.caller.set(name)
                    if recorder.step.get():
                        visited.add(name)
                    break
        await app(scope, receive, send)

    return serve


def _labelled_repeat(repeat: Callable[[Step], Any], held: dict[str, Step]) -> Callable[[Step], Any]:
    async def labelled(step: Step) -> None:
        if step.__qualname__ in HELD_STEPS:
            held[step.__qualname__] = step
        else:
            recorder.caller.set(f"background: {step.__qualname__}")
            await repeat(step)

    return labelled


async def _apart_from_the_step(
    on_connect: Callable[[Connection], Awaitable[None]], connection: Connection
) -> None:
    """A connection serves many requests, so it is not counted against the first."""
    with recorder.labelled("a new connection"):
        await on_connect(connection)


@contextmanager
def _nothing_purged(url: str) -> Iterator[None]:
    """InnoDB's estimates include deleted rows, so a plan could depend on when it purges them."""
    with closing(DatabaseAddress.parse(url).connect()) as reader:
        reader.query("SET SESSION transaction_isolation = 'REPEATABLE-READ'")
        reader.query("START TRANSACTION WITH CONSISTENT SNAPSHOT")
        yield


@asynccontextmanager
async def running_server(seeded: Seeded) -> AsyncIterator[Stage]:
    held: dict[str, Step] = {}
    outbound = StandInNetwork()
    with (
        TemporaryDirectory() as folder,
        closing(DatabaseAddress.parse(seeded.url).connect()) as admin,
        _nothing_purged(seeded.url),
        seeded.recorder.listening(),
        patch.object(semantic, "Model", _StandInModel),
        patch.object(Outbound, "post", outbound.post),
        patch.object(background, "repeat", _labelled_repeat(background.repeat, held)),
    ):
        # Not read from the environment, which may name a real bus or database.
        settings = Settings.model_construct(
            database_url=seeded.url,
            data_dir=Path(folder),
            admin_token=secrets.token_hex(16),
            rate_limits=False,
            outbound_networks=("127.0.0.1",),
            embedding_model=MODEL,
            daemon_min_version="1.0.0",
            sweep_seconds=86_400,
            erasure_settle_seconds=0,
        )
        # Unlike TCP, it has delivered what was written by the time that the write returns.
        socket_path = f"{folder}/socket"
        app, visited = build_app(settings), set[str]()
        server = uvicorn.Server(
            uvicorn.Config(
                _labelled(app, visited),
                uds=socket_path,
                lifespan="on",
                ws="websockets-sansio",
                log_level="warning",
                timeout_keep_alive=WAIT_SECONDS,
                timeout_graceful_shutdown=5,
            )
        )
        serving = asyncio.create_task(server.serve())
        try:
            while not server.started:
                if (await asyncio.wait([serving], timeout=0.01))[0]:
                    raise ScenarioFailed("the server did not start")
            pool = app.state.im.store.db.pool
            pool.on_connect = partial(_apart_from_the_step, pool.on_connect)
            unlimited = httpx.Limits(max_connections=None, keepalive_expiry=None)
            async with httpx.AsyncClient(
                transport=httpx.AsyncHTTPTransport(uds=socket_path, limits=unlimited),
                base_url="http://localhost",
                timeout=WAIT_SECONDS,
                trust_env=False,
            ) as http:
                await settled()
                yield Stage(seeded, app.state.im, http, socket_path, admin, visited, held, outbound)
        finally:
            server.should_exit = True
            await serving
