"""Imported people: members without a user, until someone claims them.

A claim gives a member to a user who has signed in by their own means. It never gives anyone an
account, so neither an admin nor an export has a say over one.
"""

from functools import partial
from typing import Literal

from agentteam.accounts.sessions import lock_active_user
from agentteam.errors import NotFound
from agentteam.ids import derived_id
from agentteam.im import audit, authz
from agentteam.im.authz.callers import Caller, Principal
from agentteam.im.commit.store import Store
from agentteam.im.paging import key_after, split_page
from agentteam.names import email_key
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire.invitations import ImportedPerson, ImportedPersonPage
from agentteam.wire.requests import PageQuery

CLAIMS_PER_SIGN_IN = 20
ALREADY_MEMBER = (
    "you are in this workspace already, and two members cannot be merged: "
    "leave it, and then accept this invitation"
)


def _email_id(email: str | None) -> str | None:
    key = email_key(email or "")
    return key and derived_id("eml", key)


def waiting_person(member: authz.Member, email: str | None) -> rows.ImportedPeople:
    return rows.ImportedPeople(member.id, member.workspace_id, email, _email_id(email))


def is_waiting(member: authz.Member) -> bool:
    return authz.is_person(member) and member.state == "active" and member.user_id is None


async def find_waiting(q: AsyncQuerier, workspace_id: str, member_id: str) -> authz.Member:
    member = await q.member_get(id=member_id, workspace_id=workspace_id)
    if member is None or not is_waiting(member):
        raise NotFound("imported person who has yet to be claimed")
    return member


async def list_waiting(store: Store, actor: authz.Member, query: PageQuery) -> ImportedPersonPage:
    authz.require_may_hand_over_people(actor)
    q, workspace_id = store.q, actor.workspace_id
    found = await q.imported_person_list(
        workspace_id=workspace_id, after_member_id=key_after(query.cursor), limit=query.limit + 1
    )
    page, cursor = split_page(found, query.limit, lambda row: row.member_id)
    emails = {row.member_id: row.email for row in page}
    members = sorted(await q.member_list(ids=emails, workspace_id=workspace_id))
    return ImportedPersonPage(
        [ImportedPerson(m.id, m.name, emails[m.id], m.role) for m in members], cursor
    )


async def tie(q: AsyncQuerier, member: authz.Member, user: rows.User) -> None:
    """The user is locked, and is no member of this workspace."""
    member.user_id, member.name = user.id, user.name
    await q.imported_member_claim(
        user_id=user.id, name=user.name, id=member.id, workspace_id=member.workspace_id
    )


async def claim(
    q: AsyncQuerier,
    member: authz.Member,
    user: rows.User,
    principal: Principal,
    by: Literal["invitation", "sso"],
) -> bool:
    """Like `tie`. False if another claim or a removal came first."""
    if not await q.imported_person_delete(member_id=member.id, workspace_id=member.workspace_id):
        return False
    await tie(q, member, user)
    claimer = Caller.of(member, principal)
    await audit.record(
        q, claimer, "member.claimed", member.id, user_id=user.id, role=member.role, by=by
    )
    return True


async def claim_by_email(store: Store, principal: Principal, verified: str) -> None:
    """In each workspace that the user is not in, and has not been removed from."""

    async def claim_one(person: rows.ImportedPeople, q: AsyncQuerier) -> None:
        user, workspace_id = await lock_active_user(q, principal.owner_id), person.workspace_id
        member = await q.member_get(id=person.member_id, workspace_id=workspace_id)
        if (
            member is not None
            and not await q.member_get_by_user(user_id=user.id, workspace_id=workspace_id)
            and await q.domain_join_insert(user_id=user.id, workspace_id=workspace_id)
        ):
            await claim(q, member, user, principal, "sso")

    if (email_id := _email_id(verified)) is None:
        return
    q = store.q
    found = await q.imported_person_list_by_email(email_id=email_id, limit=CLAIMS_PER_SIGN_IN)
    finished = await q.import_list_finished(workspace_ids={row.workspace_id for row in found})
    open_ids = {workspace.id for workspace in await q.workspace_list(ids=finished)}
    for person in found:
        if person.workspace_id in open_ids:
            await store.db.transact(partial(claim_one, person), idempotent=True)
