"""Another workspace's ids get the answer of ids that do not exist, and change nothing."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

from agentteam.api.application import MSGSPEC_ROUTES
from agentteam.api.routing import W
from guardrails.live.isolation import PROVEN
from testkit.databases import run_sql
from testkit.waiting import eventually
from tests.administration.kit import with_picture
from tests.agents.kit import Machine, delivery_id
from tests.export.kit import sent_file
from tests.files.pictures import picture
from tests.importing.kit import as_if_imported
from tests.support.operating import metric
from tests.support.tables import WITHOUT_INDEXER, wait_for_backfills
from tests.support.team import Person, Team, bodies, call
from tests.webhooks.kit import LOOPBACK_ONLY, NOWHERE, new_webhook, set_endpoint

SCOPE, MESSAGE = "W/scopes/<scope>", "W/scopes/<scope>/messages/<message>"
REQUESTS = [
    (f"POST {SCOPE}/messages", {"body": "hi"}),
    (f"GET {SCOPE}/messages", {}),
    (f"GET {MESSAGE}", {}),
    (f"PATCH {MESSAGE}", {"body": "edited"}),
    (f"DELETE {MESSAGE}", {}),
    (f"POST {SCOPE}/messages/<answer>/append", {"offset": 0, "text": "more"}),
    (f"POST {SCOPE}/messages/<answer>/finish", {"body": "whole"}),
    (f"POST {SCOPE}/messages/<answer>/stop", {}),
    (f"POST {SCOPE}/messages/<question>/actions", {"actionId": "ok"}),
    (f"GET {MESSAGE}/thread", {}),
    (f"POST {MESSAGE}/thread", {"body": "hi"}),
    (f"GET {MESSAGE}/reactions", {}),
    (f"GET {MESSAGE}/reactors", {}),
    (f"GET {SCOPE}/received-reactions", {}),
    (f"POST {MESSAGE}/reactions", {"reaction": "new"}),
    (f"DELETE {MESSAGE}/reactions/ok", {}),
    ("POST W/scopes/<thread>/messages", {"body": "hi"}),
    ("GET W/scopes/<thread>/messages", {}),
    ("PATCH W/scopes/<thread>/messages/<reply>", {"body": "edited"}),
    ("POST W/scopes/<thread>/messages/<reply>/reactions", {"reaction": "new"}),
    ("PATCH W/scopes/<thread>", {"notification": "mute"}),
    ("POST W/read", {"targets": [{"scopeId": "<thread>", "seq": 1}]}),
    ("POST W/scopes/<dm>/messages", {"body": "hi"}),
    ("POST /api/v1/messages/sync/cursors", {"workspaceId": "<workspace>", "clientId": "c"}),
    ("GET W/conversations/<conversation>", {}),
    ("PATCH W/conversations/<conversation>", {"pinned": True}),
    ("POST W/read", {"targets": [{"scopeId": "<scope>", "seq": 1}]}),
    ("POST W/scopes", {"type": "channel", "name": "new", "memberIds": ["<member>"]}),
    ("POST W/scopes", {"type": "dm", "memberIds": ["<member>"]}),
    (f"GET {SCOPE}", {}),
    (f"PATCH {SCOPE}", {"topic": "new", "notification": "mute"}),
    (f"PATCH {SCOPE}", {"addMemberIds": ["<member>"]}),
    (f"PATCH {SCOPE}", {"removeMemberIds": ["<member>"]}),
    (f"GET {SCOPE}/members", {}),
    (f"GET {SCOPE}/erasure-preview", {}),
    (f"DELETE {SCOPE}", {}),
    ("GET W/search", {"q": "secret", "scopeId": "<scope>"}),
    ("GET W/search", {"q": "secret", "authorMemberId": "<owner>"}),
    ("GET W/agent-runtime/search", {"q": "secret", "scopeId": "<scope>"}),
    ("GET W/agent-runtime/search", {"q": "secret", "authorMemberId": "<owner>"}),
    ("POST W/agent-runtime/send", {"scopeId": "<scope>", "body": "hi"}),
    ("POST W/agent-runtime/send", {"scopeId": "<scope>", "fileIds": ["<agents_file>"]}),
    ("GET W/agent-runtime/history", {"scopeId": "<scope>"}),
    ("GET W/agent-runtime/read-check", {"scopeId": "<scope>"}),
    ("POST W/agent-runtime/deliveries/<delivery>/attempts", {"attempt": 1}),
    ("POST W/agent-runtime/deliveries/<delivery>/set-aside", {}),
    (f"POST {SCOPE}/typing", {}),
    ("GET W/machines/<machine>/agents", {}),
    ("POST W/machines/<machine>/token", {}),
    ("DELETE W/machines/<machine>", {}),
    ("POST W/agents", {"name": "bot", "machineId": "<machine>"}),
    ("POST W/agents/<agent>/token", {}),
    ("POST W/service-accounts/<account>/token", {}),
    (f"POST {SCOPE}/webhooks", {"name": "alerts"}),
    (f"GET {SCOPE}/webhooks", {}),
    (f"GET {SCOPE}/retention", {}),
    (f"PATCH {SCOPE}/retention", {"days": 30}),
    (f"GET {SCOPE}/kept-threads", {}),
    ("GET W/retention/preview", {"days": 30, "scopeId": "<scope>"}),
    ("DELETE W/webhooks/<webhook>", {}),
    ("POST W/invitations", {"scopeIds": ["<scope>"]}),
    ("POST W/invitations", {"memberId": "<imported>"}),
    ("DELETE W/invitations/<invitation>", {}),
    ("PATCH W/default-channels", {"scopeIds": ["<scope>"]}),
    ("POST W/machines/<machine>/endpoint", {"url": NOWHERE}),
    ("GET W/machines/<endpoint>/endpoint", {}),
    ("DELETE W/machines/<endpoint>/endpoint", {}),
    ("GET W/members/<member>", {}),
    ("GET W/members/<pictured>/picture", {}),
    ("PATCH W/members/<member>", {"role": "admin"}),
    ("DELETE W/members/<member>", {}),
    (f"POST {SCOPE}/files?name=a", {}),
    ("GET W/files/<file>", {}),
    ("GET W/files/<image>/thumbnail", {}),
    ("DELETE W/files/<file>", {}),
    ("GET W/exports/<export>/messages", {}),
    ("GET W/exports/<export>/files/<sent_file>", {}),
    (f"POST {SCOPE}/messages", {"fileIds": ["<file>"]}),
    (f"POST {MESSAGE}/thread", {"fileIds": ["<file>"]}),
    ("GET W/diagnosis", {"memberId": "<member>", "scopeId": "<scope>", "messageId": "<message>"}),
]
OF_NO_WORKSPACE = {
    "subscriptionId",
    "subjectId",
    "actionId",
    "actorIds",
    "userId",
    "tokenId",
    "clientId",
    "clientMessageId",
    "clientRequestId",
}
ID = re.compile(r"\b[a-z]{3}_[0-9a-f]{20}")
VARYING = re.compile(rf'{ID.pattern}|"(requestId|checkedAt|runtimeWasWarm)":[^,}}]+')


class Workspace:
    def __init__(self, server):
        self.team = Team(server)
        self.owner, self.agent = self.team.owner, Machine(self.team.owner).agent()

    def make(self, kinds):
        """New things, so that the other server has cached none of them."""
        owner = self.owner
        ids = {"workspace": owner.workspace_id, "owner": owner.id}
        if kinds & {"file", "sent_file", "image", "scope", "thread", "conversation"}:
            ids["scope"] = owner.channel(self.agent, visibility="public")
            message = owner.send(ids["scope"], f"secret of {owner.workspace_id}")
            ids |= {"message": message["messageId"], "conversation": "cnv" + ids["scope"][3:]}
            if "message" in kinds:
                path = f"/scopes/{ids['scope']}/messages/{ids['message']}/reactions"
                owner.post(path, reaction="ok")
            if "thread" in kinds:
                reply = owner.reply(message, "secret reply")
                ids |= {"thread": reply["scopeId"], "reply": reply["messageId"]}
        actions = [{"actionId": "ok", "label": "OK"}]
        makers = {
            "answer": lambda: owner.send(ids["scope"], "", streaming=True)["messageId"],
            "question": lambda: owner.send(ids["scope"], "?", actions=actions)["messageId"],
            "file": lambda: owner.upload(ids["scope"]),
            "sent_file": lambda: sent_file(owner, ids["scope"]),
            "export": lambda: owner.post("/exports")["exportId"],
            "agents_file": lambda: self.agent.upload(ids["scope"]),
            "image": lambda: owner.upload(ids["scope"], picture()),
            "member": lambda: self.team.add().id,
            "imported": lambda: as_if_imported(self.team.add()),
            "pictured": lambda: with_picture(self.team.add()).id,
            "dm": lambda: owner.dm(self.team.add()),
            "delivery": lambda: delivery_id(self.agent, owner.send(owner.dm(self.agent), "secret")),
            "invitation": lambda: owner.post("/invitations")["invitationId"],
            "machine": lambda: Machine(owner).id,
            "agent": lambda: Machine(owner).agent().id,
            "endpoint": lambda: set_endpoint(Machine(owner), NOWHERE)["machineId"],
            "webhook": lambda: new_webhook(owner, owner.channel())["webhookId"],
            "account": lambda: owner.post("/service-accounts", name="s")["memberId"],
        }
        return ids | {kind: make() for kind, make in makers.items() if kind in kinds}

    def ask(self, server, request, ids):
        text = re.sub(r"<(\w+)>", lambda kind: ids[kind[1]], json.dumps(request))
        line, fields = json.loads(text)
        method, path = line.replace(" W", f" /api/v1/workspaces/{ids['workspace']}").split()
        token = self.agent.token if "agent-runtime" in path else self.owner.token
        token = server.admin_token if "diagnosis" in path else token
        if method == "GET":
            return call(server, token, method, path, **fields)
        return call(server, token, method, path, fields or None)


def kinds_in(request):
    return set(re.findall(r"<(\w+)>", json.dumps(request)))


def rows_naming(url, ids):
    tables = [name for (name,) in run_sql(url, "SHOW TABLES")]
    rows = {(name, row) for name in tables for row in run_sql(url, f"SELECT * FROM {name}")}
    # An endpoint renews its lease by itself, so only the machine and the generation count.
    rows = {(name, row[:2] if name == "machine_daemons" else row) for name, row in rows}
    return {found for found in rows if not ids.isdisjoint(found[1])}


def send_across_together(server, *owners):
    """Whether sends of both workspaces, to their own and the other's scopes, shared their locks."""
    scopes = [(owner, owner.channel(visibility="public")) for owner in owners * 4]
    sends = [(sender, *scope) for scope in scopes for sender in owners]

    def send(sender, owner, scope_id):
        answer = sender.on(server).request("POST", f"/scopes/{scope_id}/messages", {"body": "x"})
        assert answer.status_code == (201 if sender is owner else 404)

    with ThreadPoolExecutor(len(sends)) as threads:
        list(threads.map(send, *zip(*sends, strict=True)))
    assert all(len(owner.history(scope_id)) == 1 for owner, scope_id in scopes)
    return metric(server, "query_seconds_count", query="ScopeLockMany")


