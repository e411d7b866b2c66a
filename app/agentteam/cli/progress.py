"""The progress of a long command, on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress, TaskID


@contextmanager
def showing_progress() -> Iterator[Callable[[str, int, int], None]]:
    """Tell it of a stage, and how much of that is done, of how much. A terminal gets a bar for each
    stage, and a log a line for each tenth."""
    console = Console(stderr=True)
    tasks: dict[str, TaskID] = {}
    tenths: dict[str, int] = {}

    def show(stage: str, done: int, total: int) -> None:
        if stage not in tasks:
            tasks[stage] = bars.add_task(stage)
        bars.update(tasks[stage], completed=done, total=total)
        tenth = 10 * done // max(total, 1)
        if bars.disable and tenths.get(stage) != tenth:
            tenths[stage] = tenth
            console.out(f"{stage}: {10 * tenth}%")

    with Progress(console=console, disable=not console.is_terminal) as bars:
        yield show
