"""Kernel locks that can be shared or handed to a child, and that `kill -9` releases."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def held(path: Path, mode: int = fcntl.LOCK_EX) -> Iterator[int]:
    """Lock `path` and yield its descriptor; a child that inherits it keeps the lock."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(descriptor, mode)
        yield descriptor
    finally:
        os.close(descriptor)


def is_held(path: Path, *, by_writer: bool = False) -> bool:
    """Whether anyone holds `path`, or with `by_writer`, holds it exclusively."""
    try:
        with held(path, (fcntl.LOCK_SH if by_writer else fcntl.LOCK_EX) | fcntl.LOCK_NB):
            return False
    except BlockingIOError:
        return True
