"""Sends requests under the rules of `addresses.py`.

The rules are applied where a connection is opened: the name is looked up once, and the socket goes
to an address that has passed. So neither a redirect nor a second answer from DNS gets around them.
"""

import asyncio
import socket
import ssl
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from ipaddress import ip_address
from typing import Any

import httpcore
from httpx import URL, InvalidURL

from agentteam.outbound.addresses import AddressRefused, AddressRules
from agentteam.outbound.outcome import Outcome
from agentteam.tls import client_context

CONNECT_SECONDS = 10.0
"""For the lookup and all of a host's addresses together."""
MAX_REDIRECTS = 3
MAX_ANSWER_BYTES = 65_536
"""An answer is read only so that its connection can be used again."""
LOOKUP_THREADS = 16
IDLE_CONNECTIONS = 50


class _CheckedNetwork(httpcore.AsyncNetworkBackend):
    def __init__(self, rules: AddressRules, scheme: str, threads: ThreadPoolExecutor) -> None:
        self._rules, self._scheme, self._threads = rules, scheme, threads

    async def connect_tcp(  # type: ignore[override]
        self, host: str, port: int, **_: Any
    ) -> httpcore.AsyncNetworkStream:
        look_up = partial(socket.getaddrinfo, host, port, type=socket.SOCK_STREAM)
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                found = await asyncio.get_running_loop().run_in_executor(self._threads, look_up)
                addresses = self._rules.choose([ip_address(f[4][0]) for f in found], self._scheme)
                connect, seconds = httpcore.AnyIOBackend().connect_tcp, CONNECT_SECONDS
                for address in addresses[:-1]:
                    with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                        return await connect(str(address), port, seconds / len(addresses))
                return await connect(str(addresses[-1]), port)
        except TimeoutError:
            raise httpcore.ConnectTimeout from None


class Connections:
    def __init__(self, rules: AddressRules) -> None:
        self._rules = rules
        # Its own, so that a slow name server cannot hold up the lookup of the database.
        self._threads = ThreadPoolExecutor(LOOKUP_THREADS, "outbound-lookup")
        self._pools: dict[str, httpcore.AsyncConnectionPool] = {}

    async def close(self) -> None:
        for pool in self._pools.values():
            await pool.aclose()
        self._threads.shutdown(wait=False, cancel_futures=True)

    def _pool(self, scheme: str) -> httpcore.AsyncConnectionPool:
        if scheme not in self._pools:
            self._pools[scheme] = httpcore.AsyncConnectionPool(
                ssl_context=client_context() if scheme == "https" else None,
                max_connections=None,  # The callers limit theirs.
                max_keepalive_connections=IDLE_CONNECTIONS,
                keepalive_expiry=4,  # Many servers close at five seconds.
                network_backend=_CheckedNetwork(self._rules, scheme, self._threads),
            )
        return self._pools[scheme]

    async def post(
        self, url: str, headers: Mapping[str, str], body: bytes, seconds: float
    ) -> Outcome:
        """Follows the redirects that keep the method, 307 and 308."""
        try:
            async with asyncio.timeout(seconds):
                for _ in range(MAX_REDIRECTS + 1):
                    target = self._rules.parse(url)
                    status, answer = await self._send(target, headers, body)
                    if status not in (307, 308) or b"location" not in answer:
                        wait = answer.get(b"retry-after", b"")[:9]
                        return Outcome(status, f"HTTP {status}", True, int(wait.isdigit() and wait))
                    url = str(target.join(answer[b"location"].decode("latin-1")))
            return Outcome(None, "too many redirects", was_sent=False)
        except AddressRefused as error:
            return Outcome(None, error.message, was_sent=False)
        except (InvalidURL, ValueError):
            return Outcome(None, "a redirect named no URL", was_sent=False)
        except socket.gaierror:
            return Outcome(None, "the host's name could not be looked up", was_sent=False)
        except (httpcore.ConnectError, httpcore.ConnectTimeout) as error:
            is_tls = isinstance(error.args and error.args[0], ssl.SSLError)
            cause = "its TLS certificate or handshake failed" if is_tls else "could not connect"
            return Outcome(None, cause, was_sent=False)
        except TimeoutError:
            return Outcome(None, f"no answer within {seconds:g} seconds")
        except (httpcore.NetworkError, httpcore.ProtocolError, OSError):
            return Outcome(None, "the connection broke before an answer came")

    async def _send(
        self, url: URL, headers: Mapping[str, str], body: bytes
    ) -> tuple[int, dict[bytes, bytes]]:
        own = {"Host": url.netloc.decode(), "User-Agent": "AgentTeam-IM"}
        target = httpcore.URL(
            scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path
        )
        async with self._pool(url.scheme).stream(
            "POST", target, headers=[*own.items(), *headers.items()], content=body
        ) as response:
            size = 0
            # The status stands, whatever happens to the rest.
            with suppress(TimeoutError, httpcore.NetworkError, httpcore.ProtocolError):
                async with asyncio.timeout(1):
                    async for chunk in response.aiter_stream():
                        if (size := size + len(chunk)) > MAX_ANSWER_BYTES:
                            break
            return response.status, {name.lower(): value for name, value in response.headers}
