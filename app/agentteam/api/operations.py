"""Routes declared by their handler's signature, and served with msgspec.

FastAPI's own dependency solving and validation cost several times what a send does, so its
routes are given a lean body here. They stay FastAPI routes, in its router and OpenAPI document.
"""

import inspect
import re
from collections import defaultdict
from collections.abc import Awaitable, Callable
from enum import Enum
from time import monotonic
from typing import Any, TypeVar, get_type_hints

import msgspec
import structlog
from fastapi.routing import APIRoute
from starlette.types import Receive, Scope, Send

from agentteam.api.admission import Admission
from agentteam.api.histogram import Histogram
from agentteam.api.parsing import bearer_token, parse_body, parse_query, query_fields, read_body
from agentteam.api.responses import NO_STORE, REQUEST_ID, answer, fail, log_fields, new_request_id
from agentteam.errors import Forbidden
from agentteam.im import authz
from agentteam.im.identity import OPERATOR, Principal
from agentteam.services import Services

API = "/api/v1"
W = API + "/workspaces/{workspaceId}"

log = structlog.get_logger()
Handler = TypeVar("Handler", bound=Callable[..., Awaitable[Any]])


class Access(Enum):
    PUBLIC = "anyone"
    TOKEN = "any valid token"
    OPERATOR = "the operator's token"
    USER = "a user's token"
    MEMBER = "a member of the workspace"
    SENDER = "a member of the scope"


class WithStatus(msgspec.Struct, gc=False):
    status: int
    content: object


async def admit(
    im: Services, scope: Scope, access: Access, *, needs_capacity: bool = True
) -> tuple[Principal | None, authz.Member | None]:
    """The door that every route and socket passes."""
    if access is Access.PUBLIC:
        return None, None
    admission: Admission = scope["state"]["admission"]
    token, limits = bearer_token(scope), admission.limits
    if needs_capacity:
        admission.require_capacity()
    # A socket outlasts the memory of its token, so it is not opened on that alone.
    principal = im.identity.remembered(token) if scope["type"] == "http" else None
    if principal is None:
        principal = await (
            limits.authenticate(im.identity, token, scope)
            if limits
            else im.identity.authenticate(token)
        )
    scope["state"]["caller"] = principal.owner_id  # Unsent bytes are claimed in this name.
    if limits:
        limits.count_request(principal.owner_id)
    if access is Access.SENDER:
        return principal, await im.identity.sender(principal, scope["path_params"]["workspaceId"])
    if access is Access.MEMBER:
        return principal, await im.identity.member(principal, scope["path_params"]["workspaceId"])
    if (access is Access.OPERATOR and principal.owner_id != OPERATOR) or (
        access is Access.USER and not principal.is_user
    ):
        raise Forbidden(f"this call needs {access.value}")
    return principal, None


class Operation:
    """A handler may take `im`, `door`, `principal`, `member`, `query`, `body`, and its path's
    parameters in snake case. It returns its answer, or `WithStatus` for any status but the first.
    """

    def __init__(
        self,
        method: str,
        path: str,
        handler: Callable[..., Awaitable[Any]],
        access: Access,
        statuses: tuple[int, ...],
        answer_type: object,
        is_bulk: bool,
    ) -> None:
        self.method, self.path, self.handler = method, path, handler
        self.access, self.statuses = access, statuses
        hints = get_type_hints(handler)
        self.query_type: type | None = hints.get("query")
        self.body_type: type | None = hints.get("body")
        self.answer_type = answer_type or hints["return"]
        self._decoder = msgspec.json.Decoder(self.body_type) if self.body_type else None
        self.answered: dict[int, int] = defaultdict(int)
        """By status, how many answers this process has given."""
        self.seconds = Histogram()
        # Every header costs a send time, and nothing caches the answer to a POST unasked.
        self._headers = () if access is Access.SENDER else (NO_STORE,)
        # Sends share commits, so they have a queue of their own.
        self._takes_turns = access not in (Access.PUBLIC, Access.SENDER)
        self._work = "read" if method == "GET" else "bulk_write" if is_bulk else "write"
        self._client_id_in = [
            part
            for part in ("query", "body")
            if "client_id" in getattr(hints.get(part), "__struct_fields__", ())
        ]
        self._arguments = [
            re.sub("_(.)", lambda letter: letter[1].upper(), name)
            for name in inspect.signature(handler).parameters
        ]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, request_id = monotonic(), new_request_id()
        im: Services = scope["state"]["im"]
        admission: Admission = scope["state"]["admission"]
        principal = None
        try:
            fields = query_fields(scope)
            admission.working += 1
            try:
                principal, member = await admit(im, scope, self.access)
            finally:
                admission.working -= 1
            values = {
                "im": im,
                "admission": admission,
                "principal": principal,
                "member": member,
                **scope["path_params"],
            }
            if fields or self.query_type:
                values["query"] = parse_query(fields, self.query_type)
            if self._decoder:  # Not counted as work, so that slow uploads crowd nobody out.
                values["body"] = parse_body(await read_body(receive), self._decoder)
            for part in self._client_id_in:
                if admission.limits and principal and values[part].client_id:
                    admission.limits.count_client_id(principal.owner_id, values[part].client_id)
            turns = admission.capacity.turns[self._work] if self._takes_turns else None
            if turns and principal:
                await admission.wait_for_turn(turns, principal.owner_id)
            admission.working += 1
            try:
                result = await self.handler(*[values[name] for name in self._arguments])
            finally:
                admission.working -= 1
                if turns and principal:
                    turns.leave(principal.owner_id)
        except Exception as error:
            status = await fail(scope, send, error, request_id)
        else:
            status, content = self.statuses[0], result
            if type(result) is WithStatus:
                status, content = result.status, result.content
            start, body = answer(status, content, [(REQUEST_ID, request_id), *self._headers])
            await send(start)
            await send(body)
        seconds = monotonic() - started
        self.answered[status] += 1
        self.seconds.add(seconds)
        if admission.logs_requests:
            log.info(
                "request",
                **log_fields(scope, request_id),
                status=status,
                ms=round(seconds * 1000, 1),
                caller=principal and principal.owner_id,
            )


class Operations(list[Operation]):
    def __init__(self, tag: str) -> None:
        self.tag = tag

    def add(
        self,
        method: str,
        path: str,
        access: Access = Access.MEMBER,
        *,
        statuses: tuple[int, ...] = (200,),
        answers: object = None,
        is_bulk: bool = False,
    ) -> Callable[[Handler], Handler]:
        """`answers` is the answer's type where the handler returns `WithStatus`. `is_bulk` marks
        a write that may touch thousands of rows, of which a caller runs few at once."""

        def register(handler: Handler) -> Handler:
            self.append(Operation(method, path, handler, access, statuses, answers, is_bulk))
            return handler

        return register


async def _unused_endpoint() -> None:
    """FastAPI wants a function to inspect; the operation describes itself instead."""


class OperationRoute(APIRoute):
    def __init__(self, operation: Operation, tag: str, description: dict[str, Any]) -> None:
        summary, _, details = (inspect.getdoc(operation.handler) or "").partition("\n\n")
        super().__init__(
            operation.path,
            _unused_endpoint,
            methods=[operation.method],
            name=operation.handler.__name__,
            operation_id=operation.handler.__name__,
            status_code=operation.statuses[0],
            tags=[tag],
            summary=summary.rstrip("."),
            description=f"{details}\n\nOpen to {operation.access.value}.".strip(),
            openapi_extra=description,
        )
        self.operation = self.app = operation
