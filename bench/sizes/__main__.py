"""`python -m bench.sizes`."""

import asyncio
import gc
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from time import perf_counter
from typing import Annotated

import typer

from agentteam.storage import DatabaseAddress, DatabaseError
from bench.databases import MySQL
from bench.sizes import commands, frames, report, routes, sdk
from bench.sizes.seed import SMALL, large, seed_once
from bench.sizes.side import Scene, Side
from testkit.process import unwind_on_termination
from testkit.server import ServerProcess

SCENE_SECONDS = 120
PLAN: tuple[tuple[int, tuple[Scene, ...]], ...] = (
    # What only reads comes first, while the state is as the sweep left it.
    (21, (routes.snapshot, routes.lists, routes.empty_lists, routes.history, routes.idle_sync)),
    (21, (routes.single_reads, frames.connect)),
    (15, (frames.resume, frames.live)),
    (7, (routes.service, routes.busy_sync, routes.messages, routes.scopes, frames.daemon)),
    (7, (routes.people, routes.machines)),
    (3, (routes.reading, routes.diagnosis, routes.search)),
    (3, (sdk.reads, sdk.writes, sdk.search, sdk.administration, sdk.agents)),
    (3, (commands.chat, commands.listings, commands.diagnose, commands.administration)),
    (3, (commands.tail,)),
)
"""Each scene, with its number of timed rounds."""
FEW_ROUNDS = 3
"""Such scenes are slow and get no round to warm up in; the median drops a cold one."""


def name_of(scene: Scene) -> str:
    return f"{scene.__module__.rpartition('.')[2]}.{scene.__name__}"


async def settle(sides: list[Side]) -> float:
    """The members have connected, and covered markers are swept. Returns the sweep's time."""
    for side in sides:
        for who in ("reader", "owner"):
            client = {"workspaceId": side.world.id, "clientId": "sizes"}
            await side.call("", who, "POST /api/v1/messages/sync/cursors", client)
        await side.call("", "reader", "POST W/read-all")
    started = perf_counter()
    await sides[0].call("", "operator", "POST /api/v1/sweep")
    sides[1].requests.add(("POST", "/api/v1/sweep"))
    return perf_counter() - started


async def play(scene: Scene, rounds: int, sides: list[Side]) -> None:
    """The sides take turns to go first, so that drift and leftover work fall on both."""
    for number in range(0 if rounds <= FEW_ROUNDS else -1, rounds):
        for side in sides if number % 2 else reversed(sides):
            side.is_warming_up = number < 0
            async with asyncio.timeout(SCENE_SECONDS):
                await scene(side)


async def run(url: str | None, scale: float, rounds: int | None, only: str) -> int:
    with tempfile.TemporaryDirectory(prefix="agentteam-bench-") as folder, ExitStack() as stack:
        if url is None:
            mysql = MySQL(Path(folder))
            stack.callback(mysql.stop)
            mysql.start()
            url = mysql.url()
        sizes = SMALL, large(scale)
        try:
            seed_once(DatabaseAddress.parse(url), sizes)
        except (ValueError, DatabaseError) as error:
            raise SystemExit(f"--database-url: {error}") from None
        server = ServerProcess(Path(folder), url, sweep_seconds=86_400, marker_quiet_seconds=0)
        stack.callback(server.kill)
        server.start()
        sides = [Side(size, server.port, server.admin_token) for size in sizes]
        for side in sides:
            stack.callback(side.http.close)
        sweep_seconds, failures = await settle(sides), []
        gc.freeze()
        started = perf_counter()
        for planned, scenes in PLAN:
            for scene in (scene for scene in scenes if only in name_of(scene)):
                print(f"{perf_counter() - started:5.1f} s  {name_of(scene)}", file=sys.stderr)
                try:
                    await play(scene, rounds or planned, sides)
                except Exception as error:  # The other scenes' figures are still worth having.
                    failures.append(f"- {name_of(scene)}: {error!r}")
        if failures:
            print(server.log_text()[-3000:], file=sys.stderr)
    print(f"Small: {sizes[0].describe()}. Large: {sizes[1].describe()}. Medians.\n")
    print(*report.table(*sides), sep="\n")
    print(f"\n`POST /api/v1/sweep` covers both workspaces; it took {sweep_seconds:.2f} s, once.")
    print("\nNot timed:\n", *report.untimed(sides[1]), sep="\n")
    if failures:
        print("\nFailed:\n", *failures, sep="\n")
    return 1 if failures else 0


def main(
    database_url: Annotated[
        str | None,
        typer.Option(help="An empty database, or one seeded before. By default a temporary MySQL."),
    ] = None,
    scale: Annotated[float, typer.Option(min=0, max=10, help="Sizes the large workspace.")] = 1,
    rounds: Annotated[int | None, typer.Option(min=1, max=1_000, help="For every scene.")] = None,
    only: Annotated[str, typer.Option(help="Only scenes with this in their name.")] = "",
) -> None:
    """Time every route, frame, SDK call and command on a small workspace and on a large one."""
    names = [name_of(scene) for _, scenes in PLAN for scene in scenes]
    if not any(only in name for name in names):
        raise typer.BadParameter(f"--only matches none of {', '.join(names)}")
    raise typer.Exit(asyncio.run(run(database_url, scale, rounds, only)))


if __name__ == "__main__":
    unwind_on_termination()
    typer.run(main)
