"""What an export reads from the database, a page at a time."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from functools import partial
from operator import attrgetter
from typing import Literal

from agentteam.batching import MAX_KEYS, chunks, keyset_pages
from agentteam.im.commit.summaries import with_summaries
from agentteam.im.messages.drafts import with_text_so_far
from agentteam.im.messages.history import ROWS_PER_READ, MessageKey, SeqRange
from agentteam.im.messages.threads import kept_roots
from agentteam.im.views import reaction_counts
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire.models import Visibility

PAGE = 500
VISIBILITIES: tuple[Visibility, ...] = ("public", "private")
Reactions = dict[MessageKey, list[rows.ScopeMessageReaction]]


async def conversations(
    q: AsyncQuerier, workspace_id: str, private: bool, only: rows.Scope | None = None
) -> AsyncIterator[rows.Scope]:
    """Channels and DMs, each once, without their threads. Public ones come first."""
    if only:
        yield only
        return
    found = set()

    async def ids_after(visibility: Visibility, last: str | None) -> list[str]:
        return await q.scope_list_in_workspace(
            workspace_id=workspace_id, visibility=visibility, after_id=last or "", limit=PAGE
        )

    for visibility in VISIBILITIES[: 1 + private]:
        async for ids in keyset_pages(partial(ids_after, visibility), PAGE):
            for listed in sorted(await q.scope_list(ids=ids)):
                if listed.type == "thread" or listed.id in found:
                    continue
                # Read anew: while those before it were written, it may have been made private.
                for scope in await q.scope_list(ids=[listed.id]):
                    if (private or scope.visibility == "public") and not scope.erased_pos:
                        found.add(scope.id)
                        yield scope


async def roster(q: AsyncQuerier, scope: rows.Scope) -> list[str]:
    """A DM keeps its people, even those who have gone."""
    if scope.dm_member_ids:
        return scope.dm_member_ids.split()

    async def ids_after(last: str | None) -> list[str]:
        return await q.membership_list_members(
            scope_id=scope.id, state="joined", after_member_id=last or "", limit=PAGE
        )

    return [member_id async for page in keyset_pages(ids_after, PAGE) for member_id in page]


async def members(
    q: AsyncQuerier, workspace_id: str, only: Iterable[str] | None
) -> AsyncIterator[list[rows.WorkspaceMember]]:
    """With those who have gone, each once."""
    if only is None:
        found: set[str] = set()
        # In the order of a removal, so that one under way is not missed.
        for state in ("active", "leaving", "removed"):
            async for page in keyset_pages(partial(_members_after, q, workspace_id, state), PAGE):
                yield [member for member in page if member.id not in found]
                found.update(member.id for member in page)
    for ids in chunks(sorted(only or ()), PAGE):
        yield await q.member_list(ids=ids, workspace_id=workspace_id)


async def _members_after(
    q: AsyncQuerier,
    workspace_id: str,
    state: Literal["active", "leaving", "removed"],
    last: rows.WorkspaceMember | None,
) -> list[rows.WorkspaceMember]:
    ids = await q.member_list_ids(
        state=state, workspace_id=workspace_id, after_id=last.id if last else "", limit=PAGE
    )
    return sorted(await q.member_list(ids=ids, workspace_id=workspace_id), key=lambda m: m.id)


async def messages(
    q: AsyncQuerier, scopes: Sequence[rows.Scope]
) -> AsyncIterator[tuple[list[rows.ScopeMessage], Reactions]]:
    """Up to the scopes' tails, each scope's in order. Short scopes share a statement."""
    for scope in scopes:
        if scope.floor_seq and scope.type != "thread":
            for roots in chunks(await _kept_roots(q, scope), ROWS_PER_READ):
                yield roots, {}
    for ranges in _batches(scopes):
        found = await q.message_list_in_ranges(ranges=ranges)
        found = await with_text_so_far(q, await with_summaries(q, found))
        yield sorted(found, key=attrgetter("scope_id", "seq")), await _reactions(q, found)


async def _kept_roots(q: AsyncQuerier, scope: rows.Scope) -> list[rows.ScopeMessage]:
    """Purged, and so without text, but replies still hang under them."""
    found: list[rows.ScopeMessage] = []
    before: int | None = scope.floor_seq + 1
    while before:
        roots, before = await kept_roots(q, scope, before, ROWS_PER_READ)
        found += roots
    return found[::-1]


def _batches(scopes: Iterable[rows.Scope]) -> Iterator[list[SeqRange]]:
    batch: list[SeqRange] = []
    room = ROWS_PER_READ
    for scope in scopes:
        after = scope.floor_seq
        while after < scope.latest_seq:
            through = min(scope.latest_seq, after + room)
            batch.append((scope.id, after, through))
            room, after = room - (through - after), through
            if not room or len(batch) == MAX_KEYS:
                yield batch
                batch, room = [], ROWS_PER_READ
    if batch:
        yield batch


async def _reactions(q: AsyncQuerier, found: list[rows.ScopeMessage]) -> Reactions:
    """Each message's, oldest first."""
    by_message = defaultdict(list)
    for some in chunks(m for m in found if m.reactions and m.body is not None):
        keys = [(m.scope_id, m.seq) for m in some]
        limit = 1 + sum(each.count for m in some for each in reaction_counts(m))
        while len(given := await q.export_list_reactions(keys=keys, limit=limit)) == limit:
            limit *= 2  # More have come since the messages were read.
        for row in sorted(given, key=attrgetter("activity_seq")):
            by_message[row.scope_id, row.message_seq].append(row)
    return by_message
