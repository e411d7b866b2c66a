"""The files of a zip or a folder, by path.

Only listed files are opened, and the list holds no link. So no path that an export names can
reach outside it.
"""

import os
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from agentteam.errors import CommandError

MAX_FILES = 2_000_000
MAX_EXPANSION = 200
"""Slack's JSON shrinks about tenfold in a zip, and a bomb a thousandfold."""
FREE_BYTES = 200 * 2**20
"""So much may unpack from a zip of any size."""
CHUNK_BYTES = 2**20
# zipfile unpacks other methods without a bound on memory, or not at all.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
ENCRYPTED = 0x1
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


def _is_litter(path: str) -> bool:
    """What macOS adds when it packs or copies a folder."""
    name = path.rpartition("/")[2]
    return "/__MACOSX/" in f"/{path}" or name.startswith("._") or name == ".DS_Store"


class Archive:
    def __init__(self, path: Path, cleanup: ExitStack) -> None:
        self.sizes: dict[str, int] = {}
        self.symlinks = 0
        self._path = path
        self._zip: zipfile.ZipFile | None = None
        self._stored_as: dict[str, str] = {}
        if path.is_dir():
            self._list_folder()
        else:
            self._list_zip(cleanup)

    def _add(self, path: str, size: int) -> None:
        if len(self.sizes) >= MAX_FILES:
            raise CommandError(f"{self._path} holds more than {MAX_FILES:,} files")
        if not _is_litter(path):
            self.sizes[path] = size

    def _list_folder(self) -> None:
        waiting = [""]
        while waiting:
            with os.scandir(self._path / (folder := waiting.pop())) as entries:
                for entry in entries:
                    if entry.is_symlink():
                        self.symlinks += 1
                    elif entry.is_file():
                        self._add(folder + entry.name, entry.stat().st_size)
                    elif entry.is_dir() and entry.name != ".git":
                        waiting.append(f"{folder}{entry.name}/")

    def _list_zip(self, cleanup: ExitStack) -> None:
        packed = self._path.stat()
        if not stat.S_ISREG(packed.st_mode):
            raise CommandError(f"{self._path} is neither a zip nor a folder")
        try:
            self._zip = cleanup.enter_context(zipfile.ZipFile(self._path))
        except _ZIP_ERRORS as error:
            raise CommandError(
                f"{self._path} is not a zip, or is damaged or cut short ({error})"
            ) from None
        unpacked = sum(info.file_size for info in self._zip.infolist())
        if unpacked > FREE_BYTES + MAX_EXPANSION * packed.st_size:
            raise CommandError(
                f"{self._path} is too large: its {packed.st_size:,} bytes would unpack to "
                f"{unpacked:,}. If you trust it, unpack it and give the folder"
            )
        for info in self._zip.infolist():
            if not 0 <= info.header_offset < packed.st_size:  # zipfile would seek there.
                raise CommandError(f"{self._path} is damaged: {info.filename!r} lies outside it")
            if info.flag_bits & ENCRYPTED or info.compress_type not in METHODS:
                raise CommandError(
                    f"{self._path} has a password, or is packed by another method than deflate: "
                    "unpack it and give the folder"
                )
            path = info.filename.replace("\\", "/")  # As PowerShell packs it.
            if stat.S_ISLNK(info.external_attr >> 16):
                self.symlinks += 1
            elif not path.endswith("/"):
                self._add(path, info.file_size)
                if path != info.filename:
                    self._stored_as[path] = info.filename

    @contextmanager
    def open(self, path: str) -> Iterator[IO[bytes]]:
        if path not in self.sizes:
            raise KeyError(path)
        try:
            with self._open(path) as file:
                yield file
        except _ZIP_ERRORS as error:
            raise CommandError(f"the export is damaged: {path!r}: {error}") from None

    def _open(self, path: str) -> IO[bytes]:
        if self._zip is None:
            return os.fdopen(os.open(self._path / path, os.O_RDONLY | os.O_NOFOLLOW), "rb")
        return self._zip.open(self._stored_as.get(path, path))

    def chunks(self, path: str) -> Iterator[bytes]:
        with self.open(path) as file:
            while chunk := file.read(CHUNK_BYTES):
                yield chunk

    def check(self, path: str) -> None:
        """Raises now if reading it later would."""
        for _ in self.chunks(path):
            if self._zip is None:
                return
