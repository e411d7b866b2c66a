"""The scenario's steps for files."""

import io
from functools import partial

from PIL import Image

from agentteam.blobs.address import open_backend
from agentteam.blobs.store import Blobs
from agentteam.wire.requests import MAX_FILES
from guardrails.live.visitor import Visitor, expect


async def files(v: Visitor) -> None:
    scope, picture = f"W/scopes/{v.world.hot}", io.BytesIO()
    Image.new("RGB", (8, 8)).save(picture, "PNG")

    async def upload(step: str, content: bytes = b"notes") -> str:
        url = f"POST {scope}/files?name=a"
        return str((await v.call(step, "owner", url, content))["fileId"])

    file_ids = [await upload("") for _ in range(MAX_FILES - 1)]
    file_ids.append(image_id := await upload("upload", picture.getvalue()))
    sent = await v.call("send with files", "owner", f"POST {scope}/messages", {"fileIds": file_ids})
    got = await v.call("download", "reader", f"GET W/files/{image_id}")
    expect(got == picture.getvalue(), "the bytes")
    await v.call("thumbnail", "reader", f"GET W/files/{image_id}/thumbnail")
    message = f"{scope}/messages/{sent['message']['messageId']}"
    await v.call("delete a message with files", "owner", f"DELETE {message}")
    await v.call("discard a file", "owner", f"DELETE W/files/{await upload('')}")


async def files_of_the_operator(v: Visitor) -> None:
    im = v.stage.im
    restarted = Blobs(im.store.q, open_backend(None, im.settings.data_dir))
    upload = partial(restarted.put, "pictures/first", b"")
    await v.work("a server's first upload", "POST W/scopes/{scopeId}/files", upload)

    file = await v.call("", "owner", f"POST W/scopes/{v.world.hot}/files?name=a", b"")
    orphan = "UPDATE files SET state = 'sent', message_id = 'msg_gone' WHERE id = %s"
    v.stage.admin.cursor().execute(orphan, file["fileId"])
    backfill = partial(im.files.sweeper.backfill, file["fileId"][:-1])
    await v.work("files that an older server left", "background: Backfills.step", backfill)


async def backup(v: Visitor) -> None:
    """Played last: the lock stays with its connection, and TiDB takes a second to see that."""

    async def pause() -> None:
        await v.stage.im.store.q.file_freeing_pause(seconds=1)

    await v.stage.run_as("agentteam backup", pause)
