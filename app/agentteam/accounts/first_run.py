"""The link that makes a new server's first account and workspace."""

from agentteam.accounts import links, users
from agentteam.accounts.passwords import Passwords
from agentteam.clock import DAY_MS
from agentteam.errors import NotFound
from agentteam.im import workspaces
from agentteam.im.authz.callers import OPERATOR, Caller, Principal
from agentteam.im.commit.store import Store
from agentteam.im.scopes import defaults, manage
from agentteam.peer import Peer
from agentteam.storage import AsyncQuerier, Querier
from agentteam.wire.administration import ChangeUser
from agentteam.wire.invitations import Joined
from agentteam.wire.requests import CreateScope, CreateWorkspace
from agentteam.wire.sign_in import SetUp

NOBODY = ""
"""In place of the link's user."""


def issue_code(q: Querier) -> str | None:
    """None once there are users. Servers that start together each print a link of their own, and
    the first to be used ends the rest."""
    if q.user_first() is not None:
        return None
    code, link = links.new_link(NOBODY, None, DAY_MS)
    earlier = q.sign_in_link_list(user_id=NOBODY, limit=links.MAX_LINKS)
    q.sign_in_link_delete(ids=links.surplus(earlier))
    q.sign_in_link_insert(link)
    return code


async def set_up(store: Store, passwords: Passwords, request: SetUp, peer: Peer) -> Joined:
    """Should this be cut off after the account is stored, its owner can sign in and go on."""
    spent = NotFound("set-up link: it has been used, or has expired")
    link = await links.find(store.q, request.code)
    if link is None or link.user_id != NOBODY:
        raise spent
    account = await passwords.new_account(request.name, request.login, request.password, peer)
    principal, session = account.principal, account.session.answer

    async def create(q: AsyncQuerier) -> None:
        if await q.user_get(id=session.user_id):  # By a commit whose answer was lost.
            return
        if link.id not in await links.delete_all(q, NOBODY):
            raise spent
        await passwords.save_account(q, account, "set_up")

    await store.db.transact(create, idempotent=True)
    # Whoever has the link has it from the operator.
    grant = ChangeUser(may_create_workspaces=True)
    await users.change_user(store, Principal(OPERATOR, None), session.user_id, grant)
    wanted = CreateWorkspace(request.workspace_name)
    owner = Caller.of((await workspaces.create_workspace(store, principal, wanted))[0], principal)
    general, _ = await manage.create_scope(
        store, owner, CreateScope("channel", "general", visibility="public")
    )
    await defaults.set_defaults(store, owner, [general.scope.id])
    return Joined(session.user_id, owner.workspace_id, owner.id, session.token, session.device_key)
