"""What a workspace-wide sequence would cost: the server's send transaction, with and without an
update of one shared row. That row exists only in this benchmark's throwaway database."""

import asyncio
import tempfile
from pathlib import Path
from time import monotonic

from agentteam.accounts import users
from agentteam.ids import new_id
from agentteam.im import workspaces
from agentteam.im.authz.callers import Principal
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.store import Store, mutate
from agentteam.im.scopes.manage import create_scope
from agentteam.storage import Database, DatabaseAddress, migrate
from agentteam.wire.requests import CreateScope, CreateWorkspace
from bench.databases import mysql_or_tidb
from bench.delay import start_delay
from bench.target import Options
from bench.workloads import Result
from testkit.process import Process

WRITERS = 16
BODY = "x" * 120


async def workspace_counter(seconds: float, delay_ms: float, tidb: Path | None) -> Result:
    with tempfile.TemporaryDirectory(prefix="agentteam-bench-") as folder:
        database = mysql_or_tidb(Options(Path(folder), Path(folder), tidb))
        delay = Process(Path(folder, "delay.log"))
        try:
            database.start()
            migrate(DatabaseAddress.parse(database.url()))
            port = start_delay(delay, database.server.port, delay_ms)
            db = Database(DatabaseAddress.parse(database.url(port)), WRITERS)
            await db.open()
            try:
                return await _compare(Store(db), seconds)
            finally:
                await db.close()
        finally:
            delay.kill()
            database.stop()


async def _compare(store: Store, seconds: float) -> Result:
    """Each writer has a scope of its own, as the servers of a cluster mostly would."""
    user = await users.create_user(store, "writer")
    creator = Principal(user.user_id, None)
    member, _ = await workspaces.create_workspace(store, creator, CreateWorkspace("bench"))
    request = CreateScope("channel", "bench")
    scope_ids = [(await create_scope(store, member, request))[0].scope.id for _ in range(WRITERS)]

    async def write(scope_id: str, batch: int, counted: bool, until: float) -> int:
        async def send(mutation: Mutation) -> None:
            await mutation.lock([scope_id])
            if counted:
                # One UPDATE of the workspace's row, which stays locked until the commit.
                await mutation.q.workspace_set_owners(
                    owner_count=int(monotonic() * 1e6) % 2**31, id=member.workspace_id
                )
            for _ in range(batch):
                mutation.append_message(
                    mutation.locked[scope_id], new_id("msg"), member.id, BODY, None
                )

        sent = 0
        while monotonic() < until:
            await mutate(store, send)
            sent += batch
        return sent

    result: Result = {"writers": WRITERS}
    for batch in (1, 8):
        rates = {}
        for name, counted in (("without", False), ("with", True)):
            began = monotonic()
            writers = [write(scope_id, batch, counted, began + seconds) for scope_id in scope_ids]
            rates[name] = sum(await asyncio.gather(*writers)) / (monotonic() - began)
        result[f"sends_per_s_at_{batch}_a_commit"] = rates | {
            "ratio": rates["without"] / rates["with"]
        }
    return result