def test_every_id_that_a_request_can_carry_is_tried():
    for route in MSGSPEC_ROUTES:
        pattern = re.sub(r"\{[\w:]+\}", "[^/]+", route.label.replace(W, "W"))
        tried = [
            fields for line, fields in REQUESTS if re.fullmatch(pattern, line.partition("?")[0])
        ]
        in_path = set(re.findall(r"\{(\w+Id)\}", route.path.replace(W, ""))) - OF_NO_WORKSPACE
        types = filter(None, (route.query_type, route.body_type))
        fields = {
            f for kind in types for f in kind.__struct_encode_fields__ if re.search("Ids?$", f)
        }
        assert tried or not in_path, f"add {route.label} to REQUESTS"
        assert fields - OF_NO_WORKSPACE <= set().union(*tried), f"add {route.label} to REQUESTS"


def test_another_workspaces_ids_return_nothing(start_server, database_url):
    home, away = (
        start_server(database_url, command=WITHOUT_INDEXER, **LOOPBACK_ONLY) for _ in range(2)
    )
    wait_for_backfills(database_url)
    theirs, ours = Workspace(home), Workspace(home)
    their_ids = [theirs.make(kinds_in(request)) for request in REQUESTS]
    our_ids = ours.make(set().union(*map(kinds_in, REQUESTS)))
    foreign = {value for ids in their_ids for value in ids.values()}
    before = rows_naming(database_url, foreign)

    for request, ids in zip(REQUESTS, their_ids, strict=True):
        kinds = sorted(kinds_in(request))
        mixes = [mix for n in range(len(kinds)) for mix in combinations(kinds, n + 1)]
        if "diagnosis" not in request[0]:  # The operator may look into any workspace.
            mixes.append((*kinds, "workspace"))
        for mix in mixes:
            swapped = {kind: ids[kind] for kind in mix}
            unknown = {kind: value[:4] + value[:3:-1] for kind, value in swapped.items()}
            answers = [
                ours.ask(server, request, our_ids | others)
                # With an empty cache, with what that left in it, and with a full one.
                for server, others in (
                    (away, swapped),
                    (away, swapped),
                    (home, swapped),
                    (away, unknown),
                )
            ]
            for answer in answers:
                named = {found[0] for found in ID.finditer(answer.text)} - set(swapped.values())
                assert named.isdisjoint(foreign), (request, mix, answer.text)
            plain = [(answer.status_code, VARYING.sub("", answer.text)) for answer in answers]
            assert plain == [plain[-1]] * len(plain), (request, mix)
    assert rows_naming(database_url, foreign) == before

    for request, ids in zip(REQUESTS, their_ids, strict=True):
        answer = theirs.ask(home, request, ids)
        assert answer.is_success, f"{request} proves nothing: {answer.text}"
    eventually(lambda: send_across_together(away, theirs.owner, ours.owner))
    ours.owner.on(away).get("/api/v1/workspaces")
    assert [name for name in PROVEN if not metric(away, "query_seconds_count", query=name)] == []


