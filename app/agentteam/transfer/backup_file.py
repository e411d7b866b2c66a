"""A backup: one comment that says what it holds, mysqldump's output, then the blobs; all gzipped.

The blobs are comments in base64, so a backup is one file with one checksum, which `mysql` loads.
"""

import base64
import gzip
import os
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import takewhile
from pathlib import Path
from typing import IO

import msgspec

from agentteam.blobs.names import is_blob_name
from agentteam.transfer.errors import TransferError

HEADER_START = b"-- AgentTeam IM backup "
LAST_LINE_START = b"\n-- Dump completed"
BLOBS_START = b"-- AgentTeam IM blobs follow\n"
BLOB_START, BLOB_END = b"-- blob ", b"-- end of blob\n"
CHUNK = 1 << 20
BLOB_LINE_BYTES = 48 * 1024


class Header(msgspec.Struct):
    made_at: datetime
    migrations: list[int]
    """Those that a server must know to open it."""
    file_store: str | None = None
    """The database's `Binding`."""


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


def write_blobs(file: gzip.GzipFile, blobs: Iterable[tuple[str, Iterable[bytes]]]) -> None:
    file.write(BLOBS_START)
    for name, chunks in blobs:
        file.write(BLOB_START + name.encode() + b"\n")
        for chunk in chunks:
            for at in range(0, len(chunk), BLOB_LINE_BYTES):
                file.write(b"-- " + base64.b64encode(chunk[at : at + BLOB_LINE_BYTES]) + b"\n")
        file.write(BLOB_END)
    file.write(LAST_LINE_START + b", with its blobs\n")


def copy_sql(file: gzip.GzipFile, sql: IO[bytes]) -> bool:
    """Returns whether blobs follow. No line of a dump starts inside a value."""
    is_line_start = True
    while piece := file.readline(CHUNK):
        if is_line_start and piece == BLOBS_START:
            return True
        sql.write(piece)
        is_line_start = piece.endswith(b"\n")
    return False


def read_blobs(file: gzip.GzipFile) -> Iterator[tuple[str, Iterator[bytes]]]:
    """After `copy_sql`. Chunks that are not read are skipped."""
    for line in iter(file.readline, b""):
        if line.startswith(BLOB_START):
            name = line.removeprefix(BLOB_START).decode().removesuffix("\n")
            if not is_blob_name(name):
                raise TransferError(f"the backup holds a blob with a bad name: {name!r}")
            lines = takewhile(BLOB_END.__ne__, iter(file.readline, b""))
            yield name, (base64.b64decode(text[3:]) for text in lines)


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
