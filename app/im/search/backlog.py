"""What the index lacks: read by the indexer to add it, and by a search to look past the index."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from app.batching import fetch_chunked
from app.im.messages.history import load_ranges
from app.im.search.packing import Doc, docs_of
from app.im.standing import pos_of
from app.storage import AsyncQuerier, rows

MESSAGES_AT_ONCE = 500
"""Read in one statement, or taken apart before other tasks get a turn."""
CHARACTERS_AT_ONCE = 16_000
"""Long messages give other tasks a turn sooner."""
MAX_TERM_BYTES = 1_000_000
"""Long messages end a round early."""


@dataclass
class Backlog:
    start: rows.SearchProgress
    end: rows.SearchProgress
    docs: list[Doc] = field(default_factory=list)
    revised: list[int] = field(default_factory=list)
    """The `seq` of the messages that were edited or deleted."""


class Heard(Struct, gc=False):
    """A new message, and the position of its scope's log in the hint that brought it."""

    message: rows.ScopeMessage
    pos: int


Run = tuple[Backlog, range]


async def in_turns(messages: list[rows.ScopeMessage]) -> AsyncIterator[list[rows.ScopeMessage]]:
    """The messages in order, with a turn for other tasks between the parts."""
    start = characters = 0
    for at, message in enumerate(messages):
        if characters >= CHARACTERS_AT_ONCE:
            yield messages[start:at]
            await asyncio.sleep(0)
            start, characters = at, 0
        characters += len(message.body or "")
    yield messages[start:]


def is_caught_up(progress: rows.SearchProgress, scope: rows.Scope) -> bool:
    return progress.seq >= scope.latest_seq and progress.activity_seq >= scope.latest_activity_seq


async def read_backlogs(
    q: AsyncQuerier,
    queued: Sequence[rows.SearchProgress],
    scopes: Mapping[str, rows.Scope],
    budget: int,
    heard: Mapping[str, list[Heard]],
) -> list[Backlog]:
    """Up to `budget` new messages of queued scopes, and their next edits.

    What was `heard` need not be read back.
    """
    backlogs = [
        Backlog(row, replace(row))
        for row in queued
        if row.scope_id in scopes and not is_caught_up(row, scopes[row.scope_id])
    ]
    # Those least behind go first, so that no flood holds up a quiet scope.
    backlogs.sort(key=lambda b: scopes[b.start.scope_id].latest_seq - b.start.seq)
    await _read_edits(q, backlogs, scopes)
    known: dict[str, dict[int, rows.ScopeMessage]] = {
        backlog.start.scope_id: {
            news.message.seq: news.message
            for news in heard.get(backlog.start.scope_id, ())
            # An older hint may hold a body whose edit the indexer has passed.
            if news.pos > backlog.start.pos
        }
        for backlog in backlogs
    }
    size = 0
    for runs in _runs(backlogs, scopes, budget):
        size += await _read_runs(q, runs, known)
        if size >= MAX_TERM_BYTES:
            break
        await asyncio.sleep(0)
    return [backlog for backlog in backlogs if backlog.end != backlog.start]


def _runs(
    backlogs: list[Backlog], scopes: Mapping[str, rows.Scope], budget: int
) -> Iterator[list[Run]]:
    runs: list[Run] = []
    room = MESSAGES_AT_ONCE
    for backlog in backlogs:
        seqs = range(backlog.start.seq + 1, scopes[backlog.start.scope_id].latest_seq + 1)[:budget]
        budget -= len(seqs)
        while seqs:
            runs.append((backlog, seqs[:room]))
            seqs, room = seqs[room:], room - len(seqs[:room])
            if not room:
                yield runs
                runs, room = [], MESSAGES_AT_ONCE
    if runs:
        yield runs


async def _read_runs(
    q: AsyncQuerier, runs: list[Run], known: Mapping[str, dict[int, rows.ScopeMessage]]
) -> int:
    unknown = [
        (backlog.start.scope_id, min(gaps) - 1, max(gaps))
        for backlog, seqs in runs
        if (gaps := [seq for seq in seqs if seq not in known[backlog.start.scope_id]])
    ]
    for message in await load_ranges(q, unknown):
        known[message.scope_id][message.seq] = message
    wanted: list[rows.ScopeMessage] = []
    for backlog, seqs in runs:
        messages = known[backlog.start.scope_id]
        wanted += [messages.pop(n) for n in seqs if n in messages]
        backlog.end.seq = seqs[-1]
    return await _add_docs({backlog.start.scope_id: backlog for backlog, _ in runs}, wanted)


async def _add_docs(by_scope: Mapping[str, Backlog], messages: list[rows.ScopeMessage]) -> int:
    """Returns the size of their terms."""
    size = 0
    async for part in in_turns(messages):
        for scope_id, same_scope in groupby(part, attrgetter("scope_id")):
            backlog = by_scope[scope_id]
            docs = docs_of(backlog.start.home_id, list(same_scope))
            size += sum([len(doc.terms) for doc in docs])
            backlog.docs += docs
    return size


async def _read_edits(
    q: AsyncQuerier, backlogs: list[Backlog], scopes: Mapping[str, rows.Scope]
) -> None:
    by_scope = {backlog.start.scope_id: backlog for backlog in backlogs}
    ranges, room = [], MESSAGES_AT_ONCE
    for scope_id, backlog in by_scope.items():
        scope, end = scopes[scope_id], backlog.end
        if end.activity_seq >= scope.latest_activity_seq:
            end.pos = max(end.pos, pos_of(scope))
        elif room:
            # The rest of a range is messages, which this statement does not read.
            few = scope.latest_activity_seq - end.activity_seq <= room
            end.pos = pos_of(scope) if few else end.pos + room
            room -= min(room, scope.latest_activity_seq - end.activity_seq)
            ranges.append((scope_id, backlog.start.pos, end.pos))
    changed = set()
    for entry in await fetch_chunked(lambda chunk: q.activity_list_in_ranges(ranges=chunk), ranges):
        end = by_scope[entry.scope_id].end
        end.activity_seq = max(end.activity_seq, entry.seq)
        if entry.kind == "message":
            changed.add((entry.scope_id, entry.message_seq, entry.created_at))
    revised = []
    for m in await load_ranges(q, {(scope_id, seq - 1, seq) for scope_id, seq, _ in changed}):
        # Its last edit is logged at `edited_at`; the other entries are a thread's badge.
        if m.body is None or (m.scope_id, m.seq, m.edited_at) in changed:
            by_scope[m.scope_id].revised.append(m.seq)
            revised.append(m)
    await _add_docs(by_scope, revised)
