"""Who is calling, and what their token lets them do, whatever their role."""

from typing import NamedTuple

from msgspec.structs import astuple

from agentteam.errors import Forbidden, NotFound
from agentteam.storage import rows
from agentteam.wire.models import TokenKind

OPERATOR = "operator"


class Principal(NamedTuple):
    owner_id: str
    """A user, machine or member id, or `OPERATOR`."""
    token_id: str | None
    """None unless the token is a row of `auth_tokens`."""
    expires_at: float | None = None
    """Seconds since 1970."""
    kind: TokenKind = "api"
    read_only: bool = False

    @property
    def is_user(self) -> bool:
        return self.owner_id.startswith("usr_")


class Caller(rows.WorkspaceMember):
    """The member behind a request, with the token that it came with, for the audit log."""

    principal: Principal

    @classmethod
    def of(cls, member: rows.WorkspaceMember, principal: Principal) -> "Caller":
        return cls(*astuple(member), principal)  # type: ignore[call-arg]


def require_operator(principal: Principal, action: str) -> None:
    if principal.owner_id != OPERATOR:
        raise Forbidden(f"only the operator may {action}")


def require_own_account(principal: Principal, user_id: str) -> None:
    """A user spans workspaces, so no workspace's admin has a say in their account."""
    if principal.owner_id not in (OPERATOR, user_id):
        raise NotFound("user")


def require_may_write(principal: Principal) -> None:
    if principal.read_only:
        raise Forbidden("this token is read-only", "read_only_token")


def require_may_grant(actor: rows.WorkspaceMember, what: str, until_ms: int | None = None) -> None:
    """Before making a way into a workspace, which the caller could keep once their own token has
    expired. A session or a JWT is the person themselves, and a borrowed token the operator."""
    own = actor.principal if isinstance(actor, Caller) else None
    if own is None or own.kind != "api" or own.token_id is None or own.expires_at is None:
        return
    if until_ms is None or until_ms / 1000 > own.expires_at:
        raise Forbidden(f"a token that expires cannot make {what}, which would outlast it")


def require_may_issue(principal: Principal, expires_at: float | None = None) -> None:
    """Before making a way into an account: a token, a sign-in link, a password. `expires_at` is
    when that ends. It must not outlast the caller's own token, unless a person has signed in."""
    if principal.kind == "borrowed":
        raise Forbidden("the operator issues this in their own name, not while acting as a user")
    if principal.kind == "session" or principal.expires_at is None:
        return
    if expires_at is None or expires_at > principal.expires_at:
        raise Forbidden("a token that expires cannot be exchanged for one that lasts longer")
