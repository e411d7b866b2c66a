"""Marking scopes read."""

from collections.abc import AsyncIterator

from agentteam.batching import chunks
from agentteam.im import authz, views
from agentteam.im.authz.scope_access import ScopeAccess
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.row_set import RowSet
from agentteam.im.commit.scope_cache import ScopeCache
from agentteam.im.commit.store import Store
from agentteam.im.commit.write import Write
from agentteam.wire.models import ReadState
from agentteam.wire.requests import MAX_SEQ, ReadTarget
from agentteam.wire.responses import ReadStates

SCOPES_PER_COMPARISON = 1_000


class MarkRead(Write[ReadState | None]):
    """Locks only the membership, so it delays no sender, and the reader gets `read_state.changed`.
    A DM logs how far each has read, for the others to see, and so is locked too.

    Returns None for a thread that the member does not follow."""

    member: authz.Member
    seq: int
    activity_seq: int | None
    is_checked: bool = False
    """The member was found to have joined. If they have left since, that is no refusal."""

    def locks_scope(self, scopes: ScopeCache) -> bool:
        scope = scopes.peek(self.scope_id)
        return scope is not None and scope.type == "dm"

    def queue_key(self, scopes: ScopeCache) -> str:
        return self.scope_id if self.locks_scope(scopes) else f"{self.scope_id} {self.member.id}"

    def name_rows(self, named: RowSet) -> None:
        named.need_membership(self.member.id, self.scope_id)
        scope = named.scope(self.scope_id)
        if scope is not None and self.member.id in (people := (scope.dm_member_ids or "").split()):
            named.need_lock(scope.id)
            for member_id in people:
                named.need_access(member_id, scope.id)

    async def decide(self, mutation: Mutation) -> ReadState | None:
        key = (self.member.id, self.scope_id)
        access = (await mutation.lock_memberships([key])).get(key)
        if not self.is_checked:
            authz.require_may_mark_read(self.member, access)
        if access is None or access.membership is None or not access.joined:
            return None
        scope, membership = access.scope, access.membership
        if positions := _positions(access, self.seq, self.activity_seq):
            seq, activity_seq = positions
            if scope.type == "dm" and seq > membership.last_read_seq:
                receipt = mutation.append_activity(scope, "read", self.member.id, message_seq=seq)
                if activity_seq == receipt.seq - 1:
                    activity_seq = receipt.seq
            membership.last_read_seq, membership.last_read_activity_seq = seq, activity_seq
            mutation.save_membership(access, "read")
        if scope.type != "dm":
            return views.read_state_view(access, {})
        peers = await mutation.accesses(views.peer_keys(access))
        return views.read_state_view(
            access, {key: peer.membership for key, peer in peers.items() if peer.membership}
        )


async def mark_read(store: Store, member: authz.Member, targets: list[ReadTarget]) -> ReadStates:
    """One target that is not joined refuses them all, so several are checked beforehand."""
    if len(targets) == 1:
        [target] = targets
        state = await store.commit(
            MarkRead(target.scope_id, member, target.seq, target.activity_seq)
        )
        return ReadStates({state.scope_id: state} if state else {})
    accesses = await store.accesses_of(member.id, {target.scope_id for target in targets})
    for target in targets:
        authz.require_may_mark_read(member, accesses.get(target.scope_id))
    advanced = await _advance(store, member, targets, accesses)
    unmoved = [access for key, access in accesses.items() if access.joined and key not in advanced]
    peers = await views.load_peers(store.q, unmoved)
    states = advanced | {s.scope.id: views.read_state_view(s, peers) for s in unmoved}
    return ReadStates({key: state for key, state in states.items() if state})


async def accesses_behind(store: Store, member_id: str) -> AsyncIterator[dict[str, ScopeAccess]]:
    """The scopes and threads in which a member has not read to the tails, some at a time.

    A send writes nothing for its readers, so each membership must be compared with its scope. The
    database does that, and returns only those that differ."""
    after, compared = "", SCOPES_PER_COMPARISON
    while compared == SCOPES_PER_COMPARISON:
        found = await store.q.membership_list_behind(
            member_id=member_id, after_scope_id=after, limit=SCOPES_PER_COMPARISON
        )
        for scope_ids in chunks(sorted(row.behind_id for row in found if row.behind_id)):
            yield await store.accesses_of(member_id, scope_ids)
        after = max((row.last_id for row in found), default="")
        compared = sum(row.memberships for row in found)


async def mark_all_read(store: Store, member: authz.Member) -> None:
    async for accesses in accesses_behind(store, member.id):
        await _advance(store, member, [ReadTarget(key, MAX_SEQ) for key in accesses], accesses)


async def _advance(
    store: Store, member: authz.Member, targets: list[ReadTarget], accesses: dict[str, ScopeAccess]
) -> dict[str, ReadState | None]:
    behind = [
        MarkRead(target.scope_id, member, target.seq, target.activity_seq, is_checked=True)
        for target in targets
        if _positions(accesses[target.scope_id], target.seq, target.activity_seq)
    ]
    advanced = {}
    for marks in chunks(behind):
        states = await store.committer.commit_all(marks)
        advanced.update({mark.scope_id: state for mark, state in zip(marks, states, strict=True)})
    return advanced


def _positions(access: ScopeAccess, seq: int, activity_seq: int | None) -> tuple[int, int] | None:
    """Where a mark leaves the read positions: never back, never past the tails."""
    scope, membership = access.scope, access.membership
    if membership is None or not access.joined:
        return None
    before = (membership.last_read_seq, membership.last_read_activity_seq)
    activity_seq = MAX_SEQ if activity_seq is None else activity_seq
    after = (
        max(before[0], min(seq, scope.latest_seq)),
        max(before[1], min(activity_seq, scope.latest_activity_seq)),
    )
    return None if after == before else after
