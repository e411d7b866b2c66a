"""Reactions: a row for each, and their counts on the message.

One reaction can be typed in several ways, as ❤ with and without U+FE0F. A message keeps the
spelling that it got first. Rows from before that rule may hold several, which are merged here.
"""

from collections import Counter
from functools import partial

import msgspec
from msgspec.structs import replace

from agentteam.batching import fetch_chunked
from agentteam.errors import Conflict
from agentteam.im import authz
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.row_set import RowSet
from agentteam.im.commit.store import Store, mutate
from agentteam.im.commit.write import MESSAGE_WEIGHT, NextBatch, Write
from agentteam.im.messages.history import read_message
from agentteam.im.messages.reaction_rows import (
    MAX_DISTINCT_REACTIONS,
    OWN,
    SECOND_NEWEST,
    PendingReactions,
    read_own,
)
from agentteam.im.messages.stored import (
    need_message,
    require_undeleted,
    stored_message,
    unless_purged,
)
from agentteam.im.views import decode_reactions, reaction_counts
from agentteam.names import reaction_key
from agentteam.storage import rows
from agentteam.wire.models import ReactionCount
from agentteam.wire.responses import Reactions

BACKFILL = "reaction_spellings"
PAGE = 500


class _HasDuplicateSpellings(Exception):
    """Merge them, and try again."""


async def read_reactions(
    store: Store, member: authz.Member, scope_id: str, message_id: str
) -> Reactions:
    message = await read_message(store, member, scope_id, message_id)
    giver = (scope_id, message.seq, member.id)
    own = (await read_own(store.q, [giver]))[giver] if message.reactions else {}
    return Reactions(reaction_counts(message), message.reaction_revision, sorted(own))


async def set_reaction(
    store: Store, member: authz.Member, scope_id: str, message_id: str, reaction: str, *, on: bool
) -> Reactions:
    while True:
        try:
            return await store.commit(SetReaction(scope_id, member, message_id, reaction, on))
        except _HasDuplicateSpellings:
            await mutate(store, partial(_merge_spellings, scope_id, message_id), scope_id)


class SetReaction(Write[Reactions]):
    """Locks the scope, and the membership of the message's author, which records the newest
    reaction to them for `has_unread`. The scope's members get `reaction.changed`."""

    member: authz.Member
    message_id: str
    reaction: str
    on: bool

    def weight(self) -> int:
        return MESSAGE_WEIGHT

    def name_rows(self, named: RowSet) -> None:
        named.need_visible(self.member, self.scope_id)
        message = need_message(named, self.scope_id, self.message_id)
        if message is None:
            return
        if message.reactions:
            named.need(OWN, (self.scope_id, message.seq, self.member.id))
        if message.author_member_id != self.member.id:
            named.need_membership(message.author_member_id, self.scope_id)
            if message.reactions and not self.on:
                named.need(SECOND_NEWEST, (self.scope_id, message.author_member_id))

    async def decide(self, mutation: Mutation) -> Reactions:
        member = self.member
        authz.require_writable(member, await mutation.lock_visible(member, self.scope_id))
        message = await stored_message(mutation, self.scope_id, self.message_id)
        if self.on:
            require_undeleted(message)
        counts = reaction_counts(message)
        spellings = _first_spellings(counts)
        if len(spellings) < len(counts):
            raise _HasDuplicateSpellings
        spelled = spellings.get(reaction_key(self.reaction), self.reaction)
        giver = (self.scope_id, message.seq, member.id)
        own = (await mutation.get(OWN, giver) if counts else None) or {}
        if (spelled in own) != self.on:
            totals = {entry.reaction: entry.count for entry in counts}
            totals[spelled] = totals.get(spelled, 0) + (1 if self.on else -1)
            if self.on:
                own[spelled] = await self._add(mutation, message, totals, spelled)
            else:
                await take_back(mutation, message, totals, member.id, spelled, own[spelled])
                del own[spelled]
            mutation.put(OWN, giver, own)
        return Reactions(reaction_counts(message), message.reaction_revision, sorted(own))

    async def _add(
        self, mutation: Mutation, message: rows.ScopeMessage, totals: dict[str, int], reaction: str
    ) -> int:
        if len(totals) > MAX_DISTINCT_REACTIONS:
            raise Conflict(
                f"a message takes at most {MAX_DISTINCT_REACTIONS} different reactions",
                "too_many_reactions",
            )
        row = _give(mutation, message, totals, self.member.id, reaction)
        if row.notify_member_id:
            await _note_newest(mutation, message, row.activity_seq)
        return row.activity_seq


async def take_back(
    mutation: Mutation,
    message: rows.ScopeMessage,
    totals: dict[str, int],
    member_id: str,
    reaction: str,
    given_at: int,
) -> None:
    """`totals` are the counts without it, and `given_at` is its activity `seq`."""
    pending, author_id = mutation.pending(PendingReactions), message.author_member_id
    if author_id != member_id:
        author = (await mutation.lock_membership(author_id, message.scope_id)).membership
        if author is not None and author.latest_reaction_seq == given_at:
            if (receiver := (message.scope_id, author_id)) in pending.receivers:
                raise NextBatch
            remaining = await mutation.get(SECOND_NEWEST, receiver)
            await _note_newest(mutation, message, remaining or 0)
    _save_counts(mutation, message, totals, member_id, reaction, on=False)
    pending.remove(message, member_id, reaction)


