"""The snapshot: a fence in the member's stream, then a bounded read of the facts.

The facts are at least as new as the fence, so the events after it hold whatever they lack.
"""

import re

import msgspec

from agentteam.clock import moment, now_ms
from agentteam.errors import BadRequest, Forbidden
from agentteam.ids import new_id
from agentteam.im import authz, views
from agentteam.im.commit.store import Store
from agentteam.im.conversations import load_page, read_index
from agentteam.im.events.checkpoints import Checkpoints
from agentteam.im.events.encoding import stream_cursor
from agentteam.im.events.streams import Streams
from agentteam.wire.requests import SnapshotQuery
from agentteam.wire.responses import ANSWER_BYTES, Snapshot

MAX_MESSAGES = 10_000


async def load_snapshot(
    store: Store,
    streams: Streams,
    checkpoints: Checkpoints,
    member: authz.Member,
    query: SnapshotQuery,
) -> Snapshot:
    if query.limit_scopes * query.limit_messages > MAX_MESSAGES:
        raise BadRequest(f"`limitScopes` times `limitMessages` is above {MAX_MESSAGES:,}")
    advanced_client = _own_client(member, query) if query.advance_stream_cursor else None
    generation = streams.generation(member.id)
    with streams.hold(member) as stream:
        fence, nonce = await streams.bring_up_to_date(stream)
        if stream.member_revision > member.revision:  # The fence has passed a change of role.
            found = await store.q.member_get(id=member.id, workspace_id=member.workspace_id)
            member = found or member
        listing = await read_index(store, member.id, query.limit_scopes)
        accesses = await streams.extender.ensure_opened(stream, listing.accesses)
    peers = await views.load_peers(store.q, accesses)
    read_state = {s.scope.id: views.read_state_view(s, peers) for s in accesses}
    budget = ANSWER_BYTES - len(msgspec.json.encode(read_state))
    listing = listing._replace(accesses=accesses)
    page = await load_page(
        store.q, listing, query.limit_messages, budget, is_person=authz.is_person(member)
    )
    snapshot = Snapshot(
        workspace_id=member.workspace_id,
        member_id=member.id,
        is_person=authz.is_person(member),
        viewer_role=member.role,
        snapshot_version=new_id("snap"),
        stream_cursor=stream_cursor(generation, fence, nonce),
        snapshot_event_seq=fence,
        cursor_generation=generation,
        server_time=moment(now_ms()),
        scopes=page.scopes,
        conversations=page.conversations,
        messages=page.messages,
        read_state={scope_id: read_state[scope_id] for scope_id in page.messages},
        next_cursor=page.next_cursor,
    )
    if advanced_client:
        await checkpoints.fence(member.id, advanced_client, fence, generation)
    return snapshot


def _own_client(member: authz.Member, query: SnapshotQuery) -> str:
    pattern = f"workspace-im:v1:{member.workspace_id}:{member.user_id or member.id}:[^:]+"
    if query.source == "miniapp":
        pattern += f"|miniapp:[^:]+:{member.workspace_id}"
    if query.client_id is None or not re.fullmatch(pattern, query.client_id):
        raise Forbidden(
            "`advanceStreamCursor` needs the caller's own `clientId`: "
            "workspace-im:v1:<workspaceId>:<userId>:<instanceId>, or "
            "miniapp:<installationId>:<workspaceId> with source=miniapp",
            "client_id_mismatch",
        )
    return query.client_id
