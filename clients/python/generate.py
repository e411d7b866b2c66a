"""`python clients/python/generate.py [--check]`: write the SDK's types, or compare them.

datamodel-code-generator makes them from the OpenAPI document and the frame schema. This file
chooses the types and loosens their schemas, so that the SDK accepts what a newer server sends.
"""

import difflib
import re
import sys
import textwrap
from collections import defaultdict
from pathlib import Path
from typing import Any

import typer
from datamodel_code_generator import DataModelType, InputFileType, PythonVersion, generate
from datamodel_code_generator.format import DatetimeClassType, Formatter

from agentteam.api.schemas import frame_schema
from agentteam.server import create_app

Json = dict[str, Any]

OUTPUT = Path(__file__).resolve().parent / "agentteam_client" / "models.py"
HEADER = '''"""What calls return and loops yield. Made by `make generate`. Do not edit."""'''
REF = "#/components/schemas/"

# These are generated, with all that they refer to.
WANTED = """
    CreatedInvitation DefaultChannels Invitation InvitationPreview Joined PasswordState Sessions
    SignedIn SignInLink SignInMethods StartedSso
    Appended Delta Mention Reactors ReceivedReactions Sent
    AuditPage ChangedUser TokenOwner User
    KeptThreads Retention RetentionPreview
    UserErasurePreview
    ImportedPerson
    Erasure
    ErasurePreview
    AgentHistory Attempt Conversation CreatedAccount CreatedMachine CreatedUser Delivery KnownEvent
    Machine Me Member Reactions ReadCheck SearchPage Snapshot SyncedScope ThreadPage TokenSummary
    WorkspaceInfo
    Erased Export OwnMessage
    CreatedEndpoint CreatedWebhook Endpoint PushKey PushSubscriptionList WebhookList
"""
RENAMED = {"EventFrame": "Event", "Workspace": "WorkspaceInfo"}
PARENTS = {
    "AgentHistory": "MessagePage",
    "ThreadPage": "MessagePage",
    "ChangedUser": "User",
    "CreatedAccount": "IssuedToken",
    "CreatedInvitation": "Invitation",
    "CreatedMachine": "IssuedToken",
    "CreatedUser": "IssuedToken",
}
NAMED_ENUMS = {
    "Notification": ("Scope", "notification"),
    "Role": ("Member", "role"),
    "ScopeType": ("Scope", "type"),
    "Visibility": ("Scope", "visibility"),
}


def ref(name: str) -> Json:
    return {"$ref": REF + name}


def open_enum(values: list[str]) -> Json:
    listed = ", ".join(f"`{value}`" for value in values)
    return {"type": "string", "description": textwrap.fill(f"{listed}, or a newer value.", 88)}


def loosened(schema: Json, field: str, enums: dict[str, list[str]]) -> Json:
    """The schema of a field, without limits and with any string for an enum."""
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return ref(RENAMED.get(name, name))
    if "enum" in schema:
        named = [name for name, values in enums.items() if values == schema["enum"]]
        return ref(named[0]) if named else open_enum(schema["enum"])
    loose: Json = {key: schema[key] for key in ("type", "description", "default") if key in schema}
    if "anyOf" in schema:
        loose["anyOf"] = [loosened(choice, field, enums) for choice in schema["anyOf"]]
    for key in {"items", "additionalProperties"} & schema.keys():
        loose[key] = loosened(schema[key], field, enums)
    # The published schemas give a time no format.
    if loose.get("type") == "string" and field.endswith(("At", "Time")):
        loose["format"] = "date-time"
    return loose


def struct(schema: Json, enums: dict[str, list[str]]) -> Json:
    """A field that may be absent is None when it is."""
    fields = {name: loosened(field, name, enums) for name, field in schema["properties"].items()}
    for name, field in fields.items():
        if name not in schema["required"] and "default" not in field:
            fields[name] = {"anyOf": [field, {"type": "null"}], "default": None}
    return {"type": "object", "description": schema.get("description"), "properties": fields}


