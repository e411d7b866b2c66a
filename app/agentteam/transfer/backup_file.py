"""A backup: one comment that says what it holds, then mysqldump's output, all gzipped."""

import gzip
import os
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import msgspec

from agentteam.transfer.errors import TransferError

HEADER_START = b"-- AgentTeam IM backup "
LAST_LINE_START = b"\n-- Dump completed"
CHUNK = 1 << 20


class Header(msgspec.Struct):
    made_at: datetime
    migrations: list[int]
    """Those that a server must know to open it."""


def name_taken(path: Path) -> TransferError:
    return TransferError(f"{path} exists; a backup never overwrites a file")


@contextmanager
def writing(path: Path, header: Header) -> Iterator[gzip.GzipFile]:
    """The file has mode 0600, and gets its name only once it is whole and on the disk."""
    descriptor, staging = tempfile.mkstemp(".partial", ".agentteam-", path.parent)
    try:
        with os.fdopen(descriptor, "wb") as raw:
            with gzip.GzipFile("", "wb", compresslevel=3, fileobj=raw) as file:
                file.write(HEADER_START + msgspec.json.encode(header) + b"\n")
                yield file
            raw.flush()
            os.fsync(descriptor)
        try:
            os.link(staging, path)  # Unlike a rename, it never replaces a file.
        except FileExistsError:
            raise name_taken(path) from None
    finally:
        Path(staging).unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


@contextmanager
def reading(path: Path) -> Iterator[tuple[Header, int, gzip.GzipFile]]:
    """The whole file is checked against its checksum before any of it is handed over.

    Also gives the size of its longest line, which is its longest statement.
    """
    with gzip.open(path) as file:
        header, longest = _check(file, path)
        file.rewind()
        yield header, longest, file


def _check(file: gzip.GzipFile, path: Path) -> tuple[Header, int]:
    foreign = TransferError(f"{path} is not a file that `agentteam backup` wrote")
    damaged = TransferError(f"{path} is damaged or cut short; nothing was changed")
    try:
        first_line = file.readline(CHUNK)
        if not first_line.startswith(HEADER_START):
            raise foreign
        header = msgspec.json.decode(first_line.removeprefix(HEADER_START), type=Header)
    except (gzip.BadGzipFile, msgspec.DecodeError):
        raise foreign from None
    except (EOFError, zlib.error):
        raise damaged from None
    ending, longest, line = b"", 0, 0
    try:
        while piece := file.readline(CHUNK):
            ending = (ending + piece[-100:])[-100:]
            line += len(piece)
            longest = max(longest, line)
            if piece.endswith(b"\n"):
                line = 0
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise damaged from None
    if LAST_LINE_START not in ending:
        raise damaged
    return header, longest
