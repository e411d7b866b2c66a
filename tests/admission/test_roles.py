"""Every route and every frame, as every kind of caller. A new one must be added here."""

import json
import re
from contextlib import closing
from functools import cache
from typing import get_args

import pytest
from fastapi.routing import iter_route_contexts
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from agentteam.api import web
from agentteam.server import create_app
from agentteam.wire.agents import DaemonClientFrame
from agentteam.wire.frames import ClientFrame
from testkit.waiting import WAIT_SECONDS
from tests.administration.kit import with_picture
from tests.admission.cast import CALLERS, INSIDERS, JOINED, SECRET, Cast
from tests.erasure.user_kit import erase_user
from tests.export.kit import sent_file
from tests.files.pictures import picture
from tests.importing.kit import as_if_imported
from tests.push.browser import SUBSCRIPTIONS, Keys
from tests.support.team import Person, Team, call
from tests.webhooks.kit import NOWHERE

OK = "allowed"
NOT_TRIED = "allowed, but it would end the cast"
API = "/api/v1"
W = API + "/workspaces/{workspaceId}"
SCOPE = W + "/scopes/{scopeId}"
MESSAGE = SCOPE + "/messages/{messageId}"
FILE = W + "/files/{fileId}"
EXPORT = W + "/exports/{exportId}"
ENDPOINT = W + "/machines/{machineId}/endpoint"


def given(status, *callers):
    return dict.fromkeys(callers, status)


ANYONE = given(OK, *CALLERS)
NO_TOKEN = given(401, "nobody", "impostor")
OPERATOR = given(403, *CALLERS) | NO_TOKEN | {"operator": OK}
USERS = ANYONE | NO_TOKEN | given(403, "agent", "service", "operator", "machine")
ONESELF = given(404, *CALLERS) | NO_TOKEN | given(OK, "member", "operator")
MEMBERS = (
    ANYONE
    | NO_TOKEN
    | given(404, "outsider", "foreigner", "removed")
    | given(403, "operator", "machine")
)
OURS = {"smuggler": 404}
"""For a call that names something in our workspace."""
NOT_GUESTS = MEMBERS | {"guest": 403}
ADMINS = MEMBERS | given(403, "member", "guest", "agent", "service")
OWNERS = ADMINS | given(403, "admin", "bystander")
IN_SCOPE = MEMBERS | OURS | {"bystander": 404}
SCOPE_ADMINS = ADMINS | OURS | {"bystander": 404}
CHANNEL_ERASERS = SCOPE_ADMINS | {"operator": OK}
AUTHOR = IN_SCOPE | given(403, *JOINED)
ITS_AGENT = {name: 404 if status == OK else status for name, status in MEMBERS.items()} | {
    "agent": OK
}
UPLOADER = IN_SCOPE | given(404, *INSIDERS) | {"member": OK}
"""For a file that has not been sent, and for an export."""
MACHINE = given(403, *CALLERS) | NO_TOKEN | {"machine": OK}
WEB_PAGE = [route.path for route in web.router.routes]
PUBLIC_PATHS = [
    *WEB_PAGE,
    "/healthz",
    "/readyz",
    "/openapi.json",
    API + "/frames.schema.json",
]
NO_SUCH_SOCKET = "WS /elsewhere"
TEXT = {"body": "hello"}
NAME = {"name": "new"}
SUBSCRIPTION = {"endpoint": NOWHERE, "keys": Keys().json}
"""Nothing here mentions anyone or writes in a DM, so nothing is pushed."""


def row(route, expected, body=None, query=None, **path):
    """Each value may be a function of the cast, called anew for every caller."""
    return pytest.param(route, expected, body, query, path, id=route.replace(W, "W"))


def new_user(role):
    return lambda c: {"userId": Person.new_user(c.server).user_id, "role": role}


def in_room(**more):
    return lambda c: {"scopeId": c.room, **more}


def streaming(c):
    return c.author.send(c.room, "", streaming=True)["messageId"]


def question(c):
    return c.author.send(c.room, "?", actions=[{"actionId": "ok", "label": "OK"}])["messageId"]


def pictured(field):
    def found(c):
        member = c.callers["member"]
        if not member.get(f"/members/{member.id}")["pictureId"]:
            with_picture(member)
        return getattr(member, field)

    return found


def new_export(c):
    return c.callers["member"].post("/exports")["exportId"]


