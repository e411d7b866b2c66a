"""Judges a history. It shares no code with the server, and none but the records with the driver."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import accumulate
from math import inf
from typing import NamedTuple

from chaos.history import (
    Event,
    Fault,
    Received,
    Record,
    Retry,
    RosterChange,
    StoredMessage,
    StoredScope,
    Surprise,
    Write,
)

RULES = {
    "lost": "everything confirmed is stored",
    "twice": "nothing is stored twice",
    "unsent": "nothing is stored or shown that nobody wrote",
    "order": "each scope is stored and delivered in order, with no gap",
    "numbering": "one eventSeq names one change, on every device and server",
    "delivered_after_removal": "nothing is delivered after a removal",
    "accepted_after_removal": "no write is accepted after a removal",
    "stale": "no read begun after an edit or delete shows the old text",
    "diverged": "every device ends up with what is stored",
    "surprise": "no 500, final close, snapshot.required, wrong refusal or logged crash",
}
EXAMPLES_KEPT = 5
MESSAGE_EVENTS = ("message.created", "message.updated", "message.deleted")


@dataclass
class Verdict:
    broken: Counter[str] = field(default_factory=Counter)
    examples: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    faults: Counter[str] = field(default_factory=Counter)
    retries: Counter[int] = field(default_factory=Counter)
    writes: Counter[str] = field(default_factory=Counter)
    messages: int = 0
    removals: int = 0
    devices: int = 0
    deliveries: int = 0
    latest_delivery: float = 0.0
    """Seconds from the start of a send to its arrival on a device."""

    def breaks(self, rule: str, example: str) -> None:
        self.broken[rule] += 1
        if self.broken[rule] <= EXAMPLES_KEPT:
            self.examples[rule].append(example)


class Absence(NamedTuple):
    """A time out of a scope: from a removal to the next join, if there was one."""

    removal: RosterChange
    rejoin_began: float
    rejoin_ended: float
    through_seq: float
    """Messages up to here were confirmed before the rejoin was asked for."""

    def covers(self, began: float, ended: float) -> bool:
        return self.removal.ended < began and ended < self.rejoin_began

    def overlaps(self, began: float, ended: float) -> bool:
        return self.removal.began < ended and began < self.rejoin_ended

    def holds(self, seq: int) -> bool:
        return self.removal.last_seq < seq <= self.through_seq


@dataclass
class Stay:
    """What a device holds of one scope."""

    first: int
    last: int
    messages: dict[int, tuple[int, int]] = field(default_factory=dict)
    """The revision and text at each `seq`."""


@dataclass
class Device:
    member: str
    name: str
    stays: dict[str, Stay] = field(default_factory=dict)
    applied: int = 0
    """The highest eventSeq so far. A new connection may repeat events up to it."""
    connection: float = -inf
    last_on_connection: int = 0


def check(history: Iterable[Record]) -> Verdict:
    return _Checker(history).judge()


class _Checker:
    def __init__(self, history: Iterable[Record]) -> None:
        self.verdict = Verdict()
        self.breaks = self.verdict.breaks
        self.writes: list[Write] = []
        self.received: list[Received] = []
        self.changes: dict[tuple[str, str], list[RosterChange]] = defaultdict(list)
        self.stored: dict[str, StoredScope] = {}
        retries = []
        for record in history:
            if isinstance(record, Received):
                self.received.append(record)
            elif isinstance(record, Write):
                self.writes.append(record)
            elif isinstance(record, RosterChange):
                self.changes[record.member, record.scope].append(record)
            elif isinstance(record, StoredScope):
                self.stored[record.scope] = record
            elif isinstance(record, Retry):
                retries.append(record)
            elif isinstance(record, Fault):
                self.verdict.faults[record.kind] += 1
            elif isinstance(record, Surprise):
                self.breaks("surprise", record.what)
        # What happened while the run was being set up is not part of it.
        began = min((write.began for write in self.writes), default=0)
        self.verdict.retries.update(retry.status for retry in retries if retry.at >= began)
        self.absences = self._find_absences()
        self.sent_at: dict[tuple[str, int], float] = {}
        self.texts: dict[tuple[str, int], set[int]] = defaultdict(set)
        """Whatever was written, or may have been, at each place."""
        self.revised: dict[tuple[str, int], list[Write]] = defaultdict(list)
        self.by_event_seq: dict[tuple[str, int], tuple[str, str, str, int]] = {}
        self.by_event_id: dict[tuple[str, str], int] = {}

    def judge(self) -> Verdict:
        if not self.stored or not self.received:
            self.breaks("surprise", "the history is incomplete: the run did not reach its end")
            return self.verdict
        self._check_writes()
        self._check_rosters()
        devices: dict[str, Device] = {}
        for received in self.received:
            if received.device not in devices:
                devices[received.device] = Device(received.member, received.device)
            for event in received.events:
                self._check_event(devices[received.device], received, event)
        self._check_convergence(devices.values())
        return self.verdict

    def _find_absences(self) -> dict[tuple[str, str], list[Absence]]:
        sends: dict[str, list[Write]] = defaultdict(list)
        for write in sorted(self.writes, key=lambda write: write.ended):
            if write.confirmed:
                sends[write.scope].append(write)
        tails = {
            scope: [0, *accumulate((write.seq for write in writes), max)]
            for scope, writes in sends.items()
        }
        absences = defaultdict(list)
        for (member, scope), changes in self.changes.items():
            for change, rejoin in zip(changes, [*changes[1:], None], strict=True):
                if change.joined:
                    continue
                self.verdict.removals += 1
                absence = Absence(change, inf, inf, inf)
                if rejoin is not None:
                    before = bisect_left(sends[scope], rejoin.began, key=lambda write: write.ended)
                    tail = tails[scope][before] if before else 0
                    absence = Absence(change, rejoin.began, rejoin.ended, tail)
                absences[member, scope].append(absence)
        return dict(absences)

    def _check_writes(self) -> None:
        may_be_stored = {
            (w.scope, w.member, w.key)
            for w in self.writes
            if w.kind == "send" and (w.confirmed or w.retried)
        }
        found: dict[tuple[str, str, str], StoredMessage] = {}
        for scope, stored in self.stored.items():
            self.verdict.messages += len(stored.messages)
            if [m.seq for m in stored.messages] != list(range(1, len(stored.messages) + 1)):
                self.breaks("order", f"the stored messages of {scope} are not numbered 1, 2, 3, …")
            for message in stored.messages:
                key = (scope, message.author, message.key)
                if key in found:
                    self.breaks("twice", f"{key} is stored again as {message.seq}")
                elif key not in may_be_stored:
                    self.breaks("unsent", f"{message} in {scope} was never sent, or was refused")
                found.setdefault(key, message)
                absences = self.absences.get((message.author, scope), [])
                if any(a.holds(message.seq) for a in absences):
                    self.breaks("accepted_after_removal", f"{message} is stored in {scope}")

        for write in self.writes:
            kept = found.get((write.scope, write.member, write.key))
            absences = self.absences.get((write.member, write.scope), [])
            if kept is not None and (write.confirmed or write.retried):
                self.texts[write.scope, kept.seq].add(write.text)
            if not write.confirmed:
                self.verdict.writes["refused"] += 1
                if not any(absence.overlaps(write.began, write.ended) for absence in absences):
                    self.breaks("surprise", f"a member was refused: {write}")
                continue
            self.verdict.writes[write.kind] += 1
            if any(absence.covers(write.began, write.ended) for absence in absences):
                self.breaks("accepted_after_removal", str(write))
            if kept is None or kept.seq != write.seq or kept.revision < write.revision:
                self.breaks("lost", f"{write} was confirmed, and the database has {kept}")
            elif write.kind == "send":
                self.sent_at.setdefault((write.scope, write.seq), write.began)
            else:
                self.revised[write.scope, write.seq].append(write)
                if kept.revision == write.revision and kept.text != write.text:
                    self.breaks("lost", f"{write} was confirmed, and the database has {kept}")

        for (scope, _, _), message in found.items():
            if message.text not in self.texts[scope, message.seq]:
                self.breaks("unsent", f"nobody wrote the text of {message} in {scope}")

    def _check_rosters(self) -> None:
        for (member, scope), changes in self.changes.items():
            last = changes[-1]
            first_seq = self.stored[scope].members.get(member) if scope in self.stored else None
            if last.joined != (first_seq is not None) or (first_seq or 0) > last.last_seq + 1:
                self.breaks("lost", f"{last} was confirmed, and the stay starts at {first_seq}")

    def _check_event(self, device: Device, received: Received, event: Event) -> None:
        def breaks(rule: str, why: str) -> None:
            self.breaks(rule, f"{device.name} at {received.at:.3f}: {why}: {event}")

        is_message, place = event.type in MESSAGE_EVENTS, (event.scope, event.seq)
        if event.type != "scope.removed":
            for absence in self.absences.get((device.member, event.scope), ()):
                if absence.covers(received.asked_at, received.at):
                    breaks("delivered_after_removal", "asked for while out of the scope")
                elif event.type == "message.created" and absence.holds(event.seq):
                    breaks("delivered_after_removal", "sent while out of the scope")
        if is_message:
            if event.text not in self.texts.get(place, ()):
                breaks("unsent", "no such text was stored there")
            for write in self.revised.get(place, ()):
                if write.ended < received.asked_at and event.revision < write.revision:
                    breaks("stale", f"revision {write.revision} had been confirmed")

        if event.event_seq:
            change = (event.event_id, event.type, *place)
            known = self.by_event_seq.setdefault((device.member, event.event_seq), change)
            number = self.by_event_id.setdefault((device.member, event.event_id), event.event_seq)
            if known != change or number != event.event_seq:
                breaks("numbering", f"elsewhere this number is {known} and this event is {number}")
            is_same_connection = device.connection == received.asked_at
            if is_same_connection and event.event_seq <= device.last_on_connection:
                breaks("order", f"it follows event {device.last_on_connection}")
            device.connection, device.last_on_connection = received.asked_at, event.event_seq
            if event.event_seq <= device.applied:
                return
            device.applied = event.event_seq

        stay = device.stays.get(event.scope)
        if event.type == "scope.removed":
            device.stays.pop(event.scope, None)
        elif event.type == "scope.upserted":
            if stay is not None and stay.first != event.seq:
                breaks("order", "a new stay began without the end of the last")
            if stay is None or stay.first != event.seq:
                device.stays[event.scope] = Stay(event.seq, event.seq - 1)
        elif stay is None:
            breaks("order", "the scope is not open on this device")
        elif is_message and event.seq >= stay.first:
            if event.type == "message.created":
                if event.seq != stay.last + 1:
                    breaks("order", f"it follows message {stay.last}")
                stay.last = event.seq
                self.verdict.deliveries += 1
                lag = received.at - self.sent_at.get(place, received.at)
                self.verdict.latest_delivery = max(self.verdict.latest_delivery, lag)
            if event.revision > stay.messages.get(event.seq, (0, 0))[0]:
                stay.messages[event.seq] = (event.revision, event.text)
        elif event.type == "message.created":
            breaks("order", f"the stay starts at {stay.first}")

    def _check_convergence(self, devices: Iterable[Device]) -> None:
        starts: dict[str, dict[str, int]] = defaultdict(dict)
        for scope, stored in self.stored.items():
            for member, first_seq in stored.members.items():
                starts[member][scope] = first_seq
        for device in devices:
            self.verdict.devices += 1
            held = {scope: stay.first for scope, stay in device.stays.items()}
            if held != starts[device.member]:
                self.breaks("diverged", f"{device.name} has {held}, not {starts[device.member]}")
                continue
            for scope, stay in device.stays.items():
                messages = self.stored[scope].messages
                wanted = {m.seq: (m.revision, m.text) for m in messages if m.seq >= stay.first}
                if wanted != stay.messages:
                    seqs = sorted({seq for seq, _ in wanted.items() ^ stay.messages.items()})
                    self.breaks("diverged", f"{device.name} differs in {scope} at {seqs[:10]}")
