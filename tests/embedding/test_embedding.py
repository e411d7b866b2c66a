"""`create_app()` under plain uvicorn: alone, mounted, and with routes added."""

import json
import re
import signal
import subprocess
import sys
from contextlib import ExitStack

import httpx
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from agentteam import create_app
from agentteam.limits import rates
from tests.agents.kit import Machine
from tests.cluster.test_failover import insist, replicate, rewind, send
from tests.startup.private import end_mysqld, find_mysqld
from tests.support.embedding import Uvicorn, example_site
from tests.support.team import Team, call, refusal

MORE_ROUTES = """
class Message(BaseModel):
    subject: str

@chat.post("/letters")
async def post_letter(letter: Message) -> Message:
    return letter

@chat.get("/status/{status}")
async def fail_with(status: int):
    raise HTTPException(status, "why", {"Location": "/elsewhere"})

@chat.get("/crash")
async def crash():
    raise ValueError("private")

@chat.websocket("/count")
async def count(socket: WebSocket, start: int): ...

seen = []

def noting(app):
    async def middleware(scope, receive, send):
        seen.append(scope["path"])
        await app(scope, receive, send)
    return middleware

chat.add_middleware(noting)
site.get("/seen")(lambda: seen)
"""


@pytest.fixture
def run_example(tmp_path, database_url):
    with ExitStack() as running:

        def run(more="", **settings):
            site = example_site(tmp_path, database_url, more, **settings)
            running.callback(lambda: print(site.log_text()))
            return running.enter_context(site)

        yield run


def get(url, token=None):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return httpx.get(url, headers=headers, trust_env=False)


def open_socket(url, token):
    return connect(url, additional_headers={"Authorization": f"Bearer {token}"}, proxy=None)


def refused_socket(url, token):
    with pytest.raises(InvalidStatus) as refused, open_socket(url, token):
        pass
    response = refused.value.response
    return response.status_code, json.loads(response.body)["error"]["code"]


def assert_chats(team):
    alice, bob = team.add(), team.add()
    room = alice.channel(bob)
    with bob.follow() as device:
        device.until_message(alice.send(room, "hello"))


@pytest.mark.private_mysql
def test_the_factory_needs_no_settings_and_stops_its_database(tmp_path):
    server = Uvicorn(tmp_path, None, "--factory", "agentteam:create_app", admin_token=None)
    try:
        with server:
            assert_chats(Team(server))
            assert find_mysqld(server.data_dir)
            server.stop(signal.SIGINT)
        assert find_mysqld(server.data_dir) is None
    finally:
        end_mysqld(server.data_dir)


def test_the_example_serves_the_whole_protocol_under_its_prefix(run_example):
    site = run_example()
    team = Team(site)
    assert_chats(team)
    with open_socket(
        f"{site.ws_url}{team.owner.base}/daemon/stream", Machine(team.owner).token
    ) as daemon:
        daemon.send('{"kind": "ready", "daemonVersion": "1.0.0"}')
        assert json.loads(daemon.recv())["kind"] == "ready.ok"
    for name in re.findall(r'(?:src|href)="([^"]+)"', get(site.url + "/").text):
        assert get(f"{site.url}/{name}").status_code == 200
    assert get(site.url + "/openapi.json").json()["servers"] == [{"url": "/chat"}]
    assert "agentteam_requests_total" in get(site.url + "/metrics", site.admin_token).text
    assert refusal(get(site.url + "/api/messages/sync")) == (426, "upgrade_required")
    assert refusal(get(site.url + "/nothing")) == (404, "not_found")
    assert refused_socket(site.ws_url + "/nothing", "any") == (404, "not_found")


