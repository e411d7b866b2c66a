"""From a raw request to typed values, or to an error that names the cause."""

from codecs import BOM_UTF8
from typing import TypeVar
from urllib.parse import parse_qsl

import msgspec
from starlette.requests import HTTPConnection
from starlette.types import Receive, Scope

from agentteam.errors import BadRequest, TooLarge, Unauthenticated, UpgradeRequired
from agentteam.peer import Peer

T = TypeVar("T")

# The longest body, with every character written as an escaped surrogate pair, fits.
MAX_REQUEST_BYTES = 512 * 1024
# allow: global-sequence: named only to be refused
SCALAR_CURSORS = frozenset(
    {"since_seq", "before", "after", "before_global_seq", "after_global_seq"}
)
SPELLINGS = {
    "before_seq": "beforeSeq",
    "after_seq": "afterSeq",
    "after_activity_seq": "afterActivitySeq",
}
SCALAR_CURSOR_HINT = (
    "workspace-wide sequence numbers are not supported: upgrade the client to page a scope with "
    "`before_seq` or `after_seq`, and to sync with an opaque cursor at /api/v1/messages/sync"
)


def has_token(scope: Scope) -> bool:
    return any(name == b"authorization" for name, _ in scope["headers"])


def bearer_token(scope: Scope) -> str:
    for name, value in scope["headers"]:
        if name == b"authorization":
            scheme, _, token = value.decode("latin-1").strip().partition(" ")
            if scheme.lower() == "bearer" and token:
                return str(token.strip())
    for protocol in scope.get("subprotocols", ()):
        if protocol.startswith("bearer."):
            return str(protocol.removeprefix("bearer."))
    raise Unauthenticated("send a token as `Authorization: Bearer TOKEN`")


def peer_of(scope: Scope, public_url: str | None) -> Peer:
    request = HTTPConnection(scope)
    own_url = f"{request.base_url.scheme}://{request.base_url.netloc}{scope.get('root_path', '')}"
    address = request.client.host if request.client else ""
    return Peer(address, request.headers.get("user-agent", ""), public_url or own_url)


def query_fields(scope: Scope) -> dict[str, str]:
    if not scope["query_string"]:
        return {}
    try:
        pairs = parse_qsl(
            scope["query_string"].decode(),
            keep_blank_values=True,
            errors="strict",
            max_num_fields=50,
        )
    except ValueError:
        raise BadRequest("the query string is not UTF-8, or has too many parameters") from None
    if any(name in SCALAR_CURSORS for name, _ in pairs):
        raise UpgradeRequired(SCALAR_CURSOR_HINT)
    fields = {SPELLINGS.get(name, name): value for name, value in pairs}
    if len(fields) < len(pairs):
        raise BadRequest("a query parameter is given twice")
    return fields


def parse_query(fields: dict[str, str], kind: type[T] | None) -> T | None:
    known = getattr(kind, "__struct_encode_fields__", ())
    for name in fields:
        if name not in known:
            takes = f"this call takes {', '.join(known)}" if known else "this call takes none"
            raise BadRequest(f"unknown query parameter `{name[:50]}`; {takes}", "unknown_parameter")
    if kind is None:
        return None
    try:
        return msgspec.convert({k: v for k, v in fields.items() if v != ""}, kind, strict=False)
    except msgspec.ValidationError as error:
        raise BadRequest(f"in the query string: {str(error)[:300]}") from None


async def read_body(receive: Receive) -> bytes:
    body: bytes = b""
    while True:
        message = await receive()
        if message["type"] != "http.request":
            raise BadRequest("the request was cut off")
        body += bytes(message.get("body", b""))
        if len(body) > MAX_REQUEST_BYTES:
            raise TooLarge(f"the request is larger than {MAX_REQUEST_BYTES // 1024} KiB")
        if not message.get("more_body"):
            return body


def parse_body(body: bytes, decoder: msgspec.json.Decoder[T]) -> T:
    try:
        return decoder.decode(body)
    except msgspec.DecodeError as error:
        if body.startswith(BOM_UTF8) and not body.startswith(BOM_UTF8 * 2):
            return parse_body(body.removeprefix(BOM_UTF8), decoder)
        if not body.strip():
            if getattr(decoder.type, "may_be_absent", False):
                return decoder.decode(b"{}")
            raise BadRequest("this call needs a JSON body") from None
        raise BadRequest(f"in the JSON body: {str(error)[:300]}") from None
    except UnicodeDecodeError:
        raise BadRequest("the JSON body is not UTF-8") from None
