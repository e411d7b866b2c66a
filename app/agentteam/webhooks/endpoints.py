"""Machines' endpoints: setting them, and seeing that one server feeds each.

A feeder holds the machine's lease, as a daemon's connection would. Every server looks for endpoints
whose lease is free. Should two start at once, the later lease wins.
"""

import asyncio
from contextlib import suppress

import structlog

from agentteam.agents.accounts import lock_machine
from agentteam.agents.lease import Lease, is_held
from agentteam.agents.service import Agents
from agentteam.batching import keyset_pages
from agentteam.clock import moment, now_ms
from agentteam.errors import NotFound, UpgradeRequired
from agentteam.ids import new_id
from agentteam.im import audit, authz
from agentteam.im.commit.store import Store
from agentteam.im.stream.connection import SocketClosed
from agentteam.outbound import Outbound, Outcome
from agentteam.storage import AsyncQuerier, DatabaseError, rows
from agentteam.versions import sanitize_version, upgrade_reason
from agentteam.webhooks.feeder import Feeder, pause_after, signing_secret
from agentteam.wire.webhooks import CreatedEndpoint, Endpoint, SetEndpoint

SCAN_SECONDS = 5.0
SCAN_PAGE = 200

log = structlog.get_logger()


class Endpoints:
    def __init__(self, store: Store, agents: Agents, outbound: Outbound, server_key: str) -> None:
        self._store, self._agents, self._outbound, self._key = store, agents, outbound, server_key
        self._to_start: asyncio.Queue[tuple[str, str]] = asyncio.Queue()
        """Workspace and machine ids."""
        self._feeders: dict[str, Feeder | None] = {}
        """By machine id. None while it starts."""
        self._has_scanned = False

    async def set(
        self, actor: authz.Member, machine_id: str, request: SetEndpoint
    ) -> CreatedEndpoint:
        authz.require_admin(actor, "set a machine's endpoint")
        url, version = (
            self._outbound.rules.parse(request.url),
            sanitize_version(request.daemon_version),
        )
        if reason := upgrade_reason(version, self._agents.gate.minimum):
            raise UpgradeRequired(f"give the endpoint's `daemonVersion`: {reason}")
        workspace_id = actor.workspace_id
        row = rows.MachineEndpoint(
            machine_id, workspace_id, str(url), new_id("key"), version, now_ms(), 0, 0, None
        )

        async def save(q: AsyncQuerier) -> None:
            await lock_machine(q, actor, machine_id)
            was_set = await q.endpoint_delete(machine_id=machine_id)
            await q.endpoint_insert(row)
            action: audit.Action = "endpoint.changed" if was_set else "endpoint.set"
            await audit.record(q, actor, action, machine_id, host=url.host)

        await self._store.db.transact(save, idempotent=True)
        if feeder := self._feeders.get(machine_id):
            feeder.end(None)
        self._to_start.put_nowait((workspace_id, machine_id))
        return CreatedEndpoint(machine_id, row.url, signing_secret(self._key, row))

    async def get(self, actor: authz.Member, machine_id: str) -> Endpoint:
        authz.require_admin(actor, "see a machine's endpoint")
        row = await self._store.q.endpoint_get(
            machine_id=machine_id, workspace_id=actor.workspace_id
        )
        if row is None:
            raise NotFound("endpoint")
        retry_at = moment(row.retry_at) if row.failures else None
        return Endpoint(machine_id, row.url, moment(row.created_at), row.last_error, retry_at)

    async def remove(self, actor: authz.Member, machine_id: str) -> None:
        authz.require_admin(actor, "remove a machine's endpoint")

        async def delete(q: AsyncQuerier) -> None:
            await lock_machine(q, actor, machine_id)
            if not await q.endpoint_delete(machine_id=machine_id):
                raise NotFound("endpoint")
            await audit.record(q, actor, "endpoint.removed", machine_id)

        await self._store.db.transact(delete)
        if feeder := self._feeders.get(machine_id):
            feeder.end(None)

    async def scan_step(self) -> None:
        """Start the feeders that are missing, and end those of endpoints changed elsewhere."""
        await asyncio.sleep(SCAN_SECONDS * self._has_scanned)
        self._has_scanned = True
        q = self._store.q
        stale = {f.endpoint.key_id: f for f in self._feeders.values() if f}

        async def after(last: rows.EndpointListRow | None) -> list[rows.EndpointListRow]:
            after_id = last.machine_id if last else ""
            return await q.endpoint_list(after_machine_id=after_id, limit=SCAN_PAGE)

        async for page in keyset_pages(after, SCAN_PAGE):
            now = now_ms()
            due = {
                row.machine_id: row.workspace_id
                for row in page
                if not stale.pop(row.key_id, None) and row.retry_at <= now
            }
            for lease in await q.daemon_list(machine_ids=due.keys()):
                if lease.online_until > now:
                    del due[lease.machine_id]
            for machine_id, workspace_id in due.items():
                self._to_start.put_nowait((workspace_id, machine_id))
        for feeder in stale.values():
            feeder.end(None)

    async def feed_step(self) -> None:
        """Never returns: the feeders are its tasks."""
        async with asyncio.TaskGroup() as tasks:
            while True:
                workspace_id, machine_id = await self._to_start.get()
                if machine_id not in self._feeders:
                    self._feeders[machine_id] = None
                    tasks.create_task(self._keep_feeding(workspace_id, machine_id))

    async def _keep_feeding(self, workspace_id: str, machine_id: str) -> None:
        """After a failure here, the next scan starts it again."""
        try:
            while await self._feed(workspace_id, machine_id):
                pass
        except* (DatabaseError, NotFound) as errors:
            log.warning("background_step_failed", step="Feeder", cause=str(errors.exceptions[0]))
        except* SocketClosed:  # Its lease was lost.
            pass
        except* Exception:
            log.exception("background_step_crashed", step="Feeder")
        finally:
            del self._feeders[machine_id]

    async def _feed(self, workspace_id: str, machine_id: str) -> bool:
        """Returns whether to look again at once: the endpoint may have been replaced."""
        store = self._store
        endpoint = await store.q.endpoint_get(machine_id=machine_id, workspace_id=workspace_id)
        if endpoint is None or endpoint.retry_at > now_ms() or await is_held(store.q, machine_id):
            return False
        machine = await store.q.machine_get(id=machine_id, workspace_id=workspace_id)
        if machine is None:  # A server that knows no endpoints has removed it.
            await store.q.endpoint_delete(machine_id=machine_id)
            return False
        if reason := upgrade_reason(endpoint.daemon_version, self._agents.gate.minimum):
            await self._back_off(endpoint, Outcome(None, reason))
            return False
        await self._agents.take_version(machine, endpoint.daemon_version)
        lease, secret = await Lease.claim(store, machine), signing_secret(self._key, endpoint)
        feeder = self._feeders[machine_id] = Feeder(store, lease, endpoint, secret, self._outbound)
        try:
            with self._agents.track(feeder):
                await feeder.run()
            if feeder.away:
                await self._back_off(endpoint, feeder.away)
        finally:
            with suppress(DatabaseError):  # Those deliveries are repeated, and the lease runs out.
                await feeder.save_acks()
                await lease.release()
        return feeder.ended.result().code is None

    async def _back_off(self, endpoint: rows.MachineEndpoint, outcome: Outcome) -> None:
        endpoint.failures += 1
        seconds = pause_after(endpoint.failures, outcome.retry_after)
        endpoint.retry_at, endpoint.last_error = (
            now_ms() + int(seconds * 1000),
            outcome.summary[:300],
        )
        await self._store.q.endpoint_save_health(endpoint)
        log.warning("endpoint_away", machine=endpoint.machine_id, cause=outcome.summary)
        place = (endpoint.workspace_id, endpoint.machine_id)
        asyncio.get_running_loop().call_later(seconds + 0.01, self._to_start.put_nowait, place)
