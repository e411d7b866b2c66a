"""Why the server closed a socket. Below 4400 the client should connect again; from there on not."""

from enum import IntEnum


class CloseCode(IntEnum):
    INTERNAL_ERROR = 1011
    RESTARTING = 1012
    UNAVAILABLE = 1013
    SNAPSHOT_REQUIRED = 4000
    """Load a snapshot first."""
    TOO_SLOW = 4001
    SILENT = 4002
    RATE_LIMITED = 4003
    TOKEN_EXPIRED = 4004
    """Get a new token first."""
    TOKEN_REVOKED = 4401
    MEMBER_REMOVED = 4403
    REPLACED = 4409
    """Another daemon has connected with the same machine's token."""
    UPGRADE_REQUIRED = 4426
