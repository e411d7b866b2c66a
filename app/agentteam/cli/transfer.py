"""`backup`, `restore`, `new-history` and `move`."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from agentteam.errors import CommandError

if TYPE_CHECKING:
    from agentteam.storage import DatabaseAddress

TARGET_VARIABLE = "AGENTTEAM_TARGET_DATABASE_URL"

commands = typer.Typer()


@commands.command()
def backup(
    file: Annotated[Path, typer.Argument(help="A new file, such as chat.sql.gz.")],
) -> None:
    """Write the database, as of one moment, to a file. Servers may keep running."""
    from agentteam.transfer.operations import back_up

    with _database(f"write {file}", servers_may_run=True) as address:
        back_up(address, file.expanduser())
    typer.echo(f"Wrote {file}. It holds every message: keep it private.")


@commands.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file that `agentteam backup` wrote.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Erase what the database holds now.")
    ] = False,
) -> None:
    """Load a backup into the database. Stop every server first."""
    from agentteam.transfer import operations

    with _database(f"read {file}") as address:
        made_at = operations.restore(address, file.expanduser(), replace=replace)
    typer.echo(
        f"Restored the backup of {made_at:%Y-%m-%d %H:%M:%S} UTC. "
        "Every client will be asked to load a snapshot."
    )


@commands.command()
def new_history() -> None:
    """Make every client load a snapshot. Run it after a restore by other means."""
    from agentteam.transfer.operations import start_new_history

    with _database("start a new history") as address:
        start_new_history(address)
    typer.echo("Started a new history. Every client will be asked to load a snapshot.")


@commands.command()
def move() -> None:
    """Copy everything to the empty database that AGENTTEAM_TARGET_DATABASE_URL names.

    Stop every server first. The source is left as it is, and clients keep their cursors.
    """
    from agentteam.settings import load_settings
    from agentteam.transfer import operations

    target = _target()
    with _database("move the data") as source:
        counts = operations.move(source, target)
    typer.echo(
        f"Copied {sum(counts.values()):,} rows of {len(counts)} tables to {target}, "
        "and compared every one.\nSet AGENTTEAM_DATABASE_URL to that database and start the server."
    )
    if load_settings().embedding_model:
        typer.echo("On TiDB, then run `agentteam reindex`, for semantic search.")


def _target() -> "DatabaseAddress":
    from agentteam.storage import DatabaseAddress

    # Not an argument: other users can read a command line, and the URL holds a password.
    url = os.environ.get(TARGET_VARIABLE, "").strip()
    if not url and not sys.stdin.isatty():
        raise CommandError(f"set {TARGET_VARIABLE} to the URL of the database to move to")
    try:
        return DatabaseAddress.parse(url or typer.prompt("Target URL (hidden)", hide_input=True))
    except ValueError as error:
        raise CommandError(f"{TARGET_VARIABLE}: {error}") from None


@contextmanager
def _database(attempt: str, *, servers_may_run: bool = False) -> Iterator["DatabaseAddress"]:
    from agentteam import bootstrap
    from agentteam.settings import load_settings

    settings = load_settings()
    claim = bootstrap.claimed_data_folder(settings, "a server is using {folder}; stop it first")
    with (
        nullcontext() if servers_may_run else claim,
        bootstrap.database(settings) as address,
        bootstrap.explaining_file_errors(attempt),
    ):
        yield address