def spare_channel(c):
    return c.author.channel(*(c.callers[name] for name in JOINED))


def new_webhook(c):
    return c.author.post(f"/scopes/{c.room}/webhooks", name="alerts")


def machine_with_endpoint(c):
    """It has no agents, so nothing is posted."""
    machine_id = c.new_machine()
    c.owner.post(f"/machines/{machine_id}/endpoint", url=NOWHERE)
    return machine_id


def spare_token(c):
    member = c.callers["member"]
    return member.post(f"{API}/users/{member.user_id}/tokens")["tokenId"]


def erased_user(c):
    return erase_user(c.server, Person.new_user(c.server).user_id)["subjectId"]


def new_invitation(c):
    return c.owner.post("/invitations")["invitationId"]


def imported_person(c):
    person = Person.new_user(c.server)
    person.id = c.owner.post("/members", userId=person.user_id)["memberId"]
    return {"memberId": as_if_imported(person)}


def invitation_code(c):
    """To another workspace, so that nobody's place in ours changes."""
    return {"code": Team(c.server).owner.post("/invitations")["code"]}


def members_link(c):
    member = c.callers["member"]
    return {"code": member.post(f"{API}/users/{member.user_id}/sign-in-links")["code"]}


def new_password(c):
    return {"login": c.callers["member"].user_id, "password": SECRET, "currentPassword": SECRET}


SIGN_OUT = f"DELETE {API}/sessions/current"
ACCOUNT = {"code": "unknown", "login": "new", "password": SECRET, **NAME}

