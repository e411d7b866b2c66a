"""`agentteam agent create`, then the example agent on what it printed, against a local endpoint."""

import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from testkit.ports import LOOPBACK
from testkit.server import AGENTTEAM, environment
from testkit.waiting import eventually
from tests.clients.kit import Child

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "openai_agent.py"


class Echo(BaseHTTPRequestHandler):
    """Streams the request's messages back, in OpenAI's chunks."""

    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["content-length"])))
        deltas = [
            {"role": "assistant"},
            *({"content": f"[{m['content']}]"} for m in asked["messages"]),
        ]
        chunks = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for data in (*map(json.dumps, [*chunks, {"choices": []}]), "[DONE]"):
            self.wfile.write(f"data: {data}\n\n".encode())


@pytest.fixture
def endpoint():
    with HTTPServer((LOOPBACK, 0), Echo) as listener:
        threading.Thread(target=listener.serve_forever, args=(0.05,)).start()
        yield f"http://{LOOPBACK}:{listener.server_port}/v1"
        listener.shutdown()


def create(owner, *arguments):
    env = environment(url=owner.server.url, token=owner.token)
    command = [*AGENTTEAM, "agent", "create", *arguments]
    return subprocess.run(command, env=env, capture_output=True, text=True, check=False)


def test_one_command_and_the_example_make_an_agent(team, endpoint):
    room = team.owner.channel(name="general")
    printed = create(team.owner, "Ada", "--channel", "#General").stdout
    [agent] = [m for m in team.owner.get("/members")["members"] if m["kind"] == "agent"]
    team.owner.send(room, f"<@{agent['memberId']}> hello")
    model = {"OPENAI_BASE_URL": endpoint, "OPENAI_API_KEY": "none", "MODEL": "echo"}
    script = ["sh", "-c", printed + 'exec "$@"', "sh", sys.executable, EXAMPLE]
    with Child(script, environment() | model | {"NO_PROXY": LOOPBACK, "no_proxy": LOOPBACK}):
        [answer] = eventually(
            lambda: [m for m in team.owner.history(room)[1:] if m["state"] == "complete"]
        )
    assert answer["body"] == "[You are Ada, in a team's chat. Be brief.][owner: @Ada hello]"
    assert len([line for line in EXAMPLE.read_text().splitlines() if line]) <= 15


def test_a_failed_create_leaves_nothing_behind(team):
    failed = create(team.owner, "Ada", "--channel", "scp_" + "0" * 20)
    assert (failed.returncode, failed.stdout) == (1, "") and "no such scope" in failed.stderr
    assert team.owner.get("/machines")["machines"] == []
    assert len(team.owner.get("/members")["members"]) == 1
