import json
import resource
from collections.abc import Coroutine
from pathlib import Path
from typing import Annotated, Any

import typer
import uvloop

from bench import flood as flood_runs
from bench import peers as peer_runs
from bench import scaling
from bench import soak as soak_run
from bench.chart import draw
from bench.costs import table
from bench.costs.rows import LAYOUTS, ROWS
from bench.counter import workspace_counter
from bench.files import large_file
from bench.importing import slack_import
from bench.running import Timing
from bench.sizes.site import DatabaseUrl, Scale
from bench.streaming import Load, streaming_agents
from bench.web import long_history
from bench.workloads import Result
from testkit.process import unwind_on_termination
from testkit.server import AGENTTEAM

cli = typer.Typer(help="Benchmarks. Run them on an idle machine.", no_args_is_help=True)

Seconds = Annotated[float, typer.Option(min=0.1, help="Sending time of each repeat.")]
Repeats = Annotated[int, typer.Option(min=1)]
Program = Annotated[Path | None, typer.Option(exists=True, resolve_path=True, help="Its program.")]


def report(run: Coroutine[Any, Any, Result]) -> None:
    print(json.dumps(uvloop.run(run), indent=2))


@cli.command()
def peers(
    workloads: Annotated[list[str] | None, typer.Argument(help="Default: all.")] = None,
    *,
    seconds: Seconds = 10,
    repeats: Repeats = 3,
    wukongim: Program = None,
    centrifugo: Program = None,
    tidb: Program = None,
    chart: Annotated[Path | None, typer.Option(help="Draw the ratios into this SVG file.")] = None,
) -> None:
    """Compare with WuKongIM, Centrifugo, ejabberd and Synapse, back to back."""
    known = {comparison.workload for comparison in peer_runs.COMPARISONS}
    if not known.issuperset(workloads or ()):
        raise typer.BadParameter(f"the workloads are {', '.join(sorted(known))}")
    timing = Timing(seconds, repeats)
    programs = peer_runs.Programs(wukongim, centrifugo, tidb)
    results = uvloop.run(peer_runs.compare(workloads or (), timing, programs))
    if chart:
        chart.write_text(draw(results))


@cli.command()
def costs(
    rows: Annotated[list[str] | None, typer.Argument(help=f"Of {', '.join(ROWS)}.")] = None,
    *,
    seconds: Seconds = 5,
    repeats: Repeats = 1,
    layout: Annotated[str, typer.Option(help=" or ".join(LAYOUTS))] = "team",
    tidb: Program = None,
    server: Annotated[
        Path | None, typer.Option(exists=True, help="Another install's `agentteam` program.")
    ] = None,
    stream_query: Annotated[str, typer.Option(help="For each socket's URL.")] = "batch=true",
) -> None:
    """The CPU that each kind of write costs, as a multiple of a plain send."""
    if not set(rows or ()) <= set(ROWS):
        raise typer.BadParameter(f"the rows are {', '.join(ROWS)}")
    if layout not in LAYOUTS:
        raise typer.BadParameter(f"the layouts are {', '.join(LAYOUTS)}")
    command = [server.absolute()] if server else AGENTTEAM
    plan = table.Plan(LAYOUTS[layout], Timing(seconds, repeats), tidb, command, stream_query)
    uvloop.run(table.print_table(rows or list(ROWS), plan))


@cli.command()
def hot_scope(seconds: Seconds = 10, repeats: Repeats = 3) -> None:
    """Sends to one scope against sends to 64."""
    report(scaling.hot_scope(Timing(seconds, repeats)))


@cli.command()
def distant_database(
    seconds: Seconds = 10, repeats: Repeats = 3, delay_ms: float = 2, tidb: Program = None
) -> None:
    """`write`, with and without a delay on each database round trip."""
    report(scaling.distant_database(Timing(seconds, repeats), delay_ms, tidb))


