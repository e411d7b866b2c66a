"""Writes to a scope that several servers write to are sent to one of them, its preferred writer.

They then share its batches and its remembered rows, and meet no lock. It is only a preference. A
write that is refused there, or not answered in time, is committed by the server that took it.

A forwarded write may wake late, on a writer that was frozen, and must not undo what was confirmed
meanwhile. So it holds only below some version of its scope's row, and a server that gives up on it
first raises the row to that version. Both happen under the row's lock, which puts them in order
with no clock. In case that server has died too, there is also a deadline on the writer's clock.
"""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from importlib.metadata import version
from itertools import count, takewhile
from time import monotonic
from typing import Any, NamedTuple, TypeVar, Union, get_args

import msgspec
from msgspec import Raw

from agentteam.cluster.messages import Message
from agentteam.cluster.node import Node
from agentteam.errors import ApiError, NotFound
from agentteam.ids import derived_id
from agentteam.im.commit.committer import MAX_WAITING
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.row_set import RowSet
from agentteam.im.commit.store import Store
from agentteam.im.commit.write import Write
from agentteam.storage import DatabaseError, OutcomeUnknown

T = TypeVar("T")

SILENCE_SECONDS = 1.0
AVOID_SECONDS = 5.0
"""A writer that answers nothing for `SILENCE_SECONDS` gets no writes for this long."""
DEADLINE_SECONDS = 2.0
PATIENCE_SECONDS = 3.0
"""With a writer that answers others. It may just be busy, and writing beside it would slow both."""
CONTENDED_SECONDS = 2.0
CHECK_SECONDS = 0.1
VERSIONS_AHEAD = 1_000
"""More commits than a scope takes while a write is on its way."""

_encode = msgspec.msgpack.Encoder().encode


class Forwarded(Message):
    number: int
    below_version: int
    deadline: float
    write: Raw


class Committed(Message):
    number: int
    result: Raw


class Declined(Message):
    """The writer has finished with it. Trying again locally gives the caller the real error."""

    number: int
    may_be_stored: bool = False


class _Expired(Exception):
    pass


class _Fenced(Write[T]):
    write: Write[T]
    below_version: int
    deadline: float

    def weight(self) -> int:
        return self.write.weight()

    def name_rows(self, named: RowSet) -> None:
        self.write.name_rows(named)

    async def decide(self, mutation: Mutation) -> T:
        if self.scope_id not in mutation.locked:
            await mutation.lock([self.scope_id])
        if (scope := mutation.locked.get(self.scope_id)) is None:
            raise NotFound("scope")
        if scope.version >= self.below_version or monotonic() > self.deadline:
            raise _Expired
        return await self.write.decide(mutation)


class _RaiseFence(Write[None]):
    version: int

    def name_rows(self, named: RowSet) -> None:
        named.need_lock(self.scope_id)

    async def decide(self, mutation: Mutation) -> None:
        await mutation.lock([self.scope_id])
        if (scope := mutation.locked.get(self.scope_id)) and scope.version < self.version:
            scope.version = self.version
            mutation.mark_changed(scope)


class _Pending(NamedTuple):
    writer_id: str
    sent_at: float
    answer: asyncio.Future[Committed | Declined | None]


def _result_type(kind: type[Write[Any]]) -> Any:
    [base] = kind.__orig_bases__  # type: ignore[attr-defined]
    return get_args(base)[0]


def build_of(kinds: Sequence[type[Write[Any]]]) -> str:
    """Only servers that read and decide a write alike may commit it for each other."""
    layout = msgspec.inspect.multi_type_info([*kinds, *map(_result_type, kinds)])
    return derived_id("build", version("agentteam-im"), repr(layout))


