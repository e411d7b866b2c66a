"""The web client. `app/agentteam/web/` is built from `clients/web/`."""

import hashlib
from importlib.resources import files

from fastapi import APIRouter, Request, Response

CONTENT_SECURITY_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # With no policy allowed, the browser refuses every way of turning a string into markup.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)
HEADERS = {
    "Content-Security-Policy": "; ".join(CONTENT_SECURITY_POLICY),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "camera=(), geolocation=(), microphone=()",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cache-Control": "no-cache",
}
router = APIRouter(include_in_schema=False)


def _add_file(path: str, name: str, media_type: str) -> None:
    content = (files("agentteam") / "web" / name).read_bytes()
    etag = f'"{hashlib.blake2b(content, digest_size=12).hexdigest()}"'
    headers = HEADERS | {"ETag": etag}

    @router.get(path, name=name)
    async def serve(request: Request) -> Response:
        if etag in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=headers)
        return Response(content, headers=headers, media_type=media_type)


_add_file("/", "index.html", "text/html")
_add_file("/app.js", "app.js", "text/javascript")
_add_file("/app.css", "app.css", "text/css")
_add_file("/icon.svg", "icon.svg", "image/svg+xml")
