"""A message in a DM reaches its people: it brings back whoever has left, and is refused once all
the others have been removed from the workspace."""

from collections.abc import Awaitable, Callable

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


def has_absent_people(scope: rows.Scope) -> bool:
    people = scope.dm_member_ids
    return people is not None and scope.member_count <= people.count(" ")


async def require_people(mutation: Mutation, scope: rows.Scope, author: authz.Member) -> None:
    """For a new message in a locked scope, or in a thread of it, within `write_message`."""
    if not has_absent_people(scope):
        return
    others = set((scope.dm_member_ids or "").split()) - {author.id}
    others -= set(await mutation.q.member_list_gone(ids=others))
    if not others:
        raise Conflict(
            "nobody else in this DM is a member of the workspace any more", "recipient_removed"
        )
    accesses = await mutation.accesses([(member_id, scope.id) for member_id in others])
    if absent := [key[0] for key, access in accesses.items() if not access.joined]:
        raise _HaveLeft(scope.id, absent)


async def write_message(
    store: Store, author: authz.Member, write: Callable[[Mutation], Awaitable[SendResult]]
) -> SendResult:
    """People come back in a transaction before the message's, so that a thread can see them."""
    while True:
        try:
            return await mutate(store, write)
        except _HaveLeft as left:
            await add_to_dm(store, author, left.scope_id, left.member_ids)


async def send_to_dm(store: Store, pending: PendingMessage) -> SendResult:
    """A send to a DM that someone has left. Locks the DM; its people get `message.created`."""

    async def send(mutation: Mutation) -> SendResult:
        author = pending.author
        access = await mutation.lock_visible(author, pending.scope_id)
        scope = authz.require_writable(author, access).scope
        if first := await mutation.q.message_list_by_ids(keys=[(scope.id, pending.id)]):
            return pending.repeat_of(first[0], scope)
        await require_people(mutation, scope, author)
        return pending.append(mutation, scope)

    return await write_message(store, pending.author, send)