def split_events(schemas: Json) -> dict[str, str]:
    """Give each type of event a class under `Event`. Returns each class's type.

    A payload's description names, in backquotes, the types that carry it.
    """
    fields = schemas["Event"]["properties"]
    del fields["type"]
    fields["kind"] = {"type": "string", "default": "event"}
    tags = {}
    for payload in fields.pop("payload")["anyOf"]:
        description = schemas[payload["$ref"].removeprefix(REF)]["description"]
        for tag in re.findall(r"`(\w+\.\w+)`", description):
            name = re.sub("[._]", "", tag.title())
            schemas[name] = {"allOf": [ref("Event")], "properties": {"payload": payload}}
            tags[name] = tag
    schemas["KnownEvent"] = {"anyOf": [ref(name) for name in tags]}
    return tags


def sdk_schemas(published: Json) -> tuple[Json, dict[str, str]]:
    """The generator's input, and the type of each event class."""
    enums = {
        name: published[owner]["properties"][field]["enum"]
        for name, (owner, field) in NAMED_ENUMS.items()
    }
    schemas = {name: open_enum(values) for name, values in enums.items()}
    for name, schema in published.items():
        if "properties" in schema:
            schemas[RENAMED.get(name, name)] = struct(schema, enums)
    for name, parent in PARENTS.items():
        fields, inherited = schemas[name]["properties"], schemas[parent]["properties"]
        own = {field: fields[field] for field in fields if field not in inherited}
        schemas[name] = schemas[name] | {"allOf": [ref(parent)], "properties": own}
    # Where the SDK's documented types differ from the wire.
    del schemas["Delivery"]["properties"]["kind"]
    schemas["Snapshot"]["properties"]["snapshotVersion"]["default"] = ""
    schemas["SyncedScope"]["properties"]["viewerRole"] = {
        "anyOf": [ref("Role"), {"type": "null"}],
        "default": None,
        "description": "The member's role when the page was read.",
    }
    tags = split_events(schemas)
    for schema in schemas.values():
        if "properties" in schema:  # The generator adds msgspec's UNSET to any other field.
            schema["required"] = [*schema["properties"]]
    return schemas, tags


def models() -> str:
    document = create_app().openapi()
    schemas, tags = sdk_schemas(frame_schema()["$defs"] | document["components"]["schemas"])
    options: Json = {name: {"tag": tag} for name, tag in tags.items()}
    options["Event"] = {"tag_field": "type", "kw_only": True}
    text = generate(
        {"openapi": "3.1.0", "components": {"schemas": schemas}},
        input_file_type=InputFileType.OpenAPI,
        openapi_include_schemas=WANTED.split(),
        output_model_type=DataModelType.MsgspecStruct,
        target_python_version=PythonVersion.PY_311,
        output_datetime_class=DatetimeClassType.Datetime,
        base_class="agentteam_client.bases.Model",
        base_class_map={
            "CreatedEndpoint": "agentteam_client.bases.Unprinted",
            "CreatedWebhook": "agentteam_client.bases.Unprinted",
            "IssuedToken": "agentteam_client.bases.Secret",
        },
        extra_template_data=defaultdict(
            dict, {name: {"base_class_kwargs": o} for name, o in options.items()}
        ),
        snake_case_field=True,
        no_alias=True,
        use_annotated=False,
        apply_default_values_for_required_fields=True,
        keep_model_order=True,
        use_schema_description=True,
        use_field_description=True,
        use_single_line_docstring=True,
        disable_future_imports=True,
        custom_file_header=HEADER,
        formatters=[Formatter.RUFF_CHECK, Formatter.RUFF_FORMAT],
        settings_path=OUTPUT.parents[3],
    )
    assert isinstance(text, str)
    return text.rstrip() + "\n"


def main(check: bool = False) -> None:
    old, new = OUTPUT.read_text("utf-8"), models()
    if not check:
        OUTPUT.write_text(new, "utf-8")
    elif old != new:
        difference = difflib.unified_diff(old.splitlines(True), new.splitlines(True))
        sys.exit(f"{''.join(difference)}\n{OUTPUT} is stale: run `make generate`.")


if __name__ == "__main__":
    typer.run(main)
