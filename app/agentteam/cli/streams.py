"""Standard input and output, in whatever encoding and state a command finds them."""

import codecs
import io
import os
import sys
from contextlib import suppress

from agentteam.errors import CommandError

MAX_INPUT_BYTES = 1_000_000
# UTF-32's little-endian mark begins with UTF-16's.
_MARKS = {
    (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE): "utf-32",
    (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE): "utf-16",
}


def prepare_streams() -> None:
    """A closed stream becomes an empty one, and what an encoding lacks is printed as an escape."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def drop_unwritable_output() -> None:
    """Python would try it again at exit, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def read_text() -> str:
    """All of standard input: by its byte order mark, else as UTF-8, else in its own encoding."""
    try:
        content = sys.stdin.buffer.read(MAX_INPUT_BYTES + 1)
    except OSError as error:
        raise CommandError(f"cannot read the input: {error.strerror}") from None
    if len(content) > MAX_INPUT_BYTES:
        raise CommandError("the input is far too long for one message")
    marked = [encoding for marks, encoding in _MARKS.items() if content.startswith(marks)]
    for encoding in marked or ("utf-8-sig", sys.stdin.encoding):
        with suppress(UnicodeError):
            return content.decode(encoding).replace("\r\n", "\n").rstrip("\n")
    raise CommandError("the input is not UTF-8; name its encoding in PYTHONIOENCODING")
