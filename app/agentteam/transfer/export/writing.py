"""Writes an export. Servers may run meanwhile: each scope is read up to the tail that it had when
its turn came, and the people come last, so that every author is among them."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import msgspec

from agentteam.blobs.backend import Backend
from agentteam.blobs.binding import SECRET_NAME, Binding
from agentteam.blobs.names import FILES, blob_name, picture_name
from agentteam.ids import new_id, thread_id_of, webhook_id_of
from agentteam.im import audit
from agentteam.im.authz.callers import OPERATOR, Principal
from agentteam.im.commit.store import Store
from agentteam.im.extras import extras_of
from agentteam.im.scopes.defaults import default_ids
from agentteam.im.views import member_views
from agentteam.names import login_key, name_key
from agentteam.slack import export_format as slack
from agentteam.storage import AsyncQuerier, rows
from agentteam.transfer.errors import TransferError
from agentteam.transfer.export import reading, records
from agentteam.transfer.export.records import Records
from agentteam.transfer.export.timeline import Timeline, open_timeline
from agentteam.transfer.private_folder import (
    PrivateFolder,
    UniqueNames,
    private_folder,
    safe_file_name,
    safe_name,
)
from agentteam.transfer.stored_files import StoredFiles

_encode = msgspec.json.Encoder().encode
_LIKE_AN_ID = re.compile(r"[cdg][0-9a-f]{20}")


class Selection(NamedTuple):
    workspace_id: str
    private: bool = False
    channel: str | None = None
    """An id, or a name."""


class Totals(msgspec.Struct, rename="camel"):
    export_id: str
    conversations: int = 0
    members: int = 0
    messages: int = 0
    files: int = 0
    missing_files: int = 0
    """Those whose bytes the store lacks."""


Progress = Callable[[Totals], object]


async def export(
    store: Store, backend: Backend, selection: Selection, path: Path, on_progress: Progress
) -> Totals:
    """It refuses before it writes the audit entry, and reads no message until that is stored."""
    q, totals = store.q, Totals(new_id("exp"))
    found = await q.workspace_list(ids=[selection.workspace_id])
    if not found:
        raise TransferError(f"there is no workspace {selection.workspace_id}")
    [workspace] = found
    only = None if selection.channel is None else await _find(q, selection, selection.channel)
    await _stored_files(q, backend)
    with private_folder(path) as folder, open_timeline(folder.path) as timeline:
        await store.db.transact(
            lambda q: audit.record(
                q,
                Principal(OPERATOR, None),
                "export.created",
                totals.export_id,
                workspace_id=workspace.id,
                of="channel" if only else "workspace",
                scope_id=only.id if only else None,
                private=only.visibility == "private" if only else selection.private,
            ),
            idempotent=True,
        )
        writer = _Writer(q, backend, folder, timeline, totals, on_progress)
        await writer.write(workspace, only, selection.private)
        if not await q.workspace_list(ids=[workspace.id]):
            raise TransferError("the workspace was erased during the export")
    return totals


async def _find(q: AsyncQuerier, selection: Selection, channel: str) -> rows.Scope:
    found = await q.scope_list(ids=[channel.strip().lower()])
    found = [s for s in found if s.workspace_id == selection.workspace_id and s.type != "thread"]
    found = [scope for scope in found if not scope.erased_pos]
    if not found:
        found = [
            scope
            async for scope in reading.conversations(q, selection.workspace_id, selection.private)
            if scope.name and name_key(scope.name) == name_key(channel)
        ]
    if not found:
        advice = "" if selection.private else "; for a private one, add --private"
        raise TransferError(f"the workspace has no channel {channel!r}{advice}")
    if len(found) > 1:
        ids = ", ".join(scope.id for scope in found[:10])
        raise TransferError(f"{len(found)} channels have that name; give an id: {ids}")
    if found[0].visibility == "private" and not selection.private:
        raise TransferError(f"{found[0].id} is a private channel or a DM; add --private")
    return found[0]


async def _stored_files(q: AsyncQuerier, backend: Backend) -> StoredFiles | None:
    if (binding := Binding.parse(await q.secret_get(name=SECRET_NAME))) is None:
        return None
    files = StoredFiles(backend, binding)
    files.require_marked()
    return files


@dataclass(slots=True)
class _Thread:
    root: slack.Message
    root_time: int
    last_time: int
    replies: list[slack.Reply] = field(default_factory=list)


@dataclass
class _Writer:
    q: AsyncQuerier
    backend: Backend
    folder: PrivateFolder
    timeline: Timeline
    totals: Totals
    on_progress: Progress
    files: StoredFiles | None = None
    records: Records = field(default_factory=Records)
    folders: UniqueNames = field(default_factory=UniqueNames)

    async def write(
        self, workspace: rows.Workspace, only: rows.Scope | None, private: bool
    ) -> None:
        defaults = await default_ids(self.q, workspace.id)
        manifest = slack.Manifest(name=workspace.name, default_channels=[])
        listings = [slack.CHANNELS, *[slack.GROUPS, slack.DMS, slack.MPIMS] * private]
        with ExitStack() as lists:
            add_to = {name: lists.enter_context(self._list(name)) for name in listings}
            async for scope in reading.conversations(self.q, workspace.id, private, only):
                record = await self._conversation(scope)
                add_to[records.listing_of(scope)](_encode(record))
                if scope.id in defaults:
                    manifest.default_channels = [*(manifest.default_channels or ()), record.id]
        with self.folder.create(slack.MANIFEST) as file:
            file.write(_encode(manifest))
        await self._users(workspace.id, self.records.named if only else None)

    @contextmanager
    def _list(self, *names: str) -> Iterator[Callable[[bytes], object]]:
        """A JSON array, with an item on each line."""
        with self.folder.create(*names) as file:
            file.write(b"[")
            yield lambda item: file.writelines([b",\n" if file.tell() > 1 else b"\n", item])
            file.write(b"\n]\n")

    async def _conversation(self, scope: rows.Scope) -> slack.Channel:
        slack_id = records.channel_id(scope)
        names = {slack.DMS: slack_id, slack.MPIMS: f"mpdm-{slack_id.lower()}"}
        given = scope.name or ""
        # Readers look for a folder by id too, and a DM's has no other name.
        if _LIKE_AN_ID.fullmatch(login_key(safe_name(given, ""))):
            given = f"channel-{given}"
        name = self.folders.claim(names.get(records.listing_of(scope), given), "channel")
        (self.folder.path / name).mkdir(mode=0o700)
        time = 0
        async for page, reactions in reading.messages(self.q, [scope]):
            threads = {}
            for row in page:
                if row.body is None and row.last_reply_at is None:
                    continue
                time = self.timeline.claim(row.created_at, time)
                record = await self._message(name, row, time, reactions)
                if row.last_reply_at is None:
                    self._put(time, record)
                else:
                    threads[thread_id_of(scope.id, row.id)] = _Thread(record, time, time)
            await self._threads(name, threads)
            self.on_progress(self.totals)
        for day, messages in self.timeline.drain():
            with self._list(name, f"{day}.json") as add:
                for message in messages:
                    add(message)
        if all(now.erased_pos for now in await self.q.scope_list(ids=[scope.id])):
            raise TransferError(f"{scope.id} was erased during the export; run it again")
        self.totals.conversations += 1
        return self.records.channel(scope, name, await reading.roster(self.q, scope))

    async def _threads(self, folder_name: str, threads: dict[str, _Thread]) -> None:
        async for page, reactions in reading.messages(self.q, await self.q.scope_list(ids=threads)):
            for row in page:
                if row.body is None:
                    continue
                thread = threads[row.scope_id]
                thread.last_time = time = self.timeline.claim(row.created_at, thread.last_time)
                record = await self._message(folder_name, row, time, reactions)
                record.thread_ts, record.parent_user_id = thread.root.ts, thread.root.user
                thread.replies.append(slack.Reply(user=record.user, ts=record.ts))
                self._put(time, record)
        for thread in threads.values():
            root, replies = thread.root, thread.replies
            if replies:
                root.thread_ts, root.replies, root.reply_count = root.ts, replies, len(replies)
            if replies or root.subtype is None:
                self._put(thread.root_time, root)

    def _put(self, time: int, record: slack.Message) -> None:
        self.timeline.put(time, _encode(record))
        self.totals.messages += record.subtype != "tombstone"

    async def _message(
        self, folder_name: str, row: rows.ScopeMessage, time: int, reactions: reading.Reactions
    ) -> slack.Message:
        extras = extras_of(row)
        record = self.records.message(row, extras, time, reactions.get((row.scope_id, row.seq), []))
        files = []
        for file in extras.files:
            path = slack.ATTACHMENTS, safe_file_name(records.slack_id("F", file.file_id), file.name)
            is_copied = await self._copy(blob_name(FILES, file.file_id), folder_name, *path)
            files.append(records.file(file, "/".join(path) if is_copied else None))
            self.totals.files += is_copied
            self.totals.missing_files += not is_copied
        record.files = files or None
        return record

    async def _copy(self, blob: str, *names: str) -> bool:
        """False if it is lost, or has just been deleted."""
        self.files = self.files or await _stored_files(self.q, self.backend)
        if self.files is None or (chunks := self.files.read_if_present(blob)) is None:
            return False
        with self.folder.create(*names) as file:
            file.writelines(chunks)
        return True

    async def _users(self, workspace_id: str, only: Iterable[str] | None) -> None:
        handles = UniqueNames()
        with self._list(slack.USERS) as add:
            async for page in reading.members(self.q, workspace_id, only):
                for member in await member_views(self.q, page):
                    # Imported as a service account, it would give admins a token for its channel.
                    if member.kind == "service" and await self.q.webhook_get(
                        id=webhook_id_of(member.member_id), workspace_id=workspace_id
                    ):
                        member.removed = True
                    path = slack.AVATARS, records.slack_id("U", member.member_id) + ".webp"
                    picture = member.picture_id
                    is_copied = picture and await self._copy(picture_name(picture), *path)
                    handle = handles.claim(member.name.lower(), "member")
                    add(
                        _encode(records.user(member, handle, "/".join(path) if is_copied else None))
                    )
                    self.totals.members += 1
