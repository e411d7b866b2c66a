"""Times a first purge, others' sends meanwhile, and an idle pass: `python -m bench.retention`."""

import itertools
import random
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated, Any

import httpx
import psutil
import typer

from agentteam.storage import DatabaseAddress
from bench.search import SCOPES, Language, _latin, post, seed, select
from testkit.databases import throwaway_database
from testkit.mysql import temporary_mysql
from testkit.process import unwind_on_termination
from testkit.server import AGENTTEAM, ServerProcess, environment

PAUSE_SECONDS = 0.05
QUIET_SENDS = 100
LONGEST_SECONDS = 3_600


def main(
    database_url: Annotated[str | None, typer.Option(help="A TiDB or MySQL server.")] = None,
    messages: Annotated[int, typer.Option(min=1, help="Spread over a year.")] = 1_000_000,
    days: Annotated[int, typer.Option(min=1, help="The setting.")] = 183,
) -> None:
    """Turn retention on for 500 channels, in a database that is made for it and dropped."""
    language, dice = Language(200_000, _latin, " "), random.Random(2)
    with ExitStack() as running:
        enter = running.enter_context
        url = enter(throwaway_database(database_url or enter(temporary_mysql())))
        folder = Path(enter(tempfile.TemporaryDirectory(prefix="agentteam-bench-")))
        server = enter(ServerProcess(folder, url))
        http = enter(httpx.Client(base_url=server.url, timeout=LONGEST_SECONDS, trust_env=False))
        connection = enter(closing(DatabaseAddress.parse(url).connect()))
        operator, bodies = server.admin_token, (language.sentence(dice) for _ in itertools.count())
        seed(http, operator, connection, messages, bodies)
        select(connection, "UPDATE scope_activity_events SET created_at = 0")
        subprocess.run([*AGENTTEAM, "reindex"], env=environment(database_url=url), check=True)
        [(workspace_id, user_id)] = select(
            connection, "SELECT workspace_id, user_id FROM workspace_members"
        )
        [(scope_id,)] = select(connection, "SELECT MIN(id) FROM scopes")
        owner = post(http, operator, f"/users/{user_id}/tokens")["token"]
        base = f"/workspaces/{workspace_id}"

        def ask(method: str, where: str, **options: Any) -> Any:
            headers = {"Authorization": f"Bearer {owner}"}
            response = http.request(method, f"/api/v1{base}{where}", headers=headers, **options)
            return response.raise_for_status().json()

        def send() -> float:
            time.sleep(PAUSE_SECONDS)
            began = time.perf_counter()
            post(http, owner, f"{base}/scopes/{scope_id}/messages", body="meanwhile")
            return (time.perf_counter() - began) * 1000

        quiet, began = [send() for _ in range(QUIET_SENDS)], time.perf_counter()
        pages = [ask("GET", "/retention/preview", params={"days": days})]
        while cursor := pages[-1]["nextCursor"]:
            pages.append(ask("GET", "/retention/preview", params={"days": days, "cursor": cursor}))
        print(f"{messages:,} messages in {SCOPES} channels")
        count = sum(page["messages"] for page in pages)
        print(f"Preview of {count:,}: {time.perf_counter() - began:.2f} s")

        process, busy = psutil.Process(server.pid), []
        cpu, began = sum(process.cpu_times()[:2]), time.perf_counter()
        ask("PATCH", "/retention", json={"days": days})
        sweeping = enter(ThreadPoolExecutor(1)).submit(post, http, operator, "/sweep")
        while not sweeping.done():
            busy.append(send())
        sweeping.result()
        seconds, cpu = time.perf_counter() - began, sum(process.cpu_times()[:2]) - cpu
        [(left,)] = select(connection, "SELECT COUNT(*) FROM scope_messages")
        purged = messages + len(quiet) + len(busy) - left
        print(f"Purge of {purged:,} messages: {seconds:.1f} s, {cpu:.1f} s of the server's CPU")
        for name, times in (("before", quiet), ("meanwhile", busy)):
            median = statistics.median(times)
            print(f"Sends {name}: median {median:.1f} ms, most {max(times):.0f} ms")

        ask("PATCH", "/retention", json={"days": days + 1})
        began = time.perf_counter()
        post(http, operator, "/sweep")
        print(f"Every sweep, with nothing to purge: {time.perf_counter() - began:.2f} s")


if __name__ == "__main__":
    unwind_on_termination()
    typer.run(main)
