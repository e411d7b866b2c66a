"""Who is told of a message: its mentions are stored, and its wakes are handed to the agents' hook.

A mention counts for a member of the scope other than the author, and once for each message. One
that an edit takes away is withdrawn; if another edit brings it back, it wakes nobody again.
"""

from collections.abc import Collection

from msgspec.structs import replace

from agentteam.ids import thread_id_of
from agentteam.im.authz.mention_marks import is_unread
from agentteam.im.commit.mutation import Mutation, Wake
from agentteam.im.commit.row_set import RowSet
from agentteam.im.extras import encode_extras, extras_of
from agentteam.im.messages.history import find_message
from agentteam.im.messages.mention_rows import MENTIONS, PendingMentions, Row
from agentteam.im.scopes.roster import change_roster
from agentteam.mentions import CHANNEL, NOBODY
from agentteam.storage import AsyncQuerier, rows


def members_in(found: RowSet, body: str | None) -> frozenset[str]:
    return found.mentions(body) - {CHANNEL}


def name_mentioned(named: RowSet, scope_id: str, body: str) -> None:
    for member_id in members_in(named, body):
        named.need_access(member_id, scope_id, cached=True)


async def outsiders(found: RowSet, scope_id: str, body: str | None) -> list[str]:
    """Those whom a body mentions in vain. For a thread, its parent's members are inside."""
    keys = [(member_id, scope_id) for member_id in sorted(members_in(found, body))]
    accesses = await found.accesses(keys, cached=True)
    return [key[0] for key, access in accesses.items() if not (access.parent or access).joined]


async def tell_of_new(
    mutation: Mutation, message: rows.ScopeMessage, answered: Collection[str] = ()
) -> list[str]:
    """For a message that this transaction has appended. Returns its outsiders."""
    absent = await outsiders(mutation, message.scope_id, message.body)
    told = mutation.mentions(message.body) - {message.author_member_id, *absent}
    for name in told:
        row = _new_row(message, name, 0, message.created_at)
        PendingMentions.of(mutation).save(row)
        mutation.changes[row.scope_id].new_mentions.append(row)
    _show(message, told)
    mutation.wakes.append(Wake(message, message.created_at, told, answered))
    return absent


async def tell_of_finished(
    mutation: Mutation, message: rows.ScopeMessage, entry: rows.ScopeActivityEvent
) -> None:
    """A streamed message has ended as `complete`, and now counts as if it had just been sent.

    Call it once the message has its body and its extras, and `entry` has logged that."""
    at, scope = time_of(message, entry.created_at), mutation.locked[message.scope_id]
    told = await _recount(mutation, message, frozenset(extras_of(message).mentions), entry.seq, at)
    mutation.wakes.append(Wake(message, at, told, await answered_by(mutation.q, scope, message)))


async def answered_by(q: AsyncQuerier, scope: rows.Scope, reply: rows.ScopeMessage) -> list[str]:
    """The authors of a stored reply's root and of the reply before it. None outside a thread."""
    if not (scope.parent_scope_id and scope.parent_message_id):
        return []
    root = await find_message(q, scope.parent_scope_id, scope.parent_message_id)
    before = await q.message_list_links(
        scope_id=scope.id, after=max(0, reply.prior_seq - 1), through=reply.prior_seq
    )
    return [root.author_member_id, *[link.author_member_id for link in before]]


async def tell_of_edit(
    mutation: Mutation, message: rows.ScopeMessage, before: str, entry: rows.ScopeActivityEvent
) -> None:
    """The body has been replaced or deleted. `before` is the one whose mentions counted."""
    at = time_of(message, entry.created_at)
    if told := await _recount(mutation, message, mutation.mentions(before), entry.seq, at):
        mutation.wakes.append(Wake(message, at, told, cause="edit"))


def wake_author(mutation: Mutation, message: rows.ScopeMessage) -> None:
    """One of the message's actions has been decided. Nothing happens unless an agent wrote it."""
    at = time_of(message, mutation.now)
    mutation.wakes.append(Wake(message, at, {message.author_member_id}, cause="action"))


def time_of(message: rows.ScopeMessage, changed_at: int) -> int:
    """It is part of a delivery's id, which must not be that of the send."""
    return max(changed_at, message.created_at + 1)


def name_stored(named: RowSet, message: rows.ScopeMessage, body: str | None) -> None:
    """Names what giving a message this body will read."""
    for name in named.mentions(message.body) | named.mentions(body):
        named.need(MENTIONS, (message.scope_id, message.seq, _target_id(message, name)))
    if body:
        name_mentioned(named, message.scope_id, body)