def _give(
    mutation: Mutation,
    message: rows.ScopeMessage,
    totals: dict[str, int],
    member_id: str,
    reaction: str,
) -> rows.ScopeMessageReaction:
    seq = _save_counts(mutation, message, totals, member_id, reaction, on=True).seq
    notified = "" if member_id == message.author_member_id else message.author_member_id
    row = rows.ScopeMessageReaction(
        message.scope_id, message.seq, member_id, reaction, notified, seq
    )
    mutation.pending(PendingReactions).add(row)
    return row


def add_before_joining(
    mutation: Mutation, message: rows.ScopeMessage, givers: dict[str, list[str]]
) -> None:
    """A new message's reactions, in a scope that nobody has joined yet: none can be unread."""
    totals: dict[str, int] = {}
    for reaction, member_ids in givers.items():
        for count, member_id in enumerate(member_ids, 1):
            totals[reaction] = count
            _give(mutation, message, totals, member_id, reaction)


async def clear_reactions(mutation: Mutation, message: rows.ScopeMessage) -> None:
    """For a message that is being deleted and saved, in a scope with no pending change."""
    if message.reactions is None:
        return
    total = sum(entry.count for entry in reaction_counts(message))
    newest = await mutation.q.reaction_list_newest_to(
        scope_id=message.scope_id, notify_member_id=message.author_member_id, limit=total + 1
    )
    left = [row.activity_seq for row in newest if row.message_seq != message.seq]
    await _note_newest(mutation, message, max(left, default=0))
    mutation.pending(PendingReactions).clear(message, total)
    message.reactions = None
    message.reaction_revision += 1


async def _note_newest(mutation: Mutation, message: rows.ScopeMessage, activity_seq: int) -> None:
    access = await mutation.lock_membership(message.author_member_id, message.scope_id)
    if access.membership is not None:
        access.membership.latest_reaction_seq = activity_seq
        mutation.save_membership(access)


def _save_counts(
    mutation: Mutation,
    message: rows.ScopeMessage,
    counts: dict[str, int],
    member_id: str,
    reaction: str,
    *,
    on: bool,
) -> rows.ScopeActivityEvent:
    """Save a message's new counts, and log the change that led to them."""
    remaining = [ReactionCount(name, count) for name, count in counts.items() if count]
    message.reactions = msgspec.json.encode(remaining).decode() if remaining else None
    message.reaction_revision += 1
    mutation.save_message(message)
    return mutation.append_activity(
        mutation.locked[message.scope_id],
        "reacted" if on else "unreacted",
        member_id,
        message_seq=message.seq,
        revision=message.reaction_revision,
        reaction=reaction,
    )


def _first_spellings(counts: list[ReactionCount]) -> dict[str, str]:
    """By key."""
    return {reaction_key(entry.reaction): entry.reaction for entry in reversed(counts)}


def _has_duplicate_spellings(counts: list[ReactionCount]) -> bool:
    return len(_first_spellings(counts)) < len(counts)


async def _merge_spellings(scope_id: str, message_id: str, mutation: Mutation) -> None:
    """Whoever used both spellings counts once."""
    await mutation.lock([scope_id])
    if (message := await unless_purged(mutation, scope_id, message_id)) is None:
        return
    counts = reaction_counts(message)
    if not _has_duplicate_spellings(counts):
        return
    q, spellings = mutation.q, _first_spellings(counts)
    kept = {entry.reaction: spellings[reaction_key(entry.reaction)] for entry in counts}
    found = await q.reaction_list_of_message(
        scope_id=message.scope_id, message_seq=message.seq, limit=sum(e.count for e in counts)
    )
    # Keep the later of a member's two rows: the author's unread state may depend on it.
    found.sort(key=lambda row: row.activity_seq)
    merged = {(row.member_id, kept[row.reaction]): row for row in found}
    await q.reaction_delete_of_message(
        scope_id=message.scope_id, message_seq=message.seq, limit=len(found)
    )
    await q.reaction_insert(
        [replace(row, reaction=reaction) for (_, reaction), row in merged.items()]
    )
    totals = Counter(reaction for _, reaction in merged)
    dropped = next(row for row in found if kept[row.reaction] != row.reaction)
    remaining = {entry.reaction: totals[entry.reaction] for entry in counts}
    _save_counts(mutation, message, remaining, dropped.member_id, dropped.reaction, on=False)


async def backfill_spellings(store: Store, after: str) -> str | None:
    scope_id, _, seq = after.partition(" ")
    page = await store.q.reaction_list_messages(
        after_scope_id=scope_id, after_seq=int(seq or 0), limit=PAGE
    )
    keys = {(row.scope_id, row.message_seq) for row in page}
    for message in await fetch_chunked(
        lambda some: store.q.message_list_reactions(keys=some), keys
    ):
        if _has_duplicate_spellings(decode_reactions(message.reactions or "[]")):
            merge = partial(_merge_spellings, message.scope_id, message.id)
            await mutate(store, merge, message.scope_id)
    return f"{page[-1].scope_id} {page[-1].message_seq}" if len(page) == PAGE else None
