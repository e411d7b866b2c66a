"""The transactions of an import. One export always gives the same, so a count says how far it got.

A conversation's messages come before its members, and a thread's before its followers. Joining
marks all that came before it read, so no dot lights and no stream replays the history.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from agentteam.ids import derived_id
from agentteam.importing.spool import Table
from agentteam.importing.staging import Room, Staged

BATCH_WEIGHT = 2_000
"""About the rows of one transaction."""
SCOPE_WEIGHT = 40
MEMBER_WEIGHT = 4
REPLY_WEIGHT = 2
"""For the follower that a reply may add."""

Kind = Literal["people", "create", "messages", "join", "threads", "leave", "archive"]


class Step(NamedTuple):
    kind: Kind
    room: int
    start: int
    end: int
    weight: int


def everyone_in(room: Room) -> list[str]:
    """Whoever wrote or reacted has a membership, if only one that has ended: erasure and a person's
    own export find their scopes by it."""
    return sorted(room.members | room.history.participants)


def former_members(room: Room) -> list[str]:
    return sorted(room.history.participants - room.members)


def _steps(kind: Kind, room: int, weights: Table) -> Iterator[Step]:
    totals, start, before = np.cumsum(weights), 0, 0
    while start < len(totals):
        end = max(start + 1, int(np.searchsorted(totals, before + BATCH_WEIGHT, "right")))
        yield Step(kind, room, start, end, int(totals[end - 1]) - before)
        start, before = end, int(totals[end - 1])


def _member_steps(kind: Kind, room: int, count: int) -> Iterator[Step]:
    return _steps(kind, room, np.full(count, MEMBER_WEIGHT))


def _all_steps(staged: Staged) -> Iterator[Step]:
    yield from _member_steps("people", 0, len(staged.people.members))
    for number, room in enumerate(staged.rooms):
        history = room.history
        yield Step("create", number, 0, 0, SCOPE_WEIGHT)
        yield from _steps("messages", number, history.top[:, 2])
        yield from _member_steps("join", number, len(everyone_in(room)))
        reply_weights = history.replies[:, 2] + REPLY_WEIGHT
        if room.about.kind == "dm":  # All its people follow each thread.
            reply_weights[history.threads[:, 1]] += REPLY_WEIGHT * len(room.members)
        yield from _steps("threads", number, reply_weights)
        yield from _member_steps("leave", number, len(former_members(room)))
        if room.about.is_archived:
            yield Step("archive", number, 0, 0, 1)


def plan_batches(staged: Staged) -> list[list[Step]]:
    batches: list[list[Step]] = []
    room_left = 0
    for step in _all_steps(staged):
        # No transaction that adds to a log may also write the workspace's members.
        if step.weight > room_left or batches[-1][-1].kind == "people":
            batches.append([])
            room_left = BATCH_WEIGHT
        batches[-1].append(step)
        room_left -= step.weight
    return batches


def plan_id(staged: Staged, batches: Sequence[Sequence[Step]]) -> str:
    scope_ids = [room.about.scope_id for room in staged.rooms]
    return derived_id("pln", staged.owner.id, *scope_ids, repr(batches))
