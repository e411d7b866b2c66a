"""A parser under test, and what is asked of it for every input."""

import gc
import signal
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from random import Random
from time import thread_time
from typing import Generic, NamedTuple, TypeVar

from fuzz.shapes import Shape

T = TypeVar("T")

FREE_BYTES = 16 * 2**20
BYTES_PER_BYTE = 1_000
"""Memory for each byte of input. One character may become several words, each an object."""


class OverLimit(BaseException):
    """Not an `Exception`, which the parser might catch."""


class Limits(NamedTuple):
    """In CPU time, which other programs do not add to."""

    seconds: float
    growth: float
    """How many times longer an input of ten times the size may take,"""
    noise_seconds: float
    """unless it takes less than this."""


STRICT = Limits(seconds=10, growth=30, noise_seconds=0.05)
WIDE = Limits(seconds=30, growth=40, noise_seconds=0.5)


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    def interrupt(*_: object) -> None:
        raise OverLimit(f"it took over {seconds} s")

    previous = signal.signal(signal.SIGPROF, interrupt)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)


@contextmanager
def memory_limit(most_bytes: int) -> Iterator[None]:
    tracemalloc.start()
    try:
        yield
    finally:
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        if peak > most_bytes:
            raise OverLimit(f"it took {peak:,} bytes, of {most_bytes:,} allowed")


@dataclass(frozen=True)
class Target(Generic[T]):
    parse: Callable[[bytes], T]
    check: Callable[[bytes, T], None]
    """Asserts what must hold of a result. It is not timed."""
    shape: Shape
    refusals: tuple[type[Exception], ...] = ()
    """The documented errors. Any other is a fault."""
    usual_bytes: int = 4_000

    def warm_up(self) -> None:
        """Tables that are built on first use are no input's cost."""
        for seed in self.shape.seeds:
            with suppress(*self.refusals):
                self.parse(seed)

    def examine(self, data: bytes, limits: Limits) -> bool:
        """Whether it was accepted. Raises on a fault."""
        try:
            with memory_limit(FREE_BYTES + BYTES_PER_BYTE * len(data)), cpu_limit(limits.seconds):
                result = self.parse(data)
        except self.refusals as refusal:
            if not str(refusal).encode():  # Raises if it could not be sent.
                raise
            return False
        self.check(data, result)
        return True

    def stretched(self, data: bytes) -> tuple[bytes, bytes]:
        """To the usual size, and to ten times that. One input always stretches the same way."""
        stretch = self.shape.stretch(data, Random(data))
        return stretch(self.usual_bytes), stretch(10 * self.usual_bytes)

    def require_linear(self, small: bytes, large: bytes, limits: Limits) -> None:
        for _ in range(3):  # One reading may be noise.
            seconds = self._seconds(large, limits)
            if seconds < limits.noise_seconds:
                return
            if (growth := seconds / self._seconds(small, limits)) < limits.growth:
                return
        raise OverLimit(f"{len(large):,} bytes took {seconds:.2f} s, {growth:.0f} times a tenth")

    def examine_stretched(self, data: bytes, limits: Limits) -> None:
        small, large = self.stretched(data)
        self.require_linear(small, large, limits)
        self.examine(large, limits)

    def _seconds(self, data: bytes, limits: Limits) -> float:
        gc.disable()  # A collection costs what the whole process holds.
        began = thread_time()
        try:
            with cpu_limit(limits.seconds), suppress(*self.refusals):
                self.parse(data)
            return max(thread_time() - began, 1e-6)
        finally:
            gc.enable()
