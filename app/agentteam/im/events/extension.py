"""Appending to member streams."""

import math
import secrets
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from agentteam.batching import chunks, fetch_chunked
from agentteam.clock import now_ms
from agentteam.cluster.messages import StreamExtended
from agentteam.im.authz.scope_access import ScopeAccess, pos_of
from agentteam.im.commit.access_loader import load_accesses
from agentteam.im.commit.store import Store
from agentteam.im.events.member_stream import Frontier, MemberStream, roster_positions
from agentteam.im.events.scope_log import tails_after
from agentteam.im.events.segments import RoleSegment, Segment, Span, StreamRow, size_of
from agentteam.storage import DatabaseUnavailable, rows

ROWS_PER_READ = 1_000
MAX_ATTEMPTS = 50

Trusted = Sequence[tuple[rows.Scope, rows.Scope | None, Sequence[Frontier]]]
"""Changed scopes, each with its parent and the frontiers whose access is known without a read."""
NewRow = tuple[MemberStream, StreamRow]


class Extender:
    """The only writer of stream rows. Any task on any server may call it at any time, with no lock:
    the primary key decides who writes a stream's next row, and the loser applies the winner's and
    tries again. So an `eventSeq` names one change everywhere."""

    def __init__(
        self, store: Store, trust_ms: int, on_row: Callable[[MemberStream, StreamRow], None]
    ) -> None:
        """A head older than `trust_ms` is read again: the row after it may have been written and
        swept since, and then nothing would refuse a second one."""
        self._store, self._trust_ms, self._on_row = store, trust_ms, on_row

    async def refresh(self, streams: Collection[MemberStream]) -> None:
        """Load streams, or read what others have added to them."""
        now = now_ms()
        for chunk in chunks(streams):
            by_id = {stream.member_id: stream for stream in chunk}
            for head in await self._store.q.head_list(member_ids=by_id):
                by_id[head.member_id].note_head(head, now)
            await self._catch_up(chunk)
            for stream in chunk:
                stream.verified_at = now

    async def _catch_up(self, streams: Collection[MemberStream]) -> None:
        by_id = {stream.member_id: stream for stream in streams}
        while by_id:
            starts = [(member_id, stream.head) for member_id, stream in by_id.items()]
            stored = await self._store.q.stream_list_after(starts=starts, limit=ROWS_PER_READ)
            found = [(by_id[row.member_id], StreamRow.from_stored(row)) for row in stored]
            await self.load_frontiers(
                stream.frontier(segment.scope_id)
                for stream, row in found
                for segment in row.segments
                if not isinstance(segment, RoleSegment)
            )
            orphans = []
            for stream, row in found:
                if row.first > stream.head + 1:
                    orphans.append((stream, stream.head, row))
                self._apply(stream, row)
            if orphans:
                await self._delete_orphans(orphans)
            elif stored:
                self._store.rewinds.saw_stream_row(stream.key, row.first, row.nonce)
            if len(stored) < ROWS_PER_READ:
                return

    async def _delete_orphans(self, orphans: list[tuple[MemberStream, int, StreamRow]]) -> None:
        """Rows after a gap, each with the event before the gap. Unless a sweep made the gap, a
        failover did, and they belong to the history that it ended."""
        q = self._store.q
        heads = await q.head_list(member_ids={stream.member_id for stream, _, _ in orphans})
        compacted = {head.member_id: head.folded_event_seq for head in heads}
        if any(compacted.get(stream.member_id, 0) > before for stream, before, _ in orphans):
            raise DatabaseUnavailable("a stream was swept while it was being read")
        for keys in chunks((stream.member_id, row.first, row.nonce) for stream, _, row in orphans):
            await q.stream_delete_stranded(keys=keys)

    def take_row(self, stream: MemberStream, row: StreamRow) -> bool:
        """Apply another server's row, unless that needs a read."""
        named = [s.scope_id for s in row.segments if not isinstance(s, RoleSegment)]
        if row.first != stream.head + 1 or not all(stream.frontier(s).is_loaded for s in named):
            return False
        self._apply(stream, row)
        return True

    def _apply(self, stream: MemberStream, row: StreamRow) -> None:
        if stream.apply_row(row):
            self._on_row(stream, row)

    async def load_frontiers(self, frontiers: Iterable[Frontier]) -> None:
        missing = {frontier.key: frontier for frontier in frontiers if not frontier.is_loaded}
        found = await fetch_chunked(lambda keys: self._store.q.position_list(pairs=keys), missing)
        stored = {(row.member_id, row.scope_id): row for row in found}
        for key, frontier in missing.items():
            frontier.load(stored.get(key))

    async def extend_from_markers(
        self,
        streams: Collection[MemberStream],
        marked: Mapping[Frontier, int],
        budget: int | None = None,
    ) -> bool:
        """Extend streams by the changes in the scopes that `Streams.read_markers` found.

        A budget is shared evenly among the scopes that have changed, so that a hot one cannot
        crowd out the rest. Returns whether it left any behind.
        """
        store = self._store
        scopes = await store.scopes.read(store.q, {frontier.scope_id for frontier in marked})
        await self.load_frontiers(marked)
        changed = [
            frontier
            for frontier, revision in marked.items()
            if (scope := scopes.get(frontier.scope_id))
            and (revision > frontier.revision or pos_of(scope) > frontier.pos)
        ]
        changed.sort(key=lambda frontier: pos_of(scopes[frontier.scope_id]) - frontier.pos)
        checked = await self.check_access(changed, scopes)
        cuts = {} if budget is None else await self._share_budget(checked, budget)
        await self.extend(streams, checked, cuts=cuts)
        return bool(cuts)

    async def check_access(
        self, frontiers: Collection[Frontier], scopes: Mapping[str, rows.Scope] | None = None
    ) -> dict[Frontier, ScopeAccess]:
        """Read each frontier's access. A thread brings its parent, placed before it: an old
        `scope.removed` of the parent must not follow a new `scope.upserted` of the thread."""
        store = self._store
        # A frontier read before its stream's head could be older than the head's compaction.
        await self.refresh({f.stream for f in frontiers if not f.stream.verified_at})
        accesses = await load_accesses(store.q, store.scopes, [f.key for f in frontiers], scopes)
        checked: dict[Frontier, ScopeAccess] = {}
        for frontier in frontiers:
            if (access := accesses.get(frontier.key)) is None:  # Its workspace has been erased.
                continue
            parent = access.parent
            if not access.active:
                frontier.shut_out_at = roster_positions(
                    access.scope, parent.scope if parent else None
                )
            if parent:
                checked[frontier.stream.frontier(parent.scope.id)] = parent
                checked[frontier] = access
                if access.joined:
                    frontier.followed_in = access.epoch, parent.epoch
            else:
                checked.setdefault(frontier, access)
        await self.load_frontiers(checked)
        # A scope read before the member left would give `scope.removed` too low a revision.
        if ended := [f for f, access in checked.items() if f.is_open and not access.joined]:
            accesses = await load_accesses(store.q, store.scopes, [f.key for f in ended])
            checked |= {f: now for f in ended if (now := accesses.get(f.key)) and not now.joined}
        return checked

    async def ensure_opened(
        self, stream: MemberStream, shown: Iterable[ScopeAccess]
    ) -> list[ScopeAccess]:
        """The scopes that a client may be shown. A stream sends `scope.removed` only for an epoch
        that it has opened, so this opens the missing ones, and leaves out any that has ended."""
        if not stream.verified_at:
            await self.refresh([stream])
        by_frontier = {stream.frontier(access.scope.id): access for access in shown}
        await self.load_frontiers(by_frontier)
        if unopened := [f for f, access in by_frontier.items() if f.epoch < access.epoch]:
            await self.extend([stream], await self.check_access(unopened))
        return [s for f, s in by_frontier.items() if f.is_open and f.epoch == s.epoch]

    async def _share_budget(
        self, checked: Mapping[Frontier, ScopeAccess], budget: int
    ) -> dict[str, tuple[int, int]]:
        backlogs = [
            Span(s.scope.id, s.scope.latest_seq, s.scope.latest_activity_seq, *f.span_start(s))
            for f, s in checked.items()
            if s.active
        ]
        backlogs.sort(key=size_of)
        for served, backlog in enumerate(backlogs):
            share = max(1, budget // (len(backlogs) - served))
            if size_of(backlog) > share:
                return await tails_after(self._store.q, backlogs[served:], share)
            budget -= size_of(backlog)
        return {}

    async def extend(
        self,
        streams: Collection[MemberStream],
        checked: Mapping[Frontier, ScopeAccess],
        trusted: Trusted = (),
        cuts: Mapping[str, tuple[int, int]] | None = None,
    ) -> None:
        """`streams` holds at least those of the given frontiers."""
        for _ in range(MAX_ATTEMPTS):
            too_old = now_ms() - self._trust_ms
            if old := [s for s in streams if s.head < s.min_head or s.verified_at < too_old]:
                await self.refresh(old)
            if checked:
                await self.load_frontiers(checked)
            if await self._append(_plan_segments(streams, checked, trusted, cuts or {})):
                return
        raise DatabaseUnavailable("other servers kept extending the same streams")

    async def _append(self, planned: Mapping[MemberStream, list[Segment]]) -> bool:
        """Commit one row for each stream. False if some lost their race."""
        nonce = secrets.randbits(47) + 1
        new_rows = [
            (s, StreamRow(s.head + 1, s.head + sum(map(size_of, segments)), nonce, segments))
            for s, segments in planned.items()
        ]
        now = now_ms()
        # Sorted, so that racing servers wait for each other and do not deadlock.
        stored = sorted([row.to_stored(stream.member_id, now) for stream, row in new_rows])
        if await self._store.q.stream_append(stored) < len(stored):
            for chunk in chunks([stream for stream, _ in new_rows]):
                await self._catch_up(chunk)
            for stream, row in new_rows:
                if stream.nonce != row.nonce:
                    self._share(stream)
            self._announce([new for new in new_rows if new[0].nonce == new[1].nonce], now)
            return False
        for stream, row in new_rows:
            stream.verified_at = now
            self._apply(stream, row)
        for stream, row in new_rows[:1]:
            self._store.rewinds.saw_stream_row(stream.key, row.first, row.nonce)
        self._announce(new_rows, now)
        return True

    def _share(self, stream: MemberStream) -> None:
        """Tell the other servers that the member is connected here too: see `sharing.py`."""
        placement = self._store.placement
        if stream.has_socket and stream.workspace_id in placement.elsewhere:
            placement.serve(stream.member_id, math.inf)

    def _announce(self, committed: list[NewRow], now: int) -> None:
        if elsewhere := self._store.placement.elsewhere:
            for stream, row in committed:
                if stream.member_id in elsewhere:
                    self._share(stream)
                    self._store.hints.publish(StreamExtended(row.to_stored(stream.member_id, now)))


def _plan_segments(
    streams: Iterable[MemberStream],
    checked: Mapping[Frontier, ScopeAccess],
    trusted: Trusted,
    cuts: Mapping[str, tuple[int, int]],
) -> dict[MemberStream, list[Segment]]:
    planned: dict[MemberStream, list[Segment]] = defaultdict(list)
    for stream in streams:
        if stream.latest_member_revision > stream.member_revision:
            planned[stream].append(RoleSegment(stream.latest_member_revision))
    for frontier, access in checked.items():
        if segments := frontier.missing_segments(access, cuts.get(frontier.scope_id)):
            planned[frontier.stream] += segments
    for scope, parent, frontiers in trusted:
        tail, span, span_from = pos_of(scope), None, -1
        for frontier in frontiers:
            pos = frontier.seq + frontier.activity_seq
            if pos >= tail or not frontier.has_cached_access(scope, parent) or frontier in checked:
                continue
            if span is None or pos != span_from:  # Members in step share one span.
                tails = (scope.latest_seq, scope.latest_activity_seq)
                span, span_from = Span(scope.id, *tails, frontier.seq, frontier.activity_seq), pos
            planned[frontier.stream].append(span)
    return planned
