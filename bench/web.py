"""The CPU that the page's main thread spends, with few messages loaded and with very many."""

import shutil
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

from bench.workloads import Result
from testkit.client import request
from testkit.databases import throwaway_database
from testkit.mysql import temporary_mysql
from testkit.server import ServerProcess

APPENDS = 100
PIECE = "## Step\n\nSome **text** with `code` and a list:\n\n- one\n- two\n\n"
SCROLLED_FRAMES = 200
SCROLL = """async ([frames, pixels]) => {
    const feed = document.querySelector(".feed");
    while (frames--) {
        feed.scrollTop += pixels;
        await new Promise(requestAnimationFrame);
    }
}"""
SCROLL_TO_START = """async () => {
    const feed = document.querySelector(".feed");
    while (!feed.querySelector('[data-seq="1"]')) {
        feed.scrollTop = 0;
        await new Promise((done) => setTimeout(done, 20));
    }
}"""


def long_history(messages: int, database_url: str | None) -> Result:
    with ExitStack() as running:
        folder = Path(running.enter_context(tempfile.TemporaryDirectory(prefix="agentteam-bench-")))
        database = throwaway_database(database_url or running.enter_context(temporary_mysql()))
        server = running.enter_context(ServerProcess(folder, running.enter_context(database)))
        chromium = running.enter_context(sync_playwright()).chromium
        browser = chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        return _run(server, running.enter_context(browser).new_page(), messages)


def _run(server: ServerProcess, page: Page, messages: int) -> Result:
    def call(token: str, path: str, **body: Any) -> Any:
        url = f"{server.url}/api/v1{path}"
        return request("POST", url, token, json=body).raise_for_status().json()

    user = call(server.admin_token, "/users", name="bench")
    post = partial(call, user["token"])
    workspace = f"/workspaces/{post('/workspaces', name='bench')['workspaceId']}"
    scope_id = post(f"{workspace}/scopes", type="channel", name="long")["scopeId"]
    path = f"{workspace}/scopes/{scope_id}/messages"
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda n: post(path, body=f"Message **{n}** of many"), range(messages)))

    def stream() -> None:
        answer = f"{path}/{post(path, body='', streaming=True)['message']['messageId']}"
        for done in range(APPENDS):
            post(f"{answer}/append", offset=done * len(PIECE), text=PIECE)
            page.wait_for_timeout(30)
        post(f"{answer}/finish")
        page.locator(".progress").wait_for(state="detached")

    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def metric(name: str) -> float:
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return next(float(each["value"]) for each in metrics if each["name"] == name)

    def cpu_ms(work: Callable[[], object], times: int) -> float:
        before = metric("TaskDuration")
        work()
        return round((metric("TaskDuration") - before) * 1000 / times, 1)

    def measure() -> Result:
        per_append = cpu_ms(stream, APPENDS)
        scroll = partial(page.evaluate, SCROLL, [SCROLLED_FRAMES, -40])
        per_frame = cpu_ms(scroll, SCROLLED_FRAMES)
        devtools.send("HeapProfiler.collectGarbage")
        return {
            "cpu_ms_per_append": per_append,
            "cpu_ms_per_scrolled_frame": per_frame,
            "rows": page.locator("[data-seq]").count(),
            "heap_mb": round(metric("JSHeapUsedSize") / 1e6, 1),
        }

    page.set_default_timeout(120_000)
    page.goto(post(f"/users/{user['userId']}/sign-in-links")["url"])
    page.locator(".connection.connected").wait_for()
    few = measure()
    per_page = cpu_ms(partial(page.evaluate, SCROLL_TO_START), messages // 50)
    page.locator(".to-newest").click()
    return {"newest_loaded": few, "all_loaded": measure(), "cpu_ms_per_page_of_50": per_page}
