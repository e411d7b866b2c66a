"""The writes that make messages unreadable. Their rows are deleted afterwards."""

from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.row_set import RowSet
from agentteam.im.commit.write import Write
from agentteam.im.floors import Floor, floor_of
from agentteam.im.scopes.roster import LARGE_SCOPE_MEMBERS, change_roster

NOBODY = ""
"""The actor of what a purge logs."""


class RaiseFloor(Write[None]):
    """Locks the scope, and a thread's parent. Its members get `scope.upserted`, which also stands
    for every change to the scope that they will now never replay."""

    floor: Floor

    def name_rows(self, named: RowSet) -> None:
        named.need_lock(self.scope_id)

    async def decide(self, mutation: Mutation) -> None:
        scope = mutation.locked.get(self.scope_id)
        if scope is not None and self.floor.pos > floor_of(scope).pos:
            scope.floor_seq, scope.floor_activity_seq = self.floor
            if scope.live_seq <= scope.floor_seq:
                scope.live_seq, scope.live_author_id = 0, ""
            if scope.live_other_seq <= scope.floor_seq:
                scope.live_other_seq = 0
            mutation.revise_scope(scope, NOBODY, access_changed=False)


async def end_thread(parent_id: str, thread_id: str, mutation: Mutation) -> bool:
    """For a thread whose root and replies are all under their floors: hides it, and takes it from
    a page of its followers, who get `scope.removed`. Returns whether more of them are left.

    Its row stays, since their streams point at it."""
    await mutation.lock([parent_id, thread_id])
    thread = mutation.locked.get(thread_id)
    if thread is None or thread.floor_seq < thread.latest_seq:  # It has just had a reply.
        return False
    followers = await mutation.q.membership_list_members(
        scope_id=thread_id, state="following", after_member_id="", limit=LARGE_SCOPE_MEMBERS
    )
    if followers or not thread.archived:
        thread.archived = True
        mutation.revise_scope(thread, NOBODY, access_changed=True)
        await change_roster(mutation, thread, NOBODY, remove=followers)
        thread.floor_activity_seq = thread.latest_activity_seq  # Nobody is left to replay them.
    return len(followers) == LARGE_SCOPE_MEMBERS
