"""Posts one machine's deliveries to its endpoint. To the rest of the server it is a daemon.

A 2xx is the ack. Any other outcome is one of two kinds:

- The endpoint is *away*: nothing could be sent, or a gateway answered for it. The feeder ends, and
  the deliveries wait in the outbox as they would for a daemon that is down.
- That *delivery failed*. It is tried again while other conversations go on, and then set aside.
"""

import asyncio
import base64
import hmac
import random
from collections import deque
from contextlib import suppress

import msgspec
from standardwebhooks import Webhook

from agentteam.agents import attempts, outbox
from agentteam.agents.daemon import Daemon
from agentteam.agents.lease import Lease
from agentteam.clock import moment, now_ms
from agentteam.im.commit.store import Store
from agentteam.im.workspaces import find_member
from agentteam.outbound import Outbound, Outcome
from agentteam.storage import rows
from agentteam.wire.agents import Delivery
from agentteam.wire.frames import Frame
from agentteam.wire.webhooks import DeliveryWebhook

REQUEST_SECONDS = 30.0
REQUESTS_AT_ONCE = 16
WINDOW = 1_000
MAX_ATTEMPTS = 8
LONGEST_PAUSE_SECONDS = 300
AWAY_STATUSES = (429, 502, 503, 504)


def signing_secret(server_key: str, endpoint: rows.MachineEndpoint) -> str:
    key = hmac.digest(server_key.encode(), endpoint.key_id.encode(), "sha256")
    return "whsec_" + base64.b64encode(key).decode()


def pause_after(failures: int, retry_after: int) -> float:
    """About 1, 2, 4... seconds, or what the endpoint asked for."""
    doubling = 2.0 ** min(failures - 1, 10) * random.uniform(0.8, 1.2)
    return min(LONGEST_PAUSE_SECONDS, max(doubling, retry_after))


class Feeder(Daemon):
    def __init__(
        self,
        store: Store,
        lease: Lease,
        endpoint: rows.MachineEndpoint,
        secret: str,
        outbound: Outbound,
    ) -> None:
        super().__init__(store, lease, None, endpoint.daemon_version, _no_socket, WINDOW)
        self.endpoint = endpoint
        self.away: Outcome | None = None
        """Set if that is why it ended."""
        self._signer, self._outbound = Webhook(secret), outbound
        self._tasks = asyncio.TaskGroup()
        self._slots = asyncio.Semaphore(REQUESTS_AT_ONCE)
        self._queues: dict[tuple[str, str], deque[str]] = {}
        """Delivery ids by agent and scope. The first is being sent."""

    async def run(self) -> None:
        """Until it is ended, and the requests under way have their answers."""
        async with self._tasks:
            reading = self._tasks.create_task(self.deliver_forever())
            await asyncio.wait([self.ended])
            reading.cancel()

    async def write(self, frame: Frame) -> None:
        assert isinstance(frame, Delivery)
        conversation = (frame.agent_member_id, frame.scope_id)
        if conversation not in self._queues:
            self._queues[conversation] = deque()
            self._tasks.create_task(self._send_in_order(conversation))
        self._queues[conversation].append(frame.delivery_id)

    async def _send_in_order(self, conversation: tuple[str, str]) -> None:
        queue = self._queues[conversation]
        while queue and not self.ended.done():
            key = outbox.parse_delivery_id(self.machine_id, queue[0])
            assert key is not None
            async with self._slots:
                pause = await self._attempt(key)
            if pause is None:
                queue.popleft()
                self._unsaved_acks.add(key)
                self.wake()
            else:
                await asyncio.wait([self.ended], timeout=pause)
        del self._queues[conversation]

    async def _attempt(self, key: outbox.Key) -> float | None:
        """Returns the pause before the next attempt, or None if there is to be none. Everything is
        read again, since the endpoint, the message or the agent's access may have changed."""
        store, endpoint = self._store, self.endpoint
        now = await store.q.endpoint_get(
            machine_id=self.machine_id, workspace_id=endpoint.workspace_id
        )
        if self.ended.done() or now is None or now.key_id != endpoint.key_id:
            self.end(None)
            return 0
        waiting = await store.q.outbox_list(keys=[key])
        if not waiting or not (due := (await outbox.prepare(store, waiting))[1]):
            return None
        delivery = due[0][1]
        outcome = await self._post(delivery)
        if not outcome.was_sent or outcome.status in AWAY_STATUSES:
            self.away = outcome
            self.end(None)
            return 0
        await self._save_health(None if outcome.is_success else outcome.summary)
        if outcome.is_success:
            return None
        if (count := delivery.attempts + 1) < MAX_ATTEMPTS:
            await store.q.outbox_count_attempt(attempts=count, keys=[key])
            return pause_after(count, outcome.retry_after)
        agent = await find_member(store.q, endpoint.workspace_id, delivery.agent_member_id)
        with suppress(attempts.DeliveryGone):
            await attempts.set_aside(store, agent, delivery.delivery_id)
        return None

    async def _post(self, delivery: Delivery) -> Outcome:
        seconds = now_ms() // 1000
        content = DeliveryWebhook(
            "delivery", delivery.message.created_at, self.endpoint.workspace_id, delivery
        )
        body = msgspec.json.encode(content)
        signature = self._signer.sign(delivery.delivery_id, moment(seconds * 1000), body.decode())
        headers = {
            "Content-Type": "application/json",
            "Webhook-Id": delivery.delivery_id,
            "Webhook-Timestamp": str(seconds),
            "Webhook-Signature": signature,
        }
        return await self._outbound.post(self.endpoint.url, headers, body, REQUEST_SECONDS)

    async def _save_health(self, error: str | None) -> None:
        endpoint = self.endpoint
        if endpoint.failures or endpoint.last_error != error:
            endpoint.failures, endpoint.retry_at, endpoint.last_error = 0, 0, error
            await self._store.q.endpoint_save_health(endpoint)


async def _no_socket(_: str) -> None:
    raise AssertionError("`write` takes every frame")
