"""Users: creating, listing, renaming and deactivating them."""

from contextlib import suppress

from msgspec import UNSET

from agentteam.accounts import links
from agentteam.clock import moment, now_ms
from agentteam.cluster.messages import AccessRevoked
from agentteam.errors import Conflict, Forbidden, NotFound
from agentteam.ids import new_id
from agentteam.im import audit
from agentteam.im.authz import callers
from agentteam.im.authz.callers import OPERATOR, Principal
from agentteam.im.commit.store import Store
from agentteam.im.identity import new_token, store_token
from agentteam.im.paging import key_after, split_page
from agentteam.im.workspaces import find_user
from agentteam.settings import Settings
from agentteam.storage import AsyncQuerier, rows
from agentteam.wire.administration import ChangeUser, Creation, CreationPage, User, UserPage
from agentteam.wire.requests import PageQuery
from agentteam.wire.responses import CreatedUser

BATCH = 200
"""A user's tokens and memberships are changed this many to a transaction."""
RENAME_BATCH = 50
"""For a longer page, TiDB may read all the user's memberships."""


def user_view(settings: Settings, row: rows.User) -> User:
    may_create = settings.workspace_creators == "anyone" or row.may_create_workspaces
    return User(
        row.id, row.name, row.title, row.picture_id, row.active, may_create, moment(row.created_at)
    )


async def require_may_create_workspaces(
    store: Store, settings: Settings, caller: Principal
) -> None:
    """The operator, acting as a user, can give anyone a workspace."""
    if settings.workspace_creators == "anyone" or caller.kind == "borrowed":
        return
    if not (await find_user(store.q, caller.owner_id)).may_create_workspaces:
        raise Forbidden(
            "only users whom the operator has chosen may create workspaces", "workspaces_limited"
        )


async def find_managed_user(q: AsyncQuerier, principal: Principal, user_id: str) -> rows.User:
    """The caller's own account or, for the operator, anyone's."""
    callers.require_own_account(principal, user_id)
    return await find_user(q, user_id)


async def lock_user(q: AsyncQuerier, user_id: str) -> rows.User:
    user = await q.user_lock(id=user_id)
    if user is None:
        raise NotFound("user")
    return user


async def create_user(store: Store, name: str) -> CreatedUser:
    user_id, issued, actor = new_id("usr"), new_token(), Principal(OPERATOR, None)

    async def create(q: AsyncQuerier) -> None:
        await q.user_insert(id=user_id, name=name, created_at=now_ms())
        await store_token(q, issued, user_id)
        await audit.record(
            q, actor, "user.created", user_id, user_id=user_id, new_token_id=issued.token_id
        )

    await store.db.transact(create, idempotent=True)
    return CreatedUser(issued.token_id, issued.token, user_id)


async def list_users(store: Store, settings: Settings, query: PageQuery) -> UserPage:
    found = await store.q.user_list_all(after_id=key_after(query.cursor), limit=query.limit + 1)
    users, cursor = split_page(found, query.limit, lambda row: row.id)
    return UserPage([user_view(settings, row) for row in users], cursor)


async def list_creations(store: Store, user_id: str, query: PageQuery) -> CreationPage:
    found = await store.q.creation_list_by_creator(
        creator_user_id=user_id, after_id=key_after(query.cursor), limit=query.limit + 1
    )
    page, cursor = split_page(found, query.limit, lambda row: row.id)
    creations = [
        Creation(r.id, r.kind, r.name, r.workspace_id, r.creator_member_id, moment(r.created_at))
        for r in page
    ]
    return CreationPage(creations, cursor)


async def change_user(
    store: Store, actor: Principal, user_id: str, request: ChangeUser
) -> rows.User:
    """Nobody gets an event. A call that was cut off is finished by repeating it."""
    callers.require_own_account(actor, user_id)
    if request.active is not UNSET or request.may_create_workspaces is not UNSET:
        callers.require_operator(actor, "change `active` or `mayCreateWorkspaces`")
    wanted = {
        field: value
        for field in ("name", "title", "may_create_workspaces")
        if (value := getattr(request, field)) is not UNSET
    }

    async def change(q: AsyncQuerier) -> rows.User:
        user = await lock_user(q, user_id)
        changed = {field: value for field, value in wanted.items() if getattr(user, field) != value}
        for field, value in changed.items():
            setattr(user, field, value)
        if changed:
            await q.user_save(user)
            await audit.record(
                q,
                actor,
                "user.changed",
                user_id,
                user_id=user_id,
                profile=sorted(changed.keys() & {"name", "title"}) or None,
                may_create_workspaces=changed.get("may_create_workspaces"),
            )
        return user

    user = await store.db.transact(change, idempotent=True)
    if request.active is not UNSET:
        await set_active(store, actor, user_id, request.active)
        user.active = request.active
    if request.name is not UNSET:
        await _rename_members(store, user_id)
    return user


async def _rename_members(store: Store, user_id: str) -> None:
    """Under the user's lock, so that of two renames the later one wins in every workspace."""
    after: str | None = ""

    async def rename(q: AsyncQuerier) -> str | None:
        user = await lock_user(q, user_id)
        members = await q.member_list_by_user(
            user_id=user_id, after_workspace_id=after or "", limit=RENAME_BATCH
        )
        stale = [member.workspace_id for member in members if member.name != user.name]
        await q.member_rename(name=user.name, user_id=user_id, workspace_ids=stale)
        return members[-1].workspace_id if len(members) == RENAME_BATCH else None

    while after is not None:
        after = await store.db.transact(rename, idempotent=True)


async def set_active(store: Store, actor: Principal, user_id: str, active: bool) -> None:
    """Locks the user. The flag refuses their tokens from the first transaction on, and is lifted
    only by the one that finds the last of them, so no token outlives a deactivation."""

    async def step(q: AsyncQuerier) -> bool:
        user = await lock_user(q, user_id)
        if user.active and active:
            return True
        if active and await q.erasure_get(id=user_id):
            raise Conflict("the user is being erased", "user_erased")
        tokens = await q.token_list_by_owner(owner_id=user_id, after_id="", limit=BATCH)
        await q.token_delete_many(ids=[token.id for token in tokens])
        await links.delete_all(q, user_id)
        await _delete_push_subscriptions(q, user_id)
        is_last = len(tokens) < BATCH
        if user.active != active and (is_last or not active):
            user.active = active
            await q.user_save(user)
            action: audit.Action = "user.reactivated" if active else "user.deactivated"
            await audit.record(q, actor, action, user_id, user_id=user_id)
        return is_last

    is_done = False
    while not is_done:
        is_done = await store.db.transact(step, idempotent=True)
        if not active:
            store.hints.publish(AccessRevoked(user_id))


async def end_access(store: Store, actor: Principal, user_id: str) -> None:
    """For a user who is being erased. If their row has gone, so have their tokens."""
    with suppress(NotFound):
        await set_active(store, actor, user_id, False)


async def _delete_push_subscriptions(q: AsyncQuerier, user_id: str) -> None:
    """They end with their tokens anyway, but one made with a JWT would return with its user."""
    found = await q.push_list_of_users(user_ids=[user_id], limit=BATCH)
    subscriptions = await q.push_list(ids=[row.id for row in found])
    await q.push_delete(keys=sorted((row.id, row.renewed_at) for row in subscriptions))
