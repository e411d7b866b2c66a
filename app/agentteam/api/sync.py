from agentteam.api.operations import API, Access, Operations, W
from agentteam.im import authz
from agentteam.im.identity import Principal
from agentteam.im.snapshot import load_snapshot
from agentteam.services import Services
from agentteam.wire.requests import CreateSyncCursor, SnapshotQuery, SyncQuery
from agentteam.wire.responses import Snapshot, SyncCursor, SyncPage

operations = Operations("Sync")


@operations.add("GET", W + "/snapshot")
async def get_snapshot(im: Services, member: authz.Member, query: SnapshotQuery) -> Snapshot:
    """The first screen, and the cursor from which to open the stream."""
    return await load_snapshot(im.store, im.streams, im.checkpoints, member, query)


@operations.add("POST", API + "/messages/sync/cursors", Access.TOKEN, statuses=(201,), is_bulk=True)
async def create_sync_cursor(
    im: Services, principal: Principal, body: CreateSyncCursor
) -> SyncCursor:
    """Create a sync cursor. Everything visible now is behind it."""
    member = await im.identity.member(principal, body.workspace_id)
    return SyncCursor(await im.sync.create_cursor(member, body.client_id))


@operations.add("GET", API + "/messages/sync", Access.TOKEN)
async def sync_messages(im: Services, principal: Principal, query: SyncQuery) -> SyncPage:
    """What has changed since a cursor, by scope.

    Answers at once. Asking with the same cursor again loses nothing. Go on while `hasMore`.
    """
    cursor = im.sync.open(query.cursor)
    member = await im.identity.member(principal, cursor.workspace_id)
    return await im.sync.read(member, cursor, query.limit)
