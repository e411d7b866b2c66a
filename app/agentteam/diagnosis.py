"""Why a member's client did not get a message: each step from the scope's log to the ack.

It extends no stream, since that would cure what it is asked to explain.
"""

from typing import NamedTuple

from agentteam.agents.attempts import was_set_aside
from agentteam.agents.chains import MAX_AGENT_WAKES
from agentteam.agents.lease import is_held
from agentteam.agents.service import Agents
from agentteam.agents.waking import wake_reason
from agentteam.clock import moment, now_ms
from agentteam.errors import NotFound
from agentteam.im import authz
from agentteam.im.authz.scope_access import ScopeAccess
from agentteam.im.commit.mutation import Wake
from agentteam.im.commit.store import Store
from agentteam.im.commit.summaries import with_summaries
from agentteam.im.events.backlog import oldest_replayable
from agentteam.im.events.checkpoints import Checkpoints
from agentteam.im.events.scope_log import activity_seq_at
from agentteam.im.events.segments import RoleSegment, Span, StreamRow, size_of
from agentteam.im.events.streams import Streams
from agentteam.im.extras import extras_of
from agentteam.im.messages import telling
from agentteam.im.messages.mention_rows import CHANNEL_LOOKBACK
from agentteam.im.read_state import accesses_behind
from agentteam.im.stream.hub import Hub
from agentteam.im.unread import UnreadRuntime
from agentteam.im.workspaces import find_member
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire import diagnosis as wire
from agentteam.wire.diagnosis import ClientFacts, Diagnosis, DiagnosisQuery, StreamFacts, Verdict

STREAM_ROWS = 1_000
MAX_CLIENTS = 100
MESSAGE_WINDOW = 1_000

EXPLANATIONS: dict[Verdict, str] = {
    "no_such_message": "The scope has no such message: it was never stored there.",
    "member_removed": "The member has been removed from the workspace.",
    "not_joined": "The member is not in this scope, or does not follow this thread. "
    "Only joined scopes stream.",
    "scope_archived": "The scope is archived, and an archived scope does not stream.",
    "before_join": "The message is older than the member's latest join, or the scope's return "
    "from the archive. It is in the history, and never streams.",
    "upgrade_required": "The version gate refuses this agent: its machine's daemon is too old.",
    "not_requested": "The message is waiting. No client of the member has connected or synced "
    "since it was sent; the scope's marker will bring it to the next that does.",
    "marker_missing": "The member's stream lacks the message and no marker points to the scope. "
    "This is a fault in the server or its data: please report it.",
    "no_checkpoint": "The message is in the member's stream, but the server has no position for "
    "the client: it has never acked, or was idle until its checkpoint expired.",
    "not_acked": "The message is in the member's stream, after the last event that the client "
    "confirmed. It is on its way if the client is connected, and is replayed when it resumes.",
    "snapshot_required": "The client is further behind than the stream can replay. It will be "
    "told to load a snapshot, and finds the message there or in the history.",
    "skipped_by_snapshot": "The client moved its checkpoint past the message with a snapshot, so "
    "it finds the message there or in the history, not as an event.",
    "acked": "The client has confirmed a position at or past the message. Unless it started from "
    "a later snapshot, it received the event: look in the client.",
    "unknown": f"The message's event is older than the last {STREAM_ROWS:,} rows of the stream, "
    "and so is the client's position. Which came first was not looked up.",
}
# The first of these that any client has is the verdict for them all.
WORST_FIRST: tuple[Verdict, ...] = (
    "snapshot_required",
    "not_acked",
    "no_checkpoint",
    "unknown",
    "skipped_by_snapshot",
    "acked",
)


class Sources(NamedTuple):
    """The services that know a step of a delivery."""

    store: Store
    streams: Streams
    checkpoints: Checkpoints
    hub: Hub
    unread: UnreadRuntime
    agents: Agents


