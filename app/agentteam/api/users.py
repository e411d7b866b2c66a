from fastapi import APIRouter

from agentteam.accounts import users
from agentteam.api.routing import API, AnyToken, MsgspecRoute, Operator, User
from agentteam.errors import Forbidden
from agentteam.im.commit.store import Store
from agentteam.im.identity import OPERATOR
from agentteam.im.workspaces import find_user
from agentteam.wire.requests import Named, PageQuery
from agentteam.wire.responses import CreatedUser, Done, IssuedToken, Me, TokenPage

router = APIRouter(route_class=MsgspecRoute, tags=["Users"])
TOKENS = API + "/users/{userId}/tokens"


@router.post(API + "/users", status_code=201)
async def create_user(store: Store, _: Operator, body: Named) -> CreatedUser:
    """Create a user and their first token."""
    return await users.create_user(store, body.name)


@router.get(API + "/me")
async def get_me(store: Store, principal: User) -> Me:
    """Who the token belongs to."""
    user = await find_user(store.q, principal.owner_id)
    return Me(user.id, user.name)


@router.post(TOKENS, status_code=201)
async def create_token(store: Store, principal: AnyToken, user_id: str) -> IssuedToken:
    """Issue another token.

    For the user themselves, or the operator.
    """
    return await users.issue_token(store, principal, user_id)


@router.get(TOKENS)
async def list_tokens(
    store: Store, principal: AnyToken, user_id: str, query: PageQuery
) -> TokenPage:
    """List a user's tokens.

    For the user themselves, or the operator.
    """
    return await users.list_tokens(store, principal, user_id, query)


@router.delete(API + "/tokens/{tokenId}")
async def revoke_token(store: Store, principal: AnyToken, token_id: str) -> Done:
    """Revoke a token.

    For its owner, or the operator. Its sockets close within five seconds.
    """
    if not principal.is_user and principal.owner_id != OPERATOR:
        raise Forbidden("an admin replaces a machine's, an agent's or a service account's token")
    await users.revoke_token(store, principal, token_id)
    return Done()
