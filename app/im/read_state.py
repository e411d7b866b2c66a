"""Marking scopes read."""

from collections.abc import Sequence

from app.batching import MAX_KEYS, chunks
from app.im import authz, views
from app.im.scopes.mutation import Mutation, mutate
from app.im.standing import Standing
from app.im.store import Store
from app.wire.answers import ReadStates
from app.wire.requests import MAX_SEQ, ReadTarget


async def mark_read(store: Store, member: authz.Member, targets: list[ReadTarget]) -> ReadStates:
    """One target that is not a joined scope refuses them all, before anything is written."""
    standings = await store.standings_of(member.id, {target.scope_id for target in targets})
    for target in targets:
        standing = authz.require_visible(member, standings.get(target.scope_id))
        authz.require_joined(member, standing.parent or standing)
    standings |= await _advance_all(store, member.id, targets, standings)
    joined = [standing for standing in standings.values() if standing.joined]
    peers = await views.load_peers(store.q, joined)
    return ReadStates({s.scope.id: views.read_state_view(s, peers) for s in joined})


async def mark_all_read(store: Store, member: authz.Member) -> None:
    async for scope_ids in store.joined_scope_ids(member.id, MAX_KEYS):
        standings = await store.standings_of(member.id, scope_ids)
        targets = [ReadTarget(scope_id, MAX_SEQ) for scope_id in standings]
        await _advance_all(store, member.id, targets, standings)


async def _advance_all(
    store: Store, member_id: str, targets: list[ReadTarget], standings: dict[str, Standing]
) -> dict[str, Standing]:
    behind = [t for t in targets if _positions(standings[t.scope_id], t) is not None]
    # A DM logs how far each has read, for the others to see, and so needs its scope's lock.
    batches = [[t] for t in behind if standings[t.scope_id].scope.type == "dm"]
    batches += chunks(t for t in behind if standings[t.scope_id].scope.type != "dm")
    advanced: dict[str, Standing] = {}
    for batch in batches:
        is_dm = standings[batch[0].scope_id].scope.type == "dm"
        advanced |= await _advance(store, member_id, batch, is_dm=is_dm)
    return advanced


async def _advance(
    store: Store, member_id: str, targets: Sequence[ReadTarget], *, is_dm: bool
) -> dict[str, Standing]:
    async def advance(mutation: Mutation) -> dict[str, Standing]:
        if is_dm:
            await mutation.lock([targets[0].scope_id])
        standings = await mutation.own([(member_id, target.scope_id) for target in targets])
        for target in targets:
            standing = standings[member_id, target.scope_id]
            membership, positions = standing.membership, _positions(standing, target)
            if membership is None or positions is None:
                continue
            seq, activity_seq = positions
            if is_dm and seq > membership.last_read_seq:
                receipt = mutation.append_activity(
                    standing.scope, "read", member_id, message_seq=seq
                )
                if activity_seq == receipt.seq - 1:
                    activity_seq = receipt.seq
            membership.last_read_seq, membership.last_read_activity_seq = seq, activity_seq
            mutation.save_membership(standing, "read")
        return {scope_id: standing for (_, scope_id), standing in standings.items()}

    return await mutate(store, advance)


def _positions(standing: Standing, target: ReadTarget) -> tuple[int, int] | None:
    """Where the target leaves the read positions: never back, never past the tails."""
    scope, membership = standing.scope, standing.membership
    if membership is None or not standing.joined:
        return None
    before = (membership.last_read_seq, membership.last_read_activity_seq)
    activity_seq = MAX_SEQ if target.activity_seq is None else target.activity_seq
    after = (
        max(before[0], min(target.seq, scope.latest_seq)),
        max(before[1], min(activity_seq, scope.latest_activity_seq)),
    )
    return None if after == before else after
