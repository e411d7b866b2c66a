"""Profile pictures: a small square for each user, in the blob store.

A picture that no user names has a row in `stray_pictures`, from before its bytes are written and
until they are gone. So whatever a crash interrupts, the sweep finds.
"""

from contextlib import suppress

from agentteam.accounts.users import lock_user
from agentteam.background import sleep_about
from agentteam.batching import keyset_pages
from agentteam.blobs.images import Thumbnailer
from agentteam.blobs.names import picture_name
from agentteam.blobs.store import Blobs
from agentteam.clock import now_ms
from agentteam.errors import BadRequest, NotFound, Unavailable
from agentteam.ids import new_id
from agentteam.im import audit
from agentteam.im.authz.callers import Principal
from agentteam.im.commit.store import Store
from agentteam.settings import Settings
from agentteam.storage import AsyncQuerier, rows

SIDE = 256
STRAY_MS = 3_600_000
"""A younger stray may be an upload that is under way."""
PAGE = 100


class Pictures:
    def __init__(
        self, store: Store, settings: Settings, blobs: Blobs, thumbnailer: Thumbnailer
    ) -> None:
        self._store, self._settings = store, settings
        self._blobs, self._thumbnailer = blobs, thumbnailer

    async def get(self, user: rows.User | None) -> bytes:
        if user is None or user.picture_id is None:
            raise NotFound("picture")
        return await self._blobs.get(picture_name(user.picture_id))

    async def set(self, actor: Principal, user_id: str, content: bytes) -> rows.User:
        image = await self._thumbnailer.examine(content, SIDE, square=True)
        if image is None:
            most = self._thumbnailer.max_pixels
            message = f"a picture must be a JPEG, PNG, GIF or WebP of at most {most:,} pixels"
            raise BadRequest(message, "not_an_image")
        picture_id = new_id("pic")
        await self._store.q.stray_picture_insert(id=picture_id, created_at=now_ms())
        await self._blobs.put(picture_name(picture_id), image.thumbnail)
        try:
            return await self._replace(actor, user_id, picture_id)
        except NotFound:  # The user has been erased meanwhile.
            await self._free([picture_id])
            raise

    async def remove(self, actor: Principal, user_id: str) -> rows.User:
        return await self._replace(actor, user_id, None)

    async def _replace(self, actor: Principal, user_id: str, picture_id: str | None) -> rows.User:
        async def replace(q: AsyncQuerier) -> tuple[rows.User, str | None]:
            user = await lock_user(q, user_id)
            if (old_id := user.picture_id) == picture_id:
                return user, None
            if picture_id and not await q.stray_picture_delete(id=picture_id):
                raise Unavailable("the upload took too long; try again")
            if old_id:
                await q.stray_picture_insert(id=old_id, created_at=0)
            user.picture_id = picture_id
            await q.user_save(user)
            await audit.record(
                q, actor, "user.changed", user_id, user_id=user_id, profile=["picture"]
            )
            return user, old_id

        user, old_id = await self._store.db.transact(replace, idempotent=True)
        if old_id:
            with suppress(Unavailable):  # The sweep tries again.
                await self._free([old_id])
        return user

    async def _free(self, picture_ids: list[str]) -> bool:
        if not await self._store.q.file_freeing_is_allowed():  # A backup may yet copy them.
            return False
        await self._blobs.delete(*map(picture_name, picture_ids))
        # One by one: MySQL would scan so small a table, and lock the rows of uploads under way.
        for picture_id in picture_ids:
            await self._store.q.stray_picture_delete(id=picture_id)
        return True

    async def sweep(self) -> bool:
        """False if a backup keeps some for now."""
        before, is_done = now_ms() - STRAY_MS, True
        async for strays in keyset_pages(self._strays_after, PAGE):
            if old := [stray.id for stray in strays if stray.created_at < before]:
                is_done &= await self._free(old)
        return is_done

    async def _strays_after(self, last: rows.StrayPicture | None) -> list[rows.StrayPicture]:
        return await self._store.q.stray_picture_list(after_id=last.id if last else "", limit=PAGE)

    async def step(self) -> None:
        await sleep_about(self._settings.sweep_seconds)
        if self._store.placement.leads("sweeps"):
            await self.sweep()
