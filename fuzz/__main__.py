"""`python -m fuzz`. The exit status is 1 if a fault was found."""

import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from fuzz.target import STRICT, OverLimit
from fuzz.targets import TARGETS

FOLDER = Path(".fuzz")

cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def _fuzz(name: str, seconds: int) -> bool:
    """Whether the fuzzer ran to its end."""
    folder = FOLDER / name
    for part in ("corpus", "faults"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    with (folder / "log").open("w") as log:
        command = [sys.executable, "-m", "fuzz.guided", name, str(folder), str(seconds)]
        status = subprocess.call(command, stdout=log, stderr=log)
    ends = [line for line in (folder / "log").read_text().splitlines() if "DONE" in line]
    print(f"{name}: {' '.join(ends[-1].split()) if ends else f'stopped; see {folder}/log'}")
    return status == 0


def _replay(name: str) -> bool:
    """Whether every kept input now passes."""
    target, passes = TARGETS[name], True
    target.warm_up()
    for path in sorted((FOLDER / name / "faults").glob("*")):
        data = failing = path.read_bytes()
        try:
            target.examine(data, STRICT)
            failing = target.stretched(data)[1]
            target.examine_stretched(data, STRICT)
        except (Exception, OverLimit) as fault:
            shown = failing if len(failing) < 600 else failing[:400] + b" ... " + failing[-200:]
            print(f"FAULT {path}\n  {repr(fault)[:300]}\n  {shown.decode(errors='replace')!r}")
            passes = False
    return passes


@cli.command()
def main(
    targets: Annotated[
        list[str] | None, typer.Argument(help=f"By default all: {', '.join(TARGETS)}.")
    ] = None,
    seconds: Annotated[
        int, typer.Option(min=0, help="For each target. 0 only replays the faults that were kept.")
    ] = 60,
) -> None:
    """Fuzz the parsers, one at a time."""
    if unknown := set(targets or ()) - TARGETS.keys():
        raise typer.BadParameter(f"no target is called {min(unknown)}: {', '.join(TARGETS)}")
    passes = True
    for name in targets or TARGETS:
        passes &= not seconds or _fuzz(name, seconds)
        passes &= _replay(name)
    raise typer.Exit(0 if passes else 1)


cli()
