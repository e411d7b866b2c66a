"""What was asked for and what was stored, arranged for the rules to look up.

A request is *doubtful* if a failover may have undone it, and *firm* if it is confirmed and not
doubtful. Nothing else excuses a loss.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

from chaos.history import (
    Draft,
    Extras,
    Failover,
    Fault,
    Purge,
    Received,
    Record,
    Request,
    Retry,
    RosterChange,
    StoredMessage,
    StoredScope,
    Surprise,
    Write,
    fingerprint,
)
from chaos.rules.rosters import Rosters
from chaos.rules.verdict import Verdict

T = TypeVar("T")
R = TypeVar("R", bound=Request)
PLAIN = Extras()


class Kept(NamedTuple):
    scope: StoredScope
    message: StoredMessage

    @property
    def extras(self) -> Extras:
        return self.message.extras or PLAIN


def by_key(requests: Iterable[R]) -> dict[str, list[R]]:
    grouped: dict[str, list[R]] = defaultdict(list)
    for request in requests:
        grouped[request.key].append(request)
    return grouped


def may_have_happened(request: Request) -> bool:
    """An attempt whose answer was lost may have succeeded, although a later one was refused."""
    return not request.refusal or request.retried


class Facts:
    def __init__(self, history: Iterable[Record]) -> None:
        self.verdict = Verdict()
        self.breaks = self.verdict.breaks
        self._records: dict[type, list[Any]] = defaultdict(list)
        devices = set()
        for record in history:
            if isinstance(record, Received):
                devices.add(record.device)
            else:
                self._records[type(record)].append(record)
        self.failovers = self.all(Failover)
        self._losses = [failover.lost_at for failover in self.failovers]
        self.scopes = {stored.scope: stored for stored in self.all(StoredScope)}
        self.kept: dict[str, Kept] = {}
        """By key: the first copy."""
        for stored in self.scopes.values():
            for message in stored.messages:
                self.kept.setdefault(message.key, Kept(stored, message))
        self.purges: dict[str, list[Purge]] = defaultdict(list)
        for purge in self.all(Purge):
            self.purges[purge.room].append(purge)
        self.shaky = {r.key for r in self.requests() if self.is_doubtful(r.asked_at, r.ended)}
        """The keys of messages with a doubtful request."""
        self.sends: dict[str, Write] = {}
        """By key: the first that may have been stored."""
        self.revisions: dict[str, list[Write]] = defaultdict(list)
        """By key: the edits and deletes that may have been stored."""
        for write in filter(may_have_happened, self.all(Write)):
            if write.kind == "send":
                self.sends.setdefault(write.key, write)
            else:
                self.revisions[write.key].append(write)
        self.prefixes = {
            draft.key: [fingerprint(draft.text[:length]) for length in draft.lengths]
            for draft in self.all(Draft)
        }
        firm_sends = filter(self.is_firm, self.sends.values())
        self.rosters = Rosters(self.all(RosterChange), firm_sends, self.is_doubtful)
        self._count(devices - {""})

    def _count(self, devices: set[str]) -> None:
        verdict = self.verdict
        verdict.devices = len(devices)
        verdict.messages = sum(len(stored.messages) for stored in self.scopes.values())
        verdict.removals = sum(not change.joined for change in self.all(RosterChange))
        verdict.faults.update(fault.kind for fault in self.all(Fault))
        # What happened while the run was being set up is not part of it.
        began = min((write.began for write in self.all(Write)), default=0)
        verdict.retries.update(retry.status for retry in self.all(Retry) if retry.at >= began)
        for surprise in self.all(Surprise):
            self.breaks("surprise", surprise.what)

    def all(self, kind: type[T]) -> list[T]:
        return self._records.get(kind, [])

    def requests(self) -> Iterator[Request]:
        for kind, records in self._records.items():
            if issubclass(kind, Request):
                yield from records

    def failovers_before(self, time: float) -> int:
        return bisect_left(self._losses, time)

    def is_doubtful(self, asked_at: float, ended: float) -> bool:
        """Whether the answer may have come from the part of the database that was lost."""
        after = self.failovers_before(asked_at)
        return after < len(self.failovers) and self.failovers[after].copied_at < ended

    def is_firm(self, request: Request) -> bool:
        return not request.refusal and not self.is_doubtful(request.asked_at, request.ended)

    def may_be_purged(self, key: str) -> bool:
        send = self.sends.get(key)
        purges = self.purges.get(send.room) if send else None
        return bool(send and purges and send.began < purges[-1].cutoff)

    def write_of(self, key: str, text: int) -> Write | None:
        """The request that gave the message this text."""
        if (send := self.sends.get(key)) and send.text == text:
            return send
        return next((write for write in self.revisions.get(key, ()) if write.text == text), None)

    def was_written(self, key: str, text: int) -> bool:
        return self.write_of(key, text) is not None or text in self.prefixes.get(key, ())

    def deletes(self, key: str) -> list[Write]:
        return [write for write in self.revisions.get(key, ()) if write.kind == "delete"]
