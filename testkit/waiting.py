"""Waiting for something that another process does."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

WAIT_SECONDS = 30


def eventually(check: Callable[[], T | None], seconds: float = WAIT_SECONDS) -> T:
    """The first true result of `check`."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        if time.monotonic() > deadline:
            raise AssertionError(f"the condition did not come true in {seconds} seconds")
        time.sleep(0.05)
    return result
