"""Reactions: a row for each, and their counts on the message."""

import msgspec

from agentteam.errors import Conflict
from agentteam.im import authz
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.store import Store, mutate
from agentteam.im.messages.history import find_message, read_message
from agentteam.im.messages.reaction_spellings import (
    first_spellings,
    has_duplicate_spellings,
    merge_spellings,
)
from agentteam.im.views import reaction_counts
from agentteam.names import reaction_key
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire.models import ReactionCount
from agentteam.wire.responses import Reactions

MAX_DISTINCT_REACTIONS = 100


async def read_reactions(
    store: Store, member: authz.Member, scope_id: str, message_id: str
) -> Reactions:
    message = await read_message(store, member, scope_id, message_id)
    own = await _own_reactions(store.q, message, member.id)
    return Reactions(reaction_counts(message), message.reaction_revision, own)


async def set_reaction(
    store: Store, member: authz.Member, scope_id: str, message_id: str, reaction: str, *, on: bool
) -> Reactions:
    async def react(mutation: Mutation) -> Reactions | None:
        authz.require_writable(member, await mutation.lock_visible(member, scope_id))
        message = await find_message(mutation.q, scope_id, message_id)
        if on and message.body is None:
            raise Conflict("the message is deleted", "message_deleted")
        counts = reaction_counts(message)
        if has_duplicate_spellings(counts):
            await merge_spellings(mutation, message)
            return None
        spelled = first_spellings(counts).get(reaction_key(reaction), reaction)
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
    remaining = [ReactionCount(name, count) for name, count in counts.items() if count]
    message.reactions = msgspec.json.encode(remaining).decode() if remaining else None
    message.reaction_revision += 1
    await mutation.save_message(message)
    activity = mutation.append_activity(
        mutation.locked[message.scope_id],
        "reacted" if on else "unreacted",
        member_id,
        message_seq=message.seq,
        revision=message.reaction_revision,
        reaction=reaction,
    )
    is_own = member_id == message.author_member_id
    if on:
        notified = "" if is_own else message.author_member_id
        row = rows.ScopeMessageReaction(
            message.scope_id, message.seq, member_id, reaction, notified, activity.seq
        )
        await mutation.q.reaction_insert([row])
        if not is_own:
            await _note_newest(mutation, message, activity.seq)
    else:
        if not is_own:
            taken_back = (message.seq, member_id, reaction)
            left = [
                row.activity_seq
                for row in await _newest_to_author(mutation.q, message, 2)
                if (row.message_seq, row.member_id, row.reaction) != taken_back
            ]
            await _note_newest(mutation, message, max(left, default=0))
        await mutation.q.reaction_delete(
            scope_id=message.scope_id,
            message_seq=message.seq,
            member_id=member_id,
            reaction=reaction,
        )


async def _newest_to_author(
    q: AsyncQuerier, message: rows.ScopeMessage, count: int
) -> list[rows.ScopeMessageReaction]:
    """Call it before writing any reaction: after that, TiDB no longer stops at the LIMIT."""
    return await q.reaction_list_newest_to(
        scope_id=message.scope_id, notify_member_id=message.author_member_id, limit=count
    )


async def _note_newest(mutation: Mutation, message: rows.ScopeMessage, activity_seq: int) -> None:
    """Keep on the author's membership what their red dot needs."""
    key = (message.author_member_id, message.scope_id)
    access = (await mutation.lock_memberships([key]))[key]
    if access.membership is not None:
        access.membership.latest_reaction_seq = activity_seq
        mutation.save_membership(access)