async def diagnose(sources: Sources, workspace_id: str, query: DiagnosisQuery) -> Diagnosis:
    q = sources.store.q
    member = await find_member(q, workspace_id, query.member_id)
    access = (await sources.store.accesses_of(member.id, [query.scope_id])).get(query.scope_id)
    if access is None or access.scope.workspace_id != workspace_id:
        raise NotFound("scope")
    scope = access.scope
    message = await _find_message(q, scope, query)
    # The marker before the stream: it is swept only once the stream has covered it.
    has_marker = await q.diagnosis_get_marker(member_id=member.id, scope_id=scope.id) is not None
    stream = await _read_stream(q, member.id, scope.id, message.seq if message else 0)
    clients = await _read_clients(sources, member, stream, query.client_id)
    verdict: Verdict
    if message is None:
        verdict = "no_such_message"
    elif member.state != "active":
        verdict = "member_removed"
    elif not access.joined:
        verdict = "not_joined"
    elif access.archived:
        verdict = "scope_archived"
    elif message.seq <= access.start[0]:
        verdict = "before_join"
    elif member.machine_id and await sources.agents.gate.outdated_among([member]):
        verdict = "upgrade_required"
    elif stream.scope_seq < message.seq:
        verdict = "not_requested" if has_marker else "marker_missing"
    else:
        found = {client.verdict for client in clients}
        verdict = next((worst for worst in WORST_FIRST if worst in found), "no_checkpoint")
    if verdict not in WORST_FIRST:
        for client in clients:
            client.verdict = None
    return Diagnosis(
        verdict=verdict,
        explanation=EXPLANATIONS[verdict],
        checked_at=moment(now_ms()),
        scope=wire.ScopeFacts(scope.latest_seq, scope.latest_activity_seq, access.archived),
        message=_message_facts(message) if message else None,
        membership=_membership_facts(access),
        has_marker=has_marker,
        stream=stream,
        clients=clients,
        wake=await _read_wake(sources, member, access, message) if message else None,
        unread=await _compare_unread(sources, member),
    )


async def _find_message(
    q: AsyncQuerier, scope: rows.Scope, query: DiagnosisQuery
) -> rows.ScopeMessage | None:
    if query.message_id is not None:
        found = await q.message_list_by_ids(keys=[(scope.id, query.message_id)])
    else:
        seq = scope.latest_seq if query.seq is None else query.seq
        found = await q.message_list_in_ranges(ranges=[(scope.id, seq - 1, seq)])
    found = [message for message in found if message.seq > scope.floor_seq]
    return (await with_summaries(q, found))[0] if found else None


def _message_facts(message: rows.ScopeMessage) -> wire.MessageFacts:
    is_deleted = message.body is None
    return wire.MessageFacts(message.id, message.seq, message.author_member_id, is_deleted)


def _membership_facts(access: ScopeAccess) -> wire.MembershipFacts | None:
    if (own := access.membership) is None:
        return None
    mode = own.notification or "active"
    return wire.MembershipFacts(access.joined, access.start[0] + 1, own.last_read_seq, mode)


async def _read_stream(q: AsyncQuerier, member_id: str, scope_id: str, seq: int) -> StreamFacts:
    stored = await q.diagnosis_list_newest_stream_rows(member_id=member_id, limit=STREAM_ROWS)
    compacted = await q.position_list(pairs=[(member_id, scope_id)])
    if not (heads := await q.head_list(member_ids=[member_id])):  # It is being erased.
        raise NotFound("workspace")
    floor = heads[0].floor_event_seq
    head = stored[0].last_event_seq if stored else floor
    facts = StreamFacts(floor, head, compacted[0].seq if compacted else 0, None, None)
    for row in map(StreamRow.from_stored, stored):
        before = row.first - 1
        for segment in row.segments:
            if not isinstance(segment, RoleSegment) and segment.scope_id == scope_id:
                facts.scope_seq = max(facts.scope_seq, segment.seq)
                if isinstance(segment, Span) and segment.after_seq < seq <= segment.seq:
                    facts.event_seq = before + await _offset_in(q, segment, seq)
            before += size_of(segment)
    if facts.event_seq is None and 0 < seq <= facts.scope_seq:
        facts.event_seq_at_most = stored[-1].first_event_seq - 1 if stored else floor
    return facts


