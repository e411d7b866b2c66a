"""Where the database is, and how to reach it safely."""

import ipaddress
import ssl
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self
from urllib.parse import unquote, urlsplit

import pymysql

from agentteam.storage.blocking import BlockingExecutor
from agentteam.storage.errors import DatabaseError, cannot_connect
from agentteam.tls import client_context
from agentteam_sql.querier import Querier

CONNECT_SECONDS = 5.0
_FORM = "mysql://user:password@host:port/database"
_ENCODE = "percent-encode any of / ? # @ [ ] in the password"
_SWITCH = {"on": True, "true": True, "1": True, "off": False, "false": False, "0": False}


@dataclass(frozen=True)
class DatabaseAddress:
    host: str
    port: int
    user: str
    password: str = field(default="", repr=False)
    database: str = ""
    unix_socket: str | None = None
    tls: bool = False
    ssl_ca: str | None = None

    @classmethod
    def parse(cls, url: str) -> Self:
        """Read a URL, or raise a ValueError that quotes no part of it that may be secret."""
        try:
            parts = urlsplit(url.strip())
            port = parts.port
        except ValueError:
            parts = None
        if parts is None or port == 0:
            raise ValueError(f"the database URL has a bad host or port: use {_FORM}; {_ENCODE}")
        if parts.scheme != "mysql" or not parts.netloc:
            raise ValueError(f"the database URL must look like {_FORM} (for TiDB too)")
        if parts.fragment or "@" in parts.path or not parts.username:
            raise ValueError(f"the database URL needs a user, as in {_FORM}; {_ENCODE}")
        database = unquote(parts.path.strip("/"))
        if "/" in database:
            raise ValueError(f"the database URL has more than a name after the host: use {_FORM}")
        options = _options(parts.query)
        unix_socket, ssl_ca = options.get("unix_socket"), options.get("ssl_ca")
        if not parts.hostname and not unix_socket:
            raise ValueError(f"the database URL needs a host, as in {_FORM}, or ?unix_socket=")
        host = parts.hostname or "localhost"
        tls = bool(ssl_ca) or not (unix_socket or _is_loopback(host))
        if "ssl" in options:
            if options["ssl"].lower() not in _SWITCH:
                raise ValueError("the database URL's ssl option must be on or off")
            tls = _SWITCH[options["ssl"].lower()]
        if ssl_ca and not tls:
            raise ValueError("the database URL has both ssl=off and ssl_ca: remove one")
        user, password = unquote(parts.username), unquote(parts.password or "")
        address = cls(host, port or 3306, user, password, database, unix_socket, tls, ssl_ca)
        _ = address.tls_context  # A bad CA file is reported now, with the other mistakes.
        return address

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        if self.unix_socket:
            return f"mysql://{self.user}@{host}/{self.database}?unix_socket={self.unix_socket}"
        return f"mysql://{self.user}@{host}:{self.port}/{self.database}"

    @cached_property
    def tls_context(self) -> ssl.SSLContext | None:
        if not self.tls:
            return None
        try:
            return client_context(self.ssl_ca)
        except OSError as error:
            raise ValueError(
                f"cannot read certificates from ssl_ca={self.ssl_ca}: {error}"
            ) from None

    def connect(self) -> pymysql.Connection:
        """A blocking connection with the same session settings as the server's."""
        # PyMySQL has one read timeout for a connection's whole life, and a migration may take
        # hours. So a first login, with a limit, finds out whether the server answers.
        self._log_in(read_timeout=CONNECT_SECONDS).close()
        return self._log_in(read_timeout=None)

    def _log_in(self, *, read_timeout: float | None) -> pymysql.Connection:
        connection = pymysql.Connection(
            host=self.host,
            port=self.port,
            unix_socket=self.unix_socket,
            user=self.user,
            password=self.password.encode(),
            database=self.database or None,
            ssl=self.tls_context,
            ssl_disabled=not self.tls,
            charset="utf8mb4",
            autocommit=None,
            connect_timeout=CONNECT_SECONDS,
            read_timeout=read_timeout,
            defer_connect=True,
        )
        try:
            connection.connect()
            Querier(BlockingExecutor(connection)).session_configure()
        except (pymysql.MySQLError, DatabaseError, OSError) as error:
            connection.close()
            raise cannot_connect(self, error) from None
        return connection


def _options(query: str) -> dict[str, str]:
    options: dict[str, str] = {}
    for option in filter(None, query.split("&")):
        name, _, value = option.partition("=")
        if name not in ("unix_socket", "ssl", "ssl_ca") or name in options or not value:
            raise ValueError(
                "the database URL takes only these options, once each: "
                "ssl=on|off, ssl_ca=FILE, unix_socket=PATH"
            )
        options[name] = unquote(value)
    return options


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
