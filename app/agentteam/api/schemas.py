"""The OpenAPI document and the schema of the frames, both made from the wire types."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, get_args

import msgspec

from agentteam.api.operations import Access, Operation
from agentteam.wire import agents, frames
from agentteam.wire.responses import ErrorAnswer

Json = dict[str, Any]
OPENAPI_REF = "#/components/schemas/{name}"
ERRORS = {
    400: "Bad input.",
    401: "No valid token.",
    403: "Visible, but not allowed.",
    404: "Missing, or not visible.",
    409: "In conflict with what is stored.",
    410: "The cursor has expired.",
    413: "Too large.",
    426: "The client must be upgraded.",
    429: "Too many requests; see `Retry-After`.",
    503: "Overloaded, or the database is away; see `Retry-After`.",
}


def _schema(kind: object, ref: str = OPENAPI_REF) -> Json:
    return msgspec.json.schema_components([kind], ref_template=ref)[0][0]


def _components(kinds: Iterable[object], ref: str) -> Json:
    payloads = get_args(frames.Payload)
    _, components = msgspec.json.schema_components(
        [*kinds, frames.EventFrame, *payloads], ref_template=ref
    )
    components["EventFrame"]["properties"]["payload"] = {
        "anyOf": [_schema(payload, ref) for payload in payloads]
    }
    return components


def _json_content(kind: object) -> Json:
    return {"application/json": {"schema": _schema(kind)}}


def describe(operation: Operation) -> Json:
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
        for name in re.findall(r"\{(\w+)", operation.path)
    ]
    if operation.query_type:
        query = _components([operation.query_type], OPENAPI_REF)[operation.query_type.__name__]
        parameters += [
            {"name": name, "in": "query", "required": name in query["required"], "schema": schema}
            for name, schema in query["properties"].items()
        ]
    responses: Json = {
        str(status): {"description": "Success.", "content": _json_content(operation.answer_type)}
        for status in operation.statuses
    }
    description: Json = {"parameters": parameters, "responses": responses}
    responses |= {str(status): {"$ref": f"#/components/responses/E{status}"} for status in ERRORS}
    if operation.access is not Access.PUBLIC:
        description["security"] = [{"bearer": []}]
    if operation.body_type:
        content = _json_content(operation.body_type)
        description["requestBody"] = {"required": True, "content": content}
    return description


def openapi_components(operations: Sequence[Operation]) -> Json:
    kinds = [kind for op in operations for kind in (op.body_type, op.answer_type) if kind]
    return {
        "schemas": _components([*kinds, ErrorAnswer], OPENAPI_REF),
        "responses": {
            f"E{status}": {"description": text, "content": _json_content(ErrorAnswer)}
            for status, text in ERRORS.items()
        },
        "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
    }


def frame_schema() -> Json:
    """One JSON Schema with a definition for each direction of each socket."""
    ref = "#/$defs/{name}"
    directions = {
        "ServerFrame": frames.ServerFrame,
        "ClientFrame": frames.ClientFrame,
        "DaemonServerFrame": agents.DaemonServerFrame,
        "DaemonClientFrame": agents.DaemonClientFrame,
    }
    definitions = _components([k for union in directions.values() for k in get_args(union)], ref)
    for name, union in directions.items():
        definitions[name] = {"anyOf": [_schema(kind, ref) for kind in get_args(union)]}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Frame",
        "anyOf": [{"$ref": ref.format(name=name)} for name in directions],
        "$defs": definitions,
    }
