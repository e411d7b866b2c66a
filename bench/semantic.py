"""Recall and latency of semantic search over HTTP, on real text:

    python -m bench.semantic corpus.txt --database-url mysql://.../semantic_bench

The corpus has one message a line, oldest first. Its first lines are seeded, and questions among the
rest are the queries. An empty database is seeded first; one that this has seeded is used as it is.
"""

import asyncio
import statistics
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import httpx
import numpy as np
import pymysql
import typer
from rich.progress import track

from agentteam.cli.local import open_store
from agentteam.search.embedder import Embedder
from agentteam.search.loading import read_messages
from agentteam.search.model import Model
from agentteam.search.vectors import Vector
from agentteam.settings import Settings
from agentteam.storage import DatabaseAddress
from bench.search import SCOPES, WORKSPACE, new_reader, seed, select
from testkit.process import unwind_on_termination
from testkit.server import AGENTTEAM, ServerProcess, environment

TOP = 10
TIE = 1e-5
QUESTION_WORDS = 5
EMBEDDED_AT_ONCE = 1_000
WARM_UP = 5


def line_of(message_id: str) -> int:
    return int(message_id.removeprefix("msg_"), 16)


def embed_corpus(model: Model, bodies: list[str], file: Path) -> Vector:
    """Goes on from where an earlier run stopped: a row that is not yet made is zero."""
    if not file.exists():
        [one] = asyncio.run(model.embed(bodies[:1]))
        np.lib.format.open_memmap(file, "w+", np.float32, (len(bodies), len(one))).flush()
    vectors: Vector = np.load(file, "r+")[: len(bodies)]
    if len(vectors) < len(bodies):
        raise SystemExit(f"{file} has only {len(vectors):,} rows: name another file")
    starts = range(0, len(bodies), EMBEDDED_AT_ONCE)
    if missing := [at for at in starts if not vectors[at : at + EMBEDDED_AT_ONCE][-1].any()]:
        for at in track(missing, "Embedding"):
            part = slice(at, at + EMBEDDED_AT_ONCE)
            vectors[part] = asyncio.run(model.embed(bodies[part]))
    return vectors


async def store_vectors(
    address: DatabaseAddress, model: Model, name: str, tails: list[tuple[str, int]], vectors: Vector
) -> None:
    """The embeddings alone. The server builds its index from them, as it does after an upgrade."""
    async with open_store(address) as store:
        table = Embedder(store, model, name).vectors
        for scope_id, tail in track(tails, "Storing"):
            async for some in read_messages(store.q, [(scope_id, n + 1) for n in range(tail)]):
                await table.save(store.q, [(m, np.asarray(vectors[line_of(m.id)])) for m in some])


def seed_text(folder: Path, url: str, connection: pymysql.Connection, bodies: list[str]) -> None:
    with (
        ServerProcess(folder, url) as server,
        httpx.Client(base_url=server.url, timeout=60, trust_env=False) as http,
    ):
        seed(http, server.admin_token, connection, len(bodies), iter(bodies))
    subprocess.run([*AGENTTEAM, "reindex"], env=environment(database_url=url), check=True)


class Searcher:
    def __init__(self, http: httpx.Client, token: str, path: str) -> None:
        self._http, self._path = http, path
        self._headers = {"Authorization": f"Bearer {token}"}

    def ask(self, q: str, mode: str) -> tuple[float, Any]:
        """Milliseconds, and the page."""
        started = time.perf_counter()
        query = {"q": q, "mode": mode, "limit": str(TOP)}
        response = self._http.get(self._path, params=query, headers=self._headers)
        return (time.perf_counter() - started) * 1000, response.raise_for_status().json()


def wait_for_index(connection: pymysql.Connection) -> None:
    """Without a search, so that the first that is timed finds nothing in memory."""
    sql = (
        "SELECT (SELECT MIN(finished) FROM backfills WHERE name LIKE 'embed%%') "
        "AND NOT EXISTS (SELECT 1 FROM search_embedding_queue)"
    )
    while not select(connection, sql)[0][0]:
        time.sleep(2)