TABLE = [
    *(row(f"GET {path}", ANYONE) for path in PUBLIC_PATHS),
    row("GET /metrics", OPERATOR),
    row(f"POST {API}/sweep", OPERATOR),
    row(f"GET {W}/diagnosis", OPERATOR, query=lambda c: in_room(memberId=c.author.id)(c)),
    row(f"POST {API}/users", OPERATOR, NAME),
    row(f"GET {API}/users", OPERATOR),
    row(f"GET {API}/me", USERS),
    row(f"GET {API}/users/{{userId}}", ONESELF),
    row(f"PATCH {API}/users/{{userId}}", ONESELF, {"title": "new"}),
    row(f"PATCH {API}/users/{{userId}}", ONESELF | {"member": 403}, {"active": True}),
    row(f"PATCH {API}/users/{{userId}}", ONESELF | {"member": 403}, {"mayCreateWorkspaces": True}),
    *(
        row(f"GET {API}/users/{{userId}}/{listing}", OPERATOR)
        for listing in ("creations", "workspaces", "audit-log")
    ),
    row(f"POST {API}/users/{{userId}}/picture", ONESELF, picture()),
    row(f"GET {API}/users/{{userId}}/picture", ONESELF, userId=pictured("user_id")),
    row(f"GET {W}/members/{{memberId}}/picture", MEMBERS | OURS, memberId=pictured("id")),
    row(f"DELETE {API}/users/{{userId}}/picture", ONESELF),
    row(f"GET {API}/erased/{{subjectId}}", USERS, subjectId="none"),
    row(f"GET {API}/erasures", OPERATOR),
    row(f"GET {API}/users/{{userId}}/erasure-preview", OPERATOR),
    row(f"DELETE {API}/users/{{userId}}", OPERATOR, userId=lambda c: c.team.add().user_id),
    row(f"GET {API}/erasures/{{subjectId}}", ONESELF | {"member": 404}, subjectId=erased_user),
    row(f"DELETE {API}/erasures/{{subjectId}}", OPERATOR, subjectId=erased_user),
    row(f"GET {API}/audit-log", OPERATOR),
    row(f"GET {W}/audit-log", ADMINS | {"operator": OK}),
    row(f"POST {API}/token-lookup", OPERATOR, lambda c: {"token": c.author.token}),
    row(f"POST {API}/users/{{userId}}/tokens", ONESELF | {"member": 403}, {"borrowed": True}),
    row(f"PATCH {W}", ADMINS, NAME),
    row(f"POST {W}/owners", OPERATOR, lambda c: {"userId": c.owner.user_id}),
    row(f"GET {API}/users/{{userId}}/tokens", ONESELF),
    row(f"POST {API}/users/{{userId}}/tokens", ONESELF),
    row(
        f"DELETE {API}/tokens/{{tokenId}}",
        ONESELF | given(403, "agent", "service", "machine"),
        tokenId=spare_token,
    ),
    row(f"GET {API}/sign-in-methods", ANYONE),
    row(f"POST {API}/set-up", given(404, *CALLERS), ACCOUNT | {"workspaceName": "new"}),
    row(f"POST {API}/sessions", ANYONE, members_link),
    row(SIGN_OUT, USERS),
    row(f"POST {API}/sso/start", given(409, *CALLERS)),
    row(f"POST {API}/sso/finish", given(409, *CALLERS), {"flow": "", "code": "", "state": ""}),
    row(f"GET {API}/users/{{userId}}/sessions", ONESELF),
    row(f"DELETE {API}/users/{{userId}}/sessions", ONESELF),
    row(f"POST {API}/users/{{userId}}/sign-in-links", ONESELF),
    row(f"GET {API}/users/{{userId}}/password", ONESELF),
    row(f"POST {API}/users/{{userId}}/password", ONESELF, new_password),
    row(f"DELETE {API}/users/{{userId}}/password", OPERATOR),
    row(f"POST {API}/invitations/preview", ANYONE, invitation_code),
    row(f"POST {API}/invitations/accept", USERS, invitation_code),
    row(f"GET {W}/invitations", ADMINS),
    row(f"POST {W}/invitations", ADMINS, {"role": "admin"}),
    row(f"POST {W}/invitations", OWNERS, {"role": "owner"}),
    row(f"POST {W}/invitations", OWNERS | OURS, imported_person),
    row(f"GET {W}/imported-people", OWNERS),
    row(f"POST {W}/invitations", SCOPE_ADMINS, lambda c: {"scopeIds": [c.room]}),
    row(
        f"DELETE {W}/invitations/{{invitationId}}",
        ADMINS | OURS,
        invitationId=new_invitation,
    ),
    row(f"GET {W}/default-channels", ADMINS),
    row(f"PATCH {W}/default-channels", ADMINS, {"scopeIds": []}),
    row(f"GET {API}/workspaces", USERS),
    row(f"POST {API}/workspaces", USERS, NAME),
    row(f"GET {W}", MEMBERS),
    row(f"GET {W}/members", NOT_GUESTS),
    row(f"POST {W}/members", ADMINS, new_user("admin")),
    row(f"POST {W}/members", OWNERS, new_user("owner")),
    row(f"GET {W}/members/{{memberId}}", MEMBERS | OURS),
    row(f"PATCH {W}/members/{{memberId}}", ADMINS | OURS, {"role": "member"}),
    row(
        f"PATCH {W}/members/{{memberId}}",
        OWNERS | OURS,
        {"role": "owner"},
        memberId=lambda c: c.owner.id,
    ),
    row(f"DELETE {W}/members/{{memberId}}", ADMINS | OURS, memberId=lambda c: c.team.add().id),
    row(f"GET {W}/scopes", MEMBERS, query={"filter": "all"}),
    row(f"POST {W}/scopes", NOT_GUESTS, {"type": "channel", **NAME}),
    row(f"POST {W}/scopes", MEMBERS | OURS, lambda c: {"type": "dm", "memberIds": [c.author.id]}),
    row(f"GET {SCOPE}", IN_SCOPE),
    row(f"PATCH {SCOPE}", SCOPE_ADMINS, {"topic": "changed"}),
    row(f"PATCH {SCOPE}", SCOPE_ADMINS, lambda c: {"addMemberIds": [c.author.id]}),
    row(f"PATCH {SCOPE}", IN_SCOPE, {"notification": "quiet"}),
    row(f"GET {SCOPE}/members", IN_SCOPE),
    row(f"GET {SCOPE}/erasure-preview", CHANNEL_ERASERS, scopeId=spare_channel),
    row(f"DELETE {SCOPE}", CHANNEL_ERASERS, scopeId=spare_channel),
    row(f"GET {W}/erasure-preview", OWNERS | {"operator": OK}),
    row(f"DELETE {W}", OWNERS | given(NOT_TRIED, "owner", "smuggler", "operator")),
    row(f"GET {SCOPE}/messages", IN_SCOPE),
    row(f"POST {SCOPE}/messages", IN_SCOPE, TEXT),
    row(f"GET {MESSAGE}", IN_SCOPE),
    row(f"PATCH {MESSAGE}", AUTHOR, TEXT),
    row(
        f"DELETE {MESSAGE}",
        SCOPE_ADMINS,
        messageId=lambda c: c.author.send(c.room, "doomed")["messageId"],
    ),
    row(f"POST {MESSAGE}/append", AUTHOR, {"offset": 0, "text": "x"}, messageId=streaming),
    row(f"POST {MESSAGE}/finish", AUTHOR, {"state": "failed"}, messageId=streaming),
    row(f"POST {MESSAGE}/stop", IN_SCOPE, messageId=streaming),
    row(
        f"POST {MESSAGE}/actions",
        IN_SCOPE | given(403, "agent", "service"),
        {"actionId": "ok"},
        messageId=question,
    ),
    row(f"GET {MESSAGE}/thread", IN_SCOPE),
    row(f"POST {MESSAGE}/thread", IN_SCOPE, TEXT),
    row(f"GET {MESSAGE}/reactions", IN_SCOPE),
    row(f"GET {MESSAGE}/reactors", IN_SCOPE),
    row(f"GET {SCOPE}/received-reactions", IN_SCOPE),
    row(f"POST {MESSAGE}/reactions", IN_SCOPE, {"reaction": "yes"}),
    row(f"DELETE {MESSAGE}/reactions/{{reaction:path}}", IN_SCOPE, reaction="yes"),
    row(f"GET {W}/mentions", MEMBERS),
    row(f"GET {W}/conversations", MEMBERS),
    row(f"GET {W}/conversations/{{conversationId}}", IN_SCOPE),
    row(f"PATCH {W}/conversations/{{conversationId}}", IN_SCOPE, {"pinned": True}),
    row(f"POST {W}/read", IN_SCOPE, lambda c: {"targets": [{"scopeId": c.room, "seq": 1}]}),
    row(f"POST {W}/read-all", MEMBERS),
    row(f"GET {W}/snapshot", MEMBERS),
    row(
        f"POST {API}/messages/sync/cursors",
        MEMBERS | OURS,
        lambda c: {"workspaceId": c.owner.workspace_id, "clientId": "script"},
    ),
    row(
        f"GET {API}/messages/sync",
        MEMBERS | OURS | given(404, *INSIDERS) | {"member": OK},
        query=lambda c: {"cursor": c.members_cursor},
    ),
    *(
        row(f"GET {W}{path}", MEMBERS, query={"q": SECRET})
        for path in ("/search", "/agent-runtime/search")
    ),
    *(
        row(f"GET {W}{path}", IN_SCOPE, query=in_room(q=SECRET))
        for path in ("/search", "/agent-runtime/search")
    ),
    row(f"POST {W}/agent-runtime/send", IN_SCOPE, in_room(**TEXT)),
    row(f"GET {W}/agent-runtime/history", IN_SCOPE, query=in_room()),
    row(f"GET {W}/agent-runtime/read-check", IN_SCOPE, query=in_room()),
    *(
        row(
            f"POST {W}/agent-runtime/deliveries/{{deliveryId}}/{path}",
            ITS_AGENT,
            body,
            deliveryId=Cast.new_delivery,
        )
        for path, body in (("attempts", {"attempt": 1}), ("set-aside", None))
    ),
    row(f"POST {W}/scopes/{{scopeId}}/typing", IN_SCOPE),
    row(f"GET {W}/machines", ADMINS),
    row(f"POST {W}/machines", ADMINS, NAME),
    row(f"DELETE {W}/machines/{{machineId}}", ADMINS | OURS, machineId=Cast.new_machine),
    row(f"GET {W}/machines/{{machineId}}/agents", ADMINS | OURS),
    row(f"POST {W}/machines/{{machineId}}/token", ADMINS | OURS, machineId=Cast.new_machine),
    row(f"POST {W}/agents", ADMINS | OURS, lambda c: {"machineId": c.machine_id, **NAME}),
    row(
        f"POST {W}/agents/{{memberId}}/token",
        ADMINS | OURS,
        memberId=lambda c: c.new_agent()["memberId"],
    ),
    row(f"POST {W}/service-accounts", ADMINS, NAME),
    row(
        f"POST {W}/service-accounts/{{memberId}}/token",
        ADMINS | OURS,
        memberId=lambda c: c.new_service_account()["memberId"],
    ),
    row(f"POST {ENDPOINT}", ADMINS | OURS, {"url": NOWHERE}, machineId=Cast.new_machine),
    row(f"GET {ENDPOINT}", ADMINS | OURS, machineId=machine_with_endpoint),
    row(f"DELETE {ENDPOINT}", ADMINS | OURS, machineId=machine_with_endpoint),
    row(f"GET {W}/retention", MEMBERS),
    row(f"PATCH {W}/retention", OWNERS, {"days": None}),
    row(f"GET {W}/retention/preview", OWNERS),
    row(f"GET {SCOPE}/retention", IN_SCOPE),
    row(f"PATCH {SCOPE}/retention", SCOPE_ADMINS, {"days": None}),
    row(f"GET {SCOPE}/kept-threads", IN_SCOPE),
    row(f"GET {SCOPE}/webhooks", SCOPE_ADMINS),
    row(f"POST {SCOPE}/webhooks", SCOPE_ADMINS, NAME),
    row(
        f"DELETE {W}/webhooks/{{webhookId}}",
        ADMINS | OURS,
        webhookId=lambda c: new_webhook(c)["webhookId"],
    ),
    row(
        f"POST {W}/hooks/{{secret}}",
        ANYONE | OURS,
        {"text": "hello"},
        secret=lambda c: new_webhook(c)["url"].rpartition("/")[2],
    ),
    row(f"POST {SCOPE}/files", IN_SCOPE, b"bytes", NAME),
    row(f"POST {W}/exports", MEMBERS | given(403, "agent", "service")),
    row(f"GET {EXPORT}/messages", UPLOADER, exportId=new_export),
    row(
        f"GET {EXPORT}/files/{{fileId}}",
        UPLOADER,
        exportId=new_export,
        fileId=lambda c: sent_file(c.callers["member"], c.room),
    ),
    row(f"GET {FILE}", IN_SCOPE, fileId=lambda c: c.image_id),
    row(f"GET {FILE}/thumbnail", IN_SCOPE, fileId=lambda c: c.image_id),
    row(f"GET {FILE}", UPLOADER, fileId=lambda c: c.callers["member"].upload(c.room)),
    row(f"DELETE {FILE}", UPLOADER, fileId=lambda c: c.callers["member"].upload(c.room)),
    row(f"GET {API}/push/key", USERS),
    row(f"GET {SUBSCRIPTIONS}", USERS),
    row(f"POST {SUBSCRIPTIONS}", USERS, SUBSCRIPTION),
    row(
        f"DELETE {SUBSCRIPTIONS}/{{subscriptionId}}",
        given(404, *CALLERS) | {k: v for k, v in USERS.items() if v != OK} | {"member": OK},
        subscriptionId=lambda c: c.callers["member"].post(SUBSCRIPTIONS, **SUBSCRIPTION)[
            "subscriptionId"
        ],
    ),
    row(
        "POST /mcp",
        ANYONE | NO_TOKEN | given(403, "operator", "machine"),
        {"jsonrpc": "2.0", "id": 1, "method": "ping"},
    ),
    row(f"WS {W}/events/stream", MEMBERS, query={"clientId": "laptop"}),
    row(f"WS {W}/daemon/stream", MACHINE),
    row(NO_SUCH_SOCKET, given(404, *CALLERS)),
]

