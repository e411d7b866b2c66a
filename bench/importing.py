"""The time and memory of `agentteam import slack`, what a running server's sends notice, and the
time and memory of exporting the same workspace."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import httpx

from bench.slack_export import write_export
from bench.workloads import Result
from testkit.databases import throwaway_database
from testkit.mysql import temporary_mysql
from testkit.server import AGENTTEAM, ServerProcess

SEND_SECONDS = 0.1


def slack_import(messages: int, channels: int, people: int, database_url: str | None) -> Result:
    with ExitStack() as running:
        folder = Path(running.enter_context(tempfile.TemporaryDirectory(prefix="agentteam-bench-")))
        write_export(export := folder / "export.zip", messages, channels, people)
        database = throwaway_database(database_url or running.enter_context(temporary_mysql()))
        server = running.enter_context(ServerProcess(folder, running.enter_context(database)))
        http = httpx.Client(base_url=f"{server.url}/api/v1", trust_env=False, timeout=60)
        result = _import_while_sending(server, running.enter_context(http), export)
        assert result["messages"] == messages, result
        words = ("export", str(folder / "out"), "-w", result.pop("workspace_id"), "--private")
        exported, result["export"] = _measured(server, *words)
        assert exported["messages"] == messages, exported
        return result


def _import_while_sending(server: ServerProcess, http: httpx.Client, export: Path) -> Result:
    def post(path: str, **body: object) -> Any:
        return http.post(path, json=body).raise_for_status().json()

    http.headers["Authorization"] = f"Bearer {server.admin_token}"
    user = post("/users", name="bench")
    http.headers["Authorization"] = f"Bearer {user['token']}"
    workspace = f"/workspaces/{post('/workspaces', name='bench')['workspaceId']}"
    scope_id = post(f"{workspace}/scopes", type="channel", name="live")["scopeId"]
    latencies = []
    with ThreadPoolExecutor(1) as thread:
        importing = thread.submit(_run, server, export, user["userId"])
        while not wait([importing], SEND_SECONDS).done:
            began = time.monotonic()
            post(f"{workspace}/scopes/{scope_id}/messages", body="still here")
            latencies.append(1000 * (time.monotonic() - began))
    cuts = statistics.quantiles(latencies, n=100, method="inclusive")
    sends = {"p50": cuts[49], "p99": cuts[98], "max": max(latencies)}
    return importing.result() | {"send_ms": {key: round(ms, 1) for key, ms in sends.items()}}


def _run(server: ServerProcess, export: Path, owner_id: str) -> Result:
    report, costs = _measured(server, "import", "slack", str(export), "--owner", owner_id)
    taken = {key: report["taken"][key] for key in ("messages", "threads", "reactions")}
    return {"workspace_id": report["workspaceId"], **taken, **costs}


def _measured(server: ServerProcess, *words: str) -> tuple[Any, Result]:
    """What a command reports, and what it cost."""
    command = [*AGENTTEAM, *words, "--json"]
    began = time.monotonic()
    with subprocess.Popen(command, env=server.env, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    return json.loads(output), {
        "seconds": round(time.monotonic() - began, 1),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "peak_mb": round(usage.ru_maxrss / 1000),
    }
