"""Joining and leaving a locked scope."""

from collections.abc import Collection

from app.im.scopes.mutation import Mutation, member_state
from app.im.standing import Standing
from app.storage import rows

LARGE_SCOPE_MEMBERS = 200


async def change_roster(
    mutation: Mutation,
    scope: rows.Scope,
    actor_id: str,
    *,
    add: Collection[str] = (),
    remove: Collection[str] = (),
) -> list[str]:
    """Return who was newly added. For a thread, only those active in its parent can be."""
    standings = await mutation.own([(member_id, scope.id) for member_id in (*add, *remove)])
    joining = {
        member_id: standing
        for member_id in add
        if not (standing := standings[member_id, scope.id]).joined
        and (standing.parent is None or standing.parent.active)
    }
    leaving = [
        standing
        for member_id in set(remove)
        if _is_counted(standing := standings[member_id, scope.id])
    ]
    if not joining and not leaving:
        return []
    # Logged first, so that a newcomer's stream starts just after it.
    mutation.revise_scope(scope, actor_id, access_changed=True)
    for member_id, standing in joining.items():
        scope.member_count += not _is_counted(standing)
        standing.membership = _fresh_membership(member_id, standing, mutation.now)
        mutation.save_membership(standing, "read", "list", "settings")
    for standing in leaving:
        assert standing.membership is not None
        scope.member_count -= 1
        standing.membership.state = "left"
        mutation.save_membership(standing, "list", "settings")
    scope.is_large |= scope.member_count > LARGE_SCOPE_MEMBERS
    return list(joining)


def _is_counted(standing: Standing) -> bool:
    """A follower whose stay in the parent is over still has a row that says otherwise."""
    return standing.membership is not None and standing.membership.state != "left"


def _fresh_membership(member_id: str, standing: Standing, now: int) -> rows.Membership:
    scope, earlier = standing.scope, standing.membership
    return rows.Membership(
        member_id=member_id,
        scope_id=scope.id,
        state=member_state(scope),
        effective_from_seq=scope.latest_seq + 1,
        effective_from_activity_seq=scope.latest_activity_seq + 1,
        parent_epoch=standing.parent.epoch if standing.parent else 0,
        joined_at=now,
        last_read_seq=scope.latest_seq,
        last_read_activity_seq=scope.latest_activity_seq,
        latest_reaction_seq=0,
        pinned=False,
        archived=False,
        revision=earlier.revision if earlier else 0,
        read_revision=0,
        list_revision=0,
        settings_revision=0,
        notification=earlier.notification if earlier else None,
    )
