"""Storing one batch of an import, with the same parts as any other write."""

import asyncio
from collections.abc import AsyncIterator, Collection, Sequence
from dataclasses import dataclass, field

import numpy as np
from msgspec.structs import replace

from agentteam.accounts.claims import waiting_person
from agentteam.files.service import Files
from agentteam.ids import ID_BYTES, derived_id, thread_id_of
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.store import Store
from agentteam.im.extras import NO_EXTRAS, encode_extras
from agentteam.im.messages import attachments, telling
from agentteam.im.messages.posting import new_thread
from agentteam.im.messages.reactions import add_before_joining
from agentteam.im.scopes.manage import change_details, insert_scope
from agentteam.im.scopes.roster import change_roster
from agentteam.importing.entries import Entry, Upload
from agentteam.importing.plan import BATCH_WEIGHT, Step, everyone_in, former_members
from agentteam.importing.staging import Room, Staged
from agentteam.mentions import CHANNEL, mentions
from agentteam.storage import rows

UPLOADS_AT_ONCE = 4


@dataclass(slots=True)
class Prepared:
    """A step with its entries, and with their files in the store."""

    step: Step
    entries: list[Entry] = field(default_factory=list)
    file_ids: dict[tuple[int, int], list[str]] = field(default_factory=dict)
    """By the indexes of an entry and of its part."""


class _MessageIds:
    """A scope's count up from a hash, so that a huge channel's index of ids grows at one place."""

    def __init__(self, scope_id: str) -> None:
        self._scope_id = scope_id
        self._base = int(derived_id("msg", scope_id)[4:], 16)

    def of(self, index: int, part: int = 0) -> str:
        if part:
            return derived_id("msg", self._scope_id, str(index), str(part))
        return f"msg_{(self._base + index) % 256**ID_BYTES:0{2 * ID_BYTES}x}"


