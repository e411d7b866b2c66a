"""Creating and changing scopes."""

from collections.abc import Collection

from msgspec import UNSET

from agentteam.batching import fetch_chunked
from agentteam.errors import BadRequest, NotFound
from agentteam.ids import derived_id
from agentteam.im import authz, retries
from agentteam.im.authz.scope_access import ScopeAccess
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.store import Store, mutate
from agentteam.im.scopes.channel_names import claim_name, list_workspace, name_id_of, public_name_id
from agentteam.im.scopes.roster import change_roster
from agentteam.storage import AsyncQuerier, LockBusy, rows
from agentteam.wire.models import Notification
from agentteam.wire.requests import MAX_LIST, ChangeScope, CreateScope

MAX_DM_PEOPLE = 32


def dm_id_of(people: Collection[str]) -> str:
    return derived_id("scp", *sorted(people))


async def insert_scope(
    store: Store,
    mutation: Mutation,
    scope_id: str,
    creator: authz.Member,
    created_at: int,
    *,
    name: str | None,
    topic: str | None,
    is_public: bool,
    dm_people: Collection[str],
) -> None:
    """Makes a channel or a DM with no members, and locks it."""
    if is_public:
        await claim_name(store, mutation.q, name_id_of(creator.workspace_id, name or ""), scope_id)
    inserted = await mutation.q.scope_insert(
        id=scope_id,
        workspace_id=creator.workspace_id,
        type="dm" if dm_people else "channel",
        visibility="public" if is_public else "private",
        name=name,
        topic=topic,
        dm_member_ids=" ".join(sorted(dm_people)) or None,
        parent_scope_id=None,
        parent_message_id=None,
        created_by=creator.id,
        created_at=created_at,
    )
    if not inserted:  # Start again: to this transaction on TiDB, the row stays absent.
        raise LockBusy
    await mutation.lock([scope_id])


async def create_scope(
    store: Store, member: authz.Member, request: CreateScope
) -> tuple[ScopeAccess, bool]:
    """Locks the scope, a public name, then the memberships. Its members get `scope.upserted` and
    `conversation.upserted`. Also says whether it is new: a DM of the same people may exist,
    and a channel's request may be a repeat."""
    people = sorted({member.id, *request.member_ids})
    is_dm = request.type == "dm"
    if not is_dm:
        authz.require_may_create_channels(member)
    elif len(people) > MAX_DM_PEOPLE:
        raise BadRequest(f"a DM holds at most {MAX_DM_PEOPLE} people; make a private channel")
    scope_id = dm_id_of(people) if is_dm else retries.creation_id("scp", member.id, request)
    is_public = request.visibility == "public"
    if is_public:
        await list_workspace(store, member.workspace_id)

    async def create(mutation: Mutation) -> bool:
        if not is_dm and await retries.is_repeat(mutation.q, scope_id, request):
            return False
        await _require_members(mutation.q, member.workspace_id, people)
        await mutation.lock([scope_id])
        if is_new := scope_id not in mutation.locked:
            await insert_scope(
                store,
                mutation,
                scope_id,
                member,
                mutation.now,
                name=request.name,
                topic=request.topic,
                is_public=is_public,
                dm_people=people if is_dm else (),
            )
        # Opening a DM again brings back whoever had left it.
        await change_roster(mutation, mutation.locked[scope_id], member.id, add=people)
        return is_new or not is_dm

    is_new = await mutate(store, create, scope_id)
    await drop_those_removed_meanwhile(store, member.workspace_id, scope_id, people)
    return await store.visible(member, scope_id), is_new


