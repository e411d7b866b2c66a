"""How the scenario talks to the server: requests and sockets, each named as a step."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

from websockets.asyncio.client import ClientConnection, connect

from agentteam.cluster.messages import AccessRevoked
from guardrails.live.stage import STEP_HEADER, WAIT_SECONDS, ScenarioFailed, Stage
from guardrails.live.world import World


class Visitor:
    """Plays in one workspace. Steps of the same name are compared between the workspaces."""

    def __init__(self, stage: Stage, world: World) -> None:
        self.stage, self.world = stage, world
        self.base = f"/api/v1/workspaces/{world.id}"
        self.tokens = {"operator": stage.im.settings.admin_token}

    async def _headers(self, name: str, who: str | int) -> dict[str, str]:
        if name:  # What a step costs must not depend on how long the last one took.
            await self.stage.run_as(
                "background: Streams.compact_step", self.stage.im.streams.compact_pending
            )
            self.stage.im.store.hints.deliver([AccessRevoked("")])
        token = self.tokens.get(str(who)) or self.world.token(who)
        step = f"{self.world.name}/{name}" if name else ""
        return {"authorization": f"Bearer {token}", STEP_HEADER: step}

    async def call(
        self,
        name: str,
        who: str | int,
        request: str,
        body: object = None,
        *,
        grows: str = "",
        refused_as: str = "",
        **query: Any,
    ) -> Any:
        """`grows` says why this step may cost more in a larger workspace. A step without a name
        only prepares for others; its statements are still held to their bounds."""
        method, _, path = request.partition(" ")
        if grows:
            self.stage.growth_reasons[name] = grows
        response = await self.stage.http.request(
            method,
            self.base + path[1:] if path.startswith("W") else path,
            json=body,
            params=query,
            headers=await self._headers(name, who),
        )
        if refused_as != ("" if response.is_success else response.json()["error"]["code"]):
            raise ScenarioFailed(f"{request} answered {response.status_code}: {response.text}")
        return response.json()

    @asynccontextmanager
    async def socket(self, name: str, who: str, path: str) -> AsyncIterator[ClientConnection]:
        http = self.stage.http
        url = http.base_url.copy_with(scheme="ws").join(
            self.base + path[1:] if path.startswith("W") else path
        )
        headers = await self._headers(name, who)
        async with connect(
            str(url),
            additional_headers=headers,
            proxy=None,
            open_timeout=WAIT_SECONDS,
            max_queue=None,
        ) as socket:
            yield socket


async def read_until(socket: ClientConnection, is_last: Callable[[Any], object]) -> Any:
    async with asyncio.timeout(WAIT_SECONDS):
        async for text in socket:
            if is_last(frame := json.loads(text)):
                return frame
    raise ScenarioFailed("a socket closed before the frame that the step waited for")


def expect(is_so: object, what: str) -> None:
    """A step that did no work would be flat for the wrong reason."""
    if not is_so:
        raise ScenarioFailed(f"expected {what}")
