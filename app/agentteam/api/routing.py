"""The route class of the protocol's routers, and the types with which a handler says who may call.

FastAPI's own dependency solving and validation cost several times what a send does. So
`MsgspecRoute` reads the handler's signature once, and parses and encodes with msgspec.
"""

import inspect
import re
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import nullcontext
from time import monotonic
from typing import Annotated, Any, get_type_hints

import msgspec
import structlog
from fastapi import Request, Response
from fastapi.routing import APIRoute
from starlette.datastructures import Headers
from starlette.types import Receive, Scope

from agentteam.api import schemas
from agentteam.api.admission import Access, Admission
from agentteam.api.binary import Download, Upload
from agentteam.api.histogram import Histogram
from agentteam.api.parsing import parse_body, parse_query, peer_of, query_fields, read_body
from agentteam.api.parts import Parts
from agentteam.api.responses import (
    NO_STORE,
    REQUEST_ID,
    JsonResponse,
    error_response,
    new_request_id,
)
from agentteam.im import authz
from agentteam.im.identity import Identity, Principal
from agentteam.limits.rates import SMALL_BODY_BYTES
from agentteam.peer import Peer

API = "/api/v1"
W = API + "/workspaces/{workspaceId}"
ALSO_200: dict[int | str, dict[str, Any]] = {200: {}}
"""The `responses` of a route that returns 200 in place of 201 when the thing exists already."""

Anyone = Annotated[None, Access.PUBLIC]
MaybeToken = Annotated[Principal | None, Access.OPTIONAL]
AnyToken = Annotated[Principal, Access.TOKEN]
Operator = Annotated[Principal, Access.OPERATOR]
User = Annotated[Principal, Access.USER]
AnyMember = Annotated[authz.Member, Access.MEMBER]
SendingMember = Annotated[authz.Member, Access.SENDER]
"""For a write that needs a joined scope, which is checked under lock. The role may be cached."""
BULK = "bulk_write"
"""Annotates the caller of a write that may touch thousands of rows. Few of those run at once."""
ONLY_READS = "only_reads"
"""Annotates the caller of a route that is open to read-only tokens although it is not a GET."""
_NO_QUEUE = nullcontext()

log = structlog.get_logger()


async def _no_parameters() -> None:
    """The endpoint that FastAPI inspects, since it cannot read msgspec's types."""


