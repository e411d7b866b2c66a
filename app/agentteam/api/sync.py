from typing import Annotated

from fastapi import APIRouter

from agentteam.api.routing import API, BULK, ONLY_READS, AnyMember, AnyToken, MsgspecRoute, W
from agentteam.im.commit.store import Store
from agentteam.im.events.checkpoints import Checkpoints
from agentteam.im.events.streams import Streams
from agentteam.im.identity import Identity
from agentteam.im.snapshot import load_snapshot
from agentteam.im.sync import Sync
from agentteam.wire.requests import CreateSyncCursor, SnapshotQuery, SyncQuery
from agentteam.wire.responses import Snapshot, SyncCursor, SyncPage

router = APIRouter(route_class=MsgspecRoute, tags=["Sync"])


@router.get(W + "/snapshot")
async def get_snapshot(
    store: Store,
    streams: Streams,
    checkpoints: Checkpoints,
    member: AnyMember,
    query: SnapshotQuery,
) -> Snapshot:
    """The first screen, and the cursor from which to open the stream."""
    return await load_snapshot(store, streams, checkpoints, member, query)


@router.post(API + "/messages/sync/cursors", status_code=201)
async def create_sync_cursor(
    identity: Identity,
    sync: Sync,
    principal: Annotated[AnyToken, BULK, ONLY_READS],
    body: CreateSyncCursor,
) -> SyncCursor:
    """Create a sync cursor. Everything visible now is behind it."""
    member = await identity.member(principal, body.workspace_id)
    return SyncCursor(await sync.create_cursor(member, body.client_id))


@router.get(API + "/messages/sync")
async def sync_messages(
    sync: Sync, identity: Identity, principal: AnyToken, query: SyncQuery
) -> SyncPage:
    """What has changed since a cursor, by scope.

    Answers at once. Asking with the same cursor again loses nothing. Go on while `hasMore`.
    """
    cursor = sync.open(query.cursor)
    member = await identity.member(principal, cursor.workspace_id)
    return await sync.read(member, cursor, query.limit)
