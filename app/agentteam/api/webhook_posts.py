"""The URL of an incoming webhook, which speaks Slack's protocol and not ours."""

import json
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any
from urllib.parse import parse_qs

from fastapi import APIRouter, Request, Response
from msgspec import Raw
from starlette.types import Receive, Scope

from agentteam.api import schemas
from agentteam.api.admission import Admission
from agentteam.api.parsing import read_body
from agentteam.api.responses import JsonResponse
from agentteam.api.routing import Anyone, MsgspecRoute
from agentteam.api.webhooks import HOOKS
from agentteam.errors import BadRequest, NotFound, Unauthenticated
from agentteam.im.commit.store import Store
from agentteam.limits.rates import SMALL_BODY_BYTES
from agentteam.webhooks import incoming
from agentteam.wire.webhooks import SlackMessage


class SlackRoute(MsgspecRoute):
    """Its handler reads the body itself, once it knows the caller, and answers in plain text."""

    def __init__(self, path: str, endpoint: Callable[..., Awaitable[Any]], **options: Any) -> None:
        super().__init__(path, endpoint, **options)
        self.body_type = SlackMessage
        self.openapi_extra = schemas.describe_operation(path, None, SlackMessage, {}, False)
        self.openapi_extra["responses"]["200"] = {
            "description": "Stored.",
            "content": {"text/plain": {"schema": {"const": "ok"}}},
        }

    async def respond(self, scope: Scope, receive: Receive) -> Response:
        # A handler's parameters are looked up among these, by name or by type.
        scope["path_params"] = {**scope["path_params"], Request: Request(scope, receive)}
        return await super().respond(scope, receive)


router = APIRouter(route_class=SlackRoute, tags=["Webhooks"])


def parse_payload(body: bytes) -> dict[str, Any]:
    """JSON, or a form with JSON in `payload`. The content type is no guide: `curl -d` calls
    both a form. Like Slack, this takes raw line breaks inside strings, as shell scripts send."""
    try:
        text = body.decode(json.detect_encoding(body)).strip()
        if not text.startswith("{"):
            text = parse_qs(text, errors="strict", max_num_fields=50).get("payload", [text])[0]
        payload = json.loads(text, strict=False)
    except UnicodeDecodeError:
        raise BadRequest("the body is not UTF-8", "invalid_payload") from None
    except (ValueError, RecursionError) as error:
        raise BadRequest(
            f"send JSON, as the body or as the form field `payload`: {str(error)[:200]}",
            "invalid_payload",
        ) from None
    if not isinstance(payload, dict):
        raise BadRequest('send a JSON object, such as {"text": "hello"}', "invalid_payload")
    return payload


@router.post(HOOKS + "{secret}", response_model=None, response_class=Response)
async def post_to_webhook(
    store: Store, admission: Admission, _: Anyone, request: Request, workspace_id: str, secret: str
) -> JsonResponse:
    """Post through an incoming webhook.

    The URL is the secret. The body may also be a form, with the JSON in its field `payload`.
    """
    admission.require_capacity()
    limits, find = admission.limits, partial(incoming.authenticate, store.q, workspace_id)
    try:
        webhook = await (
            limits.authenticate(find, secret, request.scope) if limits else find(secret)
        )
    except Unauthenticated:
        raise NotFound("webhook") from None
    if limits:
        limits.count_request(webhook.id)
    body = await read_body(request.receive)
    if limits and len(body) > SMALL_BODY_BYTES:
        limits.count_body(webhook.id, len(body))
    await incoming.post(store, webhook, parse_payload(body))
    response = JsonResponse(Raw(b"ok"), 200)
    response.raw_headers[0] = (b"content-type", b"text/plain")
    return response
