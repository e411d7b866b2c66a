"""`python -m chaos`. The exit status is 1 if a rule was broken or a run could not finish."""

import shutil
import tempfile
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import Annotated, Any, TypeVar

import typer
import uvloop

from agentteam.errors import CommandError
from agentteam.storage import DatabaseAddress, DatabaseError
from chaos import checker
from chaos.agents import Plan, run_agents
from chaos.errors import RunFailed
from chaos.faults import run_faults
from chaos.history import HistoryFile
from chaos.reconnect import run_reconnect
from chaos.regions import REGIONS, run_regions
from chaos.report import describe
from chaos.rules.verdict import Verdict
from chaos.stage import HISTORY_FILE
from testkit.nats import NatsMissing
from testkit.process import unwind_on_termination
from testkit.release import Release, ReleaseMissing

T = TypeVar("T")
LATEST_DELIVERY_SECONDS = 2.0
Seed = Annotated[int, typer.Option(help="Fixes the faults and each client's choices, not timing.")]
Keep = Annotated[bool, typer.Option("--keep", help="Keep the history and logs of a good run too.")]

cli = typer.Typer(
    help="Fault tests of whole deployments, on loopback.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@contextmanager
def _folder(keep: bool) -> Iterator[Path]:
    folder, began = Path(tempfile.mkdtemp(prefix="agentteam-chaos-")), monotonic()
    typer.echo(f"The history and logs go to {folder}, and stay if the run fails.")
    yield folder
    typer.echo(f"Passed in {monotonic() - began:.0f} s.")
    if not keep:
        shutil.rmtree(folder)


def _play(scenario: Coroutine[Any, Any, T]) -> T:
    try:
        return uvloop.run(scenario)
    except* (RunFailed, NatsMissing, DatabaseError, CommandError) as failures:
        cause = failures.exceptions[0]
    typer.echo(f"FAILED: {cause}")
    raise typer.Exit(1)


def _judge(path: Path) -> Verdict:
    verdict = checker.check(HistoryFile(path))
    typer.echo(describe(verdict))
    return verdict


def _checked_url(database_url: str) -> str:
    try:
        DatabaseAddress.parse(database_url)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--database-url") from None
    return database_url.strip()


def _release(folder: Path) -> Release | None:
    try:
        return Release(folder)
    except ReleaseMissing as missing:
        typer.echo(f"The rolling upgrade is left out: it {missing}.")
        return None


def _require(has_passed: bool) -> None:
    if not has_passed:
        typer.echo("FAILED")
        raise typer.Exit(1)


@cli.command()
def run(
    *,
    seed: Seed = 1,
    faults: Annotated[int, typer.Option(min=0, max=10_000)] = 14,
    messages: Annotated[int, typer.Option(min=1, max=1_000_000)] = 5_000,
    database_url: Annotated[
        str | None,
        typer.Option(
            help="A TiDB or MySQL to make and drop a database on. It is not killed or replaced."
        ),
    ] = None,
    upgrade: Annotated[bool, typer.Option(help="Begin on the last release, and upgrade.")] = True,
    keep: Keep = False,
) -> None:
    """Use every feature on three servers, while things are upgraded, killed, frozen and cut."""
    server_url = None if database_url is None else _checked_url(database_url)
    with _folder(keep) as folder:
        release = _release(folder / "release") if upgrade and faults else None
        _play(run_faults(folder, seed, faults, messages, server_url=server_url, release=release))
        _require(not _judge(folder / HISTORY_FILE).broken)


@cli.command()
def reconnect(
    clients: Annotated[int, typer.Option(min=1, max=20_000)] = 5_000,
    seed: Seed = 1,
    keep: Keep = False,
) -> None:
    """Kill a server, then have all its clients resume at once while sends go on."""
    with _folder(keep) as folder:
        seconds, sends = _play(run_reconnect(folder, seed, clients))
        verdict = _judge(folder / HISTORY_FILE)
        typer.echo(f"{clients:,} clients resumed in {seconds:.1f} s; sends meanwhile: {sends:,}")
        _require(not verdict.broken)


@cli.command()
def regions(
    database_url: Annotated[
        str,
        typer.Option(
            envvar="AGENTTEAM_TEST_DATABASE_URL",
            help="A TiDB on which to make and drop a database. With a password, use the variable.",
        ),
    ],
    seconds: Annotated[float, typer.Option(min=1, max=600)] = 60,
    seed: Seed = 1,
    keep: Keep = False,
) -> None:
    """Put the team load on two servers, with TiDB's busy tables split into regions."""
    server_url = _checked_url(database_url)
    with _folder(keep) as folder:
        split = _play(run_regions(folder, seed, server_url, seconds))
        verdict = _judge(folder / HISTORY_FILE)
        # A socket that is closed, or a request that is dropped, counts like a 5xx.
        failures, latest = verdict.retries.total(), verdict.latest_delivery
        typer.echo(
            f"Split into {REGIONS} regions each: {len(split)} tables and indexes\n"
            f"Sends a second: {verdict.messages / seconds:,.0f}\n"
            f"5xx answers and lost connections: {failures:,}\n"
            f"Latest delivery: {latest:.2f} s (at most {LATEST_DELIVERY_SECONDS:.0f} s passes)\n"
            f"Accepted after a confirmed removal: {verdict.broken['accepted_after_removal']:,}"
        )
        _require(not verdict.broken and not failures and latest <= LATEST_DELIVERY_SECONDS)


@cli.command()
def agents(
    *,
    questions: Annotated[int, typer.Option(min=1, max=100_000)] = 1_000,
    agent_kills: Annotated[int, typer.Option(min=0)] = 50,
    server_kills: Annotated[int, typer.Option(min=0)] = 10,
    typescript: Annotated[bool, typer.Option("--typescript", help="Use that SDK's agent.")] = False,
    database_url: Annotated[
        str | None, typer.Option(help="A TiDB or MySQL to make and drop a database on.")
    ] = None,
    seed: Seed = 1,
    keep: Keep = False,
) -> None:
    """Kill a streaming agent and its server. Each question must get exactly one whole answer."""
    if max(agent_kills, server_kills) > questions:
        raise typer.BadParameter("there is at most one kill of each kind for a question")
    server_url = None if database_url is None else _checked_url(database_url)
    plan = Plan(questions, agent_kills, server_kills, "typescript" if typescript else "python")
    with _folder(keep) as folder:
        outcome = _play(run_agents(folder, seed, plan, server_url))
        typer.echo(f"Questions: {questions:,}; kills: {agent_kills} agents, {server_kills} servers")
        for attempt, count in sorted(outcome.answers_by_attempt.items()):
            typer.echo(f"Finished by attempt {attempt}: {count:,}")
        typer.echo("\n".join([f"Faults: {len(outcome.faults)}", *outcome.faults]))
        _require(not outcome.faults)


@cli.command()
def check(history: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]) -> None:
    """Judge a recorded history again."""
    _require(not _judge(history).broken)


if __name__ == "__main__":
    unwind_on_termination()
    cli(prog_name="python -m chaos")