class MsgspecRoute(APIRoute):
    """A route that passes admission, waits in its caller's queue, and never raises.

    The handler's parameters are filled like this:

    - the one typed `AnyMember`, `User`, `Anyone`... is the caller, and says who may call;
    - `query` and `body` are msgspec structs;
    - `scope_id` is `{scopeId}` in the path;
    - `peer: Peer` has the client's address, and the server's for making links;
    - `upload: Upload` is a body of any bytes, and `headers: Headers` the request's headers;
    - any other is the part of the server that has its type, such as `store: Store`.

    It returns a struct, a `Download`, or a `JsonResponse` (with `response_model`) to choose the
    status itself.
    """

    def __init__(self, path: str, endpoint: Callable[..., Awaitable[Any]], **options: Any) -> None:
        hints = get_type_hints(endpoint, include_extras=True)
        returns = hints.pop("return")
        callers = [h for h in hints.values() if set(Access) & {*getattr(h, "__metadata__", ())}]
        if len(callers) != 1 or options["dependencies"]:
            raise TypeError(f"{endpoint.__name__} must take one caller, and no `dependencies`")
        self.handler, [self.method] = endpoint, options["methods"]
        self.label = f"{self.method} {path}"
        self.access: Access = callers[0].__metadata__[0]
        self.only_reads = ONLY_READS in callers[0].__metadata__
        self.query_type: type | None = hints.get("query")
        self.body_type: type | None = hints.get("body")
        self.response_type = options["response_model"] if returns is JsonResponse else returns
        if returns is Download:
            self.response_type = bytes
        self.status_counts: Counter[int] = Counter()
        self.seconds = Histogram()

        self._status: int = options["status_code"] or 200
        self._decoder = msgspec.json.Decoder(self.body_type) if self.body_type else None
        self._argument_keys = [
            "caller" if hint is callers[0] else _argument_key(name, hint)
            for name, hint in hints.items()
        ]
        self._takes_peer = Peer in self._argument_keys
        self._takes_raw = not {Upload, Headers}.isdisjoint(self._argument_keys)
        self._client_id_in = [
            name
            for name in ("query", "body")
            if "client_id" in getattr(hints.get(name), "__struct_fields__", ())
        ]
        # Every header costs a send time, and nothing caches the response to a POST unasked.
        self._headers = () if self.access is Access.SENDER else (NO_STORE,)
        self._queue: str | None = "read" if self.method == "GET" else "write"
        if BULK in callers[0].__metadata__:
            self._queue = BULK
        elif Upload in self._argument_keys:
            self._queue = "upload"
        elif self.access in (Access.PUBLIC, Access.OPTIONAL, Access.SENDER):
            # Strangers are not one caller, and a send's queue is the committer's.
            self._queue = None

        summary, _, details = (inspect.getdoc(endpoint) or "").partition("\n\n")
        options |= {
            "name": endpoint.__name__,
            "operation_id": endpoint.__name__,
            "summary": summary.rstrip("."),
            "description": f"{details}\n\nOpen to {self.access.value}.".strip(),
            "response_model": None,
            "openapi_extra": schemas.describe_operation(
                path,
                self.query_type,
                bytes if Upload in self._argument_keys else self.body_type,
                dict.fromkeys([self._status, *options["responses"]], self.response_type),
                needs_token=self.access is not Access.PUBLIC,
                is_token_optional=self.access is Access.OPTIONAL,
            ),
        }
        if returns is Download:
            options["response_class"] = Response  # Or FastAPI would document JSON too.
        super().__init__(path, _no_parameters, **options)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        async def handle(request: Request) -> Response:
            return await self.respond(request.scope, request.receive)

        return handle

    async def respond(self, scope: Scope, receive: Receive) -> Response:
        started, request_id = monotonic(), new_request_id()
        parts: Parts = scope["app"].parts
        admission: Admission = parts[Admission]
        caller_id = ""
        try:
            fields = query_fields(scope)
            principal, member = await admission.check(
                parts[Identity], scope, self.access, only_reads=self.only_reads
            )
            caller_id = principal.owner_id if principal else ""
            values = {**parts, **scope["path_params"], "caller": member or principal}
            if self._takes_peer:
                values[Peer] = peer_of(scope, admission.public_url)
            if self._takes_raw:
                values[Upload] = upload = Upload(scope, receive)
                values[Headers] = upload.headers
            if fields or self.query_type:
                values["query"] = parse_query(fields, self.query_type)
            if self._decoder:  # Not yet counted as work, so that slow uploads crowd nobody out.
                body = await read_body(receive)
                if len(body) > SMALL_BODY_BYTES and admission.limits:
                    admission.limits.count_body(caller_id, len(body))
                values["body"] = parse_body(body, self._decoder)
                del body  # The request may now wait for long.
            for name in self._client_id_in:
                if admission.limits and values[name].client_id:
                    admission.limits.count_client_id(caller_id, values[name].client_id)
            queue, scope_id = self._queue, values.get("scopeId", "")
            async with admission.turn(queue, caller_id, scope_id) if queue else _NO_QUEUE:
                admission.in_progress += 1
                try:
                    result = await self.handler(*map(values.__getitem__, self._argument_keys))
                finally:
                    admission.in_progress -= 1
            response = (
                result if isinstance(result, Response) else JsonResponse(result, self._status)
            )
            response.raw_headers += ((REQUEST_ID, request_id), *self._headers)
        except Exception as error:
            response = error_response(error, request_id, self.label)
        seconds = monotonic() - started
        self.status_counts[response.status_code] += 1
        self.seconds.add(seconds)
        if admission.logs_requests:
            log.info(
                "request",
                request_id=request_id.decode(),
                route=self.label,
                status=response.status_code,
                ms=round(seconds * 1000, 1),
                caller=caller_id or None,
            )
        return response


def _argument_key(name: str, hint: object) -> object:
    """Values from the request go by their name on the wire, and parts by their type."""
    if hint is str or name in ("query", "body"):
        return re.sub("_(.)", lambda letter: letter[1].upper(), name)
    return hint
