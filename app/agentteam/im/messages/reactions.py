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
from agentteam.im.commit.store import Store, mutate
from agentteam.im.messages.history import find_message, read_message
from agentteam.im.views import decode_reactions, reaction_counts
from agentteam.names import reaction_key
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire.models import ReactionCount
from agentteam.wire.responses import Reactions

MAX_DISTINCT_REACTIONS = 100
BACKFILL = "reaction_spellings"
PAGE = 500


async def read_reactions(
    store: Store, member: authz.Member, scope_id: str, message_id: str
) -> Reactions:
    message = await read_message(store, member, scope_id, message_id)
    own = await _own_reactions(store.q, message, member.id)
    return Reactions(reaction_counts(message), message.reaction_revision, own)


async def set_reaction(
    store: Store, member: authz.Member, scope_id: str, message_id: str, reaction: str, *, on: bool
) -> Reactions:
    """Locks the scope, then the author's membership. Its members get `reaction.changed`."""

    async def react(mutation: Mutation) -> Reactions | None:
        authz.require_writable(member, await mutation.lock_visible(member, scope_id))
        message = await find_message(mutation.q, scope_id, message_id)
        if on and message.body is None:
            raise Conflict("the message is deleted", "message_deleted")
        counts = reaction_counts(message)
        if _has_duplicate_spellings(counts):
            await _merge_spellings(mutation, message)
            return None
        spelled = _first_spellings(counts).get(reaction_key(reaction), reaction)
        own = await _own_reactions(mutation.q, message, member.id)
        if (spelled in own) != on:
            await _toggle(mutation, message, member.id, spelled, on=on)
            own = sorted(set(own) ^ {spelled})
        return Reactions(reaction_counts(message), message.reaction_revision, own)

    while (reactions := await mutate(store, react)) is None:
        pass
    return reactions


async def clear_reactions(mutation: Mutation, message: rows.ScopeMessage) -> None:
    """For a message that is being deleted. The caller saves it."""
    if message.reactions is None:
        return
    total = sum(entry.count for entry in reaction_counts(message))
    newest = await _newest_to_author(mutation.q, message, total + 1)
    left = [row.activity_seq for row in newest if row.message_seq != message.seq]
    await _note_newest(mutation, message, max(left, default=0))
    await mutation.q.reaction_delete_of_message(
        scope_id=message.scope_id, message_seq=message.seq, limit=total
    )
    message.reactions = None
    message.reaction_revision += 1


async def _own_reactions(q: AsyncQuerier, message: rows.ScopeMessage, member_id: str) -> list[str]:
    if message.reactions is None:
        return []
    return await q.reaction_list_own(
        scope_id=message.scope_id,
        message_seq=message.seq,
        member_id=member_id,
        limit=MAX_DISTINCT_REACTIONS,
    )


async def _toggle(
    mutation: Mutation, message: rows.ScopeMessage, member_id: str, reaction: str, *, on: bool
) -> None:
    counts = {entry.reaction: entry.count for entry in reaction_counts(message)}
    counts[reaction] = counts.get(reaction, 0) + (1 if on else -1)
    if len(counts) > MAX_DISTINCT_REACTIONS:
        raise Conflict(
            f"a message takes at most {MAX_DISTINCT_REACTIONS} different reactions",
            "too_many_reactions",
        )
    activity = await _save_counts(mutation, message, counts, member_id, reaction, on=on)
    author_id, key = message.author_member_id, (message.seq, member_id, reaction)
    notified = "" if member_id == author_id else author_id
    if on:
        row = rows.ScopeMessageReaction(message.scope_id, *key, notified, activity.seq)
        await mutation.q.reaction_insert([row])
        if notified:
            await _note_newest(mutation, message, activity.seq)
        return
    if notified:
        newest = await _newest_to_author(mutation.q, message, 2)
        left = [r.activity_seq for r in newest if (r.message_seq, r.member_id, r.reaction) != key]
        await _note_newest(mutation, message, max(left, default=0))
    await mutation.q.reaction_delete(
        scope_id=message.scope_id, message_seq=message.seq, member_id=member_id, reaction=reaction
    )


async def _newest_to_author(
    q: AsyncQuerier, message: rows.ScopeMessage, count: int
) -> list[rows.ScopeMessageReaction]:
    """Call it before writing any reaction: after that, TiDB no longer stops at the LIMIT."""
    return await q.reaction_list_newest_to(
        scope_id=message.scope_id, notify_member_id=message.author_member_id, limit=count
    )


async def _note_newest(mutation: Mutation, message: rows.ScopeMessage, activity_seq: int) -> None:
    """Record the newest reaction on the author's membership, where `has_unread` looks."""
    access = await mutation.lock_membership(message.author_member_id, message.scope_id)
    if access.membership is not None:
        access.membership.latest_reaction_seq = activity_seq
        mutation.save_membership(access)


async def _save_counts(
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
    await mutation.q.later.message_save(message)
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


async def _merge_spellings(mutation: Mutation, message: rows.ScopeMessage) -> None:
    """For a message of a locked scope. Whoever used both spellings counts once."""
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
    await _save_counts(mutation, message, remaining, dropped.member_id, dropped.reaction, on=False)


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
            await mutate(store, partial(_merge, message.scope_id, message.id))
    return f"{page[-1].scope_id} {page[-1].message_seq}" if len(page) == PAGE else None


async def _merge(scope_id: str, message_id: str, mutation: Mutation) -> None:
    await mutation.lock([scope_id])
    await _merge_spellings(mutation, await find_message(mutation.q, scope_id, message_id))
