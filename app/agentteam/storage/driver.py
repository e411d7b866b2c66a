"""aiomysql's connection, adapted. Its private parts are used here only; its version is pinned."""

import aiomysql
import pymysql
from pymysql.constants import CLIENT, COMMAND, CR

from agentteam.storage.address import DatabaseAddress
from agentteam.storage.replies import read_replies
from agentteam_sql.runtime import Result


class Driver(aiomysql.Connection):  # type: ignore[misc]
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

    async def log_in(self) -> None:
        await self._connect()

    async def _request_authentication(self) -> None:
        # aiomysql would go on, and send the login unencrypted.
        if self._ssl_context and not self.server_capabilities & CLIENT.SSL:
            raise pymysql.OperationalError(
                CR.CR_SSL_CONNECTION_ERROR, "SSL is required but the server doesn't support it"
            )
        await super()._request_authentication()

    async def send(self, statements: bytes, answered_at: list[float]) -> list[Result]:
        if self._writer is None or self._writer.is_closing():  # uvloop would raise RuntimeError.
            raise pymysql.OperationalError(CR.CR_SERVER_GONE_ERROR, "the connection is closed")
        await self._execute_command(COMMAND.COM_QUERY, statements)
        return await read_replies(self._reader, answered_at)

    @property
    def is_quiet(self) -> bool:
        """Open, with nothing unread. A server speaks unasked only to say goodbye."""
        reader = self._reader
        return not (reader is None or reader.eof_received or reader._buffer or reader.exception())

    def abort(self) -> None:
        """Drop the socket at once. A statement waiting on it fails as a lost connection."""
        if self._writer is not None:
            self._writer.transport.abort()
