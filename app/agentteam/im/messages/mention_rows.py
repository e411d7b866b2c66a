"""The rows of `message_mentions` and the marks that sum them up, in one transaction."""

from collections import defaultdict
from functools import partial

from agentteam.batching import chunks
from agentteam.im.authz.mention_marks import Mark, channel_marks, encode_channel_marks
from agentteam.im.authz.scope_access import Key, pos_of
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.row_set import Source
from agentteam.storage import AsyncQuerier, rows

CHANNEL_LOOKBACK = 200
"""How far a withdrawal looks for a `<@channel>` by another author than the newest one's."""
READS_PER_TRIP = 100

Row = rows.MessageMention
RowKey = tuple[str, int, str]
"""A scope id, a message's `seq` and a target: a member, or for `<@channel>` the workspace."""


def key_of(row: Row) -> RowKey:
    return row.scope_id, row.seq, row.target_id


async def _read(q: AsyncQuerier, keys: list[RowKey]) -> dict[RowKey, Row]:
    return {key_of(row): row for row in await q.mention_list(keys=keys)}


MENTIONS = Source(_read)


class PendingMentions:
    """A send writes its marks without reading or locking a membership, so it meets no reader."""

    mutation: Mutation

    def __init__(self) -> None:
        self._rows: dict[Key, dict[int, Row]] = defaultdict(dict)
        """Those that bear on a mark: by target and scope, then by `seq`."""
        self._locked: dict[Key, rows.Membership] = {}
        self._all: dict[RowKey, Row] = {}

    @classmethod
    def of(cls, mutation: Mutation) -> "PendingMentions":
        pending = mutation.pending(cls)
        pending.mutation = mutation
        return pending

    def save(self, row: Row, membership: rows.Membership | None = None) -> None:
        """Unless the message is new or the target is the channel, give the member's membership,
        locked. To move the activity mark, save it too: its revision covers that."""
        self._rows[row.target_id, row.scope_id][row.seq] = row
        self.save_unmarked(row)
        if membership is not None:
            self._locked[row.target_id, row.scope_id] = membership

    def save_unmarked(self, row: Row) -> None:
        self._all[key_of(row)] = row
        self.mutation.put(MENTIONS, key_of(row), row)

    async def flush(self, q: AsyncQuerier) -> None:
        mutation, marks = self.mutation, {}
        remaining = await self._read_remaining()
        for key, changed in self._rows.items():
            scope = mutation.locked[key[1]]
            standing = [
                Mark(row.author_member_id, row.seq, row.activity_seq)
                for row in (remaining.get(key, {}) | changed).values()
                if not row.withdrawn
            ]
            if key[0] == scope.workspace_id:
                standing += [] if key in remaining else channel_marks(scope)
                scope.channel_mentions = encode_channel_marks(standing)
                mutation.mark_changed(scope)
                await q.mention_channel_marks_save(
                    channel_mentions=scope.channel_mentions, id=scope.id, workspace_id=key[0]
                )
                continue
            if (own := self._locked.get(key)) and key not in remaining:
                standing.append(Mark("", own.mention_seq or 0, own.mention_activity_seq or 0))
            scope.mention_pos = pos_of(scope)
            marks[key] = mark = rows.MentionMarkSaveParams(
                *key,
                max([mark.seq for mark in standing], default=0),
                max([mark.activity_seq for mark in standing], default=0) if own else None,
                scope.mention_pos,
            )
            mutation.mark_changed(scope).mention_marks.append(mark)
        self._update_hints(marks)
        await q.mention_save(list(self._all.values()))
        await q.mention_mark_save(sorted(marks.values()))

    def _update_hints(self, marks: dict[Key, rows.MentionMarkSaveParams]) -> None:
        """The memberships that this commit publishes were read before their marks changed."""
        for change in self.mutation.changes.values():
            for membership in change.memberships:
                if mark := marks.get((membership.member_id, membership.scope_id)):
                    membership.mention_seq = mark.mention_seq
                    membership.mention_pos = mark.mention_pos
                    if mark.mention_activity_seq is not None:
                        membership.mention_activity_seq = mark.mention_activity_seq

    async def _read_remaining(self) -> dict[Key, dict[int, Row]]:
        """For each target that has lost a mention, enough stored rows to find its newest. They are
        read first: after a write to the table, TiDB no longer stops at a LIMIT."""
        found: dict[Key, dict[int, Row]] = {
            key: {}
            for key, changed in self._rows.items()
            if any(row.withdrawn for row in changed.values())
        }

        async def read(key: Key, by_activity: bool, q: AsyncQuerier) -> None:
            target_id, scope_id = key
            is_channel = target_id == self.mutation.locked[scope_id].workspace_id
            limit = len(self._rows[key]) + (CHANNEL_LOOKBACK if is_channel else 1)
            newest = q.mention_list_newest_added if by_activity else q.mention_list_newest
            for row in await newest(scope_id=scope_id, target_id=target_id, limit=limit):
                found[key][row.seq] = row

        reads = [partial(read, key, by_activity) for key in found for by_activity in (False, True)]
        for some in chunks(reads, READS_PER_TRIP):
            await self.mutation.q.together(*some)
        return found
