"""What a device holds of one scope, and whether that is all that it should."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field
from math import inf

from chaos.history import Event, Reactions, StoredMessage
from chaos.rules.facts import Facts


@dataclass(slots=True)
class Stay:
    first: int
    parent: str
    last: int
    """The newest message so far."""
    held_from: int
    """A snapshot leaves out the older ones."""
    next_seq: int = 0
    """0 right after a snapshot, when events may repeat what it showed."""
    read_seq: int = 0
    floor: int = 0
    revisions: dict[int, int] = field(default_factory=dict)
    """Those above 1, by `seq`."""
    reactions: dict[int, Reactions] = field(default_factory=dict)

    def take_changes(self, event: Event) -> None:
        if event.revision > self.revisions.get(event.seq, 1):
            self.revisions[event.seq] = event.revision
        if event.reactions is not None:
            held = self.reactions.get(event.seq)
            if held is None or event.reactions.revision > held.revision:
                self.reactions[event.seq] = event.reactions


class Changes:
    """The stored messages that were changed after they were sent."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._changed: dict[str, list[StoredMessage]] = defaultdict(list)
        for scope, stored in facts.scopes.items():
            self._changed[scope] = [m for m in stored.messages if m.revision > 1 or m.reactions]

    def _held(self, scope: str, stay: Stay) -> list[StoredMessage]:
        changed = self._changed[scope]
        start, stop = (
            bisect_left(changed, seq, key=lambda message: message.seq)
            for seq in (stay.held_from, stay.last + 1)
        )
        return changed[start:stop]

    def missing(self, scope: str, stay: Stay) -> list[int]:
        """Where the device's copy is not the stored one."""
        return [
            message.seq
            for message in self._held(scope, stay)
            if stay.revisions.get(message.seq, 1) != message.revision
            or stay.reactions.get(message.seq) != message.reactions
        ]

    def skipped(self, scope: str, stay: Stay) -> list[int]:
        """For a stay that is cut short: the last edits that it lacks, although they were confirmed
        before its newest message was sent."""
        facts = self._facts
        stored = facts.scopes.get(scope)
        if (
            not stored
            or not stay.next_seq
            or not 0 < stay.last - stored.floor <= len(stored.messages)
        ):
            return []
        newest = facts.sends.get(stored.messages[stay.last - stored.floor - 1].key)
        sent_at = newest.began if newest else -inf
        return [
            message.seq
            for message in self._held(scope, stay)
            if stay.revisions.get(message.seq, 1) < message.revision
            and any(
                (write.seq, write.revision) == (message.seq, message.revision)
                and write.ended < sent_at
                and facts.is_firm(write)
                for write in facts.revisions.get(message.key, ())
            )
        ]
