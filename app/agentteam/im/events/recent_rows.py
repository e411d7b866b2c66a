"""The rows that hints have brought, kept until their round so that it reads nothing back."""

from msgspec import Struct

from agentteam.im.authz.scope_access import Key, ScopeAccess
from agentteam.im.commit.hints import ScopeChanged
from agentteam.im.commit.scope_cache import ScopeCache
from agentteam.im.events.member_stream import Frontier
from agentteam.im.events.scope_log import has_activity, message_seq_of
from agentteam.im.events.segments import Span
from agentteam.im.messages.history import MessageKey, total_size
from agentteam.storage import rows

MAX_BYTES = 8_000_000
"""Messages past these bytes wait for their round in the database, and not here."""

Messages = dict[MessageKey, rows.ScopeMessage]
Activities = dict[tuple[str, int], rows.ScopeActivityEvent]
"""By scope id and `pos`."""


class _Generation(Struct):
    messages: Messages = {}
    activities: Activities = {}
    memberships: dict[Key, ScopeAccess | None] = {}
    """Each with its scope as it was then. None after a change whose row did not come."""
    activity_seqs: set[tuple[str, int]] = set()
    size: int = 0


class RecentRows:
    """Hints may come late, out of order or not at all, so it answers only where it has every row,
    and of two copies it keeps the newer."""

    def __init__(self, scopes: ScopeCache) -> None:
        self._scopes = scopes
        self._waiting, self._in_round = _Generation(), _Generation()
        self._kept, self._kept_before = _Generation(), _Generation()

    def begin_round(self) -> None:
        self._in_round, self._waiting = self._waiting, _Generation()

    def end_round(self) -> None:
        self._in_round = _Generation()

    def keep_round(self) -> None:
        """Hold on to this round's rows, for stream rows that another server will send."""
        kept, in_round = self._kept, self._in_round
        if kept.size <= MAX_BYTES:
            kept.messages |= in_round.messages
            kept.activities |= in_round.activities
            kept.activity_seqs |= in_round.activity_seqs
            kept.size += in_round.size

    def forget_kept(self) -> None:
        """They go at the second call."""
        self._kept, self._kept_before = _Generation(), self._kept

    def add(self, hint: ScopeChanged) -> None:
        """For a scope whose round is due."""
        waiting, scope_id = self._waiting, hint.scope.id
        if messages := hint.messages + hint.revised:
            waiting.size += total_size(messages)
        if waiting.size > MAX_BYTES:
            return
        for message in messages:
            known = self._message(key := (scope_id, message.seq))
            waiting.messages[key] = max(known, message, key=_version) if known else message
        for activity in hint.activities:
            waiting.activities[scope_id, activity.pos] = activity
            waiting.activity_seqs.add((scope_id, activity.seq))

    def add_membership(self, key: Key, scope: rows.Scope, row: rows.Membership | None) -> None:
        memberships, access = self._waiting.memberships, ScopeAccess(scope, row)
        known = memberships.get(key, access)
        if row is None or known is None or known.membership is None:
            memberships[key] = None
        elif row.revision >= known.membership.revision:
            memberships[key] = access

    def _message(self, key: MessageKey) -> rows.ScopeMessage | None:
        return (
            self._waiting.messages.get(key)
            or self._in_round.messages.get(key)
            or self._kept.messages.get(key)
            or self._kept_before.messages.get(key)
        )

    def covering(self, span: Span) -> tuple[Messages, Activities] | None:
        """All the rows that a span's events are made from."""
        scope_id = span.scope_id
        generations = (self._in_round, self._waiting, self._kept, self._kept_before)
        if (scope := self._scopes.peek(scope_id)) is None:
            return None
        # A later activity whose hint is not here may have been an edit or a delete.
        for seq in range(span.activity_seq + 1, scope.latest_activity_seq + 1):
            if not any((scope_id, seq) in each.activity_seqs for each in generations):
                return None
        seqs = list(range(span.after_seq + 1, span.seq + 1))
        activities: Activities = {}
        if has_activity(span):
            for pos in range(span.after_pos + 1, span.pos + 1):
                key = (scope_id, pos)
                for each in generations:
                    if activity := each.activities.get(key):
                        activities[key] = activity
                        break
            if len(activities) < span.activity_seq - span.after_activity_seq:
                return None
            seqs += filter(None, map(message_seq_of, activities.values()))
        messages: Messages = {}
        for seq in seqs:
            if (message := self._message(key := (scope_id, seq))) is None:
                return None
            messages[key] = message
        return messages, activities

    def access(self, frontier: Frontier) -> ScopeAccess | None:
        """The access of a member whose own state in a channel or DM changed before this round.
        Others change it only with an activity or a mention, so after one it is not known."""
        then = self._in_round.memberships.get(frontier.key)
        if then is None or (scope := self._scopes.peek(frontier.scope_id)) is None:
            return None
        is_current = (
            scope.latest_activity_seq == then.scope.latest_activity_seq
            and scope.mention_pos == then.scope.mention_pos
            and frontier.has_cached_access(scope, None)
            and then.active
            and then.epoch == frontier.epoch
        )
        return ScopeAccess(scope, then.membership) if is_current else None


def _version(message: rows.ScopeMessage) -> tuple[int, int]:
    return message.revision, message.reaction_revision