# What a caller who got a socket open may do with it: None, or the error's code.
EVERY_SOCKET = given(None, *INSIDERS, "smuggler")
SCOPE_FRAME = EVERY_SOCKET | given("not_found", "bystander", "smuggler")
FRAMES = {
    "pong": (EVERY_SOCKET, lambda c, hello: {}),
    "ack": (EVERY_SOCKET, lambda c, hello: {"ackedEventSeq": hello["resumeFrom"]}),
    "resume": (EVERY_SOCKET, lambda c, hello: {"afterEventSeq": hello["resumeFrom"]}),
    "typing": (SCOPE_FRAME, lambda c, hello: {"scopeId": c.room}),
    "subscribeVisibleScope": (SCOPE_FRAME, lambda c, hello: {"scopeId": c.room}),
    "unsubscribeVisibleScope": (EVERY_SOCKET, lambda c, hello: {"scopeId": c.room}),
}
DAEMON_FRAMES = {"ready", "ack", "ping"}


@pytest.fixture(scope="module")
def cast(server):
    return Cast(server)


def routes_of(app):
    for route in iter_route_contexts(app.routes):
        methods = getattr(route, "methods", None) or {"WS" if hasattr(route, "endpoint") else "GET"}
        yield from (f"{method} {route.path}" for method in methods - {"HEAD"})


