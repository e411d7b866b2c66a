"""A file as a model can take it: a page of its text, or an image's thumbnail."""

import base64
import codecs
from typing import Annotated, Any

from msgspec import Meta

from agentteam.errors import BadRequest
from agentteam.files.service import Files
from agentteam.im import authz
from agentteam.wire.requests import Request, Seq

PAGE_BYTES = 40_000
THUMBNAIL = "thumbnail"


class ReadFile(Request):
    offset: Annotated[Seq, Meta(description="The `nextOffset` of the page before.")] = 0


async def read_file(
    files: Files, member: authz.Member, file_id: str, offset: int
) -> dict[str, Any]:
    file = await files.find(member, file_id)
    about = {"name": file.name, "size": file.size, "contentType": file.content_type}
    if file.width:
        return about | {THUMBNAIL: base64.b64encode(await files.read_thumbnail(file)).decode()}
    span = range(offset, min(file.size, offset + PAGE_BYTES))
    page = b"".join([chunk async for chunk in await files.read(file, span)]) if span else b""
    is_last = span.stop == file.size
    try:  # A character that the page's end cuts in two is left for the next.
        text, used = codecs.utf_8_decode(page, "strict", is_last)
    except UnicodeDecodeError:
        text, used = "\0", 0
    if "\0" in text:
        raise BadRequest("the file is neither an image nor UTF-8 text from that `offset`")
    return about | {"text": text, "nextOffset": None if is_last else offset + used}
