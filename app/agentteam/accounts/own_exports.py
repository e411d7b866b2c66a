"""A person's export of what they wrote in a workspace, even where they can no longer read."""

from agentteam.clock import DAY_MS, moment, now_ms
from agentteam.errors import NotFound
from agentteam.ids import new_id
from agentteam.im import audit, authz
from agentteam.im.authz.scope_access import ScopeAccess
from agentteam.im.commit.store import Store
from agentteam.im.messages.attachments import locate
from agentteam.im.messages.authored import START, scan_authored
from agentteam.im.messages.history import MessageKey, load_prefix
from agentteam.im.paging import SealedCursors
from agentteam.im.views import message_view
from agentteam.storage import rows
from agentteam.wire.exports import Export, OwnMessage, OwnMessagePage
from agentteam.wire.requests import PageQuery

LIFETIME_MS = DAY_MS
NAME_BYTES = 600
"""The most that a channel's name adds to a message's JSON."""


class OwnExports:
    """An export is nothing but its audit entry, which every read checks."""

    def __init__(self, store: Store, secret: str) -> None:
        self._store = store
        # An open cursor would show how long a channel has grown since the caller left it.
        self._cursors = SealedCursors[MessageKey](f"exports {secret}", MessageKey)

    async def start(self, member: authz.Member) -> Export:
        authz.require_may_export(member)
        export = Export(new_id("exp"), moment(now_ms() + LIFETIME_MS))
        await self._store.db.transact(
            lambda q: audit.record(q, member, "export.created", export.export_id, of="own"),
            idempotent=True,
        )
        return export

    async def _require_open(self, member: authz.Member, export_id: str) -> None:
        entry = await self._store.q.export_get_audit_entry(
            id=audit.only_entry_id("export.created", member.workspace_id, export_id),
            workspace_id=member.workspace_id,
        )
        if not entry or entry.actor_id != member.id or entry.created_at + LIFETIME_MS < now_ms():
            raise NotFound("export")

    async def page(self, member: authz.Member, export_id: str, query: PageQuery) -> OwnMessagePage:
        await self._require_open(member, export_id)
        store = self._store
        after = self._cursors.open(member.id, query.cursor) if query.cursor else START
        found, end = await scan_authored(store.q, member.id, after)
        keys = [(row.scope_id, row.seq) for row in found if not row.is_deleted]
        loaded = await load_prefix(store.q, keys[: query.limit], extra=NAME_BYTES)
        if len(loaded) < len(keys):
            end = keys[len(loaded) - 1]
        accesses = await store.accesses_of(member.id, {row.scope_id for row in loaded})
        messages = [
            _own_view(member, access, row)
            for row in loaded
            if row.body is not None and (access := accesses.get(row.scope_id)) and not access.erased
        ]
        return OwnMessagePage(messages, end and self._cursors.seal(member.id, end))

    async def find_file(self, member: authz.Member, export_id: str, file_id: str) -> rows.File:
        await self._require_open(member, export_id)
        store = self._store
        for file in await store.q.file_list(keys=[(member.workspace_id, file_id)]):
            access, has_message = await locate(store, member.id, file)
            if has_message and authz.may_export_file(member, access, file):
                return file
        raise NotFound("file")


def _own_view(member: authz.Member, access: ScopeAccess, row: rows.ScopeMessage) -> OwnMessage:
    view, scope = message_view(row), access.scope
    name = (access.parent or access).scope.name if authz.can_see(member, access) else None
    return OwnMessage(
        message_id=row.id,
        scope_id=row.scope_id,
        seq=row.seq,
        parent_scope_id=scope.parent_scope_id,
        parent_message_id=scope.parent_message_id,
        channel_name=name,
        body=row.body or "",
        created_at=view.created_at,
        edited_at=view.edited_at,
        state=view.state,
        files=view.files,
    )
