from agentteam.accounts import users
from agentteam.api.operations import API, Access, Operations
from agentteam.errors import Forbidden
from agentteam.im.identity import OPERATOR, Principal
from agentteam.im.workspaces import find_user
from agentteam.services import Services
from agentteam.wire.requests import Named, PageQuery
from agentteam.wire.responses import CreatedUser, Done, IssuedToken, Me, TokenPage

operations = Operations("Users")
TOKENS = API + "/users/{userId}/tokens"


@operations.add("POST", API + "/users", Access.OPERATOR, statuses=(201,))
async def create_user(im: Services, body: Named) -> CreatedUser:
    """Create a user and their first token."""
    return await users.create_user(im.store, body.name)


@operations.add("GET", API + "/me", Access.USER)
async def get_me(im: Services, principal: Principal) -> Me:
    """Who the token belongs to."""
    user = await find_user(im.store.q, principal.owner_id)
    return Me(user.id, user.name)


@operations.add("POST", TOKENS, Access.TOKEN, statuses=(201,))
async def create_token(im: Services, principal: Principal, user_id: str) -> IssuedToken:
    """Issue another token.

    For the user themselves, or the operator.
    """
    return await users.issue_token(im.store, principal, user_id)


@operations.add("GET", TOKENS, Access.TOKEN)
async def list_tokens(
    im: Services, principal: Principal, user_id: str, query: PageQuery
) -> TokenPage:
    """List a user's tokens.

    For the user themselves, or the operator.
    """
    return await users.list_tokens(im.store, principal, user_id, query)


@operations.add("DELETE", API + "/tokens/{tokenId}", Access.TOKEN)
async def revoke_token(im: Services, principal: Principal, token_id: str) -> Done:
    """Revoke a token.

    For its owner, or the operator. Its sockets close within five seconds.
    """
    if not principal.is_user and principal.owner_id != OPERATOR:
        raise Forbidden("an admin replaces a machine's, an agent's or a service account's token")
    await users.revoke_token(im.store, principal, token_id)
    return Done()
