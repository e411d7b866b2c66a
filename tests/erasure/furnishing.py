"""Channels and workspaces that have something of every kind, with words that can be looked for."""

import json
import re
import secrets
import string
from contextlib import closing, contextmanager

from agentteam.im.commit.summaries import LONG_CHARACTERS
from agentteam.search.packing import BLOCK_DOCS
from testkit.client import raw_answer, raw_connection, raw_head, request
from testkit.databases import run_sql
from testkit.waiting import eventually
from tests.agents.kit import Machine, as_member
from tests.erasure.user_kit import progress
from tests.files.pictures import picture
from tests.support.remains import dump
from tests.support.team import path_of, succeeded
from tests.webhooks.kit import NOWHERE, new_webhook, set_endpoint

ID = re.compile(r"\b(?:wsp|mem|scp|msg|fil|mch|whk|inv|aud|tok|nam|ept)_[0-9a-f]{20}")
CHANGING = {
    "scopes": {"version", "search_queued", "markers_armed"},
    "retention_policies": {"due_at"},
    "machine_daemons": {"online_until", "generation"},
    "workspace_event_cursors": {"folded_event_seq", "folded_nonce"},
    "im_conversation_index": {"sort_key"},
}
"""Columns that background work changes when nobody does anything."""
PASSING = {
    "search_queue",
    "search_scrub_queue",
    "im_stream_positions",
    "member_scope_sync_dirty",
    "scope_purges",
}


class Words(list):
    def new(self):
        self.append("".join(secrets.choice(string.ascii_lowercase) for _ in range(12)))
        return self[-1]


class Channel:
    """`admin` and `other` are in it, and an agent whose deliveries nobody collects."""

    def __init__(self, admin, other, *, is_edited=True):
        self.words = words = Words()
        self.machine = Machine(admin)
        self.agent = agent = self.machine.agent()
        self.id = scope_id = admin.post(
            "/scopes",
            type="channel",
            visibility="public",
            name=words.new(),
            topic=words.new(),
            memberIds=[other.id, agent.id],
            clientRequestId=secrets.token_hex(4),
        )["scopeId"]
        self.path, self.name = f"/scopes/{scope_id}", words.new()
        admin.patch(self.path, name=self.name)
        other.patch(self.path, notification="quiet")

        self.root = admin.send(scope_id, f"{words.new()} <@{other.id}> <@{agent.id}> <@channel>")
        self.reply = other.reply(self.root, f"{words.new()} <@{agent.id}>")
        long = admin.send(scope_id, words.new() + "." * LONG_CHARACTERS)
        long_reply = admin.reply(self.root, words.new() + "." * LONG_CHARACTERS)
        for message in (self.root, self.reply, long, long_reply):
            agent.post(path_of(message) + "/reactions", reaction=words.new())
        for where in (scope_id, self.reply["scopeId"]):
            append = path_of(agent.send(where, "", streaming=True)) + "/append"
            for offset in (0, 600):
                agent.post(append, offset=offset, text=words.new().ljust(600))
        self.file_ids = [
            admin.upload(scope_id, picture(), words.new()),
            *(admin.upload(scope_id, words.new().encode(), words.new()) for _ in range(3)),
        ]
        admin.send(scope_id, "", fileIds=self.file_ids[:2])
        admin.reply(self.root, "", fileIds=self.file_ids[2:3])
        if is_edited:
            admin.patch(path_of(admin.send(scope_id, words.new())), body=words.new())
            admin.delete(path_of(admin.send(scope_id, words.new())))

        self.webhook, revoked = (new_webhook(admin, scope_id, words.new()) for _ in range(2))
        admin.delete(f"/webhooks/{revoked['webhookId']}")
        assert self.post_to_webhook(words.new()) == 200
        shelved = words.new()
        for _ in range(BLOCK_DOCS):
            other.send(scope_id, shelved)
        self.invitation = admin.post("/invitations", scopeIds=[scope_id], clientRequestId=scope_id)
        defaults = admin.get("/default-channels")["scopeIds"]
        admin.patch("/default-channels", scopeIds=[*defaults, scope_id])
        succeeded(admin.request("PATCH", self.path + "/retention", {"days": 3_000}))
        self.messages = len(admin.history(scope_id) + admin.history(self.reply["scopeId"]))

    def post_to_webhook(self, text="hello"):
        return request("POST", self.webhook["url"], json={"text": text}).status_code


