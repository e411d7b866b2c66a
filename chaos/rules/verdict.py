"""The rules by name, and what became of them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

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
    "rewind": "every device is told of a failover that lost commits, and of nothing else",
    "threads": "a reply is under its root, whose badge counts it, and its author follows",
    "reactions": "each member's last word on a reaction stands, and is counted once",
    "read_state": "read positions only rise, as far as was asked, and red dots agree",
    "mentions": "each mention is listed once, until it is taken back",
    "answers": "a streamed answer keeps every piece once, and ends once",
    "approvals": "the first choice stands",
    "wakes": "each question reaches its agent under one id, and is answered once",
    "files": "a file has the bytes that were uploaded, for as long as its message",
    "search": "search finds the messages that have the word, and no others",
    "purges": "a purge takes all that is old and nothing else",
    "surprise": "no 500, final close, wrong refusal or logged crash",
}
EXAMPLES_KEPT = 5


@dataclass
class Verdict:
    broken: Counter[str] = field(default_factory=Counter)
    examples: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    faults: Counter[str] = field(default_factory=Counter)
    retries: Counter[int] = field(default_factory=Counter)
    writes: Counter[str] = field(default_factory=Counter)
    checked: Counter[str] = field(default_factory=Counter)
    """How much the features' rules had to look at."""
    messages: int = 0
    lost_in_failovers: int = 0
    removals: int = 0
    devices: int = 0
    deliveries: int = 0
    latest_delivery: float = 0.0
    """Seconds from the start of a send to its arrival on a device."""

    def breaks(self, rule: str, example: str) -> None:
        self.broken[rule] += 1
        if self.broken[rule] <= EXAMPLES_KEPT:
            self.examples[rule].append(example)
