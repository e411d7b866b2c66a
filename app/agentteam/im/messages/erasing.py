"""Taking away what an erased member wrote. These writes check no access, so they also reach
archived scopes and those that the member has left."""

from collections.abc import Iterable
from functools import partial
from itertools import groupby

from agentteam.batching import chunks
from agentteam.im import authz
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.row_set import RowSet
from agentteam.im.commit.store import Store, mutate
from agentteam.im.commit.summaries import Place, with_summaries
from agentteam.im.commit.write import MESSAGE_WEIGHT, Write
from agentteam.im.messages import newest_undeleted
from agentteam.im.messages.editing import Delete, take_down
from agentteam.im.messages.reaction_rows import OWN
from agentteam.im.messages.reactions import SetReaction, take_back
from agentteam.im.messages.stored import unless_purged
from agentteam.im.views import reaction_counts
from agentteam.storage import rows

MENTION_PAGE = 500


async def _lock_message(
    mutation: Mutation, scope_id: str, message_id: str
) -> rows.ScopeMessage | None:
    """None if it has been purged, or its scope erased."""
    mutation.need_lock(scope_id)
    while await mutation.load():
        mutation.need_lock(scope_id)
    return await unless_purged(mutation, scope_id, message_id)


class EraseMessage(Write[None]):
    """Locks and tells as a delete does. It also drops what a delete keeps to recognise a retry."""

    member: authz.Member
    message_id: str

    def weight(self) -> int:
        return 2 * MESSAGE_WEIGHT

    def name_rows(self, named: RowSet) -> None:
        Delete(self.scope_id, self.member, self.message_id).name_rows(named)

    async def decide(self, mutation: Mutation) -> None:
        message = await _lock_message(mutation, self.scope_id, self.message_id)
        if message is None:
            return
        if message.body is not None:
            await take_down(mutation, message, self.member.id)
        elif message.client_message_id is not None:
            mutation.revise_message(message, self.member.id, body_changed=True)
        else:  # The scrubber clears its digest.
            return
        message.client_message_id = message.first_body_digest = None


class EraseReaction(Write[bool]):
    """Locks and tells as taking a reaction back does. The message's author also gets their read
    state, since the log will no longer say which reaction has gone. Says whether it was there."""

    member: authz.Member
    message_id: str
    reaction: str

    def weight(self) -> int:
        return MESSAGE_WEIGHT

    def name_rows(self, named: RowSet) -> None:
        removal = SetReaction(self.scope_id, self.member, self.message_id, self.reaction, on=False)
        removal.name_rows(named)

    async def decide(self, mutation: Mutation) -> bool:
        message = await _lock_message(mutation, self.scope_id, self.message_id)
        if message is None:
            return False
        own = await mutation.get(OWN, (self.scope_id, message.seq, self.member.id)) or {}
        if message.body is None or (given_at := own.get(self.reaction)) is None:
            return False
        totals = {entry.reaction: entry.count for entry in reaction_counts(message)}
        totals[self.reaction] = max(0, totals.get(self.reaction, 0) - 1)
        await take_back(mutation, message, totals, self.member.id, self.reaction, given_at)
        del own[self.reaction]
        author = await mutation.lock_membership(message.author_member_id, self.scope_id)
        membership = author.membership
        if author.joined and membership and given_at > membership.last_read_activity_seq:
            mutation.save_membership(author, "read")
        return True


async def erase_messages(
    store: Store, member: authz.Member, messages: Iterable[rows.MessageTrace]
) -> None:
    """Oldest first, so that a scope's newest undeleted message is looked for only once."""
    writes = [EraseMessage(message.scope_id, member, message.id) for message in messages]
    while True:
        try:
            await store.committer.commit_all(writes)
        except newest_undeleted.LongWalk as long:
            await newest_undeleted.add_shortcuts(store.q, long.walk)
        else:
            return


async def erase_reactions(
    store: Store, member: authz.Member, reactions: list[rows.ScopeMessageReaction]
) -> int:
    """Returns how many have gone."""
    keys = {(row.scope_id, row.message_seq) for row in reactions}
    ids = {(m.scope_id, m.seq): m.id for m in await store.q.message_list_traces(places=keys)}
    erased = await store.committer.commit_all(
        EraseReaction(row.scope_id, member, ids[key], row.reaction)
        for row in reactions
        if (key := (row.scope_id, row.message_seq)) in ids
    )
    return sum(erased)


async def erase_mentions(store: Store, deleted: list[Place]) -> None:
    """A delete has withdrawn these messages' rows, so nobody needs telling. Locks each scope."""

    async def delete(keys: list[tuple[str, int, str]], mutation: Mutation) -> None:
        await mutation.lock([keys[0][0]])
        for some in chunks(keys):
            await mutation.q.later.mention_delete(keys=some)

    while found := await store.q.mention_list_of_messages(places=deleted, limit=MENTION_PAGE):
        for scope_id, same in groupby(found, lambda row: row.scope_id):
            keys = [(scope_id, row.seq, row.target_id) for row in same]
            await mutate(store, partial(delete, keys), scope_id)


async def erase_logged_reactions(store: Store, entries: list[rows.ScopeActivityEvent]) -> None:
    """For reactions that have been taken back. Locks each scope, and nobody gets an event."""
    places = {(entry.scope_id, entry.message_seq) for entry in entries}
    # The log goes last: after a crash it is what leads back to these.
    for summary in await store.q.summary_list(places=list(places)):
        place = (summary.scope_id, summary.seq)
        await mutate(store, partial(_level_counts, place), summary.scope_id)
    for scope_id, same in groupby(entries, lambda entry: entry.scope_id):
        positions = [entry.pos for entry in same]
        await mutate(store, partial(_blank_entries, scope_id, positions), scope_id)


async def _level_counts(place: Place, mutation: Mutation) -> None:
    """A long message has two copies of its counts, and the older may still list a reaction."""
    (scope_id, seq), q = place, mutation.q
    await mutation.lock([scope_id])
    stored = await q.message_list_in_ranges(ranges=[(scope_id, seq - 1, seq)])
    current = await with_summaries(q, stored)
    await q.later.message_save_summaries(current)
    await q.later.summary_save(current)


async def _blank_entries(scope_id: str, positions: list[int], mutation: Mutation) -> None:
    await mutation.lock([scope_id])
    await mutation.q.later.activity_blank_reactions(scope_id=scope_id, positions=positions)