def test_the_table_knows_every_route_and_frame():
    assert {*routes_of(create_app()), NO_SUCH_SOCKET} == {entry.values[0] for entry in TABLE}
    assert {kind.__struct_config__.tag for kind in get_args(ClientFrame)} == set(FRAMES)
    assert {kind.__struct_config__.tag for kind in get_args(DaemonClientFrame)} == DAEMON_FRAMES


def open_socket(caller, path):
    headers = {"Authorization": f"Bearer {caller.token}"} if caller.token else {}
    return connect(caller.server.ws_url + path, additional_headers=headers, proxy=None, legacy=True)


def with_spare_token(caller):
    me = caller.request("GET", f"{API}/me")
    if not me.is_success:
        return caller
    spare = caller.post(f"{API}/users/{me.json()['userId']}/tokens")
    return Person(caller.server, spare["token"], None)


def attempt(caller, method, path, body, query):
    if method != "WS":
        sent = {"content" if isinstance(body, bytes) else "body": body}
        response = call(caller.server, caller.token, method, path, **sent, **query)
        return OK if response.is_success else response.status_code, response.text
    try:
        open_socket(caller, path + "?" + "&".join(f"{k}={v}" for k, v in query.items())).close()
    except InvalidStatus as refused:
        return refused.response.status_code, refused.response.body.decode()
    return OK, ""


