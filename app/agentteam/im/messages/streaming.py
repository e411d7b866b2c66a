"""Streamed answers: appending to a message, and the ways in which it ends.

An append changes no log and no scope row. Connected members hear of it by a hint, as a delta. The
end is saved as an edit is, so the log holds two entries however many appends there were.
"""

import asyncio
from contextlib import suppress

from msgspec.structs import replace

from agentteam.batching import keyset_pages
from agentteam.clock import now_ms
from agentteam.cluster.messages import TextAppended
from agentteam.errors import Conflict, TooLarge
from agentteam.im import authz
from agentteam.im.commit.mutation import Mutation
from agentteam.im.commit.row_set import RowSet
from agentteam.im.commit.store import Store
from agentteam.im.commit.write import MESSAGE_WEIGHT, Write
from agentteam.im.extras import extras_of
from agentteam.im.messages import drafts, telling
from agentteam.im.messages.editing import revise_unedited
from agentteam.im.messages.stored import is_purged, need_message, require_undeleted, stored_message
from agentteam.storage import DatabaseError, rows
from agentteam.wire.models import MessageState
from agentteam.wire.requests import MAX_BODY_CHARACTERS

MAX_CHECK_SECONDS = 10.0
DRAFTS_PER_READ = 500


def _finished(message: rows.ScopeMessage) -> Conflict:
    return Conflict(f"the message has ended as `{extras_of(message).state}`", "message_finished")


class Append(Write[int]):
    """Locks as an edit does. Returns the code points that the message now has."""

    member: authz.Member
    message_id: str
    offset: int
    text: str

    def weight(self) -> int:
        return len(self.text) + drafts.PIECE_CHARACTERS

    def name_rows(self, named: RowSet) -> None:
        named.need_visible(self.member, self.scope_id)
        named.need(drafts.DRAFTS, (self.scope_id, self.message_id))

    async def decide(self, mutation: Mutation) -> int:
        access = await mutation.lock_visible(self.member, self.scope_id)
        draft = await mutation.get(drafts.DRAFTS, (self.scope_id, self.message_id))
        if draft is None or is_purged(mutation, self.scope_id, draft.seq):
            message = await stored_message(mutation, self.scope_id, self.message_id)
            authz.require_may_edit(self.member, access, message.author_member_id)
            require_undeleted(message)
            raise _finished(message)
        authz.require_may_edit(self.member, access, draft.author_member_id)
        length, text = draft.characters, self.text
        if self.offset != length:
            text = await self._unseen_text(mutation, draft)
        if length + len(text) > MAX_BODY_CHARACTERS:
            raise TooLarge(
                f"a message holds {MAX_BODY_CHARACTERS:,} characters, and this one has {length:,}"
            )
        drafts.extend_draft(mutation, draft, text)
        if text:
            scope, parent_pos = access.scope, access.parent.scope.roster_pos if access.parent else 0
            place = (scope.workspace_id, scope.id, self.message_id)
            mutation.hints.append(TextAppended(*place, length, text, scope.roster_pos, parent_pos))
        return draft.characters

    async def _unseen_text(self, mutation: Mutation, draft: rows.MessageDraft) -> str:
        """What is left once the part that repeats the stored text is taken off."""
        start, stored = drafts.tail_offset(draft), draft.tail
        if self.offset < start:
            message = await stored_message(mutation, self.scope_id, self.message_id)
            start, stored = 0, await _text_of(mutation, message, draft)
        stored = stored[self.offset - start :][: len(self.text)]
        if self.offset > draft.characters or not self.text.startswith(stored):
            cause = "would leave a gap" if self.offset > draft.characters else "holds other text"
            raise Conflict(
                f"`offset` {self.offset} {cause}: the message has {draft.characters} code points",
                "offset_mismatch",
            )
        return self.text[len(stored) :]


def _name_text(named: RowSet, scope_id: str, message_id: str) -> None:
    need_message(named, scope_id, message_id)
    if draft := named.need(drafts.DRAFTS, (scope_id, message_id)):
        named.need(drafts.PIECES, (scope_id, draft.seq))


