"""A member's access to a scope."""

from msgspec import Struct

from agentteam.im.authz import mention_marks
from agentteam.storage import rows

Key = tuple[str, str]
"""A member id and a scope id."""

SILENT_MODES = ("mute", "no-wake")


def pos_of(scope: rows.Scope) -> int:
    return scope.latest_seq + scope.latest_activity_seq


def joined_pos(membership: rows.Membership) -> int:
    return membership.effective_from_seq + membership.effective_from_activity_seq - 2


def announced_revision(membership: rows.Membership) -> int:
    """The last change to a membership that its member's stream must tell of."""
    return max(membership.read_revision, membership.list_revision, membership.settings_revision)


class ScopeAccess(Struct, eq=False):
    """A scope's row with one member's membership, and for a thread the parent's too. Access, events
    and unread follow from these rows alone, as of when they were read."""

    scope: rows.Scope
    membership: rows.Membership | None
    parent: "ScopeAccess | None" = None

    @property
    def joined(self) -> bool:
        membership, parent = self.membership, self.parent
        if membership is None or membership.state == "left":
            return False
        if self.scope.parent_scope_id is None:
            return True
        return parent is not None and parent.joined and parent.epoch == membership.parent_epoch

    @property
    def archived(self) -> bool:
        return (self.parent or self).scope.archived

    @property
    def erased(self) -> bool:
        """An erased scope is archived too."""
        return (self.parent or self).scope.erased_pos > 0

    @property
    def active(self) -> bool:
        """Whether the scope streams to the member and takes their sends."""
        return self.joined and not self.archived

    @property
    def start(self) -> tuple[int, int]:
        """The two tails when the member last joined, or the scope last left the archive."""
        scope, membership = self.scope, self.membership
        restored = (scope.restored_seq, scope.restored_activity_seq)
        if membership is None or joined_pos(membership) < sum(restored):
            return restored
        return membership.effective_from_seq - 1, membership.effective_from_activity_seq - 1

    @property
    def epoch(self) -> int:
        """Identifies the unbroken period of access that began then. A later one's is higher."""
        return sum(self.start)

    @property
    def revision(self) -> int:
        return self.scope.revision + (self.membership.settings_revision if self.membership else 0)

    @property
    def silenced(self) -> bool:
        own = self.membership is not None and self.membership.notification in SILENT_MODES
        return own or (self.parent is not None and self.parent.silenced)

    @property
    def quiet(self) -> bool:
        """Only mentions count."""
        own = self.membership is not None and self.membership.notification == "quiet"
        return own or (self.parent is not None and self.parent.quiet)

    def has_mention(self, *, is_person: bool) -> bool:
        """`<@channel>` is for people only."""
        own = self.membership
        if own is None or not (own.mention_pos or self.scope.channel_mentions):
            return False
        marks = [(own.mention_seq, own.mention_activity_seq)]
        if is_person:
            everyone = mention_marks.channel_marks(self.scope)
            marks += [(m.seq, m.activity_seq) for m in everyone if m.author_id != own.member_id]
        return any(self.is_mention_unread(*mark) for mark in marks)

    def is_mention_unread(self, seq: int | None, activity_seq: int | None) -> bool:
        own, scope = self.membership, self.scope
        seq = seq if (seq or 0) > scope.floor_seq else 0
        activity_seq = activity_seq if (activity_seq or 0) > scope.floor_activity_seq else 0
        behind = own is not None and mention_marks.is_unread(own, seq, activity_seq)
        return behind and self.active and not self.silenced

    def is_unread(self, *, is_person: bool) -> bool:
        """Joining moves the read positions to the tails, so they also exclude what came before."""
        scope, membership = self.scope, self.membership
        if membership is None:
            return False
        own_is_newest = scope.live_author_id == membership.member_id
        newest_by_others = scope.live_other_seq if own_is_newest else scope.live_seq
        read_activity_seq = max(membership.last_read_activity_seq, scope.floor_activity_seq)
        behind = (
            newest_by_others > membership.last_read_seq
            or membership.latest_reaction_seq > read_activity_seq
        )
        if behind and not self.quiet:
            return self.active and not self.silenced
        return self.has_mention(is_person=is_person)
