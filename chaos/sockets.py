"""A WebSocket that is opened again whenever it ends, as a good client's is."""

from collections.abc import Awaitable, Callable
from time import monotonic

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidHandshake, InvalidStatus

from chaos.client import RETRYABLE, Client
from chaos.history import Retry, Surprise
from testkit.ports import LOOPBACK

INTERNAL_ERROR = 1011
FIRST_FINAL_CLOSE = 4400


class Redialer:
    def __init__(self, client: Client, token: str, name: str) -> None:
        self.failures = 0
        """The caller resets it once it has been greeted."""
        self._client, self._token, self._name = client, token, name

    def surprise(self, what: str) -> None:
        self._client.history.add(Surprise(f"{self._name}: {what}"))

    async def dial(
        self, port: int, path: str, converse: Callable[[ClientConnection, float], Awaitable[None]]
    ) -> bool:
        """One connection, and the pause after it. Returns whether to connect again.
        `converse` is also given the time at which the connection began."""
        status, retry_after, asked_at = None, 0.0, monotonic()
        try:
            socket = await connect(
                f"ws://{LOOPBACK}:{port}{path}",
                additional_headers={"Authorization": f"Bearer {self._token}"},
                proxy=None,
                compression=None,
                ping_interval=None,
                open_timeout=60,
            )
        except InvalidStatus as refusal:
            status = refusal.response.status_code
            retry_after = float(refusal.response.headers.get("Retry-After", 0))
            if status not in RETRYABLE or not retry_after:
                self.surprise(f"the handshake was refused with {status}")
        except (OSError, InvalidHandshake):
            status = 0
        else:
            try:
                await converse(socket, asked_at)
            except ConnectionClosed as closed:
                status = closed.rcvd.code if closed.rcvd else None
            finally:
                socket.transport.abort()
        is_final = status is not None and status >= FIRST_FINAL_CLOSE
        if is_final or status == INTERNAL_ERROR:
            self.surprise(f"the socket was closed with {status}")
        elif status is not None:
            self._client.history.add(Retry(status, monotonic()))
        await self._client.pause(self.failures, retry_after)
        self.failures += 1
        return not is_final
