"""The SDKs and the commands lose no published field, and take whatever a newer server adds."""

import inspect
import json
from pathlib import Path

import agentteam_client as sdk
import pytest
from agentteam_client import events, models
from typer.main import get_command
from typer.testing import CliRunner

from agentteam.cli import cli
from agentteam.errors import CommandError
from testkit.server import environment
from tests.clients.kit import Child
from tests.clients.newer_server import PAYLOADS, SCHEMAS, UNKNOWN, newer_server, sample
from tests.support.node import needs_node

TYPESCRIPT = Path(__file__).parents[2] / "clients" / "typescript"
SCOPE = "scp_" + "0" * 20
VALUES = {"token_id": "tok_1", "invitation_id": "inv_1", "days": "30"}
OPTIONS = {("user", "change"): ("--name", "new"), ("user", "picture"): ("--remove",)}
OPTIONS |= {("user", "erase"): ("--yes",), ("retention", "set"): ("--yes",)}
OPTIONS |= {("workspace", "erase"): ("--yes",), ("workspace", "erase-channel"): ("--yes",)}
PUBLISHED_AS = {"WorkspaceInfo": "Workspace", "Event": "EventFrame"}
TAGS = {"Event": {"type", "payload"}, "Delivery": {"kind"}}
FROM_THE_PAGE = {"SyncedScope": {"viewerRole"}}


@pytest.fixture(scope="module")
def url():
    with newer_server() as running:
        yield running


def test_each_model_has_exactly_the_published_fields():
    compared = set()
    for name, ours in (vars(models) | vars(events)).items():
        schema = SCHEMAS.get(PUBLISHED_AS.get(name, name))
        if schema and isinstance(ours, type) and issubclass(ours, models.Model):
            fields = set(ours.__struct_encode_fields__) - FROM_THE_PAGE.get(name, set())
            assert fields | TAGS.get(name, set()) == set(schema["properties"]), name
            compared.add(name)
    assert len(compared) > 30
    published = set(SCHEMAS["EventFrame"]["properties"]["type"]["enum"])
    assert set(events._CLASSES) == set(PAYLOADS) == published


async def test_every_call_takes_unknown_fields_and_values(url, tmp_path):
    called = set()
    async with sdk.Client(url, "token") as client:
        delivery = events.convert(sample(SCHEMAS["Delivery"]), sdk.Delivery)
        for owner in (client, client.workspace("w")):
            for name, method in inspect.getmembers(owner, inspect.ismethod):
                if name[0] == "_" or name in ("close", "workspace", "events", "sync", "deliveries"):
                    continue
                required = [
                    parameter
                    for parameter in inspect.signature(method).parameters.values()
                    if parameter.default is parameter.empty
                    and parameter.kind != parameter.VAR_KEYWORD
                ]
                values = {"delivery": delivery, "path": tmp_path / name, "content": Path(__file__)}
                result = method(
                    *[values.get(p.name, "1") for p in required if p.kind != p.KEYWORD_ONLY],
                    **{p.name: "1" for p in required if p.kind == p.KEYWORD_ONLY},
                )
                await (result if inspect.isawaitable(result) else anext(result))
                called.add(name)
        assert (await client.workspace("w").member("m")).role == UNKNOWN
    assert len(called) > 40


async def test_the_loops_pass_over_unknown_frames_and_events(url):
    async def until_ended(items):
        found = []
        with pytest.raises(sdk.StreamEnded, match=UNKNOWN):  # noqa: PT012
            async for item in items:
                found += [item]
        return found

    known = [events._CLASSES[event_type] for event_type in PAYLOADS]
    async with sdk.Client(url, "token") as client:
        workspace, store = client.workspace("w"), sdk.MemoryStore()
        connected, *streamed = await until_ended(workspace.events())
        assert connected == sdk.Connected(viewer_role=UNKNOWN)
        assert [type(event) for event in streamed] == known
        connected, delivery = await until_ended(workspace.deliveries("1.0.0"))
        assert (connected.machine_id, delivery.reason) == ("text", UNKNOWN)
        [snapshot] = [item async for item in workspace.sync("c", store)]
        [scope] = [item async for item in workspace.sync("c", store)]
        assert snapshot.viewer_role == scope.viewer_role == UNKNOWN
        assert [type(event) for event in scope.activities] == known


def remote_commands(command, words=()):
    """Each command that calls a server, with a value for whatever it requires."""
    for name, child in getattr(command, "commands", {}).items():
        yield from remote_commands(child, (*words, name))
    if "url" in [parameter.name for parameter in command.params]:
        for parameter in command.params:
            if parameter.required:
                words += tuple(option for option in parameter.opts[:1] if option[0] == "-")
                words += (VALUES.get(parameter.name, SCOPE),)
        if words != ("mcp",):  # It passes MCP's messages on, and reads none of our types.
            yield words + OPTIONS.get(words[:2], ())


@pytest.mark.parametrize("words", list(remote_commands(get_command(cli))), ids=" ".join)
def test_every_command_takes_them(url, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    env = {"AGENTTEAM_URL": url, "AGENTTEAM_TOKEN": "token", "AGENTTEAM_ADMIN_TOKEN": "token"}
    result = CliRunner().invoke(cli, words, "hello", env | {"AGENTTEAM_WORKSPACE": "w"})
    assert result.stdout, result.exception
    if words[0] == "demo":  # Its agent finds that it is of an unknown kind.
        assert "who is not an agent" in str(result.exception)
    elif words[0] == "tail":  # It runs until the server ends it.
        assert isinstance(result.exception, CommandError)
        assert f"({UNKNOWN})" in str(result.exception)
    elif words[0] == "diagnose":
        assert result.stdout.startswith(UNKNOWN) and "Red dot" in result.stdout
    else:
        assert result.exit_code == 0, result.exception


@needs_node
def test_the_typescript_sdk_takes_them(url):
    env = environment(url=url, token="token", workspace="w")
    with Child(["node", TYPESCRIPT / "test" / "replica.mjs"], env) as replica:
        report = json.loads(replica.line())
    assert [event_type for event_type in report["events"] if event_type != UNKNOWN] == [*PAYLOADS]
    assert report["ended"] == report["viewerRole"] == UNKNOWN
