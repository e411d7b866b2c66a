"""Where a daemon's next read of its outbox starts.

On TiKV a scan steps over every deleted row until garbage collection, so a read starts at the first
row not yet sent, or `MARGIN_MS` before the previous read. But a row's time is its message's, and
it may land below that: after a slow commit, or from a server whose clock is behind. Its hint then
lowers the start. As a hint can be lost, a read goes back to the oldest key now and then, and
soon after a loss is suspected. So a late row can be delayed, and is never passed over for good.
"""

import math
from collections.abc import Sequence

MARGIN_MS = 5_000
FULL_SCAN_SECONDS = 60.0
FULL_SCAN_AFTER_LOSS_SECONDS = 10.0
"""Without a bus, a loss is suspected every second."""
LATENESS_SECONDS = 600.0
"""After a late row, reads look back further for this long: its server will write more."""


class ScanStart:
    def __init__(self) -> None:
        self._unsent_from = 0
        self._hinted: int | None = None
        self._lateness_ms, self._late_at = 0, -math.inf
        self._full_scan_at = -math.inf
        self._suspects_loss = False

    def hint(self, created_at: int) -> None:
        self._hinted = created_at if self._hinted is None else min(self._hinted, created_at)

    def suspect_loss(self) -> None:
        self._suspects_loss = True

    def begin(self, uptime: float) -> int:
        """The lowest `created_at` for a read that starts now. Later hints count for the next."""
        hinted, self._hinted = self._hinted, None
        if uptime - self._late_at > LATENESS_SECONDS:
            self._lateness_ms = 0
        period = FULL_SCAN_AFTER_LOSS_SECONDS if self._suspects_loss else FULL_SCAN_SECONDS
        if uptime - self._full_scan_at >= period:
            self._full_scan_at, self._suspects_loss = uptime, False
            return 0
        start = self._unsent_from - self._lateness_ms
        return start if hinted is None else min(start, hinted)

    def finish(self, uptime: float, began_ms: int, handled: Sequence[int], has_more: bool) -> None:
        """`handled` has the times of the rows that the read took for the first time, ascending."""
        if handled and handled[0] < self._unsent_from:
            lateness = self._unsent_from - handled[0] + MARGIN_MS
            self._lateness_ms, self._late_at = max(self._lateness_ms, lateness), uptime
        self._unsent_from = began_ms - MARGIN_MS
        if has_more:
            self._unsent_from = min(self._unsent_from, handled[-1])
