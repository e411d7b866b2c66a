"""Group commit: sends that arrive while a commit is in flight share the next transaction."""

import asyncio
from collections import deque
from collections.abc import Callable
from copy import copy
from functools import partial

from agentteam.background import Step
from agentteam.batching import fetch_chunked
from agentteam.errors import ApiError, Unavailable
from agentteam.im import authz
from agentteam.im.authz.scope_access import Key
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.store import Store, mutate
from agentteam.im.messages.dms import read_absences
from agentteam.im.messages.pending import PendingMessage, SendResult
from agentteam.im.messages.threads import send_unbatched
from agentteam.limits.capacity import WriteQueue
from agentteam.storage import DatabaseUnavailable, OutcomeUnknown, UnknownCommit, rows
from agentteam.wire.requests import SendMessage

MAX_BATCH = 256
MAX_BATCH_CHARACTERS = 500_000
MAX_WAITING = 5_000
MAX_CONCURRENT_BATCHES = 3
FULL_ENOUGH = 32
# A batch that takes longer is probably stuck on a row, and stops holding up other scopes.
STUCK_BATCH_SECONDS = 0.1
MAX_KNOWN_WRITERS = 200_000
REPEATS_AT_ONCE = 16
"""They are read with their bodies, which may be long."""

Outcome = SendResult | Exception | None
"""None for a send that needs a transaction of its own."""
Waiting = tuple[PendingMessage, "asyncio.Future[SendResult | None]"]


