"""Uploads and downloads. `im/messages/attachments.py` ties a file to its message."""

from collections.abc import AsyncIterable, AsyncIterator

from agentteam.blobs.images import Thumbnailer
from agentteam.blobs.names import FILES, THUMBNAILS, blob_name
from agentteam.blobs.store import Blobs
from agentteam.clock import now_ms
from agentteam.errors import Conflict, NotFound
from agentteam.files.content_types import content_type_of
from agentteam.files.freeing import FileSweeper
from agentteam.ids import new_id
from agentteam.im import authz
from agentteam.im.commit.store import Store
from agentteam.im.messages.attachments import drop_unsent, locate
from agentteam.settings import Settings
from agentteam.storage import rows

THUMBNAIL_PIXELS = 720


class Files:
    def __init__(
        self, store: Store, blobs: Blobs, thumbnailer: Thumbnailer, settings: Settings
    ) -> None:
        self.max_bytes = settings.max_file_bytes
        self.sweeper = FileSweeper(store, blobs, settings)
        self._store, self._blobs, self._thumbnailer = store, blobs, thumbnailer

    async def upload(
        self,
        member: authz.Member,
        scope_id: str,
        name: str,
        declared_type: str,
        chunks: AsyncIterable[bytes],
    ) -> rows.File:
        access = authz.require_writable(member, await self._store.visible(member, scope_id))
        home_id = (access.parent or access).scope.id
        file = await self.keep(member, home_id, name, declared_type, chunks)
        await self._undo_if_erased(file)
        return file

    async def keep(
        self,
        member: authz.Member,
        home_id: str,
        name: str,
        declared_type: str,
        chunks: AsyncIterable[bytes],
    ) -> rows.File:
        """Stores an unsent file of a channel or DM, and checks no access."""
        async with self._blobs.staged(chunks) as staged:
            size = staged.tell()
            image = await self._thumbnailer.examine(staged, THUMBNAIL_PIXELS)
            file = rows.File(
                id=(file_id := new_id("fil")),
                workspace_id=member.workspace_id,
                scope_id=home_id,
                member_id=member.id,
                state="unsent",
                name=name,
                size=size,
                content_type=image.content_type if image else content_type_of(name, declared_type),
                width=image.width if image else 0,
                height=image.height if image else 0,
                message_scope_id=None,
                message_id=None,
                created_at=now_ms(),
                pending_id=file_id,
            )
            # The row comes first, so that no crash leaves bytes that the sweep cannot find.
            await self._store.db.transact(lambda q: q.file_insert(file), idempotent=True)
            await self._blobs.publish(staged, blob_name(FILES, file.id))
        if image:
            await self._blobs.put(blob_name(THUMBNAILS, file.id), image.thumbnail)
        return file

    async def _undo_if_erased(self, file: rows.File) -> None:
        """An upload can outlast the whole erasure of its uploader, channel or workspace, which may
        have missed its row, or deleted that before the bytes were there."""
        store = self._store
        home = (await store.scopes.read(store.q, [file.scope_id])).get(file.scope_id)
        gone = await store.q.member_list_gone(
            ids=[file.member_id], workspace_ids=[file.workspace_id]
        )
        if home is None or home.erased_pos or gone:
            await self._blobs.delete(blob_name(FILES, file.id), blob_name(THUMBNAILS, file.id))
            await store.db.transact(
                lambda q: q.file_discard(id=file.id, workspace_id=file.workspace_id),
                idempotent=True,
            )
            raise NotFound("scope")

    async def find(self, member: authz.Member, file_id: str) -> rows.File:
        """A file that the member may read now."""
        store = self._store
        found = await store.q.file_list(keys=[(member.workspace_id, file_id)])
        if not found:
            raise NotFound("file")
        [file] = found
        access, has_message = await locate(store, member.id, file)
        if not authz.can_read_file(member, access, file, has_message=has_message):
            raise NotFound("file")
        return file

    async def read(self, file: rows.File, span: range | None) -> AsyncIterator[bytes]:
        return await self._blobs.open(blob_name(FILES, file.id), span)

    async def read_thumbnail(self, file: rows.File) -> bytes:
        if not file.width:
            raise NotFound("thumbnail: the file is not an image that is safe to show")
        return await self._blobs.get(blob_name(THUMBNAILS, file.id))

    async def discard(self, member: authz.Member, file_id: str) -> None:
        file = await self.find(member, file_id)
        if file.state == "sent" or not await drop_unsent(self._store, [file]):
            raise Conflict("the file has been sent: delete its message", "file_sent")