async def _offset_in(q: AsyncQuerier, span: Span, seq: int) -> int:
    """Which entry of the span the message is, by binary search: activities lie in between."""
    low, high = seq + span.after_activity_seq, seq + span.activity_seq
    while low < high:
        middle = (low + high) // 2
        activity = await activity_seq_at(q, span, middle)
        low, high = (low, middle) if middle - activity >= seq else (middle + 1, high)
    return low - span.after_pos


async def _read_clients(
    sources: Sources, member: authz.Member, stream: StreamFacts, only: str | None
) -> list[ClientFacts]:
    q, generation = sources.store.q, sources.streams.generation(member.id)
    await sources.checkpoints.save_all()
    if only is None:
        checkpoints = await q.diagnosis_list_checkpoints(member_id=member.id, limit=MAX_CLIENTS)
    else:
        checkpoint = await q.checkpoint_get(member_id=member.id, client_id=only)
        checkpoints = [checkpoint] if checkpoint else []
    connected = {c.session.client_id for c in sources.hub.by_member.get(member.id, ())}
    positions = [row.acked_event_seq for row in checkpoints]
    oldest = await oldest_replayable(q, member.id, positions, stream.floor, stream.head)
    clients = [
        ClientFacts(
            row.client_id,
            "stream",
            row.acked_event_seq,
            row.client_id in connected,
            _client_verdict(stream, row.acked_event_seq, row.fence_event_seq, oldest)
            if row.cursor_generation == generation
            else "snapshot_required",
            row.acked_event_id if 0 < row.acked_event_id_seq == row.acked_event_seq else None,
        )
        for row in checkpoints
    ]
    clients += [
        ClientFacts(client_id, "stream", None, True, "no_checkpoint")
        for client_id in sorted(connected - {row.client_id for row in checkpoints})
    ]
    for cursor in await q.sync_cursor_list(starts=[(member.id, "")], limit=MAX_CLIENTS):
        verdict = _client_verdict(stream, cursor.event_seq, 0, stream.floor)
        clients.append(ClientFacts(cursor.client_id, "sync", cursor.event_seq, False, verdict))
    return [client for client in clients if only in (None, client.client_id)]


def _client_verdict(stream: StreamFacts, position: int, fence: int, oldest: int) -> Verdict:
    event_seq = stream.event_seq or stream.event_seq_at_most or 0
    if position >= event_seq:
        return "skipped_by_snapshot" if fence >= event_seq else "acked"
    if position < oldest:
        return "snapshot_required"
    return "not_acked" if stream.event_seq else "unknown"


async def _possible_wakes(
    q: AsyncQuerier, agent: authz.Member, scope: rows.Scope, message: rows.ScopeMessage
) -> list[Wake]:
    """Each moment at which the message may have woken the agent."""
    extras, wakes = extras_of(message), []
    if extras.state == "complete":
        answered = await telling.answered_by(q, scope, message)
        wakes.append(Wake(message, message.created_at, (), answered))
        if message.edited_at:  # It may be the end of a streamed message.
            wakes.append(Wake(message, telling.time_of(message, message.edited_at), (), answered))
    for row in await q.mention_list(keys=[(scope.id, message.seq, agent.id)]):
        wakes.insert(0, Wake(message, row.created_at, [agent.id]))
    if extras.decision:
        at = telling.time_of(message, extras.decision.decided_at)
        wakes.append(Wake(message, at, [message.author_member_id], cause="action"))
    return wakes


