"""Uploads and downloads, in constant memory."""

import asyncio
import os
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from pathlib import Path

import httpx

from agentteam_client.administration import Administration
from agentteam_client.errors import AgentTeamError
from agentteam_client.models import File

CHUNK_BYTES = 256 * 1024
PathLike = str | os.PathLike[str]


async def _chunks_of(path: Path, size: int) -> AsyncIterator[bytes]:
    """Just `size` bytes, so that a log which grows meanwhile still fits its `Content-Length`."""
    with await asyncio.to_thread(path.open, "rb") as file:
        while size:
            if not (chunk := await asyncio.to_thread(file.read, min(size, CHUNK_BYTES))):
                raise AgentTeamError(f"{path} shrank while it was being uploaded")
            size -= len(chunk)
            yield chunk


def _size_of(path: Path) -> int:
    size = path.stat().st_size
    if not path.is_file():
        raise AgentTeamError(f"{path} is not an ordinary file")
    return size


class FileCalls(Administration):
    async def upload(
        self,
        scope_id: str,
        content: bytes | os.PathLike[str],
        name: str | None = None,
        content_type: str = "application/octet-stream",
    ) -> File:
        """Store bytes, or the file at a `Path`, to send with `file_ids` in this scope or its
        threads. A retry may leave a second copy, which expires unsent."""
        body: Callable[[], bytes | AsyncIterator[bytes]]
        if isinstance(content, bytes):
            size, body = len(content), lambda: content
        else:
            path = Path(content)
            size, name = await asyncio.to_thread(_size_of, path), name or path.name
            body = lambda: _chunks_of(path, size)  # noqa: E731
        if not name:
            raise ValueError("bytes need a `name`")
        about = {"Content-Type": content_type, "Content-Length": str(size)}
        route, transport = self._path("scopes", scope_id, "files"), self._transport
        return await transport.retrying(
            lambda: transport.attempt(File, "POST", route, body(), {"name": name}, about)
        )

    async def download(self, file_id: str) -> bytes:
        """All of a file, in memory."""
        return await self._gather(self._path("files", file_id))

    async def thumbnail(self, file_id: str) -> bytes:
        """A WebP of at most 720 pixels each way, for a file that has `image`."""
        return await self._gather(self._path("files", file_id, "thumbnail"))

    async def save_file(
        self, file_id: str, path: PathLike, *, export_id: str | None = None
    ) -> None:
        """Download to `path`, which appears or is replaced only once the file is whole. With an
        `export_id` it is a file of your own, even from a channel that you have left."""
        route = self._path(*(("exports", export_id) if export_id else ()), "files", file_id)
        staging = Path(path).with_name(f".agentteam-{secrets.token_hex(6)}.partial")
        try:
            with await asyncio.to_thread(staging.open, "xb") as file:
                await self._fetch(route, lambda chunk: asyncio.to_thread(file.write, chunk))
            staging.replace(path)
        finally:
            staging.unlink(missing_ok=True)

    async def discard_file(self, file_id: str) -> None:
        """Free an upload that will not be sent."""
        await self._transport.call(object, "DELETE", self._path("files", file_id), repeatable=False)

    async def _gather(self, route: str) -> bytes:
        chunks: list[bytes] = []

        async def keep(chunk: bytes) -> None:
            chunks.append(chunk)

        await self._fetch(route, keep)
        return b"".join(chunks)

    async def _fetch(self, route: str, write: Callable[[bytes], Awaitable[object]]) -> None:
        """A download that is cut goes on from where it was."""
        written = 0

        async def attempt() -> None:
            nonlocal written
            headers = {"Range": f"bytes={written}-"} if written else {}
            async with self._transport.request("GET", route, None, None, headers) as response:
                skip = 0 if response.status_code == httpx.codes.PARTIAL_CONTENT else written
                async for chunk in response.aiter_bytes(CHUNK_BYTES):
                    new, skip = chunk[skip:], max(0, skip - len(chunk))
                    await write(new)
                    written += len(new)

        await self._transport.retrying(attempt)
