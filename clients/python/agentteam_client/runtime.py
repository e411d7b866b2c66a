"""`serve`: a machine's daemon, which gives each delivery to a handler and acks it afterwards."""

import asyncio
import logging
import math
import os
from collections import deque
from collections.abc import Sequence
from contextlib import AsyncExitStack, aclosing, nullcontext, suppress
from dataclasses import dataclass

from agentteam_client.client import Client
from agentteam_client.daemon import Daemon
from agentteam_client.errors import AgentTeamError, ApiError
from agentteam_client.events import Connected, Disconnected
from agentteam_client.models import Delivery
from agentteam_client.turn import Handler, Turn
from agentteam_client.workspace import Workspace

WINDOW = 1_000
"""Deliveries that wait for their conversation are unacked too, and must not crowd out others."""
SUSPECT_AFTER = 2
"""Deliveries that have outlived this many attempts run one at a time, so that one which kills the
process does not use up the attempts of the others."""
LONGEST_PAUSE_SECONDS = 60.0

log = logging.getLogger("agentteam_client")


@dataclass(frozen=True)
class _Options:
    concurrency: int
    attempts: int
    retry_pause: float
    time_limit: float | None
    history: int


async def serve(
    handler: Handler,
    *,
    url: str | None = None,
    workspace_id: str | None = None,
    machine_token: str | None = None,
    agent_tokens: str | Sequence[str] | None = None,
    version: str = "1.0.0",
    concurrency: int = 16,
    attempts: int = 5,
    retry_pause: float = 1.0,
    time_limit: float | None = 1_800,
    history: int = 50,
) -> None:
    """Call `handler` for whatever wakes the agents, until this is cancelled or loses its access.

    Conversations run side by side, each in order. The first four options default to the variables
    that `agentteam agent create` prints.
    """
    if concurrency < 1 or attempts < 1 or not 0 <= history <= 200:
        raise ValueError("`concurrency` and `attempts` are at least 1, and `history` is 0 to 200")
    url = url or os.environ.get("AGENTTEAM_URL") or "http://127.0.0.1:8000"
    workspace_id = workspace_id or _setting("AGENTTEAM_WORKSPACE")
    machine_token = machine_token or _setting("AGENTTEAM_MACHINE_TOKEN")
    tokens = agent_tokens or _setting("AGENTTEAM_AGENT_TOKEN")
    async with AsyncExitStack() as clients:
        # An outage is nobody's failure, so calls wait for the server however long it takes.
        machine, *agents = [
            await clients.enter_async_context(Client(url, token, retry_seconds=math.inf))
            for token in (
                machine_token,
                *(tokens.replace(",", " ").split() if isinstance(tokens, str) else tokens),
            )
        ]
        runtime = _Runtime(
            Daemon(machine.transport, workspace_id, version, WINDOW),
            handler,
            _Options(concurrency, attempts, retry_pause, time_limit, history),
        )
        try:
            await runtime.run([agent.workspace(workspace_id) for agent in agents])
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None


def _setting(name: str) -> str:
    if value := os.environ.get(name, "").strip():
        return value
    raise AgentTeamError(f"set {name}, which `agentteam agent create` prints")


class _Runtime:
    """One task for each conversation that has deliveries. Only a running handler holds a slot."""

    def __init__(self, daemon: Daemon, handler: Handler, options: _Options) -> None:
        self._daemon, self._handler, self._options = daemon, handler, options
        self._agents: dict[str, Workspace] = {}
        self._queues: dict[tuple[str, str], deque[Delivery]] = {}
        self._slots = asyncio.Semaphore(options.concurrency)
        self._suspects = asyncio.Lock()

    async def run(self, agents: list[Workspace]) -> None:
        async with aclosing(self._daemon.items()) as items, asyncio.TaskGroup() as tasks:
            async for item in items:
                if isinstance(item, Connected):
                    log.info("connected as %s", item.machine_id)
                    while agents:  # Only now does the version gate let them call.
                        await self._add(agents.pop())
                elif isinstance(item, Disconnected):
                    log.warning("not connected: %s", item.cause)
                elif (key := (item.agent_member_id, item.scope_id)) in self._queues:
                    self._queues[key].append(item)
                else:
                    self._queues[key] = deque([item])
                    tasks.create_task(self._work_through(key))

    async def _add(self, workspace: Workspace) -> None:
        member = await workspace.member((await workspace.info()).member_id)
        if member.kind != "agent":
            raise AgentTeamError(f"the agent's token belongs to {member.name}, who is not an agent")
        self._agents[member.member_id] = workspace

    async def _work_through(self, key: tuple[str, str]) -> None:
        queue, agent_id = self._queues[key], key[0]
        while queue:
            delivery = queue.popleft()
            if (workspace := self._agents.get(agent_id)) is None:
                log.error(
                    "%s waits for a daemon with the token of %s", delivery.delivery_id, agent_id
                )
                continue
            try:
                await self._handle(workspace, delivery)
            except ApiError as error:
                if error.code != "delivery_gone":
                    self._refused(delivery, error)
                    continue
            await self._daemon.ack(delivery)
        del self._queues[key]

    def _refused(self, delivery: Delivery, error: ApiError) -> None:
        """The delivery stays unacked. An agent that has lost its access is served no longer."""
        log.error("%s is left for the next start: %s", delivery.delivery_id, error)
        if error.status < 500:
            self._agents.pop(delivery.agent_member_id, None)
        if not self._agents:
            raise error

    async def _handle(self, workspace: Workspace, delivery: Delivery) -> None:
        options = self._options
        unfinished: set[str] = set()
        alone = self._suspects if delivery.attempts >= SUSPECT_AFTER else nullcontext()
        is_done, pause = False, options.retry_pause
        for attempt in range(delivery.attempts + 1, options.attempts + 1):
            async with alone, self._slots:
                is_done = await self._attempt(workspace, delivery, attempt, unfinished)
            if is_done or attempt == options.attempts:
                break
            await asyncio.sleep(pause)
            pause = min(LONGEST_PAUSE_SECONDS, 2 * pause)
        if delivery.attempts >= options.attempts:  # The last attempt died with its process.
            answer = (await workspace.begin_attempt(delivery, delivery.attempts, 0)).answer
            unfinished.update([answer.message_id] if answer else [])
        for message_id in unfinished:
            with suppress(ApiError):  # It has ended some other way.
                await workspace.finish(delivery.scope_id, message_id, state="failed")
        if not is_done:
            log.error("%s is set aside", delivery.delivery_id)
            await workspace.set_aside(delivery)

    async def _attempt(
        self, workspace: Workspace, delivery: Delivery, attempt: int, unfinished: set[str]
    ) -> bool:
        try:
            begun = await workspace.begin_attempt(delivery, attempt, self._options.history)
        except ApiError as error:
            if error.status < 500:
                raise
            log.error("attempt %d at %s could not begin: %s", attempt, delivery.delivery_id, error)
            return False
        if begun.answer and begun.answer.state == "stopped":
            return True
        if begun.answer and begun.answer.state == "streaming":
            unfinished.add(begun.answer.message_id)
        try:
            async with asyncio.timeout(self._options.time_limit):
                await Turn(workspace, delivery, begun, attempt, unfinished).run(self._handler)
        except Exception:
            log.exception("attempt %d at %s failed", attempt, delivery.delivery_id)
            return False
        return True