class Writer:
    def __init__(self, store: Store, files: Files, staged: Staged) -> None:
        self._store, self._files, self._staged = store, files, staged
        self._members = list(staged.people.members.values())
        self._uploading = asyncio.Semaphore(UPLOADS_AT_ONCE)

    async def prepare(self, step: Step) -> Prepared:
        """If the import is cut off now, the files expire like any that were never sent."""
        if step.kind not in ("messages", "threads"):
            return Prepared(step)
        room = self._staged.rooms[step.room]
        places = room.history.top if step.kind == "messages" else room.history.replies
        prepared = Prepared(step, self._staged.spool.read(places[step.start : step.end]))
        uploads = [
            ((index, number), entry.author_id, upload)
            for index, entry in enumerate(prepared.entries, step.start)
            for number, part in enumerate(entry.parts)
            for upload in part.uploads
        ]
        stored = await asyncio.gather(*[self._upload(room, *upload[1:]) for upload in uploads])
        for (key, _, _), file in zip(uploads, stored, strict=True):
            prepared.file_ids.setdefault(key, []).append(file.id)
        return prepared

    async def _upload(self, room: Room, author_id: str, upload: Upload) -> rows.File:
        async def chunks() -> AsyncIterator[bytes]:
            path = upload.path.decode(errors="surrogateescape")
            for chunk in self._staged.contents.archive.chunks(path):
                yield chunk

        author, scope_id = self._staged.people.members[author_id], room.about.scope_id
        async with self._uploading:
            return await self._files.keep(
                author, scope_id, upload.name, upload.content_type, chunks()
            )

    async def write(self, mutation: Mutation, prepared: Prepared) -> None:
        step = prepared.step
        if step.kind == "people":
            await self._add_people(mutation, self._members[step.start : step.end])
            return
        room = self._staged.rooms[step.room]
        if step.kind == "create":
            await self._create(mutation, room)
            return
        for file_ids in prepared.file_ids.values():
            attachments.need_files(mutation, self._staged.workspace_id, file_ids)
        await mutation.lock([room.about.scope_id])
        scope = mutation.locked[room.about.scope_id]
        match step.kind:
            case "messages":
                await self._add_messages(mutation, room, scope, prepared)
            case "threads":
                await self._add_threads(mutation, room, scope, prepared)
            case "join":
                await _change_roster(mutation, scope, add=everyone_in(room)[step.start : step.end])
            case "leave":
                leaving = former_members(room)[step.start : step.end]
                await _change_roster(mutation, scope, remove=leaving)
            case "archive":
                change_details(mutation, scope, scope.created_by, {"archived": True})

    async def _add_people(self, mutation: Mutation, members: list[rows.WorkspaceMember]) -> None:
        q, emails = mutation.q.later, self._staged.people.emails
        await q.imported_member_insert(members)
        await q.head_save([rows.HeadSaveParams(m.id, 0, 0, m.revision) for m in members])
        await q.imported_person_insert(
            [
                waiting_person(member, emails.get(member.id))
                for member in members
                if member.kind == "human" and member.state == "active" and member.role != "owner"
            ]
        )

    async def _create(self, mutation: Mutation, room: Room) -> None:
        about, is_dm = room.about, room.about.kind == "dm"
        creator_id = min(about.listed) if is_dm else self._staged.owner.id
        await insert_scope(
            self._store,
            mutation,
            about.scope_id,
            self._staged.people.members[about.created_by or creator_id],
            about.created_at,
            name=about.name,
            topic=about.topic,
            is_public=about.kind == "public",
            dm_people=about.listed if is_dm else (),
        )

    async def _add_messages(
        self, mutation: Mutation, room: Room, scope: rows.Scope, prepared: Prepared
    ) -> None:
        step, threads, ids = prepared.step, room.history.threads, _MessageIds(scope.id)
        first, last = np.searchsorted(threads[:, 0], [step.start, step.end])
        badges = {root: (count, at) for root, _, _, count, at in threads[first:last].tolist()}
        for index in range(step.start, step.end):
            message = await self._add_entry(mutation, room, scope, ids, prepared, index)
            if badge := badges.get(index):
                message.reply_count, message.last_reply_at = badge
                _save_whole(mutation, message)

    async def _add_threads(
        self, mutation: Mutation, room: Room, parent: rows.Scope, prepared: Prepared
    ) -> None:
        """The first may have been begun by an earlier step, and the last be ended by a later."""
        step, history, spool = prepared.step, room.history, self._staged.spool
        first, last = np.searchsorted(history.threads[:, 1], [step.start, step.end - 1], "right")
        threads, root_ids = history.threads[first - 1 : last], _MessageIds(parent.id)
        ended: list[tuple[rows.Scope, set[str]]] = []
        for root, (root_index, start, end, _, _) in zip(
            spool.read(history.top[threads[:, 0]]), threads.tolist(), strict=True
        ):
            thread_id = thread_id_of(parent.id, root_id := root_ids.of(root_index))
            indexes = range(max(start, step.start), min(end, step.end))
            replies = prepared.entries[indexes.start - step.start : indexes.stop - step.start]
            if start < step.start:
                await mutation.lock([thread_id])
            else:
                creator_id, created_at = replies[0].author_id, replies[0].created_at
                mutation.add_thread(new_thread(parent, root_id, creator_id, created_at))
            thread, ids = mutation.locked[thread_id], _MessageIds(thread_id)
            for index in indexes:
                await self._add_entry(mutation, room, thread, ids, prepared, index)
            if end <= step.end:
                followers = _people_in(room, [root, *replies])
                for at in range(start, step.start, BATCH_WEIGHT):
                    earlier = history.replies[at : min(at + BATCH_WEIGHT, step.start)]
                    followers |= _people_in(room, spool.read(earlier))
                ended.append(
                    (thread, followers | (room.members if parent.dm_member_ids else set()))
                )
        everyone = {member_id for _, followers in ended for member_id in followers}
        await mutation.accesses([(member_id, parent.id) for member_id in everyone], cached=True)
        for thread, followers in ended:
            await _change_roster(mutation, thread, add=followers)
            if gone := [key for key in followers if not self._staged.people.is_active(key)]:
                await _change_roster(mutation, thread, remove=gone)

    async def _add_entry(
        self,
        mutation: Mutation,
        room: Room,
        scope: rows.Scope,
        ids: _MessageIds,
        prepared: Prepared,
        index: int,
    ) -> rows.ScopeMessage:
        """Returns the first of its messages."""
        entry, messages = prepared.entries[index - prepared.step.start], []
        mutation.now = entry.created_at
        if not entry.parts:
            return mutation.append_deleted(scope, ids.of(index), entry.author_id)
        for number, part in enumerate(entry.parts):
            extras, files = None if number else entry.extras, []
            if part.uploads:
                author = self._staged.people.members[entry.author_id]
                file_ids = prepared.file_ids[index, number]
                files = await attachments.sendable(mutation, author, room.about.scope_id, file_ids)
                views = tuple(map(attachments.file_view, files))
                extras = replace(extras or NO_EXTRAS, files=views)
            message = mutation.append_message(
                scope,
                ids.of(index, number),
                entry.author_id,
                part.body,
                None,
                encode_extras(extras),
            )
            if files:
                attachments.attach(mutation, files, message)
            if "<@" in part.body and (extras or NO_EXTRAS).state == "complete":
                told = [name for name in mutation.mentions(part.body) if _reaches(room, name)]
                telling.store_as_read(mutation, message, told)
            if entry.edited_at:
                message.edited_at = entry.edited_at
                _save_whole(mutation, message)
            messages.append(message)
        if entry.reactions:
            add_before_joining(mutation, messages[0], entry.reactions)
        return messages[0]


def _reaches(room: Room, name: str) -> bool:
    return name == CHANNEL or name in room.members or name in room.history.participants


def _people_in(room: Room, entries: Sequence[Entry]) -> set[str]:
    """Their authors, and those of the room whom they mention."""
    named = {name for entry in entries for part in entry.parts for name in mentions(part.body)}
    return {entry.author_id for entry in entries} | (named & room.members)


def _save_whole(mutation: Mutation, message: rows.ScopeMessage) -> None:
    """It logs nothing: nobody has seen the message as it was before."""
    message.revision += 1
    mutation.save_message(message, body_changed=True)


async def _change_roster(
    mutation: Mutation, scope: rows.Scope, add: Collection[str] = (), remove: Collection[str] = ()
) -> None:
    """As of the scope's last message, which so gives its place in conversation lists."""
    await mutation.accesses([(member_id, scope.id) for member_id in add], cached=True)
    await mutation.lock_memberships([(member_id, scope.id) for member_id in remove])
    mutation.now = scope.latest_message_at or scope.created_at  # Each read has set it anew.
    await change_roster(mutation, scope, scope.created_by, add=add, remove=remove)
