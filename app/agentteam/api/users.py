from fastapi import APIRouter
from msgspec.structs import asdict

from agentteam.accounts import tokens, users
from agentteam.api.routing import API, AnyToken, MsgspecRoute, Operator, User
from agentteam.erasure.runner import Eraser
from agentteam.erasure.user import request as user_erasure
from agentteam.errors import Forbidden
from agentteam.im import workspaces
from agentteam.im.commit.store import Store
from agentteam.im.identity import OPERATOR
from agentteam.im.workspaces import find_user
from agentteam.settings import Settings
from agentteam.wire import administration as wire
from agentteam.wire.erasure import Erasure, UserErasurePreview
from agentteam.wire.requests import MAX_PAGE, Named, PageQuery
from agentteam.wire.responses import CreatedUser, Done, IssuedToken, Me, WorkspacePage

router = APIRouter(route_class=MsgspecRoute, tags=["Users"])
USER = API + "/users/{userId}"


@router.post(API + "/users", status_code=201)
async def create_user(store: Store, _: Operator, body: Named) -> CreatedUser:
    """Create a user and their first token."""
    return await users.create_user(store, body.name)


@router.get(API + "/users")
async def list_users(
    store: Store, settings: Settings, _: Operator, query: PageQuery
) -> wire.UserPage:
    """List every user, active or not."""
    return await users.list_users(store, settings, query)


@router.get(API + "/me")
async def get_me(store: Store, principal: User) -> Me:
    """Who the token belongs to."""
    user = await find_user(store.q, principal.owner_id)
    return Me(user.id, user.name)


@router.get(USER)
async def get_user(
    store: Store, settings: Settings, principal: AnyToken, user_id: str
) -> wire.User:
    """One user.

    For the user themselves, or the operator.
    """
    return users.user_view(settings, await users.find_managed_user(store.q, principal, user_id))


@router.patch(USER)
async def change_user(
    store: Store, settings: Settings, principal: AnyToken, user_id: str, body: wire.ChangeUser
) -> wire.ChangedUser:
    """Change a user's profile, or deactivate them.

    For the user themselves, or the operator. Deactivation revokes every token and session, and
    their sockets close within five seconds.
    """
    user = users.user_view(settings, await users.change_user(store, principal, user_id, body))
    created = None
    if body.active is False:
        created = await users.list_creations(store, user_id, PageQuery(limit=MAX_PAGE))
    return wire.ChangedUser(**asdict(user), created=created)


@router.get(USER + "/erasure-preview")
async def preview_user_erasure(store: Store, _: Operator, user_id: str) -> UserErasurePreview:
    """How much erasing a user would remove."""
    return await user_erasure.preview(store, user_id)


@router.delete(USER, status_code=202)
async def erase_user(store: Store, eraser: Eraser, operator: Operator, user_id: str) -> Erasure:
    """Erase a user and all that they wrote, for good.

    Their access ends at once, and the rest goes on in the background. For a person who has no
    account, as after an import, give the id of their member.
    """
    erasure = await user_erasure.start(store, operator, user_id)
    eraser.wake()
    return erasure


@router.get(USER + "/creations")
async def list_creations(
    store: Store, _: Operator, user_id: str, query: PageQuery
) -> wire.CreationPage:
    """List what a user created that goes on working without them."""
    await find_user(store.q, user_id)
    return await users.list_creations(store, user_id, query)


@router.get(USER + "/workspaces")
async def list_user_workspaces(
    store: Store, _: Operator, user_id: str, query: PageQuery
) -> WorkspacePage:
    """List a user's workspaces, with their role in each."""
    await find_user(store.q, user_id)
    return await workspaces.list_workspaces(store, None, user_id, query)


@router.post(USER + "/tokens", status_code=201)
async def create_token(
    store: Store, principal: AnyToken, user_id: str, body: wire.CreateToken
) -> IssuedToken:
    """Issue another token.

    For the user themselves, or the operator.
    """
    return await tokens.issue_token(store, principal, user_id, body)


@router.get(USER + "/tokens")
async def list_tokens(
    store: Store, principal: AnyToken, user_id: str, query: PageQuery
) -> wire.TokenPage:
    """List a user's tokens.

    For the user themselves, or the operator.
    """
    return await tokens.list_tokens(store, principal, user_id, query)


@router.post(API + "/token-lookup")
async def look_up_token(store: Store, _: Operator, body: wire.LookUpToken) -> wire.TokenOwner:
    """Find whose a token is. It is a POST because a token never travels in a URL."""
    return await tokens.look_up(store, body.token)


@router.delete(API + "/tokens/{tokenId}")
async def revoke_token(store: Store, principal: AnyToken, token_id: str) -> Done:
    """Revoke a token.

    For its owner, or the operator. Its sockets close within five seconds.
    """
    if not principal.is_user and principal.owner_id != OPERATOR:
        raise Forbidden("an admin replaces a machine's, an agent's or a service account's token")
    await tokens.revoke_token(store, principal, token_id)
    return Done()
