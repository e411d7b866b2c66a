"""The web client. `app/agentteam/web/` is built from `clients/web/`."""

import gzip
import hashlib
import re
from functools import cache
from pathlib import Path

from fastapi import APIRouter, Request, Response

CONTENT_SECURITY_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' blob:",
    "manifest-src 'self'",
    "worker-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # The one policy only names the service worker, so no string can be turned into markup.
    "require-trusted-types-for 'script'",
    "trusted-types service-worker",
)
HEADERS = {
    "Content-Security-Policy": "; ".join(CONTENT_SECURITY_POLICY),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "camera=(), geolocation=(), microphone=()",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
BUILT = Path(__file__).parent.parent / "web"
MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
}
ACCEPTS_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(?!\.0*[1-9]))", re.IGNORECASE)
router = APIRouter(include_in_schema=False)


@cache
def _read(file: Path, is_gzipped: bool) -> tuple[bytes, str]:
    """The content and its ETag."""
    content = file.read_bytes()
    if is_gzipped:
        content = gzip.compress(content, compresslevel=6, mtime=0)
    return content, f'"{hashlib.blake2b(content, digest_size=12).hexdigest()}"'


def _add_file(file: Path, caching: str) -> None:
    name = file.relative_to(BUILT).as_posix()

    @router.get("/" + name.removesuffix("index.html"), name=name)
    async def serve(request: Request) -> Response:
        is_gzipped = bool(ACCEPTS_GZIP.search(request.headers.get("accept-encoding", "")))
        content, etag = _read(file, is_gzipped)
        headers = HEADERS | {"Cache-Control": caching, "ETag": etag, "Vary": "Accept-Encoding"}
        if etag in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=headers)
        if is_gzipped:
            headers["Content-Encoding"] = "gzip"
        return Response(content, headers=headers, media_type=MEDIA_TYPES[file.suffix])


for _file in sorted(BUILT.rglob("*")):
    if _file.suffix in MEDIA_TYPES:
        # A chunk's name holds a hash of its content.
        _add_file(_file, "no-cache" if _file.parent == BUILT else "max-age=31536000, immutable")
