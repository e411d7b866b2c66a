"""Printing what users wrote, so that it cannot steer the terminal or pose as another line."""

import codecs
import json
import re
import sys
from datetime import datetime

import msgspec
import typer

# Control characters, line separators, and the marks that reorder text.
_UNSAFE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_NOT_PLAIN_ASCII = re.compile("[^ -~]")
CONTINUATION = "\n    | "


def one_line(text: str) -> str:
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def block(text: str) -> str:
    """Later lines are marked as going on from the first."""
    return CONTINUATION.join(map(one_line, re.split(r"\r?\n", text)))


def utc(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M:%S} UTC"


def print_json(content: object) -> None:
    """One line, which is valid JSON in any encoding. JSON's own escapes leave some unsafe
    characters as they are."""
    is_utf8 = codecs.lookup(sys.stdout.encoding).name == "utf-8"
    escaped = _UNSAFE if is_utf8 else _NOT_PLAIN_ASCII
    text = msgspec.json.encode(content).decode()
    typer.echo(escaped.sub(lambda found: json.dumps(found[0])[1:-1], text))


def print_record(record: object, as_json: bool, *cells: object) -> None:
    """One line: the whole record as JSON, or else `cells` with tabs between them."""
    if as_json:
        print_json(record)
    else:
        typer.echo("\t".join(one_line(str(cell)) for cell in cells))
