from collections.abc import AsyncIterator

from fastapi import APIRouter
from starlette.datastructures import Headers

from agentteam.api.admission import Admission, RateLimits
from agentteam.api.binary import Download, Upload, requested_span
from agentteam.api.routing import AnyMember, MsgspecRoute, W
from agentteam.blobs.images import THUMBNAIL_TYPE
from agentteam.files.service import Files
from agentteam.im.messages.attachments import file_view
from agentteam.storage import rows
from agentteam.wire.files import UploadQuery
from agentteam.wire.models import File
from agentteam.wire.responses import Done

router = APIRouter(route_class=MsgspecRoute, tags=["Files"])
FILE = W + "/files/{fileId}"


@router.post(W + "/scopes/{scopeId}/files", status_code=201)
async def upload_file(
    files: Files,
    admission: Admission,
    member: AnyMember,
    scope_id: str,
    query: UploadQuery,
    upload: Upload,
) -> File:
    """Upload a file, to send with `fileIds` in this scope or its threads.

    The body is its bytes. Until it is sent only the uploader can read it, and it expires.
    """
    chunks = upload.chunks(files.max_bytes)
    if admission.limits:
        chunks = _counted(chunks, admission.limits, member.id)
    declared_type = upload.headers.get("content-type", "")
    return file_view(await files.upload(member, scope_id, query.name, declared_type, chunks))


async def _counted(
    chunks: AsyncIterator[bytes], limits: RateLimits, member_id: str
) -> AsyncIterator[bytes]:
    """Its size is known only at the end. One who is over the rate already is refused at once."""
    size = 0
    limits.count_upload(member_id, size)
    async for chunk in chunks:
        size += len(chunk)
        yield chunk
    limits.count_upload(member_id, size)


@router.get(FILE, responses={206: {}})
async def download_file(
    files: Files, member: AnyMember, file_id: str, headers: Headers
) -> Download:
    """A file's bytes, for whoever may read its message.

    It takes one `Range`. Only a file with `image` is served inline and as its own type.
    """
    return await download_of(files, await files.find(member, file_id), headers)


async def download_of(files: Files, file: rows.File, headers: Headers) -> Download:
    etag = f'"{file.id}"'
    span = requested_span(headers, file.size, etag)
    return Download(
        await files.read(file, span),
        file.size,
        image_type=file.content_type if file.width else None,
        name=file.name,
        span=span,
        headers={"etag": etag, "accept-ranges": "bytes"},
    )


@router.get(FILE + "/thumbnail")
async def download_thumbnail(files: Files, member: AnyMember, file_id: str) -> Download:
    """A small WebP of a file that has `image`."""
    thumbnail = await files.read_thumbnail(await files.find(member, file_id))
    return Download(thumbnail, len(thumbnail), image_type=THUMBNAIL_TYPE)


@router.delete(FILE)
async def discard_file(files: Files, member: AnyMember, file_id: str) -> Done:
    """Discard one's own unsent file."""
    await files.discard(member, file_id)
    return Done()
