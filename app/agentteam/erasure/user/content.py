"""What one member wrote: messages, reactions and files, and what search derived from them."""

from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from time import monotonic
from typing import TypeVar

from agentteam.batching import chunks
from agentteam.erasure.runner import Job, NotYet
from agentteam.erasure.user import reach
from agentteam.erasure.user.account import RETRY_SECONDS
from agentteam.files.freeing import FileSweeper
from agentteam.im import authz
from agentteam.im.commit.store import Store
from agentteam.im.extras import decode_extras
from agentteam.im.messages import erasing
from agentteam.im.messages.authored import scan_authored, scopes_of_author
from agentteam.im.purging.purger import Purger
from agentteam.search.service import Search
from agentteam.storage import rows

T = TypeVar("T")

WRITES_AT_ONCE = 100
"""They share a commit, for which the scope's senders wait."""
BATCH_SECONDS = 1.0
PAGES_PER_BATCH = 20
SCOPES = 100


def count_messages(messages: list[rows.MessageTrace]) -> Counter[str]:
    undeleted = [message for message in messages if not message.is_deleted]
    files = sum(len(decode_extras(m.extras).files) for m in undeleted if m.extras)
    return Counter(messages=len(undeleted), files=files)


async def erase_messages(store: Store, job: Job, member: authz.Member, place: str) -> str | None:
    scope_id, _, seq = place.partition(" ")
    found, end = await scan_authored(store.q, member.id, (scope_id, int(seq or 0)))
    ends_at = monotonic() + BATCH_SECONDS
    for places in chunks([(row.scope_id, row.seq) for row in found], WRITES_AT_ONCE):
        messages = sorted(await store.q.message_list_traces(places=places))
        await erasing.erase_messages(store, member, messages)
        await erasing.erase_mentions(store, places)
        job.counts.update(count_messages(messages))
        if monotonic() > ends_at:
            end = places[-1]
            break
    return end and f"{end[0]} {end[1]}"


async def _erase_found(
    store: Store,
    member: authz.Member,
    place: str,
    read: reach.Read[T],
    erase: Callable[[list[T]], Awaitable[None]],
) -> str | None:
    ends_at, pages = monotonic() + BATCH_SECONDS, 0
    async with aclosing(reach.walk(store, member.id, read, place)) as walk:
        async for found, reached in walk:
            for some in chunks(found, WRITES_AT_ONCE):
                await erase(some)
                if monotonic() > ends_at:  # What has gone is not found again.
                    return place
            place, pages = reached, pages + 1
            if pages == PAGES_PER_BATCH:
                return place
    return None


async def erase_reactions(store: Store, job: Job, member: authz.Member, place: str) -> str | None:
    async def erase(reactions: list[rows.ScopeMessageReaction]) -> None:
        job.counts["reactions"] += await erasing.erase_reactions(store, member, reactions)

    return await _erase_found(store, member, place, reach.read_reactions, erase)


async def erase_activity(store: Store, _: Job, member: authz.Member, place: str) -> str | None:
    """A reaction may be any text, and the log keeps it, even after it is taken back."""

    async def erase(entries: list[rows.ScopeActivityEvent]) -> None:
        await erasing.erase_logged_reactions(store, entries)

    return await _erase_found(store, member, place, reach.read_logged_reactions, erase)


async def finish_purges(
    purger: Purger, store: Store, _: Job, member: authz.Member, after_id: str
) -> str | None:
    """No write reaches under a floor. So a purge that has left rows there must finish."""
    scope_ids = await scopes_of_author(store.q, member.id, after_id, SCOPES)
    for purge in await store.q.purge_list_of_scopes(scope_ids=scope_ids):
        if not await purger.may_purge():
            raise NotYet(RETRY_SECONDS)
        await purger.purge(purge.scope_id, purge.before_at, BATCH_SECONDS)
        return after_id
    return scope_ids[-1] if len(scope_ids) == SCOPES else None


async def scrub_index(
    search: Search, store: Store, _: Job, member: authz.Member, after_id: str
) -> str | None:
    """The scrubber would get there by itself, but the erasure must not be called done before."""
    scope_ids = await scopes_of_author(store.q, member.id, after_id, SCOPES)
    if not await search.scrub_now(scope_ids):
        return after_id
    return scope_ids[-1] if len(scope_ids) == SCOPES else None


async def erase_files(
    files: FileSweeper, _: Store, job: Job, member: authz.Member, after_id: str
) -> str | None:
    """Drops those that were never sent, and sees to it that the bytes of all have gone."""
    page = await files.sweep_member(member.id, after_id)
    job.counts["files"] += page.unsent
    if not page.is_freed:
        raise NotYet(RETRY_SECONDS)
    return page.end