def recalls(similarities: Vector, found: list[list[int]]) -> tuple[float, float]:
    """Of the exact top ten, and of those of them that are in the oldest tenth of the history.
    Messages that tie with the tenth may stand in for each other."""
    hits, old_hits = 0, []
    for row, lines in zip(similarities, found, strict=True):
        eleventh, tenth = np.partition(row, [-TOP - 1, -TOP])[-TOP - 1 : -TOP + 1]
        nearer, tied = row > tenth + TIE, abs(row - tenth) <= TIE
        hits += int(nearer[lines].sum() + min(tied[lines].sum(), TOP - nearer.sum()))
        old_hits += [n in lines for n in np.flatnonzero(row[: len(row) // 10] > eleventh + TIE)]
    return hits / (TOP * len(found)), statistics.fmean(old_hits) if old_hits else float("nan")


def is_question(line: str) -> bool:
    """One with nothing that a search would take for a filter, a phrase or an excluded word."""
    words = line.split()
    is_plain = all(word[0].isalnum() and not set(word) & set(':"*') for word in words)
    return line.endswith("?") and len(words) >= QUESTION_WORDS and len(line) <= 500 and is_plain


def main(
    corpus: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    *,
    database_url: Annotated[str, typer.Option(help="A database for this benchmark alone.")],
    messages: Annotated[int, typer.Option(min=100, help="How many lines to seed.")] = 200_000,
    queries: Annotated[int, typer.Option(min=2)] = 200,
    model: str = "Xenova/all-MiniLM-L6-v2",
    onnx_file: Annotated[str, typer.Option(help="Empty for none.")] = "onnx/model_quantized.onnx",
    vectors: Annotated[
        Path | None, typer.Option(help="The .npy file that keeps the corpus's embeddings.")
    ] = None,
) -> None:
    """Print recall@10 against exact ranking, and the p50 and p95, for a member of 500 channels."""
    lines = corpus.read_text("utf-8-sig", "replace").split("\n")
    lines = [line.strip() for line in lines if line.strip()]
    bodies, questions = lines[:messages], list(dict.fromkeys(filter(is_question, lines[messages:])))
    if len(questions) < queries + WARM_UP:
        raise SystemExit(f"the corpus has only {len(questions)} questions after line {messages:,}")
    questions = questions[:: len(questions) // (queries + WARM_UP)][: queries + WARM_UP]
    settings: dict[str, Any] = {"embedding_model": model, "embedding_onnx_file": onnx_file}
    encoder, address = Model(Settings(**settings)), DatabaseAddress.parse(database_url)
    asyncio.run(encoder.load())
    file = vectors or corpus.with_suffix(f".{Path(model).name}.npy")
    embedded = embed_corpus(encoder, bodies, file)
    targets = np.array(asyncio.run(encoder.embed(questions[WARM_UP:], are_queries=True)))
    subprocess.run([*AGENTTEAM, "migrate"], env=environment(database_url=database_url), check=True)
    with (
        tempfile.TemporaryDirectory(prefix="agentteam-bench-") as folder,
        closing(address.connect()) as connection,
    ):
        names = [name for (name,) in select(connection, "SELECT name FROM workspaces LIMIT 2")]
        if not names:
            seed_text(Path(folder), database_url, connection, bodies)
        tails = select(connection, "SELECT id, latest_seq FROM scopes")
        if not names:
            asyncio.run(store_vectors(address, encoder, model, tails, embedded))
        elif names != [WORKSPACE] or sum(tail for _, tail in tails) != messages:
            raise SystemExit("the database holds other data: name a new one")
        with (
            ServerProcess(Path(folder), database_url, **settings) as server,
            httpx.Client(base_url=server.url, timeout=60, trust_env=False) as http,
        ):
            searcher = Searcher(http, *new_reader(http, server.admin_token, connection, SCOPES))
            wait_for_index(connection)
            runs = {m: [searcher.ask(q, m) for q in questions] for m in ("semantic", "hybrid")}
    pages = [page for _, page in runs["semantic"][WARM_UP:]]
    found = [[line_of(result["messageId"]) for result in page["results"]] for page in pages]
    recall, of_old = recalls(targets @ embedded.T, found)
    print(f"{messages:,} messages in {SCOPES} channels, {queries} queries, {model}\n")
    print(f"recall@{TOP}: {recall:.3f}; in the oldest tenth: {of_old:.3f}")
    print(f"partial answers: {sum(page['partial'] for page in pages)}")
    print(f"the server's first search: {runs['semantic'][0][0]:.0f} ms\n")
    print("| Mode | p50 ms | p95 ms |\n|---|--:|--:|")
    for mode, timed in runs.items():
        cuts = statistics.quantiles([ms for ms, _ in timed[WARM_UP:]], n=20, method="inclusive")
        print(f"| {mode} | {cuts[9]:.1f} | {cuts[18]:.1f} |")


if __name__ == "__main__":
    unwind_on_termination()
    typer.run(main)
