"""Times text search over HTTP: `python -m bench.search --database-url mysql://.../search_bench`.

An empty database is seeded and indexed first. One that this has seeded before is used as it is.
"""

import itertools
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import httpx
import pymysql
import typer
from rich.progress import track

from agentteam.clock import DAY_MS, now_ms
from agentteam.search import upgrade
from agentteam.storage import BlockingExecutor, DatabaseAddress, Querier, rows
from testkit.process import unwind_on_termination
from testkit.server import AGENTTEAM, ServerProcess, environment
from testkit.waiting import eventually

SCOPES = 500
FEW_SCOPES = 5
WORKSPACE = "search benchmark"
CHINESE_SHARE = 0.15
INSERT_ROWS = 2_000
PAGE = 20
WARM_UP = 5


class Language:
    """Made-up words with Zipf's frequencies: a word's rank is its place in `words`."""

    def __init__(self, size: int, spell: Callable[[random.Random], str], space: str) -> None:
        dice = random.Random(size)
        words: dict[str, None] = {}
        while len(words) < size:
            words[spell(dice)] = None
        self.words, self._space = list(words), space
        self._weights = list(itertools.accumulate(1 / (rank + 1) for rank in range(size)))

    def sentence(self, dice: random.Random) -> str:
        count = dice.randint(4, 36)
        return self._space.join(dice.choices(self.words, cum_weights=self._weights, k=count))


def _latin(dice: random.Random) -> str:
    return "".join(dice.choices("eeettaaooiinnsshrdlcumwfgypbvk", k=dice.randint(3, 8)))


def _chinese(dice: random.Random) -> str:
    return "".join(chr(0x4E00 + dice.randrange(3_000)) for _ in range(2))


def post(http: httpx.Client, token: str, path: str, **body: object) -> Any:
    response = http.post("/api/v1" + path, json=body, headers={"Authorization": f"Bearer {token}"})
    return response.raise_for_status().json()


def select(connection: pymysql.Connection, sql: str, *arguments: object) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, arguments)
        return list(cursor.fetchall())


def seed(
    http: httpx.Client,
    operator: str,
    connection: pymysql.Connection,
    count: int,
    bodies: Iterator[str],
) -> None:
    """Private channels whose messages interleave over a year, written straight to the tables."""
    owner = post(http, operator, "/users", name="owner")["token"]
    workspace = post(http, owner, "/workspaces", name=WORKSPACE)
    workspace_id, author = workspace["workspaceId"], workspace["memberId"]
    path = f"/workspaces/{workspace_id}/scopes"
    tails = {
        post(http, owner, path, type="channel", name=f"channel {n}")["scopeId"]: 0
        for n in range(SCOPES)
    }
    q, dice, scope_ids = Querier(BlockingExecutor(connection)), random.Random(1), list(tails)
    start = now_ms() - 366 * DAY_MS
    for first in track(range(0, count, INSERT_ROWS), "Seeding"):
        batch = []
        for n in range(first, min(first + INSERT_ROWS, count)):
            scope_id, at = dice.choice(scope_ids), start + n * 365 * DAY_MS // count
            seq = tails[scope_id] = tails[scope_id] + 1
            message = rows.ScopeMessage(
                scope_id=scope_id,
                seq=seq,
                id=f"msg_{n:020x}",
                workspace_id=workspace_id,
                author_member_id=author,
                client_message_id=None,
                body=next(bodies),
                created_at=at,
                prior_seq=seq - 1,
                prior_other_seq=0,
                revision=1,
                edited_at=None,
                first_body_digest=None,
                reactions=None,
                reaction_revision=0,
                reply_count=0,
                last_reply_at=None,
                extras=None,
            )
            batch.append(message)
        q.message_insert(sorted(batch))
    for scope_id, tail in tails.items():
        select(
            connection,
            "UPDATE scopes SET latest_seq = %s, live_seq = %s, live_author_id = %s, "
            "latest_message_at = %s, version = version + 1 WHERE id = %s",
            *(tail, tail, author, start + 365 * DAY_MS, scope_id),
        )


def new_reader(
    http: httpx.Client, operator: str, connection: pymysql.Connection, scopes: int
) -> tuple[str, str]:
    """The token and the search path of a new member of that many channels."""
    [(workspace_id, owner_id)] = select(
        connection,
        "SELECT m.workspace_id, m.user_id FROM workspace_members m JOIN workspaces w "
        "ON w.id = m.workspace_id WHERE w.name = %s AND m.role = 'owner'",
        WORKSPACE,
    )
    owner = post(http, operator, f"/users/{owner_id}/tokens")["token"]
    user = post(http, operator, "/users", name=f"member of {scopes}")
    base = f"/workspaces/{workspace_id}"
    member_id = post(http, owner, base + "/members", userId=user["userId"])["memberId"]
    for (scope_id,) in select(
        connection, "SELECT id FROM scopes WHERE workspace_id = %s LIMIT %s", workspace_id, scopes
    ):
        http.patch(
            f"/api/v1{base}/scopes/{scope_id}",
            json={"addMemberIds": [member_id]},
            headers={"Authorization": f"Bearer {owner}"},
        ).raise_for_status()
    return user["token"], f"/api/v1{base}/search"


