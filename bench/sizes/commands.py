"""The CLI. Commands run in this process, since starting Python would hide most of a ratio."""

import asyncio
import json
import os
import secrets
import sys
from contextlib import suppress
from typing import Any

from typer.testing import CliRunner

from agentteam.cli import cli
from bench.sizes.side import Side, expect


def _environment(s: Side, who: str) -> dict[str, str]:
    return {
        "AGENTTEAM_URL": s.url,
        "AGENTTEAM_WORKSPACE": s.world.id,
        "AGENTTEAM_TOKEN": s.token(who),
        "AGENTTEAM_ADMIN_TOKEN": s.token("operator"),
    }


async def _run(s: Side, who: str, name: str, *arguments: str) -> Any:
    """Returns the first object printed, if given `--json`."""
    words = [*name.partition(",")[0].split(), *arguments]
    with s.timing("CLI", name):
        result = await asyncio.to_thread(CliRunner().invoke, cli, words, env=_environment(s, who))
    expect(result.exit_code == 0, f"{name} to work: {result.exception!r} {result.output[-300:]}")
    return json.loads(result.stdout.partition("\n")[0]) if "--json" in words else None


async def chat(s: Side) -> None:
    name = secrets.token_hex(4)
    await s.call("", "owner", f"PATCH W/scopes/{s.world.hot}", {"name": name})
    await _run(s, "reader", "send, by id", s.world.hot, "hello")
    await _run(s, "reader", "send, by name", name, "hello")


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


async def tail(s: Side) -> None:
    """It never returns, so it needs a process of its own."""
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "agentteam", "tail"),
        env=os.environ | _environment(s, "reader"),
        stdout=asyncio.subprocess.DEVNULL,
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        assert process.stderr
        with s.timing("CLI", "tail, from starting Python until connected"):
            line = await process.stderr.readline()
        expect(line.startswith(b"Connected"), f"tail to connect, not {line!r}")
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
