"""People, workspaces and devices on a running server. Every answer and frame that passes through
is checked against the schemas that the server publishes."""

import json
import re
import secrets
from contextlib import suppress
from functools import cache
from urllib.parse import urlencode

import jsonschema_rs
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from testkit.client import request
from testkit.waiting import WAIT_SECONDS


@cache
def _published():
    from agentteam.api.schemas import frame_schema
    from agentteam.server import create_app

    return create_app().openapi(), frame_schema()


@cache
def _answer_validator(method, template, status):
    document = _published()[0]
    responses = document["paths"][template][method]["responses"]
    assert str(status) in responses, f"{method} {template} does not document {status}"
    schema = {"$ref": "#/components/schemas/ErrorAnswer"}
    if status < 400:
        schema = responses[str(status)]["content"]["application/json"]["schema"]
    return jsonschema_rs.validator_for(schema | {"components": document["components"]})


@cache
def _templates():
    return [
        (re.compile(re.sub(r"\{\w+\}", "[^/]+", path)), path, set(methods))
        for path, methods in _published()[0]["paths"].items()
    ]


@cache
def frame_validator(direction="ServerFrame"):
    definitions = _published()[1]["$defs"]
    return jsonschema_rs.validator_for({"$ref": f"#/$defs/{direction}", "$defs": definitions})


def call(server, token, method, path, body=None, *, content=None, **query):
    """One request, whatever its status."""
    params = {name: value for name, value in query.items() if value is not None}
    response = request(
        method, server.url + path, token, json=body, content=content, params=params or None
    )
    if response.headers.get("content-type") == "application/json":
        for pattern, template, methods in _templates():
            if method.lower() in methods and pattern.fullmatch(path.partition("?")[0]):
                _answer_validator(method.lower(), template, response.status_code).validate(
                    response.json()
                )
    return response


def succeeded(response):
    assert response.is_success, f"{response.status_code} {response.text}"
    return response.json()


def refusal(response):
    return response.status_code, response.json()["error"]["code"]


class Person:
    """A member. Paths are under their workspace unless they start with `/api/`."""

    def __init__(self, server, token, user_id, workspace_id=None, member_id=None):
        self.server, self.token, self.user_id = server, token, user_id
        self.workspace_id, self.id = workspace_id, member_id

    @classmethod
    def new_user(cls, server, name="someone"):
        user = succeeded(call(server, server.admin_token, "POST", "/api/v1/users", {"name": name}))
        return cls(server, user["token"], user["userId"])

    def on(self, server):
        """The same member, calling another server."""
        return Person(server, self.token, self.user_id, self.workspace_id, self.id)

    @property
    def base(self):
        return f"/api/v1/workspaces/{self.workspace_id}"

    def request(self, method, path, body=None, **query):
        path = path if path.startswith("/api/") else self.base + path
        return call(self.server, self.token, method, path, body, **query)

    def get(self, path, **query):
        return succeeded(self.request("GET", path, **query))

    def post(self, path, **body):
        return succeeded(self.request("POST", path, body))

    def patch(self, path, **body):
        return succeeded(self.request("PATCH", path, body))

    def delete(self, path):
        return succeeded(self.request("DELETE", path))

    def channel(self, *others, visibility="private", name=None):
        name = name or ("general" if visibility == "private" else secrets.token_hex(4))
        ids = [other.id for other in others]
        scope = self.post(
            "/scopes", type="channel", name=name, visibility=visibility, memberIds=ids
        )
        return scope["scopeId"]

    def dm(self, *others):
        return self.post("/scopes", type="dm", memberIds=[o.id for o in others])["scopeId"]

    def send(self, scope_id, body, **more):
        return self.post(f"/scopes/{scope_id}/messages", body=body, **more)["message"]

    def reply(self, root, body, **more):
        return self.post(path_of(root) + "/thread", body=body, **more)["message"]

    def try_upload(self, scope_id, content=b"bytes", name="notes.txt", **options):
        url = f"{self.server.url}{self.base}/scopes/{scope_id}/files"
        return request("POST", url, self.token, content=content, params={"name": name}, **options)

    def upload(self, scope_id, content=b"bytes", name="notes.txt"):
        """Returns the file's id."""
        path = f"/scopes/{scope_id}/files"
        return succeeded(self.request("POST", path, content=content, name=name))["fileId"]

    def download(self, file_id, **headers):
        url = f"{self.server.url}{self.base}/files/{file_id}"
        return request("GET", url, self.token, headers=headers)

    def history(self, scope_id):
        """Every message, oldest first."""
        messages, has_more = [], True
        while has_more:
            after = messages[-1]["seq"] if messages else 0
            page = self.get(f"/scopes/{scope_id}/messages", afterSeq=after, limit=200)
            messages, has_more = messages + page["messages"], page["hasMore"]
        return messages

    def snapshot(self, **query):
        return self.get("/snapshot", **query)

    def has_unread(self):
        return self.get("")["hasUnread"]

    def sync_cursor(self, client_id="script"):
        path = "/api/v1/messages/sync/cursors"
        return self.post(path, workspaceId=self.workspace_id, clientId=client_id)["cursor"]

    def sync(self, cursor, **query):
        return self.get("/api/v1/messages/sync", cursor=cursor, **query)

    def device(self, cursor=None, client_id=None, **options):
        """A socket on which nothing has been read yet."""
        return Device(self, client_id or secrets.token_hex(4), cursor, **options)

    def follow(self, cursor=None, **options):
        """A greeted socket, from a fresh snapshot unless a cursor is given."""
        device = self.device(cursor or self.snapshot()["streamCursor"], **options)
        device.hello = device.frame()
        assert device.hello["kind"] == "hello", device.hello
        return device