async def _read_wake(
    sources: Sources, agent: authz.Member, access: ScopeAccess, message: rows.ScopeMessage
) -> wire.WakeFacts | None:
    q, machine_id = sources.store.q, agent.machine_id
    if machine_id is None:
        return None
    wakes = await _possible_wakes(q, agent, access.scope, message)
    waiting = await q.outbox_list(
        keys=[(machine_id, wake.at, message.scope_id, message.seq, agent.id) for wake in wakes]
    )
    status = waiting[0].status if waiting else None
    attempts = waiting[0].attempts if waiting else 0
    is_set_aside = await was_set_aside(q, agent.id, message)
    counts = await q.agent_list(keys=[(machine_id, agent.id)])
    is_at_limit = any(row.agent_wakes >= MAX_AGENT_WAKES for row in counts)
    is_new = message.seq > access.start[0]
    whys = (wake_reason(access, agent.id, wake) for wake in wakes if wake.mentioned or is_new)
    reason = next((why[0] for why in whys if why), None)
    if is_set_aside:
        explanation = "It was set aside, as the agent failed at every attempt, and the asker was "
        explanation += "told. The agent's own log has the errors."
    elif status == "queued":
        explanation = "It waits in the outbox: the daemon is away, or has a full window unacked."
    elif status == "sent":
        explanation = "It was sent to the daemon, which has not acked it."
        explanation += f" The agent has begun attempt {attempts}." if attempts else ""
    elif not wakes:
        explanation = "It wakes nobody: a streamed message must first finish as `complete`."
    elif reason is None:
        explanation = "It does not wake the agent: that takes a DM, a mention outside code, a "
        explanation += "reply to the agent or `auto-wake`, from someone else, in a joined scope "
        explanation += "that is not `mute` or `no-wake`. With `quiet` it takes a mention."
    elif is_at_limit:
        explanation = "It has left the outbox. Other agents have woken this one as often as they "
        explanation += "may, so if an agent wrote it, it may have been dropped to end a loop."
    else:
        explanation = "It has left the outbox: acked, unless it was no longer due or was swept."
    is_connected = await is_held(q, machine_id)
    return wire.WakeFacts(
        machine_id, is_connected, reason, status, is_at_limit, explanation, attempts, is_set_aside
    )


async def _compare_unread(sources: Sources, member: authz.Member) -> wire.UnreadFacts:
    was_warm = sources.unread.is_warm(member.id)
    for _ in range(2):  # A message or a read between the two looks must not count as a fault.
        scope_id = await _find_unread_scope(sources.store, member)
        runtime = await sources.unread.has_unread(member)
        if agree := runtime == (scope_id is not None):
            break
    return wire.UnreadFacts(runtime, was_warm, scope_id is not None, scope_id, agree)


async def _find_unread_scope(store: Store, member: authz.Member) -> str | None:
    async for accesses in accesses_behind(store, member.id):
        for access in accesses.values():
            if (access.active and not access.silenced) and (
                (not access.quiet and await _is_unread(store.q, access))
                or await _has_unread_mention(store.q, member, access)
            ):
                return access.scope.id
    return None


async def _has_unread_mention(q: AsyncQuerier, member: authz.Member, access: ScopeAccess) -> bool:
    scope, limits = access.scope, {}
    if scope.mention_pos:
        limits[member.id] = 1
    if scope.channel_mentions and authz.is_person(member):
        limits[member.workspace_id] = CHANNEL_LOOKBACK
    for target_id, limit in limits.items():
        for newest in (q.mention_list_newest, q.mention_list_newest_added):
            for row in await newest(scope_id=scope.id, target_id=target_id, limit=limit):
                is_own = row.author_member_id == member.id
                if not is_own and access.is_mention_unread(row.seq, row.activity_seq):
                    return True
    return False


async def _is_unread(q: AsyncQuerier, access: ScopeAccess) -> bool:
    scope, own = access.scope, access.membership
    assert own is not None
    read = max(own.last_read_seq, own.effective_from_seq - 1)
    for after in range(read, scope.latest_seq, MESSAGE_WINDOW):
        if await q.diagnosis_get_unread_message(
            scope_id=scope.id, after=after, through=after + MESSAGE_WINDOW, member_id=own.member_id
        ):
            return True
    read = max(own.last_read_activity_seq, own.effective_from_activity_seq - 1)
    return read < scope.latest_activity_seq and bool(
        await q.diagnosis_get_unread_reaction(
            scope_id=scope.id, notify_member_id=own.member_id, after=read
        )
    )
