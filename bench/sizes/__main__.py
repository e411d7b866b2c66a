"""`python -m bench.sizes`."""

import asyncio
import gc
import sys
from time import perf_counter
from typing import Annotated

import typer

from bench.sizes import report
from bench.sizes.plan import PLAN, finish_erasures, name_of, play, settle, staged
from bench.sizes.seed import SMALL, large
from bench.sizes.site import DatabaseUrl, Scale
from testkit.process import unwind_on_termination


async def run(url: str | None, scale: float, rounds: int | None, only: str) -> int:
    sizes = SMALL, large(scale)
    with staged(url, sizes) as (server, sides):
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
        if url:
            await finish_erasures(sides[0])
        if failures:
            print(server.log_text()[-3000:], file=sys.stderr)
    print(f"Small: {sizes[0].describe()}. Large: {sizes[1].describe()}. Medians.\n")
    print(*report.table(*sides), sep="\n")
    print(f"\n`POST /api/v1/sweep` covers both workspaces; it took {sweep_seconds:.2f} s, once.")
    print("\nNot timed:\n", *report.omissions(sides[1]), sep="\n")
    if failures:
        print("\nFailed:\n", *failures, sep="\n")
    return 1 if failures else 0


def main(
    database_url: DatabaseUrl = None,
    scale: Scale = 1,
    rounds: Annotated[int | None, typer.Option(min=1, max=1_000, help="For every scene.")] = None,
    only: Annotated[str, typer.Option(help="Only scenes with this in their name.")] = "",
) -> None:
    """Time every route, frame, SDK call, command and MCP tool on two sizes of workspace."""
    names = [name_of(scene) for _, scenes in PLAN for scene in scenes]
    if not any(only in name for name in names):
        raise typer.BadParameter(f"--only matches none of {', '.join(names)}")
    raise typer.Exit(asyncio.run(run(database_url, scale, rounds, only)))


if __name__ == "__main__":
    unwind_on_termination()
    typer.run(main)
