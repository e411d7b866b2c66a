"""The operator's calls: seeing how much would go, and starting."""

from collections import Counter
from contextlib import aclosing
from time import monotonic

from agentteam.accounts import users
from agentteam.batching import chunks, keyset_pages
from agentteam.erasure import jobs
from agentteam.erasure.user import reach
from agentteam.erasure.user.content import count_messages
from agentteam.erasure.user.members import PAGE, audit_page, is_user, removals_in
from agentteam.errors import Conflict, NotFound
from agentteam.im import audit, authz, workspaces
from agentteam.im.authz.callers import Principal
from agentteam.im.commit.store import Store
from agentteam.im.messages.authored import START, scan_authored
from agentteam.im.messages.history import MessageKey
from agentteam.storage import AsyncQuerier
from agentteam.wire.erasure import Erasure, UserErasurePreview

PREVIEW_SECONDS = 3.0


async def _find_member_without_user(q: AsyncQuerier, member_id: str) -> authz.Member:
    return _require_no_user(await q.token_owner_member(id=member_id))


def _require_no_user(member: authz.Member | None) -> authz.Member:
    if member is None or not authz.is_person(member):
        raise NotFound("user")
    if member.user_id:
        raise Conflict(f"this member has an account: erase {member.user_id}", "member_has_user")
    return member


async def _require_no_import(q: AsyncQuerier, workspace_id: str) -> None:
    """One that went on would write more of the person's messages."""
    was_imported = await q.import_lock(workspace_id=workspace_id) is not None
    if was_imported and not await q.import_list_finished(workspace_ids=[workspace_id]):
        raise Conflict("finish the workspace's import first, or erase all of it", "import_running")


async def start(store: Store, operator: Principal, subject_id: str) -> Erasure:
    """Access ends here, as by a deactivation. Asking again gives the same job."""

    async def record(q: AsyncQuerier, workspace_id: str = "") -> None:
        if await jobs.start(
            q, "user", subject_id, requested_by=operator.owner_id, workspace_id=workspace_id
        ):
            user_id = None if workspace_id else subject_id
            await audit.record(
                q, operator, "user.erased", subject_id, workspace_id=workspace_id, user_id=user_id
            )

    async def start_user(q: AsyncQuerier) -> None:
        user = await users.lock_user(q, subject_id)
        user.active = False
        await q.user_save(user)
        await record(q)

    async def start_member(q: AsyncQuerier) -> None:
        await _require_no_import(q, member.workspace_id)
        _require_no_user(await workspaces.expel(q, operator, member.workspace_id, member.id))
        await record(q, member.workspace_id)

    if (known := await store.q.erasure_get(id=subject_id)) and known.kind == "user":
        return jobs.view(known)
    if is_user(subject_id):
        await store.db.transact(start_user, idempotent=True)
        await users.end_access(store, operator, subject_id)
    else:
        member = await _find_member_without_user(store.q, subject_id)
        await store.db.transact(start_member, idempotent=True)
    return await jobs.describe(store.q, subject_id)


async def preview(store: Store, subject_id: str) -> UserErasurePreview:
    tally = _Tally(store)
    if is_user(subject_id):
        name = (await workspaces.find_user(store.q, subject_id)).name
        await tally.add_user(subject_id)
    else:
        member = await _find_member_without_user(store.q, subject_id)
        name, tally.member_ids = member.name, [member.id]
    for member_id in tally.member_ids:
        await tally.add_messages(member_id)
    for member_id in tally.member_ids:
        await tally.add_reactions(member_id)
    counts = {kind: tally.counts[kind] for kind in ("messages", "files", "reactions")}
    counts["memberships"] = len(tally.member_ids)
    return UserErasurePreview(subject_id, name, counts, tally.is_partial, tally.ownerless)


class _Tally:
    def __init__(self, store: Store) -> None:
        self.counts: Counter[str] = Counter()
        self.member_ids: list[str] = []
        self.ownerless: list[str] = []
        self.is_partial = False
        self._store, self._ends_at = store, monotonic() + PREVIEW_SECONDS

    def _may_read(self) -> bool:
        self.is_partial = monotonic() > self._ends_at
        return not self.is_partial

    async def add_user(self, user_id: str) -> None:
        q = self._store.q

        async def page_after(last: authz.Member | None) -> list[authz.Member]:
            after = last.workspace_id if last else ""
            return await q.member_list_by_user(
                user_id=user_id, after_workspace_id=after, limit=users.RENAME_BATCH
            )

        async for members in keyset_pages(page_after, users.RENAME_BATCH):
            self.member_ids += [member.id for member in members]
            owned = await q.workspace_list(
                ids=[m.workspace_id for m in members if m.role == "owner"]
            )
            self.ownerless += sorted(row.id for row in owned if row.owner_count == 1)
        place: str | None = ""
        while place is not None and self._may_read():
            page, place = await audit_page(q, user_id, place)
            self.member_ids += [entry.subject_id for entry in removals_in(page)]

    async def add_messages(self, member_id: str) -> None:
        q = self._store.q
        after: MessageKey | None = START
        while after is not None and self._may_read():
            found, after = await scan_authored(q, member_id, after)
            for places in chunks(
                [(m.scope_id, m.seq) for m in found if not m.is_deleted], 10 * PAGE
            ):
                self.counts.update(count_messages(await q.message_list_traces(places=places)))

    async def add_reactions(self, member_id: str) -> None:
        """Not those to their own messages, which go with these."""
        if self.is_partial:
            return
        async with aclosing(reach.walk(self._store, member_id, reach.read_reactions)) as walk:
            async for found, _ in walk:
                self.counts["reactions"] += sum(bool(row.notify_member_id) for row in found)
                if not self._may_read():
                    return
