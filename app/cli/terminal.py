"""Printing what users wrote, so that it cannot steer the terminal or pose as another line."""

import re

import msgspec
import typer

# Control characters, line separators, and the marks that reorder text.
_UNSAFE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
CONTINUATION = "\n    | "


def one_line(text: str) -> str:
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def block(text: str) -> str:
    """Later lines are marked as going on from the first."""
    return CONTINUATION.join(map(one_line, re.split(r"\r?\n", text)))


def print_json(content: object) -> None:
    """One line. JSON's own escapes leave some unsafe characters as they are."""
    text = msgspec.json.encode(content).decode()
    typer.echo(_UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text))


def print_row(*cells: object) -> None:
    typer.echo("\t".join(one_line(str(cell)) for cell in cells))
