"""A server of the future, made from today's published schemas: every object has one more field,
every enum an unknown value, and every socket unknown frames and events."""

import re
import socket
import threading
from contextlib import contextmanager, suppress

import uvicorn
from starlette.applications import Starlette
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocketDisconnect

from tests.support.team import _published

UNKNOWN = "from-the-future"
OPENAPI, FRAMES = _published()
SCHEMAS = OPENAPI["components"]["schemas"] | FRAMES["$defs"]
PAYLOADS = {
    event_type: name
    for name, schema in SCHEMAS.items()
    if name.endswith("Payload")
    for event_type in re.findall(r"`(\w+\.\w+)`", schema["description"])
}
W = "/api/v1/workspaces/{workspaceId}"
LAST_WORD = 4499


def sample(schema):
    if "$ref" in schema:
        return sample(SCHEMAS[schema["$ref"].rpartition("/")[2]])
    if "anyOf" in schema:
        return sample(next(s for s in schema["anyOf"] if s.get("type") != "null"))
    if "enum" in schema:
        return schema["enum"][0] if len(schema["enum"]) == 1 else UNKNOWN  # One value is a tag.
    if schema["type"] == "array":
        is_events = schema["items"].get("$ref", "").endswith("/EventFrame")
        return events() if is_events else [sample(schema["items"])]
    if "properties" in schema:
        fields = {name: sample(field) for name, field in schema["properties"].items()}
        fields |= {name: "2030-01-01T00:00:00Z" for name in fields if name.endswith(("At", "Time"))}
        return fields | {UNKNOWN: {"nested": [1]}, "nextCursor": None, "parentScopeId": None}
    if schema["type"] == "object":
        values = schema.get("additionalProperties")
        return {"text": sample(values) if isinstance(values, dict) and values else "text"}
    return {"string": "text", "integer": 1, "number": 1.5, "boolean": False}[schema["type"]]


def events():
    """One of an unknown type, one of each known type, and another unknown one."""
    known = [(event_type, sample(SCHEMAS[name])) for event_type, name in PAYLOADS.items()]
    unknown = (UNKNOWN, {UNKNOWN: 1})
    return [
        sample(SCHEMAS["EventFrame"])
        | {"type": event_type, "payload": payload, "eventSeq": seq, "eventId": f"evt_{seq}"}
        | {"cursor": f"after {seq}"}
        for seq, (event_type, payload) in enumerate([unknown, *known, unknown], 2)
    ]


def _answering(operation):
    success = next(r for status, r in operation["responses"].items() if status < "300")
    if "application/json" not in success["content"]:
        return lambda _: Response(b"bytes")
    return lambda _: JSONResponse(sample(success["content"]["application/json"]["schema"]))


def _sending(frames):
    async def serve(connection):
        offered = connection.scope["subprotocols"]
        await connection.accept(offered[0] if offered else None)
        with suppress(WebSocketDisconnect):
            for frame in frames:
                await connection.send_json({"kind": UNKNOWN})
                await connection.send_json(frame)
            await connection.close(LAST_WORD, UNKNOWN)

    return serve


@contextmanager
def newer_server():
    """Its URL."""
    hello, ping, error, ready, delivery = (
        sample(SCHEMAS[name]) for name in ("Hello", "Ping", "ErrorFrame", "ReadyOk", "Delivery")
    )
    first, *others = events()
    batch = sample(SCHEMAS["EventsFrame"]) | {"events": others}
    routes = [
        Route(path, _answering(operation), methods=[method])
        for path, methods in OPENAPI["paths"].items()
        for method, operation in methods.items()
    ]
    routes += [
        WebSocketRoute(W + "/events/stream", _sending([hello, ping, error, first, batch])),
        WebSocketRoute(W + "/daemon/stream", _sending([ready, error, delivery])),
    ]
    config = uvicorn.Config(Starlette(routes=routes), ws="websockets-sansio", log_config=None)
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()
