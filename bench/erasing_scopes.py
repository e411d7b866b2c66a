"""Times the erasure of an imported channel and workspace: `python -m bench.erasing_scopes`."""

import json
import statistics
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import httpx
import psutil
import typer

from bench.erasure import LONGEST_SECONDS, PAUSE_SECONDS
from bench.search import post
from bench.slack_export import write_export
from testkit.databases import run_sql, throwaway_database
from testkit.mysql import temporary_mysql
from testkit.process import unwind_on_termination
from testkit.server import AGENTTEAM, ServerProcess


def erase(server: ServerProcess, http: httpx.Client, path: str, token: str, live: str) -> None:
    """Meanwhile, `token` sends to the path `live`, in another workspace."""

    def ask(method: str, where: str) -> Any:
        headers = {"Authorization": f"Bearer {server.admin_token}"}
        return http.request(method, "/api/v1" + where, headers=headers).raise_for_status().json()

    began = time.perf_counter()
    preview = ask("GET", path + "/erasure-preview")
    print(f"Preview: {preview['counts']} in {time.perf_counter() - began:.2f} s")
    process, sends = psutil.Process(server.pid), list[float]()
    cpu, began = sum(process.cpu_times()[:2]), time.perf_counter()
    erasure = ask("DELETE", path)
    print(f"Access ended in {time.perf_counter() - began:.2f} s")
    while not sends or erasure["state"] != "done":
        time.sleep(PAUSE_SECONDS)
        if (lap := time.perf_counter()) > began + LONGEST_SECONDS:
            raise SystemExit(f"the erasure is still at {erasure['stage']}")
        post(http, token, live, body="meanwhile")
        sends.append((time.perf_counter() - lap) * 1000)
        erasure = ask("GET", f"/erasures/{erasure['subjectId']}")
    seconds, cpu = time.perf_counter() - began, sum(process.cpu_times()[:2]) - cpu
    print(f"Erased {erasure['counts']} in {seconds:.1f} s, with {cpu:.1f} s of the server's CPU")
    print(f"Sends meanwhile: median {statistics.median(sends):.1f} ms, most {max(sends):.0f} ms")


def main(
    database_url: Annotated[str | None, typer.Option(help="A TiDB or MySQL server.")] = None,
    messages: Annotated[int, typer.Option(min=1)] = 200_000,
    channels: Annotated[int, typer.Option(min=1)] = 100,
    people: Annotated[int, typer.Option(min=2)] = 2_000,
) -> None:
    """Erase the largest channel and then the workspace, in a database that is made and dropped."""
    with ExitStack() as running:
        enter = running.enter_context
        url = enter(throwaway_database(database_url or enter(temporary_mysql())))
        folder = Path(enter(tempfile.TemporaryDirectory(prefix="agentteam-bench-")))
        server = enter(ServerProcess(folder, url, erasure_settle_seconds=0))
        http = enter(httpx.Client(base_url=server.url, timeout=60, trust_env=False))
        user = post(http, server.admin_token, "/users", name="bench")
        write_export(export := folder / "export.zip", messages, channels, people)
        command = [*AGENTTEAM, "import", "slack", str(export), "--owner", user["userId"], "--json"]
        report = subprocess.run(command, env=server.env, check=True, capture_output=True).stdout
        base = f"/workspaces/{json.loads(report.splitlines()[-1])['workspaceId']}"
        [(largest,)] = run_sql(url, "SELECT id FROM scopes ORDER BY latest_seq DESC LIMIT 1")

        token = user["token"]
        other = f"/workspaces/{post(http, token, '/workspaces', name='other')['workspaceId']}"
        live = post(http, token, other + "/scopes", type="channel", name="live")["scopeId"]
        for path in (f"{base}/scopes/{largest}", base):
            erase(server, http, path, token, f"{other}/scopes/{live}/messages")
        left = run_sql(url, "SELECT COUNT(*) FROM scope_messages WHERE scope_id <> %s", [live])
        assert left == [(0,)], left


if __name__ == "__main__":
    unwind_on_termination()
    typer.run(main)
