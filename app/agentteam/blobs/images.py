"""Which uploads are images that are safe to show, and their thumbnails.

An image is decoded in a child process: a hostile one can then neither hold the interpreter nor
crash the server, its time is limited, and its memory goes back to the system.
"""

import asyncio
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import IO, NamedTuple

import structlog

THUMBNAIL_TYPE = "image/webp"
SECONDS = 15
AT_ONCE = 2
# None of these can hold a script, as SVG can.
_SAFE_FORMATS = re.compile(rb"\xff\xd8\xff|\x89PNG\r\n\x1a\n|GIF8[79]a|RIFF....WEBP", re.DOTALL)
_CHILD = (sys.executable, "-P", "-m", "agentteam.blobs.thumbnail_program")

log = structlog.get_logger()


class Image(NamedTuple):
    content_type: str
    width: int
    height: int
    """Both as it is shown, after any turn that its EXIF data asks for."""
    thumbnail: bytes
    """Of `THUMBNAIL_TYPE`, and without the original's metadata."""


class Thumbnailer:
    def __init__(self, max_pixels: int) -> None:
        self.max_pixels = max_pixels
        self._threads = ThreadPoolExecutor(AT_ONCE, "thumbnails")

    async def examine(
        self, source: IO[bytes] | bytes, side: int, *, square: bool = False
    ) -> Image | None:
        """None unless it is a sound JPEG, PNG, GIF or WebP of at most `max_pixels`.

        The thumbnail fits `side` pixels each way. `square` crops it to its middle."""
        start = source[:12] if isinstance(source, bytes) else os.pread(source.fileno(), 12, 0)
        if not _SAFE_FORMATS.match(start):
            return None
        arguments = [str(self.max_pixels), str(side), "square" if square else "whole"]
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._threads, _run_child, source, arguments)


def _run_child(source: IO[bytes] | bytes, arguments: list[str]) -> Image | None:
    if not isinstance(source, bytes):
        source.seek(0)
    try:
        done = subprocess.run(
            [*_CHILD, *arguments],
            stdin=None if isinstance(source, bytes) else source,
            input=source if isinstance(source, bytes) else None,
            env={k: v for k, v in os.environ.items() if k.startswith(("PYTHON", "LD_", "HOME"))},
            capture_output=True,
            timeout=SECONDS,
            check=True,
        )
    except subprocess.SubprocessError as error:
        log.warning("thumbnail_failed", status=getattr(error, "returncode", "timeout"))
        return None
    if not done.stdout:
        return None
    head, _, thumbnail = done.stdout.partition(b"\n")
    content_type, width, height = head.decode().split()
    return Image(content_type, int(width), int(height), thumbnail)