class Finish(Write[rows.ScopeMessage]):
    """Locks as an edit does. The scope's members get `message.updated`."""

    member: authz.Member
    message_id: str
    state: MessageState
    body: str | None

    def weight(self) -> int:
        return 2 * MESSAGE_WEIGHT + len(self.body or "")

    def name_rows(self, named: RowSet) -> None:
        named.need_visible(self.member, self.scope_id)
        _name_text(named, self.scope_id, self.message_id)

    async def decide(self, mutation: Mutation) -> rows.ScopeMessage:
        access = await mutation.lock_visible(self.member, self.scope_id)
        message = await stored_message(mutation, self.scope_id, self.message_id)
        authz.require_may_edit(self.member, access, message.author_member_id)
        require_undeleted(message)
        extras = extras_of(message)
        # An author who was down for longer than the timeout can still give the whole answer.
        if extras.state == "streaming" or (extras.timed_out and self.body is not None):
            await _end(mutation, message, self.state, self.member.id, self.body)
        elif extras.state != self.state or self.body not in (None, message.body):
            raise _finished(message)
        return replace(message)


class Stop(Write[rows.ScopeMessage]):
    member: authz.Member
    message_id: str

    def weight(self) -> int:
        return 2 * MESSAGE_WEIGHT

    def name_rows(self, named: RowSet) -> None:
        named.need_visible(self.member, self.scope_id)
        _name_text(named, self.scope_id, self.message_id)

    async def decide(self, mutation: Mutation) -> rows.ScopeMessage:
        authz.require_writable(self.member, await mutation.lock_visible(self.member, self.scope_id))
        message = await stored_message(mutation, self.scope_id, self.message_id)
        require_undeleted(message)
        if (state := extras_of(message).state) == "streaming":
            await _end(mutation, message, "stopped", self.member.id)
        elif state != "stopped":
            raise _finished(message)
        return replace(message)


class _TimeOut(Write[None]):
    message_id: str
    silent_since: int

    def weight(self) -> int:
        return 2 * MESSAGE_WEIGHT

    def name_rows(self, named: RowSet) -> None:
        named.need_lock(self.scope_id)
        _name_text(named, self.scope_id, self.message_id)

    async def decide(self, mutation: Mutation) -> None:
        draft = await mutation.get(drafts.DRAFTS, (self.scope_id, self.message_id))
        if draft is None or draft.appended_at > self.silent_since:
            return
        if is_purged(mutation, self.scope_id, draft.seq):
            return
        message = await stored_message(mutation, self.scope_id, self.message_id)
        if message.body is None:  # Deleted by a server that knows no drafts.
            await drafts.discard_draft(mutation, draft)
        else:
            await _end(mutation, message, "failed", draft.author_member_id, timed_out=True)


async def _text_of(mutation: Mutation, message: rows.ScopeMessage, draft: rows.MessageDraft) -> str:
    return drafts.joined_text(message, await drafts.pieces_of(mutation, draft), draft)


async def _end(
    mutation: Mutation,
    message: rows.ScopeMessage,
    state: MessageState,
    actor_id: str,
    body: str | None = None,
    *,
    timed_out: bool = False,
) -> None:
    if draft := await mutation.get(drafts.DRAFTS, (message.scope_id, message.id)):
        if body is None:
            body = await _text_of(mutation, message, draft)
        await drafts.discard_draft(mutation, draft)
    extras = replace(extras_of(message), state=state, timed_out=timed_out)
    entry = revise_unedited(mutation, message, extras, actor_id, body)
    if state == "complete":
        await telling.tell_of_finished(mutation, message, entry)


class SilenceWatch:
    """Ends as `failed` the messages to which nothing has been appended for a while."""

    def __init__(self, store: Store, timeout_seconds: float) -> None:
        self._store, self._timeout_seconds = store, timeout_seconds

    async def step(self) -> None:
        await asyncio.sleep(min(MAX_CHECK_SECONDS, self._timeout_seconds / 4))
        if self._store.placement.leads("drafts"):
            await self.sweep()

    async def sweep(self) -> None:
        since = now_ms() - int(self._timeout_seconds * 1000)
        async for page in keyset_pages(self._drafts_after, DRAFTS_PER_READ):
            silent = [row for row in page if row.appended_at <= since]
            await asyncio.gather(
                *[self._commit(_TimeOut(row.scope_id, row.message_id, since)) for row in silent]
            )

    async def _drafts_after(
        self, last: rows.DraftListTimesRow | None
    ) -> list[rows.DraftListTimesRow]:
        scope_id, message_id = (last.scope_id, last.message_id) if last else ("", "")
        return await self._store.q.draft_list_times(
            after_scope_id=scope_id, after_message_id=message_id, limit=DRAFTS_PER_READ
        )

    async def _commit(self, write: _TimeOut) -> None:
        with suppress(DatabaseError):  # A stuck scope must not shield those after it.
            await self._store.commit(write)
