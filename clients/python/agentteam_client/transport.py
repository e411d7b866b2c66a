"""HTTP calls and their retries."""

import asyncio
import random
import re
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import aclosing, asynccontextmanager
from functools import partial
from time import monotonic
from typing import Any, TypeVar
from urllib.parse import quote

import httpx
import msgspec
import socksio

from agentteam_client.errors import AgentTeamError, ApiError, Unreachable
from agentteam_client.route import LOOPBACK, Route

T = TypeVar("T")
Token = str | Callable[[], Awaitable[str]]
Fields = Mapping[str, Any]
Content = bytes | AsyncIterator[bytes] | None

JSON = {"Content-Type": "application/json"}
FIRST_PAUSE_SECONDS = 0.2
LONGEST_PAUSE_SECONDS = 10.0
TIMEOUT_SECONDS = 30.0


def pause_before(attempt: int) -> float:
    """Random, so that clients which failed together do not come back together."""
    longest = min(LONGEST_PAUSE_SECONDS, FIRST_PAUSE_SECONDS * 2.0 ** min(attempt, 10))
    return random.uniform(0, longest)


def path_of(*parts: str) -> str:
    """Dots are escaped too: a reaction of `..` must not name its message."""
    try:
        return "".join("/" + quote(part, safe="").replace(".", "%2E") for part in parts)
    except UnicodeEncodeError:
        raise AgentTeamError("an id is not valid Unicode") from None


def convert(content: object, kind: type[T]) -> T:
    try:
        return msgspec.convert(content, kind)
    except msgspec.ValidationError as error:
        raise AgentTeamError(f"the server sent something of another shape: {error}") from None


def given(**fields: object) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def parse_url(url: str) -> httpx.URL:
    try:
        parsed = httpx.URL(url.strip().rstrip("/"))
        parsed.host.encode("idna")  # As the resolver will.
    except (httpx.InvalidURL, UnicodeError):
        parsed = httpx.URL()
    is_plain = not (parsed.query or parsed.fragment or parsed.userinfo)
    has_place = parsed.host and 0 < (parsed.port or 80) < 65_536
    if parsed.scheme not in ("http", "https") or not has_place or not is_plain:
        raise AgentTeamError("the server's URL must look like http://host:8000 or https://host")
    return parsed


def is_loopback(url: str) -> bool:
    return parse_url(url).host in LOOPBACK


class Transport:
    def __init__(self, url: str, token: Token | None, retry_seconds: float) -> None:
        self.url = str(parse_url(url))
        self.route = route = Route(parse_url(url))
        self._token, self._retry_seconds = token, retry_seconds
        proxy_tls = route.tls if route.proxy_uses_tls else None
        self._http = httpx.AsyncClient(
            timeout=TIMEOUT_SECONDS,
            trust_env=False,
            proxy=httpx.Proxy(route.proxy, ssl_context=proxy_tls) if route.proxy else None,
            verify=route.tls or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
        )

    def unreachable(self, error: Exception) -> Unreachable:
        through = f" through {self.route.proxy_variable}" if self.route.proxy else ""
        cause = str(error) or type(error).__name__
        return Unreachable(f"no answer from {self.url}{through}: {cause}")

    async def close(self) -> None:
        await self._http.aclose()

    async def headers(self) -> dict[str, str]:
        if self._token is None:
            return {}
        token = (self._token if isinstance(self._token, str) else await self._token()).strip()
        if not re.fullmatch(r"[!-~]+", token):
            raise AgentTeamError("a token is printable ASCII without spaces, and not empty")
        return {"Authorization": f"Bearer {token}"}

    async def call(
        self,
        kind: type[T],
        method: str,
        path: str,
        body: Fields | None = None,
        query: Fields | None = None,
        *,
        repeatable: bool = True,
    ) -> T:
        try:
            content = None if body is None else msgspec.json.encode(body)
        except UnicodeEncodeError:
            raise AgentTeamError("the text is not valid Unicode") from None
        attempt = partial(self.attempt, kind, method, path, content, query, JSON)
        return await self.retrying(attempt, repeatable=repeatable)

    async def retrying(self, call: Callable[[], Awaitable[T]], *, repeatable: bool = True) -> T:
        """A call that is not `repeatable` is tried again only if it certainly had no effect."""
        deadline, attempt = monotonic() + self._retry_seconds, 0
        while True:
            pause = pause_before(attempt)
            failure: AgentTeamError
            try:
                return await call()
            except ApiError as error:
                failure, pause = error, pause + error.retry_after
                may_retry = error.is_temporary and (repeatable or error.status == 429)
            except (httpx.RequestError, socksio.SOCKSError, ssl.SSLError) as error:
                failure = self.unreachable(error)
                never_left = isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
                may_retry = repeatable or never_left
            if not may_retry or monotonic() + pause > deadline:
                raise failure
            await asyncio.sleep(pause)
            attempt += 1

    @asynccontextmanager
    async def request(
        self, method: str, path: str, content: Content, query: Fields | None, headers: Fields
    ) -> AsyncIterator[httpx.Response]:
        """One try. Yields a successful response, with its body yet to be read."""
        headers = {**await self.headers(), **headers}
        try:
            request = self._http.build_request(
                method, self.url + path, content=content, params=query, headers=headers
            )
        except UnicodeEncodeError:
            raise AgentTeamError("the text is not valid Unicode") from None
        async with aclosing(await self._http.send(request, stream=True)) as response:
            if not response.is_success:
                retry_after = response.headers.get("retry-after", "")
                answer = await response.aread()
                raise ApiError.from_answer(response.status_code, answer, retry_after)
            yield response

    async def attempt(
        self,
        kind: type[T],
        method: str,
        path: str,
        content: Content,
        query: Fields | None,
        headers: Fields,
    ) -> T:
        async with self.request(method, path, content, query, headers) as response:
            await response.aread()
        try:
            return msgspec.json.decode(response.content, type=kind)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise AgentTeamError(f"{self.url} gave an answer of another shape: {error}") from None

    async def read(self, path: str) -> bytes:
        """A small answer that is not JSON."""

        async def attempt() -> bytes:
            async with self.request("GET", path, None, None, {}) as response:
                return await response.aread()

        return await self.retrying(attempt)

    async def pages(
        self, kind: type[T], path: str, field: str, **query: object
    ) -> AsyncIterator[T]:
        """Every item of a list, read a page at a time."""
        query = {"limit": 200, **query}
        while True:
            page = await self.call(dict[str, Any], "GET", path, query=given(**query))
            for item in page[field]:
                yield convert(item, kind)
            query["cursor"] = page["nextCursor"]
            if query["cursor"] is None:
                return
