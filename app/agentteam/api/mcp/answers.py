"""A route's answer as a model should read it: with names, and without what only syncing needs."""

from typing import Any

from agentteam.api.mcp.tools import Json
from agentteam.batching import fetch_chunked
from agentteam.im import authz
from agentteam.im.authz.scope_access import ScopeAccess
from agentteam.im.commit.store import Store

PREVIEW_CHARACTERS = 500
MAX_NAMED = 1_000
"""Further members keep their ids."""
FOR_SYNCING = {
    "clientMessageId",
    "conversationId",
    "effectiveFromSeq",
    "lastActivitySeq",
    "lastMessageId",
    "lastMessageSeq",
    "ranges",
    "reactionRevision",
    "revision",
    "sortAt",
    "workspaceId",
}
SAID_IF_TRUE = {"archived", "deleted", "pinned", "removed"}


def _is_noise(key: str, value: object) -> bool:
    is_usual = value is None or (key, value) in (
        ("state", "complete"),
        ("reactions", []),
        ("files", []),
    )
    return is_usual or key in FOR_SYNCING or (key in SAID_IF_TRUE and not value)


def _trimmed(value: Any, objects: list[Json]) -> Any:
    """Also gathers every object in it."""
    if isinstance(value, list):
        return [_trimmed(item, objects) for item in value]
    if not isinstance(value, dict):
        return value
    kept = {key: _trimmed(v, objects) for key, v in value.items() if not _is_noise(key, v)}
    objects.append(kept)
    return kept


def _people_of(access: ScopeAccess) -> list[str]:
    return ((access.parent or access).scope.dm_member_ids or "").split()


def _title(access: ScopeAccess, member_id: str, names: dict[str, str]) -> str:
    root = (access.parent or access).scope
    others = [names.get(key, key) for key in _people_of(access) if key != member_id]
    title = f"#{root.name}" if root.name else f"DM with {', '.join(others) or 'yourself'}"
    return f"thread in {title}" if access.parent else title


async def for_a_model(store: Store, member: authz.Member, answer: Json, *, previews: bool) -> Json:
    objects: list[Json] = []
    answer = _trimmed(answer, objects)
    messages = [found for found in objects if "authorMemberId" in found]
    scope_ids = {found["scopeId"] for found in objects if "scopeId" in found}
    accesses = {
        scope_id: access
        for scope_id, access in (await store.accesses_of(member.id, scope_ids)).items()
        if authz.can_see(member, access)
    }
    member_ids = dict.fromkeys(
        [message["authorMemberId"] for message in messages]
        + [key for access in accesses.values() for key in _people_of(access)]
        + [key for message in messages for key in message.get("mentions", ())]
    )
    members = await fetch_chunked(
        lambda ids: store.q.member_list(ids=ids, workspace_id=member.workspace_id),
        list(member_ids)[:MAX_NAMED],
    )
    names = {found.id: found.name for found in members}
    titles = {key: _title(access, member.id, names) for key, access in accesses.items()}
    for message in messages:
        message["authorName"] = names.get(message["authorMemberId"])
        if previews and len(message.get("body", "")) > PREVIEW_CHARACTERS:
            message |= {"body": message["body"][:PREVIEW_CHARACTERS], "truncated": True}
    is_person = authz.is_person(member)
    for entry in answer.get("conversations", ()):
        if access := accesses.get(entry["scopeId"]):
            entry["name"] = titles[entry["scopeId"]]
            entry["hasUnread"] = access.is_unread(is_person=is_person)
            entry["hasMention"] = access.has_mention(is_person=is_person)
    return {**answer, "names": names | titles, "yourMemberId": member.id}
