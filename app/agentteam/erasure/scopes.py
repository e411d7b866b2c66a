"""What erasing a channel and erasing a workspace both do to scopes."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import partial

from agentteam import backfills
from agentteam.erasure.runner import Job, NotYet, is_older_server_running
from agentteam.errors import Conflict
from agentteam.files.freeing import FileSweeper
from agentteam.im.authz.scope_access import pos_of
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.store import Store, mutate
from agentteam.im.purging.purger import Purger
from agentteam.im.purging.raising import NOBODY
from agentteam.im.scopes.channel_names import forget_name
from agentteam.storage import AsyncQuerier, Database, rows
from agentteam.wire.requests import MAX_SEQ

ROWS_AT_ONCE = 500
BLOBS_AT_ONCE = 100
"""Files, and the rows of the search index, which are large."""
NAMES_AT_ONCE = 20
COUNT_PAGE = 1_000
MAX_COUNTED_SCOPES = 20_000
MAX_COUNTED_FILES = 5_000
PURGE_SECONDS = 2.0
FILE_STORE_SECONDS = 5.0

Delete = Callable[[AsyncQuerier], Awaitable[int]]


async def require_no_older_server(q: AsyncQuerier) -> None:
    """It would take an erased channel for an archived one, and show or restore it."""
    if await is_older_server_running(q):
        raise Conflict(
            "a server of an older version is running: finish the upgrade first",
            "upgrade_unfinished",
        )


def end_scope(mutation: Mutation, scope: rows.Scope) -> None:
    """Turn a locked channel or DM into a nameless row that nobody can see. That also hides its
    threads. Its members get `scope.removed`, even if it was archived."""
    if scope.erased_pos:
        return
    scope.name = scope.topic = scope.channel_mentions = None
    scope.archived = True
    scope.visibility = "private"
    mutation.revise_scope(scope, NOBODY, access_changed=True)
    scope.erased_pos = pos_of(scope)


async def require_may_purge(purger: Purger) -> None:
    if not await purger.may_purge():
        raise NotYet(backfills.IDLE_SECONDS)


async def purge(purger: Purger, home_id: str) -> bool:
    """A batch of the purge of all its messages. Returns whether that has finished."""
    await require_may_purge(purger)
    return await purger.purge(home_id, seconds=PURGE_SECONDS)


async def erase_threads(store: Store, purger: Purger, ids: Sequence[str]) -> bool:
    """Before the purge of their channel or DM, which would take several transactions for each, to
    keep their followers' state right. Returns whether it has finished with these."""

    async def end(mutation: Mutation) -> None:
        await mutation.lock(ids)
        for thread in mutation.locked.values():
            if not thread.erased_pos:
                thread.archived, thread.erased_pos = True, max(1, pos_of(thread))
                thread.floor_seq = thread.latest_seq
                thread.floor_activity_seq = thread.latest_activity_seq
                mutation.mark_changed(thread, details=True)

    if not ids:
        return True
    await require_may_purge(purger)
    await purger.exclude_older_servers()
    await mutate(store, end)
    limit = ROWS_AT_ONCE
    deletes: list[Delete] = [
        lambda q: q.erase_mentions(scope_ids=ids, limit=limit),
        lambda q: q.erase_reactions(scope_ids=ids, limit=limit),
        lambda q: q.erase_drafts(scope_ids=ids, limit=limit),
        lambda q: q.erase_pieces(scope_ids=ids, limit=limit),
        lambda q: q.erase_summaries(scope_ids=ids, limit=limit),
        lambda q: q.erase_activities(scope_ids=ids, limit=limit),
        lambda q: q.erase_messages(scope_ids=ids, limit=limit),
    ]
    return await delete_in_turn(store.db, deletes, limit)


async def delete_in_turn(db: Database, deletes: Iterable[Delete], limit: int) -> bool:
    """Each is a transaction. Stops at one that fills its limit, and returns whether none did."""
    for delete in deletes:
        if await db.transact(delete, idempotent=True) >= limit:
            return False
    return True


async def invitations_after(q: AsyncQuerier, job: Job, limit: int) -> list[rows.Invitation]:
    """The job's place is the last one's expiry and id."""
    at, _, after_id = job.after.partition(" ")
    return await q.invitation_list(
        workspace_id=job.workspace_id, after_expires_at=int(at or 0), after_id=after_id, limit=limit
    )


async def audit_entries_after(q: AsyncQuerier, job: Job, limit: int) -> list[rows.AuditEntry]:
    """Newest first. The job's place is the last one's time and id."""
    at, _, entry_id = job.after.partition(" ")
    return await q.audit_list_by_workspace(
        workspace_id=job.workspace_id, before_at=int(at or MAX_SEQ), before_id=entry_id, limit=limit
    )


def _messages_in(scopes: Iterable[rows.ScopeSize]) -> int:
    """From the scopes' own rows, so a deleted message counts too."""
    return sum(scope.latest_seq - scope.floor_seq for scope in scopes)


