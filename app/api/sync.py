from app.api.operations import API, Access, Operations, W
from app.im import authz
from app.im.identity import Principal
from app.im.services import Services
from app.im.snapshot import load_snapshot
from app.wire.answers import Snapshot, SyncCursor, SyncPage
from app.wire.requests import CreateSyncCursor, SnapshotQuery, SyncQuery

operations = Operations("Sync")


@operations.add("GET", W + "/snapshot")
async def get_snapshot(im: Services, member: authz.Member, query: SnapshotQuery) -> Snapshot:
    """The first screen, and the cursor from which to open the stream."""
    return await load_snapshot(im, member, query)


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
