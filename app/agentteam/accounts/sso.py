"""Single sign-on: from the provider's claims to a user, their workspace and a session."""

from typing import Any

import structlog

from agentteam.accounts import users
from agentteam.accounts.claims import claim_by_email
from agentteam.accounts.oidc import OpenIdClient
from agentteam.accounts.sessions import Sessions, lock_active_user
from agentteam.errors import Conflict
from agentteam.im import audit
from agentteam.im.authz.callers import Caller, Principal
from agentteam.im.commit.store import Store
from agentteam.im.identity import insert_signed_on_user
from agentteam.im.scopes import landing
from agentteam.im.sign_in import name_in, user_id_in
from agentteam.im.workspaces import enrol, new_member
from agentteam.names import domain_key
from agentteam.peer import Peer
from agentteam.settings import Settings
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire.administration import ChangeUser
from agentteam.wire.sign_in import FinishSso, SignedIn, StartedSso

log = structlog.get_logger()


def verified_email(claims: dict[str, Any]) -> str | None:
    email, is_verified = claims.get("email"), claims.get("email_verified")
    # Amazon Cognito sends a string.
    if not isinstance(email, str) or "@" not in email or is_verified not in (True, "true"):
        return None
    return email


def verified_domain(claims: dict[str, Any]) -> str | None:
    email = verified_email(claims)
    return email and domain_key(email.rpartition("@")[2])


class SingleSignOn:
    def __init__(self, store: Store, settings: Settings, sessions: Sessions) -> None:
        self._store, self._settings, self._sessions = store, settings, sessions
        self._client = OpenIdClient(settings)

    def _require_on(self) -> None:
        if self._settings.oidc_issuer is None:
            raise Conflict("the operator has not set up single sign-on", "sso_off")

    async def start(self) -> StartedSso:
        self._require_on()
        return await self._client.start()

    async def finish(self, request: FinishSso, peer: Peer) -> SignedIn:
        self._require_on()
        return await self.sign_in(await self._client.finish(request), peer)

    async def sign_in(self, claims: dict[str, Any], peer: Peer) -> SignedIn:
        """The user's id comes from the provider's, as a JWT's does. An e-mail address never ties
        them to an account that exists: nobody has verified that account's login."""
        store = self._store
        user_id = user_id_in(claims, self._settings.oidc_identity_claim)
        name, session = name_in(claims), self._sessions.new(user_id, peer)
        principal = Principal(user_id, session.answer.token_id, kind="session")

        async def start(q: AsyncQuerier) -> rows.User:
            if await q.user_get(id=user_id) is None:
                await insert_signed_on_user(q, user_id, name)
                await audit.record(q, principal, "user.created", user_id, user_id=user_id)
            user = await lock_active_user(q, user_id)
            await self._sessions.save(q, session, "sso")
            return user

        if (await store.db.transact(start, idempotent=True)).name != name:
            await users.change_user(store, principal, user_id, ChangeUser(name=name))
        if email := verified_email(claims):  # First, or their domain would make a second member.
            await claim_by_email(store, principal, email)
        own_domain = verified_domain(claims)
        for pair in self._settings.oidc_domains:
            domain, _, workspace_id = pair.partition("=")
            if domain == own_domain:
                await self._join_once(principal, name, workspace_id, domain)
        return session.answer

    async def _join_once(
        self, principal: Principal, name: str, workspace_id: str, domain: str
    ) -> None:
        """Someone who is removed, or leaves, is not brought back by their next sign-in."""
        user_id = principal.owner_id
        member = new_member(workspace_id, name, "member", user_id=user_id)
        if not await self._store.q.workspace_list(ids=[workspace_id]):
            log.warning("sso_workspace_unknown", workspace_id=workspace_id)
            return

        async def join(q: AsyncQuerier) -> None:
            await lock_active_user(q, user_id)
            is_first = await q.domain_join_insert(user_id=user_id, workspace_id=workspace_id)
            known = await q.member_get_by_user(user_id=user_id, workspace_id=workspace_id)
            if is_first and not known:
                await enrol(q, member)
                joiner = Caller.of(member, principal)
                await audit.record(
                    q,
                    joiner,
                    "member.added",
                    member.id,
                    user_id=user_id,
                    role=member.role,
                    domain=domain,
                )

        await self._store.db.transact(join, idempotent=True)
        await landing.land(self._store, member)
