"""Times the erasure of a user, and others' sends meanwhile: `python -m bench.erasure`."""

import itertools
import random
import statistics
import subprocess
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated, Any

import httpx
import psutil
import pymysql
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


def add_author(
    http: httpx.Client, operator: str, connection: pymysql.Connection, every: int
) -> Any:
    """A member of every channel, who is given every so many of its messages. Also returns the
    owner's token and the path of a channel's messages."""
    [(workspace_id, owner_id)] = select(
        connection, "SELECT workspace_id, user_id FROM workspace_members"
    )
    owner = post(http, operator, f"/users/{owner_id}/tokens")["token"]
    user_id, base = (
        post(http, operator, "/users", name="erased")["userId"],
        f"/workspaces/{workspace_id}",
    )
    member_id = post(http, owner, base + "/members", userId=user_id)["memberId"]
    for (scope_id,) in select(connection, "SELECT id FROM scopes"):
        http.patch(
            f"/api/v1{base}/scopes/{scope_id}",
            json={"addMemberIds": [member_id]},
            headers={"Authorization": f"Bearer {owner}"},
        ).raise_for_status()
        # Never the newest, whose author the scope's row names.
        select(
            connection,
            "UPDATE scope_messages m JOIN scopes s ON s.id = m.scope_id "
            "SET m.author_member_id = %s "
            "WHERE m.scope_id = %s AND m.seq %% %s = 0 AND m.seq < s.latest_seq",
            *(member_id, scope_id, every),
        )
    return user_id, owner, f"{base}/scopes/{scope_id}/messages"


def main(
    database_url: Annotated[str | None, typer.Option(help="A TiDB or MySQL server.")] = None,
    messages: Annotated[int, typer.Option(min=1, help="In the workspace.")] = 1_000_000,
    every: Annotated[int, typer.Option(min=2, help="The user wrote one in this many.")] = 20,
) -> None:
    """Erase a member of 500 channels, in a database that is made for it and dropped."""
    language, dice = Language(200_000, _latin, " "), random.Random(2)
    with ExitStack() as running:
        enter = running.enter_context
        url = enter(throwaway_database(database_url or enter(temporary_mysql())))
        folder = Path(enter(tempfile.TemporaryDirectory(prefix="agentteam-bench-")))
        server = enter(ServerProcess(folder, url))
        http = enter(httpx.Client(base_url=server.url, timeout=60, trust_env=False))
        connection = enter(closing(DatabaseAddress.parse(url).connect()))
        operator = server.admin_token
        seed(
            http,
            operator,
            connection,
            messages,
            (language.sentence(dice) for _ in itertools.count()),
        )
        user_id, owner, path = add_author(http, operator, connection, every)
        subprocess.run([*AGENTTEAM, "reindex"], env=environment(database_url=url), check=True)

        def ask(method: str, where: str) -> Any:
            headers = {"Authorization": f"Bearer {operator}"}
            return (
                http.request(method, "/api/v1" + where, headers=headers).raise_for_status().json()
            )

        def send() -> float:
            time.sleep(PAUSE_SECONDS)
            began = time.perf_counter()
            post(http, owner, path, body="meanwhile")
            return (time.perf_counter() - began) * 1000

        quiet = [send() for _ in range(QUIET_SENDS)]
        began = time.perf_counter()
        preview = ask("GET", f"/users/{user_id}/erasure-preview")
        print(f"{messages:,} messages in {SCOPES} channels")
        partial = ", partial" if preview["isPartial"] else ""
        print(f"Preview: {time.perf_counter() - began:.2f} s{partial}")

        process, busy = psutil.Process(server.pid), []
        cpu, began = sum(process.cpu_times()[:2]), time.perf_counter()
        erasure, stages = ask("DELETE", f"/users/{user_id}"), dict[str, float]()
        while erasure["state"] != "done":
            if (lap := time.perf_counter()) > began + LONGEST_SECONDS:
                raise SystemExit(f"the erasure is still at {erasure['stage']}")
            busy.append(send())
            stage, erasure = erasure["stage"], ask("GET", f"/erasures/{user_id}")
            stages[stage or "start"] = stages.get(stage or "start", 0) + time.perf_counter() - lap
        seconds, cpu = time.perf_counter() - began, sum(process.cpu_times()[:2]) - cpu
        erased = erasure["counts"].get("messages", 0)
        print(f"Erasure of {erased:,} messages: {seconds:.1f} s, {cpu:.1f} s of the server's CPU")
        print(", ".join(f"{name} {spent:.1f} s" for name, spent in stages.items()))
        for name, times in (("before", quiet), ("meanwhile", busy)):
            print(
                f"Sends {name}: median {statistics.median(times):.1f} ms, most {max(times):.0f} ms"
            )


if __name__ == "__main__":
    unwind_on_termination()
    typer.run(main)
