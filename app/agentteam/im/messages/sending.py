"""Group commit: sends that arrive while a commit is in flight share the next transaction."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from copy import copy
from functools import partial

from agentteam.batching import fetch_chunked
from agentteam.errors import ApiError, Unavailable
from agentteam.im import authz
from agentteam.im.authz.scope_access import Key
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.store import Store, mutate
from agentteam.im.messages.drafts import Draft, Stored
from agentteam.im.messages.threads import goes_alone, send_alone
from agentteam.storage import DatabaseUnavailable, OutcomeUnknown, UnknownCommit, rows
from agentteam.wire.requests import SendMessage

MAX_BATCH = 256
MAX_BATCH_CHARACTERS = 500_000
MAX_WAITING = 5_000
LANES = 3
FULL_ENOUGH = 32
# A batch that takes longer is probably stuck on a row, and stops holding up other scopes.
LANE_SECONDS = 0.1
MAX_KNOWN_WRITERS = 200_000
REPEATS_AT_ONCE = 16
"""They are read with their bodies, which may be long."""

Outcome = Stored | Exception | None
"""None for a send that goes alone."""
Waiting = tuple[Draft, "asyncio.Future[Stored | None]"]


class _SplitByScope(Exception):
    pass


class Sender:
    def __init__(
        self,
        store: Store,
        has_cached_access: Callable[[str, rows.Scope], bool],
        wait_for_room: Callable[[], Awaitable[None]],
    ) -> None:
        """`wait_for_room` holds senders back while delivery lags."""
        self.batch_observers: list[Callable[[int], None]] = []
        self._store, self._has_cached_access = store, has_cached_access
        self._wait_for_room = wait_for_room
        self._waiting: list[Waiting] = []
        self._busy_scopes: set[str] = set()
        self._lanes: set[asyncio.Task[None]] = set()
        self._worth_a_lane = 1
        self._recent_sizes: deque[int] = deque(maxlen=2 * LANES)
        self._tasks: set[asyncio.Task[None]] = set()
        # The roster position at which a member was last allowed to write. It is compared with
        # the locked row, so no removal on any server can be missed.
        self._writers: dict[Key, int] = {}

    async def send(self, author: authz.Member, scope_id: str, request: SendMessage) -> Stored:
        if len(self._waiting) >= MAX_WAITING:
            raise Unavailable("too many sends are waiting for the database", "overloaded")
        draft = Draft(author, scope_id, request)
        future: asyncio.Future[Stored | None] = asyncio.get_running_loop().create_future()
        self._waiting.append((draft, future))
        self._open_lane()
        return await future or await send_alone(self._store, draft)

    def _open_lane(self) -> None:
        # Another lane keeps the database busy while answers are written. It waits for a batch as
        # large as the last few, since many small transactions would cost more than they overlap.
        lanes = self._lanes
        if len(lanes) < LANES and len(self._waiting) >= (self._worth_a_lane if lanes else 1):
            task = asyncio.create_task(self._run_lane())
            lanes.add(task)
            self._worth_a_lane = MAX_WAITING + 1  # Until this one has taken its batch.
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    def _close_lane(self, task: asyncio.Task[None]) -> None:
        self._lanes.discard(task)
        self._open_lane()

    async def _run_lane(self) -> None:
        lane = asyncio.current_task()
        assert lane is not None
        await self._wait_for_room()
        batch = self._take_batch()
        self._recent_sizes.append(len(batch))
        self._worth_a_lane = max(1, len(batch), min(FULL_ENOUGH, max(self._recent_sizes)))
        if not batch:
            self._lanes.remove(lane)  # Whoever holds those scopes opens the next lane.
            return
        overdue = asyncio.get_running_loop().call_later(LANE_SECONDS, self._close_lane, lane)
        try:
            await self._commit(batch, UnknownCommit())
        finally:
            overdue.cancel()
            self._close_lane(lane)

    def _take_batch(self) -> list[Waiting]:
        batch: list[Waiting] = []
        left: list[Waiting] = []
        characters = 0
        for waiting in self._waiting:
            draft = waiting[0]
            is_full = len(batch) == MAX_BATCH or characters > MAX_BATCH_CHARACTERS
            if is_full or draft.scope_id in self._busy_scopes:
                left.append(waiting)
            else:
                batch.append(waiting)
                characters += len(draft.body)
        self._waiting = left
        self._busy_scopes.update([draft.scope_id for draft, _ in batch])
        return batch

    async def _commit(self, batch: list[Waiting], unknown_commit: UnknownCommit) -> None:
        drafts = [draft for draft, _ in batch]
        scope_ids = {draft.scope_id for draft in drafts}
        try:
            outcomes = await self._store_all(drafts, unknown_commit)
        except _SplitByScope:
            half = set(sorted(scope_ids)[::2])
            one = [waiting for waiting in batch if waiting[0].scope_id in half]
            other = [waiting for waiting in batch if waiting[0].scope_id not in half]
            await asyncio.gather(
                self._commit(one, unknown_commit), self._commit(other, copy(unknown_commit))
            )
            return
        self._busy_scopes -= scope_ids
        self._open_lane()
        for observe in self.batch_observers:
            observe(len(batch))
        for (_, future), outcome in zip(batch, outcomes, strict=True):
            if future.done():
                continue
            if isinstance(outcome, Exception):
                future.set_exception(outcome)
            else:
                future.set_result(outcome)

    async def _store_all(self, drafts: list[Draft], unknown_commit: UnknownCommit) -> list[Outcome]:
        """Only a failure of the database itself is shared. After any other the batch is halved,
        until a locked scope waits alone or a send fails alone."""
        is_one_scope = len({draft.scope_id for draft in drafts}) == 1
        append = partial(self._append, drafts=drafts)
        try:
            return await mutate(
                self._store, append, retry_busy=is_one_scope, unknown_commit=unknown_commit
            )
        except (DatabaseUnavailable, OutcomeUnknown) as error:
            return [error] * len(drafts)
        except Exception as error:
            if not is_one_scope:
                raise _SplitByScope from None
            if len(drafts) == 1:
                return [error]
        half = len(drafts) // 2  # One after the other, to keep the scope's order.
        first = await self._store_all(drafts[:half], copy(unknown_commit))
        return first + await self._store_all(drafts[half:], copy(unknown_commit))

    async def _append(self, mutation: Mutation, drafts: list[Draft]) -> list[Outcome]:
        q, keys = mutation.q, {(draft.scope_id, draft.id) for draft in drafts}
        repeats = await mutation.lock_and_read(
            {scope_id for scope_id, _ in keys}, lambda: q.message_list_stored(pairs=keys)
        )
        refusals = await self._refusals(mutation, drafts)
        found = await fetch_chunked(
            lambda chunk: q.message_list_by_ids(keys=chunk),
            [(repeat.scope_id, repeat.id) for repeat in repeats],
            REPEATS_AT_ONCE,
        )
        stored = {(message.scope_id, message.id): message for message in found}
        outcomes: list[Outcome] = []
        for draft in drafts:
            outcome: Outcome = refusals.get((draft.author.id, draft.scope_id))
            if outcome is None and not goes_alone(scope := mutation.locked[draft.scope_id]):
                first = stored.get((scope.id, draft.id))
                try:
                    outcome = (
                        draft.repeat_of(first, scope) if first else draft.append(mutation, scope)
                    )
                    stored[scope.id, draft.id] = outcome.message
                except ApiError as refusal:
                    outcome = refusal
            outcomes.append(outcome)
        return outcomes

    async def _refusals(self, mutation: Mutation, drafts: list[Draft]) -> dict[Key, ApiError]:
        unchecked: dict[Key, authz.Member] = {}
        for draft in drafts:
            key, scope = (draft.author.id, draft.scope_id), mutation.locked.get(draft.scope_id)
            if scope is None or not (
                self._has_cached_access(key[0], scope) or self._writers.get(key) == scope.roster_pos
            ):
                unchecked[key] = draft.author
        if not unchecked:
            return {}
        if len(self._writers) > MAX_KNOWN_WRITERS:
            self._writers.clear()
        accesses = await mutation.accesses(unchecked)
        refusals = {}
        for key, author in unchecked.items():
            try:
                scope = authz.require_writable(author, accesses.get(key)).scope
                self._writers[key] = scope.roster_pos
            except ApiError as refusal:
                refusals[key] = refusal
        return refusals