@cli.command()
def streaming(
    *,
    agents: Annotated[int, typer.Option(min=1, max=200)] = 200,
    rooms: Annotated[int | None, typer.Option(min=1, help="Default: one for each agent.")] = None,
    room_size: Annotated[int, typer.Option(min=1, max=1_000, help="Connected people.")] = 20,
    rate: Annotated[float, typer.Option(min=1, max=1_000, help="Each one's pieces a second.")] = 20,
    seconds: Annotated[float, typer.Option(min=2, max=600)] = 20,
    tidb: Program = None,
) -> None:
    """Agents streaming answers into rooms: each piece's delay, and the CPU."""
    rooms = rooms or agents
    if not rooms <= agents <= 50 * rooms:
        raise typer.BadParameter("a room takes from 1 to 50 agents")
    report(streaming_agents(Load(agents, rooms, room_size, rate, seconds), tidb=tidb))


@cli.command()
def files(
    *,
    megabytes: Annotated[int, typer.Option(min=1, max=10_000)] = 100,
    repeats: Repeats = 3,
    s3: Annotated[bool, typer.Option(help="Use MinIO, not a folder.")] = False,
    database_url: Annotated[str | None, typer.Option(envvar="AGENTTEAM_TEST_DATABASE_URL")] = None,
) -> None:
    """The time and memory of a large upload and its download."""
    print(json.dumps(large_file(megabytes, repeats, database_url, s3=s3), indent=2))


@cli.command("import")
def import_slack(
    messages: Annotated[int, typer.Option(min=1_000)] = 1_000_000,
    channels: Annotated[int, typer.Option(min=1)] = 100,
    people: Annotated[int, typer.Option(min=1)] = 500,
    database_url: Annotated[str | None, typer.Option(envvar="AGENTTEAM_TEST_DATABASE_URL")] = None,
) -> None:
    """The time and memory of importing a generated Slack export, and of exporting it again."""
    print(json.dumps(slack_import(messages, channels, people, database_url), indent=2))


@cli.command()
def web(
    messages: Annotated[int, typer.Option(min=500)] = 10_000,
    database_url: Annotated[str | None, typer.Option(envvar="AGENTTEAM_TEST_DATABASE_URL")] = None,
) -> None:
    """What the page spends on scrolling and on a streamed answer. Needs `chromium` on PATH."""
    print(json.dumps(long_history(messages, database_url), indent=2))


@cli.command()
def idle(sockets: int = 10_000, seconds: float = 120) -> None:
    """The memory and CPU that idle sockets cost."""
    report(scaling.idle_sockets(sockets, seconds))


@cli.command()
def soak(minutes: Annotated[float, typer.Option(min=0, max=600)] = 15) -> None:
    """Memory under steady traffic, while clients come and go. Fails unless it is level."""
    result = uvloop.run(soak_run.soak(minutes))
    print(json.dumps(result))
    raise typer.Exit(0 if result["is_level"] and not result["faults"] else 1)


@cli.command()
def flood(
    floods: Annotated[
        list[str] | None, typer.Argument(help=f"Of {', '.join(flood_runs.FLOODS)}.")
    ] = None,
    *,
    seconds: Annotated[float, typer.Option(min=1, max=60, help="Of each flood.")] = 8,
    database_url: DatabaseUrl = None,
    scale: Scale = 1,
) -> None:
    """What a flood at the rate limits adds to another workspace's p99. Fails from 50 ms."""
    if not set(floods or ()) <= set(flood_runs.FLOODS):
        raise typer.BadParameter(f"the floods are {', '.join(flood_runs.FLOODS)}")
    run = flood_runs.flood(floods or list(flood_runs.FLOODS), database_url, scale, seconds)
    raise typer.Exit(0 if uvloop.run(run) else 1)


@cli.command()
def counter(seconds: Seconds = 5, delay_ms: float = 2, tidb: Program = None) -> None:
    """The same sends with and without a workspace counter row."""
    report(workspace_counter(seconds, delay_ms, tidb))


if __name__ == "__main__":
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 65_536), most_files))
    unwind_on_termination()
    cli()
