"""The OpenAPI document and the schema of the frames, both made from the wire types."""

import json
import re
from collections.abc import Iterable
from typing import Any, get_args

import msgspec

from agentteam.wire import agents, frames
from agentteam.wire.responses import ErrorAnswer

Json = dict[str, Any]
SCHEMAS = "#/components/schemas/"
MARK = "agentteam:"
"""Tells our references from those of added routes, until `with_components` has merged the two."""
OPENAPI_REF = SCHEMAS + MARK + "{name}"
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
ERROR_REFS = {str(status): {"$ref": f"#/components/responses/E{status}"} for status in ERRORS}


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


def _content(kind: object, bytes_type: str = "application/octet-stream") -> Json:
    if kind is bytes:
        return {bytes_type: {"schema": {"type": "string", "format": "binary"}}}
    return {"application/json": {"schema": _schema(kind)}}


def describe_operation(
    path: str,
    query: type | None,
    body: type | None,
    results: dict[int, object],
    needs_token: bool,
    is_token_optional: bool = False,
) -> Json:
    """A route's `openapi_extra`. `results` has the type of each successful status."""
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
        for name in re.findall(r"\{(\w+)", path)
    ]
    if query:
        fields = msgspec.json.schema_components([query], ref_template=OPENAPI_REF)[1][
            query.__name__
        ]
        parameters += [
            {"name": name, "in": "query", "required": name in fields["required"], "schema": schema}
            for name, schema in fields["properties"].items()
        ]
    responses: Json = {
        str(status): {"description": "Success.", "content": _content(kind, "*/*")}
        for status, kind in results.items()
    }
    description: Json = {"parameters": parameters, "responses": responses | ERROR_REFS}
    if 206 in results:
        description["responses"]["416"] = {
            "description": "The range is outside the file.",
            "content": _content(ErrorAnswer),
        }
    if needs_token:
        description["security"] = [{"bearer": []}, *[{}] * is_token_optional]
    if body:
        is_required = not getattr(body, "may_be_absent", False)
        description["requestBody"] = {"required": is_required, "content": _content(body)}
    return description


def with_components(document: Json, kinds: Iterable[object]) -> Json:
    """FastAPI's document, with the schemas of `kinds` and of the errors beside any that it has."""
    for operation in (
        operation for path in document["paths"].values() for operation in path.values()
    ):
        if "HTTPValidationError" in str(operation["responses"].get("422")):  # We give 400.
            del operation["responses"]["422"]
            operation["responses"].setdefault("400", ERROR_REFS["400"])
    components = document.setdefault("components", {})
    added, ours = components.get("schemas", {}), _components([*kinds, ErrorAnswer], OPENAPI_REF)
    # An added route may have a `Message` of its own. The protocol's names stay as they are.
    renamed = {name: f"App{name}" for name in added if name in ours}
    components["schemas"] = {renamed.get(name, name): added[name] for name in added} | ours
    components["responses"] = {
        f"E{status}": {"description": text, "content": _content(ErrorAnswer)}
        for status, text in ERRORS.items()
    }
    components.setdefault("securitySchemes", {})["bearer"] = {"type": "http", "scheme": "bearer"}
    text = json.dumps(document)
    for name, new_name in renamed.items():
        text = text.replace(f'"{SCHEMAS}{name}"', f'"{SCHEMAS}{new_name}"')
    return dict(json.loads(text.replace(SCHEMAS + MARK, SCHEMAS)))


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
