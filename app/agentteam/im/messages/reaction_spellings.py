"""One reaction can be typed in several ways, as ❤ with and without U+FE0F. A message keeps the
spelling that it got first. Rows from before that rule may hold several, which are merged here."""

from collections import Counter
from functools import partial

import msgspec
from msgspec.structs import replace

from agentteam.batching import fetch_chunked
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.store import Store, mutate
from agentteam.im.messages.history import find_message
from agentteam.im.views import decode_reactions, reaction_counts
from agentteam.names import reaction_key
from agentteam.storage import rows
from agentteam.wire.models import ReactionCount

BACKFILL = "reaction_spellings"
PAGE = 500


def first_spellings(counts: list[ReactionCount]) -> dict[str, str]:
    """By key."""
    return {reaction_key(entry.reaction): entry.reaction for entry in reversed(counts)}


def has_duplicate_spellings(counts: list[ReactionCount]) -> bool:
    return len(first_spellings(counts)) < len(counts)


async def merge_spellings(mutation: Mutation, message: rows.ScopeMessage) -> None:
    """For a message of a locked scope. Whoever used both spellings counts once."""
    counts = reaction_counts(message)
    if not has_duplicate_spellings(counts):
        return
    q, spellings = mutation.q, first_spellings(counts)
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
    await save_counts(mutation, message, remaining, dropped.member_id, dropped.reaction, on=False)


async def save_counts(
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


async def backfill_spellings(store: Store, after: str) -> str | None:
    scope_id, _, seq = after.partition(" ")
    page = await store.q.reaction_list_messages(
        after_scope_id=scope_id, after_seq=int(seq or 0), limit=PAGE
    )
    keys = {(row.scope_id, row.message_seq) for row in page}
    for message in await fetch_chunked(
        lambda some: store.q.message_list_reactions(keys=some), keys
    ):
        if has_duplicate_spellings(decode_reactions(message.reactions or "[]")):
            await mutate(store, partial(_merge, message.scope_id, message.id))
    return f"{page[-1].scope_id} {page[-1].message_seq}" if len(page) == PAGE else None


async def _merge(scope_id: str, message_id: str, mutation: Mutation) -> None:
    await mutation.lock([scope_id])
    await merge_spellings(mutation, await find_message(mutation.q, scope_id, message_id))
