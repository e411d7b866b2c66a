"""Blobs as files in a folder."""

import os
import tempfile
import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from agentteam.blobs.backend import CHUNK_BYTES, Entry

ABANDONED_SECONDS = 3_600
"""No request may stall for longer."""


class Folder:
    """Only its owner's account can read it."""

    def __init__(self, root: Path) -> None:
        self._root, self._incoming = root, root / "incoming"

    def __str__(self) -> str:
        return str(self._root)

    @contextmanager
    def staging(self) -> Iterator[IO[bytes]]:
        _make_folder(self._incoming)
        with tempfile.NamedTemporaryFile(dir=self._incoming, delete=False) as staged:
            try:
                yield staged
            finally:
                Path(staged.name).unlink(missing_ok=True)

    def publish(self, staged: IO[bytes], key: str) -> None:
        staged.flush()
        os.fsync(staged.fileno())
        path = self._root / key
        _make_folder(path.parent)
        Path(staged.name).rename(path)
        _flush_folder(path.parent)

    def size(self, key: str) -> int:
        return (self._root / key).stat().st_size

    def read(self, key: str, span: range | None = None) -> Generator[bytes, None, None]:
        with (self._root / key).open("rb", buffering=0) as file:
            span = span or range(os.fstat(file.fileno()).st_size)
            file.seek(span.start)
            left = len(span)
            while left:
                if not (chunk := file.read(min(left, CHUNK_BYTES))):
                    raise OSError(f"{file.name} is cut short")
                left -= len(chunk)
                yield chunk

    def delete(self, key: str) -> None:
        (self._root / key).unlink(missing_ok=True)

    def entries(self, prefix: str) -> Iterator[Entry]:
        top = self._root / prefix
        for folder, _, names in os.walk(top, onerror=_raise_unless_missing):
            for path in (Path(folder, name) for name in names):
                try:
                    size = path.stat().st_size
                except FileNotFoundError:
                    continue
                yield Entry(path.relative_to(top).as_posix(), size)

    def sweep_staging(self) -> None:
        for path in self._incoming.glob("*"):
            with suppress(FileNotFoundError):
                if path.stat().st_mtime < time.time() - ABANDONED_SECONDS:
                    path.unlink()


def _make_folder(path: Path) -> None:
    if not path.is_dir():
        _make_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)
        _flush_folder(path.parent)


def _flush_folder(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _raise_unless_missing(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):
        raise error