def time_search(http: httpx.Client, token: str, path: str, q: str) -> tuple[float, int]:
    """Milliseconds until a page is full or the search is over, and the number of results."""
    started, results, cursor = time.perf_counter(), 0, ""
    while cursor is not None and results < PAGE:
        response = http.get(
            path,
            params={"q": q, "limit": PAGE - results, "cursor": cursor},
            headers={"Authorization": f"Bearer {token}"},
        )
        page = response.raise_for_status().json()
        results, cursor = results + len(page["results"]), page["nextCursor"]
    return (time.perf_counter() - started) * 1000, results


def main(
    database_url: Annotated[str, typer.Option(help="A database for this benchmark alone.")],
    messages: Annotated[int, typer.Option(min=1, help="How many to seed.")] = 1_000_000,
    queries: Annotated[int, typer.Option(min=2, help="Of each kind, for each member.")] = 100,
) -> None:
    """Print the p50 and p95 of searches by a member of 5 channels and by one of 500."""
    latin, chinese = Language(200_000, _latin, " "), Language(30_000, _chinese, "")
    dice = random.Random(2)
    bodies = (
        (chinese if dice.random() < CHINESE_SHARE else latin).sentence(dice)
        for _ in itertools.count()
    )
    env = environment(database_url=database_url)
    subprocess.run([*AGENTTEAM, "migrate"], env=env, check=True)
    with (
        tempfile.TemporaryDirectory(prefix="agentteam-bench-") as folder,
        ServerProcess(Path(folder), database_url) as server,
        httpx.Client(base_url=server.url, timeout=60, trust_env=False) as http,
        closing(DatabaseAddress.parse(database_url).connect()) as connection,
    ):
        names = [name for (name,) in select(connection, "SELECT name FROM workspaces LIMIT 2")]
        if not names:
            seed(http, server.admin_token, connection, messages, bodies)
            subprocess.run([*AGENTTEAM, "reindex"], env=env, check=True)
        elif names != [WORKSPACE]:
            raise SystemExit("the database holds other data: name a new one")
        [(total, homes, behind)] = select(
            connection,
            "SELECT SUM(s.latest_seq), COUNT(h.home_id), SUM(s.latest_seq - q.seq) FROM scopes s "
            "LEFT JOIN search_heads h ON h.home_id = s.id "
            "LEFT JOIN search_queue q ON q.home_id = s.id",
        )
        if not homes or behind:
            raise SystemExit("seeding was interrupted: drop the database and start again")
        is_current = "SELECT 1 FROM backfills WHERE name = %s AND finished"
        eventually(lambda: select(connection, is_current, upgrade.BACKFILL), seconds=3_600)
        pairs = list(itertools.combinations(latin.words[:300], 2))
        kinds = {
            "common word": latin.words[:100],
            "middling word": latin.words[100:10_000],
            "rare word": latin.words[100_000:],
            "absent word": [word + "q" for word in latin.words[:1_000]],
            "two words": [f"{a} {b}" for a, b in pairs],
            "prefix of 3 letters": [word[:3] + "*" for word in latin.words[:20_000]],
            "longer prefix": [word[:-1] + "*" for word in latin.words[:20_000] if len(word) > 4],
            "word and prefix": [f"{a} {b[:4]}*" for a, b in pairs],
            "common Chinese term": chinese.words[:100],
            "any Chinese term": chinese.words,
        }
        print(f"{int(total):,} messages in {SCOPES} channels; times to {PAGE} results or the end\n")
        print("| Member of | Query | p50 ms | p95 ms | Mean results |\n|--:|---|--:|--:|--:|")
        for scopes in (FEW_SCOPES, SCOPES):
            token, path = new_reader(http, server.admin_token, connection, scopes)
            for kind, choices in kinds.items():
                asked = random.Random(kind).choices(choices, k=WARM_UP + queries)
                runs = [time_search(http, token, path, q) for q in asked][WARM_UP:]
                cuts = statistics.quantiles([ms for ms, _ in runs], n=20, method="inclusive")
                mean = statistics.fmean(results for _, results in runs)
                print(f"| {scopes} | {kind} | {cuts[9]:.1f} | {cuts[18]:.1f} | {mean:.1f} |")


if __name__ == "__main__":
    unwind_on_termination()
    typer.run(main)
