from fastapi import APIRouter
from starlette.datastructures import Headers

from agentteam.accounts.own_exports import OwnExports
from agentteam.api.binary import Download
from agentteam.api.files import download_of
from agentteam.api.routing import AnyMember, MsgspecRoute, W
from agentteam.files.service import Files
from agentteam.wire.exports import Export, OwnMessagePage
from agentteam.wire.requests import PageQuery

router = APIRouter(route_class=MsgspecRoute, tags=["Exports"])
EXPORT = W + "/exports/{exportId}"


@router.post(W + "/exports", status_code=201)
async def start_export(exports: OwnExports, member: AnyMember) -> Export:
    """Start an export of what the caller wrote here.

    For people. It goes into the audit log, and lasts a day.
    """
    return await exports.start(member)


@router.get(EXPORT + "/messages")
async def list_exported_messages(
    exports: OwnExports, member: AnyMember, export_id: str, query: PageQuery
) -> OwnMessagePage:
    """The caller's own messages, by scope and `seq`, from channels that they have left too.

    Follow `nextCursor` until it is null: a short or empty page does not mean the end.
    """
    return await exports.page(member, export_id, query)


@router.get(EXPORT + "/files/{fileId}", responses={206: {}})
async def download_exported_file(
    exports: OwnExports,
    files: Files,
    member: AnyMember,
    export_id: str,
    file_id: str,
    headers: Headers,
) -> Download:
    """The bytes of a file that the caller sent. It takes one `Range`."""
    return await download_of(files, await exports.find_file(member, export_id, file_id), headers)
