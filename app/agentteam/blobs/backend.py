"""What a folder and a bucket have in common. Every call blocks."""

from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import IO, NamedTuple, Protocol

CHUNK_BYTES = 256 * 1024


@dataclass(frozen=True)
class BucketAddress:
    bucket: str
    prefix: str
    access_key: str = field(repr=False)
    secret_key: str = field(repr=False)
    endpoint: str | None = None
    region: str = "us-east-1"


class Entry(NamedTuple):
    key: str
    size: int


class Backend(Protocol):
    """A key is a path with slashes. A missing one is a `FileNotFoundError`, and any other failure
    an `OSError`."""

    def staging(self) -> AbstractContextManager[IO[bytes]]:
        """An empty file on a local disk. It is gone afterwards, unless it has been published."""

    def publish(self, staged: IO[bytes], key: str) -> None:
        """Store all of it durably. No reader ever sees a part."""

    def size(self, key: str) -> int: ...

    def read(self, key: str, span: range | None = None) -> Generator[bytes, None, None]:
        """All the bytes, or a span that is not empty."""

    def delete(self, key: str) -> None:
        """A missing key is no error."""

    def entries(self, prefix: str) -> Iterator[Entry]:
        """Everything under `prefix/`, in any order, with keys that start after it."""

    def sweep_staging(self) -> None:
        """Remove what a crash left half written."""


def put(backend: Backend, key: str, content: bytes) -> None:
    with backend.staging() as staged:
        staged.write(content)
        backend.publish(staged, key)


def exists(backend: Backend, key: str) -> bool:
    try:
        backend.size(key)
    except FileNotFoundError:
        return False
    return True
