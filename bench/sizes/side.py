"""One workspace's side of the comparison: how it is called, and the times that it took."""

import asyncio
import io
import json
import secrets
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from time import perf_counter
from typing import Any, NamedTuple
from urllib.parse import urlencode

from PIL import Image
from websockets.asyncio.client import ClientConnection, connect

from bench.httpclient import HttpClient
from bench.sizes.seed import Size
from testkit.ports import LOOPBACK

PAGE = 50
PASSWORD = "correct horse battery"


def picture() -> bytes:
    image = io.BytesIO()
    Image.new("RGB", (8, 8)).save(image, "PNG")
    return image.getvalue()


class Step(NamedTuple):
    kind: str
    name: str
    """Begins with the SDK method, command or frame; a comma starts the variant."""
    is_capped: bool = False


class Side:
    def __init__(self, world: Size, port: int, operator_token: str) -> None:
        self.world, self.url = world, f"http://{LOOPBACK}:{port}"
        self.http = HttpClient(port)
        self.environment: dict[str, str] = {}
        """The server's settings, for the commands that open its database."""
        self.tokens = {"operator": operator_token, "nobody": ""}
        self.seconds: dict[Step, list[float]] = defaultdict(list)
        self.requests: set[tuple[str, str]] = set()
        """The method and path of all that was timed."""
        self.is_warming_up = False
        self._is_timing = False

    def token(self, who: str) -> str:
        return self.tokens[who] if who in self.tokens else self.world.token(who)

    def path(self, short: str) -> str:
        return f"/api/v1/workspaces/{self.world.id}{short[1:]}" if short[0] == "W" else short

    @contextmanager
    def timing(self, kind: str, name: str, *, capped: bool = False) -> Iterator[None]:
        """A step without a name only prepares for others."""
        started, was_timing = perf_counter(), self._is_timing
        self._is_timing = was_timing or bool(name)
        try:
            yield
        finally:
            if name:
                self._is_timing = was_timing
        seconds = perf_counter() - started
        if name and not self.is_warming_up:
            self.seconds[Step(kind, name, capped)].append(seconds)

    def note_request(self, method: str, path: str) -> None:
        if self._is_timing:
            self.requests.add((method, path))

    async def call(
        self,
        name: str,
        who: str,
        request: str,
        body: object = None,
        /,
        *,
        capped: bool = False,
        **query: Any,
    ) -> Any:
        """Encoding and parsing are off the clock."""
        method, _, short = request.partition(" ")
        path, token = self.path(short), self.token(who)
        target = f"{path}?{urlencode(query)}" if query else path
        content = body if isinstance(body, bytes) else json.dumps(body).encode() if body else b""
        with self.timing("HTTP", name, capped=capped):
            answer = await self.http.request(method, target, token, content)
            self.note_request(method, path)
        return json.loads(answer) if answer.startswith(b"{") else answer

    async def send(self, name: str, who: str, scope_id: str, text: str = "hello") -> Any:
        draft = {"body": text, "clientMessageId": secrets.token_hex(8)}
        return (await self.call(name, who, f"POST W/scopes/{scope_id}/messages", draft))["message"]

    async def new_user(self, name: str = "") -> Any:
        """Acts as "new" from now on."""
        user = await self.call(name, "operator", "POST /api/v1/users", {"name": "new"})
        self.tokens["new"] = user["token"]
        return user

    async def newcomer(self) -> str:
        """A new user who is a member, and in no scope. Returns their user id."""
        user_id: str = (await self.new_user())["userId"]
        await self.call("", "owner", "POST W/members", {"userId": user_id})
        return user_id

    async def new_channel(self, who: str) -> str:
        """With one message."""
        channel = {"type": "channel", "name": secrets.token_hex(4)}
        scope_id: str = (await self.call("", who, "POST W/scopes", channel))["scopeId"]
        await self.send("", who, scope_id)
        return scope_id

    def push_url(self) -> str:
        """Of this server. It is for a user without workspaces, so nothing is sent to it."""
        return f"https://{LOOPBACK}:{self.http.port}/{secrets.token_hex(4)}"

    async def wait_for_erasure(self, subject_id: str) -> None:
        request = f"GET /api/v1/erasures/{subject_id}"
        while (await self.call("", "operator", request))["state"] != "done":
            await asyncio.sleep(0.05)

    @asynccontextmanager
    async def socket(self, who: str, short: str, **query: str) -> AsyncIterator[ClientConnection]:
        path = self.path(short)
        self.requests.add(("WebSocket", path))
        async with connect(
            f"ws{self.url.removeprefix('http')}{path}?{urlencode(query)}",
            additional_headers={"Authorization": f"Bearer {self.token(who)}"},
            proxy=None,
            compression=None,
            max_queue=None,
            open_timeout=None,
        ) as socket:
            yield socket


Scene = Callable[[Side], Awaitable[None]]


def expect(is_so: object, what: str) -> None:
    """A step that did less work on one side would have a ratio that means nothing."""
    if not is_so:
        raise RuntimeError(f"expected {what}")
