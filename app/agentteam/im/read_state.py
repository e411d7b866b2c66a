"""Marking scopes read."""

from functools import partial

from agentteam.batching import MAX_KEYS, chunks
from agentteam.im import authz, views
from agentteam.im.authz.scope_access import ScopeAccess
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.store import Store, mutate
from agentteam.wire.requests import MAX_SEQ, ReadTarget
from agentteam.wire.responses import ReadStates


async def mark_read(store: Store, member: authz.Member, targets: list[ReadTarget]) -> ReadStates:
    """Locks the memberships, after the scope in a DM. The reader gets `read_state.changed`, and so
    do the others in a DM. One target that is not joined refuses them all."""
    accesses = await store.accesses_of(member.id, {target.scope_id for target in targets})
    for target in targets:
        access = authz.require_visible(member, accesses.get(target.scope_id))
        authz.require_joined(member, access.parent or access)
    accesses |= await _advance_all(store, member.id, targets, accesses)
    joined = [access for access in accesses.values() if access.joined]
    peers = await views.load_peers(store.q, joined)
    return ReadStates({s.scope.id: views.read_state_view(s, peers) for s in joined})


async def mark_all_read(store: Store, member: authz.Member) -> None:
    async for scope_ids in store.joined_scope_ids(member.id, MAX_KEYS):
        accesses = await store.accesses_of(member.id, scope_ids)
        targets = [ReadTarget(scope_id, MAX_SEQ) for scope_id in accesses]
        await _advance_all(store, member.id, targets, accesses)


async def _advance_all(
    store: Store, member_id: str, targets: list[ReadTarget], accesses: dict[str, ScopeAccess]
) -> dict[str, ScopeAccess]:
    behind = [t for t in targets if _positions(accesses[t.scope_id], t) is not None]
    # A DM logs how far each has read, for the others to see, and so needs its scope's lock.
    batches = [[t] for t in behind if accesses[t.scope_id].scope.type == "dm"]
    batches += chunks(t for t in behind if accesses[t.scope_id].scope.type != "dm")
    advanced: dict[str, ScopeAccess] = {}
    for batch in batches:
        is_dm = accesses[batch[0].scope_id].scope.type == "dm"
        advanced |= await mutate(store, partial(_advance, member_id, batch, is_dm=is_dm))
    return advanced


async def _advance(
    member_id: str, targets: list[ReadTarget], mutation: Mutation, *, is_dm: bool
) -> dict[str, ScopeAccess]:
    if is_dm:
        await mutation.lock([targets[0].scope_id])
    accesses = await mutation.lock_memberships([(member_id, t.scope_id) for t in targets])
    for target in targets:
        access = accesses[member_id, target.scope_id]
        membership, positions = access.membership, _positions(access, target)
        if membership is None or positions is None:
            continue
        seq, activity_seq = positions
        if is_dm and seq > membership.last_read_seq:
            receipt = mutation.append_activity(access.scope, "read", member_id, message_seq=seq)
            if activity_seq == receipt.seq - 1:
                activity_seq = receipt.seq
        membership.last_read_seq, membership.last_read_activity_seq = seq, activity_seq
        mutation.save_membership(access, "read")
    return {scope_id: access for (_, scope_id), access in accesses.items()}


def _positions(access: ScopeAccess, target: ReadTarget) -> tuple[int, int] | None:
    """Where the target leaves the read positions: never back, never past the tails."""
    scope, membership = access.scope, access.membership
    if membership is None or not access.joined:
        return None
    before = (membership.last_read_seq, membership.last_read_activity_seq)
    activity_seq = MAX_SEQ if target.activity_seq is None else target.activity_seq
    after = (
        max(before[0], min(target.seq, scope.latest_seq)),
        max(before[1], min(activity_seq, scope.latest_activity_seq)),
    )
    return None if after == before else after
