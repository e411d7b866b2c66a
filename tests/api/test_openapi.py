"""The published documents are valid, and the server keeps to them under generated requests."""

import re
from pathlib import Path
from typing import get_args

import jsonschema_rs
import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from agentteam.api.admission import Access
from agentteam.api.application import MSGSPEC_ROUTES
from agentteam.api.routing import W
from agentteam.im.stream.close_codes import CloseCode
from agentteam.wire.frames import EventType, SnapshotReason
from tests.administration.kit import with_picture
from tests.agents.kit import Machine, delivery_id
from tests.erasure.user_kit import erase_user
from tests.export.kit import sent_file
from tests.files.pictures import picture
from tests.push.browser import Keys
from tests.sign_in.kit import set_up_codes
from tests.support.team import Person, call, succeeded
from tests.webhooks.kit import NOWHERE

OPERATIONS = {route.label.replace(":path", ""): route for route in MSGSPEC_ROUTES}
CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]
EXAMPLES_PER_MODE = 10


@pytest.fixture(scope="module")
def document(server):
    return succeeded(call(server, None, "GET", "/openapi.json"))


@pytest.fixture(scope="module")
def api(document):
    # Otherwise many requests would be spent on leaving out the token.
    config = schemathesis.Config.from_dict({"generation": {"with-security-parameters": False}})
    return schemathesis.openapi.from_dict(document, config=config)


