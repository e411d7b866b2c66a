"""How the scenario talks to the server: requests and sockets, each named as a step."""

import asyncio
import json
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from websockets.asyncio.client import ClientConnection, unix_connect

from agentteam.cluster.messages import AccessRevoked
from guardrails.live.simulation import ScenarioFailed, settled
from guardrails.live.stage import STEP_HEADER, WAIT_SECONDS, Stage, StepNote
from guardrails.live.world import World
from guardrails.project import ROOT
from guardrails.rules import Place

STRANGER = "stranger without a token"


class Visitor:
    """Plays in one workspace. Steps of the same name are compared between the workspaces."""

    def __init__(self, stage: Stage, world: World) -> None:
        self.stage, self.world = stage, world
        self.base = f"/api/v1/workspaces/{world.id}"
        self.tokens = {"operator": stage.im.settings.admin_token}

    async def _begin(self, name: str, grows: str = "", repeats: str = "") -> str:
        """Returns the step's label. A named one starts alike whatever came before it."""
        if not name:
            return ""
        stage, step = self.stage, f"{self.world.name}/{name}"
        note = stage.steps.setdefault(name, StepNote(_place_in_the_scenario(name), grows, repeats))
        if self.world.name not in note.worlds:
            note.worlds.append(self.world.name)
        await stage.run_as("background: Streams.compact_step", stage.im.streams.compact_pending)
        stage.im.store.hints.deliver([AccessRevoked("")])
        stage.seeded.simulation.reseed(step)
        return step

    async def _headers(self, name: str, who: str | int, **reasons: str) -> dict[str, str]:
        step = {STEP_HEADER: await self._begin(name, **reasons)}
        token = self.tokens.get(str(who)) or self.world.token(who)
        return step if who == STRANGER else step | {"authorization": f"Bearer {token}"}

    async def call(
        self,
        name: str,
        who: str | int,
        request: str,
        body: object = None,
        *,
        grows: str = "",
        repeats: str = "",
        refused_as: str = "",
        **query: Any,
    ) -> Any:
        """`grows` says why this step may cost more in a larger workspace, and `repeats` why it
        may run one query many times. A step without a name only prepares for others: it has no
        budget, but its statements are still held to their bounds."""
        method, _, path = request.partition(" ")
        headers = await self._headers(name, who, grows=grows, repeats=repeats)
        recorder = self.stage.seeded.recorder
        recorder.request = headers[STEP_HEADER]
        try:
            url = self.base + path[1:] if path.startswith("W") else path
            content: Any = {"content": body} if isinstance(body, bytes) else {"json": body}
            response = await self.stage.http.request(
                method, url, params=query or None, headers=headers, **content
            )
            await settled()
        finally:
            recorder.request = ""
        if refused_as != ("" if response.is_success else response.json()["error"]["code"]):
            raise ScenarioFailed(f"{request} answered {response.status_code}: {response.text}")
        return response.json() if "json" in response.headers["content-type"] else response.content

    @asynccontextmanager
    async def socket(self, name: str, who: str, path: str) -> AsyncIterator[ClientConnection]:
        http = self.stage.http
        url = http.base_url.copy_with(scheme="ws").join(
            self.base + path[1:] if path.startswith("W") else path
        )
        headers = await self._headers(name, who)
        async with unix_connect(
            self.stage.socket_path,
            str(url),
            additional_headers=headers,
            ping_interval=None,
            open_timeout=WAIT_SECONDS,
            max_queue=None,
        ) as socket:
            yield socket
            await settled()
        await settled()

    async def work(self, name: str, caller: str, work: Callable[[], Awaitable[object]]) -> None:
        """A step that no request starts."""
        await self.stage.run_as(caller, work, await self._begin(name))

    async def held_work(self, name: str, background_step: str) -> None:
        await self.work(name, f"background: {background_step}", self.stage.held[background_step])


def _place_in_the_scenario(name: str) -> Place:
    for frame, line in traceback.walk_stack(None):
        path = Path(frame.f_code.co_filename)
        if path != Path(__file__) and path.is_relative_to(ROOT) and ".venv" not in path.parts:
            return Place(path.relative_to(ROOT).as_posix(), line, name)
    return Place("guardrails/live/scenario.py", 1, name)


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
