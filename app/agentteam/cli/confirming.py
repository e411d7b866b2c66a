"""Asking before something is deleted for good."""

import re
import sys
from collections.abc import Mapping
from typing import Annotated

import typer

from agentteam.cli.terminal import one_line
from agentteam.errors import CommandError

Yes = Annotated[bool, typer.Option("--yes", help="Delete without asking for the name.")]


def in_words(counts: Mapping[str, int]) -> str:
    """`{"directMessages": 2, "files": 1}` is "2 direct messages, 1 file"."""
    parts = []
    for kind, count in counts.items():
        things = re.sub("[A-Z]", r" \g<0>", kind).lower()
        parts.append(f"{count:,} {things.removesuffix('s') if count == 1 else things}")
    return ", ".join(parts)


def confirm_deletion(
    what: str, name: str, counts: Mapping[str, int], *, yes: bool, is_partial: bool = False
) -> None:
    """Say how much will go, and return only if the name is typed or `yes` is set.

    `what` goes before the name: "the user", "the old messages of"."""
    from agentteam.names import name_key

    amount = f": {'at least ' if is_partial else ''}{in_words(counts)}" if counts else ""
    typer.echo(one_line(f'This deletes {what} "{name}" for good{amount}.'), err=True)
    if yes:
        return
    if not sys.stdin.isatty():
        raise CommandError("nothing was deleted: type the name at a terminal, or give --yes")
    if name_key(typer.prompt("Type the name to go on", err=True)) != name_key(name):
        raise CommandError("nothing was deleted: that is not the name")
