"""A folder that only its owner can read, and that gets its name only once it is whole."""

import os
import shutil
import tempfile
import unicodedata
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import regex

from agentteam.batching import chunks
from agentteam.names import login_key, visible_text
from agentteam.transfer.errors import TransferError

NAME_BYTES = 160
"""File systems take 255, and an id or a number may be added."""
SYNC_THREADS = 16
_UNSAFE = regex.compile(r"[^\p{L}\p{M}\p{N}\p{So}_-]+")
_EXTENSION = regex.compile(r"(?:\.[A-Za-z0-9]{1,10}){1,2}\Z")
_DEVICE = regex.compile(r"con|prn|aux|nul|(?:com|lpt)[\d¹²³]", regex.IGNORECASE)


def safe_name(name: str, if_empty: str) -> str:
    """Without dots, or anything else that a file system, a shell, a glob or a URL gives meaning."""
    plain = _UNSAFE.sub("-", unicodedata.normalize("NFC", visible_text(name))).lstrip("-_")
    plain = plain.encode()[:NAME_BYTES].decode(errors="ignore").rstrip("-")
    return f"{plain}_" if _DEVICE.fullmatch(plain) else plain or if_empty


def safe_file_name(file_id: str, name: str) -> str:
    """The id keeps namesakes apart. The extension stays, so that the file opens."""
    stem = _EXTENSION.sub("", name)
    extension = name[len(stem) :]
    return f"{safe_name(file_id, 'file')}-{safe_name(stem, 'file')}{extension}"


class UniqueNames:
    """Safe names that differ even where case and Unicode form do not count."""

    def __init__(self) -> None:
        self._last_numbers: dict[str, int] = {}

    def claim(self, name: str, if_empty: str) -> str:
        claimed = wanted = safe_name(name, if_empty)
        key = login_key(wanted)
        while login_key(claimed) in self._last_numbers:
            self._last_numbers[key] += 1
            claimed = f"{wanted}-{self._last_numbers[key]}"
        self._last_numbers[login_key(claimed)] = 1
        return claimed


class PrivateFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def place(self, *names: str) -> Path:
        """Where a file goes. Each name is ours, or has been made safe."""
        path = self.path
        for name in names[:-1]:
            (path := path / name).mkdir(mode=0o700, exist_ok=True)
        return path / names[-1]

    def create(self, *names: str) -> BinaryIO:
        return self.place(*names).open("xb")


@contextmanager
def private_folder(path: Path) -> Iterator[PrivateFolder]:
    """`path` is new or empty. Only a kill leaves the `.unfinished-…` folder beside it."""
    target = path.expanduser().resolve()
    if target.exists() and not (target.is_dir() and not any(target.iterdir())):
        raise TransferError(f"{path} exists; name a new folder")
    if target.is_mount() or target == Path.cwd():
        raise TransferError(f"{path} cannot be replaced; name a new folder inside it")
    if not target.parent.is_dir():
        raise TransferError(f"there is no folder {target.parent}")
    staging = Path(tempfile.mkdtemp(prefix=f"{target.name[:40]}.unfinished-", dir=target.parent))
    try:
        yield PrivateFolder(staging)
        with ThreadPoolExecutor(SYNC_THREADS) as threads:  # Together they share the disk's flushes.
            for folder, _, names in os.walk(staging):
                for some in chunks([*names, "."]):
                    list(threads.map(_seal, [Path(folder, name) for name in some]))
        staging.rename(target)
        _sync(target.parent)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _seal(path: Path) -> None:
    """The folder's own mode has kept others out so far. This one goes with a copy of the file."""
    path.chmod(0o700 if path.is_dir() else 0o600)
    _sync(path)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
