"""The blobs of a running server. Whatever blocks runs on threads of its own."""

import asyncio
import errno
from collections.abc import AsyncIterable, AsyncIterator, Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, asynccontextmanager, suppress
from typing import IO, TypeVar

import structlog

from agentteam.blobs.backend import CHUNK_BYTES, Backend, put
from agentteam.blobs.binding import SECRET_NAME, Binding, next_binding
from agentteam.errors import NotFound, Unavailable
from agentteam.storage import AsyncQuerier

T = TypeVar("T")

THREADS = 32
PUBLISHING_AT_ONCE = 8
"""Each holds a thread for long, and with S3 a part in memory."""
WRONG_STORE = (
    "this server's file store is not the one that holds this database's files: "
    "the operator must give every server the same AGENTTEAM_FILES_URL"
)

log = structlog.get_logger()


class Blobs:
    """A name is `kind/rest`, such as `pictures/pic_1f…`, and is never used for other bytes.

    A failure of the store is a 503, with its cause in the log. Backups hold every blob."""

    def __init__(self, q: AsyncQuerier, backend: Backend) -> None:
        self._q, self._backend = q, backend
        self._threads = ThreadPoolExecutor(THREADS, "blobs")
        self._publishing = asyncio.Semaphore(PUBLISHING_AT_ONCE)
        self._marking = asyncio.Lock()
        self._has_marked = False
        self._checked: Binding | None = None

    async def _run(self, work: Callable[..., T], *arguments: object) -> T:
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work, *arguments)
        except OSError as error:
            log.error("file_store_failed", store=str(self._backend), cause=str(error))
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise Unavailable("the disk for files is full", "file_store_full") from None
            message = "the file store failed; the server's log has the cause"
            raise Unavailable(message, "file_store_failed") from None

    async def check(self) -> Binding | None:
        """Raises unless this is the database's own store, or the database has none yet."""
        self._checked = None
        binding = Binding.parse(await self._q.secret_get(name=SECRET_NAME))
        if binding and not await self._run(binding.is_marked, self._backend):
            log.error("file_store_mismatch", store=str(self._backend), hint=WRONG_STORE)
            raise Unavailable(WRONG_STORE, "file_store_mismatch")
        self._checked = binding
        return binding

    async def _check_for_write(self) -> Binding:
        if self._has_marked and (current := await self.check()):
            return current
        async with self._marking:
            while not ((current := await self.check()) and self._has_marked):
                new = next_binding(current)
                await self._run(new.leave_mark, self._backend)
                if await (
                    self._q.file_store_rebind(new=str(new), old=str(current))
                    if current
                    else self._q.file_store_bind(secret=str(new))
                ):
                    self._has_marked = True
                    return new
                await self._run(new.remove_mark, self._backend)  # Another server was first.
            return current

    async def put(self, name: str, content: bytes) -> None:
        binding = await self._check_for_write()
        await self._run(put, self._backend, binding.key(name), content)

    async def get(self, name: str) -> bytes:
        """For a blob that is known to be small."""
        return b"".join([chunk async for chunk in await self.open(name)])

    @asynccontextmanager
    async def staged(self, chunks: AsyncIterable[bytes]) -> AsyncIterator[IO[bytes]]:
        """Write a stream to a local file, at whose end it stands. `publish` keeps it."""
        await self._check_for_write()
        cleanup = ExitStack()
        try:
            file: IO[bytes] = await self._run(
                lambda: cleanup.enter_context(self._backend.staging())
            )
            held = bytearray()
            async for chunk in chunks:
                held += chunk
                if len(held) >= CHUNK_BYTES:
                    await self._run(file.write, held)
                    held = bytearray()
            await self._run(file.write, held)
            await self._run(file.flush)
            yield file
        finally:
            with suppress(Unavailable):
                await asyncio.shield(self._run(cleanup.close))

    async def publish(self, staged: IO[bytes], name: str) -> None:
        async with self._publishing:
            binding = await self._check_for_write()
            await self._run(self._backend.publish, staged, binding.key(name))

    async def open(self, name: str, span: range | None = None) -> AsyncIterator[bytes]:
        """It has read the first chunk, so a missing blob is a 404 before any answer has begun."""
        if binding := self._checked or await self.check():
            chunks = self._backend.read(binding.key(name), span)
            if (first := await self._run(_first_chunk, chunks)) is not None:
                return self._stream(first, chunks)
            await self.check()
        log.warning("blob_missing", store=str(self._backend), name=name)
        raise NotFound("file in the file store")

    async def _stream(
        self, chunk: bytes, rest: Generator[bytes, None, None]
    ) -> AsyncIterator[bytes]:
        """`rest` closes its file when the last reference goes: a thread may still be in it."""
        while chunk:
            yield chunk
            chunk = await self._run(next, rest, b"")

    async def delete(self, *names: str) -> None:
        # Checked anew: to delete from the wrong store would succeed, and free nothing.
        if binding := await self.check():
            for name in names:
                await self._run(self._backend.delete, binding.key(name))

    async def sweep_staging(self) -> None:
        await self._run(self._backend.sweep_staging)


def _first_chunk(chunks: Generator[bytes, None, None]) -> bytes | None:
    try:
        return next(chunks, b"")
    except FileNotFoundError:
        return None
