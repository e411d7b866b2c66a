"""What a run records: one JSON line for each thing that a client did or saw.

Times are seconds on the driver's one monotonic clock. A text is recorded as its CRC-32, and a
message is named by its *key*: its `clientMessageId`, which is unique in the run. A *room* is a
channel, and a *scope* is a room or one of its threads.
"""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Literal

import msgspec

DELETED = -1
EVERYTHING = 2**53
"""The cutoff and the floor of an erasure."""


def fingerprint(content: str | bytes | None) -> int:
    if content is None:
        return DELETED
    return zlib.crc32(content.encode() if isinstance(content, str) else content)


class Line(msgspec.Struct, array_like=True, omit_defaults=True, gc=False):
    pass


class Request(Line):
    """A change with all its retries, and the answer that ended them."""

    member: str
    room: str
    key: str
    began: float
    asked_at: float
    """When the attempt that was answered began."""
    ended: float
    retried: bool
    refusal: str
    """The error's code. Empty if it was confirmed."""


class Write(Request, tag=True):
    kind: Literal["send", "edit", "delete"]
    text: int
    seq: int = 0
    revision: int = 0
    has_word: bool = False
    """Whether the text has the word that the run searches for."""
    root: str = ""
    """For a reply, the key of its thread's root."""
    mention: str = ""


class Reaction(Request, tag=True):
    """A member's requests for one reaction to one message never overlap."""

    reaction: str
    added: bool


class Mark(Request, tag=True):
    """Marks a scope read through the message."""

    scope: str
    seq: int
    read_seq: int = 0
    """In the answer."""


class Draft(Line, tag=True):
    """All that a streamed answer is going to say."""

    key: str
    message_id: str
    text: str
    lengths: list[int]
    """After the send, and after each append."""


class Append(Request, tag=True):
    length: int
    answered_length: int = 0


class Ending(Request, tag=True):
    """A finish or a stop."""

    state: str


class Choice(Request, tag=True):
    action: str


class Upload(Request, tag=True):
    """Of the file that the message is going to carry."""

    content: int
    file_id: str = ""


class Download(Line, tag=True):
    member: str
    room: str
    key: str
    asked_at: float
    at: float
    content: int
    """`DELETED` for a 404."""


class Agent(Line, tag=True):
    member: str


class Wake(Line, tag=True):
    """A delivery to an agent, which answers under the key `delivery_id`."""

    agent: str
    delivery_id: str
    key: str
    asked_at: float
    at: float


class RosterChange(Line, tag=True):
    """Confirmed. A member's changes in one room never overlap."""

    member: str
    room: str
    joined: bool
    began: float
    ended: float
    last_seq: int
    """The room's tail in the answer: no later message was stored before the change."""


class Extras(Line):
    """What a message's `revision` covers, besides its text."""

    state: str = "complete"
    thread: str = ""
    replies: int = 0
    mentions: list[str] = []
    files: list[str] = []
    decision: tuple[str, str] | None = None
    """The member and the action."""


class Reactions(Line):
    revision: int
    counts: dict[str, int]


class Event(Line):
    """Besides the stream's types there are `delta`, and `message.shown` and `message.found` for
    what a page or a search holds."""

    type: str
    scope: str
    seq: int = 0
    """A message's `seq`, the `effectiveFromSeq` of a scope, or the offset of a delta."""
    revision: int = 0
    """For a delta, its length."""
    text: int = 0
    event_seq: int = 0
    """0 for what a snapshot showed, and for a message in a sync page."""
    event_id: str = ""
    """For a delta, its message's id."""
    extras: Extras | None = None
    reactions: Reactions | None = None
    read_seq: int = 0
    """The member's own `lastReadSeq`."""
    parent: str = ""
    last_seq: int = 0
    """A scope's tail, in a snapshot."""
    floor: int = 0


class Received(Line, tag=True):
    """A frame or a sync page; without a device, the answer to some other read."""

    member: str
    device: str
    asked_at: float
    """When the request or the connection began."""
    at: float
    events: list[Event]


class Snapshot(Received, tag=True):
    """Replaces all that the device held."""

    generation: str = ""
    event_seq: int = 0


class Expiry(Line, tag=True):
    """A `snapshot.required`, or a 410 from sync."""

    device: str
    reason: str
    acked: int
    asked_at: float
    at: float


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


class Failover(Line, tag=True):
    """The database died at `lost_at`, and went on from a copy with all commits to `copied_at`."""

    copied_at: float
    lost_at: float
    over_at: float
    """By then every server worked again."""


class Purge(Line, tag=True):
    """Of what was sent to the room before some time. An erasure takes all, and the room too."""

    room: str
    earliest_cutoff: float
    cutoff: float
    """The servers go by another clock, so that time is only known to be between these two."""
    began: float
    ended: float
    floor: int
    """The room's, as it was at `ended`."""


class StoredMessage(Line):
    seq: int
    key: str
    author: str
    revision: int
    text: int
    extras: Extras | None = None
    reactions: Reactions | None = None


class StoredScope(Line, tag=True):
    """Read back once all writing has ended, like the other `Stored` records."""

    scope: str
    members: dict[str, int]
    """Each one's `effectiveFromSeq`."""
    messages: list[StoredMessage]
    parent: str = ""
    root_seq: int = 0
    floor: int = 0


class StoredReactors(Line, tag=True):
    key: str
    reactors: list[tuple[str, str]]
    """Members, each with a reaction."""


class StoredReading(Line, tag=True):
    member: str
    scope: str
    read_seq: int
    has_unread: bool
    has_mention: bool


class StoredDots(Line, tag=True):
    member: str
    has_read_all: bool
    dots: list[bool]
    """The workspace's `hasUnread` on each server."""


class StoredMentions(Line, tag=True):
    member: str
    keys: list[str]


class StoredMatches(Line, tag=True):
    """Every result of a search of all rooms for the word."""

    keys: list[str]


class StoredRemains(Line, tag=True):
    """The rows of messages that an erased room still has."""

    room: str
    rows: int


Record = (
    Write
    | Reaction
    | Mark
    | Draft
    | Append
    | Ending
    | Choice
    | Upload
    | Download
    | Agent
    | Wake
    | RosterChange
    | Received
    | Snapshot
    | Expiry
    | Retry
    | Surprise
    | Fault
    | Failover
    | Purge
    | StoredScope
    | StoredReactors
    | StoredReading
    | StoredDots
    | StoredMentions
    | StoredMatches
    | StoredRemains
)


class Recorder:
    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._encode = file, msgspec.json.Encoder().encode

    def add(self, record: Record) -> None:
        self._file.write(self._encode(record) + b"\n")


class HistoryFile:
    """Each loop over it reads the file again: a long run's deliveries would not fit in memory."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __iter__(self) -> Iterator[Record]:
        with self._path.open("rb") as file:
            yield from map(msgspec.json.Decoder(Record).decode, file)
