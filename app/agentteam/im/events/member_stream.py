"""A member's stream as this process knows it, and what is missing from it. No I/O."""

from msgspec import Struct

from agentteam.im.authz import is_access_unchanged
from agentteam.im.authz.scope_access import ScopeAccess, announced_revision
from agentteam.im.events.segments import (
    Closed,
    ListingChanged,
    Opened,
    ReadChanged,
    RoleSegment,
    Segment,
    SettingsChanged,
    Span,
    StreamRow,
)
from agentteam.im.floors import floor_of
from agentteam.storage import rows


def roster_positions(scope: rows.Scope, parent: rows.Scope | None) -> tuple[int, int]:
    return scope.roster_pos, parent.roster_pos if parent else -1


class Frontier(Struct, eq=False):
    """How far one member's stream has got in one scope. It moves only with a committed row."""

    stream: "MemberStream"
    scope_id: str
    is_loaded: bool = False
    is_open: bool = False
    epoch: int = 0
    seq: int = 0
    activity_seq: int = 0
    revision: int = 0
    changed_at: int = 0
    """The last event of the row that last moved it."""
    followed_in: tuple[int, int] | None = None
    """For a thread, one of its epochs with the parent's epoch that it belongs to."""
    shut_out_at: tuple[int, int] | None = None
    """The `roster_pos` of the scope and of its parent when the member was found to lack access."""

    def clear(self) -> None:
        self.is_loaded = self.is_open = False
        self.epoch = self.seq = self.activity_seq = self.revision = self.changed_at = 0

    @property
    def key(self) -> tuple[str, str]:
        return self.stream.member_id, self.scope_id

    @property
    def pos(self) -> int:
        return self.seq + self.activity_seq

    def load(self, stored: rows.ImStreamPosition | None) -> None:
        if self.is_loaded:
            return
        self.is_loaded = True
        if stored is not None:
            self.epoch, self.is_open = stored.epoch, stored.is_open
            self.seq, self.activity_seq = stored.seq, stored.activity_seq
            self.revision = stored.membership_revision
            self.stream.min_head = max(self.stream.min_head, stored.event_seq)

    def has_cached_access(self, scope: rows.Scope, parent: rows.Scope | None) -> bool:
        """Whether the access that was last checked still holds: the stream has passed every change
        to it, and is still open. For a thread that takes its parent's row too."""
        if not (self.is_open and is_access_unchanged(scope, self.seq + self.activity_seq)):
            return False
        if scope.parent_scope_id is None:
            return True
        outer = self.stream.frontiers.get(scope.parent_scope_id)
        return (
            parent is not None
            and outer is not None
            and self.followed_in == (self.epoch, outer.epoch)
            and outer.has_cached_access(parent, None)
        )

    def is_still_shut_out(self, scope: rows.Scope, parent: rows.Scope | None) -> bool:
        """Someone who has left goes on watching the scope, and must not cost a read each round."""
        return not self.is_open and self.shut_out_at == roster_positions(scope, parent)

    def span_start(self, access: ScopeAccess) -> tuple[int, int]:
        """What has been purged gets no numbers."""
        start = access.start if access.epoch > self.epoch else (self.seq, self.activity_seq)
        return max(start, floor_of(access.scope), key=sum)

    def missing_segments(
        self, access: ScopeAccess, through: tuple[int, int] | None = None
    ) -> list[Segment]:
        """The segments that bring the stream up to `access`, or up to `through` in the logs.

        Every position only moves forward, so an `access` that is out of date yields nothing.
        """
        scope, membership, epoch = access.scope, access.membership, access.epoch
        if membership is None or epoch < self.epoch:
            return []
        revision = announced_revision(membership)
        tails = (scope.latest_seq, scope.latest_activity_seq)
        # A parent's `scope.removed` covers its threads.
        may_announce = self.is_open and (access.parent is None or access.parent.active)
        if scope.erased_pos and access.parent is None:
            # A last epoch, which only closes: a client may hold a copy of an archived channel.
            return [Closed(scope.id, *tails, scope.erased_pos, revision, access.revision)]
        if not access.active:
            if not self.is_open and epoch == self.epoch and revision <= self.revision:
                return []
            shown = access.revision if may_announce else 0
            return [Closed(scope.id, *tails, epoch, revision, shown)]
        if epoch == self.epoch and not self.is_open:
            return []
        segments: list[Segment] = []
        at, announced = self.span_start(access), self.revision
        if epoch > self.epoch:
            if may_announce:
                segments.append(Closed(scope.id, *at, self.epoch, announced, access.revision - 1))
            segments += [kind(scope.id, *at, epoch, revision) for kind in (Opened, ListingChanged)]
            announced = revision
        through = through or tails
        if sum(through) > sum(at):
            segments.append(Span(scope.id, *through, *at))
            at = through
        for kind, changed in (
            (SettingsChanged, membership.settings_revision),
            (ListingChanged, membership.list_revision),
            (ReadChanged, membership.read_revision),
        ):
            if changed > announced:
                segments.append(kind(scope.id, *at, epoch, revision))
        return segments


class MemberStream(Struct, eq=False):
    """A process's copy of one member's stream: events after `floor` are kept, and those through
    `head` are committed. It may lag behind the database, and is never ahead of it."""

    member_id: str
    workspace_id: str
    is_person: bool = True
    frontiers: dict[str, Frontier] = {}
    head: int = 0
    nonce: int = 0
    floor: int = 0
    floor_nonce: int = 0
    compacted: int = 0
    uncompacted_rows: int = 0
    member_revision: int = 0
    latest_member_revision: int = 0
    min_head: int = 0
    """An event that another server is known to have written."""
    verified_at: int = 0
    """When the database last confirmed `head`; 0 until the stream is loaded."""
    holders: int = 0
    has_socket: bool = False

    @property
    def key(self) -> tuple[str, str]:
        return self.workspace_id, self.member_id

    def frontier(self, scope_id: str) -> Frontier:
        frontier = self.frontiers.get(scope_id)
        if frontier is None:
            frontier = self.frontiers[scope_id] = Frontier(self, scope_id)
        return frontier

    def note_head(self, stored: rows.Head, now: int) -> None:
        """Start from the last compaction: at first, or if the rows after `head` were swept."""
        if not self.verified_at or self.head < stored.floor_event_seq:
            if self.verified_at:
                for frontier in self.frontiers.values():
                    frontier.clear()
            self.head, self.nonce = stored.folded_event_seq, stored.folded_nonce
            self.compacted, self.member_revision = self.head, stored.member_revision
            self.uncompacted_rows, self.verified_at = 0, now
        self.floor, self.floor_nonce = stored.floor_event_seq, stored.floor_nonce
        self.min_head = max(self.min_head, stored.folded_event_seq)
        self.latest_member_revision = max(
            self.latest_member_revision, stored.latest_member_revision
        )

    def apply_row(self, row: StreamRow) -> bool:
        """Apply the next committed row. The frontiers that it names must be loaded."""
        if row.first != self.head + 1:
            return False
        self.head, self.nonce = row.last, row.nonce
        self.uncompacted_rows += 1
        for segment in row.segments:
            if type(segment) is RoleSegment:
                self.member_revision = segment.revision
                continue
            frontier = self.frontiers[segment.scope_id]
            frontier.seq, frontier.activity_seq = segment.seq, segment.activity_seq
            frontier.changed_at = row.last
            if type(segment) is not Span:
                frontier.revision = segment.revision
                if isinstance(segment, Opened | Closed):
                    frontier.epoch, frontier.is_open = segment.epoch, type(segment) is Opened
        return True
