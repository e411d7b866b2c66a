"""Where NATS is, and how to log in."""

from dataclasses import dataclass, field
from typing import Self
from urllib.parse import unquote, urlsplit

_ENCODE = "percent-encode any of / ? # @ : [ ] % in the user, password or token"


@dataclass(frozen=True)
class BusAddress:
    url: str
    """Without the login: nats-py would send it undecoded."""
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    token: str | None = field(default=None, repr=False)

    @classmethod
    def parse(cls, url: str) -> Self:
        """Read a URL, or raise a ValueError that quotes no part of it."""
        try:
            parts = urlsplit(url)
            usable = parts.scheme in ("nats", "tls") and parts.hostname and parts.port != 0
            name = unquote(parts.username or "", errors="strict")
            password = unquote(parts.password or "", errors="strict")
        except ValueError:
            usable = False
        # Otherwise the start of a password would be taken for the host, looked up and logged.
        if not usable or "@" in parts.path + parts.query + parts.fragment:
            raise ValueError(f"must look like nats://host:4222 or tls://host:4222; {_ENCODE}")
        plain = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
        if parts.password is None:
            return cls(plain, token=name or None)
        return cls(plain, name, password)
