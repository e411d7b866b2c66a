from fastapi import APIRouter

from agentteam.accounts import users
from agentteam.accounts.pictures import Pictures
from agentteam.api.binary import Download, Upload
from agentteam.api.routing import API, AnyMember, AnyToken, MsgspecRoute, W
from agentteam.blobs.images import THUMBNAIL_TYPE
from agentteam.im.commit.store import Store
from agentteam.im.workspaces import find_member
from agentteam.settings import Settings
from agentteam.wire.administration import MAX_PICTURE_BYTES, User

router = APIRouter(route_class=MsgspecRoute, tags=["Users"])
PICTURE = API + "/users/{userId}/picture"


def _shown(picture: bytes) -> Download:
    return Download(picture, len(picture), image_type=THUMBNAIL_TYPE)


@router.post(PICTURE)
async def set_picture(
    store: Store,
    settings: Settings,
    pictures: Pictures,
    principal: AnyToken,
    user_id: str,
    upload: Upload,
) -> User:
    """Set a user's picture, from a JPEG, PNG, GIF or WebP.

    For the user themselves, or the operator. Only a small square of its middle is kept.
    """
    await users.find_managed_user(store.q, principal, user_id)
    content = await upload.read(MAX_PICTURE_BYTES)
    return users.user_view(settings, await pictures.set(principal, user_id, content))


@router.get(PICTURE)
async def get_picture(
    store: Store, pictures: Pictures, principal: AnyToken, user_id: str
) -> Download:
    """A user's picture.

    For the user themselves, or the operator.
    """
    return _shown(await pictures.get(await users.find_managed_user(store.q, principal, user_id)))


@router.delete(PICTURE)
async def remove_picture(
    store: Store, settings: Settings, pictures: Pictures, principal: AnyToken, user_id: str
) -> User:
    """Remove a user's picture.

    For the user themselves, or the operator.
    """
    await users.find_managed_user(store.q, principal, user_id)
    return users.user_view(settings, await pictures.remove(principal, user_id))


@router.get(W + "/members/{memberId}/picture")
async def get_member_picture(
    store: Store, pictures: Pictures, member: AnyMember, member_id: str
) -> Download:
    """A member's picture."""
    user_id = (await find_member(store.q, member.workspace_id, member_id)).user_id
    return _shown(await pictures.get(await store.q.user_get(id=user_id) if user_id else None))