def test_a_member_of_both_must_ask_in_the_right_workspace(server, team):
    stranger, both = Team(server).owner, team.add()
    scope_id = team.owner.channel(both, visibility="public")
    own = Person(server, both.token, both.user_id)
    created = own.post("/api/v1/workspaces", name="own")
    own.workspace_id, own.id = created["workspaceId"], created["memberId"]
    assert own.request("GET", f"/scopes/{scope_id}").status_code == 404
    assert own.request("POST", f"/scopes/{scope_id}/messages", {"body": "x"}).status_code == 404

    def workspaces(person):
        return {w["workspaceId"] for w in person.get("/api/v1/workspaces")["workspaces"]}

    assert workspaces(own) == {own.workspace_id, both.workspace_id}
    assert workspaces(stranger) == {stranger.workspace_id}
    assert not stranger.request(
        "GET", "/api/v1/messages/sync", cursor=both.sync_cursor()
    ).is_success


def test_a_socket_neither_hears_nor_speaks_in_another_workspaces_scope(server, team, alice):
    stranger = Team(server).owner
    theirs, own = team.owner.channel(alice, visibility="public"), stranger.channel()
    with alice.follow() as inside, stranger.follow() as outside, team.owner.follow() as typist:
        for kind in ("subscribeVisibleScope", "typing"):
            outside.send(kind, scopeId=theirs)
        heard = outside.until_message(stranger.send(own, "before"))
        typist.send("typing", scopeId=theirs)
        told = inside.until(lambda frame: "typing" in json.dumps(frame))
        told += inside.until_message(team.owner.send(theirs, "secret"))
        heard += outside.until_message(stranger.send(own, "after"))
    assert bodies(heard) == ["before", "after"] and team.owner.id not in json.dumps(heard)
    assert stranger.id not in json.dumps(told)
