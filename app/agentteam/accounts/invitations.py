"""Links that bring people into a workspace.

A code names its workspace and its invitation, and ends with a secret. An invitation works only
while its author could still add someone in that role, so it leaves with them.
"""

import hmac
import re
import secrets
from collections.abc import Sequence

from msgspec.structs import asdict

from agentteam.accounts import claims
from agentteam.accounts.passwords import Passwords
from agentteam.accounts.sessions import lock_active_user
from agentteam.clock import moment, now_ms
from agentteam.errors import BadRequest, Conflict, Forbidden, NotFound, Unauthenticated
from agentteam.ids import new_id, secret_digest
from agentteam.im import audit, authz, retries
from agentteam.im.authz.callers import Caller, Principal, require_may_grant
from agentteam.im.commit.store import Store
from agentteam.im.paging import position_after, split_page
from agentteam.im.scopes import landing
from agentteam.im.scopes.defaults import require_channels
from agentteam.im.workspaces import enrol, find_workspace, new_member
from agentteam.peer import Peer
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire import invitations as wire
from agentteam.wire.requests import PageQuery
from agentteam.wire.sign_in import clean_code

_CODE = re.compile(r"ati_([0-9a-f]{20})([0-9a-f]{20})[0-9a-f]{32}")
EXPIRED_BATCH = 3
"""Deleted for each new one, so they never pile up."""


def _code(row: rows.Invitation, key: str) -> str:
    secret = hmac.digest(row.salt, key.encode(), "sha256")[:16]
    return f"ati_{row.workspace_id[4:]}{row.id[4:]}{secret.hex()}"


def _view(row: rows.Invitation) -> wire.Invitation:
    return wire.Invitation(
        row.id,
        row.role,
        row.scope_ids.split(),
        row.max_uses,
        row.uses,
        row.created_by,
        moment(row.created_at),
        moment(row.expires_at),
        row.member_id,
    )


async def _delete(q: AsyncQuerier, workspace_id: str, invitation_id: str) -> None:
    await q.invitation_delete(id=invitation_id, workspace_id=workspace_id)
    await q.creation_delete(id=invitation_id, workspace_id=workspace_id)


async def create(
    store: Store, actor: authz.Member, request: wire.CreateInvitation, peer: Peer
) -> tuple[wire.CreatedInvitation, bool]:
    """Also says whether it is new. A retry gets the same code."""
    authz.require_may_assign(actor, request.role)
    require_may_grant(actor, "an invitation")
    await require_channels(store, actor, request.scope_ids)
    workspace_id, now = actor.workspace_id, now_ms()
    role, max_uses = request.role, request.max_uses
    if request.member_id:
        authz.require_may_hand_over_people(actor)
        role, max_uses = (
            (await claims.find_waiting(store.q, workspace_id, request.member_id)).role,
            1,
        )
    key = request.client_request_id or secrets.token_hex(16)
    new = rows.Invitation(
        id=retries.creation_id("inv", actor.id, request),
        workspace_id=workspace_id,
        digest=b"",
        salt=secrets.token_bytes(16),
        role=role,
        scope_ids=" ".join(request.scope_ids),
        max_uses=max_uses,
        uses=0,
        created_by=actor.id,
        created_at=now,
        expires_at=now + request.expires_in_seconds * 1000,
        member_id=request.member_id,
    )
    new.digest = secret_digest(_code(new, key))

    async def insert(q: AsyncQuerier) -> rows.Invitation:
        if await retries.is_repeat(q, new.id, request):
            first = await q.invitation_get(id=new.id, workspace_id=workspace_id)
            if first is None or first.expires_at <= now:
                raise Conflict(
                    "the invitation that this request made has ended", "invitation_ended"
                )
            return first
        for expired_id in await q.invitation_list_expired(
            workspace_id=workspace_id, before=now, limit=EXPIRED_BATCH
        ):
            await _delete(q, workspace_id, expired_id)
        await q.invitation_insert(new)
        await audit.record(
            q,
            actor,
            "invitation.created",
            new.id,
            role=new.role,
            max_uses=new.max_uses,
            member_id=new.member_id,
        )
        return new

    row = await store.db.transact(insert, idempotent=request.client_request_id is not None)
    code = _code(row, key)
    url = f"{peer.base_url}/#invite={code}"
    return wire.CreatedInvitation(**asdict(_view(row)), code=code, url=url), row.salt == new.salt


async def list_open(store: Store, member: authz.Member, query: PageQuery) -> wire.InvitationPage:
    authz.require_admin(member, "list invitations")
    after = (now_ms(), "~")
    if query.cursor:
        after = max(after, position_after(query.cursor, "inv"))
    found = await store.q.invitation_list(
        workspace_id=member.workspace_id,
        after_expires_at=after[0],
        after_id=after[1],
        limit=query.limit + 1,
    )
    page, cursor = split_page(found, query.limit, lambda row: f"{row.expires_at}.{row.id}")
    working = await _working(store.q, member.workspace_id, page)
    return wire.InvitationPage([_view(row) for row, _ in working], cursor)


