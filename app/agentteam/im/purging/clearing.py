"""Deleting the rows under a floor, a page in each transaction. No write adds any there."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from agentteam.ids import thread_id_of
from agentteam.im.authz.mention_marks import is_unread
from agentteam.im.commit.mutation import Aspect, Mutation
from agentteam.im.commit.summaries import UnusedSummaries
from agentteam.im.extras import Extras, decode_extras
from agentteam.im.floors import blank, floor_of
from agentteam.im.messages import attachments, drafts
from agentteam.im.messages.mention_rows import PendingMentions
from agentteam.im.messages.stored import MESSAGES, need_message, stored_root
from agentteam.im.purging.raising import NOBODY
from agentteam.storage import AsyncQuerier, rows

PAGE = 200
ACTIVITY_PAGE = 1_000


async def _lock(mutation: Mutation, scope: rows.Scope) -> rows.Scope | None:
    await mutation.lock([key for key in (scope.parent_scope_id, scope.id) if key])
    return mutation.locked.get(scope.id)


async def clear_mentions(scope: rows.Scope, mutation: Mutation) -> bool:
    """Returns whether more may be left. A mention that a recent edit added may still be unread,
    and is first withdrawn."""
    if (locked := await _lock(mutation, scope)) is None:
        return False
    q, through = mutation.q, locked.floor_seq
    page = await q.purge_list_mentions(scope_id=scope.id, through=through, limit=PAGE)
    recent = [r for r in page if r.activity_seq > locked.floor_activity_seq and not r.withdrawn]
    if recent:
        await _withdraw(mutation, locked, [replace(row, withdrawn=True) for row in recent])
        return True
    return (
        bool(page)
        and await q.purge_mentions(scope_id=scope.id, through=through, limit=PAGE) == PAGE
    )


async def _withdraw(
    mutation: Mutation, scope: rows.Scope, withdrawn: Sequence[rows.MessageMention]
) -> None:
    pending, everyone = PendingMentions.of(mutation), scope.workspace_id
    keys = {(row.target_id, scope.id) for row in withdrawn if row.target_id != everyone}
    accesses = await mutation.lock_memberships(keys)
    for row in withdrawn:
        access = accesses.get((row.target_id, scope.id))
        if access is None:
            pending.save(row)
        elif access.joined and (own := access.membership) and is_unread(own, 0, row.activity_seq):
            mutation.save_membership(access, "read")
            pending.save(row, own)
        else:
            pending.save_unmarked(row)
    if any(row.target_id == everyone for row in withdrawn):
        mutation.revise_scope(scope, NOBODY, access_changed=False)


async def clear_reactions(scope: rows.Scope, mutation: Mutation) -> bool:
    """Returns whether more may be left. Whoever loses an unread one gets `read_state.changed`."""
    if (locked := await _lock(mutation, scope)) is None:
        return False
    q, through = mutation.q, locked.floor_seq
    page = await q.purge_list_reactions(scope_id=scope.id, through=through, limit=PAGE)
    lost: dict[str, set[int]] = defaultdict(set)
    for row in page:
        if row.notify_member_id and row.activity_seq > locked.floor_activity_seq:
            lost[row.notify_member_id].add(row.activity_seq)
    accesses = await mutation.lock_memberships([(member_id, scope.id) for member_id in lost])
    for (member_id, _), access in accesses.items():
        if (own := access.membership) and own.latest_reaction_seq in lost[member_id]:
            newest = await q.reaction_list_newest_to(
                scope_id=scope.id, notify_member_id=member_id, limit=len(lost[member_id]) + 1
            )
            was_unread = access.joined and own.latest_reaction_seq > own.last_read_activity_seq
            left = {row.activity_seq for row in newest} - lost[member_id]
            own.latest_reaction_seq = max(left, default=0)
            announced: tuple[Aspect, ...] = ("read",) if was_unread else ()
            mutation.save_membership(access, *announced)
    return (
        bool(page)
        and await q.purge_reactions(scope_id=scope.id, through=through, limit=PAGE) == PAGE
    )


async def clear_activities(scope: rows.Scope, q: AsyncQuerier) -> bool:
    """Returns whether more may be left."""
    through = floor_of(scope).pos
    return (
        await q.purge_activities(scope_id=scope.id, through=through, limit=ACTIVITY_PAGE)
        == ACTIVITY_PAGE
    )


class OldPage(NamedTuple):
    messages: list[rows.PurgeListMessagesRow]
    summaries: list[rows.MessageSummary]
    thread_ids: dict[int, str]
    """By the `seq` of their roots."""


async def read_page(q: AsyncQuerier, scope_id: str, after: int, through: int) -> OldPage:
    """A long message's badge may be in its summary alone."""
    page = await q.purge_list_messages(scope_id=scope_id, after=after, through=through, limit=PAGE)
    summaries = await q.summary_list(places=[(scope_id, row.seq) for row in page])
    roots = {row.seq for row in summaries if row.last_reply_at is not None}
    roots |= {row.seq for row in page if row.last_reply_at is not None}
    thread_ids = {row.seq: thread_id_of(scope_id, row.id) for row in page if row.seq in roots}
    return OldPage(page, summaries, thread_ids)


