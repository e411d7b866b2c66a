"""Group commit: writes that arrive while a commit is in flight share the next transaction."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from time import monotonic
from typing import Any

from agentteam.background import Step
from agentteam.im.commit.write import Write
from agentteam.storage import DatabaseUnavailable, OutcomeUnknown

MAX_BATCH = 256
MAX_BATCH_WEIGHT = 500_000
HEAVY_KEY_WEIGHT = 100_000
"""The writes of a key with this much waiting share no batch with those of light ones."""
FULL_ENOUGH = 32
# A batch that takes longer is probably stuck on a row, and stops holding up other scopes.
STUCK_BATCH_SECONDS = 0.1
MAX_QUEUE_SECONDS = 5.0


class Waiting:
    """A write, and the caller who waits for it."""

    __slots__ = ("future", "holds_up_scope", "key", "queued_at", "unknown", "was_accepted", "write")

    def __init__(self, write: Write[Any], key: str, *, holds_up_scope: bool) -> None:
        self.write, self.key, self.queued_at = write, key, monotonic()
        self.holds_up_scope = holds_up_scope
        """Whether its key is the one that the scope's senders queue for."""
        self.future: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
        self.unknown: OutcomeUnknown | None = None
        """An attempt that may have been committed."""
        self.was_accepted = False
        """By some attempt. A later refusal then does not show that nothing was stored."""

    def settle(self, outcome: object) -> None:
        if self.future.done():
            return
        if not isinstance(outcome, Exception):
            self.future.set_result(outcome)
        elif self.unknown and (self.was_accepted or isinstance(outcome, DatabaseUnavailable)):
            self.future.set_exception(self.unknown)
        else:
            self.future.set_exception(outcome)


class Lane:
    """Gathers waiting writes into batches, with no timer, and runs a few batches side by side.
    A key is in one transaction at a time: its other writes are parked until `release`."""

    def __init__(
        self, width: int, commit: Callable[["Lane", list[Waiting]], Awaitable[None]], wait: Step
    ) -> None:
        """`wait` holds a batch back while delivery lags."""
        self._width, self._commit, self._wait = width, commit, wait
        self._ready: list[Waiting] = []
        self._parked: dict[str, list[Waiting]] = {}
        self._running: set[asyncio.Task[None]] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        self._is_gathering = False
        self._wanted = 1
        self._recent_sizes: deque[int] = deque(maxlen=2 * width)

    def add(self, waiting: Waiting) -> None:
        if not waiting.key:
            self._run_apart(waiting)
        elif (parked := self._parked.get(waiting.key)) is not None:
            parked.append(waiting)
        else:
            self._ready.append(waiting)
            self._start_batch()

    def _run_apart(self, waiting: Waiting) -> None:
        """In a transaction of its own, which takes up none of the lane's width."""
        self._spawn(self._commit(self, [waiting]))

    def put_back(self, unfinished: list[Waiting]) -> None:
        """Writes of keys that have not been released go first in those keys' next batch."""
        for waiting in reversed(unfinished):
            self._parked[waiting.key].insert(0, waiting)

    def release(self, keys: Iterable[str]) -> None:
        for key in keys:
            self._ready += self._parked.pop(key, ())
        self._start_batch()

    def _spawn(self, work: Awaitable[None]) -> asyncio.Task[None]:
        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def _start_batch(self) -> None:
        # A second batch keeps the database busy while answers are written. It waits to be as large
        # as the last few, since many small transactions would cost more than their overlap saves.
        wanted = self._wanted if self._running else 1
        if (
            len(self._ready) >= wanted
            and len(self._running) < self._width
            and not self._is_gathering
        ):
            self._is_gathering = True
            self._running.add(self._spawn(self._run_batch()))

    def _free_slot(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        self._start_batch()

    async def _run_batch(self) -> None:
        task = asyncio.current_task()
        assert task is not None
        await self._wait()
        others, is_heavy = self._split_by_weight()
        batch, self._is_gathering = self._take_batch(), False
        if not is_heavy:  # Or a lone write would wait for a heavy batch to end.
            self._recent_sizes.append(len(batch))
            self._wanted = max(1, len(batch), min(FULL_ENOUGH, max(self._recent_sizes)))
        if others:
            self._ready[:0] = others
            self._start_batch()
        overdue = asyncio.get_running_loop().call_later(STUCK_BATCH_SECONDS, self._free_slot, task)
        try:
            if batch:
                await self._commit(self, batch)
        finally:
            overdue.cancel()
            self._free_slot(task)

    def _split_by_weight(self) -> tuple[list[Waiting], bool]:
        """Keeps the heavy keys ready or the light ones, whichever came first, so that a short
        message does not wait for a flood of long ones. Returns the rest, and which it kept."""
        weights: dict[str, int] = {}
        for waiting in self._ready:
            weights[waiting.key] = weights.get(waiting.key, 0) + waiting.write.weight()
        heavy = {key for key, weight in weights.items() if weight > HEAVY_KEY_WEIGHT}
        if not heavy:
            return [], False
        is_heavy = self._ready[0].key in heavy
        others = [waiting for waiting in self._ready if (waiting.key in heavy) != is_heavy]
        self._ready = [waiting for waiting in self._ready if (waiting.key in heavy) == is_heavy]
        return others, is_heavy

    def _take_batch(self) -> list[Waiting]:
        ready, self._ready = self._ready, []
        batch: list[Waiting] = []
        joinable: set[str] = set()
        weight = 0
        for waiting in ready:
            key, write = waiting.key, waiting.write
            is_full = len(batch) == MAX_BATCH or weight > MAX_BATCH_WEIGHT
            if key in self._parked and (is_full or write.runs_alone or key not in joinable):
                joinable.discard(key)
                self._parked[key].append(waiting)
            elif is_full:
                self._ready.append(waiting)
            elif not write.runs_alone:
                batch.append(waiting)
                weight += write.weight()
                joinable.add(key)
                self._parked.setdefault(key, [])
            elif monotonic() - waiting.queued_at > MAX_QUEUE_SECONDS:
                waiting.settle(DatabaseUnavailable("gave up: the scope stayed locked"))
            else:
                self._parked[key] = []
                self._run_apart(waiting)
        return batch
