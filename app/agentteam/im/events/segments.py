"""What a stream row is made of. These types are stored as JSON arrays: keep their field order."""

from typing import final

import msgspec
from msgspec import Struct

from agentteam.storage import rows


class _Segment(Struct, array_like=True, frozen=True, gc=False):
    pass


class _OfScope(_Segment, frozen=True):
    scope_id: str
    seq: int
    activity_seq: int
    """With `seq`, where the stream stands in the scope's logs after this segment."""


@final
class Span(_OfScope, tag="log", frozen=True, cache_hash=True):
    """A stretch of a scope's logs. It reserves an `eventSeq` for each entry."""

    after_seq: int
    after_activity_seq: int

    @property
    def after_pos(self) -> int:
        return self.after_seq + self.after_activity_seq

    @property
    def pos(self) -> int:
        return self.seq + self.activity_seq


class _OfMembership(_OfScope, frozen=True):
    epoch: int
    revision: int
    """Of the membership."""


class Opened(_OfMembership, tag="open", frozen=True):
    """An epoch began: the member joined, or the scope left the archive."""


class Closed(_OfMembership, tag="close", frozen=True):
    """An epoch ended, perhaps before the stream had opened it."""

    announced_revision: int
    """The revision for `scope.removed`, or 0 to say nothing."""


class SettingsChanged(_OfMembership, tag="settings", frozen=True):
    """The member's notification setting changed."""


class ListingChanged(_OfMembership, tag="list", frozen=True):
    """The conversation is new, or was pinned or archived."""


class ReadChanged(_OfMembership, tag="read", frozen=True):
    """The member's read position moved."""


@final
class RoleSegment(_Segment, tag="role", frozen=True):
    revision: int


Personal = Opened | SettingsChanged | ListingChanged | ReadChanged
Segment = Span | Personal | Closed | RoleSegment

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(list[Segment]).decode


def size_of(segment: Segment) -> int:
    if type(segment) is not Span:
        return 1
    return segment.seq + segment.activity_seq - segment.after_seq - segment.after_activity_seq


class StreamRow(Struct, gc=False):
    """The events `first` through `last` of one stream. Cursors repeat its random `nonce`."""

    first: int
    last: int
    nonce: int
    segments: list[Segment]

    @classmethod
    def from_stored(cls, row: rows.ImStreamEvent) -> "StreamRow":
        return cls(row.first_event_seq, row.last_event_seq, row.nonce, _decode(row.segments))

    def to_stored(self, member_id: str, now: int) -> rows.ImStreamEvent:
        segments = _encode(self.segments).decode()
        return rows.ImStreamEvent(member_id, self.first, self.last, self.nonce, segments, now)