def test_current_member_guards_added_routes_sockets_and_the_parents(run_example):
    site = run_example(rate_limits="on", daemon_min_version="1.0.0")
    team = Team(site)
    alice, guest, outsider = team.owner, team.add(role="guest"), Team(site).owner
    whoami = f"{site.root_url}/teams/{alice.workspace_id}/whoami"
    greeting = f"{site.ws_url}{alice.base}/greeting"

    assert alice.post("/notices", text="hi") == {"text": "hi", "by": alice.id}
    assert get(whoami, alice.token).json() == {"memberId": alice.id}
    with open_socket(greeting, alice.token) as socket:
        assert json.loads(socket.recv()) == {"hello": alice.id}
    assert guest.request("POST", "/notices", {"text": "hi"}).json() == {
        "error": {"code": "forbidden", "message": "guests cannot post notices"}
    }

    agent = alice.post("/agents", name="bot", machineId=Machine(alice).id)
    for token, expected in {
        "unknown": (401, "unauthenticated"),
        site.admin_token: (403, "forbidden"),
        outsider.token: (404, "not_found"),
        agent["token"]: (426, "upgrade_required"),
    }.items():
        assert refusal(call(site, token, "POST", alice.base + "/notices", {"text": ""})) == expected
        assert refusal(get(whoami, token)) == expected
        assert refused_socket(greeting, token) == expected

    with httpx.Client(headers={"Authorization": "Bearer again"}, trust_env=False) as http:
        tries = [http.get(whoami).status_code for _ in range(3 * rates.SAME_BAD_TOKEN.burst)]
    assert set(tries) == {401, 429}
    parents = get(site.root_url + "/openapi.json").json()["paths"]
    assert parents["/teams/{workspaceId}/whoami"]["get"]["security"] == [{"bearer": []}]


def test_added_routes_give_the_protocols_errors_and_middleware_sees_all(run_example):
    site = run_example(MORE_ROUTES)
    bad = call(site, None, "POST", "/letters", {"subject": 1})
    assert refusal(bad) == (400, "bad_request")
    assert "body.subject" in bad.json()["error"]["message"]
    assert refused_socket(site.ws_url + "/count?start=x", "any") == (400, "bad_request")
    for status, code in {404: "not_found", 429: "rate_limited", 499: "error"}.items():
        response = get(f"{site.url}/status/{status}?before=1")
        assert response.status_code == status
        assert response.json() == {"error": {"code": code, "message": "why"}}
    assert get(site.url + "/status/307").headers["location"] == "/elsewhere"
    crashed = get(site.url + "/crash")
    assert refusal(crashed) == (500, "internal_error")
    assert "private" not in crashed.text

    assert_chats(Team(site))
    last_parts = {path.rpartition("/")[2] for path in get(site.root_url + "/seen").json()}
    assert {"readyz", "letters", "messages", "snapshot", "stream"} <= last_parts


def test_added_routes_leave_the_protocols_document_whole(run_example):
    plain = create_app().openapi()
    document = get(run_example(MORE_ROUTES).url + "/openapi.json").json()
    for kind, name in re.findall(r'"#/components/(\w+)/([^"]+)"', json.dumps(document)):
        assert name in document["components"][kind]
    assert plain["paths"].items() < document["paths"].items()
    assert plain["components"]["schemas"].items() < document["components"]["schemas"].items()
    letters = document["paths"]["/letters"]["post"]
    schema = letters["requestBody"]["content"]["application/json"]["schema"]
    assert schema == {"$ref": "#/components/schemas/AppMessage"}
    assert set(letters["responses"]) == {"200", "400"}
    notices = document["paths"]["/api/v1/workspaces/{workspaceId}/notices"]["post"]
    assert notices["security"] == [{"bearer": []}]


def test_the_document_follows_a_route_added_after_it_was_read():
    app = create_app()
    assert app.openapi() is app.openapi()
    app.get("/later")(lambda: None)
    assert "/later" in app.openapi()["paths"]
    assert "Message" in app.openapi()["components"]["schemas"]


def test_a_mounted_app_starts_afresh_after_a_failover(run_example, database_url):
    site = run_example()
    alice = Team(site).owner
    room = alice.channel()
    with alice.follow() as device:
        replica = replicate(database_url)
        device.until_message(alice.send(room, "lost"))
        rewind(database_url, replica)
        assert send(alice, room, "new")["seq"] == 1
        assert device.frame()["kind"] == "snapshot.required"
    assert insist(alice, "POST", "/notices", {"text": "hi"}).json()["by"] == alice.id
    assert get(f"{site.root_url}/teams/{alice.workspace_id}/whoami", alice.token).is_success
    with alice.follow() as device:
        device.until_message(alice.send(room, "heard"))


async def test_an_app_whose_lifespan_was_not_entered_says_so():
    async with httpx.AsyncClient(transport=httpx.ASGITransport(create_app())) as http:
        assert refusal(await http.get("http://here/api/v1/me")) == (503, "not_started")


def test_importing_the_package_and_its_commands_does_not_load_the_server():
    code = "import sys, agentteam.cli; sys.exit('fastapi' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
