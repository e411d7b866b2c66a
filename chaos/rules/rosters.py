"""When members were out of rooms."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import accumulate
from math import inf
from typing import NamedTuple

from chaos.history import RosterChange, Write

Place = tuple[str, str]
"""A member and a room."""


class Absence(NamedTuple):
    """A time when a member was certainly out: from a removal until the next change was asked."""

    since: float
    until: float
    after_seq: int
    through_seq: float
    """Messages up to here were confirmed before `until`."""


class Rosters:
    """A change that a failover may have undone proves neither that they are in, nor out."""

    def __init__(
        self,
        changes: Iterable[RosterChange],
        firm_sends: Iterable[Write],
        is_doubtful: Callable[[float, float], bool],
    ) -> None:
        self.changes: dict[Place, list[RosterChange]] = defaultdict(list)
        for change in changes:
            self.changes[change.member, change.room].append(change)
        sends: dict[str, list[Write]] = defaultdict(list)
        for send in sorted(firm_sends, key=lambda send: send.ended):
            if not send.root:
                sends[send.room].append(send)
        tails = {room: [0, *accumulate((w.seq for w in ws), max)] for room, ws in sends.items()}

        def tail_at(room: str, time: float) -> float:
            before = bisect_left(sends[room], time, key=lambda send: send.ended)
            return inf if time == inf else tails[room][before] if before else 0

        self._absences: dict[Place, list[Absence]] = defaultdict(list)
        self._presences: dict[Place, list[tuple[float, float]]] = defaultdict(list)
        for place, made in self.changes.items():
            for change, until in zip(made, [*(c.began for c in made[1:]), inf], strict=True):
                if is_doubtful(change.began, change.ended):
                    continue
                if change.joined:
                    self._presences[place].append((change.ended, until))
                else:
                    seqs = change.last_seq, tail_at(change.room, until)
                    self._absences[place].append(Absence(change.ended, until, *seqs))

    def was_in(self, member: str, room: str, began: float, ended: float) -> bool:
        """For certain, and for all of that time."""
        presences = self._presences.get((member, room), ())
        at = bisect_left(presences, (began,))
        return at > 0 and ended <= presences[at - 1][1]

    def was_out(self, member: str, room: str, began: float, ended: float) -> bool:
        """For certain, and for all of that time."""
        absences = self._absences.get((member, room), ())
        at = bisect_left(absences, (began,))
        return at > 0 and ended < absences[at - 1].until

    def missed(self, member: str, room: str, seq: int) -> bool:
        """Whether the room's message was certainly stored while they were out."""
        absences = self._absences.get((member, room), ())
        at = bisect_left(absences, seq, key=lambda absence: absence.after_seq)
        return at > 0 and seq <= absences[at - 1].through_seq