class Workspace:
    """`owner` and `other` are users, and become its members."""

    def __init__(self, owner, other, leaver, **options):
        self.words = words = Words()
        self.request = {"name": words.new(), "clientRequestId": secrets.token_hex(4)}
        made = owner.post("/api/v1/workspaces", **self.request)
        self.id, self.owner = made["workspaceId"], owner.on(owner.server)
        self.owner.workspace_id, self.owner.id = self.id, made["memberId"]
        owner, self.other, leaver = self.owner, self._add(other), self._add(leaver)
        self.channel = Channel(owner, self.other, **options)
        words += self.channel.words
        owner.reply(self.other.send(self.other.dm(owner), words.new()), words.new())
        archived = leaver.channel(name=words.new())
        leaver.send(archived, words.new())
        leaver.patch(f"/scopes/{archived}", archived=True)
        owner.delete(f"/members/{leaver.id}")
        self.service = as_member(owner, owner.post("/service-accounts", name=words.new()))
        self.idle_machine = Machine(owner, words.new())
        set_endpoint(Machine(owner), NOWHERE + words.new())
        used = owner.post("/invitations", clientRequestId="revoked")
        owner.delete(f"/invitations/{used['invitationId']}")
        succeeded(owner.request("PATCH", "/retention", {"days": 3_000}))
        self.other.sync_cursor(words.new())
        with self.other.follow(client_id=words.new()) as device:
            device.ack(device.until_message(owner.send(self.channel.id, "acked"))[-1])
        self.other.snapshot()
        sql = "SELECT 1 FROM im_stream_cursors WHERE member_id = %s"
        eventually(lambda: run_sql(owner.server.database_url, sql, [self.other.id]))

    def _add(self, user):
        member = user.on(user.server)
        member.workspace_id = self.id
        member.id = self.owner.post("/members", userId=user.user_id)["memberId"]
        return member


def ids_in(tables):
    return set(ID.findall(repr(tables)))


def rows_naming(server, ids):
    """Without what changes by itself."""
    return {
        (table, *(value for name, value in row.items() if name not in CHANGING.get(table, ())))
        for table, rows in dump(server.database_url).items()
        for row in rows
        if table not in PASSING and not ids.isdisjoint(ID.findall(repr(row)))
    }


def until_stage(server, subject_id, stage):
    eventually(lambda: progress(server, subject_id)["stage"] == stage)


def end_the_wait(server, workspace_id):
    """As if the time for requests under way had passed."""

    def has_gone_on():
        is_waiting = "stage = 'requests under way' AND resume_after > '1'"
        sql = f"UPDATE erasures SET resume_after = '1', revision = revision + 1 WHERE {is_waiting}"
        run_sql(server.database_url, sql + " AND id = %s", [workspace_id])
        found = progress(server, workspace_id)
        return found["state"] == "done" or found["stage"] not in (
            None,
            "access",
            "requests under way",
        )

    eventually(has_gone_on)


def restart_after_kill(server, subject_id):
    """Without waiting for the dead process's lease."""
    run_sql(
        server.database_url, "UPDATE erasures SET lease_ends_at = 0 WHERE id = %s", [subject_id]
    )
    server.start()


@contextmanager
def admitted(person, path, body):
    """A POST that has passed admission. Calling what this gives sends the body, and returns the
    status and the answer."""
    content = body if isinstance(body, bytes) else json.dumps(body).encode()
    head = raw_head(
        "POST", person.base + path, person.token, Content_Length=len(content), Expect="100-continue"
    )
    with closing(raw_connection(person.server.port)) as connection:
        connection.sendall(head)
        assert connection.recv(100).startswith(b"HTTP/1.1 100")

        def finish():
            connection.sendall(content)
            return raw_answer(connection)

        yield finish
