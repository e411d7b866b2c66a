"""Joining and leaving a locked scope."""

from collections.abc import Collection

from agentteam.errors import NotFound
from agentteam.im.authz.scope_access import ScopeAccess
from agentteam.im.commit.mutation import Mutation, member_state
from agentteam.storage import rows

LARGE_SCOPE_MEMBERS = 200


async def change_roster(
    mutation: Mutation,
    scope: rows.Scope,
    actor_id: str,
    *,
    add: Collection[str] = (),
    remove: Collection[str] = (),
) -> None:
    """Locks the memberships. Those who join or remain get `scope.upserted`, and those who leave
    `scope.removed`. Only those active in a thread's parent can join it."""
    if add and scope.erased_pos:
        raise NotFound("scope")
    keys = [(member_id, scope.id) for member_id in (*add, *remove)]
    seen = await mutation.accesses(keys, cached=True)
    joining = {
        key
        for member_id in add
        if not (access := seen[key := (member_id, scope.id)]).joined
        and (access.parent is None or access.parent.active)
    }
    leaving = {key for member_id in remove if _is_counted(seen[key := (member_id, scope.id)])}
    if not joining and not leaving:
        return
    # The scope's lock is enough for a row that does not exist yet.
    stored = [key for key in joining | leaving if seen[key].membership]
    accesses = seen | await mutation.lock_memberships(stored)
    # Logged first, so that a newcomer's stream starts just after it. An erased log has ended.
    if any(access.erased for access in seen.values()):
        mutation.mark_changed(scope, details=True)
    else:
        mutation.revise_scope(scope, actor_id, access_changed=True)
    for member_id, _ in sorted(joining):
        access = accesses[member_id, scope.id]
        scope.member_count += not _is_counted(access)
        access.membership = _fresh_membership(member_id, access, mutation.now)
        mutation.save_membership(access, "read", "list", "settings")
    for access in map(accesses.__getitem__, sorted(leaving)):
        assert access.membership is not None
        scope.member_count -= 1
        access.membership.state = "left"
        mutation.save_membership(access, "list", "settings")
    scope.is_large |= scope.member_count > LARGE_SCOPE_MEMBERS


def _is_counted(access: ScopeAccess) -> bool:
    """A follower who has left the parent still has a row that says `following`."""
    return access.membership is not None and access.membership.state != "left"


def _fresh_membership(member_id: str, access: ScopeAccess, now: int) -> rows.Membership:
    scope, earlier = access.scope, access.membership
    return rows.Membership(
        member_id=member_id,
        scope_id=scope.id,
        state=member_state(scope),
        effective_from_seq=scope.latest_seq + 1,
        effective_from_activity_seq=scope.latest_activity_seq + 1,
        parent_epoch=access.parent.epoch if access.parent else 0,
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
        mention_seq=None,
        mention_activity_seq=None,
        mention_pos=None,
    )
