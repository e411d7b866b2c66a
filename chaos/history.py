"""What a run records: one JSON line for each thing that a client did or saw.

Times are seconds on the driver's one monotonic clock. A text is recorded as its CRC-32.
"""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Literal

import msgspec

DELETED = -1


def fingerprint(body: str | None) -> int:
    return DELETED if body is None else zlib.crc32(body.encode())


class Line(msgspec.Struct, array_like=True, gc=False):
    pass


class Write(Line, tag=True):
    """A request with all its retries, and the answer that ended them."""

    kind: Literal["send", "edit", "delete"]
    member: str
    scope: str
    key: str
    """The message's `clientMessageId`."""
    text: int
    began: float
    ended: float
    retried: bool
    confirmed: bool
    seq: int = 0
    revision: int = 0


class RosterChange(Line, tag=True):
    """Confirmed. A member's changes in one scope never overlap."""

    member: str
    scope: str
    joined: bool
    began: float
    ended: float
    last_seq: int
    """The scope's tail in the answer: no later message was stored before the change."""


class Event(Line):
    type: str
    scope: str
    seq: int = 0
    """A message's `seq`, or the `effectiveFromSeq` of a scope."""
    revision: int = 0
    text: int = 0
    event_seq: int = 0
    """0 for what a snapshot showed, and for a message in a sync page."""
    event_id: str = ""


class Received(Line, tag=True):
    """A snapshot, a frame or a sync page."""

    member: str
    device: str
    asked_at: float
    """When the request or the connection began."""
    at: float
    events: list[Event]


class Retry(Line, tag=True):
    """An answer that tells a client to try again. Status 0 is a broken connection."""

    status: int
    at: float


class Surprise(Line, tag=True):
    """Something that a correct server never does in these runs."""

    what: str


class Fault(Line, tag=True):
    kind: str
    at: float


class StoredMessage(Line):
    seq: int
    key: str
    author: str
    revision: int
    text: int


class StoredScope(Line, tag=True):
    """Read back once all writing has ended."""

    scope: str
    members: dict[str, int]
    """Each one's `effectiveFromSeq`."""
    messages: list[StoredMessage]


Record = Write | RosterChange | Received | Retry | Surprise | Fault | StoredScope


class Recorder:
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._encode = file, msgspec.json.Encoder().encode

    def add(self, record: Record) -> None:
        self._file.write(self._encode(record) + b"\n")


def read_history(path: Path) -> Iterator[Record]:
    decode = msgspec.json.Decoder(Record).decode
    with path.open("rb") as file:
        yield from map(decode, file)
