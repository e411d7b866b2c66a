"""The web client. `app/agentteam/web/` is built from `clients/web/`."""

import gzip
import hashlib
import re
from functools import cache
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response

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
CHUNKS = {file.name: file for file in BUILT.glob("chunks/*")}
router = APIRouter(include_in_schema=False)


@cache
def _read(file: Path, is_gzipped: bool) -> tuple[bytes, str]:
    """The content and its ETag."""
    content = file.read_bytes()
    if is_gzipped:
        content = gzip.compress(content, compresslevel=6, mtime=0)
    return content, f'"{hashlib.blake2b(content, digest_size=12).hexdigest()}"'


def _respond(request: Request, file: Path, caching: str) -> Response:
    is_gzipped = bool(ACCEPTS_GZIP.search(request.headers.get("accept-encoding", "")))
    content, etag = _read(file, is_gzipped)
    headers = HEADERS | {"Cache-Control": caching, "ETag": etag, "Vary": "Accept-Encoding"}
    if etag in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    if is_gzipped:
        headers["Content-Encoding"] = "gzip"
    return Response(content, headers=headers, media_type=MEDIA_TYPES[file.suffix])


@router.get("/chunks/{name}")
async def chunk(request: Request, name: str) -> Response:
    if name not in CHUNKS:
        raise HTTPException(404)
    # Its name holds a hash of its content.
    return _respond(request, CHUNKS[name], "max-age=31536000, immutable")


def _add_file(file: Path) -> None:
    @router.get("/" + file.name.removesuffix("index.html"), name=file.name)
    async def serve(request: Request) -> Response:
        return _respond(request, file, "no-cache")


for _file in sorted(BUILT.iterdir()):
    if _file.suffix in MEDIA_TYPES:
        _add_file(_file)
