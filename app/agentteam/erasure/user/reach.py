"""Finding a member's reactions, which no index lists.

Anyone in a channel may react in its threads without following them. So this reads the rows of every
channel and DM that the member has ever been in, and of all their threads, many scopes at a time.
"""

from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from typing import TypeVar

from agentteam.im.commit.store import Store
from agentteam.im.messages.authored import scopes_of_author
from agentteam.im.messages.reaction_rows import MAX_DISTINCT_REACTIONS
from agentteam.storage import AsyncQuerier, rows

T = TypeVar("T")

SCOPES = 100
ROWS = 1_000
PAST_ALL = "~"

Start = tuple[str, int]
"""A scope, and the number in it after which to read."""
Read = Callable[[AsyncQuerier, str, list[Start]], Awaitable[tuple[list[T], Start | None]]]
"""Reads a page of these scopes. Returns the member's rows, and its end unless it is the last."""


async def read_reactions(
    q: AsyncQuerier, member_id: str, starts: list[Start]
) -> tuple[list[rows.ScopeMessageReaction], Start | None]:
    page = await q.reaction_list_after(starts=starts, limit=ROWS)
    own = [row for row in page if row.member_id == member_id]
    if len(page) < ROWS:
        return own, None
    end = page[-1].scope_id, page[-1].message_seq  # The page may hold only some of this message's.
    last = await q.reaction_list_own(givers=[(*end, member_id)], limit=MAX_DISTINCT_REACTIONS)
    return [row for row in own if (row.scope_id, row.message_seq) != end] + last, end


async def read_logged_reactions(
    q: AsyncQuerier, member_id: str, starts: list[Start]
) -> tuple[list[rows.ScopeActivityEvent], Start | None]:
    page = await q.activity_list_after(starts=starts, limit=ROWS)
    own = [row for row in page if row.actor_member_id == member_id and row.reaction]
    return own, (page[-1].scope_id, page[-1].pos) if len(page) == ROWS else None


async def walk(
    store: Store, member_id: str, read: Read[T], place: str = ""
) -> AsyncGenerator[tuple[list[T], str], None]:
    """After each page: the member's rows in it, and the place from which a later walk goes on."""
    q = store.q

    async def pages(home_id: str, starts: list[Start]) -> AsyncIterator[tuple[list[T], str]]:
        while starts:
            found, end = await read(q, member_id, starts)
            if end:
                starts = [end, *(start for start in starts if start[0] > end[0])]
            else:
                last_id = starts[-1][0]
                after_id = "" if last_id == home_id else last_id
                ids = await q.scope_list_threads(
                    parent_scope_id=home_id, after_id=after_id, limit=SCOPES
                )
                starts = [(thread_id, 0) for thread_id in ids]
            scope_id, after = starts[0] if starts else (PAST_ALL, 0)
            yield found, f"{home_id} {scope_id} {after}"

    home_id, scope_id, after = place.split() or ("", PAST_ALL, "0")
    if scope_id != PAST_ALL:
        async for page in pages(home_id, [(scope_id, int(after))]):
            yield page
    while ids := await scopes_of_author(q, member_id, home_id, SCOPES):
        scopes = await store.scopes.read(q, ids)
        for home_id in ids:
            if home_id in scopes and scopes[home_id].type != "thread":
                async for page in pages(home_id, [(home_id, 0)]):
                    yield page
        yield [], f"{home_id} {PAST_ALL} 0"
