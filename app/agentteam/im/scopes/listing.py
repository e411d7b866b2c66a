"""Pages of scopes, and of a scope's members."""

from agentteam.im import authz, views
from agentteam.im.authz.scope_access import ScopeAccess
from agentteam.im.commit.mutation import member_state
from agentteam.im.commit.store import Store
from agentteam.im.paging import key_after, split_page
from agentteam.wire.requests import PageQuery, ScopesQuery
from agentteam.wire.responses import MemberPage, ScopePage

SCAN_PAGES = 4
"""How many pages of keys one request reads while a filter leaves its page short."""


async def list_scopes(store: Store, member: authz.Member, query: ScopesQuery) -> ScopePage:
    listed: list[ScopeAccess] = []
    cursor: str | None = key_after(query.cursor)
    for _ in range(SCAN_PAGES):
        found = await _candidates(store, member, query, cursor or "")
        scope_ids, cursor = split_page(found, query.limit, str)
        accesses = await store.accesses_of(member.id, scope_ids)
        visible = [s for key in scope_ids if (s := accesses.get(key)) and authz.can_see(member, s)]
        listed += [access for access in visible if access.archived == (query.filter == "archived")]
        if cursor is None or len(listed) >= query.limit:
            break
    if len(listed) > query.limit:
        cursor = listed[query.limit - 1].scope.id
    is_person = authz.is_person(member)
    scopes = [views.scope_view(access, is_person=is_person) for access in listed[: query.limit]]
    return ScopePage(scopes, cursor)


async def _candidates(
    store: Store, member: authz.Member, query: ScopesQuery, after: str
) -> list[str]:
    found: list[str] = []
    if query.filter != "public":
        found += await store.q.membership_list_scopes(
            member_id=member.id, state="joined", after_scope_id=after, limit=query.limit + 1
        )
    if query.filter != "joined" and authz.may_browse(member):
        found += await store.q.scope_list_public(
            workspace_id=member.workspace_id, after_id=after, limit=query.limit + 1
        )
    return sorted(set(found))


async def list_scope_members(
    store: Store, member: authz.Member, scope_id: str, query: PageQuery
) -> MemberPage:
    scope = (await store.visible(member, scope_id)).scope
    found = await store.q.membership_list_members(
        scope_id=scope_id,
        state=member_state(scope),
        after_member_id=key_after(query.cursor),
        limit=query.limit + 1,
    )
    member_ids, cursor = split_page(found, query.limit, str)
    if scope.type == "thread":
        accesses = await store.accesses([(member_id, scope_id) for member_id in member_ids])
        member_ids = [key[0] for key, access in accesses.items() if access.joined]
    members = await store.q.member_list(ids=member_ids, workspace_id=member.workspace_id)
    members.sort(key=lambda row: row.id)
    return MemberPage(await views.member_views(store.q, members), cursor)
