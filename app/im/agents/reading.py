"""An agent's reads, on cursors that count within one scope."""

from app.clock import moment
from app.im import authz
from app.im.events.scope_log import merged
from app.im.messages.history import load_ranges, page_of
from app.im.store import Store
from app.im.views import message_view
from app.storage import rows
from app.wire.agents import Activity, AgentHistory, AgentHistoryQuery, ReadCheck, ReadCheckQuery
from app.wire.frames import EventType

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
    page = await page_of(q, scope.id, scope.latest_seq, query)
    tail, after = scope.latest_activity_seq, query.after_activity_seq
    after = max(0, tail - query.limit) if after is None else min(tail, after)
    through = min(tail, after + query.limit)
    found = []
    if after < through:
        found = await q.activity_list_by_seq(scope_id=scope.id, after=after, through=through)
    seqs = {activity.message_seq for activity in found} - {0}
    concerned = await load_ranges(q, merged((scope.id, seq - 1, seq) for seq in seqs))
    messages = {message.seq: message for message in concerned}
    activities = [
        _activity_view(activity, messages.get(activity.message_seq))
        for activity in sorted(found, key=lambda activity: activity.seq)
    ]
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
