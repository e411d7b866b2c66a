"""An agent's reads, on cursors that count within one scope."""

from agentteam.clock import moment
from agentteam.im import authz
from agentteam.im.commit.store import Store
from agentteam.im.floors import is_stand_in
from agentteam.im.messages.history import load_prefix, page_of, total_size
from agentteam.im.views import message_view
from agentteam.storage import rows
from agentteam.wire.agents import (
    Activity,
    AgentHistory,
    AgentHistoryQuery,
    ReadCheck,
    ReadCheckQuery,
)
from agentteam.wire.frames import EventType
from agentteam.wire.responses import ANSWER_BYTES

ACTIVITY_BYTES = 500
"""The most JSON that an activity has beside its message."""
EVENT_TYPES: dict[str, EventType] = {
    "message": "message.updated",
    "reacted": "reaction.changed",
    "unreacted": "reaction.changed",
    "scope": "scope.upserted",
    "read": "read_state.changed",
}


async def read_history(
    store: Store, member: authz.Member, query: AgentHistoryQuery
) -> AgentHistory:
    q, scope = store.q, (await store.visible(member, query.scope_id)).scope
    tail, after = scope.latest_activity_seq, query.after_activity_seq
    after = max(scope.floor_activity_seq, tail - query.limit if after is None else min(tail, after))
    through = min(tail, after + query.limit)
    found = []
    if after < through:
        found = await q.activity_list_by_seq(scope_id=scope.id, after=after, through=through)
    found = [row for row in found if not 0 < row.message_seq <= scope.floor_seq]
    found.sort(key=lambda activity: activity.seq)
    # The activities take up to half of the answer, and the messages the rest.
    keys = [(scope.id, activity.message_seq) for activity in found if activity.message_seq]
    concerned = await load_prefix(q, keys, ANSWER_BYTES // 2, extra=ACTIVITY_BYTES)
    messages, activities = iter(concerned), []
    for activity in found:
        message = next(messages, None) if activity.message_seq else None
        if activity.message_seq and message is None:
            through = activity.seq - 1
            break
        if not (message and is_stand_in(message)):
            activities.append(_activity_view(activity, message))
    budget = ANSWER_BYTES - total_size(concerned) - ACTIVITY_BYTES * len(activities)
    page = await page_of(q, scope, query, budget)
    return AgentHistory(page.messages, page.has_more, activities, through, through < tail)


def _activity_view(row: rows.ScopeActivityEvent, message: rows.ScopeMessage | None) -> Activity:
    is_deletion = row.kind == "message" and message is not None and message.body is None
    return Activity(
        activity_seq=row.seq,
        type="message.deleted" if is_deletion else EVENT_TYPES[row.kind],
        actor_member_id=row.actor_member_id,
        created_at=moment(row.created_at),
        message=message_view(message) if message else None,
        reaction=row.reaction,
        added=None if row.reaction is None else row.kind == "reacted",
    )


async def read_check(store: Store, member: authz.Member, query: ReadCheckQuery) -> ReadCheck:
    tail = (await store.visible(member, query.scope_id)).scope.latest_seq
    return ReadCheck(tail > query.after_seq, tail)
