from fastapi import APIRouter

from agentteam.api.routing import AnyMember, MsgspecRoute, W
from agentteam.im.commit.store import Store
from agentteam.im.messages.threads import kept_roots
from agentteam.im.purging import policies
from agentteam.im.purging.expiry import MessageExpiry
from agentteam.im.views import message_view
from agentteam.wire.retention import (
    KeptThreads,
    KeptThreadsQuery,
    Retention,
    RetentionPreview,
    RetentionPreviewQuery,
    SetRetention,
)

router = APIRouter(route_class=MsgspecRoute, tags=["Retention"])
SCOPE = W + "/scopes/{scopeId}"


@router.get(W + "/retention")
async def get_retention(store: Store, member: AnyMember) -> Retention:
    """How long the workspace keeps messages."""
    return await policies.read_retention(store, member, None)


@router.patch(W + "/retention")
async def set_retention(expiry: MessageExpiry, member: AnyMember, body: SetRetention) -> Retention:
    """Set how long the workspace keeps messages.

    For owners. Older ones are deleted for good, starting at once, in every DM and in
    every channel without a setting of its own.
    """
    return await expiry.set(member, None, body.days)


@router.get(W + "/retention/preview")
async def preview_retention(
    expiry: MessageExpiry, member: AnyMember, query: RetentionPreviewQuery
) -> RetentionPreview:
    """Count the messages that a setting would delete at once.

    For whoever may make that setting.
    """
    return await expiry.preview(member, query)


@router.get(SCOPE + "/retention")
async def get_scope_retention(store: Store, member: AnyMember, scope_id: str) -> Retention:
    """How long a scope keeps messages."""
    return await policies.read_retention(store, member, scope_id)


@router.patch(SCOPE + "/retention")
async def set_scope_retention(
    expiry: MessageExpiry, member: AnyMember, scope_id: str, body: SetRetention
) -> Retention:
    """Set how long a channel keeps messages, whatever its workspace does.

    For owners and admins who can see it. Older ones are deleted for good, starting at once.
    """
    return await expiry.set(member, scope_id, body.days)


@router.get(SCOPE + "/kept-threads")
async def list_kept_threads(
    store: Store, member: AnyMember, scope_id: str, query: KeptThreadsQuery
) -> KeptThreads:
    """List the threads that still have replies although their roots have been purged.

    History ends at the scope's `floorSeq`, above them. Each root is a deleted message.
    """
    scope = (await store.visible(member, scope_id)).scope
    roots, rest = await kept_roots(store.q, scope, query.before_seq, query.limit)
    return KeptThreads(list(map(message_view, roots)), rest)
