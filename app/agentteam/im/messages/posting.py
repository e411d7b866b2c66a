"""New messages and replies, and what makes sending one again harmless."""

import hashlib
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from agentteam.errors import BadRequest, Conflict, NotFound
from agentteam.ids import thread_id_of
from agentteam.im import authz
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.row_set import RowSet
from agentteam.im.commit.write import MESSAGE_WEIGHT, Write
from agentteam.im.extras import NO_EXTRAS, Extras, encode_extras, extras_of, is_streaming
from agentteam.im.floors import blank
from agentteam.im.messages import attachments, dms, telling
from agentteam.im.messages.drafts import start_draft
from agentteam.im.messages.stored import (
    IS_STORED,
    MESSAGES,
    is_purged,
    need_message,
    require_undeleted,
    stored_root,
)
from agentteam.im.scopes.roster import change_roster
from agentteam.storage import rows


def body_digest(body: str) -> str:
    return hashlib.blake2b(body.encode(), digest_size=16).hexdigest()


class SendResult(Struct, gc=False):
    message: rows.ScopeMessage
    last_seq: int
    is_new: bool
    not_in_scope: list[str] | None = None


class Post(Write[SendResult]):
    """Locks the scope, and its members get `message.created`.

    A reply also locks the thread and its new followers' memberships. The followers get
    `message.created`, and the parent's members `message.updated` for the root."""

    author: authz.Member
    message_id: str
    """Fixed before any transaction, so one that runs again can look for it."""
    body: str
    client_message_id: str | None
    root_id: str | None = None
    """The message of this scope that it replies to. A send to a thread is a reply too."""
    extras: Extras | None = None
    file_ids: tuple[str, ...] = ()

    def weight(self) -> int:
        return len(self.body) + (MESSAGE_WEIGHT if self.root_id else 0)

    def name_rows(self, named: RowSet) -> None:
        scope, target_id = named.need_visible(self.author, self.scope_id), self.scope_id
        if scope is not None and scope.parent_scope_id and scope.parent_message_id:
            self._name_thread(named, scope.parent_scope_id, scope.parent_message_id, target_id)
            scope = named.scope(scope.parent_scope_id)
        elif self.root_id:
            target_id = thread_id_of(self.scope_id, self.root_id)
            self._name_thread(named, self.scope_id, self.root_id, target_id)
        if scope is not None and scope.dm_member_ids:
            dms.name_people(named, scope)
        if named.need(IS_STORED, (target_id, self.message_id)):
            need_message(named, target_id, self.message_id)
        if "<@" in self.body:
            telling.name_mentioned(named, self.scope_id, self.body)
        if self.file_ids:
            attachments.need_files(named, self.author.workspace_id, self.file_ids)
        named.posting_to.add(target_id)

    def _name_thread(self, named: RowSet, parent_id: str, root_id: str, thread_id: str) -> None:
        named.need_lock(thread_id)
        root = need_message(named, parent_id, root_id)
        for member_id in self._followers(named, root) | _bystanders(named.scope(parent_id), root):
            named.need_access(member_id, parent_id, cached=True)
            named.need_access(member_id, thread_id, cached=True)

    def _followers(self, found: RowSet, root: rows.ScopeMessage | None) -> set[str]:
        """Those who follow the thread after this reply, even if they had left it."""
        followers = {self.author.id}
        if not self._is_streaming():
            followers |= telling.members_in(found, self.body)
        if root is not None and root.last_reply_at is None and not is_streaming(root):
            followers |= telling.members_in(found, root.body)
        return followers

    def _is_streaming(self) -> bool:
        return self.extras is not None and self.extras.state == "streaming"

    async def decide(self, mutation: Mutation) -> SendResult:
        access = await mutation.lock_visible(self.author, self.scope_id)
        scope = authz.require_writable(self.author, access).scope
        if access.parent and scope.parent_message_id:
            if self.root_id:
                raise BadRequest("a reply cannot have a thread of its own")
            return await self._reply(mutation, access.parent.scope, scope.parent_message_id)
        if self.root_id:
            return await self._reply(mutation, scope, self.root_id)
        if await mutation.get(IS_STORED, (scope.id, self.message_id)):
            return await self._repeat(mutation, scope)
        if scope.dm_member_ids:
            await dms.require_people(mutation, scope)
        files = await self._files(mutation, scope) if self.file_ids else ()
        result = self._append(mutation, scope, files)
        if "<@" in self.body and not self._is_streaming():
            result.not_in_scope = await telling.tell_of_new(mutation, result.message)
        return result

    async def _files(self, mutation: Mutation, scope: rows.Scope) -> list[rows.File]:
        return await attachments.sendable(mutation, self.author, scope.id, self.file_ids)

    async def _reply(self, mutation: Mutation, parent: rows.Scope, root_id: str) -> SendResult:
        root = await stored_root(mutation, parent.id, root_id)
        thread_id, followers = thread_id_of(parent.id, root_id), self._followers(mutation, root)
        if root.last_reply_at is None:
            if is_purged(mutation, parent.id, root.seq):
                raise NotFound("message")
            require_undeleted(root)
            # A purged message that is sent again has its old id, and so its old, empty thread.
            thread = mutation.locked.get(thread_id) or new_thread(
                parent, root_id, self.author.id, mutation.now
            )
        else:
            await mutation.lock([thread_id])
            thread = mutation.locked[thread_id]
            is_its_own = (thread.parent_scope_id, thread.parent_message_id) == (parent.id, root_id)
            if thread.archived or not is_its_own:
                raise NotFound("thread")
            if await mutation.get(IS_STORED, (thread_id, self.message_id)):
                return await self._repeat(mutation, thread)
        if parent.dm_member_ids:
            await dms.require_people(mutation, parent)
        files = await self._files(mutation, parent)
        if thread.archived:
            thread.archived = False
            mutation.revise_scope(thread, self.author.id, access_changed=True)
        elif root.last_reply_at is None:
            mutation.add_thread(thread)
        await _follow(mutation, thread, self.author.id, followers, _bystanders(parent, root))
        answered = (root.author_member_id, thread.live_author_id)
        result = self._append(mutation, thread, files)
        if not self._is_streaming():
            result.not_in_scope = await telling.tell_of_new(mutation, result.message, answered)
        root.last_reply_at = result.message.created_at
        root.reply_count += 1
        mutation.revise_message(root, self.author.id)
        return result

    def _append(
        self, mutation: Mutation, scope: rows.Scope, files: Sequence[rows.File]
    ) -> SendResult:
        extras = self.extras
        if files:
            extras = replace(extras or NO_EXTRAS, files=tuple(map(attachments.file_view, files)))
        message = mutation.append_message(
            scope,
            self.message_id,
            self.author.id,
            self.body,
            self.client_message_id,
            encode_extras(extras) if extras else None,
        )
        key = (scope.id, message.id)
        mutation.put(IS_STORED, key, True)
        mutation.put(MESSAGES, key, message)
        if self.extras and self._is_streaming():
            start_draft(mutation, message)
        if files:
            attachments.attach(mutation, files, message)
        return SendResult(message, message.seq, True)

    async def _repeat(self, mutation: Mutation, scope: rows.Scope) -> SendResult:
        first = await stored_root(mutation, scope.id, self.message_id)
        if first.seq <= scope.floor_seq:
            first = blank(replace(first))
        if first.first_body_digest is not None:
            differs = first.first_body_digest != body_digest(self.body)
        else:  # Of a message deleted a while ago, nothing is left to compare with.
            differs = first.body not in (None, self.body)
        if first.body is not None and (first.extras or self.extras or self.file_ids):
            stored, sent = extras_of(first), self.extras or NO_EXTRAS
            differs |= (stored.actions, stored.actor_ids) != (sent.actions, sent.actor_ids)
            differs |= tuple(file.file_id for file in stored.files) != self.file_ids
        if differs:
            raise Conflict(
                "this `clientMessageId` was first sent with another body", "idempotency_conflict"
            )
        absent = await telling.outsiders(mutation, scope.id, first.body)
        # Without a key from the client, the earlier attempt was the server's own.
        return SendResult(first, scope.latest_seq, self.client_message_id is None, absent)


