"""Writes one answer into as many streamed messages as it needs, however often it is begun.

Each message has a `clientMessageId` that every attempt derives alike, so opening it again returns
what an earlier attempt left. New text that agrees with that is appended. Otherwise, as a model
seldom repeats itself, it is held back and replaces the old text at the end.
"""

import asyncio
from collections.abc import AsyncIterable, Awaitable
from contextlib import suppress
from typing import TypeVar

from agentteam_client.errors import ApiError
from agentteam_client.models import Message
from agentteam_client.workspace import Workspace

MAX_CHARACTERS = 40_000
FULL_CHARACTERS = 38_000
"""A message that is continued is at least this long. So a shorter, complete one ends its answer."""
PACE_SECONDS = 0.04
POLL_SECONDS = 1.0
"""While the source is silent, an empty append this often keeps the stream open and finds a Stop."""

T = TypeVar("T")
Pieces = AsyncIterable[str | None]


class Stopped(Exception):
    """Someone has stopped or deleted the answer."""


def storable(text: str) -> str:
    return text.replace("\0", "").encode(errors="replace").decode()


def split_point(text: str) -> int | None:
    """Where the first message ends, if there is more than it can hold: after a line or a word."""
    if not text[MAX_CHARACTERS:].strip():
        return None
    breaks = (text.rfind(mark, FULL_CHARACTERS, MAX_CHARACTERS) + 1 for mark in "\n ")
    return next(filter(None, breaks), MAX_CHARACTERS)


async def unless_sent(sending: Awaitable[T]) -> T | None:
    """None if an earlier attempt sent something else under that `clientMessageId`."""
    try:
        return await sending
    except ApiError as error:
        if error.code != "idempotency_conflict":
            raise
        return None


class _Part:
    """One message of an answer."""

    def __init__(self, workspace: Workspace, message: Message) -> None:
        if message.deleted or message.state == "stopped":
            raise Stopped
        self._workspace, self.ids = workspace, (message.scope_id, message.message_id)
        self._state, self._stored = message.state, message.body or ""
        self._may_append = True
        self.was_complete = message.state == "complete"
        self.was_continued = self.was_complete and len(self._stored) >= FULL_CHARACTERS

    async def show(self, text: str) -> None:
        if self._state != "streaming":
            return
        agrees = self._may_append and text.startswith(self._stored)
        more = text[len(self._stored) :] if agrees else ""
        try:
            await self._workspace.append(*self.ids, len(self._stored), more)
            self._stored += more
        except ApiError as error:
            if error.code == "offset_mismatch":  # A dead attempt's last append has landed late.
                self._may_append = False
            elif await self._state_after(error) == "failed":  # It timed out during an outage.
                self._state = "failed"
            else:
                raise Stopped from None

    async def finish(self, text: str) -> None:
        try:
            if not self.was_complete:
                await self._workspace.finish(*self.ids, body=text)
            elif text != self._stored:
                await self._workspace.edit(*self.ids, text)
        except ApiError as error:
            await self._state_after(error)
            raise Stopped from None

    async def _state_after(self, error: ApiError) -> str | None:
        """Raises the error again unless it says that the message has ended."""
        if error.code not in ("message_finished", "message_deleted"):
            raise error
        return (await self._workspace.message(*self.ids)).state


class Writer:
    """`unfinished` gets the id of each message for as long as it is left streaming."""

    def __init__(self, workspace: Workspace, scope_id: str, key: str, unfinished: set[str]) -> None:
        self._workspace, self._scope_id, self._key = workspace, scope_id, key
        self._unfinished = unfinished
        self._opened = 0
        self._text = ""
        """What the source has given that is in no finished message."""
        self._has_news = asyncio.Event()

    async def write_text(self, text: str) -> None:
        async def whole() -> Pieces:
            yield text

        text = storable(text)
        _require_text(text)
        if len(text) > MAX_CHARACTERS or not await unless_sent(
            self._workspace.send(self._scope_id, text, self._key)
        ):
            await self.write(whole())

    async def write(self, pieces: Pieces) -> None:
        part = await self._open()
        if part is None or (part.was_complete and not part.was_continued):
            await _close(pieces)
            return
        reading = asyncio.create_task(self._read(pieces))
        reading.add_done_callback(lambda _: self._has_news.set())
        try:
            await self._follow(part, reading)
        finally:
            reading.cancel()
            await asyncio.gather(reading, return_exceptions=True)

    async def _read(self, pieces: Pieces) -> None:
        try:
            async for piece in pieces:
                if piece:
                    self._text += storable(piece)
                    self._has_news.set()
                await asyncio.sleep(0)  # A source that never waits must not shut out a Stop.
        finally:
            await _close(pieces)

    async def _follow(self, part: _Part, reading: asyncio.Task[None]) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_SECONDS):
                    await self._has_news.wait()
            self._has_news.clear()
            if (cut := split_point(self._text)) is not None:
                full, self._text = self._text[:cut], self._text[cut:]
                await self._finish(part, full)
                if (following := await self._open()) is None:
                    raise Stopped
                part = following
                self._has_news.set()
            elif reading.done():
                break
            else:
                await part.show(self._text[:MAX_CHARACTERS])
                await asyncio.wait([reading], timeout=PACE_SECONDS)
        reading.result()
        _require_text(self._text)
        await self._finish(part, self._text[:MAX_CHARACTERS])
        while part.was_continued and (left_over := await self._open()):  # Of a longer attempt.
            part = left_over
            await self._workspace.delete(*part.ids)
            self._unfinished.discard(part.ids[1])

    async def _open(self) -> _Part | None:
        key = f"{self._key}+{self._opened}" if self._opened else self._key
        self._opened += 1
        message = await unless_sent(self._workspace.send(self._scope_id, "", key, streaming=True))
        if message and message.state == "streaming":
            self._unfinished.add(message.message_id)
        return _Part(self._workspace, message) if message else None

    async def _finish(self, part: _Part, text: str) -> None:
        await part.finish(text)
        self._unfinished.discard(part.ids[1])


def _require_text(text: str) -> None:
    if not text.strip():
        raise ValueError("the answer is blank; to say nothing, do not call `reply`")


async def _close(pieces: Pieces) -> None:
    """So that a generator's request to its model ends now, and not when it is collected."""
    if close := getattr(pieces, "aclose", None):
        await close()