async def count_messages(
    q: AsyncQuerier, job: Job, scope_ids: Sequence[str]
) -> list[rows.ScopeSize]:
    """Before their purge, which keeps no count."""
    found = await q.scope_list_sizes(ids=scope_ids, workspace_id=job.workspace_id)
    job.counts["messages"] += _messages_in(found)
    return found


class Tally:
    """Counts for a preview, up to a budget."""

    def __init__(self, q: AsyncQuerier, workspace_id: str) -> None:
        self.counts: Counter[str] = Counter(messages=0, files=0)
        self.is_partial = False
        self._q, self._workspace_id = q, workspace_id
        self._scopes_left = MAX_COUNTED_SCOPES

    async def add(self, scope_ids: Sequence[str]) -> list[rows.ScopeSize]:
        """Returns those that it counted."""
        found = await self._q.scope_list_sizes(ids=scope_ids, workspace_id=self._workspace_id)
        found = [scope for scope in found if not scope.erased_pos]
        self._scopes_left -= len(scope_ids)
        self.counts["messages"] += _messages_in(found)
        room = MAX_COUNTED_FILES - self.counts["files"]
        homes = [scope.id for scope in found if scope.type != "thread"]
        files = await self._q.file_list_in_scopes(scope_ids=homes, limit=room + 1)
        self.counts["files"] += min(room, len(files))
        self.is_partial |= len(files) > room
        return found

    async def add_pages(
        self, ids_after: Callable[[str], Awaitable[list[str]]]
    ) -> list[rows.ScopeSize]:
        """`ids_after` reads a page of `COUNT_PAGE`."""
        counted: list[rows.ScopeSize] = []
        page = await ids_after("")
        while page and self._scopes_left > 0:
            counted += await self.add(page)
            page = await ids_after(page[-1]) if len(page) == COUNT_PAGE else []
        self.is_partial |= bool(page)
        return counted


class Leftovers:
    """Deletes what a purge leaves of ended scopes, but not their rows or their memberships."""

    def __init__(self, store: Store, files: FileSweeper) -> None:
        self._store, self._files = store, files

    async def delete(self, job: Job, scope_ids: Sequence[str]) -> bool:
        """One batch. Returns whether nothing is left."""
        return (
            await self._forget_names(scope_ids)
            and await self._delete_index(scope_ids)
            and await self._free_files(job, scope_ids)
        )

    async def _forget_names(self, scope_ids: Sequence[str]) -> bool:
        db = self._store.db
        names = await db.q.channel_name_list_of_scopes(scope_ids=scope_ids, limit=NAMES_AT_ONCE)
        for name in names:
            await db.transact(partial(forget_name, name), idempotent=True)
        await db.q.client_request_delete(ids=scope_ids)
        return len(names) < NAMES_AT_ONCE

    async def _delete_index(self, ids: Sequence[str]) -> bool:
        """Indexing needs a row of the queue, and scrubbing a head. So those go first, which waits
        for whoever is at work and stops them."""
        limit = BLOBS_AT_ONCE
        deletes: list[Delete] = [
            lambda q: q.erase_search_queue(home_ids=ids, limit=limit),
            lambda q: q.erase_scrub_queue(scope_ids=ids),
            lambda q: q.erase_embedding_queue(scope_ids=ids, limit=limit),
            lambda q: q.erase_search_heads(home_ids=ids),
            lambda q: q.erase_search_blocks(home_ids=ids, limit=limit),
            lambda q: q.erase_search_shelves(home_ids=ids, limit=limit),
            lambda q: q.erase_sketch_heads(home_ids=ids),
            lambda q: q.erase_sketch_blocks(home_ids=ids, limit=limit),
        ]
        db, more = self._store.db, ROWS_AT_ONCE
        embeddings: list[Delete] = [
            lambda q: q.erase_sketch_places(scope_ids=ids, limit=more),
            lambda q: q.erase_embeddings(scope_ids=ids, limit=more),
        ]
        if db.is_tidb:
            embeddings.append(lambda q: q.erase_vectors(scope_ids=ids, limit=more))
        return await delete_in_turn(db, deletes, limit) and await delete_in_turn(
            db, embeddings, more
        )

    async def _free_files(self, job: Job, scope_ids: Sequence[str]) -> bool:
        """Those never sent, and those whose bytes the sweeper has yet to free."""
        q = self._store.q
        ids = await q.file_list_in_scopes(scope_ids=scope_ids, limit=BLOBS_AT_ONCE)
        await q.file_mark_deleted(ids=ids)
        keys = [(job.workspace_id, file_id) for file_id in ids]
        if not await self._files.free(await q.file_list(keys=keys)):
            raise NotYet(FILE_STORE_SECONDS)
        return len(ids) < BLOBS_AT_ONCE
