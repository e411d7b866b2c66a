"""The member streams that this process holds, and finding their missing events by markers."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice

from cachetools import LRUCache

from agentteam.batching import MAX_KEYS, chunks
from agentteam.cluster.messages import HintsLost, TopicsLost
from agentteam.im import authz
from agentteam.im.commit.rewinds import generation_of
from agentteam.im.commit.store import Store
from agentteam.im.events.compaction import compact
from agentteam.im.events.extension import Extender
from agentteam.im.events.member_stream import Frontier, MemberStream
from agentteam.im.events.segments import StreamRow

SCAN_BUDGET = 256
"""The markers that one request looks at."""
BACKGROUND_SCAN_BUDGET = 1_000
COMPACT_AFTER_ROWS = 128
COMPACT_SECONDS = 1.0
STREAMS_PER_COMPACTION = 50
SLOW_CHECK_SECONDS = 60.0
MAX_TRUST_MS = 90_000
"""Longer than the slow check, which confirms the heads of streams with a socket."""


def trust_ms(retention_ms: int) -> int:
    """How long a server builds on a stream's head without reading it again."""
    return min(MAX_TRUST_MS, retention_ms // 2)


class Streams:
    """Keeps one `MemberStream` for each member whom a request or socket holds, and compacts it
    before letting go. A scan finds every change that the stream is missing, with no hint."""

    def __init__(self, store: Store, retention_ms: int) -> None:
        self.extender = Extender(store, trust_ms(retention_ms), self._on_row_applied)
        self.held: dict[str, MemberStream] = {}
        self.watchers: dict[str, set[Frontier]] = defaultdict(set)
        """By scope, the frontiers of streams with a socket that have had a marker there."""
        self.on_row: Callable[[MemberStream, StreamRow], None] = lambda _stream, _row: None
        self._store = store
        self._to_compact: set[MemberStream] = set()
        self._to_scan: dict[MemberStream, str] = {}
        self._scan_wanted = asyncio.Event()
        self._rotation: LRUCache[str, str] = LRUCache(10_000)
        store.hints.listen(HintsLost, self.rescan)
        store.hints.listen(TopicsLost, self._rescan_workspaces)

    def generation(self, member_id: str) -> str:
        return generation_of(self._store.rewinds.history, member_id)

    @contextmanager
    def hold(self, member: authz.Member) -> Iterator[MemberStream]:
        """The stream is loaded by its first `scan`."""
        stream = self.held.get(member.id)
        if stream is None:
            stream = self.held[member.id] = MemberStream(
                member.id, member.workspace_id, authz.is_person(member)
            )
        stream.holders += 1
        try:
            yield stream
        except Exception:
            if stream.has_socket:  # A row may have been committed and never applied.
                self.scan_later(stream, "")
            raise
        finally:
            stream.holders -= 1
            self._release(stream)

    def _release(self, stream: MemberStream) -> None:
        if stream.holders:
            return
        if stream.head > stream.compacted:
            self._to_compact.add(stream)
        elif self.held.get(stream.member_id) is stream:
            del self.held[stream.member_id]

    def watch(self, stream: MemberStream, scope_id: str) -> Frontier:
        frontier = stream.frontier(scope_id)
        if stream.has_socket:
            self.watchers[scope_id].add(frontier)
        return frontier

    def unwatch_all(self, stream: MemberStream) -> None:
        for scope_id, frontier in stream.frontiers.items():
            if watchers := self.watchers.get(scope_id):
                watchers.discard(frontier)
                if not watchers:
                    del self.watchers[scope_id]

    async def scan(self, stream: MemberStream, after: str = "") -> str:
        """Extend a stream from one window of markers. Returns where the next starts, if any."""
        marked, rest = await self.read_markers({stream: after})
        await self.extender.extend_from_markers([stream], marked)
        return rest.get(stream, "")

    async def bring_up_to_date(self, stream: MemberStream) -> tuple[int, int]:
        """Scan the next window, and compact, so that the conversation index agrees with the
        stream at the position returned. Repeated calls take turns through all markers."""
        was_remembered = bool(stream.verified_at)
        if after := await self.scan(stream, self._rotation.pop(stream.member_id, "")):
            self._rotation[stream.member_id] = after
        position = stream.head, stream.nonce
        await self._compact([stream], are_remembered=was_remembered)
        return position

    async def read_markers(
        self, starts: Mapping[MemberStream, str], limit: int = SCAN_BUDGET
    ) -> tuple[dict[Frontier, int], dict[MemberStream, str]]:
        """The markers' revisions, and where the unfinished scans go on. Refreshes the streams."""
        by_id = {stream.member_id: stream for stream in starts}
        markers = await self._store.q.marker_list_window(
            starts=[(stream.member_id, after) for stream, after in starts.items()], limit=limit
        )
        # Watched before the tails are read, so that no hint falls between.
        marked = {self.watch(by_id[m.member_id], m.scope_id): m.revision for m in markers}
        # After the markers: one that has been swept was covered by a row that this finds.
        await self.extender.refresh(starts)
        if len(markers) < limit:
            return marked, {}
        last = markers[-1]
        rest = {s: after for s, after in starts.items() if s.member_id > last.member_id}
        return marked, rest | {by_id[last.member_id]: last.scope_id}

    def scan_later(self, stream: MemberStream, after: str) -> None:
        self._to_scan[stream] = min(after, self._to_scan.get(stream, after))
        self._scan_wanted.set()

    def rescan(self, _: object = None) -> None:
        for stream in self.held.values():
            if stream.has_socket:
                self.scan_later(stream, "")

    def _rescan_workspaces(self, lost: TopicsLost) -> None:
        for stream in self.held.values():
            if stream.has_socket and stream.workspace_id in lost.topics:
                self.scan_later(stream, "")

    async def scan_step(self) -> None:
        """Finish the scans that were asked for."""
        await self._scan_wanted.wait()
        self._scan_wanted.clear()
        pending, self._to_scan = self._to_scan, {}
        try:
            while pending := {s: after for s, after in pending.items() if s.has_socket}:
                starts = dict(islice(pending.items(), MAX_KEYS))
                marked, rest = await self.read_markers(starts, BACKGROUND_SCAN_BUDGET)
                await self.extender.extend_from_markers(starts, marked)
                pending = {s: after for s, after in pending.items() if s not in starts} | rest
        finally:
            for stream, after in pending.items():
                self.scan_later(stream, after)

    async def slow_check_step(self) -> None:
        """The fallback for a hint that was lost unnoticed."""
        await asyncio.sleep(SLOW_CHECK_SECONDS)
        self.rescan()
        # The sweeper can tell that a marker is covered only from a compacted frontier.
        self._to_compact.update(s for s in self.held.values() if s.head > s.compacted)

    def _on_row_applied(self, stream: MemberStream, row: StreamRow) -> None:
        if stream.uncompacted_rows >= COMPACT_AFTER_ROWS:
            self._to_compact.add(stream)
        if stream.has_socket:
            self.on_row(stream, row)

    async def compact_step(self) -> None:
        await asyncio.sleep(COMPACT_SECONDS)
        await self.compact_pending()

    async def _compact(self, streams: list[MemberStream], *, are_remembered: bool = True) -> None:
        # A frontier from rows that the database has lost would skip their numbers for good.
        if are_remembered and any(stream.head > stream.compacted for stream in streams):
            await self._store.rewinds.check(self._store.q)
        for chunk in chunks([s for s in streams if s.head > s.compacted], STREAMS_PER_COMPACTION):
            await compact(self._store, chunk)

    async def compact_pending(self) -> None:
        due = list(self._to_compact)
        await self._compact(due)
        for stream in due:
            self._to_compact.discard(stream)
            self._release(stream)
