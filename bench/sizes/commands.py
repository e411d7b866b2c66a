"""The CLI. Commands run in this process, since starting Python would hide most of a ratio."""

import asyncio
import json
import os
import secrets
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from typer.testing import CliRunner

from agentteam.cli import cli
from bench.sizes.side import PASSWORD, Side, expect, picture


def _environment(s: Side, who: str) -> dict[str, str]:
    return s.environment | {
        "AGENTTEAM_URL": s.url,
        "AGENTTEAM_WORKSPACE": s.world.id,
        "AGENTTEAM_TOKEN": s.token(who),
        "AGENTTEAM_ADMIN_TOKEN": s.token("operator"),
    }


async def _run(s: Side, who: str, name: str, *arguments: str, stdin: str = "") -> Any:
    """Returns the first object printed, if given `--json`."""
    words = [*name.partition(",")[0].split(), *arguments]
    with s.timing("CLI", name):
        result = await asyncio.to_thread(
            CliRunner().invoke, cli, words, stdin, env=_environment(s, who)
        )
    expect(result.exit_code == 0, f"{name} to work: {result.exception!r} {result.output[-300:]}")
    return json.loads(result.stdout.partition("\n")[0]) if "--json" in words else None


async def chat(s: Side) -> None:
    name = secrets.token_hex(4)
    await s.call("", "owner", f"PATCH W/scopes/{s.world.hot}", {"name": name})
    await _run(s, "reader", "send, by id", s.world.hot, "hello")
    await _run(s, "reader", "send, by name", name, "hello")
    await _run(s, "reader", "search", "nowhere")


async def listings(s: Side) -> None:
    await _run(s, "reader", "workspace list")
    await _run(s, "reader", "workspace members, all pages")
    await _run(s, "reader", "workspace scopes, all pages")


async def diagnose(s: Side) -> None:
    await _run(
        s, "operator", "diagnose", "--member", s.world.member("reader"), "--scope", s.world.hot
    )


async def administration(s: Side) -> None:
    user = await _run(s, "operator", "user create", "new", "--json")
    s.tokens["new"] = user["token"]
    issued = await _run(s, "operator", "token create", user["userId"], "--json")
    await _run(s, "operator", "token list", user["userId"])
    await _run(s, "operator", "token revoke", issued["tokenId"])
    await _run(s, "new", "workspace create", "new")
    member = await _run(s, "owner", "workspace add-member", user["userId"], "--json")
    await _run(s, "new", "workspace add-channel", "new")
    await _run(s, "owner", "workspace remove-member", member["memberId"])
    machine = (await _run(s, "owner", "workspace add-machine", "new", "--json"))["machineId"]
    agent = await _run(s, "owner", "workspace add-agent", "new", "--machine", machine, "--json")
    account = await _run(s, "owner", "workspace add-service", "new", "--json")
    await _run(s, "owner", "workspace replace-token", machine)
    for added in (agent, account):
        await s.call("", "owner", f"DELETE W/members/{added['memberId']}")
    await s.call("", "owner", f"DELETE W/machines/{machine}")


async def users(s: Side) -> None:
    user_id, workspace = await s.newcomer(), ("--workspace", s.world.id)
    await _run(s, "operator", "user list")
    await _run(s, "operator", "user show", user_id)
    await _run(s, "operator", "user change", user_id, "--name", "renamed")
    with tempfile.TemporaryDirectory() as folder:
        await asyncio.to_thread(Path(folder, "a.png").write_bytes, picture())
        await _run(s, "operator", "user picture", user_id, f"{folder}/a.png")
    await _run(s, "operator", "token whose", stdin=s.token("reader"))
    owner = await _run(s, "operator", "workspace appoint-owner", user_id, *workspace, "--json")
    await _run(s, "new", "workspace rename", s.world.describe())  # The name marks it as seeded.
    await _run(s, "owner", "audit", "--limit", "5")
    await s.call("", "owner", f"PATCH W/members/{owner['memberId']}", {"role": "member"})
    await _run(s, "operator", "user deactivate", user_id)
    await _run(s, "operator", "user reactivate", user_id)


