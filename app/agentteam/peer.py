"""The other end of a request."""

from typing import NamedTuple


class Peer(NamedTuple):
    address: str
    """The client's, even behind a trusted proxy."""
    user_agent: str
    base_url: str
    """Where people reach this server, without a closing slash. Links start with it."""