async def clear_messages(scope: rows.Scope, after: int, through: int, mutation: Mutation) -> bool:
    """At most a page of them, with their summaries, drafts and files. The root of a thread that
    has not ended stays, as a deleted message. Returns whether it has taken anything away."""
    if await _lock(mutation, scope) is None:
        return False
    q = mutation.q
    page, summaries, thread_ids = await read_page(q, scope.id, after, through)
    threads = await q.scope_list(ids=list(thread_ids.values()))
    going_on = {thread.id for thread in threads if not thread.archived}
    kept = [row for row in page if thread_ids.get(row.seq) in going_on]
    extras = {row.id: decode_extras(row.extras) for row in page if row.extras}
    await _drop_attached(mutation, scope, extras)
    unblanked = [
        r.id for r in kept if not r.is_deleted or r.client_message_id or r.first_body_digest
    ]
    await _blank_roots(mutation, scope.id, unblanked)
    lost_replies = sum(not row.is_deleted for row in page)
    if lost_replies and scope.parent_scope_id and scope.parent_message_id:
        await _count_off(mutation, scope.parent_scope_id, scope.parent_message_id, lost_replies)
    mutation.pending(UnusedSummaries).places.update((scope.id, row.seq) for row in summaries)
    gone = {row.seq for row in page} - {row.seq for row in kept}
    await q.later.purge_messages(scope_id=scope.id, seqs=sorted(gone))
    return bool(gone or unblanked)


async def _drop_attached(mutation: Mutation, scope: rows.Scope, extras: dict[str, Extras]) -> None:
    file_ids = [file.file_id for each in extras.values() for file in each.files]
    await attachments.drop_files(mutation, scope.workspace_id, file_ids)
    for message_id, each in extras.items():
        key = (scope.id, message_id)
        if each.state == "streaming" and (draft := await mutation.get(drafts.DRAFTS, key)):
            await drafts.discard_draft(mutation, draft)


async def _blank_roots(mutation: Mutation, scope_id: str, message_ids: list[str]) -> None:
    for message_id in message_ids:
        need_message(mutation, scope_id, message_id)
    for message_id in message_ids:
        root = await stored_root(mutation, scope_id, message_id)
        root.client_message_id = None  # Its author's client chose it, and it may be text.
        mutation.save_message(blank(root), body_changed=True)


async def _count_off(mutation: Mutation, parent_id: str, root_id: str, replies: int) -> None:
    """Nothing is logged: the root is under its floor, and so has no events."""
    if await mutation.get(MESSAGES, (parent_id, root_id)):
        root = await stored_root(mutation, parent_id, root_id)
        root.reply_count -= replies
        root.revision += 1
        mutation.save_message(root)
