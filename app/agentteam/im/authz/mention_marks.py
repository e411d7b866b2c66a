"""The newest mentions in a scope, kept so that `hasMention` needs no message and no mention read.

A member's own are two numbers that come with their membership. Those of `<@channel>` are on the
scope's row, with their authors, since nobody mentions themselves.
"""

from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

import msgspec

from agentteam.storage import rows


class Mark(NamedTuple):
    """Part of the stored format."""

    author_id: str
    seq: int
    activity_seq: int


_decode = msgspec.json.Decoder(list[Mark]).decode


def is_unread(membership: rows.Membership, seq: int | None, activity_seq: int | None) -> bool:
    """A mention is read once its message is, and so is the edit that added it."""
    return (seq or 0) > membership.last_read_seq or (
        (activity_seq or 0) > membership.last_read_activity_seq
    )


def channel_marks(scope: rows.Scope) -> list[Mark]:
    return _decode(scope.channel_mentions) if scope.channel_mentions else []


def encode_channel_marks(marks: Iterable[Mark]) -> str | None:
    """In each of the two orders it keeps the newest, and the newest by another author."""
    kept: set[Mark] = set()
    marks = list(marks)
    for order in (attrgetter("seq"), attrgetter("activity_seq", "seq")):
        newest_of = {mark.author_id: mark for mark in sorted(marks, key=order)}
        kept.update(sorted(newest_of.values(), key=order)[-2:])
    return msgspec.json.encode(sorted(kept)).decode() if kept else None
