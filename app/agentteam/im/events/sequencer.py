"""The live path: hints become stream rows for the members who are connected, and then pushes."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Protocol

from agentteam.cluster.messages import RoleChanged, TextAppended
from agentteam.im import authz
from agentteam.im.commit.hints import ScopeChanged
from agentteam.im.commit.store import Store
from agentteam.im.events.deltas import Deltas
from agentteam.im.events.encoding import EventBatch
from agentteam.im.events.member_stream import Frontier, MemberStream
from agentteam.im.events.recent_rows import RecentRows
from agentteam.im.events.rendering import render
from agentteam.im.events.rounds import Round
from agentteam.im.events.segments import StreamRow
from agentteam.im.events.sharing import SharedStreams
from agentteam.im.events.streams import Streams
from agentteam.limits.pacing import Gatherer, Pacer
from agentteam.storage import rows

MAX_LIVE_ROW_EVENTS = 1_000
"""A longer row is left for each socket to read at its own pace."""
MAX_PUSH_BYTES = 8_000_000
"""A round pushes about this much at most. Each socket reads the rest by replay."""
MAX_ROUND_FRONTIERS = 20_000
"""A round's rows are planned in one go, so the scopes past this many watchers wait for the next."""
PERIOD_SECONDS = 0.04
"""However busy the server is, a round begins this long after the last, unless that was large."""
PERIOD_PER_STREAM_SECONDS = 0.0001
MAX_PERIOD_SECONDS = 0.3
MAX_SPREAD = 4
PUSH_SLICE_SECONDS = 0.001
"""A write takes several passes of the loop, and would otherwise wait for a part in each."""
MAX_DUE_DELIVERIES = 100_000
MAX_SENDER_WAIT_SECONDS = 1.0


class Listener(Protocol):
    def push(self, batch: EventBatch) -> None:
        """Take the next events. Never waits."""

    def fall_behind(self) -> None:
        """The stream has grown by events that will not be pushed."""

    def offer(self, frames: list[bytes]) -> None:
        """Take frames that may be lost. Never waits."""


