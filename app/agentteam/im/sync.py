"""Cursor sync: the member's stream, a page at a time over HTTP.

A cursor is a signed position in that append-only stream, so asking with it again loses nothing.
"""

import hashlib

import msgspec
from itsdangerous import BadData, SignatureExpired, URLSafeTimedSerializer
from msgspec.structs import asdict, astuple

from agentteam.clock import DAY_MS, now_ms
from agentteam.errors import BadRequest, CursorExpired, NotFound
from agentteam.im import authz
from agentteam.im.authz.scope_access import pos_of
from agentteam.im.commit.store import Store
from agentteam.im.events.encoding import EventBatch
from agentteam.im.events.replay import nonce_at, read_events
from agentteam.im.events.segments import RoleSegment, StreamRow
from agentteam.im.events.streams import Streams
from agentteam.wire.frames import EventFrame, MessagePayload
from agentteam.wire.responses import ANSWER_BYTES, SyncedScope, SyncPage


class Cursor(msgspec.Struct, array_like=True):
    workspace_id: str
    member_id: str
    client_id: str
    generation: str
    event_seq: int
    nonce: int
    scan_after: str = ""
    """Where the pass over the member's markers has got to."""
    pass_left_some: bool = False
    recorded_seq: int = -1
    recorded_at: int = 0
    """What the client's row in the database says, so that an idle sync writes nothing."""


class Sync:
    def __init__(self, store: Store, streams: Streams, secret: str, lifetime_seconds: int) -> None:
        self._store, self._streams, self._lifetime = store, streams, lifetime_seconds
        self._signer = URLSafeTimedSerializer(
            secret, "sync-cursor", signer_kwargs={"digest_method": hashlib.sha256}
        )

    def open(self, token: str) -> Cursor:
        try:
            fields = self._signer.loads(token.strip(), max_age=self._lifetime)
        except SignatureExpired as expired:
            # One from a server whose clock runs ahead is reported as expired too.
            if not expired.date_signed or expired.date_signed.timestamp() * 1000 < now_ms():
                raise CursorExpired("the cursor is too old; create a new one") from None
            fields = self._signer.loads(token.strip())
        except BadData:
            raise BadRequest(
                "`cursor` is not one that this server gave out", "bad_cursor"
            ) from None
        return msgspec.convert(fields, Cursor)

    async def create_cursor(self, member: authz.Member, client_id: str) -> str:
        streams = self._streams
        with streams.hold(member) as stream:
            after = await streams.scan(stream)
            while after:
                after = await streams.scan(stream, after)
            owner = (member.workspace_id, member.id, client_id, streams.generation(member.id))
            cursor = Cursor(*owner, stream.head, stream.nonce)
        await self._record(cursor)
        return self._signer.dumps(astuple(cursor))

    async def read(self, member: authz.Member, cursor: Cursor, limit: int) -> SyncPage:
        store, streams = self._store, self._streams
        if cursor.member_id != member.id:
            raise NotFound("cursor")
        with streams.hold(member) as stream:
            marked, rest = await streams.read_markers({stream: cursor.scan_after})
            if (
                cursor.generation != streams.generation(member.id)
                or await nonce_at(store.q, stream, cursor.event_seq) != cursor.nonce
            ):
                raise CursorExpired("the events after this cursor are no longer kept")
            await self._record(cursor)
            room = limit - (stream.head - cursor.event_seq)
            pass_is_whole = False
            if room > 0:
                left_some = await streams.extender.extend_from_markers([stream], marked, room)
                left_some |= cursor.pass_left_some
                pass_is_whole = not rest and not left_some
                cursor.scan_after = rest.get(stream, "")
                cursor.pass_left_some = left_some and bool(rest)
            found, batches = await read_events(store, stream, cursor.event_seq, limit, ANSWER_BYTES)
            if found:
                cursor.event_seq, cursor.nonce = found[-1].last, found[-1].nonce
            has_more = not pass_is_whole or cursor.event_seq < stream.head
        token = self._signer.dumps(astuple(cursor))
        return SyncPage(token, self._by_scope(found, batches), has_more, member.role)

    async def _record(self, cursor: Cursor) -> None:
        now = now_ms()
        is_stale = now - cursor.recorded_at > min(DAY_MS, self._lifetime * 1000 // 2)
        if cursor.recorded_seq != cursor.event_seq or is_stale:
            await self._store.q.sync_cursor_save(
                member_id=cursor.member_id,
                client_id=cursor.client_id,
                event_seq=cursor.event_seq,
                updated_at=now,
            )
            cursor.recorded_seq, cursor.recorded_at = cursor.event_seq, now

    def _by_scope(self, found: list[StreamRow], batches: list[EventBatch]) -> list[SyncedScope]:
        reached = {
            segment.scope_id: (segment.seq, segment.activity_seq)
            for row in found
            for segment in row.segments
            if not isinstance(segment, RoleSegment)
        }
        scopes: dict[str, SyncedScope] = {}
        for batch in batches:
            for event_seq, event in enumerate(batch.events, batch.first):
                if event is None or (scope_id := event.body.scope_id) is None:
                    continue
                if scope_id not in scopes:
                    scopes[scope_id] = SyncedScope(scope_id, [], [], 0, False, False)
                scope, body = scopes[scope_id], event.body
                scope.removed = body.type == "scope.removed"
                if body.type == "message.created" and isinstance(body.payload, MessagePayload):
                    scope.messages.append(body.payload.message)
                else:
                    scope.activities.append(EventFrame(**asdict(body), event_seq=event_seq))
        for scope in scopes.values():
            # A removed member must not learn how far the scope has gone on since.
            if not scope.removed:
                row = self._store.scopes.peek(scope.scope_id)
                scope.next_seq = reached[scope.scope_id][0]
                scope.has_more = row is None or sum(reached[scope.scope_id]) < pos_of(row)
        return list(scopes.values())
