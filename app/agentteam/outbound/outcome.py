"""How a request ended."""

from typing import NamedTuple


class Outcome(NamedTuple):
    status: int | None
    """None if no answer came."""
    summary: str
    """Fit for a log and for an admin: it holds no part of the URL or of the answer."""
    was_sent: bool = True
    retry_after: int = 0

    @property
    def is_success(self) -> bool:
        return self.status is not None and 200 <= self.status < 300
