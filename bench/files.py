"""The time, CPU and memory that one large upload and its download cost the server."""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import httpx
import psutil

from bench.workloads import Result
from testkit.databases import throwaway_database
from testkit.minio import MinioServer
from testkit.mysql import temporary_mysql
from testkit.server import ServerProcess

MB = 1_000_000
SAMPLE_SECONDS = 0.005


def large_file(megabytes: int, repeats: int, database_url: str | None, *, s3: bool) -> Result:
    with ExitStack() as running:
        folder = Path(running.enter_context(tempfile.TemporaryDirectory(prefix="agentteam-bench-")))
        database = throwaway_database(database_url or running.enter_context(temporary_mysql()))
        store = running.enter_context(MinioServer(folder / "s3")).url("bench") if s3 else None
        url, size = running.enter_context(database), megabytes * MB
        server = ServerProcess(folder, url, files_url=store, max_file_bytes=size)
        http = httpx.Client(base_url=f"{server.url}/api/v1", trust_env=False, timeout=600)
        return _transfer(running.enter_context(server), running.enter_context(http), size, repeats)


def _transfer(server: ServerProcess, http: httpx.Client, size: int, repeats: int) -> Result:
    def post(path: str, **options: Any) -> Any:
        return http.post(path, **options).raise_for_status().json()

    http.headers["Authorization"] = f"Bearer {server.admin_token}"
    http.headers["Authorization"] = f"Bearer {post('/users', json={'name': 'bench'})['token']}"
    workspace = f"/workspaces/{post('/workspaces', json={'name': 'bench'})['workspaceId']}"
    scope_id = post(f"{workspace}/scopes", json={"type": "channel", "name": "files"})["scopeId"]
    path, piece = f"{workspace}/scopes/{scope_id}/files?name=data", os.urandom(MB)
    file_ids = [post(path, content=b"warm-up")["fileId"]]

    def upload() -> None:
        pieces, length = iter([piece] * (size // MB)), {"Content-Length": str(size)}
        file_ids.append(post(path, content=pieces, headers=length)["fileId"])

    def download() -> None:
        with http.stream("GET", f"{workspace}/files/{file_ids[-1]}") as response:
            assert sum(map(len, response.iter_raw())) == size

    process = psutil.Process(server.pid)
    before = process.memory_info().rss
    result: Result = {"resident_mb_before": round(before / MB)}
    for work in (upload, download):
        seconds, cpu, peaks = zip(*(_measure(process, work) for _ in range(repeats)), strict=True)
        result[work.__name__] = {
            "median_seconds": round(statistics.median(seconds), 2),
            "median_server_cpu_seconds": round(statistics.median(cpu), 2),
            "peak_mb_above_before": round((max(peaks) - before) / MB, 1),
        }
    return result


def _measure(process: psutil.Process, work: Callable[[], None]) -> tuple[float, float, int]:
    began, cpu, peak = time.monotonic(), sum(process.cpu_times()[:2]), 0
    with ThreadPoolExecutor(1) as thread:
        doing = thread.submit(work)
        while not doing.done():
            wait([doing], SAMPLE_SECONDS)
            peak = max(peak, process.memory_info().rss)
        doing.result()
    return time.monotonic() - began, sum(process.cpu_times()[:2]) - cpu, peak
