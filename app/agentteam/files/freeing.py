"""Frees the bytes of files that were deleted, or never sent.

A row is first marked `deleted`, then loses its blobs, and goes last, so a crash at any point leaves
work that the next sweep finds. Every server sweeps, and two at once do no harm.
"""

import asyncio
import math
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from agentteam.background import sleep_about
from agentteam.batching import chunks, keyset_pages
from agentteam.blobs.names import FILES, THUMBNAILS, blob_name
from agentteam.blobs.store import Blobs
from agentteam.clock import now_ms
from agentteam.cluster.messages import FileDeleted
from agentteam.errors import Unavailable
from agentteam.im.commit.store import Store
from agentteam.im.messages.attachments import drop_unsent
from agentteam.settings import Settings
from agentteam.storage import rows

PAGE = 100
BACKFILL = "files_of_deleted_messages"


class SweptPage(NamedTuple):
    unsent: int
    is_freed: bool
    end: str | None
    """Where the next page starts, or None after the last."""


class FileSweeper:
    def __init__(self, store: Store, blobs: Blobs, settings: Settings) -> None:
        self._store, self._blobs, self._settings = store, blobs, settings
        self._has_deleted = asyncio.Event()
        self._deleted: list[tuple[str, str]] = []
        store.hints.listen(FileDeleted, self._note)

    def _note(self, hint: FileDeleted) -> None:
        self._deleted.append((hint.workspace_id, hint.file_id))
        self._has_deleted.set()

    async def free_step(self) -> None:
        await self._has_deleted.wait()
        self._has_deleted.clear()
        deleted, self._deleted = self._deleted, []
        for keys in chunks(deleted, PAGE):
            await self.free(await self._store.q.file_list(keys=keys))

    async def sweep_step(self) -> None:
        with suppress(Unavailable):
            await self._blobs.check()  # A wrong store is in the log from the start.
        await sleep_about(self._settings.sweep_seconds)
        await self.sweep()

    async def sweep(self) -> None:
        through = now_ms() - self._settings.unsent_file_seconds * 1000
        async for page in keyset_pages(self._pending_after, PAGE):
            await self._sweep(page, through)
        with suppress(Unavailable):
            await self._blobs.sweep_staging()

    async def sweep_member(self, member_id: str, skip_id: str) -> SweptPage:
        """One page of the queue. All of this member's unsent files count as expired."""
        page = await self._store.q.file_list_pending(skip_id=skip_id, limit=PAGE)
        own = [file for file in page if file.member_id == member_id]
        return SweptPage(
            unsent=sum(file.state == "unsent" for file in own),
            is_freed=await self._sweep(own, math.inf),
            end=page[-1].pending_id if len(page) == PAGE else None,
        )

    async def _sweep(self, page: list[rows.File], expired_through: float) -> bool:
        expired: dict[str, list[rows.File]] = defaultdict(list)
        for file in page:
            if file.state == "unsent" and file.created_at <= expired_through:
                expired[file.scope_id].append(file)
        for files in expired.values():
            await drop_unsent(self._store, files)
        keys = [(file.workspace_id, file.id) for file in page]
        return await self.free(await self._store.q.file_list(keys=keys) if expired else page)

    async def _pending_after(self, last: rows.File | None) -> list[rows.File]:
        skip_id = last.pending_id if last else ""
        return await self._store.q.file_list_pending(skip_id=skip_id, limit=PAGE)

    async def free(self, files: list[rows.File]) -> bool:
        """Those that are deleted. False if a backup, or a failure of the store, has kept them."""
        q, deleted = self._store.q, [file for file in files if file.state == "deleted"]
        # Asked after they were read: a backup that starts later sees them as deleted too.
        if deleted and await q.file_freeing_is_allowed():
            with suppress(Unavailable):  # The store has logged the cause, and a sweep tries again.
                await self._blobs.delete(
                    *(blob_name(FILES, file.id) for file in deleted),
                    *(blob_name(THUMBNAILS, file.id) for file in deleted if file.width),
                )
                await q.file_delete(ids=[file.id for file in deleted])
                return True
        return not deleted

    async def backfill(self, after_id: str) -> str | None:
        """A server from before files deletes a message and leaves them."""
        q = self._store.q
        page = await q.file_list_all(after_id=after_id, limit=PAGE)
        sent = [(file, (file.message_scope_id or "", file.message_id or "")) for file in page]
        sent = [(file, key) for file, key in sent if file.state == "sent"]
        found = await q.message_list_undeleted(keys=list({key for _, key in sent}))
        undeleted = {(message.scope_id, message.id) for message in found}
        if left := [file.id for file, key in sent if key not in undeleted]:
            await q.file_mark_deleted(ids=left)
        return page[-1].id if len(page) == PAGE else None