class Sequencer:
    """Works in rounds. Each takes all waiting hints, commits a stream row for every connected
    member whom they concern, and only then pushes. What it cannot push is left to replay."""

    def __init__(self, store: Store, streams: Streams) -> None:
        self.lag_observers: list[Callable[[float], None]] = []
        """Told the seconds from the first hint of each round to its pushes."""
        self._store, self._streams = store, streams
        self._listeners: dict[MemberStream, list[Listener]] = {}
        self._changed_scopes: dict[str, rows.Scope] = {}
        self._marked: dict[Frontier, None] = {}
        self._changed_roles: set[MemberStream] = set()
        self._unpushed: list[tuple[MemberStream, StreamRow]] = []
        self._recent = RecentRows(store.scopes)
        self._deltas = Deltas(store.scopes)
        self.shared = SharedStreams(store, streams, self._recent)
        self._due_deliveries = 0
        self._gatherer, self._spread = Gatherer(), 1
        self._woken_at = 0.0
        self._work, self._room = asyncio.Event(), asyncio.Event()
        self._pushing = asyncio.Lock()
        streams.on_row = self._on_row
        store.placement.holders.append(lambda: (s.workspace_id for s in self._listeners))
        store.committer.back_pressure.append(self._wait_for_room)
        store.hints.listen(ScopeChanged, self._on_scope_changed)
        store.hints.listen(RoleChanged, self._on_role_changed)
        store.hints.listen(TextAppended, self._on_text_appended)

    @contextmanager
    def follow(self, member: authz.Member, listener: Listener) -> Iterator[MemberStream]:
        """Push a member's new events. The caller starts a scan of the markers."""
        with self._streams.hold(member) as stream:
            self._store.placement.serve(member.workspace_id)
            listeners = self._listeners.setdefault(stream, [])
            listeners.append(listener)
            stream.has_socket = True
            try:
                yield stream
            finally:
                listeners.remove(listener)
                if not listeners:
                    del self._listeners[stream]
                    stream.has_socket = False
                    self._streams.unwatch_all(stream)
                    self._store.placement.drop(member.id)

    async def _wait_for_room(self) -> None:
        """Hold writers back while delivery lags, but never for long."""
        if self._due_deliveries > MAX_DUE_DELIVERIES:
            self._room.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(MAX_SENDER_WAIT_SECONDS):
                    await self._room.wait()

    def _wake(self) -> None:
        if not self._work.is_set():
            self._woken_at = monotonic()
            self._work.set()

    def _on_scope_changed(self, hint: ScopeChanged) -> None:
        scope, streams = hint.scope, self._streams
        if hint.marked:
            memberships = {membership.member_id: membership for membership in hint.memberships}
            for member_id in hint.marked:
                if (stream := streams.held.get(member_id)) and stream.has_socket:
                    self._marked[frontier := streams.watch(stream, scope.id)] = None
                    self._recent.add_membership(frontier.key, scope, memberships.get(member_id))
        if watchers := streams.watchers.get(scope.id):
            self._changed_scopes[scope.id] = self._store.scopes.peek(scope.id) or scope
            self._recent.add(hint)
            if hint.revised:
                self._deltas.drop_ended(hint)
            self._due_deliveries += len(watchers) * (len(hint.messages) + len(hint.activities))
            self._wake()

    def _on_role_changed(self, hint: RoleChanged) -> None:
        if (stream := self._streams.held.get(hint.member_id)) and stream.has_socket:
            self._changed_roles.add(stream)
            self._wake()

    def _on_text_appended(self, hint: TextAppended) -> None:
        if hint.scope_id in self._streams.watchers:
            self._deltas.add(hint)
            self._wake()

    def _on_row(self, stream: MemberStream, row: StreamRow) -> None:
        self._unpushed.append((stream, row))
        self._wake()

    async def step(self) -> None:
        await self._work.wait()
        began, woken_at = monotonic(), self._woken_at
        self._recent.begin_round()
        self._deltas.begin_round()
        self._due_deliveries = 0
        self._room.set()
        try:
            scopes = self._take_scopes()
            is_cut = bool(self._changed_scopes)
            stream_count = await self._extend(scopes)
            if not (self._changed_scopes or self._marked or self._changed_roles or self._deltas):
                self._work.clear()
            self._woken_at = monotonic()
            await self._push()
            await self._push_deltas()
        except Exception:
            self._streams.rescan()
            raise
        finally:
            self._recent.end_round()
        ended = monotonic()
        for observe in self.lag_observers:
            observe(ended - woken_at)
        if self._due_deliveries <= MAX_DUE_DELIVERIES and not is_cut:
            period = min(stream_count * PERIOD_PER_STREAM_SECONDS, MAX_PERIOD_SECONDS)
            period = max(period, PERIOD_SECONDS * self._spread_of(scopes))
            servers = min(MAX_SPREAD, 1 + len(self._store.placement.partners))
            await self._gatherer.pause(ended - began, period, servers)

    def _spread_of(self, scopes: list[rows.Scope]) -> int:
        """On how many servers the scopes' changes start a round. Each pays for all of them and
        serves only its share of the members, so under load each should have fewer rounds."""
        if scopes:
            elsewhere = self._store.placement.elsewhere
            others = sum(len(elsewhere.get(scope.workspace_id, ())) for scope in scopes)
            self._spread = min(MAX_SPREAD, 1 + round(others / len(scopes)))
        return self._spread

    def _take_scopes(self) -> list[rows.Scope]:
        """Those that have waited longest."""
        taken, frontiers = [], 0
        for scope_id in list(self._changed_scopes):
            taken.append(self._changed_scopes.pop(scope_id))
            frontiers += len(self._streams.watchers.get(scope_id, ()))
            if frontiers >= MAX_ROUND_FRONTIERS:
                break
        return taken

    async def _extend(self, scopes: list[rows.Scope]) -> int:
        """Returns how many streams it had to look at."""
        marked, self._marked = self._marked, {}
        streams, self._changed_roles = self._changed_roles, set()
        extender = self._streams.extender
        if streams:
            await extender.refresh(streams)
        checked = {f: access for f in marked if (access := self._recent.access(f))}
        unchecked = {f: None for f in marked if f not in checked}
        trusted = []
        for scope in scopes:
            watchers = self._streams.watchers.get(scope.id, ())
            parent = self._store.scopes.parent_of(scope)
            with_access = [f for f in watchers if f.has_cached_access(scope, parent)]
            if len(with_access) < len(watchers):
                others = (f for f in watchers if not f.has_cached_access(scope, parent))
                unchecked |= {f: None for f in others if not f.is_still_shut_out(scope, parent)}
            trusted.append((scope, parent, with_access))
            streams.update([frontier.stream for frontier in watchers])
        streams.update([frontier.stream for frontier in marked])
        if unchecked:
            checked |= await extender.check_access(unchecked)
        await self._serve(self.shared.own_part(Round(streams, checked, trusted)).parts())
        return len(streams)

    async def _serve(self, parts: list[Round]) -> None:
        """Each member waits only for the commit of their own part, and one part is pushed while
        the next is being stored."""
        extend, waiting = self._streams.extender.extend, iter(parts)

        async def serve_in_turn() -> None:
            for part in waiting:
                await extend(*part.with_newer(self._changed_scopes))
                async with self._pushing:
                    await self._push()

        if len(parts) == 1:
            await extend(*parts[0])
            return
        # Neither is cancelled when the other fails: the outcome of its commit would be unknown.
        for error in await asyncio.gather(serve_in_turn(), serve_in_turn(), return_exceptions=True):
            if error:
                raise error

    async def _push(self) -> None:
        if not self._unpushed:
            return
        unpushed, self._unpushed = self._unpushed, []
        live = [item for item in unpushed if item[1].last - item[1].first < MAX_LIVE_ROW_EVENTS]
        try:
            batches = await render(self._store, live, self._recent, MAX_PUSH_BYTES)
        except Exception:
            self._leave_to_replay(unpushed)
            raise
        pacer = Pacer(PUSH_SLICE_SECONDS)
        for (stream, row), batch in zip(live, batches, strict=True):
            for listener in self._listeners.get(stream, ()):
                if batch.events:
                    listener.push(batch)
                if batch.last < row.last:
                    listener.fall_behind()
            await pacer.yield_if_due()
        if len(live) < len(unpushed):
            self._leave_to_replay(unpushed)

    async def _push_deltas(self) -> None:
        pacer = Pacer(PUSH_SLICE_SECONDS)
        for scope, parent, frames in self._deltas.take():
            for frontier in list(self._streams.watchers.get(scope.id, ())):
                if frontier.has_cached_access(scope, parent):
                    for listener in self._listeners.get(frontier.stream, ()):
                        listener.offer(frames)
            await pacer.yield_if_due()

    def _leave_to_replay(self, unpushed: list[tuple[MemberStream, StreamRow]]) -> None:
        for stream, _ in unpushed:
            for listener in self._listeners.get(stream, ()):
                listener.fall_behind()
