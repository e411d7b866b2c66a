"""The messages that `agentteam tail` starts with. A snapshot or a page may be cut short."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from agentteam_client import Message, Snapshot, Workspace

CONVERSATIONS = 50


async def recent_messages(
    team: "Workspace", snapshot: "Snapshot", only: str | None, count: int
) -> list["Message"]:
    """The newest `count`, oldest first, of one scope or else of the first conversations."""
    from agentteam_client import ApiError

    if count == 0:
        return []
    scope_ids = [only] if only else await _first_conversations(team, snapshot)
    empty = {scope.scope_id for scope in snapshot.scopes if scope.last_seq == 0}
    recent = _newest([m for key in scope_ids for m in snapshot.messages.get(key, ())], count)
    for scope_id in scope_ids:
        page = snapshot.messages.get(scope_id, [])
        has_more = page[0].seq > 1 if page else scope_id not in empty
        # Earlier ones matter only while a scope's oldest so far is not the last to make the cut.
        while has_more and (not page or len(recent) < count or page[0] in recent[1:]):
            try:
                before = page[0].seq if page else None
                found = await team.history(scope_id, before_seq=before, limit=count)
            except ApiError as error:
                if only or error.status != 404:
                    raise
                break  # Lost since the snapshot.
            page, has_more = found.messages, found.has_more
            recent = _newest(recent + page, count)
    return recent


def _newest(messages: list["Message"], count: int) -> list["Message"]:
    return sorted(messages, key=lambda message: (message.created_at, message.seq))[-count:]


async def _first_conversations(team: "Workspace", snapshot: "Snapshot") -> list[str]:
    scope_ids = dict.fromkeys(conversation.scope_id for conversation in snapshot.conversations)
    if snapshot.next_cursor is not None and len(scope_ids) < CONVERSATIONS:
        async for conversation in team.conversations():
            scope_ids[conversation.scope_id] = None
            if len(scope_ids) == CONVERSATIONS:
                break
    return list(scope_ids)
