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
    from agentteam.blobs.backend import Backend
    from agentteam.storage import DatabaseAddress
    from agentteam.transfer.stored_files import Survey

TARGET_VARIABLE = "AGENTTEAM_TARGET_DATABASE_URL"
TARGET_FILES_VARIABLE = "AGENTTEAM_TARGET_FILES_URL"

commands = typer.Typer()


@commands.command()
def backup(
    file: Annotated[Path, typer.Argument(help="A new file, such as chat.sql.gz.")],
    with_files: Annotated[
        bool, typer.Option("--files/--no-files", help="Leave files out if other means keep them.")
    ] = True,
) -> None:
    """Write the database and its files, as of one moment, to a file. Servers may keep running."""
    from agentteam.transfer.operations import back_up

    with opened_database(f"write {file}", servers_may_run=True) as address:
        survey = back_up(address, file.expanduser(), file_store() if with_files else None)
    typer.echo(f"Wrote {file}. It holds every message: keep it private.")
    if survey.files:
        typer.echo(describe_survey(survey))


@commands.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file that `agentteam backup` wrote.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Erase what the database holds now.")
    ] = False,
) -> None:
    """Load a backup into the database. Stop every server first."""
    from agentteam.transfer import operations

    with opened_database(f"read {file}") as address:
        made_at, survey = operations.restore(
            address, file.expanduser(), file_store(), replace=replace
        )
    typer.echo(
        f"Restored the backup of {made_at:%Y-%m-%d %H:%M:%S} UTC. "
        "Every client will be asked to load a snapshot."
    )
    if survey.files or survey.strays:
        typer.echo(describe_survey(survey))


@commands.command()
def new_history() -> None:
    """Make every client load a snapshot. Run it after a restore by other means."""
    from agentteam.transfer.operations import start_new_history

    with opened_database("start a new history") as address:
        start_new_history(address)
    typer.echo("Started a new history. Every client will be asked to load a snapshot.")


@commands.command()
def move() -> None:
    """Copy everything to the empty database that AGENTTEAM_TARGET_DATABASE_URL names.

    Stop every server first. The source is left as it is, and clients keep their cursors.
    With AGENTTEAM_TARGET_FILES_URL, it copies the files there; with that alone, only the files.
    """
    from agentteam.transfer import operations

    target_store = _target_store()
    is_only_files = target_store and not os.environ.get(TARGET_VARIABLE, "").strip()
    target = None if is_only_files else _target()
    with opened_database("move the data") as source:
        if target_store:
            copied = operations.move_files(source, file_store(), target_store)
            typer.echo(
                f"Copied {copied:,} files and pictures to {target_store}, and compared every one.\n"
                "Set AGENTTEAM_FILES_URL to that store for every server."
            )
        if target is None:
            return
        counts = operations.move(source, target)
        if not target_store and operations.has_files(source):
            typer.echo(f"The files stay in {file_store()}: every server must still reach that.")
    typer.echo(
        f"Copied {sum(counts.values()):,} rows of {len(counts)} tables to {target}, "
        "and compared every one.\nSet AGENTTEAM_DATABASE_URL to that database and start the server."
    )


def describe_survey(survey: "Survey") -> str:
    lines = [f"Files in messages: {survey.files:,}, of {survey.size:,} bytes."]
    if survey.missing:
        lines.append(f"The store lacks {len(survey.missing):,} of them.")
    if survey.strays:
        lines.append(
            f"Files and thumbnails in the store that the database does not know: "
            f"{len(survey.strays):,}. `agentteam files check --prune` deletes them."
        )
    return "\n".join(lines)


def file_store() -> "Backend":
    from agentteam.blobs.address import open_backend
    from agentteam.settings import load_settings

    settings = load_settings()
    return open_backend(settings.files_url, settings.data_dir)


def _target_store() -> "Backend | None":
    from agentteam.blobs.address import open_backend
    from agentteam.settings import load_settings

    url = os.environ.get(TARGET_FILES_VARIABLE, "").strip()
    try:
        return open_backend(url, load_settings().data_dir) if url else None
    except ValueError as error:
        raise CommandError(f"{TARGET_FILES_VARIABLE}: {error}") from None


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
def opened_database(attempt: str, *, servers_may_run: bool = False) -> Iterator["DatabaseAddress"]:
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