def _bystanders(parent: rows.Scope | None, root: rows.ScopeMessage | None) -> set[str]:
    """The root's author, and a DM's people. They follow, unless they have chosen to leave."""
    people = (parent.dm_member_ids or "").split() if parent else ()
    return {root.author_member_id, *people} if root else set(people)


async def _follow(
    mutation: Mutation, thread: rows.Scope, actor_id: str, followers: set[str], bystanders: set[str]
) -> None:
    keys = [(member_id, thread.id) for member_id in bystanders]
    for (member_id, _), access in (await mutation.accesses(keys, cached=True)).items():
        if access.membership is None or access.membership.state != "left":
            followers.add(member_id)
    await change_roster(mutation, thread, actor_id, add=followers)


def new_thread(parent: rows.Scope, root_id: str, creator_id: str, now: int) -> rows.Scope:
    return rows.Scope(
        id=thread_id_of(parent.id, root_id),
        workspace_id=parent.workspace_id,
        type="thread",
        visibility="private",
        name=None,
        topic=None,
        dm_member_ids=None,
        parent_scope_id=parent.id,
        parent_message_id=root_id,
        created_by=creator_id,
        created_at=now,
        archived=False,
        restored_seq=0,
        restored_activity_seq=0,
        member_count=0,
        is_large=False,
        revision=0,
        roster_pos=0,
        version=0,
        latest_seq=0,
        latest_activity_seq=0,
        latest_message_at=0,
        live_seq=0,
        live_author_id="",
        live_other_seq=0,
        markers_armed=True,
        search_queued=False,
        mention_pos=0,
        channel_mentions=None,
        floor_seq=0,
        floor_activity_seq=0,
        erased_pos=0,
    )
