"""What may deserve a push, and the push that it deserves at this moment."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from agentteam.batching import fetch_chunked
from agentteam.im import authz
from agentteam.im.authz.scope_access import ScopeAccess
from agentteam.im.commit.hints import ScopeChanged
from agentteam.im.commit.store import Store
from agentteam.im.extras import extras_of, is_streaming
from agentteam.im.messages.history import load_prefix
from agentteam.mentions import CHANNEL, mentions, replace_mentions
from agentteam.storage import rows
from agentteam.wire.push import PushMessage, PushPreview

DM = "dm"
"""Like `CHANNEL`, it stands where a member id would: for the people of a DM."""
PREVIEW_CHARACTERS = 300
"""With two names, and every character escaped, that fits a push's 4 kB."""
MAX_NAMED = 20


class Notice(NamedTuple):
    """It holds no text."""

    seq: int
    activity_seq: int
    """Of the edit that added the mention, or 0."""
    author_id: str
    target: str
    """A member id, `CHANNEL` or `DM`."""


def mention_notices(change: ScopeChanged) -> Iterator[Notice]:
    for row in change.new_mentions:
        target = CHANNEL if row.target_id == change.scope.workspace_id else row.target_id
        yield Notice(row.seq, row.activity_seq, row.author_member_id, target)


def dm_notices(change: ScopeChanged) -> Iterator[Notice]:
    """A streamed answer counts when it ends."""
    for message in change.messages:
        if not is_streaming(message):
            yield Notice(message.seq, 0, message.author_member_id, DM)
    for message in change.revised:
        extras = extras_of(message)
        if extras.changed_at is not None and extras.decision is None and extras.state == "complete":
            for entry in change.activities:
                if entry.message_seq == message.seq and entry.created_at == extras.changed_at:
                    yield Notice(message.seq, 0, message.author_member_id, DM)


class Candidate(NamedTuple):
    member: authz.Member
    scope_id: str
    notices: Sequence[Notice]


def _is_due(notice: Notice, access: ScopeAccess) -> bool:
    """Unread, in a scope that the member still has and has not silenced."""
    is_wanted = notice.target != DM or not access.quiet
    is_kept = notice.seq > access.scope.floor_seq
    return is_wanted and is_kept and access.is_mention_unread(notice.seq, notice.activity_seq)


def _still_holds(notice: Notice, message: rows.ScopeMessage) -> bool:
    is_meant = notice.target == DM or notice.target in extras_of(message).mentions
    return message.body is not None and is_meant


async def current_pushes(store: Store, candidates: Sequence[Candidate]) -> list[PushMessage | None]:
    """For each, the push of its newest mention that is still due, or else of its newest DM."""
    q = store.q
    accesses = await store.accesses({(c.member.id, c.scope_id) for c in candidates})
    gone = await q.member_list_gone(
        ids={c.member.id for c in candidates},
        workspace_ids={c.member.workspace_id for c in candidates},
    )
    loaded: dict[tuple[str, int], rows.ScopeMessage] = {}
    previews: dict[tuple[str, int], PushPreview] = {}

    async def newest_due(candidate: Candidate) -> PushMessage | None:
        member, scope_id, notices = candidate
        access = accesses.get((member.id, scope_id))
        if access is None or member.id in gone or not authz.can_see(member, access):
            return None
        for notice in sorted(notices, key=lambda n: (n.target != DM, n.seq), reverse=True):
            if not _is_due(notice, access):
                continue
            if (key := (scope_id, notice.seq)) not in loaded:
                [loaded[key]] = await load_prefix(q, [key])
            if _still_holds(notice, message := loaded[key]):
                if key not in previews:
                    previews[key] = await _preview(store, access, message)
                return PushMessage(
                    reason="dm" if notice.target == DM else "mention",
                    workspace_id=member.workspace_id,
                    scope_id=scope_id,
                    parent_scope_id=access.scope.parent_scope_id,
                    message_id=message.id,
                    seq=message.seq,
                    preview=previews[key],
                )
        return None

    return [await newest_due(candidate) for candidate in candidates]


async def _preview(store: Store, access: ScopeAccess, message: rows.ScopeMessage) -> PushPreview:
    start = (message.body or "").strip()[: 4 * PREVIEW_CHARACTERS]  # Mentions shrink into names.
    members = await fetch_chunked(
        lambda ids: store.q.member_list(ids=ids, workspace_id=message.workspace_id),
        {message.author_member_id, *sorted(mentions(start))[:MAX_NAMED]},
    )
    names = {member.id: member.name for member in members}
    text = replace_mentions(start, lambda key: "@" + names.get(key, key))
    text = text or ", ".join(file.name for file in extras_of(message).files)
    if len(text) > PREVIEW_CHARACTERS:
        text = text[: PREVIEW_CHARACTERS - 1] + "…"
    channel = (access.parent or access).scope.name
    return PushPreview(names.get(message.author_member_id, ""), channel, text)