def path_of(message):
    return f"/scopes/{message['scopeId']}/messages/{message['messageId']}"


class Team:
    def __init__(self, server):
        self.server = server
        self.owner = Person.new_user(server, "owner")
        workspace = self.owner.post("/api/v1/workspaces", name="team")
        self.owner.workspace_id, self.owner.id = workspace["workspaceId"], workspace["memberId"]

    def add(self, name="member", role="member"):
        person = Person.new_user(self.server, name)
        person.workspace_id = self.owner.workspace_id
        person.id = self.owner.post("/members", userId=person.user_id, role=role)["memberId"]
        return person


class Device:
    def __init__(self, person, client_id, cursor, batch=False, **socket_options):
        self.client_id, self.cursor, self.hello = client_id, cursor, None
        query = {"clientId": client_id, "cursor": cursor, "batch": "true" if batch else None}
        self.socket = connect(
            f"{person.server.ws_url}{person.base}/events/stream?"
            + urlencode({name: value for name, value in query.items() if value}),
            additional_headers={"Authorization": f"Bearer {person.token}"},
            **{"proxy": None, "max_queue": None, "ping_interval": None, "legacy": True}
            | socket_options,
        )
        self._unread = []

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    def close(self):
        self.socket.close()

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"kind": kind, **fields}))

    def ack(self, event):
        self.send("ack", ackedEventSeq=event["eventSeq"], ackedEventId=event["eventId"])

    def frame(self, timeout=WAIT_SECONDS):
        """The next frame other than a ping; a batch comes out an event at a time."""
        while not self._unread:
            frame = json.loads(self.socket.recv(timeout))
            frame_validator().validate(frame)
            if frame["kind"] == "ping":
                self.send("pong")
            elif frame["kind"] == "events":
                self._unread = frame["events"]
                self._unread[-1]["cursor"] = frame["cursor"]
            else:
                self._unread = [frame]
        frame = self._unread.pop(0)
        self.cursor = frame.get("cursor", self.cursor)
        return frame

    def until(self, is_last):
        """The frames up to and including the first that passes the test."""
        frames = [self.frame()]
        while not is_last(frames[-1]):
            frames.append(self.frame())
        return frames

    def until_message(self, message):
        return self.until(lambda f: message_in(f).get("messageId") == message["messageId"])

    def until_type(self, event_type):
        return self.until(lambda frame: frame.get("type") == event_type)

    def close_code(self):
        """Read to the end of the connection."""
        with suppress(ConnectionClosed):
            while True:
                self.frame()
        return self.socket.close_code


def message_in(frame):
    return frame.get("payload", {}).get("message", {})


def bodies(frames):
    return [message_in(f)["body"] for f in frames if f.get("type") == "message.created"]
