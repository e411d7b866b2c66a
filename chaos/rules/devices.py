"""Plays each device's events, in the order in which it got them."""

from collections import defaultdict
from dataclasses import dataclass, field
from math import inf

from chaos.history import Event, Expiry, Received, Snapshot, StoredReading
from chaos.rules.facts import Facts
from chaos.rules.numbering import Numbering
from chaos.rules.sightings import Sightings
from chaos.rules.stays import Changes, Stay

MOST_REPLAYED = 10_000


@dataclass
class Device:
    """Since its latest snapshot."""

    member: str
    name: str
    generation: str
    era: int
    """How many failovers came before that snapshot."""
    is_doubtful: bool = False
    """It may hold what the next failover lost."""
    stays: dict[str, Stay] = field(default_factory=dict)
    applied: int = 0
    """The highest eventSeq so far. A new connection may repeat events up to it."""
    connection: float = -inf
    last_on_connection: int = 0


class Devices:
    def __init__(self, facts: Facts) -> None:
        self._facts, self._sightings, self._changes = facts, Sightings(facts), Changes(facts)
        self._devices: dict[str, Device] = {}
        self._numberings: dict[tuple[str, str], Numbering] = defaultdict(Numbering)
        self._eras: dict[str, int] = {}
        """Of each cursor generation."""
        self._expiries: dict[str, list[Expiry]] = defaultdict(list)
        for expiry in reversed(facts.all(Expiry)):
            self._expiries[expiry.device].append(expiry)

    def take(self, received: Received) -> None:
        facts = self._facts
        if not received.device:
            is_doubtful = facts.is_doubtful(received.asked_at, received.at)
            for event in received.events:
                self._sightings.check(received, event, is_doubtful=is_doubtful)
            return
        if isinstance(received, Snapshot):
            self._reload(received)
        device = self._devices[received.device]
        failover = facts.failovers[device.era] if device.era < len(facts.failovers) else None
        if failover and failover.copied_at < received.at and not device.is_doubtful:
            self._check_cut_short(device, list(device.stays))
            device.is_doubtful = True
        for event in received.events:
            self._sightings.check(received, event, is_doubtful=device.is_doubtful)
            if failover and failover.lost_at < received.at and event.type.startswith("message."):
                self._check_not_mixed(received, event, failover.lost_at)
            if not event.event_seq or self._is_new(device, received, event):
                self._apply(device, received, event)

    def _reload(self, snapshot: Snapshot) -> None:
        facts, name = self._facts, snapshot.device
        era = self._eras.setdefault(snapshot.generation, facts.failovers_before(snapshot.at))
        if era < facts.failovers_before(snapshot.asked_at):
            facts.breaks("rewind", f"{name} at {snapshot.at:.3f}: the generation is as before")
            era = facts.failovers_before(snapshot.asked_at)
        if (before := self._devices.get(name)) is not None:
            self._check_cut_short(before, list(before.stays))
            if era == before.era and snapshot.generation != before.generation:
                facts.breaks("rewind", f"{name} at {snapshot.at:.3f}: a needless new generation")
            expiries = self._expiries[name]
            while expiries and expiries[-1].at < snapshot.at:
                expiry = expiries.pop()
                if era == before.era and not self._had_other_cause(expiry, snapshot):
                    facts.breaks("rewind", f"nothing was lost: {expiry}")
        self._devices[name] = Device(snapshot.member, name, snapshot.generation, era)

    def _had_other_cause(self, expiry: Expiry, snapshot: Snapshot) -> bool:
        """A server that has yet to start anew may tell a device of a failover a second time."""
        if expiry.reason == "backlog_too_large":
            return snapshot.event_seq - expiry.acked > MOST_REPLAYED
        return any(f.lost_at < expiry.asked_at < f.over_at for f in self._facts.failovers)

    def _check_not_mixed(self, received: Received, event: Event, lost_at: float) -> None:
        message = self._sightings.stored(event)
        write = self._facts.write_of(message.key, event.text) if message else None
        if write is not None and write.kind != "delete" and write.began > lost_at:
            self._sightings.breaks("rewind", "it goes on across a failover", received, event)

    def _is_new(self, device: Device, received: Received, event: Event) -> bool:
        breaks = self._sightings.breaks
        if not self._numberings[device.member, device.generation].agrees(event):
            breaks("numbering", "elsewhere this number is another change", received, event)
        if device.connection == received.asked_at and event.event_seq <= device.last_on_connection:
            breaks("order", f"it follows event {device.last_on_connection}", received, event)
        device.connection, device.last_on_connection = received.asked_at, event.event_seq
        if event.event_seq <= device.applied:
            return False
        device.applied = event.event_seq
        return True

    def _apply(self, device: Device, received: Received, event: Event) -> None:
        stay = device.stays.get(event.scope)
        if event.type == "scope.removed":
            lost = [key for key, held in device.stays.items() if event.scope in (key, held.parent)]
            self._check_cut_short(device, lost)
            for scope in lost:
                del device.stays[scope]
        elif event.type == "scope.upserted":
            self._open(device, received, event)
        elif event.type == "delta":
            pass
        elif stay is None:
            self._sightings.breaks("order", "the scope is not open here", received, event)
        elif event.type == "read_state.changed":
            stay.read_seq = max(stay.read_seq, event.read_seq)
        else:
            stay.take_changes(event)
            if event.type == "message.created":
                self._deliver(device, stay, received, event)
            elif event.type == "message.shown":
                stay.held_from = max(stay.first, min(stay.held_from, event.seq))

    def _open(self, device: Device, received: Received, event: Event) -> None:
        stay = device.stays.get(event.scope)
        if stay is not None and stay.first != event.seq:
            why = "a new stay began without the end of the last"
            self._sightings.breaks("order", why, received, event)
        if stay is None or stay.first != event.seq:
            last = max(event.seq - 1, event.last_seq)
            stay = device.stays[event.scope] = Stay(event.seq, event.parent, last, last + 1)
            stay.next_seq = event.seq if event.event_seq else 0
        stay.read_seq = max(stay.read_seq, event.read_seq)
        stay.floor = max(stay.floor, event.floor)

    def _deliver(self, device: Device, stay: Stay, received: Received, event: Event) -> None:
        self._facts.verdict.deliveries += 1
        if stay.next_seq:
            is_next = event.seq == stay.next_seq
        else:
            is_next = stay.first <= event.seq <= stay.last + 1
        if not is_next and not self._may_skip(device, stay, received, event):
            self._sightings.breaks("order", f"it follows message {stay.last}", received, event)
        stay.next_seq, stay.last = event.seq + 1, max(stay.last, event.seq)

    def _may_skip(self, device: Device, stay: Stay, received: Received, event: Event) -> bool:
        """Over what a purge has taken."""
        stored = self._facts.scopes.get(event.scope)
        purges = self._facts.purges.get(stay.parent or event.scope)
        if not purges or received.at < purges[0].began or event.seq <= stay.last:
            return False
        return device.is_doubtful or stored is None or event.seq <= stored.floor + 1

    def _check_cut_short(self, device: Device, scopes: list[str]) -> None:
        for scope in () if device.is_doubtful else scopes:
            if seqs := self._changes.skipped(scope, device.stays[scope]):
                self._facts.breaks(
                    "diverged", f"{device.name} missed edits in {scope}: {seqs[:10]}"
                )

    def check_end(self) -> None:
        facts = self._facts
        for (member, _), numbering in self._numberings.items():
            if numbers := numbering.repeated():
                facts.breaks("numbering", f"{member} got a change as several of {numbers[:10]}")
        starts: dict[str, dict[str, int]] = defaultdict(dict)
        for scope, stored in facts.scopes.items():
            for member, first_seq in stored.members.items():
                starts[member][scope] = first_seq
        read = {(one.member, one.scope): one.read_seq for one in facts.all(StoredReading)}
        for device in self._devices.values():
            held = {scope: stay.first for scope, stay in device.stays.items()}
            if device.era < len(facts.failovers):
                facts.breaks("rewind", f"{device.name} was not told of the last failover")
            elif differences := sorted(held.items() ^ starts[device.member].items()):
                facts.breaks("diverged", f"{device.name} differs in its scopes: {differences[:10]}")
            else:
                for scope, stay in device.stays.items():
                    self._check_converged(device, scope, read.get((device.member, scope)), stay)

    def _check_converged(self, device: Device, scope: str, read: int | None, stay: Stay) -> None:
        stored, where = self._facts.scopes[scope], f"{device.name} in {scope}"
        tail = stored.floor + len(stored.messages)
        if (max(stay.last, stored.floor), stay.floor) != (tail, stored.floor):
            held = f"messages above {stay.floor} to {stay.last}"
            self._facts.breaks("diverged", f"{where} has {held}, not {stored.floor} to {tail}")
        if seqs := self._changes.missing(scope, stay):
            self._facts.breaks("diverged", f"{where} differs at {seqs[:10]}")
        if read is not None and stay.read_seq != read:
            self._facts.breaks("diverged", f"{where} has read to {stay.read_seq}, not {read}")
