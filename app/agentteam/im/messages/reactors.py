"""Who reacted: to one message, and lately to a member's messages."""

from operator import attrgetter

from agentteam.im import authz
from agentteam.im.commit.store import Store
from agentteam.im.messages.history import read_message
from agentteam.wire.responses import Reactor, Reactors, ReceivedReaction, ReceivedReactions

MOST_REACTORS = 200
MOST_RECEIVED = 20


async def read_reactors(
    store: Store, member: authz.Member, scope_id: str, message_id: str
) -> Reactors:
    message = await read_message(store, member, scope_id, message_id)
    if message.body is None:  # A purged one may not have lost its rows yet.
        return Reactors([])
    found = await store.q.reaction_list_of_message(
        scope_id=scope_id, message_seq=message.seq, limit=MOST_REACTORS
    )
    found.sort(key=attrgetter("activity_seq"))
    return Reactors([Reactor(row.member_id, row.reaction) for row in found])


async def read_received(store: Store, member: authz.Member, scope_id: str) -> ReceivedReactions:
    floor = (await store.visible(member, scope_id)).scope.floor_seq
    found = await store.q.reaction_list_newest_to(
        scope_id=scope_id, notify_member_id=member.id, limit=MOST_RECEIVED
    )
    found = [row for row in found if row.message_seq > floor]
    return ReceivedReactions(
        [ReceivedReaction(r.member_id, r.reaction, r.message_seq, r.activity_seq) for r in found]
    )