async def revoke(store: Store, actor: authz.Member, invitation_id: str) -> None:
    authz.require_admin(actor, "revoke invitations")

    async def delete(q: AsyncQuerier) -> None:
        if not await q.invitation_lock(id=invitation_id, workspace_id=actor.workspace_id):
            raise NotFound("invitation")
        await q.invitation_delete(id=invitation_id, workspace_id=actor.workspace_id)
        await audit.record(q, actor, "invitation.revoked", invitation_id)

    await store.db.transact(delete)


async def _find(
    q: AsyncQuerier, pasted: str, *, lock: bool = False
) -> tuple[rows.Invitation, authz.Member]:
    """With its author. Every reason for which a code does not work looks the same."""
    if parts := _CODE.fullmatch(code := clean_code(pasted)):
        read = q.invitation_lock if lock else q.invitation_get
        row = await read(id=f"inv_{parts[2]}", workspace_id=f"wsp_{parts[1]}")
        if (
            row
            and hmac.compare_digest(row.digest, secret_digest(code))
            and row.expires_at > now_ms()
        ):
            for working in await _working(q, row.workspace_id, [row]):
                return working
    raise NotFound("invitation: it may have expired, or been used up or revoked")


async def _working(
    q: AsyncQuerier, workspace_id: str, found: Sequence[rows.Invitation]
) -> list[tuple[rows.Invitation, authz.Member]]:
    """Those whose authors could still add someone in that role, each with its author. One for an
    imported person also ends once that person is claimed or removed."""
    member_ids = {key for row in found for key in (row.created_by, row.member_id) if key}
    members = await q.member_list(ids=member_ids, workspace_id=workspace_id)
    waiting = {member.id for member in members if claims.is_waiting(member)}
    users = await q.user_list(ids={member.user_id for member in members if member.user_id})
    inactive = {user.id for user in users if not user.active}
    authors = {m.id: m for m in members if m.state == "active" and m.user_id not in inactive}
    return [
        (row, author)
        for row in found
        if (author := authors.get(row.created_by)) and authz.may_assign(author, row.role)
        if not row.member_id or (row.member_id in waiting and authz.may_hand_over_people(author))
    ]


async def preview(store: Store, code: str) -> wire.InvitationPreview:
    row, author = await _find(store.q, code)
    workspace = await find_workspace(store.q, row.workspace_id)
    shown = wire.InvitationPreview(workspace.name, author.name, row.role, moment(row.expires_at))
    if row.member_id:
        member = await claims.find_waiting(store.q, row.workspace_id, row.member_id)
        shown.member_name, shown.role = member.name, member.role
    return shown


async def accept(
    store: Store,
    passwords: Passwords,
    principal: Principal | None,
    request: wire.AcceptInvitation,
    peer: Peer,
) -> tuple[wire.Joined, bool]:
    """Locks the invitation, the user, then see `enrol`. The account, its session and the member are
    stored together or not at all. Also says whether the member is new: someone who is one already
    keeps their role, and spends no use."""
    if principal is not None and not principal.is_user:
        raise Forbidden("this call needs a user's token, or none")
    if principal is not None and request.login is not None:
        raise BadRequest("with a token, send only `code`; without one, this makes an account")
    # Before a stranger makes the server hash anything.
    found, author = await _find(store.q, request.code)
    workspace_id, seen = (
        found.workspace_id,
        await store.accesses_of(author.id, found.scope_ids.split()),
    )
    invited_to = [scope_id for scope_id, access in seen.items() if authz.can_see(author, access)]
    account = None
    if request.name and request.login and request.password:
        account = await passwords.new_account(request.name, request.login, request.password, peer)
        principal = account.principal
    if principal is None:
        raise Unauthenticated("send a user's token, or `name`, `login` and `password`")
    user_id, member_id = principal.owner_id, found.member_id or new_id("mem")

    async def join(q: AsyncQuerier) -> authz.Member:
        stored = await q.member_get(id=member_id, workspace_id=workspace_id)
        if stored and stored.user_id == user_id:
            return stored  # By a commit whose answer was lost.
        row, _ = await _find(q, request.code, lock=True)
        if account:
            await passwords.save_account(q, account, "invitation")
        user = await lock_active_user(q, user_id)
        if known := await q.member_get_by_user(user_id=user_id, workspace_id=workspace_id):
            if row.member_id:
                raise Conflict(claims.ALREADY_MEMBER, "already_member")
            return known
        member = stored or new_member(workspace_id, user.name, row.role, user_id=user_id)
        member.id = member_id
        if stored and not await claims.claim(q, member, user, principal, "invitation"):
            raise NotFound("invitation: its person has been claimed or removed")
        if row.uses + 1 == row.max_uses:
            await _delete(q, workspace_id, row.id)
        else:
            await q.invitation_count_use(id=row.id, workspace_id=workspace_id)
        joiner = Caller.of(member, principal)
        await audit.record(
            q,
            joiner,
            "invitation.accepted",
            row.id,
            user_id=user_id,
            role=member.role,
            invited_by=author.id,
        )
        if not stored:
            await enrol(q, member, invited_to)
        return member

    member = await store.db.transact(join, idempotent=True)
    await landing.land(store, member)
    joined = wire.Joined(user_id, workspace_id, member.id)
    if account:
        joined.token, joined.device_key = (
            account.session.answer.token,
            account.session.answer.device_key,
        )
    return joined, member.id == member_id
