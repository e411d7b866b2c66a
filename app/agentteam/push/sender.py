"""Sends the pushes that are owed. Each is decided again just before every attempt, so that none
holds text that was deleted, edited or lost while it waited."""

import asyncio
from itertools import islice
from typing import NamedTuple

import msgspec
import structlog
from msgspec.structs import replace

from agentteam.background import RETRY_SECONDS
from agentteam.ids import derived_id
from agentteam.im.commit.store import Store
from agentteam.outbound import Outbound
from agentteam.push import subscriptions
from agentteam.push.notices import Candidate, current_pushes
from agentteam.push.sealing import Sealer
from agentteam.storage import DatabaseError
from agentteam.wire.push import PushMessage

REQUEST_SECONDS = 15.0
REQUESTS_AT_ONCE = 200
BATCH = 25
MAX_WAITING = 100_000
MAX_NOTICES = 10
RETRY_PAUSES = (2, 30, 120)
KEPT_SECONDS = 86_400
"""How long a push service may keep a push without text. It may not keep one with text."""
GONE = (404, 410)

log = structlog.get_logger()


class Job(NamedTuple):
    subscription_id: str
    candidate: Candidate
    failures: int


class Sender:
    def __init__(self, store: Store, outbound: Outbound, sealer: Sealer) -> None:
        self._store, self._outbound, self._sealer = store, outbound, sealer
        self._waiting: dict[tuple[str, str], Job] = {}
        """By subscription and scope, oldest first."""
        self._busy: set[str] = set()
        """A subscription has one request at a time, so that a slow service holds few of them."""
        self._work = asyncio.Event()

    def add(self, subscription_id: str, candidate: Candidate, failures: int = 0) -> None:
        key = (subscription_id, candidate.scope_id)
        if earlier := self._waiting.get(key):
            notices = sorted({*earlier.candidate.notices, *candidate.notices})[-MAX_NOTICES:]
            candidate = candidate._replace(notices=notices)
        if earlier or len(self._waiting) < MAX_WAITING:
            self._waiting[key] = Job(subscription_id, candidate, failures)
            self._work.set()

    async def step(self) -> None:
        """Never returns: the requests are its tasks."""
        self._work.set()  # After a crash, some may be waiting.
        async with asyncio.TaskGroup() as tasks:
            while True:
                await self._work.wait()
                self._work.clear()
                while jobs := self._take():
                    try:
                        due = await self._decide(jobs)
                    except DatabaseError:
                        for job in jobs:
                            self.add(*job)
                        await asyncio.sleep(RETRY_SECONDS)
                        continue
                    for job, to, push in due:
                        self._busy.add(to.id)
                        tasks.create_task(self._send(job, to, push))

    def _take(self) -> list[Job]:
        room = min(BATCH, REQUESTS_AT_ONCE - len(self._busy))
        free = (key for key in self._waiting if key[0] not in self._busy)
        return [self._waiting.pop(key) for key in dict(islice(free, room)).items()]

    async def _decide(self, jobs: list[Job]) -> list[tuple[Job, subscriptions.Row, PushMessage]]:
        live, ended = await subscriptions.load(self._store.q, [job.subscription_id for job in jobs])
        await subscriptions.delete(self._store.q, ended)
        by_id = {row.id: row for row in live}
        pushes = await current_pushes(self._store, [job.candidate for job in jobs])
        return [
            (job, to, push if subscriptions.has_preview(to) else replace(push, preview=None))
            for job, push in zip(jobs, pushes, strict=True)
            # Someone else may have signed in on that browser since.
            if push
            and (to := by_id.get(job.subscription_id))
            and to.user_id == job.candidate.member.user_id
        ]

    async def _send(self, job: Job, to: subscriptions.Row, push: PushMessage) -> None:
        try:
            headers, body = self._sealer.seal(to, msgspec.json.encode(push))
            headers |= {
                "TTL": "0" if push.preview else str(KEPT_SECONDS),
                "Urgency": "high",
                # A kept push gives way to its scope's next.
                "Topic": derived_id("top", to.id, push.scope_id),
            }
            outcome = await self._outbound.post(to.endpoint, headers, body, REQUEST_SECONDS)
            status = outcome.status
            if status in GONE:
                await subscriptions.delete(self._store.q, [to])
            elif (status is None or status == 429 or status >= 500) and job.failures < len(
                RETRY_PAUSES
            ):
                pause = min(max(RETRY_PAUSES[job.failures], outcome.retry_after), RETRY_PAUSES[-1])
                again = job._replace(failures=job.failures + 1)
                asyncio.get_running_loop().call_later(pause, self.add, *again)
            elif not outcome.is_success:
                log.warning("push_failed", subscription=to.id, cause=outcome.summary)
        except DatabaseError as error:
            log.warning("push_failed", subscription=to.id, cause=str(error))
        except Exception:  # It must not end the others' requests.
            log.exception("background_step_crashed", step="Sender.step")
        finally:
            self._busy.discard(to.id)
            self._work.set()