@pytest.mark.parametrize(("route", "expected", "body", "query", "path"), TABLE)
def test_route(cast, route, expected, body, query, path):
    @cache
    def value(name):
        usual = {
            "userId": cast.callers["member"].user_id,
            "memberId": cast.author.id,
            "machineId": cast.machine_id,
            "scopeId": cast.room,
            "conversationId": cast.conversation_id,
            "messageId": cast.message["messageId"],
        }
        found = (usual | path | {"body": body, "query": query})[name]
        return found(cast) if callable(found) else found

    method, pattern = route.split()
    found = {}
    for name, caller in cast.callers.items():
        if expected[name] == NOT_TRIED:
            found[name] = NOT_TRIED
            continue
        url = pattern.replace("{workspaceId}", caller.workspace_id)
        url = re.sub(r"\{(\w+)[^}]*\}", lambda parameter: value(parameter[1]), url)
        sender = with_spare_token(caller) if route == SIGN_OUT else caller
        found[name], text = attempt(sender, method, url, value("body"), value("query") or {})
        assert name in JOINED or SECRET not in text, f"{name} saw the private channel"
        if found[name] == OK:  # It may have used up its target.
            value.cache_clear()
    assert found == expected


@pytest.mark.parametrize("kind", FRAMES)
def test_frame(cast, kind):
    expected, fields = FRAMES[kind]
    assert set(expected) == {name for name, status in MEMBERS.items() if status == OK}
    found = {}
    for name in expected:
        with cast.callers[name].follow() as device:
            device.send(kind, **fields(cast, device.hello))
            device.send("ack", ackedEventSeq=0, clientId="another")  # Marks the end of the answer.
            code = device.until(lambda frame: frame["kind"] == "error")[-1]["code"]
            found[name] = None if code == "client_mismatch" else code
    assert found == expected


def test_neither_socket_takes_the_other_kind_of_frame(cast):
    def exchange(socket, **frame):
        socket.send(json.dumps(frame))
        return json.loads(socket.recv(WAIT_SECONDS))

    machine = cast.callers["machine"]
    with closing(open_socket(machine, machine.base + "/daemon/stream")) as daemon:
        assert exchange(daemon, kind="ack", deliveryId="x")["code"] == "not_ready"
        for kind, (_, fields) in FRAMES.items():
            assert (
                exchange(daemon, kind=kind, **fields(cast, {"resumeFrom": 0}))["code"]
                == "bad_frame"
            )
        assert exchange(daemon, kind="ready", daemonVersion="1.0.0")["kind"] == "ready.ok"
    with cast.callers["agent"].follow() as device:
        for kind in DAEMON_FRAMES:
            device.send(kind, daemonVersion="1.0.0", deliveryId="x")
            assert device.until(lambda frame: frame["kind"] == "error")[-1]["code"] == "bad_frame"


def test_a_machine_cannot_call_at_another_workspace(cast):
    machine, elsewhere = cast.callers["machine"], cast.callers["smuggler"].base
    assert attempt(machine, "WS", elsewhere + "/daemon/stream", None, {})[0] == 404
