"""A member's mentions, newest first.

Their own rows are merged with the workspace's `<@channel>` rows, most of which may be in scopes
that they are not in. So a request reads a fixed number of rows, and its cursor is encrypted.
"""

from functools import partial
from itertools import groupby

from agentteam.batching import chunks, fetch_chunked
from agentteam.im import authz
from agentteam.im.authz.scope_access import ScopeAccess
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.store import Store, mutate
from agentteam.im.extras import extras_of
from agentteam.im.messages import telling
from agentteam.im.messages.history import load_prefix
from agentteam.im.messages.mention_rows import Row
from agentteam.im.messages.stored import need_message, unless_purged
from agentteam.im.paging import SealedCursors
from agentteam.im.views import message_view
from agentteam.wire.requests import MAX_SEQ, PageQuery
from agentteam.wire.responses import Mention, MentionPage

BACKFILL = "mentions"
BACKFILL_PAGE = 500
MESSAGES_PER_LOCK = 8
CHANNEL_SCAN = 200
"""The `<@channel>` rows that one request reads."""
RESULT_BYTES = 120
"""A result's JSON, apart from its message."""

Place = tuple[int, str, int]
_START: Place = (MAX_SEQ, "", 0)


def _place(row: Row) -> Place:
    return row.created_at, row.scope_id, row.seq


class MentionList:
    def __init__(self, store: Store, secret: str) -> None:
        self._store = store
        self._cursors = SealedCursors[Place](f"mentions {secret}", Place)

    async def page(self, member: authz.Member, query: PageQuery) -> MentionPage:
        store = self._store
        before = self._cursors.open(member.id, query.cursor) if query.cursor else _START
        found, end = await self._scan(member, before, query.limit)
        accesses = await store.accesses_of(member.id, {row.scope_id for row in found})
        due = [row for row in found if _is_for(member, accesses.get(row.scope_id), row)]
        listed, unread = await self._once_each(member, due, accesses)
        keys = [(row.scope_id, row.seq) for row in listed[: query.limit]]
        messages = await load_prefix(store.q, keys, extra=RESULT_BYTES)
        if len(messages) < len(listed):
            end = _place(listed[len(messages) - 1])
        results = [
            Mention(m.id, m.scope_id, m.seq, message_view(m), (m.scope_id, m.seq) in unread)
            for m in messages
            if m.body is not None  # An older server withdraws nothing.
        ]
        return MentionPage(results, end and self._cursors.seal(member.id, end))

    async def _scan(
        self, member: authz.Member, before: Place, limit: int
    ) -> tuple[list[Row], Place | None]:
        """Every row down to some place, and that place unless no row lies beyond it."""
        limits = {member.id: limit}
        if authz.is_person(member):
            limits[member.workspace_id] = CHANNEL_SCAN
        found, ends = [], []
        for target_id, most in limits.items():
            page = await self._store.q.mention_list_before(
                target_id=target_id,
                before_at=before[0],
                before_scope_id=before[1],
                before_seq=before[2],
                limit=most + 1,
            )
            found += page[:most]
            ends += [_place(page[most - 1])] if len(page) > most else []
        end = max(ends, default=None)
        found = [row for row in found if end is None or _place(row) >= end]
        return sorted(found, key=_place, reverse=True), end

    async def _once_each(
        self, member: authz.Member, due: list[Row], accesses: dict[str, ScopeAccess]
    ) -> tuple[list[Row], set[tuple[str, int]]]:
        """A message that mentions both the member and the channel is listed at its later mention.
        Also returns the messages with an unread one."""
        other = {member.id: member.workspace_id, member.workspace_id: member.id}
        twins: list[Row] = []
        if keys := [
            (row.scope_id, row.seq, other[row.target_id])
            for row in due
            if accesses[row.scope_id].scope.channel_mentions
        ]:
            twins = await fetch_chunked(lambda some: self._store.q.mention_list(keys=some), keys)
        latest: dict[tuple[str, int], Row] = {}
        unread = set()
        for row in sorted([*due, *twins], key=lambda row: (row.created_at, row.target_id)):
            if not row.withdrawn and _is_for(member, access := accesses[row.scope_id], row):
                latest[row.scope_id, row.seq] = row
                if access.is_mention_unread(row.seq, row.activity_seq):
                    unread.add((row.scope_id, row.seq))
        return [row for row in due if latest[row.scope_id, row.seq] == row], unread


def _is_for(member: authz.Member, access: ScopeAccess | None, row: Row) -> bool:
    """`<@channel>` is for the people who were in the scope then, and have stayed."""
    if access is None or row.seq <= access.scope.floor_seq or not authz.can_see(member, access):
        return False
    if row.target_id == member.id:
        return True
    own = access.membership
    return (
        own is not None
        and access.joined
        and authz.is_person(member)
        and row.author_member_id != member.id
        and (
            row.seq >= own.effective_from_seq or row.activity_seq >= own.effective_from_activity_seq
        )
    )


async def backfill(store: Store, after: str) -> str | None:
    scope_id, _, seq = after.partition(" ")
    page = await store.q.mention_list_candidates(
        after_scope_id=scope_id, after_seq=int(seq or 0), limit=BACKFILL_PAGE
    )
    for scope_id, candidates in groupby([r for r in page if r.may_mention], lambda r: r.scope_id):
        for ids in chunks([row.id for row in candidates], MESSAGES_PER_LOCK):
            await mutate(store, partial(_store_missing, scope_id, ids), scope_id)
    return f"{page[-1].scope_id} {page[-1].seq}" if len(page) == BACKFILL_PAGE else None


async def _store_missing(scope_id: str, message_ids: list[str], mutation: Mutation) -> None:
    mutation.need_lock(scope_id)
    for message_id in message_ids:
        need_message(mutation, scope_id, message_id)
    found = [await unless_purged(mutation, scope_id, key) for key in message_ids]
    # A stream that has not ended as `complete` has no mentions. One that has, has its rows.
    messages = [m for m in found if m and m.body and extras_of(m).state == "complete"]
    for message in messages:
        telling.name_stored(mutation, message, message.body)
    for message in messages:
        await telling.store_missing(mutation, message)
