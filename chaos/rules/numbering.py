"""One `eventSeq` names one change. It takes eight bytes for each, twice, so long runs fit."""

from array import array
from collections import Counter

from chaos.history import Event


class Numbering:
    """Of one member's stream, in one cursor generation."""

    def __init__(self) -> None:
        self._changes, self._ids = array("q"), array("q")

    def agrees(self, event: Event) -> bool:
        """With whatever had this number before."""
        if (missing := event.event_seq + 1 - len(self._changes)) > 0:
            for numbers in (self._changes, self._ids):
                numbers.frombytes(bytes(numbers.itemsize * missing))
        change = hash((event.event_id, event.type, event.scope, event.seq))
        if not self._changes[event.event_seq]:
            self._changes[event.event_seq] = change
            self._ids[event.event_seq] = hash(event.event_id)
        return self._changes[event.event_seq] == change

    def repeated(self) -> list[int]:
        """The numbers of changes that have more than one."""
        counts = Counter(filter(None, self._ids))
        return [number for number, one in enumerate(self._ids) if counts.get(one, 0) > 1]
