"""aiomysql's connection, with two unsafe habits changed through its public methods."""

import aiomysql
import pymysql
from pymysql.constants import CLIENT, CR

from agentteam.storage.address import DatabaseAddress


class Driver(aiomysql.Connection):  # type: ignore[misc]
    """It starts out disconnected; `ping(reconnect=True)` logs in."""

    def __init__(self, address: DatabaseAddress) -> None:
        super().__init__(
            host=address.host,
            port=address.port,
            unix_socket=address.unix_socket,
            user=address.user,
            # aiomysql encodes the password as Latin-1; servers expect UTF-8.
            password=address.password.encode().decode("latin-1"),
            db=address.database or None,
            ssl=address.tls_context,
            charset="utf8mb4",
            autocommit=None,
        )

    def write_packet(self, payload: bytes) -> None:
        """Given a server without TLS, aiomysql would go on and send the login unencrypted."""
        if self.client_flag & CLIENT.SSL and not self.server_capabilities & CLIENT.SSL:
            raise pymysql.OperationalError(
                CR.CR_SSL_CONNECTION_ERROR, "SSL is required but the server doesn't support it"
            )
        super().write_packet(payload)

    async def show_warnings(self) -> None:
        """A cursor would fetch warnings in one more round trip, and print them with users' text."""
