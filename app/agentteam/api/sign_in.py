from typing import Annotated

from fastapi import APIRouter

from agentteam.accounts import first_run, tokens
from agentteam.accounts.passwords import Passwords
from agentteam.accounts.sessions import Sessions
from agentteam.accounts.sso import SingleSignOn
from agentteam.api.routing import API, ONLY_READS, Anyone, AnyToken, MsgspecRoute, Operator, User
from agentteam.errors import Conflict
from agentteam.im.commit.store import Store
from agentteam.limits.guesses import Guesses
from agentteam.peer import Peer
from agentteam.settings import Settings
from agentteam.wire import sign_in as wire
from agentteam.wire.invitations import Joined
from agentteam.wire.responses import Done

router = APIRouter(route_class=MsgspecRoute, tags=["Signing in"])
USER = API + "/users/{userId}"


@router.get(API + "/sign-in-methods")
async def get_sign_in_methods(settings: Settings, _: Anyone) -> wire.SignInMethods:
    """What a sign-in page should offer. A link always works."""
    return wire.SignInMethods(settings.passwords, settings.oidc_issuer is not None)


@router.post(API + "/set-up", status_code=201)
async def set_up(
    store: Store, passwords: Passwords, guesses: Guesses, peer: Peer, _: Anyone, body: wire.SetUp
) -> Joined:
    """Make the first account and its workspace.

    With the code that a server without users prints when it starts.
    """
    guesses.count_call(peer.address)
    return await first_run.set_up(store, passwords, body, peer)


@router.post(API + "/sessions", status_code=201)
async def sign_in(
    sessions: Sessions,
    passwords: Passwords,
    guesses: Guesses,
    peer: Peer,
    _: Anyone,
    body: wire.SignIn,
) -> wire.SignedIn:
    """Sign in, with a login and password or with a link's code."""
    guesses.count_call(peer.address)
    if body.login is None or body.password is None:
        return await sessions.sign_in_by_link(body.code or "", peer)
    return await passwords.sign_in(body.login, body.password, body.device_key or "", peer)


@router.delete(API + "/sessions/current")
async def sign_out(store: Store, principal: Annotated[User, ONLY_READS]) -> Done:
    """Revoke the caller's token. Its sockets close within five seconds."""
    if principal.token_id is None:
        raise Conflict("a JWT cannot be revoked here: discard it", "not_revocable")
    await tokens.revoke_token(store, principal, principal.token_id)
    return Done()


@router.get(USER + "/sessions")
async def list_sessions(sessions: Sessions, principal: AnyToken, user_id: str) -> wire.Sessions:
    """List a user's sessions.

    For the user themselves, or the operator. One is revoked as any token is.
    """
    return await sessions.describe(principal, user_id)


@router.delete(USER + "/sessions")
async def revoke_sessions(sessions: Sessions, principal: AnyToken, user_id: str) -> Done:
    """Revoke a user's sign-in links and sessions, except the caller's own.

    For the user themselves, or the operator.
    """
    await sessions.sign_out_elsewhere(principal, user_id)
    return Done()


@router.post(USER + "/sign-in-links", status_code=201)
async def create_sign_in_link(
    sessions: Sessions, peer: Peer, principal: AnyToken, user_id: str
) -> wire.SignInLink:
    """Issue a link that signs the user in once.

    For the user themselves, or the operator.
    """
    return await sessions.issue_link(principal, user_id, peer)


@router.get(USER + "/password")
async def get_login(passwords: Passwords, principal: AnyToken, user_id: str) -> wire.PasswordState:
    """A user's login, and whether they have a password.

    For the user themselves, or the operator.
    """
    return await passwords.describe(principal, user_id)


@router.post(USER + "/password")
async def set_password(
    passwords: Passwords, principal: AnyToken, user_id: str, body: wire.SetPassword
) -> wire.PasswordState:
    """Set or change a password, and the login with it.

    For the user themselves, or the operator. A change ends the user's other sessions.
    """
    return await passwords.change(principal, user_id, body)


@router.delete(USER + "/password")
async def clear_password(
    passwords: Passwords, principal: Operator, user_id: str
) -> wire.PasswordState:
    """Clear a forgotten password, and end the user's sessions."""
    return await passwords.clear(principal, user_id)


@router.post(API + "/sso/start")
async def start_sso(sso: SingleSignOn, guesses: Guesses, peer: Peer, _: Anyone) -> wire.StartedSso:
    """Begin single sign-on."""
    guesses.count_call(peer.address)
    return await sso.start()


@router.post(API + "/sso/finish", status_code=201)
async def finish_sso(
    sso: SingleSignOn, guesses: Guesses, peer: Peer, _: Anyone, body: wire.FinishSso
) -> wire.SignedIn:
    """Sign in with what the provider sent the browser back with."""
    guesses.count_call(peer.address)
    return await sso.finish(body, peer)
