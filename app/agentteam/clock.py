"""Time as the database stores it: milliseconds since 1970. It never decides an order."""

import time
from datetime import UTC, datetime
from functools import lru_cache

DAY_MS = 86_400_000


def now_ms() -> int:
    return time.time_ns() // 1_000_000


@lru_cache(maxsize=256)  # The messages of a batch share their time.
def moment(ms: int) -> datetime:
    return datetime.fromtimestamp(ms / 1000, UTC)