class Forwarder:
    def __init__(self, store: Store, node: Node, kinds: Sequence[type[Write[Any]]]) -> None:
        """Only writes of these `kinds` are forwarded."""
        self.outcomes: Counter[str] = Counter()
        """What became of the writes that this server forwarded."""
        self.in_hand = 0
        """Other servers' writes that it has not yet answered."""
        self._store, self._node, self._placement = store, node, store.placement
        decoder = partial(msgspec.msgpack.Decoder, strict=False)
        self._decode_write = decoder(Union[*kinds]).decode
        self._decode_result = {kind: decoder(_result_type(kind)).decode for kind in kinds}
        self._numbers = count()
        self._pending: dict[int, _Pending] = {}
        self._has_pending = asyncio.Event()
        self._answered_at: dict[str, float] = {}
        self._avoided_until: dict[str, float] = {}
        self._contended: set[str] = set()
        self._contended_before: set[str] = set()
        store.committer.divert = self._divert

    def note_remote_commit(self, scope_id: str) -> None:
        self._contended.add(scope_id)

    async def forget_step(self) -> None:
        await asyncio.sleep(CONTENDED_SECONDS)
        self._contended_before, self._contended = self._contended, set()
        for times in (self._answered_at, self._avoided_until):
            for server_id in times.keys() - self._node.links.by_id.keys():
                del times[server_id]

    def _divert(self, write: Write[T], key: str) -> Callable[[], Awaitable[T]] | None:
        """A scope that nobody else is writing to is written here, which saves a trip."""
        if key not in self._contended and key not in self._contended_before:
            return None
        scope, bus = self._store.scopes.peek(write.scope_id), self._node.bus
        if not (scope and bus and bus.is_connected and type(write) in self._decode_result):
            return None
        writer_id = self._placement.preferred(scope.workspace_id, key)
        if writer_id == self._node.id or monotonic() < self._avoided_until.get(writer_id, 0):
            return None
        if not write.locks_scope(self._store.scopes):  # The fence is that lock.
            return None
        return partial(self._forward, write, key, writer_id, scope.version + VERSIONS_AHEAD)

    async def _forward(self, write: Write[T], key: str, writer_id: str, below_version: int) -> T:
        number, now = next(self._numbers), monotonic()
        deadline = now + DEADLINE_SECONDS + self._node.links.to(writer_id).clock_ahead
        future = asyncio.get_running_loop().create_future()
        # Like a commit, an envelope costs about the same for one write as for many.
        can_wait = bool(self._pending)
        self._pending[number] = _Pending(writer_id, now, future)
        self._has_pending.set()
        forwarded = Forwarded(number, below_version, deadline, Raw(_encode(write)))
        self._node.send(writer_id, forwarded, can_wait=can_wait)
        answer = await future
        if type(answer) is Committed:
            self.outcomes["committed"] += 1
            result: T = self._decode_result[type(write)](answer.result)
            return result
        self.outcomes["declined" if answer else "overdue"] += 1
        enqueue = self._store.committer.enqueue
        if answer and not answer.may_be_stored:
            return await enqueue(write, key)
        try:
            await enqueue(_RaiseFence(write.scope_id, below_version), key)
            return await enqueue(write, key)
        except (ApiError, DatabaseError) as error:
            # Even a refusal: its author may have lost access since the writer stored it.
            raise OutcomeUnknown from error

    async def overdue_step(self) -> None:
        """One timer for all costs less than one each."""
        await self._has_pending.wait()
        began = monotonic()
        await asyncio.sleep(CHECK_SECONDS)
        now = monotonic()
        since = now - SILENCE_SECONDS
        if now - began > SILENCE_SECONDS / 2:  # This process stood still, and has answers to read.
            return
        for number, pending in list(
            takewhile(lambda p: p[1].sent_at < since, self._pending.items())
        ):
            if is_silent := self._answered_at.get(pending.writer_id, 0) < since:
                self._avoided_until[pending.writer_id] = now + AVOID_SECONDS
            if is_silent or pending.sent_at < now - PATIENCE_SECONDS:
                self._settle(number, None)
        if not self._pending:
            self._has_pending.clear()

    def give_up(self) -> None:
        self._store.committer.divert = None
        for number in list(self._pending):
            self._settle(number, None)

    def _settle(self, number: int, answer: Committed | Declined | None) -> None:
        if (pending := self._pending.pop(number, None)) and not pending.answer.done():
            pending.answer.set_result(answer)

    def receive(self, sender_id: str, message: Forwarded | Committed | Declined) -> None:
        if not isinstance(message, Forwarded):
            self._answered_at[sender_id] = monotonic()
            self._settle(message.number, message)
            return
        if self.in_hand >= MAX_WAITING or not self._node.links.build:
            self._node.send(sender_id, Declined(message.number))
            return
        self.in_hand += 1
        write = self._decode_write(message.write)
        fenced = _Fenced(write.scope_id, write, message.below_version, message.deadline)
        done = self._store.committer.enqueue(fenced, write.queue_key(self._store.scopes))
        done.add_done_callback(partial(self._answer, sender_id, message.number))

    def _answer(self, sender_id: str, number: int, done: asyncio.Future[Any]) -> None:
        """It follows the commit's hints, so the sender knows of the change before its caller."""
        self.in_hand -= 1
        if error := done.exception():
            self._node.send(sender_id, Declined(number, isinstance(error, OutcomeUnknown)))
        else:
            self._node.send(sender_id, Committed(number, Raw(_encode(done.result()))))