async def signing_in(s: Side) -> None:
    user_id, login = (await s.new_user())["userId"], secrets.token_hex(6)
    key = (await s.call("", "new", "GET /api/v1/push/key"))["publicKey"]
    browser = {"endpoint": s.push_url(), "keys": {"p256dh": key, "auth": "A" * 22}}
    made = await s.call("", "new", "POST /api/v1/push/subscriptions", browser)
    await _run(s, "new", "push list")
    await _run(s, "new", "push remove", made["subscriptionId"])
    await _run(s, "owner", "invite default-channels")
    invited = await _run(s, "owner", "invite create", "--uses", "2", "--json")
    await _run(s, "owner", "invite list")
    await _run(s, "owner", "import people")
    await _run(s, "new", "invite accept", invited["url"])
    await _run(s, "owner", "invite revoke", invited["invitationId"])
    await _run(s, "operator", "password set", user_id, "--login", login, stdin=PASSWORD)
    s.tokens["new"] = (await _run(s, "nobody", "login", login, "--json", stdin=PASSWORD))["token"]
    await _run(s, "new", "link")
    await _run(s, "new", "session list")
    await _run(s, "new", "session revoke")
    await _run(s, "new", "logout")
    await _run(s, "operator", "password reset", user_id)


async def integrations(s: Side) -> None:
    hot = s.world.hot
    made = await _run(s, "owner", "webhook create", hot, "alerts", "--json")
    await _run(s, "owner", "webhook list", hot)
    await _run(s, "owner", "webhook revoke", made["webhookId"])
    agent = await _run(s, "owner", "agent create", "new", "--json")
    machine = agent["machineId"]
    await _run(s, "owner", "endpoint set", machine, f"{s.url}/healthz")  # Nothing wakes the agent.
    await _run(s, "owner", "endpoint show", machine)
    await _run(s, "owner", "endpoint remove", machine)
    await s.call("", "owner", f"DELETE W/members/{agent['memberId']}")
    await s.call("", "owner", f"DELETE W/machines/{machine}")


async def keeping_and_erasing(s: Side) -> None:
    user_id, scope_id = await s.newcomer(), await s.new_channel("new")
    await _run(s, "owner", "retention set", "365", "--yes")
    await _run(s, "owner", "retention show")
    await _run(s, "owner", "retention unset", "--yes")
    file = await s.call("", "new", f"POST W/scopes/{scope_id}/files", b"notes", name="a.txt")
    with tempfile.TemporaryDirectory() as folder:
        await _run(s, "new", "files get", file["fileId"], f"{folder}/file")
        await _run(s, "new", "export-mine", f"{folder}/mine")
        one = ("--workspace", s.world.id, "--private", "--channel", scope_id)
        await _run(s, "operator", "export, one channel", f"{folder}/all", *one)
    await _run(s, "nobody", "workspace erase-channel", scope_id, "--yes")
    await s.wait_for_erasure(scope_id)
    await _run(s, "operator", "erasure show", scope_id)
    await _run(s, "operator", "erasure list")
    await _run(s, "operator", "erasure forget", scope_id)
    made = await s.call("", "new", "POST /api/v1/workspaces", {"name": "new"})
    await _run(s, "new", "workspace erase, a new one", "--workspace", made["workspaceId"], "--yes")
    await _run(s, "operator", "user erase", user_id, "--yes")


async def tail(s: Side) -> None:
    async with _started(s, "tail, from starting Python until connected") as process:
        assert process.stderr
        line = await process.stderr.readline()
        expect(line.startswith(b"Connected"), f"tail to connect, not {line!r}")


async def mcp(s: Side) -> None:
    async with _started(s, "mcp, from starting Python until it answers") as process:
        assert process.stdin
        assert process.stdout
        process.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        line = await process.stdout.readline()
        expect(b'"result"' in line, f"an answer to a ping, not {line!r}")


@asynccontextmanager
async def _started(s: Side, name: str) -> AsyncIterator[asyncio.subprocess.Process]:
    """For a command that never returns, and so needs a process of its own."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "agentteam", name.partition(",")[0]),
        env=os.environ | _environment(s, "reader"),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        with s.timing("CLI", name):
            yield process
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