async def _recount(
    mutation: Mutation, message: rows.ScopeMessage, old: frozenset[str], activity_seq: int, at: int
) -> frozenset[str]:
    """Brings a stored message's rows in line with its body. Returns those who are newly told."""
    new = mutation.mentions(message.body)
    if not (names := (old | new) - {message.author_member_id}):
        return NOBODY
    keys = {name: (message.scope_id, message.seq, _target_id(message, name)) for name in names}
    for key in keys.values():
        mutation.need(MENTIONS, key)
    absent = await outsiders(mutation, message.scope_id, message.body)
    stored = {name: row for name, key in keys.items() if (row := await mutation.get(MENTIONS, key))}
    told = names - old - stored.keys() - set(absent)
    if await _follow(mutation, message, set(told) - {CHANNEL}):
        # Joining marks all that came before it read, so the mention needs a later entry.
        scope = mutation.locked[message.scope_id]
        mutation.revise_scope(scope, message.author_member_id, access_changed=False)
        activity_seq = scope.latest_activity_seq
    changed = {name: _new_row(message, name, activity_seq, at) for name in told}
    mutation.changes[message.scope_id].new_mentions += changed.values()
    for name, row in stored.items():
        if row.withdrawn == (name in new):
            changed[name] = replace(row, withdrawn=not row.withdrawn)
    await _save_rows(mutation, message, changed)
    if message.body is not None:
        _show(message, new & {*told, *stored})
    return frozenset(told)


async def _follow(mutation: Mutation, message: rows.ScopeMessage, member_ids: set[str]) -> bool:
    """They follow the thread that the message is in, or is the root of. Returns whether anyone has
    joined the message's own scope."""
    scope = thread = mutation.locked[message.scope_id]
    if not member_ids or (scope.type != "thread" and message.last_reply_at is None):
        return False
    if scope.type != "thread":
        await mutation.lock([thread_id := thread_id_of(scope.id, message.id)])
        thread = mutation.locked[thread_id]
    before = scope.roster_pos
    await change_roster(mutation, thread, message.author_member_id, add=member_ids)
    return scope.roster_pos != before


async def _save_rows(
    mutation: Mutation, message: rows.ScopeMessage, changed: dict[str, Row]
) -> None:
    """Saves rows of a stored message, by the name in its body. No client can tell from the message
    what they change, so those concerned get their read state again, or everyone gets the scope."""
    scope, pending = mutation.locked[message.scope_id], PendingMentions.of(mutation)
    keys = [(name, scope.id) for name in changed if name != CHANNEL]
    for (member_id, _), access in (await mutation.lock_memberships(keys)).items():
        row, membership = changed[member_id], access.membership
        if membership and access.joined and is_unread(membership, row.seq, row.activity_seq):
            mutation.save_membership(access, "read")
            pending.save(row, membership)
        else:  # Read positions only rise, so this mention can never be unread again.
            pending.save_unmarked(row)
    if CHANNEL in changed:
        pending.save(changed[CHANNEL])
        mutation.revise_scope(scope, message.author_member_id, access_changed=False)


def _target_id(message: rows.ScopeMessage, name: str) -> str:
    return message.workspace_id if name == CHANNEL else name


def _new_row(message: rows.ScopeMessage, name: str, activity_seq: int, at: int) -> Row:
    target_id, author_id = _target_id(message, name), message.author_member_id
    return Row(
        message.scope_id, message.seq, target_id, author_id, activity_seq, at, withdrawn=False
    )


async def store_missing(mutation: Mutation, message: rows.ScopeMessage) -> None:
    """For a message that an older server wrote: stores its mentions, and tells nobody."""
    scope_id, pending = message.scope_id, PendingMentions.of(mutation)
    absent = await outsiders(mutation, scope_id, message.body)
    keys = [
        (member_id, scope_id)
        for member_id in members_in(mutation, message.body) - {message.author_member_id, *absent}
        if not await mutation.get(MENTIONS, (scope_id, message.seq, member_id))
    ]
    for (member_id, _), access in (await mutation.lock_memberships(keys)).items():
        membership, parent = access.membership, access.parent
        # Whoever has joined since was named in vain, which leaves no row on a newer server either.
        if membership is None or membership.effective_from_seq > message.seq:
            continue
        if parent is not None and parent.epoch != membership.parent_epoch:
            continue
        row = _new_row(message, member_id, 0, message.created_at)
        if is_unread(membership, row.seq, 0):
            pending.save(row, membership)
        else:
            pending.save_unmarked(row)


def store_as_read(mutation: Mutation, message: rows.ScopeMessage, names: Collection[str]) -> None:
    """For a new message of a scope that nobody has joined yet. It leaves no mark, and no wake."""
    told = set(names) - {message.author_member_id}
    for name in told:
        PendingMentions.of(mutation).save_unmarked(_new_row(message, name, 0, message.created_at))
    _show(message, told)


def _show(message: rows.ScopeMessage, told: Collection[str]) -> None:
    if told or message.extras:
        message.extras = encode_extras(replace(extras_of(message), mentions=tuple(sorted(told))))