def objects_in(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from objects_in(item)


def test_the_openapi_document_is_valid_and_whole(document, api):
    api.validate()
    operations = [operation for path in document["paths"].values() for operation in path.values()]
    assert len({operation["operationId"] for operation in operations}) == len(OPERATIONS)
    for reference in {found["$ref"] for found in objects_in(document) if "$ref" in found}:
        _, _, section, name = reference.split("/")
        assert name in document["components"][section]


def test_its_examples_fit_their_schemas(document):
    schemas = [found for found in objects_in(document) if "examples" in found]
    assert len(schemas) > 50
    for schema in schemas:
        for example in schema["examples"]:
            jsonschema_rs.validate(schema | {"components": document["components"]}, example)


def test_the_frame_schema_is_valid_and_strict_enough_to_use(server):
    schema = succeeded(call(server, None, "GET", "/api/v1/frames.schema.json"))
    jsonschema_rs.meta.validate(schema)
    validator = jsonschema_rs.validator_for(schema)
    assert validator.is_valid({"kind": "ack", "ackedEventSeq": 1})
    for bad in ({"kind": "ack"}, {"kind": "event", "type": "message.created"}, {"kind": "other"}):
        assert not validator.is_valid(bad)


def test_the_protocol_page_names_every_route_event_reason_and_close_code():
    page = (Path(__file__).parents[2] / "docs/protocol.md").read_text()
    documented = {
        f"{method} {path}"
        for methods, path in re.findall(r"^\| `([A-Z, ]+) ([W/][^`]*)` \|", page, re.MULTILINE)
        for method in methods.split(", ")
    }
    elsewhere = [
        op
        for op in MSGSPEC_ROUTES
        if op.tags[0] in ("Agents", "Search", "Service", "Push", "Webhooks")
    ]
    served = {label.replace(W, "W"): op for label, op in OPERATIONS.items()}
    assert {label for label, op in served.items() if op not in elsewhere} <= documented
    assert documented <= served.keys()
    for name in (*get_args(EventType), *get_args(SnapshotReason)):
        assert f"`{name}`" in page
    for code in CloseCode:
        assert f"| {code.value} |" in page


def real_ids(owner, other, path):
    scope_id = owner.channel(other)
    real = {
        "workspaceId": owner.workspace_id,
        "userId": owner.user_id,
        "memberId": other.id,
        "scopeId": scope_id,
        "conversationId": "cnv" + scope_id[3:],
        "messageId": owner.send(scope_id, "hello")["messageId"],
    }
    if path.endswith("/messages/sync"):
        real["cursor"] = owner.sync_cursor()
    elif path == W + "/members":
        real["userId"] = Person.new_user(owner.server).user_id
    elif path.endswith("/picture"):
        with_picture(other if "{memberId}" in path else owner)
    elif path.endswith("/token-lookup"):
        real["token"] = owner.token
    elif "{exportId}" in path:
        real |= {"fileId": sent_file(owner, scope_id), **owner.post("/exports")}
    elif "/erasures/" in path:
        real |= {"subjectId": other.user_id, "caller": owner.server.admin_token}
        erase_user(owner.server, other.user_id)
    elif "{fileId}" in path:
        real["fileId"] = owner.upload(scope_id, picture())
    elif "/invitations/" in path:
        real |= {name: owner.post("/invitations")[name] for name in ("invitationId", "code")}
    elif path == "/api/v1/sessions":
        real["code"] = owner.post(f"/api/v1/users/{owner.user_id}/sign-in-links")["code"]
    elif path.endswith("/set-up"):
        real["code"] = set_up_codes(owner.server)[0]
    elif "{tokenId}" in path:
        real["tokenId"] = owner.post(f"/api/v1/users/{owner.user_id}/tokens")["tokenId"]
    elif "/push/subscriptions" in path:
        real |= {"endpoint": NOWHERE + owner.id, **(keys := Keys().json)}
        real |= owner.post("/api/v1/push/subscriptions", endpoint=real["endpoint"], keys=keys)
    elif "hooks/" in path:
        made = owner.post(f"/scopes/{scope_id}/webhooks", name="alerts")
        real |= {"webhookId": made["webhookId"], "secret": made["url"].rpartition("/")[2]}
    elif "{deliveryId}" in path:
        agent = Machine(owner).agent()
        real["deliveryId"] = delivery_id(agent, owner.send(owner.dm(agent), "hello"))
        real["caller"] = agent.token
    elif "/service-accounts/" in path:
        real["memberId"] = owner.post("/service-accounts", name="deploys")["memberId"]
    elif "/machines" in path or "/agents" in path:
        machine_id = real["machineId"] = owner.post("/machines", name="desk")["machineId"]
        real["memberId"] = owner.post("/agents", name="bot", machineId=machine_id)["memberId"]
        if path.endswith("/endpoint"):
            real["url"] = owner.post(f"/machines/{machine_id}/endpoint", url=NOWHERE)["url"]
    return real


def put_real_ids(case, real):
    """Random ids would never get past a 404."""
    case.path_parameters = {name: real.get(name, v) for name, v in case.path_parameters.items()}
    for fields in objects_in([case.body, case.query]):
        for name, value in fields.items():
            if isinstance(value, str) and name in real:
                fields[name] = real[name]
            elif isinstance(value, list) and name == "scopeIds":
                fields[name] = [real["scopeId"] if isinstance(v, str) else v for v in value]
            elif isinstance(value, list) and name.lower().endswith("memberids"):
                fields[name] = [real["memberId"] if isinstance(v, str) else v for v in value]


@pytest.mark.parametrize("label", OPERATIONS)
def test_generated_requests_get_documented_answers(server, api, team, bob, label):
    owner, (method, path) = team.owner, label.split()
    real = real_ids(owner, bob, path)
    token = server.admin_token if OPERATIONS[label].access is Access.OPERATOR else owner.token
    token, statuses = real.pop("caller", token), set()

    @settings(
        max_examples=EXAMPLES_PER_MODE,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.data())
    def check(mode, session, data):
        case = data.draw(api[path][method].as_strategy(generation_mode=mode))
        if mode is GenerationMode.POSITIVE or data.draw(st.booleans()):
            put_real_ids(case, real)
        response = case.call(server.url, session, {"Authorization": f"Bearer {token}"})
        statuses.add(response.status_code)
        case.validate_response(response, checks=CHECKS)

    with requests.Session() as session:
        session.trust_env = False
        check(GenerationMode.POSITIVE, session)
        assert statuses - {401, 403, 404}, "no request got past the guards"
        if OPERATIONS[label].body_type or OPERATIONS[label].query_type:
            check(GenerationMode.NEGATIVE, session)
