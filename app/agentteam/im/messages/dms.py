"""A message in a DM reaches its people: it brings back whoever has left, and is refused once all
the others have been removed from the workspace."""

from collections.abc import Awaitable, Callable, Iterable

from agentteam.batching import fetch_chunked
from agentteam.errors import Conflict
from agentteam.im import authz
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.store import Store, mutate
from agentteam.im.messages.pending import PendingMessage, SendResult
from agentteam.im.scopes.manage import add_to_dm
from agentteam.storage import rows


class _HaveLeft(Exception):
    def __init__(self, scope_id: str, member_ids: list[str]) -> None:
        self.scope_id, self.member_ids = scope_id, member_ids


async def read_absences(mutation: Mutation, scopes: Iterable[rows.Scope]) -> dict[str, list[str]]:
    """Of some locked scopes, the DMs that cannot take a message as they are: each with those to
    bring back, or with nobody if only one of its people is still in the workspace."""
    people = {
        scope.id: ids
        for scope in scopes
        if scope.dm_member_ids and scope.member_count < len(ids := scope.dm_member_ids.split())
    }
    if not people:
        return {}
    everyone = {member_id for ids in people.values() for member_id in ids}
    gone = set(await fetch_chunked(lambda ids: mutation.q.member_list_gone(ids=ids), everyone))
    people = {dm: [key for key in ids if key not in gone] for dm, ids in people.items()}
    accesses = await mutation.accesses([(key, dm) for dm, ids in people.items() for key in ids])
    left = {dm: [key for key in ids if not accesses[key, dm].joined] for dm, ids in people.items()}
    return {dm: ids for dm, ids in left.items() if ids or len(people[dm]) < 2}


async def require_people(mutation: Mutation, scope: rows.Scope) -> None:
    """For a new message in a locked scope, or in a thread of it, within `write_message`."""
    absent = (await read_absences(mutation, [scope])).get(scope.id)
    if absent:
        raise _HaveLeft(scope.id, absent)
    if absent is not None:
        raise Conflict(
            "nobody else in this DM is a member of the workspace any more", "recipient_removed"
        )


async def write_message(
    store: Store, author: authz.Member, write: Callable[[Mutation], Awaitable[SendResult]]
) -> SendResult:
    """People come back in a transaction before the message's, so that a thread can see them."""
    while True:
        try:
            return await mutate(store, write)
        except _HaveLeft as left:
            await add_to_dm(store, author, left.scope_id, left.member_ids)


async def send_to_dm(pending: PendingMessage, mutation: Mutation) -> SendResult:
    """A send to a DM that someone has left. Locks the DM; its people get `message.created`."""
    access = await mutation.lock_visible(pending.author, pending.scope_id)
    scope = authz.require_writable(pending.author, access).scope
    if first := await mutation.q.message_list_by_ids(keys=[(scope.id, pending.id)]):
        return pending.repeat_of(first[0], scope)
    await require_people(mutation, scope)
    return pending.append(mutation, scope)