async def change_scope(
    store: Store, member: authz.Member, scope_id: str, request: ChangeScope
) -> ScopeAccess:
    """Locks the scope, a new public name, then memberships. Members get `scope.upserted`, or
    `scope.removed` if they lose it. A person's notification setting reaches only them."""
    details = {
        field: value
        for field in ("name", "topic", "visibility", "archived")
        if (value := getattr(request, field)) is not UNSET
    }
    others = {*request.add_member_ids, *request.remove_member_ids} - {member.id}
    if details.keys() & {"name", "visibility"}:
        await list_workspace(store, member.workspace_id)

    async def change(mutation: Mutation) -> ScopeAccess:
        access = await mutation.lock_visible(member, scope_id)
        scope = access.scope
        if details or others:
            if scope.type != "channel":
                raise BadRequest(
                    f"a {scope.type} has no details, and each member speaks for itself"
                )
            creator = (scope.created_by, scope.id)
            authz.require_manager(member, access, (await mutation.accesses([creator]))[creator])
        if request.add_member_ids:
            await _require_members(mutation.q, member.workspace_id, request.add_member_ids)
            if request.archived is not False:
                authz.require_unarchived(access)
            if access.parent:
                authz.require_joined(member, access.parent)
        held_name_id = public_name_id(scope)
        change_details(mutation, scope, member.id, details)
        if (name_id := public_name_id(scope)) and name_id != held_name_id:
            await claim_name(store, mutation.q, name_id, scope.id)
        await change_roster(
            mutation, scope, member.id, add=request.add_member_ids, remove=request.remove_member_ids
        )
        access = await mutation.lock_membership(member.id, scope_id)
        if request.notification is not UNSET:
            await _set_notification(mutation, member, access, request.notification)
        return access

    access = await mutate(store, change, scope_id)
    await drop_those_removed_meanwhile(store, member.workspace_id, scope_id, request.add_member_ids)
    return access


async def add_to_dm(
    store: Store, member: authz.Member, scope_id: str, member_ids: Collection[str]
) -> None:
    """Bring back some of a DM's own people. Locks the DM; see `change_roster` for the rest."""

    async def add(mutation: Mutation) -> None:
        await change_roster(mutation, await mutation.lock_one(scope_id), member.id, add=member_ids)

    await mutate(store, add, scope_id)
    await drop_those_removed_meanwhile(store, member.workspace_id, scope_id, member_ids)


def change_details(
    mutation: Mutation, scope: rows.Scope, actor_id: str, details: dict[str, object]
) -> None:
    changed = {field for field, value in details.items() if getattr(scope, field) != value}
    if not changed:
        return
    for field in changed:
        setattr(scope, field, details[field])
    mutation.revise_scope(scope, actor_id, access_changed="archived" in changed)
    if "archived" in changed and not scope.archived:
        scope.restored_seq = scope.latest_seq
        scope.restored_activity_seq = scope.latest_activity_seq


async def _set_notification(
    mutation: Mutation, member: authz.Member, access: ScopeAccess, mode: Notification
) -> None:
    membership = authz.require_joined(member, access).membership
    assert membership is not None
    if (membership.notification or "active") != mode:
        membership.notification = mode
        await mutation.q.notification_save(
            member_id=member.id, scope_id=membership.scope_id, mode=mode
        )
        mutation.save_membership(access, "settings")
        if member.machine_id:  # Sends go by an agent's remembered setting until the roster moves.
            mutation.revise_scope(access.scope, member.id, access_changed=True)


async def _require_members(q: AsyncQuerier, workspace_id: str, member_ids: Collection[str]) -> None:
    found = await fetch_chunked(
        lambda ids: q.member_list(ids=ids, workspace_id=workspace_id), set(member_ids), MAX_LIST
    )
    if unknown := set(member_ids) - {row.id for row in found if row.state == "active"}:
        raise NotFound(f"member: {min(unknown)}")


async def drop_those_removed_meanwhile(
    store: Store, workspace_id: str, scope_id: str, member_ids: Collection[str]
) -> None:
    """A removal from the workspace cannot see a join that has not committed, and no lock is
    shared between the two. So each looks for the other after its own commit."""
    for member_id in await store.q.member_list_gone(ids=member_ids, workspace_ids=[workspace_id]):
        await leave_scopes(store, member_id, [scope_id])


async def leave_scopes(store: Store, member_id: str, scope_ids: Collection[str]) -> None:
    """For a member who has left the workspace. Locks the scopes; see `change_roster`."""

    async def leave(mutation: Mutation) -> None:
        await mutation.lock(scope_ids)
        await mutation.lock_memberships([(member_id, scope_id) for scope_id in scope_ids])
        for scope in mutation.locked.values():
            await change_roster(mutation, scope, member_id, remove=[member_id])

    if len(scope_ids) == 1:
        await mutate(store, leave, *scope_ids)
        return
    try:
        await mutate(store, leave, retry_busy=False)
    except LockBusy:
        for scope_id in scope_ids:
            await leave_scopes(store, member_id, [scope_id])
