"""What the index lacks: read by the indexer to add it, and by a search to look past the index."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from agentteam.batching import fetch_chunked
from agentteam.im.authz.scope_access import pos_of
from agentteam.im.floors import floor_of
from agentteam.im.messages.history import MessageKey, Messages
from agentteam.limits.pacing import Pacer
from agentteam.search.loading import read_messages
from agentteam.search.packing import Doc, cut_message, docs_of
from agentteam.storage import AsyncQuerier, rows

MAX_ACTIVITIES = 500
MAX_MICROSECONDS = 250_000
"""Of splitting text into terms, as estimated from its length; for new and for edited messages."""
QUICK_MICROSECONDS = 30
"""A whole read of such messages fits in a time slice or two."""


@dataclass
class Backlog:
    """The docs that take one scope's index from `start` to `end`."""

    workspace_id: str
    start: rows.SearchProgress
    end: rows.SearchProgress
    floor_seq: int
    docs: list[Doc] = field(default_factory=list)
    revised: list[int] = field(default_factory=list)
    """The `seq` of the messages that were edited or deleted."""


def is_caught_up(progress: rows.SearchProgress, scope: rows.Scope) -> bool:
    return progress.seq >= scope.latest_seq and progress.activity_seq >= scope.latest_activity_seq


def _starting_at(start: rows.SearchProgress, scope: rows.Scope) -> Backlog:
    """It passes over what has been purged."""
    end, floor = replace(start, seq=max(start.seq, scope.floor_seq)), floor_of(scope)
    if start.activity_seq < floor.activity_seq:
        end.pos, end.activity_seq = floor.pos, floor.activity_seq
    return Backlog(scope.workspace_id, start, end, floor.seq)


async def read_backlogs(
    q: AsyncQuerier,
    queued: Sequence[rows.SearchProgress],
    scopes: Mapping[str, rows.Scope],
    count: int,
    known: Messages,
) -> list[Backlog]:
    """Up to `count` new messages of queued scopes, and their next edits. The first scopes get
    the budget first. New messages that are `known` need not be read back.
    """
    backlogs = {
        row.scope_id: _starting_at(row, scopes[row.scope_id])
        for row in queued
        if not is_caught_up(row, scopes[row.scope_id])
    }
    await _read_edits(q, backlogs, scopes)
    keys: list[MessageKey] = []
    for scope_id, backlog in backlogs.items():
        seqs = range(backlog.end.seq + 1, scopes[scope_id].latest_seq + 1)
        keys += [(scope_id, seq) for seq in seqs[: count - len(keys)]]
    for scope_id, seq in await _add_docs(q, backlogs, keys, known):
        backlogs[scope_id].end.seq = seq
    return [backlog for backlog in backlogs.values() if backlog.end != backlog.start]


async def read_docs(
    q: AsyncQuerier, home_ids: Mapping[str, str], keys: list[MessageKey], known: Messages
) -> list[tuple[rows.ScopeMessage, Doc]]:
    """The first messages, as many as fit the budget. The doc of a deleted one is not for use."""
    pacer, spent = Pacer(in_background=True), 0
    found: list[tuple[rows.ScopeMessage, Doc]] = []
    async for messages in read_messages(q, keys, known):
        cuts = []
        for message in messages:
            cuts.append(cut_message(message))
            body = message.body or ""
            spent += (cost := 5 + (len(body) // 8 if body.isascii() else len(body)))
            if cost > QUICK_MICROSECONDS:
                await pacer.yield_if_due()
        found += zip(messages, docs_of(home_ids, messages, cuts), strict=True)
        await pacer.yield_if_due()
        if spent >= MAX_MICROSECONDS:
            break
    return found


async def _add_docs(
    q: AsyncQuerier, backlogs: Mapping[str, Backlog], keys: list[MessageKey], known: Messages
) -> list[MessageKey]:
    """Returns the keys that fit the budget."""
    home_ids = {scope_id: backlog.start.home_id for scope_id, backlog in backlogs.items()}
    found = await read_docs(q, home_ids, keys, known)
    for message, doc in found:
        if message.body is not None:
            backlogs[message.scope_id].docs.append(doc)
    return keys[: len(found)]


async def _read_edits(
    q: AsyncQuerier, backlogs: Mapping[str, Backlog], scopes: Mapping[str, rows.Scope]
) -> None:
    ends, room = {}, MAX_ACTIVITIES
    for scope_id, backlog in backlogs.items():
        scope, end = scopes[scope_id], backlog.end
        if end.activity_seq >= scope.latest_activity_seq:
            end.pos = max(end.pos, pos_of(scope))
        elif room:
            # The rest of a range is messages, which this statement does not read.
            few = scope.latest_activity_seq - end.activity_seq <= room
            ends[scope_id] = pos_of(scope) if few else end.pos + room
            room -= min(room, scope.latest_activity_seq - end.activity_seq)
    ranges = [(scope_id, backlogs[scope_id].end.pos, end) for scope_id, end in ends.items()]
    entries = await fetch_chunked(lambda chunk: q.activity_list_in_ranges(ranges=chunk), ranges)
    ranks = {scope_id: rank for rank, scope_id in enumerate(ends)}
    entries.sort(key=lambda entry: (ranks[entry.scope_id], entry.pos))
    changes = [entry for entry in entries if entry.kind == "message"]
    states = await read_states(q, changes)
    revisions: dict[MessageKey, rows.ScopeActivityEvent] = {}
    for entry in changes:
        state = states.get(key := (entry.scope_id, entry.message_seq))
        if state is None or state.seq <= backlogs[entry.scope_id].floor_seq:
            continue
        # Its last edit is logged at `edited_at`; the other entries are a thread's badge.
        if state.is_deleted or state.edited_at == entry.created_at:
            revisions.setdefault(key, entry)
    for scope_id, seq in await _add_docs(q, backlogs, list(revisions), {}):
        backlogs[scope_id].revised.append(seq)
        del revisions[scope_id, seq]
    for entry in revisions.values():  # The budget did not reach these.
        ends[entry.scope_id] = min(ends[entry.scope_id], entry.pos - 1)
    for scope_id, pos in ends.items():
        backlogs[scope_id].end.pos = pos
    for entry in entries:
        if entry.pos <= ends[entry.scope_id]:
            backlogs[entry.scope_id].end.activity_seq = entry.seq


async def read_states(
    q: AsyncQuerier, changes: Sequence[rows.ScopeActivityEvent]
) -> dict[MessageKey, rows.MessageState]:
    """Of the messages that some entries of the log point at, unless they have been purged."""
    found = await q.search_message_list_states(
        places={(entry.scope_id, entry.message_seq) for entry in changes}
    )
    return {(state.scope_id, state.seq): state for state in found}
