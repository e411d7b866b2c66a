"""What one process keeps for agents: its daemons' connections, the gate, and the waker."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager

from agentteam.agents.daemon import Daemon
from agentteam.agents.gate import VersionGate
from agentteam.agents.lease import is_held
from agentteam.agents.sweeping import OutboxSweeper
from agentteam.agents.waking import Waker
from agentteam.background import sleep_about
from agentteam.batching import fetch_chunked
from agentteam.cluster.messages import (
    AccessRevoked,
    DaemonConnected,
    DeliveriesQueued,
    HintsLost,
    TopicsLost,
)
from agentteam.errors import RateLimited, Unavailable
from agentteam.im.commit.store import Store
from agentteam.im.identity import Identity
from agentteam.im.stream.close_codes import CloseCode
from agentteam.im.stream.connection import SocketClosed
from agentteam.im.stream.hub import ACCESS_CHECK_SECONDS, Hub
from agentteam.settings import Settings
from agentteam.storage import rows
from agentteam.versions import sanitize_version, upgrade_reason
from agentteam.wire.frames import ErrorFrame

MAX_MACHINE_SOCKETS = 8
"""Counting those that have not sent `ready`, and those that are closing."""
RETRY_SECONDS = 5
SWEEPS_PER_FULL_SWEEP = 12


class Agents:
    def __init__(self, store: Store, settings: Settings, identity: Identity, hub: Hub) -> None:
        self.daemons: dict[str, Daemon] = {}
        """By machine id."""
        self.gate = VersionGate(store, settings.daemon_min_version, self.daemons)
        self.sweeper = OutboxSweeper(store.q)
        self._sweeps = 0
        self.socket_count = 0
        self._machine_sockets: Counter[str] = Counter()
        self._store, self._settings, self._hub = store, settings, hub
        identity.agent_gates.append(self.gate.check)
        waker = Waker()
        store.committer.row_hooks.append(waker.name_rows)
        store.committer.write_hooks.append(waker.on_write)
        store.hints.listen(HintsLost, lambda _: waker.doubt_settings())
        store.hints.listen(DeliveriesQueued, self._on_queued)
        store.hints.listen(DaemonConnected, self._on_connected)
        store.hints.listen(HintsLost, lambda _: self._wake(self.daemons))
        store.hints.listen(TopicsLost, lambda lost: self._wake(lost.topics & self.daemons.keys()))
        store.placement.holders.append(self.daemons.keys)
        store.hints.listen(AccessRevoked, lambda hint: self._disconnect({hint.subject_id}))

    def background_steps(self) -> list[Callable[[], Awaitable[None]]]:
        return [self.access_step, self.sweep_step]

    def require_socket_room(self) -> None:
        """Event streams and daemons share the process's cap."""
        if self._hub.count + self.socket_count >= self._settings.max_sockets:
            raise Unavailable("this server has too many sockets open; try again", "overloaded")

    @contextmanager
    def socket_place(self, machine_id: str) -> Iterator[None]:
        self.require_socket_room()
        if self._machine_sockets[machine_id] >= MAX_MACHINE_SOCKETS:
            raise RateLimited(
                f"a machine may have {MAX_MACHINE_SOCKETS} sockets open on a server; close one",
                "too_many_connections",
                retry_after=RETRY_SECONDS,
            )
        self.socket_count += 1
        self._machine_sockets[machine_id] += 1
        try:
            yield
        finally:
            self.socket_count -= 1
            self._machine_sockets[machine_id] -= 1
            if not self._machine_sockets[machine_id]:
                del self._machine_sockets[machine_id]

    async def take_version(self, machine: rows.Machine, reported: str | None) -> str:
        """Record the version that a daemon opens with, or refuse it with `SocketClosed`."""
        version = sanitize_version(reported)
        reason = upgrade_reason(version, self.gate.minimum)
        # Read again: another daemon may have reported while this socket waited for `ready`.
        stored = await self._store.q.machine_get(id=machine.id, workspace_id=machine.workspace_id)
        # Other processes go by the record, so it stays that of the daemon that is live.
        is_live = reason and await is_held(self._store.q, machine.id)
        if stored and stored.daemon_version != version and not is_live:
            await self._store.q.machine_set_version(
                daemon_version=version, id=machine.id, workspace_id=machine.workspace_id
            )
        if reason:
            raise SocketClosed(CloseCode.UPGRADE_REQUIRED, ErrorFrame("upgrade_required", reason))
        return version

    @contextmanager
    def track(self, daemon: Daemon) -> Iterator[None]:
        """The newer of two connections wins: the older is usually dead and does not know it."""
        rival = self.daemons.get(daemon.machine_id, daemon)
        older, newer = sorted((rival, daemon), key=lambda one: one.lease.generation)
        if older is not newer:
            older.end(CloseCode.REPLACED)
        self.daemons[daemon.machine_id] = newer
        self._store.placement.serve(daemon.machine_id)
        try:
            yield
        finally:
            if self.daemons.get(daemon.machine_id) is daemon:
                del self.daemons[daemon.machine_id]

    def _on_connected(self, hint: DaemonConnected) -> None:
        daemon = self.daemons.get(hint.machine_id)
        if daemon and daemon.lease.generation < hint.generation:
            daemon.end(CloseCode.REPLACED)

    def _on_queued(self, hint: DeliveriesQueued) -> None:
        self.sweeper.note(hint.machine_id, hint.oldest)
        if daemon := self.daemons.get(hint.machine_id):
            daemon.scan_start.hint(hint.oldest)
            daemon.wake()

    def _wake(self, machine_ids: Iterable[str]) -> None:
        for machine_id in machine_ids:
            daemon = self.daemons[machine_id]
            daemon.scan_start.suspect_loss()
            daemon.wake()

    def _disconnect(self, subject_ids: set[str]) -> None:
        for daemon in self.daemons.values():
            if daemon.token_id in subject_ids or daemon.lease.workspace_id in subject_ids:
                daemon.end(CloseCode.TOKEN_REVOKED)

    async def access_step(self) -> None:
        """Close daemons whose token is gone, and the streams of agents whose daemon is too old."""
        await asyncio.sleep(ACCESS_CHECK_SECONDS)
        token_ids = {daemon.token_id for daemon in self.daemons.values() if daemon.token_id}
        valid = await fetch_chunked(
            lambda ids: self._store.q.token_list_existing(ids=ids), token_ids
        )
        self._disconnect(token_ids - set(valid))
        if self.gate.minimum is None:
            return
        streams = [(c, c.member.machine_id) for c in self._hub.connections() if c.member.machine_id]
        outdated = await self.gate.outdated_among(connection.member for connection, _ in streams)
        for connection, machine_id in streams:
            if reason := outdated.get(machine_id):
                connection.end(CloseCode.UPGRADE_REQUIRED, ErrorFrame("upgrade_required", reason))

    async def sweep_step(self) -> None:
        await sleep_about(self._settings.sweep_seconds)
        is_full = self._sweeps % SWEEPS_PER_FULL_SWEEP == 0 and self._store.placement.leads(
            "outbox"
        )
        await (self.sweeper.sweep_all() if is_full else self.sweeper.sweep_known())
        self._sweeps += 1