class Sender:
    """Stores plain sends in batches, in each scope's order of arrival. A send is answered after its
    commit, and never fails because of another in its batch.

    Locks the batch's scopes. Their members get `message.created`."""

    def __init__(
        self,
        store: Store,
        has_cached_access: Callable[[str, rows.Scope], bool],
        wait_for_room: Step,
        unbatched: WriteQueue,
    ) -> None:
        """`wait_for_room` holds senders back while delivery lags."""
        self.batch_observers: list[Callable[[int], None]] = []
        self._store, self._has_cached_access = store, has_cached_access
        self._wait_for_room, self.unbatched = wait_for_room, unbatched
        self._waiting: list[Waiting] = []
        self._busy_scopes: set[str] = set()
        self._running: set[asyncio.Task[None]] = set()
        self._next_batch_size = 1
        self._recent_sizes: deque[int] = deque(maxlen=2 * MAX_CONCURRENT_BATCHES)
        self._tasks: set[asyncio.Task[None]] = set()
        # The roster position at which a member was last allowed to write. It is compared with
        # the locked row, so no removal on any server can be missed.
        self._writers: dict[Key, int] = {}

    async def send(self, author: authz.Member, scope_id: str, request: SendMessage) -> SendResult:
        if len(self._waiting) >= MAX_WAITING:
            raise Unavailable("too many sends are waiting for the database", "overloaded")
        pending = PendingMessage(author, scope_id, request)
        future: asyncio.Future[SendResult | None] = asyncio.get_running_loop().create_future()
        self._waiting.append((pending, future))
        self._start_batch()
        if result := await future:  # None means that the send needs its own transaction.
            return result
        async with self.unbatched.turn(author.user_id or author.id, scope_id):
            return await send_unbatched(self._store, pending)

    def _start_batch(self) -> None:
        # A second batch keeps the database busy while answers are written. It waits to be as large
        # as the last few, since many small transactions would cost more than their overlap saves.
        wanted = self._next_batch_size if self._running else 1
        if len(self._running) < MAX_CONCURRENT_BATCHES and len(self._waiting) >= wanted:
            task = asyncio.create_task(self._run_batch())
            self._running.add(task)
            self._next_batch_size = MAX_WAITING + 1  # Until this one has taken its batch.
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    def _free_slot(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        self._start_batch()

    async def _run_batch(self) -> None:
        task = asyncio.current_task()
        assert task is not None
        await self._wait_for_room()
        batch = self._take_batch()
        self._recent_sizes.append(len(batch))
        self._next_batch_size = max(1, len(batch), min(FULL_ENOUGH, max(self._recent_sizes)))
        if not batch:
            self._running.remove(task)  # Whoever holds those scopes starts the next batch.
            return
        overdue = asyncio.get_running_loop().call_later(STUCK_BATCH_SECONDS, self._free_slot, task)
        try:
            await self._commit(batch, UnknownCommit())
        finally:
            overdue.cancel()
            self._free_slot(task)

    def _take_batch(self) -> list[Waiting]:
        batch: list[Waiting] = []
        left: list[Waiting] = []
        characters = 0
        for waiting in self._waiting:
            pending = waiting[0]
            is_full = len(batch) == MAX_BATCH or characters > MAX_BATCH_CHARACTERS
            if is_full or pending.scope_id in self._busy_scopes:
                left.append(waiting)
            else:
                batch.append(waiting)
                characters += len(pending.body)
        self._waiting = left
        self._busy_scopes.update([pending.scope_id for pending, _ in batch])
        return batch

    async def _commit(
        self, batch: list[Waiting], unknown: UnknownCommit, *, frees_scopes: bool = True
    ) -> None:
        """Only a failure of the database itself is shared. After any other the batch is halved,
        until a locked scope waits alone or a send fails alone."""
        scope_ids = {pending.scope_id for pending, _ in batch}
        append = partial(self._append, messages=[pending for pending, _ in batch])
        try:
            outcomes = await mutate(
                self._store, append, retry_busy=len(scope_ids) == 1, unknown_commit=unknown
            )
        except Exception as error:
            is_final = len(batch) == 1 or isinstance(error, DatabaseUnavailable | OutcomeUnknown)
            outcomes = [error] * len(batch) if is_final else []
        if not outcomes and len(scope_ids) > 1:
            half = set(sorted(scope_ids)[::2])
            one = [waiting for waiting in batch if waiting[0].scope_id in half]
            other = [waiting for waiting in batch if waiting[0].scope_id not in half]
            await asyncio.gather(self._commit(one, unknown), self._commit(other, copy(unknown)))
            return
        if not outcomes:  # One half after the other, to keep the scope's order.
            await self._commit(batch[: len(batch) // 2], copy(unknown), frees_scopes=False)
            await self._commit(batch[len(batch) // 2 :], copy(unknown), frees_scopes=frees_scopes)
            return
        if frees_scopes:
            self._busy_scopes -= scope_ids
            self._start_batch()
        for observe in self.batch_observers:
            observe(len(batch))
        for (_, future), outcome in zip(batch, outcomes, strict=True):
            if future.done():
                continue
            if isinstance(outcome, Exception):
                future.set_exception(outcome)
            else:
                future.set_result(outcome)

    async def _append(self, mutation: Mutation, messages: list[PendingMessage]) -> list[Outcome]:
        q, keys = mutation.q, {(pending.scope_id, pending.id) for pending in messages}
        repeats = await mutation.lock_and_read(
            {scope_id for scope_id, _ in keys}, lambda: q.message_list_stored(pairs=keys)
        )
        errors = await self._access_errors(mutation, messages)
        found = await fetch_chunked(
            lambda chunk: q.message_list_by_ids(keys=chunk),
            [(repeat.scope_id, repeat.id) for repeat in repeats],
            REPEATS_AT_ONCE,
        )
        stored = {(message.scope_id, message.id): message for message in found}
        # A send to a thread, or to a DM that someone has left, may lock or change more than its
        # scope, and so shares no commit.
        threads = {scope.id for scope in mutation.locked.values() if scope.type == "thread"}
        unbatched = threads | (await read_absences(mutation, mutation.locked.values())).keys()
        outcomes: list[Outcome] = []
        for new in messages:
            outcome: Outcome = errors.get((new.author.id, new.scope_id))
            if not outcome and new.scope_id not in unbatched:
                scope, first = mutation.locked[new.scope_id], stored.get((new.scope_id, new.id))
                try:
                    outcome = new.repeat_of(first, scope) if first else new.append(mutation, scope)
                    stored[scope.id, new.id] = outcome.message
                except ApiError as error:
                    outcome = error
            outcomes.append(outcome)
        return outcomes

    async def _access_errors(
        self, mutation: Mutation, messages: list[PendingMessage]
    ) -> dict[Key, ApiError]:
        unchecked: dict[Key, authz.Member] = {}
        for pending in messages:
            key = (pending.author.id, pending.scope_id)
            scope = mutation.locked.get(pending.scope_id)
            if scope is None or not (
                self._has_cached_access(key[0], scope) or self._writers.get(key) == scope.roster_pos
            ):
                unchecked[key] = pending.author
        if not unchecked:
            return {}
        if len(self._writers) > MAX_KNOWN_WRITERS:
            self._writers.clear()
        accesses = await mutation.accesses(unchecked)
        errors = {}
        for key, author in unchecked.items():
            try:
                scope = authz.require_writable(author, accesses.get(key)).scope
                self._writers[key] = scope.roster_pos
            except ApiError as error:
                errors[key] = error
        return errors
